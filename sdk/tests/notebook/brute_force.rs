//! Small games, checked after every message against a list of all deals.

use std::{collections::HashMap, fmt::Debug};

use dealer_sdk::{Deal, Holder, Name, Notebook, Rng, clue, cluedo, deduction};

use crate::games::{Game, name};

/// Each card's owner, in every deal that gives the watcher its hand.
fn all_deals(game: &Game) -> Vec<Vec<usize>> {
    let mut deals = vec![Vec::new()];
    for category in &game.categories {
        let hidden = category.iter().filter(|&&card| game.owners[card] == game.seats).count();
        for &card in category {
            let mut longer = Vec::new();
            for owner in 0..=game.seats {
                if (owner == game.watcher) != (game.owners[card] == game.watcher) {
                    continue;
                }
                let (from, size) = if owner == game.seats {
                    (category[0], hidden)
                } else {
                    (0, game.hand(owner).len())
                };
                let has_room = |deal: &&Vec<usize>| {
                    deal[from..].iter().filter(|&&o| o == owner).count() < size
                };
                longer.extend(
                    deals.iter().filter(has_room).map(|deal| [&deal[..], &[owner]].concat()),
                );
            }
            deals = longer;
        }
    }
    deals
}

pub fn holder(owner: usize, seats: usize) -> Holder {
    if owner == seats { Holder::Solution } else { Holder::Seat(owner) }
}

pub fn owners<Card: PartialEq, Solution>(deal: &Deal<Card, Solution>, deck: &[Card]) -> Vec<usize> {
    let seat = |card| deal.hands.iter().position(|hand| hand.contains(card));
    deck.iter().map(|card| seat(card).unwrap_or(deal.hands.len())).collect()
}

fn compare<Card: Copy + PartialEq + Debug, Solution: PartialEq + Debug>(
    notebook: &Notebook<Card, Solution>,
    deck: &[Card],
    seats: usize,
    deals: &[Vec<usize>],
    cards_of: fn(&Solution) -> Vec<Card>,
) {
    assert!(notebook.is_exact());
    assert_eq!(notebook.contradiction().is_some(), deals.is_empty());
    let share = |count: usize| count as f64 / deals.len().max(1) as f64;
    for (place, &card) in deck.iter().enumerate() {
        for owner in 0..=seats {
            let expected = share(deals.iter().filter(|deal| deal[place] == owner).count());
            let holder = holder(owner, seats);
            let actual = notebook.probability(card, holder);
            assert!((actual - expected).abs() < 1e-12, "{card:?} {holder:?}: {actual} {expected}");
            assert_eq!((actual == 0.0, actual == 1.0), (expected == 0.0, expected == 1.0));
            assert_eq!(notebook.can_be(card, holder), expected > 0.0);
            assert_eq!(notebook.candidates(holder).contains(&card), expected > 0.0);
            assert_eq!(notebook.holder(card) == Some(holder), expected == 1.0);
        }
    }
    let mut solutions: HashMap<Vec<bool>, usize> = HashMap::new();
    for deal in deals {
        *solutions.entry(deal.iter().map(|&owner| owner == seats).collect()).or_default() += 1;
    }
    assert_eq!(notebook.solution().is_some(), solutions.len() == 1);
    let Some(&most) = solutions.values().max() else {
        assert!(notebook.likeliest().is_none() && notebook.sample(&Rng::new(0)).is_none());
        return;
    };
    let (likeliest, probability) = notebook.likeliest().unwrap();
    let cards = cards_of(&likeliest);
    assert_eq!(solutions[&deck.iter().map(|card| cards.contains(card)).collect::<Vec<_>>()], most);
    assert!((probability - share(most)).abs() < 1e-12);
    assert_eq!(notebook.solution(), (probability == 1.0).then_some(likeliest));
    let deal = notebook.sample(&Rng::new(deals.len() as u64)).unwrap();
    assert!(deals.contains(&owners(&deal, deck)));
}

/// Whether the deal would have led to this notice, by the rules of the game.
fn explains(deal: &[usize], game: &Game, round: &deduction::Round, is_judged: bool) -> bool {
    let owner = |card: Name| deal[card[1..].parse::<usize>().unwrap()];
    let owners = round.accusation.cards().map(owner);
    let mut asked = (1..game.seats).map(|step| (round.accuser + step) % game.seats);
    asked.find(|seat| owners.contains(seat)) == round.refuter
        && round.card.is_none_or(|card| Some(owner(card)) == round.refuter)
        && (!is_judged || round.correct == (owners == [game.seats; 3]))
}

#[test]
fn deduction_matches_all_deals() {
    for seed in 0..400 {
        let rng = Rng::new(seed);
        let lengths = [1 + rng.below(3), 2 + rng.below(3), 3 + rng.below(2)];
        let game = Game::new(1 + rng.below(6), &lengths, 1, &rng);
        let deck: Vec<_> = (0..game.owners.len()).map(name).collect();
        let mut view = deduction::View::new(game.deduction_start());
        let mut deals = all_deals(&game);
        let first_look = rng.below(3);
        for turn in 0..12 {
            if turn >= first_look {
                compare(view.notebook(), &deck, game.seats, &deals, |named| named.cards().to_vec());
            }
            let (message, _) =
                game.accuse(rng.below(game.seats), game.random_accusation(&rng), &rng);
            let is_judged = rng.below(4) > 0;
            if is_judged {
                view.observe(&message)
            } else {
                view.observe_unjudged(&message)
            }
            deals.retain(|deal| explains(deal, &game, &view.history()[turn], is_judged));
        }
    }
}

/// The accusations are of cards that may still be the solution, and are called wrong even if they
/// are right, so each game ends in a contradiction.
#[test]
fn clue_matches_all_deals() {
    for seed in 0..300 {
        let rng = Rng::new(seed);
        let lengths = [1 + rng.below(3), 2 + rng.below(3), 3 + rng.below(2)];
        let game = Game::new(2 + rng.below(4), &lengths, 1, &rng);
        let deck: Vec<_> = (0..game.owners.len()).map(name).collect();
        let mut view = clue::View::new(game.clue_start());
        let mut deals = all_deals(&game);
        let mut blind_turns = rng.below(4);
        while !deals.is_empty() {
            if rng.below(3) == 0 {
                let cards = game.random_accusation(&rng);
                view.observe(&game.suggest(rng.below(game.seats), cards, &rng));
                let round = deduction::View::history(&view).last().unwrap();
                deals.retain(|deal| explains(deal, &game, round, false));
            } else {
                let deal = rng.pick(&deals);
                let hidden: Vec<_> = (0..deal.len()).filter(|&it| deal[it] == game.seats).collect();
                let (cards, correct) =
                    (<[usize; 3]>::try_from(hidden).unwrap(), rng.below(30) == 0);
                view.observe(&Game::verdict(cards, correct));
                deals.retain(|deal| cards.iter().all(|&card| deal[card] == game.seats) == correct);
            }
            blind_turns = blind_turns.saturating_sub(1);
            if blind_turns == 0 {
                compare(view.notebook(), &deck, game.seats, &deals, |named| named.cards().to_vec());
            }
        }
    }
}

fn small_cluedo(rng: &Rng) -> (Game, Vec<u32>) {
    let (seats, each) = rng.pick(&[(2, 4), (3, 2), (3, 3), (3, 4), (4, 2), (5, 1), (6, 1)]);
    let hidden = 1 + rng.below(3);
    let cards = seats * each + hidden;
    (Game::new(seats, &[cards], hidden, rng), (1..=cards as u32).collect())
}

#[test]
fn cluedo_matches_all_deals() {
    for seed in 0..300 {
        let rng = Rng::new(seed);
        let (game, deck) = small_cluedo(&rng);
        let mut view = cluedo::View::new(game.cluedo_start());
        let mut deals = all_deals(&game);
        let first_look = rng.below(6);
        for turn in 0..16 {
            if turn >= first_look {
                compare(view.notebook(), &deck, game.seats, &deals, Vec::clone);
            }
            if rng.below(12) == 0 {
                let seat = rng.below(game.seats);
                view.observe(&game.exit(seat));
                deals.retain(|deal| game.hand(seat).iter().all(|&card| deal[card] == seat));
                continue;
            }
            view.observe(&game.random_question(5, &rng));
            let round = view.history().last().unwrap();
            deals.retain(|deal| {
                let is_held = |&card: &u32| deal[card as usize - 1] == round.asked;
                round.cards.iter().any(is_held) == round.shown && round.card.iter().all(is_held)
            });
        }
    }
}

/// Unlike the facts of a game, these are mostly clauses, and end in a contradiction.
#[test]
fn assumptions_match_all_deals() {
    for seed in 0..300 {
        let rng = Rng::new(seed);
        let (game, deck) = small_cluedo(&rng);
        let mut notebook = cluedo::View::new(game.cluedo_start()).notebook().clone();
        let mut deals = all_deals(&game);
        while !deals.is_empty() {
            let seat = (game.watcher + 1 + rng.below(game.seats - 1)) % game.seats;
            let (cards, holds) = (rng.sample(&deck, 2 + rng.below(4)), rng.below(8) > 0);
            if rng.below(5) == 0 {
                let cards = &cards[..1 + rng.below(2)];
                notebook.assume_not_solution(cards);
                deals.retain(|deal| cards.iter().any(|&card| deal[card as usize - 1] < game.seats));
                compare(&notebook, &deck, game.seats, &deals, Vec::clone);
                continue;
            } else if holds {
                notebook.assume_holds_one_of(seat, &cards);
            } else {
                notebook.assume_holds_none(seat, &cards);
            }
            deals.retain(|deal| cards.iter().any(|&card| deal[card as usize - 1] == seat) == holds);
            compare(&notebook, &deck, game.seats, &deals, Vec::clone);
        }
    }
}

#[test]
fn samples_are_uniform() {
    let rng = Rng::new(1);
    let game = Game::new(4, &[9], 1, &rng);
    let deck: Vec<u32> = (1..=9).collect();
    let view = cluedo::View::new(game.cluedo_start());
    let (seat, cards) = ((game.watcher + 1) % 4, &view.unseen()[..2]);
    let mut notebook = view.notebook().clone();
    notebook.assume_holds_one_of(seat, cards);
    let mut deals = all_deals(&game);
    deals.retain(|deal| cards.iter().any(|&card| deal[card as usize - 1] == seat));
    let mut tallies: HashMap<_, f64> = deals.iter().map(|deal| (deal.clone(), 0.0)).collect();
    for _ in 0..100 * deals.len() {
        *tallies.get_mut(&owners(&notebook.sample(&rng).unwrap(), &deck)).unwrap() += 1.0;
    }
    let chi_squared: f64 = tallies.values().map(|tally| (tally - 100.0).powi(2) / 100.0).sum();
    assert!(chi_squared < 1.3 * deals.len() as f64, "{chi_squared} for {} deals", deals.len());
}
