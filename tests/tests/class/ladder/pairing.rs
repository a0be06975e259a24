//! The choice of games and the ratings, on simulated bots of known strength.

use dealer_games::seed::SeededRng;
use dealer_tests::ladder::{Ending, Simulation, rank_errors};

#[test]
fn a_new_version_is_ranked_as_well_in_a_quarter_of_the_games_of_uniform_pairing() {
    let [chosen, uniform] = rank_errors(24, 120, &[30, 100], &[120, 400]);
    println!("chosen {chosen:?}, uniform {uniform:?}");
    assert!(chosen[0] <= uniform[0] && chosen[1] <= uniform[1], "{chosen:?} {uniform:?}");
}

#[test]
fn intervals_cover_the_true_rating_about_19_times_in_20() {
    for seats in [2, 4] {
        let mut covered = 0;
        for trial in 0..30 {
            let rng = &mut SeededRng::new([2; 32], trial);
            let mut simulation = Simulation::new(21, seats, Ending::AllRanked, rng);
            simulation.play_as_ladder(2000 / seats, rng);
            for (estimate, strength) in
                simulation.estimates().iter().zip(&simulation.strengths).skip(1)
            {
                let truth = 1500.0 + (strength - simulation.strengths[0]) * 400.0 / 10f64.ln();
                let rating = estimate.with_tier(1);
                covered += usize::from((rating.low..rating.high).contains(&truth));
            }
        }
        println!("{seats} seats: {covered} of 600");
        assert!((545..=595).contains(&covered), "{seats} seats: {covered} of 600");
    }
}

#[test]
fn ratings_and_intervals_agree_with_a_round_robins_whatever_the_game() {
    for (ending, seats) in [(Ending::Cycle, 2), (Ending::MostlyDraws, 2), (Ending::OneWinner, 3)] {
        let (mut apart, mut widths) = (0, [0.0; 2]);
        for trial in 0..8 {
            let rng = &mut SeededRng::new([3; 32], trial);
            let mut ladder = Simulation::new(11, seats, ending, rng);
            let mut round_robin = ladder.clone();
            ladder.play_as_ladder(3000, rng);
            round_robin.play_uniformly(3000, rng);
            for (own, other) in ladder.estimates().iter().zip(round_robin.estimates()).skip(1) {
                apart += usize::from(
                    (own.rating - other.rating).abs() > 1.96 * own.error.hypot(other.error),
                );
                widths = [widths[0] + own.error, widths[1] + other.error];
            }
        }
        println!("{ending:?}: {apart} of 80 differ; widths {widths:?}");
        assert!(apart <= 10 && (widths[0] / widths[1] - 1.0).abs() < 0.1, "{ending:?}");
    }
}
