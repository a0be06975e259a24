//! Measures what the bot's choices gave away to rivals that draw conclusions from them.

use dealer_games::analysis::Chances;

use super::{
    Example, SHARED_WEAKNESS_RATIO, Weakness, chance,
    evidence::Evidence,
    habits::Habits,
    mean,
    positions::{Position, StudiedGame},
};

/// A lost game counts as affected if the leak raised the winner's chance of naming the solution by
/// at least this factor.
const MIN_LEAK_FACTOR: f64 = 1.2;

/// What one kind of choice gave away in one game.
#[derive(Default)]
struct Leak {
    /// How much the leak raised the probabilities of the cards that the rivals then named. It
    /// averages zero if they ignore the bot's choices.
    followed: f64,
    /// For each of the winner's turns without a proof, this has the round and the probability of
    /// the true solution without and with the leak.
    gains: Vec<(u32, f64, f64)>,
}

impl Leak {
    fn add(&mut self, game: &StudiedGame, position: &Position, before: &Chances, after: &Chances) {
        let rise = |&card: &usize| after.in_solution(card) - before.in_solution(card);
        self.followed += position.named().iter().map(rise).sum::<f64>();
        if Some(position.seat) == game.winner && !position.was_provable {
            let [before, after] = [before, after].map(|it| chance_of_solution(game, it));
            self.gains.push((position.round, before, after));
        }
    }

    /// The mean logarithm of the factor by which reading raised the winner's chance.
    fn information(&self) -> f64 {
        mean(self.gains.iter().map(|(_, before, after)| (after / before).ln()))
    }
}

/// Finds leaks that cost games. `reads` says whether the bot also draws conclusions from its
/// rivals' choices.
pub fn find(games: &[StudiedGame], reads: bool) -> Vec<Weakness> {
    let of_questions = Habits::learn(games, false, |position| &position.questions);
    let of_shows = Habits::learn(games, false, |position| &position.shows);
    let (mut in_questions, mut in_shows) = (Vec::new(), Vec::new());
    for (index, game) in games.iter().enumerate() {
        let (mut asked, mut shown) = (Leak::default(), Leak::default());
        let (questions, shows) = (of_questions.reader(index), of_shows.reader(index));
        for position in game.turns_by(false) {
            let read = questions.read(position, &position.facts);
            if !position.questions.is_empty() {
                asked.add(game, position, &position.facts, &read);
            }
            if !position.shows.is_empty() {
                shown.add(game, position, &read, &shows.read(position, &read));
            }
        }
        in_questions.push(asked);
        in_shows.push(shown);
    }
    let asked = format!("your questions helped the winner find the solution: {}", habit(games));
    let shown =
        "the cards that you showed gave away your other cards, since you pick them in order";
    let asked = weakness("telling_questions", asked, "questions", games, &in_questions);
    let shown = weakness("telling_shows", shown.into(), "shown cards", games, &in_shows);
    let asked = asked.map(|weakness| {
        let is_shared =
            reads && readability(games, true) >= SHARED_WEAKNESS_RATIO * readability(games, false);
        Weakness { is_shared, ..weakness }
    });
    asked.into_iter().chain(shown).collect()
}

/// Returns how much one seat's questions reveal on average. It measures the rivals' questions if
/// `of_rivals` is set, and otherwise the bot's.
fn readability(games: &[StudiedGame], of_rivals: bool) -> f64 {
    let habits = Habits::learn(games, of_rivals, |position| &position.questions);
    mean(games.iter().enumerate().flat_map(|(index, game)| {
        let reader = habits.reader(index);
        let turns =
            game.turns_by(of_rivals).filter(|it| !it.was_provable && !it.questions.is_empty());
        turns.map(move |position| {
            let read = reader.read(position, &position.facts);
            let [before, after] = [&position.facts, &read].map(|it| chance_of_solution(game, it));
            (after / before).ln() / position.questions.len() as f64
        })
    }))
}

/// The probability of the true solution. It is kept above zero, so that its logarithm is finite.
fn chance_of_solution(game: &StudiedGame, chances: &Chances) -> f64 {
    chances.of_guess(&game.solution).max(1e-12)
}

fn weakness(
    key: &'static str,
    phrase: String,
    what: &str,
    games: &[StudiedGame],
    leaks: &[Leak],
) -> Option<Weakness> {
    if !Evidence::of(leaks.iter().map(|leak| leak.followed)).is_clear() {
        return None;
    }
    let lost = || games.iter().zip(leaks).filter(|(_, leak)| !leak.gains.is_empty());
    let information = mean(lost().map(|(_, leak)| leak.information()));
    // Without the leak, this share of the lost games would have been undecided. The bot is assumed
    // to win one in `seats` of those.
    let reopened = 1.0 - (-information).exp();
    let cost = lost().map(|(game, _)| reopened / game.seats as f64).sum();

    let gains = lost().flat_map(|(game, leak)| leak.gains.iter().map(move |gain| (game, *gain)));
    let (game, (read_in, before, after)) =
        gains.max_by(|(_, a), (_, b)| (a.2 - a.1).total_cmp(&(b.2 - b.1)))?;
    let last_own = game.turns_of(game.seat).rfind(|position| position.round < read_in);
    let detail = format!(
        "By round {read_in}, your {what} had raised seat {}'s chance of naming the solution from {} to {}.",
        game.winner?,
        chance(before),
        chance(after),
    );
    let round = last_own.map_or(read_in, |position| position.round);
    Some(Weakness {
        key,
        games: lost().filter(|(_, leak)| leak.information() > MIN_LEAK_FACTOR.ln()).count(),
        cost,
        is_shared: false,
        phrase,
        example: Example { game: game.number, seat: game.seat, round, detail },
    })
}

/// Describes the habit that makes the bot's questions easy to draw conclusions from.
fn habit(games: &[StudiedGame]) -> &'static str {
    let (mut own, mut by_chance) = (0.0, 0.0);
    for game in games {
        let is_own = |&&card: &&usize| game.owners[card] == game.seat;
        let held = game.owners.iter().filter(|&&owner| owner == game.seat).count();
        for named in game.turns_of(game.seat).map(Position::named) {
            own += named.iter().filter(is_own).count() as f64;
            by_chance += (named.len() * held) as f64 / game.cards.len() as f64;
        }
    }
    match own / by_chance {
        0.0 => "you never name a card of your own, so each card that you name is not yours",
        ..0.4 => "you seldom name a card of your own, so a card that you name is seldom yours",
        1.5.. => "you name your own cards so often that they stand out",
        _ => "the cards that you keep naming are those that you suspect",
    }
}
