//! Checks the notes reader and both ways of counting against a list of every possible deal, on
//! small decks.

use std::cell::RefCell;

use dealer_games::{deals::Lines, seed::SeededRng};

use super::{Findings, Notes, Place, Refusal};

/// Seeded random choices, which several closures can share.
struct Rng(RefCell<SeededRng>);

impl Rng {
    fn new(seed: u64) -> Self {
        Self(SeededRng::new([0; 32], seed).into())
    }

    fn below(&self, bound: usize) -> usize {
        self.0.borrow_mut().below(bound)
    }

    fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

const CARDS: [[&str; 4]; 3] = [
    ["Abbot", "Baker", "Clerk", "Diver"],
    ["Épée", "Flail", "Garden Gnome", "Hammer"],
    ["Ice House", "Jetty", "Kennel", "Loft"],
];
const PLAYERS: [&str; 4] = ["Ann", "Bo", "Cy", "Mary Lou"];

/// Each card's owner: a seat, then the face-up cards, then the solution.
type Deal = Vec<usize>;

struct Game {
    cards: Vec<&'static str>,
    categories: [Vec<usize>; 3],
    seats: usize,
    /// The size of each seat's hand, and then the number of face-up cards.
    sizes: Vec<usize>,
    deals: Vec<Deal>,
    text: Vec<String>,
    /// For each deal, a bit mask of the lines that contradict it.
    broken: Vec<u32>,
}

fn deal_out(deal: &mut Deal, sizes: &mut [usize], card: usize, all: &mut Vec<Deal>) {
    if card == deal.len() {
        return all.push(deal.clone());
    } else if deal[card] == sizes.len() {
        return deal_out(deal, sizes, card + 1, all);
    }
    for owner in 0..sizes.len() {
        if sizes[owner] > 0 {
            (deal[card], sizes[owner]) = (owner, sizes[owner] - 1);
            deal_out(deal, sizes, card + 1, all);
            sizes[owner] += 1;
        }
    }
}

impl Game {
    fn new(rng: &Rng) -> Self {
        let lengths = rng.pick(&[[2, 2, 3], [3, 2, 3], [3, 3, 3], [2, 3, 4], [1, 4, 3]]);
        let (mut cards, mut text) = (Vec::new(), Vec::new());
        let categories = [0, 1, 2].map(|kind| {
            let names = &CARDS[kind][..lengths[kind]];
            let mut line = format!("{}: ", ["people", "weapons", "rooms"][kind]);
            names.iter().for_each(|name| line += &format!("{name}, "));
            text.push(line);
            cards.extend(names);
            (cards.len() - names.len()..cards.len()).collect::<Vec<_>>()
        });
        let (seats, face_up) = (2 + rng.below(3), rng.below(3) / 2);
        let mut sizes = [vec![0; seats], vec![face_up]].concat();
        (0..cards.len() - 3 - face_up).for_each(|_| sizes[rng.below(seats)] += 1);
        let players: Vec<_> =
            (0..seats).map(|it| format!("{} {}", PLAYERS[it], sizes[it])).collect();
        text.push(format!("players: {}", players.join(", ")));

        let mut deals = Vec::new();
        for &person in &categories[0] {
            for (&weapon, &room) in
                categories[1].iter().flat_map(|w| categories[2].iter().map(move |r| (w, r)))
            {
                let mut deal = vec![0; cards.len()];
                [person, weapon, room].into_iter().for_each(|card| deal[card] = seats + 1);
                deal_out(&mut deal, &mut sizes, 0, &mut deals);
            }
        }
        Self { cards, categories, seats, sizes, broken: vec![0; deals.len()], deals, text }
    }

    fn write(&mut self, line: String, is_true: impl Fn(&Deal) -> bool) {
        self.text.push(line);
        for (deal, broken) in self.deals.iter().zip(&mut self.broken) {
            *broken |= u32::from(!is_true(deal)) << self.text.len();
        }
    }

    fn typed(&self, cards: &[usize], rng: &Rng) -> String {
        let typed = cards.iter().map(|&card| match (self.cards[card], rng.below(3)) {
            (name, 0) => name.to_uppercase(),
            (name, 1) => name.chars().take(2 + rng.below(2)).collect(),
            (name, _) => name.to_owned(),
        });
        typed.collect::<Vec<_>>().join(rng.pick(&[", ", ",", " ", " ; "]))
    }

    fn write_hand(&mut self, heading: &str, owner: usize, truth: &Deal, rng: &Rng) {
        let held: Vec<_> = (0..truth.len()).filter(|&card| truth[card] == owner).collect();
        assert_eq!(held.len(), self.sizes[owner]);
        let line = format!("{heading}: {}", self.typed(&held, rng));
        self.write(line, |deal| held.iter().all(|&card| deal[card] == owner));
    }

    /// Writes down something that happens if the cards lie as in `truth`.
    fn write_event(&mut self, truth: &Deal, rng: &Rng) {
        let (seats, seat) = (self.seats, rng.below(self.seats));
        let mut named = self.categories.each_ref().map(|cards| rng.pick(cards));
        named.rotate_left(rng.below(3));
        let (name, cards, arrow) =
            (PLAYERS[seat], self.typed(&named, rng), rng.pick(&["->", " → ", "—>", " – "]));
        let refuter = |deal: &Deal| {
            let mut asked = (1..seats).map(|step| (seat + step) % seats);
            asked.find(|&other| named.iter().any(|&card| deal[card] == other))
        };
        let is_right = |deal: &Deal| named.iter().all(|&card| deal[card] == seats + 1);
        let holds = |deal: &Deal| deal[named[0]] == seat;
        match (rng.below(8), refuter(truth)) {
            (0, _) => {
                let verb = if holds(truth) { "has" } else { "lacks" };
                let line = format!("{name} {verb}: {}", self.typed(&named[..1], rng));
                self.write(line, |deal| holds(deal) == holds(truth));
            }
            (1 | 2, _) => {
                let verdict = if is_right(truth) { "right" } else { "wrong" };
                let line = format!("{name} accuses: {cards}{arrow}{verdict}");
                self.write(line, |deal| is_right(deal) == is_right(truth));
            }
            (kind, other) => {
                let shown = named.into_iter().find(|&it| kind == 3 && Some(truth[it]) == other);
                let answer = other.map_or("nobody", |other| PLAYERS[other]);
                let line =
                    format!("{name}: {cards}{arrow}{answer} {}", self.typed(shown.as_slice(), rng));
                self.write(line, |deal| {
                    refuter(deal) == other && shown.is_none_or(|card| Some(deal[card]) == other)
                });
            }
        }
    }

    /// Asserts that `lines` rule out all deals that are `unwanted`, and that no fewer lines do.
    fn assert_fewest(&self, lines: &Lines, unwanted: impl Fn(&Deal) -> bool) {
        let deals = self.deals.iter().zip(&self.broken).filter(|(deal, _)| unwanted(deal));
        let mut broken: Vec<u32> = deals.map(|(_, &broken)| broken).collect();
        broken.sort_unstable();
        broken.dedup();
        let rules_out = |chosen: u32| broken.iter().all(|broken| broken & chosen != 0);
        let chosen: u32 = lines.numbers.iter().map(|line| 1 << line).sum();
        assert!(rules_out(chosen) && lines.are_fewest, "{lines}\n{}", self.text.join("\n"));
        let choices = (0..1u32 << (self.text.len() - 4)).map(|choice| choice << 5);
        let fewer = choices
            .filter(|it| it.count_ones() + 1 == chosen.count_ones())
            .find(|&it| rules_out(it));
        assert_eq!(fewer, None, "{lines}\n{}", self.text.join("\n"));
    }

    fn assert_chances(&self, Findings { sheet, likeliest, .. }: &Findings, fitting: &[&Deal]) {
        let share = |is_so: &dyn Fn(&Deal) -> bool| {
            fitting.iter().filter(|deal| is_so(deal)).count() as f64 / fitting.len() as f64
        };
        let assert_near = |found: f64, due: f64| {
            let is_proven = |chance| chance == 0.0 || chance == 1.0;
            let is_near = (found - due).abs() < 1e-9 && is_proven(found) == is_proven(due);
            assert!(is_near, "{found} is not {due}\n{}", self.text.join("\n"));
        };
        assert!(sheet.exact && sheet.cards == self.cards);
        for card in 0..self.cards.len() {
            assert_near(sheet.solution[card], share(&|deal| deal[card] == self.seats + 1));
            for seat in 0..self.seats {
                assert_near(sheet.seats[card][seat], share(&|deal| deal[card] == seat));
            }
        }
        let solution = |deal: &Deal| -> Vec<&str> {
            (0..deal.len())
                .filter(|&it| deal[it] == self.seats + 1)
                .map(|it| self.cards[it])
                .collect()
        };
        let (cards, chance) = likeliest.as_ref().unwrap();
        assert_near(*chance, share(&|deal| solution(deal) == *cards));
        // Deals with the same solution are adjacent in the list.
        let most = fitting.chunk_by(|a, b| solution(a) == solution(b)).map(<[_]>::len).max();
        assert_near(*chance, most.unwrap() as f64 / fitting.len() as f64);
    }

    fn assert_proof(&self, notes: &Notes, card: usize, fitting: &[&Deal]) -> usize {
        let (proof, hidden) = (notes.why(self.cards[card]).unwrap().remove(0), self.seats + 1);
        let owner = fitting[0][card];
        let place = match fitting.iter().all(|deal| deal[card] == owner) {
            true if owner == hidden => Place::Solution,
            true if owner == self.seats => Place::FaceUp,
            true => Place::Seat(owner),
            false if fitting.iter().any(|deal| deal[card] == hidden) => Place::Open,
            false => Place::NotSolution,
        };
        assert_eq!((proof.place, proof.lines.is_none()), (place, place == Place::Open));
        let Some(lines) = proof.lines else { return 0 };
        self.assert_fewest(&lines, |deal| match place {
            Place::NotSolution => deal[card] == hidden,
            _ => deal[card] != owner,
        });
        lines.numbers.len()
    }
}

#[test]
fn chances_proofs_and_contradictions_are_those_of_brute_force() {
    let (mut contradictions, mut long_proofs) = (0, 0);
    for seed in 0..400 {
        let rng = &Rng::new(seed);
        let mut game = Game::new(rng);
        let any_deal = |game: &Game| game.deals[rng.below(game.deals.len())].clone();
        let truth = any_deal(&game);
        game.write_hand("face up", game.seats, &truth, rng);
        if rng.below(2) == 0 {
            let me = rng.below(game.seats);
            game.write(format!("me: {}", PLAYERS[me]), |_| true);
            game.write_hand("hand", me, &truth, rng);
        }
        for _ in 0..rng.below(10) {
            let is_slip = seed % 3 == 0 && rng.below(2) == 0;
            game.write_event(&if is_slip { any_deal(&game) } else { truth.clone() }, rng);
        }

        let deals = game.deals.iter().zip(&game.broken);
        let fitting: Vec<&Deal> = deals.filter(|it| *it.1 == 0).map(|it| it.0).collect();
        match Notes::read(&game.text.join("\n"), None) {
            Err(Refusal::Unreadable(remark)) => panic!("{remark}\n{}", game.text.join("\n")),
            Err(Refusal::Contradiction(lines)) => {
                game.assert_fewest(&lines, |_| true);
                contradictions += 1;
            }
            Ok(notes) => {
                game.assert_chances(&notes.findings(None), &fitting);
                game.assert_chances(&notes.findings_by_hand(), &fitting);
                for card in 0..game.cards.len() {
                    long_proofs += usize::from(game.assert_proof(&notes, card, &fitting) > 2);
                }
            }
        }
    }
    assert!(contradictions > 30 && long_proofs > 30, "{contradictions} {long_proofs}");
}
