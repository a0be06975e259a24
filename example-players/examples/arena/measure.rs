//! The master's rows of the strength benchmark.

use std::{fmt, time::Instant};

use crate::{
    Result,
    cluedo::Cluedo,
    deduction::Deduction,
    game::{self, Game, Wanted},
    players::Players,
};

/// Seats rotate evenly at two to six seats.
const GAMES: usize = 4020;

/// How one player did among copies of another.
pub struct Share {
    pub wins: usize,
    games: usize,
    seats: usize,
    /// The time of all the games, divided by the number of moves of all the seats.
    ms_a_move: f64,
}

impl Share {
    fn percent(&self) -> f64 {
        100.0 * self.wins as f64 / self.games as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let percent = self.percent();
        let margin = 1.96 * (percent * (100.0 - percent) / self.games as f64).sqrt();
        let times = percent * self.seats as f64 / 100.0;
        write!(formatter, "{percent:.1} ± {margin:.1}%, {times:.2} × even")
    }
}

pub fn share<G: Game>(
    players: &Players<G>,
    games: usize,
    player: &str,
    rival: &str,
) -> Result<Share> {
    share_on("measure", players, games, player, rival)
}

pub fn share_on<G: Game>(
    deals: &str,
    players: &Players<G>,
    games: usize,
    player: &str,
    rival: &str,
) -> Result<Share> {
    let (start, mut wins, mut moves) = (Instant::now(), 0, 0);
    for number in 0..games {
        let mut bots = players.table(0, player, rival, &game::rng("styles", 0))?;
        bots.rotate_right(number % players.seats);
        let outcome = game::play::<G>(bots, &game::rng(deals, number), Wanted::Ranks);
        wins += usize::from(outcome.has_won(number % players.seats));
        moves += outcome.moves;
    }
    let ms_a_move = 1e3 * start.elapsed().as_secs_f64() / moves as f64;
    Ok(Share { wins, games, seats: players.seats, ms_a_move })
}

#[derive(Clone, Copy)]
enum Target {
    /// The master, among copies of the rival, wins at least this percentage.
    AtLeast(f64),
    /// The rival, alone among masters, wins at most this percentage.
    AtMost(f64),
    Quick,
}

/// The group, the seats, the rival and the target of each row.
fn rows<G: Game>() -> Vec<(&'static str, usize, &'static str, Target)> {
    let even = |seats: usize| 100.0 / seats as f64;
    let mut rows = vec![("pool", 3, "naive", Target::AtLeast(83.0))];
    for (seats, times) in [(2, 1.0), (3, 1.15)] {
        let rivals = G::POOL.iter().map(|rival| rival.0).chain(["logic"]);
        rows.extend(
            rivals.map(|rival| ("pool", seats, rival, Target::AtLeast(times * even(seats)))),
        );
    }
    rows.push(("pool", 4, "watcher", Target::AtLeast(1.6 * even(4))));
    for seats in [2, 3] {
        let target = Target::AtMost(even(seats) + 4.0);
        rows.extend(["mirror", "searched"].map(|rival| ("exploiters", seats, rival, target)));
    }
    rows.extend((2..=6).map(|seats| ("ladder", seats, "expert", Target::AtLeast(even(seats)))));
    rows.push(("speed", 6, "master", Target::Quick));
    rows
}

/// Prints the rows that have all of `words`, and says whether their targets are met.
pub fn run(words: &[&str]) -> Result<bool> {
    let (counts, words): (Vec<&str>, Vec<_>) =
        words.iter().partition(|it| it.parse::<usize>().is_ok());
    let games = counts.last().and_then(|count| count.parse().ok()).unwrap_or(GAMES).max(1);
    println!("the master, over {games} games a figure");
    let verdicts = [judge::<Deduction>(&words, games)?, judge::<Cluedo>(&words, games)?].concat();
    if verdicts.is_empty() {
        return Err(format!("no row has all of: {}; try `cluedo pool 2-seats`", words.join(" ")));
    }
    Ok(!verdicts.contains(&false))
}

fn judge<G: Game>(words: &[&str], games: usize) -> Result<Vec<bool>> {
    let mut verdicts = Vec::new();
    for (group, seats, rival, target) in rows::<G>() {
        let label = format!("{} {group} {seats}-seats {rival}", G::NAME);
        if !words.iter().all(|&word| label.split(' ').any(|part| part == word)) {
            continue;
        }
        let players = Players::<G>::load(seats)?;
        let (figure, goal, is_met) = match target {
            Target::AtLeast(least) => {
                let share = share(&players, games, "master", rival)?;
                (share.to_string(), format!("at least {least:.1}%"), share.percent() >= least)
            }
            Target::AtMost(most) => {
                let share = share(&players, games, rival, "master")?;
                (share.to_string(), format!("at most {most:.1}%"), share.percent() <= most)
            }
            Target::Quick => {
                let ms = share(&players, games, "master", rival)?.ms_a_move;
                (format!("{ms:.3} ms a move"), "under 10 ms".to_owned(), ms < 10.0)
            }
        };
        println!("  {label:<42} {figure:<28} {goal:<16} {}", if is_met { "met" } else { "MISSED" });
        verdicts.push(is_met);
    }
    Ok(verdicts)
}
