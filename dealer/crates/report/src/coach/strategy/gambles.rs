//! Finds games in which the bot should have guessed sooner, or guessed too early.
//!
//! A rule such as "guess once the chance is a half" is tried on every game, so the games that it
//! would have lost count against it.

use dealer_games::analysis::{Chances, Choice};

use super::{
    Example, SHARED_WEAKNESS_RATIO, Weakness, chance,
    evidence::Evidence,
    habits::Habits,
    mean,
    positions::{Position, StudiedGame},
};

/// Each threshold is one rule to try: name the likeliest solution once its probability is at least
/// this.
const THRESHOLDS: [f64; 5] = [0.8, 0.45, 0.3, 0.2, 0.0];
/// If a rival's facts give the true solution at least this probability, it may be about to win, so
/// no guess counts as too early.
const THREAT: f64 = 0.3;
/// A guess with at least this fraction of the best chance counts as the likeliest solution. Several
/// are often equally likely, and the coach's chances are estimates from those of single cards.
const AS_LIKELY: f64 = 0.75;
/// The share of its turns on which a bot does what it always does, allowing for those estimates.
const NEARLY_ALWAYS: f64 = 0.9;

/// The likeliest solution on one of the bot's turns, when the bot did not name it.
struct Opening<'a> {
    position: &'a Position,
    chance: f64,
    is_right: bool,
}

/// What a rule would have changed in one game.
#[derive(Default)]
struct Change {
    wins: f64,
    score: f64,
    /// The round and the chance of the guess that would have turned a loss into a win.
    win: Option<(u32, f64)>,
}

/// A rule, and what it would have changed in each game.
struct Trial {
    threshold: f64,
    changes: Vec<Change>,
    wins: Evidence,
}

/// Finds guesses that would have won. `reads` says whether the bot already draws conclusions from
/// its rivals' choices, and `rivals_read` whether they do.
pub fn missed(games: &[StudiedGame], reads: bool, rivals_read: bool) -> Vec<Weakness> {
    let habits = Habits::learn(games, true, |position| &position.questions);
    let by_facts = games.iter().map(|game| openings(game, |it| Chances::clone(&it.facts)));
    let by_reading = games.iter().enumerate().map(|(index, game)| {
        let reader = habits.reader(index);
        openings(game, |position| reader.read(position, &position.facts))
    });
    let by_facts = best_trial(games, &by_facts.collect::<Vec<_>>());
    let by_reading = best_trial(games, &by_reading.collect::<Vec<_>>());

    let gamble = |trial: &Trial, basis: &str| {
        let rule = match trial.threshold {
            0.0 => "on every turn".to_owned(),
            threshold => format!("once its chance is {}", chance(threshold)),
        };
        let phrase = format!("a gamble would have won: name the likeliest solution {rule}");
        weakness("missed_gamble", phrase, basis, games, trial)
    };
    // A bot that always names the likeliest solution by the facts can only gain by reading more.
    if reads && !always_names_likeliest(games) {
        let with_reading =
            by_reading.and_then(|it| gamble(&it, "the facts and the others' choices"));
        return with_reading.or_else(|| gamble(&by_facts?, "the facts")).into_iter().collect();
    }
    let unread = by_reading.and_then(|trial| {
        let anyway = |index: usize| by_facts.as_ref().map_or(0.0, |it| it.changes[index].wins);
        let gains = trial.changes.iter().enumerate().map(|(index, it)| it.wins - anyway(index));
        let gain = Some(Evidence::of(gains)).filter(|gain| gain.is_likely())?;
        let phrase = "you could have won by reading the others' choices: which cards a seat names, \
                      and names again, tells what it holds and what it suspects";
        let found = weakness("unread_choices", phrase.into(), "their choices", games, &trial)?;
        Some(Weakness { cost: gain.total, is_shared: !rivals_read, ..found })
    });
    let missed = by_facts.and_then(|trial| {
        let [own, rivals] = [true, false].map(|of_own| caution(games, trial.threshold, of_own));
        let is_shared = !rivals_read && rivals >= SHARED_WEAKNESS_RATIO * own;
        Some(Weakness { is_shared, ..gamble(&trial, "the facts")? })
    });
    missed.into_iter().chain(unread).collect()
}

/// Measures caution as the mean chance of winning at once that was passed up, over the turns on
/// which some solution had a probability of at least `threshold`. It measures the bot if `of_own`
/// is set, and otherwise its rivals.
fn caution(games: &[StudiedGame], threshold: f64, of_own: bool) -> f64 {
    let passed_up = |position: &Position| {
        let facts = &position.facts;
        let best = Some(facts.of_guess(&facts.likeliest())).filter(|&best| best >= threshold)?;
        Some(best - position.choice.claimed().map_or(0.0, |cards| facts.of_guess(cards)))
    };
    let turns = games.iter().flat_map(|game| game.turns_by(of_own));
    mean(turns.filter(|it| could_gamble(it)).filter_map(passed_up))
}

/// Whether a turn counts as a chance to gamble. Turns with a proof or an error of logic do not,
/// since they are reported separately.
fn could_gamble(position: &Position) -> bool {
    !position.was_provable
        && !position.is_lapse
        && !matches!(position.choice, Choice::Suggestion(_))
}

fn names_likeliest(position: &Position, chances: &Chances) -> bool {
    let best = chances.of_guess(&chances.likeliest());
    position.choice.claimed().is_some_and(|own| chances.of_guess(own) >= AS_LIKELY * best)
}

fn always_names_likeliest(games: &[StudiedGame]) -> bool {
    let turns = games.iter().flat_map(|game| game.turns_by(true)).filter(|it| could_gamble(it));
    mean(turns.map(|it| f64::from(u8::from(names_likeliest(it, &it.facts))))) >= NEARLY_ALWAYS
}

fn openings(game: &StudiedGame, belief: impl Fn(&Position) -> Chances) -> Vec<Opening<'_>> {
    let turns = game.turns_of(game.seat).filter(|it| could_gamble(it));
    let opening = turns.filter_map(|position| {
        let chances = belief(position);
        let guess = chances.likeliest();
        let chance = chances.of_guess(&guess);
        // A rule changes nothing on a turn when the bot already follows it.
        let is_followed = names_likeliest(position, &chances);
        (!is_followed).then(|| Opening { position, chance, is_right: game.is_solution(&guess) })
    });
    opening.collect()
}

/// Returns the rule that gains the most wins, among those whose gain is more than luck and that do
/// not lower the total score.
fn best_trial(games: &[StudiedGame], openings: &[Vec<Opening>]) -> Option<Trial> {
    let trial = |threshold| {
        let changes = games.iter().zip(openings).map(|(game, all)| change(game, all, threshold));
        let changes: Vec<Change> = changes.collect();
        Trial { threshold, wins: Evidence::of(changes.iter().map(|it| it.wins)), changes }
    };
    let pays = |trial: &Trial| {
        trial.wins.is_likely() && trial.changes.iter().map(|it| it.score).sum::<f64>() >= 0.0
    };
    let trials = THRESHOLDS.into_iter().map(trial).filter(pays);
    trials.reduce(|best, next| if next.wins.total > best.wins.total { next } else { best })
}

fn change(game: &StudiedGame, openings: &[Opening], threshold: f64) -> Change {
    let had_proof = game.turns_of(game.seat).any(|it| it.was_provable);
    let (won, score) = if game.won || had_proof { (1.0, 1.0) } else { (0.0, game.score) };
    for &Opening { position, chance, is_right } in openings {
        let is_final = !matches!(position.choice, Choice::Accusation(_));
        if chance < threshold {
            continue;
        } else if is_right {
            let win = (won == 0.0).then_some((position.round, chance));
            return Change { wins: 1.0 - won, score: 1.0 - score, win };
        } else if is_final {
            return Change { wins: -won, score: -score, win: None };
        } else if game.is_solution(position.named()) {
            // The bot's actual choice won on this turn. Under the rule it would have missed, so
            // count the game as undecided.
            return Change { wins: 1.0 / game.seats as f64 - won, score: 0.5 - score, win: None };
        }
    }
    Change::default()
}

fn weakness(
    key: &'static str,
    phrase: String,
    basis: &str,
    games: &[StudiedGame],
    trial: &Trial,
) -> Option<Weakness> {
    let wins = || games.iter().zip(&trial.changes).filter_map(|(game, it)| Some((game, it.win?)));
    let (game, (round, odds)) = wins().max_by(|(_, a), (_, b)| a.1.total_cmp(&b.1))?;
    let detail = format!(
        "Going by {basis}, the likeliest solution was {}, with a chance of {}. It was right.",
        game.names(&game.solution),
        chance(odds),
    );
    Some(Weakness {
        key,
        games: wins().count(),
        cost: trial.wins.total,
        is_shared: false,
        phrase,
        example: Example { game: game.number, seat: game.seat, round, detail },
    })
}

/// Finds guesses that were made while no rival was close to winning, if they won less often than an
/// even share of games.
pub fn rash(games: &[StudiedGame]) -> Option<Weakness> {
    let guesses: Vec<_> = games.iter().filter_map(|it| Some((it, unhurried_guess(it)?))).collect();
    let shortfall = Evidence::of(guesses.iter().map(|(game, position)| {
        let has_left =
            |it: &&Position| it.round < position.round && matches!(it.choice, Choice::Guess { .. });
        let playing = game.seats - game.positions.iter().filter(has_left).count();
        1.0 / playing as f64 - f64::from(u8::from(game.won))
    }));
    let wrong = || guesses.iter().filter(|(game, _)| !game.won);
    let (game, position) = wrong().next().filter(|_| shortfall.is_likely())?;
    let detail = format!(
        "You guessed {}, which by the facts had a chance of {}.",
        game.names(position.named()),
        chance(position.facts.of_guess(position.named())),
    );
    Some(Weakness {
        key: "rash_guess",
        games: wrong().count(),
        cost: shortfall.total,
        is_shared: false,
        phrase: "you guessed too early: no rival was close, so there was time to ask".to_owned(),
        example: Example { game: game.number, seat: game.seat, round: position.round, detail },
    })
}

fn unhurried_guess(game: &StudiedGame) -> Option<&Position> {
    let guess = game.turns_of(game.seat).next_back()?;
    let is_gamble = matches!(guess.choice, Choice::Guess { is_forced: false, .. })
        && !(guess.was_provable || guess.is_lapse);
    // Judge each rival by its last turn before the guess. By its next turn it has seen the bot's
    // hand, which a guess makes public.
    let is_close = |rival| {
        let last = game.turns_of(rival).rfind(|position| position.round < guess.round);
        last.is_some_and(|it| {
            it.choice.claimed().is_none() && it.facts.of_guess(&game.solution) >= THREAT
        })
    };
    (is_gamble && !(0..game.seats).filter(|&seat| seat != game.seat).any(is_close)).then_some(guess)
}
