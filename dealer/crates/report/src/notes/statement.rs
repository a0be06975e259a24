//! Parses one line of notes that records play.

use dealer_common::text::{count, excerpt};
use dealer_games::deals::Fact;

use super::{
    names::{Mention, Names},
    setup::Setup,
    typing::{split_arrow, words},
};

const FORMS: &str = "write `Ann: green, pipe, hall -> Bo`, `Ann accuses: green, pipe, hall -> \
                     wrong`, `Ann has: pipe` or `Ann lacks: pipe`, or begin a comment with #";
const NOBODY: [&str; 4] = ["no one", "none", "nothing", "no"];
const HEDGES: [&str; 5] = ["maybe", "perhaps", "probably", "possibly", "likely"];
/// Words that may stand around a refuter's name and card.
const SHOWING: [&str; 9] =
    ["shows", "showed", "shown", "show", "refutes", "refuted", "by", "something", "could"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Suggests,
    Accuses,
    Has,
    HasOneOf,
    Lacks,
}

/// The phrases for each verb. Order matters: "has one of" must be tried before "has".
const VERBS: [(Verb, &[&str]); 5] = [
    (Verb::HasOneOf, &["has one of", "have one of", "has either"]),
    (
        Verb::Lacks,
        &["lacks", "lack", "has none of", "has not", "has no", "hasnt", "doesnt have", "dont have"],
    ),
    (Verb::Has, &["has", "have", "holds", "hold", "shows", "showed"]),
    (Verb::Accuses, &["accuses", "accused", "accuse"]),
    (Verb::Suggests, &["suggests", "suggested", "suggest", "asks", "asked"]),
];

/// What a line says, and what it means for the order of play.
pub struct Statement {
    pub facts: Vec<Fact>,
    pub turn: Option<Turn>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Suggested(usize),
    Lost(usize),
    Won(usize),
}

pub fn read(setup: &Setup, text: &str) -> Result<Statement, String> {
    // A question mark that stands alone after a refuter only says that the card was not seen.
    let (before, answer) = split_arrow(text).unwrap_or((text, ""));
    let is_unseen = answer.split_whitespace().last().is_some_and(|it| words(it).is_empty());
    let is_doubted =
        before.contains('?') && answer.is_empty() || answer.contains('?') && !is_unseen;
    let hedges = |word: &String| HEDGES.contains(&&**word) && !setup.is_name(word);
    if is_doubted || text.contains('~') || words(text).iter().any(hedges) {
        return Err("notes hold only what is certain; put a # before a guess".to_owned());
    }
    let (player, verb, rest) = split(&setup.players, text)?;
    if let Verb::Has | Verb::HasOneOf | Verb::Lacks = verb {
        return Ok(Statement { facts: holding(setup, player, verb, rest)?, turn: None });
    }
    let endings = match verb {
        Verb::Accuses => "`-> wrong` or `-> right`",
        _ => "`->` and who showed a card, or `-> nobody`",
    };
    let answered = split_arrow(rest).map(|(cards, answer)| (cards, words(answer)));
    let answered = answered.filter(|(_, answer)| !answer.is_empty());
    let (cards, answer) = answered.ok_or_else(|| format!("end this line with {endings}"))?;
    let cards = one_of_each(setup, cards)?;
    let (facts, turn) = match (verb, answer.join(" ").as_str()) {
        (Verb::Suggests, _) => {
            (refutation(setup, player, cards, &answer)?, Turn::Suggested(player))
        }
        (_, "wrong" | "incorrect" | "no" | "false" | "lost" | "loses") => {
            (vec![Fact::NotSolution(cards.to_vec())], Turn::Lost(player))
        }
        (_, "right" | "correct" | "yes" | "true" | "won" | "wins") => {
            (Fact::in_solution(&setup.layout, &cards), Turn::Won(player))
        }
        _ => return Err(format!("end an accusation with {endings}")),
    };
    Ok(Statement { facts, turn: Some(turn) })
}

/// Who acts, how, and the rest of the line. The colon may be left out after a verb.
fn split<'a>(players: &Names, text: &'a str) -> Result<(usize, Verb, &'a str), String> {
    let arrow = text.find('>').unwrap_or(text.len());
    if let Some((head, _)) = text[..arrow].split_once(':') {
        let (typed, rest) = (words(head), &text[head.len() + 1..]);
        let (name, verb) = match split_verb(&typed) {
            Some(split) if players.exactly(&typed).is_empty() => split,
            _ => (&typed[..], Verb::Suggests),
        };
        return match players.one(name) {
            Err(_) if name.len() > 1 && players.one(&name[..1]).is_ok() => {
                Err(format!("`{}` is not understood; {FORMS}", excerpt(head.as_bytes(), 40)))
            }
            player => Ok((player?, verb, rest)),
        };
    }
    let mut found = None;
    for (end, _) in text[..arrow].match_indices(' ').take(12) {
        let typed = words(&text[..end]);
        if let Some((name, verb)) = split_verb(&typed) {
            found = Some(players.one(name).map(|player| (player, verb, &text[end..])));
        }
    }
    found.unwrap_or_else(|| Err(format!("this line is not understood; {FORMS}")))
}

fn split_verb(typed: &[String]) -> Option<(&[String], Verb)> {
    VERBS.iter().find_map(|(verb, phrases)| {
        let name = phrases.iter().find_map(|phrase| typed.strip_suffix(&words(phrase)[..]))?;
        (!name.is_empty()).then_some((name, *verb))
    })
}

fn holding(setup: &Setup, player: usize, verb: Verb, text: &str) -> Result<Vec<Fact>, String> {
    let text = text.to_lowercase();
    let has_or = text.contains(" or ");
    let is_signed = |item: &str| item.starts_with(['-', '!', '¬']) && !words(item).is_empty();
    let negates = |word: &String| ["not", "no"].contains(&&**word) && !setup.is_name(word);
    if text.split([' ', ',', '(']).any(is_signed) || words(&text).iter().any(negates) {
        return Err(
            "give what a player holds after `has:`, and the rest on a line with `lacks:`".into()
        );
    } else if has_or && verb == Verb::Has && (text.contains(" and ") || text.contains(['&', '+'])) {
        return Err("this mixes `and` with `or`; write a line for each".to_owned());
    }
    let cards = setup.cards.several(&text.replace(" or ", ","))?;
    if cards.is_empty() {
        return Err("name a card".to_owned());
    } else if verb == Verb::Has && text.contains(['/', '|']) && cards.len() > 1 {
        return Err(
            "write `or` between cards if one of them is meant, or commas for all".to_owned()
        );
    }
    Ok(match verb {
        Verb::Lacks => vec![Fact::HoldsNone(player, cards)],
        Verb::Has if !has_or => Fact::holds_all(player, &cards),
        _ => vec![Fact::HoldsOneOf(player, cards)],
    })
}

/// A person, a weapon and a location, typed in any order.
fn one_of_each(setup: &Setup, text: &str) -> Result<[usize; 3], String> {
    const WANTED: &str = "name a person, a weapon and a location";
    let mut mentions = setup.cards.mentions(text)?;
    if mentions.len() != 3 {
        return Err(format!("this names {}; {WANTED}", count(mentions.len(), "card")));
    }
    // If the other two cards are unambiguous, an abbreviation only has to be unique within the
    // remaining category.
    let category = |mention: &Mention| match mention.candidates[..] {
        [card] => Some(setup.category_of(card)),
        _ => None,
    };
    let taken: Vec<usize> = mentions.iter().filter_map(category).collect();
    let is_free = |card: &usize| !taken.contains(&setup.category_of(*card));
    for mention in mentions.iter_mut().filter(|it| it.candidates.iter().any(is_free)) {
        mention.candidates.retain(is_free);
    }
    let mut cards = [0; 3];
    for (card, mention) in cards.iter_mut().zip(&mentions) {
        *card = setup.cards.resolve(mention)?;
    }
    cards.sort_unstable();
    match cards.windows(2).find(|two| setup.category_of(two[0]) == setup.category_of(two[1])) {
        Some(two) => {
            let kind = ["people", "weapons", "locations"][setup.category_of(two[0])];
            Err(format!("{} are both {kind}; {WANTED}", setup.cards.listed(two, "and")))
        }
        None => Ok(cards),
    }
}

fn refutation(
    setup: &Setup,
    suggester: usize,
    cards: [usize; 3],
    answer: &[String],
) -> Result<Vec<Fact>, String> {
    let (seats, mut players) = (setup.seats(), setup.players.clone());
    players.push("nobody".to_owned());
    NOBODY.iter().for_each(|alias| players.add_short_alias(alias, seats));
    let is_name = |word: &String| {
        setup.is_name(word) || !players.exactly(std::slice::from_ref(word)).is_empty()
    };
    let is_kept = |word: &&String| !SHOWING.contains(&word.as_str()) || is_name(word);
    let answer: Vec<String> = answer.iter().filter(is_kept).take(80).cloned().collect();
    let is_player = |&length: &usize| !players.candidates(&answer[..length]).is_empty();
    let length = (1..=answer.len()).rev().find(is_player).unwrap_or(answer.len().min(1));
    let (refuter, shown) = (players.one(&answer[..length])?, answer[length..].join(" "));
    let is_pass = |word: &String| {
        let is_player = word != "me" && !players.exactly(std::slice::from_ref(word)).is_empty();
        is_player && setup.cards.candidates(std::slice::from_ref(word)).is_empty()
    };
    if answer[length..].iter().any(is_pass) {
        return Err(
            "after `->`, name only the player who showed a card; those before had none".into()
        );
    } else if refuter == suggester {
        return Err(format!("{} cannot refute their own suggestion", players.names[refuter]));
    }

    let asked = (1..seats).map(|step| (suggester + step) % seats);
    let passed = asked.take_while(|&seat| seat != refuter);
    let mut facts: Vec<_> = passed.map(|seat| Fact::HoldsNone(seat, cards.to_vec())).collect();
    if refuter == seats {
        let is_sound = shown.is_empty();
        return is_sound.then_some(facts).ok_or_else(|| "nothing may follow `nobody`".to_owned());
    }
    let possible = match shown.strip_prefix("me ").unwrap_or(&shown) {
        "" | "a card" => cards.to_vec(),
        shown => vec![card_shown(setup, cards, shown)?],
    };
    facts.push(Fact::HoldsOneOf(refuter, possible));
    Ok(facts)
}

fn card_shown(setup: &Setup, named: [usize; 3], text: &str) -> Result<usize, String> {
    let mut mentions = setup.cards.mentions(text)?;
    let [mention] = &mut mentions[..] else {
        return Err("after `->`, name one player and at most one card".to_owned());
    };
    let is_named = |card: &usize| named.contains(card);
    if !mention.candidates.iter().any(is_named) {
        let shown = setup.cards.listed(&mention.candidates, "or");
        let named = setup.cards.listed(&named, "or");
        return Err(format!("the card shown must be {named}, not {shown}"));
    }
    mention.candidates.retain(is_named);
    setup.cards.resolve(mention)
}
