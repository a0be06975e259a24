//! Games too large to list: the true deal must stay possible, and samples must fit.

use std::fmt::Debug;

use dealer_sdk::{Holder, Notebook, Rng, clue, cluedo, deduction};

use crate::{
    brute_force::{holder, owners},
    games::{Game, name},
};

/// Returns each card's owner in a sampled deal.
fn check<Card: Copy + PartialEq + Debug, Solution>(
    notebook: &Notebook<Card, Solution>,
    deck: &[Card],
    game: &Game,
) -> Vec<usize> {
    assert_eq!(notebook.contradiction(), None);
    for (&card, &owner) in deck.iter().zip(&game.owners) {
        assert!(notebook.can_be(card, holder(owner, game.seats)));
        let mut total = 0.0;
        for holder in (0..=game.seats).map(|owner| holder(owner, game.seats)) {
            let probability = notebook.probability(card, holder);
            assert_eq!(probability > 0.0, notebook.can_be(card, holder));
            assert_eq!(probability == 1.0, notebook.holder(card) == Some(holder));
            total += probability;
        }
        assert!((total - 1.0).abs() < 1e-9);
    }
    let (_, probability) = notebook.likeliest().unwrap();
    assert!(probability > 0.0);
    assert_eq!(probability == 1.0, notebook.solution().is_some());
    let sample = owners(&notebook.sample(&Rng::new(0)).expect("a deal"), deck);
    for owner in 0..=game.seats {
        assert_eq!(sample.iter().filter(|&&other| other == owner).count(), game.hand(owner).len());
    }
    sample
}

#[test]
fn the_largest_deduction_games() {
    let mut approximations = 0;
    for (seats, lengths) in
        [(18, [6, 6, 9]), (18, [80, 80, 96]), (3, [80, 80, 96]), (253, [80, 80, 96])]
    {
        let rng = Rng::new(seats as u64);
        let game = Game::new(seats, &lengths, 1, &rng);
        let deck: Vec<_> = (0..game.owners.len()).map(name).collect();
        let mut view = deduction::View::new(game.deduction_start());
        for round in 0..=1000 {
            if [0, 10, 100, 400, 1000].contains(&round) {
                let sample = check(view.notebook(), &deck, &game);
                for past in view.history() {
                    let owner = |card| sample[deck.iter().position(|&c| c == card).unwrap()];
                    let owners = past.accusation.cards().map(owner);
                    let mut asked = (1..seats).map(|step| (past.accuser + step) % seats);
                    assert_eq!(asked.find(|seat| owners.contains(seat)), past.refuter);
                }
                approximations += usize::from(!view.notebook().is_exact());
            }
            view.observe(&game.accuse(round % seats, game.random_accusation(&rng), &rng).0);
        }
    }
    assert!(approximations > 0);
}

/// More wrong accusations than the count has bits for, so the estimate must keep to them.
#[test]
fn very_many_wrong_accusations() {
    let rng = Rng::new(5);
    let game = Game::new(6, &[6, 6, 9], 1, &rng);
    let deck: Vec<_> = (0..game.owners.len()).map(name).collect();
    let mut view = clue::View::new(game.clue_start());
    let hidden = |owners: &[usize]| (0..21).filter(|&card| owners[card] == 6).collect::<Vec<_>>();
    let mut approximations = 0;
    while view.notebook().solution().is_none() {
        let named = hidden(&check(view.notebook(), &deck, &game)).try_into().unwrap();
        let accusation = <[usize; 3]>::map(named, name).into();
        assert!(view.accusations().iter().all(|wrong| wrong.accusation != accusation));
        approximations += usize::from(!view.notebook().is_exact());
        let others = std::iter::repeat_with(|| game.random_accusation(&rng)).take(100);
        for cards in others.chain([named]).filter(|cards| cards[..] != hidden(&game.owners)) {
            view.observe(&Game::verdict(cards, false));
        }
    }
    assert!(approximations > 0);
    assert_eq!(view.notebook().candidates(Holder::Solution).len(), 3);
}

#[test]
fn the_largest_cluedo_games() {
    for (seats, hidden, longest) in
        [(32, 32, 60), (32, 32, 1024), (32, 992, 500), (2, 512, 4), (3, 1, 5)]
    {
        let rng = Rng::new(longest as u64);
        let game = Game::new(seats, &[1024], hidden, &rng);
        let deck: Vec<u32> = (1..=1024).collect();
        let mut view = cluedo::View::new(game.cluedo_start());
        assert!(view.notebook().is_exact());
        let first = view.notebook().probability(view.unseen()[0], Holder::Solution);
        assert!((first - hidden as f64 / view.unseen().len() as f64).abs() < 1e-9);
        for round in 0..=1500 {
            if [0, 30, 400, 1500].contains(&round) {
                let sample = check(view.notebook(), &deck, &game);
                for past in view.history() {
                    let is_held = |&card: &u32| sample[card as usize - 1] == past.asked;
                    assert_eq!(past.cards.iter().any(is_held), past.shown);
                }
            }
            view.observe(&game.random_question(longest, &rng));
        }
    }
}

/// Eight seats each hold one of six cards, which is too much to count. Rejection
/// sampling from the notebook without those facts gives the true probabilities.
#[test]
fn an_approximation_is_close() {
    let rng = Rng::new(3);
    let game = Game::new(9, &[76], 4, &rng);
    let view = cluedo::View::new(game.cluedo_start());
    let lists: Vec<_> = view.opponents().iter().zip(view.unseen().chunks(6)).collect();
    let mut notebook = view.notebook().clone();
    lists.iter().for_each(|&(&seat, cards)| notebook.assume_holds_one_of(seat, cards));
    assert!(view.notebook().is_exact() && !notebook.is_exact());
    let fitting = std::iter::repeat_with(|| view.notebook().sample(&rng).unwrap()).filter(|deal| {
        lists.iter().all(|&(&seat, cards)| cards.iter().any(|card| deal.hands[seat].contains(card)))
    });
    let deals: Vec<_> = fitting.take(400).collect();
    let held = |deal: &dealer_sdk::Deal<u32, _>| -> usize {
        let held = |&(&seat, cards): &(&usize, &[u32])| {
            cards.iter().filter(|card| deal.hands[seat].contains(card)).count()
        };
        lists.iter().map(held).sum()
    };
    let expected = deals.iter().map(held).sum::<usize>() as f64 / 400.0;
    let pairs =
        lists.iter().flat_map(|&(&seat, cards)| cards.iter().map(move |&card| (card, seat)));
    let estimated: f64 =
        pairs.map(|(card, seat)| notebook.probability(card, Holder::Seat(seat))).sum();
    let sampled =
        (0..400).map(|_| held(&notebook.sample(&rng).unwrap())).sum::<usize>() as f64 / 400.0;
    assert!((estimated - expected).abs() < 0.3, "{estimated} against {expected}");
    assert!((sampled - expected).abs() < 0.4, "{sampled} against {expected}");
}
