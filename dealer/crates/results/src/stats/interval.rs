//! A 95% interval for the mean of figures between 0 and 1.

use super::Z95;

/// Wilson's interval for the mean of `count` figures whose squares add up to `squares`. It holds near
/// 0 and 1 too. Figures that vary less than wins and losses do, such as scores at a large table,
/// count as that many more.
pub fn mean_interval(count: u64, mean: f64, squares: f64) -> (f64, f64) {
    let (count, mean) = (count as f64, mean.clamp(0.0, 1.0));
    let spread = (squares - count * mean * mean).max(0.0);
    // Adding one to each keeps a short run of equal figures from seeming to have no spread.
    let count = count / ((spread + 1.0) / (count * mean * (1.0 - mean) + 1.0)).min(1.0);
    let squared = Z95 * Z95;
    let centre = (count * mean + squared / 2.0) / (count + squared);
    let radius = Z95 * (count * mean * (1.0 - mean) + squared / 4.0).sqrt() / (count + squared);
    ((centre - radius).max(0.0), (centre + radius).min(1.0))
}

#[cfg(test)]
mod tests {
    use dealer_games::seed::SeededRng;

    use super::*;

    #[test]
    fn wins_and_losses_get_wilsons_interval() {
        let (low, high) = mean_interval(100, 0.5, 50.0);
        assert!((low - 0.4038).abs() < 1e-4 && (high - 0.5962).abs() < 1e-4, "{low} {high}");
        assert_eq!(mean_interval(0, 0.0, 0.0), (0.0, 1.0));
    }

    #[test]
    fn it_covers_the_true_score_about_19_times_in_20() {
        let mut rng = SeededRng::new([0; 32], 0);
        let covers = |_: &u32| {
            // Three seats: a win in a third of the games, and a tie for second place otherwise.
            let scores: Vec<f64> = (0..200).map(|_| [1.0, 0.25, 0.25][rng.below(3)]).collect();
            let squares = scores.iter().map(|score| score * score).sum();
            let (low, high) = mean_interval(200, scores.iter().sum::<f64>() / 200.0, squares);
            (low..high).contains(&0.5)
        };
        assert!((935..975).contains(&(0..1000).filter(covers).count()));
    }
}
