//! Prepares the exact count: the order in which the open cards are dealt, and a 64-bit state that
//! holds each owner's free places and the clauses not yet met. A wrong accusation is a clause that
//! any seat can meet.

use std::cmp::Reverse;

use super::{
    facts::{Facts, Stop},
    set::Set,
};

/// Owners that are dealt to as one, since the facts cannot tell their open cards apart.
#[derive(Clone, Debug)]
pub struct Group {
    /// Each owner and its free places.
    pub members: Vec<(usize, usize)>,
    pub room: usize,
    pub is_solution: bool,
}

/// The option of giving a step's card to one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub group: u32,
    /// The bits that count the group's free places, and the lowest of them.
    pub places: u64,
    pub place: u64,
    /// The group's clauses, and those that the card meets.
    pub clauses: u64,
    pub met: u64,
}

/// The step that deals one card.
#[derive(Clone, Debug)]
pub struct Step {
    pub card: usize,
    pub choices: Vec<Choice>,
    /// Adding this to a state sets the spare bit above a group's count of free places if the later
    /// cards cannot fill those places.
    pub slack: u64,
    /// The bits that mark a dead end: those spare bits, and the clauses that no later card can
    /// meet.
    pub dead: u64,
}

pub struct Plan {
    /// Cards that have only one possible owner, with that owner.
    pub placed: Vec<(usize, usize)>,
    pub groups: Vec<Group>,
    pub steps: Vec<Step>,
    pub start: u64,
}

pub fn plan<const W: usize>(mut facts: Facts<W>) -> Result<Plan, Stop> {
    facts.simplify()?;
    let open = facts.open();
    // Simplifying shrinks clauses, so that more of them imply others.
    for (kept, clause) in std::mem::take(&mut facts.clauses).into_iter().enumerate() {
        if kept > 4096 || facts.clauses.len() > 256 {
            return Err(Stop::TooHard);
        }
        facts.holds_one_of(clause.owner, clause.cards);
    }
    let groups = group(&facts, open);
    let width = |group: &Group| group.room.ilog2() as usize + 2;
    let clause_bits = facts.clauses.len() + facts.wrong.len();
    if clause_bits + groups.iter().map(width).sum::<usize>() > 64 {
        return Err(Stop::TooHard);
    }

    let clauses_where = |wanted: &dyn Fn(usize, Set<W>) -> bool| {
        let clauses = facts.clauses.iter().enumerate();
        clauses.map(|(bit, c)| u64::from(wanted(c.owner, c.cards)) << bit).sum::<u64>()
    };
    let mut steps: Vec<_> = order(&facts, open)
        .into_iter()
        .map(|card| Step { card, choices: Vec::with_capacity(groups.len()), slack: 0, dead: 0 })
        .collect();
    let meeting: Vec<_> =
        steps.iter().map(|step| clauses_where(&|_, cards| cards.contains(step.card))).collect();
    let wrong_where = |wanted: &dyn Fn(Set<W>) -> bool| {
        let wrong = (facts.clauses.len()..).zip(&facts.wrong);
        wrong.map(|(bit, &cards)| u64::from(wanted(cards)) << bit).sum::<u64>()
    };
    let all_wrong = wrong_where(&|_| true);
    let (mut start, mut shift) = (clauses_where(&|_, _| true) | all_wrong, clause_bits);
    for (index, group) in groups.iter().enumerate() {
        let owner = group.members[0].0;
        let (place, spare) = (1 << shift, 1u64 << (shift + width(group) - 1));
        let (places, clauses) = (spare - place, clauses_where(&|holder, _| holder == owner));
        let (mut later_cards, mut later_met) = (0, 0);
        for (step, meeting) in steps.iter_mut().zip(&meeting).rev() {
            step.slack |= places - place * later_cards.min(group.room as u64);
            step.dead |= spare | (clauses & !later_met);
            if facts.may[owner].contains(step.card) {
                let met = clauses & meeting;
                step.choices.push(Choice { group: index as u32, places, place, clauses, met });
                later_cards += 1;
                later_met |= met;
            }
        }
        start |= place * group.room as u64;
        shift += width(group);
    }
    let mut later_met = 0;
    for step in steps.iter_mut().rev().filter(|_| all_wrong != 0) {
        let met = wrong_where(&|cards| cards.contains(step.card));
        for choice in step.choices.iter_mut().filter(|it| !groups[it.group as usize].is_solution) {
            choice.met |= met;
        }
        step.dead |= all_wrong & !later_met;
        later_met |= met;
    }
    let placed = (facts.may.iter().enumerate())
        .flat_map(|(owner, &may)| (may - open).iter().map(move |card| (card, owner)))
        .collect();
    Ok(Plan { placed, groups, steps, start })
}

fn group<const W: usize>(facts: &Facts<W>, open: Set<W>) -> Vec<Group> {
    let is_plain = |owner| owner < facts.seats && facts.clauses.iter().all(|c| c.owner != owner);
    let alike = |one: usize, other: usize| {
        facts.may[one] & open == facts.may[other] & open && is_plain(one) && is_plain(other)
    };
    let mut groups: Vec<Group> = Vec::new();
    for owner in (0..facts.owners()).filter(|&owner| facts.may[owner].meets(open)) {
        let room = facts.room(owner, open);
        if let Some(group) = groups.iter_mut().find(|group| alike(group.members[0].0, owner)) {
            group.members.push((owner, room));
            group.room += room;
        } else {
            let is_solution = owner >= facts.seats;
            groups.push(Group { members: vec![(owner, room)], room, is_solution });
        }
    }
    groups
}

/// Chooses the order in which to deal the open cards. Each clause or owner multiplies the number of
/// states between its first card and its last, so its cards should be close together. Splitting the
/// deck by each set of cards in turn achieves that, and leaves interchangeable cards side by side.
fn order<const W: usize>(facts: &Facts<W>, open: Set<W>) -> Vec<usize> {
    let mut sets: Vec<_> = facts.clauses.iter().map(|clause| clause.cards).collect();
    sets.extend(&facts.wrong);
    sets.extend(facts.may.iter().map(|&may| may & open).filter(|may| !may.is_empty()));
    let (mut order, mut left) = (Vec::with_capacity(open.len()), open);
    while !left.is_empty() {
        // Take the set with the fewest cards left. Within it, prefer the cards that also belong to
        // other sets, which brings those closer to being finished.
        sets.retain(|set| set.meets(left));
        sets.sort_by_key(|&set| ((set & left).len(), Reverse(set.len())));
        let next =
            sets.iter().fold(left, |next, &set| if next.meets(set) { next & set } else { next });
        order.extend(next.iter());
        left = left - next;
    }
    order
}
