//! Ratings and the sequential test, against simulations and an independent implementation.

use dealer_games::seed::Seed;
use dealer_results::{
    Record,
    schedule::{Design, Schedule},
    stats::{Place, Rankings, Rating, SequentialTest, Tally, Verdict},
};
use dealer_sdk::Rng;
use dealer_tests::{Scratch, command, skip};
use serde_json::json;

const LEAGUE: Design = Design::League { games_per_bot: 1 };
const POINTS: f64 = 400.0 / std::f64::consts::LN_10;

/// Each game's bots, best first, as the Plackett-Luce model has them finish.
fn simulate(strengths: &[f64], seats: usize, games_per_bot: u32, rng: &Rng) -> Vec<Vec<usize>> {
    let schedule = Schedule::new(
        &Design::League { games_per_bot },
        strengths.len(),
        vec![seats],
        Seed::new(""),
    )
    .unwrap();
    let finish = |number| {
        let time = |bot: usize| (-(1.0 - rng.fraction()).ln() / strengths[bot].exp(), bot);
        let mut times: Vec<_> = schedule.scheduled(number).seats.into_iter().map(time).collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        times.into_iter().map(|(_, bot)| bot).collect()
    };
    (1..=schedule.total()).map(finish).collect()
}

fn ranked_game(seats: &[usize], ranks: &[u32]) -> Record {
    let game = json!({"number": 1, "seats": seats, "ranks": ranks, "winners": [0], "rounds": 1});
    serde_json::from_value(game).unwrap()
}

/// Sees each order only as far as `ranks` tells places apart, and counts each game `copies` times.
fn rate(orders: &[Vec<usize>], ranks: &[u32], bots: usize, copies: usize) -> Vec<Rating> {
    let record = ranked_game(&orders[0], ranks);
    let (mut rankings, mut tallies) = (Rankings::default(), vec![Tally::default(); bots]);
    for (order, deal) in orders.iter().zip(0..) {
        let places = order.iter().zip(ranks).map(|(&bot, &rank)| Place { rank, bot: bot as u32 });
        for _ in 0..copies {
            rankings.add(places.clone(), deal);

            order.iter().enumerate().for_each(|(seat, &bot)| tallies[bot].add(&record, seat));
        }
    }
    rankings.rate(&tallies, &LEAGUE)
}

#[test]
fn the_fit_agrees_with_choix() {
    const SCRIPT: &str = "
import json, choix
orders = json.load(open('orders.json'))
winners = [(order[0], order[1:]) for order in orders]
options = dict(alpha=0.125, method='BFGS', tol=1e-8)
print(json.dumps([list(choix.opt_top1(6, winners, **options)), list(choix.opt_rankings(6, orders, **options))]))";
    if !command("python3").args(["-c", "import choix"]).output().unwrap().status.success() {
        return skip("choix is missing; get it with `pip install choix`");
    }
    let orders = simulate(&[1.5, 0.7, 0.0, 0.0, -0.4, -1.8], 4, 120, &Rng::new(1));
    let scratch = Scratch::default();
    scratch.write("orders.json", json!(orders).to_string());
    let output =
        command("python3").args(["-c", SCRIPT]).current_dir(scratch.path("")).output().unwrap();
    let theirs: [Vec<f64>; 2] =
        serde_json::from_slice(&output.stdout).expect("choix prints its fits");
    for (ranks, theirs) in [[1, 2, 2, 2], [1, 2, 3, 4]].iter().zip(theirs) {
        let mean = theirs.iter().sum::<f64>() / 6.0;
        for (ours, theirs) in rate(&orders, ranks, 6, 1).iter().zip(theirs) {
            assert!(
                (ours.value - 1500.0 - POINTS * (theirs - mean)).abs() < 0.11,
                "{ours:?} {theirs}"
            );
        }
    }
}

#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    let strengths = [1.0, 0.6, 0.3, 0.0, 0.0, -0.2, -0.7, -1.0];
    let rng = Rng::new(2);
    // The last case plays each deal three times over, with the same result.
    for (ranks, copies) in
        [(&[1, 2][..], 1), (&[1, 2, 2], 1), (&[1, 2, 3, 4], 1), (&[1, 1, 3], 1), (&[1, 2, 2], 3)]
    {
        let (mut covered, mut intervals) = (0, 0);
        for _ in 0..100 {
            let ratings = rate(&simulate(&strengths, ranks.len(), 60, &rng), ranks, 8, copies);
            let covers = |(it, truth): &(&Rating, f64)| {
                (it.low..=it.high).contains(&(1500.0 + POINTS * truth))
            };
            covered += ratings.iter().zip(strengths).filter(covers).count();
            intervals += ratings.len();
        }
        let coverage = covered as f64 / intervals as f64;
        println!("ranks {ranks:?}, each deal {copies} times: {covered} of {intervals}");
        assert!((0.925..0.98).contains(&coverage), "{ranks:?}: {coverage}");
    }
}

#[test]
fn the_order_of_games_changes_nothing() {
    let mut orders = simulate(&[1.0, 0.0, 0.5, -1.0, 0.2], 4, 80, &Rng::new(3));
    let forwards = rate(&orders, &[1, 2, 2, 4], 5, 1);
    orders.reverse();
    assert_eq!(rate(&orders, &[1, 2, 2, 4], 5, 1), forwards);
}

#[test]
fn perfect_records_stay_finite_and_equals_share_a_tier() {
    let ratings = rate(&simulate(&[60.0, 0.0, 0.0, -60.0], 3, 300, &Rng::new(4)), &[1, 2, 3], 4, 1);
    assert!(
        ratings.iter().all(|it| it.low > -1000.0 && it.low < it.value && it.high < 4000.0),
        "{ratings:?}"
    );
    assert_eq!(ratings.iter().map(|it| it.tier).collect::<Vec<_>>(), [1, 2, 2, 3]);
}

/// How often each verdict comes in `runs` comparisons, in each game of which NEW wins with `chance`.
fn verdicts(chance: f64, runs: usize, rng: &Rng) -> [usize; 3] {
    let mut counts = [0; 3];
    for _ in 0..runs {
        let mut test = SequentialTest::new(0.1);
        let game = || if rng.fraction() < chance { 0.5 } else { -0.5 };
        while test.add(game() + game()) == Verdict::Undecided {}
        counts[[Verdict::Stronger, Verdict::Weaker, Verdict::Equal]
            .iter()
            .position(|it| *it == test.verdict())
            .unwrap()] += 1;
    }
    println!("NEW wins {chance}: stronger, weaker, equal = {counts:?}");
    counts
}

#[test]
fn the_sequential_test_errs_less_often_than_it_promises() {
    let rng = Rng::new(5);
    let [stronger, weaker, _] = verdicts(0.5, 400, &rng);
    assert!(stronger <= 10 && weaker <= 10);
    // A difference in score of exactly the margin.
    let [_, weaker, equal] = verdicts(0.55, 400, &rng);
    assert!(weaker + equal <= 10);
    assert_eq!(verdicts(0.4, 100, &rng), [0, 100, 0]);
}

#[test]
fn a_field_of_equals_is_seldom_split_into_tiers() {
    let rng = Rng::new(6);
    let is_split = |_: &_| {
        rate(&simulate(&[0.0; 12], 3, 60, &rng), &[1, 2, 2], 12, 1).iter().any(|it| it.tier > 1)
    };
    assert!((0..60).filter(is_split).count() <= 3);
}
