//! The setup that notes describe: the deck, the players and the sizes of their hands.

use std::ops::Range;

use dealer_common::{
    Error,
    text::{count, excerpt, list},
};
use dealer_games::{Rules, deals::Layout, set_up};
use serde_json::Value;

use super::{
    line::{Heading, Line},
    names::Names,
    typing::words,
};
use crate::position::Remark;

/// Notes follow the rules and the default deck of this game.
pub const GAME: &str = "clue";
const CATEGORIES: [&str; 3] = ["person", "weapon", "location"];
const MAX_PLAYERS: usize = 64;
const MAX_NAME_LENGTH: usize = 64;
const EXAMPLE: &str = "as in `players: Ann, Bo, Cy`";

pub struct Setup {
    pub cards: Names,
    /// The players, in turn order.
    pub players: Names,
    /// The writer's seat, or `None` if the writer is a spectator.
    pub me: Option<usize>,
    pub hand: Vec<usize>,
    pub face_up: Vec<usize>,
    /// The face-up cards count as one more hand, after the players'.
    pub layout: Layout,
}

impl Setup {
    /// `deck` is the value of the `deck` rule. The notes may replace any of its categories.
    pub fn read(lines: &[Line], deck: Option<&Value>) -> Result<Self, Remark> {
        let find = |heading| lines.iter().find(|line| line.heading == Some(heading));
        let Some(seating) = find(Heading::Players) else {
            let text = format!("notes must name the players, {EXAMPLE}; messages must be JSON");
            return Err(Remark { line: lines.first().map_or(1, |line| line.number), text });
        };
        if let Some(line) = find(Heading::Deck) {
            return Err(line.remark(
                "list the cards on lines `people:`, `weapons:` and `locations:`, or pass \
                 --rule deck=FILE",
            ));
        }
        let (cards, categories) = read_deck(deck, [0, 1, 2].map(Heading::Category).map(find))?;
        let (mut players, sizes) =
            read_players(&seating.text).map_err(|why| seating.remark(why))?;

        let me = match find(Heading::Me).filter(|line| !words(&line.text).is_empty()) {
            Some(line) => Some(players.one(&words(&line.text)).map_err(|why| line.remark(why))?),
            None => players.exactly(&words("me")).pop(),
        };
        if let Some(me) = me {
            players.add_alias("me", me);
            players.add_short_alias("I", me);
        }
        let cards_on = |heading| match find(heading) {
            Some(line) if ["none", "nothing"].contains(&&*words(&line.text).concat()) => Ok(vec![]),
            Some(line) => cards.several(&line.text).map_err(|why| line.remark(why)),
            None => Ok(vec![]),
        };
        let (hand, face_up) = (cards_on(Heading::Hand)?, cards_on(Heading::FaceUp)?);

        let layout = Layout { categories, hand_sizes: Vec::new() };
        let mut setup = Self { cards, players, me, hand, face_up, layout };
        setup.layout.hand_sizes = setup.complete_hand_sizes(sizes, seating, find(Heading::Hand))?;
        setup.layout.hand_sizes.push(setup.face_up.len());
        Ok(setup)
    }

    pub fn seats(&self) -> usize {
        self.players.names.len()
    }

    /// Whether `word` is part of the name of a card or a player.
    pub fn is_name(&self, word: &String) -> bool {
        self.cards.names.iter().chain(&self.players.names).any(|name| words(name).contains(word))
    }

    pub fn category_of(&self, card: usize) -> usize {
        self.layout.categories.iter().take_while(|cards| !cards.contains(&card)).count()
    }

    /// Works out the hand sizes that the notes leave out. A `hand:` line of the wrong length is an
    /// error, since a forgotten card would otherwise be taken for uneven hands.
    fn complete_hand_sizes(
        &self,
        mut sizes: Vec<Option<usize>>,
        seating: &Line,
        hand: Option<&Line>,
    ) -> Result<Vec<usize>, Remark> {
        let in_play = self.cards.names.len() - CATEGORIES.len();
        let Some(dealt) = in_play.checked_sub(self.face_up.len()).filter(|&dealt| dealt > 0) else {
            return Err(seating.remark("with so many cards face up, none is left to deal"));
        };
        if let Some(line) = hand.filter(|_| !self.hand.is_empty()) {
            let me = self.me.ok_or_else(|| line.remark("say whose hand it is, as in `me: Ann`"))?;
            let (left, open) = left_over(dealt, &sizes);
            let fair = sizes[me].map_or_else(|| left / open..=left.div_ceil(open), |it| it..=it);
            if !fair.contains(&self.hand.len()) {
                let [least, most] = [fair.start(), fair.end()];
                let due =
                    if least == most { least.to_string() } else { format!("{least} or {most}") };
                return Err(line.remark(format!(
                    "this lists {}, but {} has {due}; correct the list, or the hand sizes on line {}, \
                     or add the cards that are `face up:`",
                    count(self.hand.len(), "card"),
                    self.players.names[me],
                    seating.number
                )));
            }
            sizes[me] = Some(self.hand.len());
        }
        let (left, open) = left_over(dealt, &sizes);
        let given: usize = sizes.iter().flatten().sum();
        if given > dealt || (open == 0 && given < dealt) {
            let why = format!("the hands add up to {given} cards, but {dealt} are dealt");
            let hint = if given < dealt { "; list any others as `face up:`" } else { "" };
            return Err(seating.remark(why + hint));
        }
        let mut shares = (0..open).map(|place| (left + open - 1 - place) / open);
        let sizes: Vec<usize> =
            sizes.iter().filter_map(|it| it.or_else(|| shares.next())).collect();
        if open > 0 && left % open != 0 {
            let seats = self.players.names.iter().zip(&sizes);
            return Err(seating.remark(format!(
                "{dealt} cards make uneven hands; give their sizes, as in `players: {}`, or list \
                 the cards that were left over as `face up:`",
                list(seats.map(|(name, size)| format!("{name} {size}")))
            )));
        }
        Ok(sizes)
    }
}

/// How many cards remain for the hands whose size is not known, and how many such hands there are.
fn left_over(dealt: usize, sizes: &[Option<usize>]) -> (usize, usize) {
    let open = sizes.iter().filter(|size| size.is_none()).count();
    (dealt.saturating_sub(sizes.iter().flatten().sum()), open)
}

fn items(text: &str) -> Vec<&str> {
    let items = text.trim_end_matches('.').split(',').map(|item| item.trim());
    items.filter(|item| !words(item).is_empty()).collect()
}

fn read_deck(
    deck: Option<&Value>,
    own: [Option<&Line>; 3],
) -> Result<(Names, [Range<usize>; 3]), Remark> {
    let line = own.iter().flatten().map(|line| line.number).max().unwrap_or(1);
    let refusal = |error: Error| Remark { line, text: error.to_string() };
    let mut deck = checked(deck.cloned()).map_err(refusal)?;
    for (category, line) in CATEGORIES.into_iter().zip(own) {
        if let Some(Line { text, .. }) = line {
            let has_commas = text.contains(',');
            let cards = if has_commas { items(text) } else { text.split_whitespace().collect() };
            deck[category] = cards.into();
        }
    }
    let (deck, mut names) = (checked(Some(deck)).map_err(refusal)?, Vec::new());
    let categories = CATEGORIES.map(|category| {
        let (start, cards) = (names.len(), deck[category].as_array().into_iter().flatten());
        names.extend(cards.filter_map(Value::as_str).map(str::to_owned));
        start..names.len()
    });
    let cards = Names::of_cards("card", names);
    if let Some([one, other]) = cards.find_lookalikes() {
        let text = format!("notes cannot tell the cards `{one}` and `{other}` apart; rename one");
        return Err(Remark { line, text });
    }
    Ok((cards, categories))
}

/// Validates a deck by the game's rules. Without one, returns the game's default deck.
fn checked(deck: Option<Value>) -> Result<Value, Error> {
    let rules: Rules = deck.map(|deck| ("deck".to_owned(), deck)).into_iter().collect();
    let mut rules = set_up(&*dealer_games::find(GAME)?, 1, &rules, None)?.rules();
    Ok(rules.remove("deck").unwrap_or_default())
}

/// The names, and the hand sizes that are given.
fn read_players(text: &str) -> Result<(Names, Vec<Option<usize>>), String> {
    let mut entries: Vec<String> = Vec::new();
    if text.contains(',') && text.contains(['&', '+']) {
        return Err("put commas between all players; two who share a hand need one name".to_owned());
    } else if text.contains(',') {
        let parts = items(text).into_iter().flat_map(|item| item.split(" and "));
        entries.extend(parts.map(|it| it.strip_prefix("and ").unwrap_or(it).trim().to_owned()));
    } else {
        for word in text.split_whitespace().filter(|it| !words(it).is_empty() && *it != "and") {
            match entries.last_mut().filter(|it| size_in(word).is_some() && size_in(it).is_none()) {
                Some(name) => *name += &format!(" {word}"),
                None => entries.push(word.to_owned()),
            }
        }
    }
    if !(2..=MAX_PLAYERS).contains(&entries.len()) {
        return Err(format!("name 2 to {MAX_PLAYERS} players in turn order, {EXAMPLE}"));
    }
    if let Some(long) = entries.iter().find(|entry| entry.len() > MAX_NAME_LENGTH) {
        return Err(format!("`{}` is too long for a name", excerpt(long.as_bytes(), 40)));
    }
    let (names, sizes) = entries.iter().map(|entry| split_size(entry)).unzip();
    let mut players = (Names::new("player", names), sizes);
    // In "Player 1, Player 2" the numbers belong to the names.
    if players.0.find_lookalikes().is_some() {
        players = (Names::new("player", entries.clone()), vec![None; entries.len()]);
    }
    if let Some([_, name]) = players.0.find_lookalikes() {
        return Err(format!("two players are called {name}; tell them apart"));
    }
    let is_taken = |name: &&String| {
        Heading::of(name).is_some_and(|it| it != Heading::Me) || words(name) == ["nobody"]
    };
    match players.0.names.iter().find(is_taken) {
        Some(name) => {
            Err(format!("`{name}` has a meaning in notes; give that player another name"))
        }
        None => Ok(players),
    }
}

fn size_in(word: &str) -> Option<usize> {
    word.trim_matches(['(', ')', '.']).parse::<u16>().ok().map(usize::from)
}

/// Splits "Bo 5", "Bo (5)" or "Bo: 5 cards".
fn split_size(entry: &str) -> (String, Option<usize>) {
    const GAPS: [char; 4] = [' ', ':', '(', '='];
    let short = entry.trim_end_matches(')').trim_end_matches("cards").trim_end();
    let split = short.rsplit_once(GAPS).and_then(|(name, size)| {
        let name = name.trim_end_matches(GAPS).trim_end_matches(" -");
        Some((name, size_in(size)?)).filter(|_| !words(name).is_empty())
    });
    split.map_or((entry.to_owned(), None), |(name, size)| (name.to_owned(), Some(size)))
}
