//! Chooses the question that tells us most about the solution and the others least.

use dealer_sdk::{
    Holder,
    cluedo::{Card, Notebook, View},
};

/// The fraction of its value that information keeps when the other seats learn it too.
const SHARED: f64 = 0.1;

/// A seat and the cards to ask it about; `None` if no question can tell anything.
pub fn most_telling(view: &View, notebook: &Notebook) -> Option<(usize, Vec<Card>)> {
    let shared = if view.opponents().len() > 1 { SHARED } else { 1.0 };
    let mut suspects = notebook.candidates(Holder::Solution);
    suspects = view.rng().sample(&suspects, suspects.len());
    let hidden = |card| notebook.probability(card, Holder::Solution);
    suspects.sort_by(|&one, &other| hidden(other).total_cmp(&hidden(one)));

    let mut best = (f64::MIN, 0, Vec::new());
    for seat in view.rng().sample(view.opponents(), view.players()) {
        let held = |card| notebook.probability(card, Holder::Seat(seat));
        let cards: Vec<_> = suspects.iter().copied().filter(|&card| held(card) > 0.0).collect();
        let mut list = List::default();
        let values = cards.iter().map(|&card| list.add(hidden(card), held(card), shared));
        if let Some((last, value)) = values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
            && value > best.0
        {
            best = (value, seat, cards[..=last].to_vec());
        }
    }
    let (_, seat, mut cards) = best;
    if cards.is_empty() {
        return None;
    }
    // Cards that the seat cannot hold change no answer. They hide our hand from opponents who infer
    // it from our questions.
    let is_padding = |&card: &Card| !view.notebook().can_be(card, Holder::Seat(seat));
    cards.extend((1..=view.num_cards()).filter(is_padding).filter(|_| view.rng().below(4) > 0));
    Some((seat, cards))
}

/// A growing list of cards, whose places are taken to be independent. Information is in nats.
#[derive(Default)]
struct List {
    length: f64,
    /// The chance that the seat holds one of them, and how many it is expected to hold.
    shown: f64,
    held: f64,
    /// What being shown each card would tell about the solution, times its chance of being held.
    if_shown: f64,
    /// What the answer "none" would tell about the solution.
    if_none: f64,
}

impl List {
    /// Adds a card with these chances of being in the solution and with the seat, and returns what
    /// the list is then worth.
    fn add(&mut self, hidden: f64, held: f64, shared: f64) -> f64 {
        self.length += 1.0;
        self.shown += (1.0 - self.shown) * held;
        self.held += held;
        self.if_shown += held * divergence(0.0, hidden);
        self.if_none += divergence((hidden / (1.0 - held)).min(1.0), hidden);
        // The shorter the list, the better the others can tell which card was shown.
        let secrecy = 1.0 - (1.0 - shared) / self.length;
        self.shown * secrecy * self.if_shown / self.held
            + (1.0 - self.shown) * shared * self.if_none
    }
}

/// The information gained when the chance of an event goes from `before` to `after`.
fn divergence(after: f64, before: f64) -> f64 {
    let term =
        |after: f64, before: f64| if after > 0.0 { after * (after / before).ln() } else { 0.0 };
    term(after, before) + term(1.0 - after, 1.0 - before)
}
