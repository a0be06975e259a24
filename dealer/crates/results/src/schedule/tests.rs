use std::collections::{BTreeSet, HashMap};

use super::*;

fn fixtures(design: Design, entrants: usize, seats: &[usize]) -> Vec<ScheduledGame> {
    let schedule = Schedule::new(&design, entrants, seats.to_vec(), Seed::new("test")).unwrap();
    (0..schedule.total()).map(|position| schedule.scheduled(schedule.number_at(position))).collect()
}

/// The least and most that any ordered pair of distinct entrants is given by `pairs`.
fn spread(field: usize, pairs: impl Iterator<Item = (usize, usize)>) -> (u32, u32) {
    let mut counts = vec![0; field * field];
    pairs.for_each(|(a, b)| counts[a * field + b] += 1);
    let distinct = (0..field * field).filter(|i| i / field != i % field).map(|i| counts[i]);
    (distinct.clone().min().unwrap(), distinct.max().unwrap())
}

#[test]
fn each_block_at_one_table_gives_every_bot_every_seat() {
    let games = fixtures(Design::OneTable { games: 400, fixed_seats: false }, 4, &[4]);
    for block in games.chunks(4) {
        for seat in 0..4 {
            assert_eq!(block.iter().map(|game| game.seats[seat]).collect::<BTreeSet<_>>().len(), 4);
        }
    }
    assert_eq!(games.iter().map(|game| &game.seats).collect::<BTreeSet<_>>().len(), 24);
}

#[test]
fn a_league_balances_seats_exactly_and_pairs_closely() {
    for (field, size, each) in [
        (2, 2, 9),
        (3, 3, 60),
        (4, 2, 30),
        (7, 3, 100),
        (10, 9, 90),
        (13, 5, 200),
        (60, 3, 300),
        (60, 6, 120),
    ] {
        let games = fixtures(Design::League { games_per_bot: each }, field, &[size]);
        let mut turns = HashMap::new();
        for game in &games {
            assert_eq!(game.seats.iter().collect::<BTreeSet<_>>().len(), size);
            game.seats.iter().enumerate().for_each(|turn| *turns.entry(turn).or_insert(0) += 1);
        }
        assert_eq!(turns.len(), field * size);
        assert!(turns.values().all(|&count| count == each.div_ceil(size as u32)));

        let met = games
            .iter()
            .flat_map(|g| g.seats.iter().flat_map(|&a| g.seats.iter().map(move |&b| (a, b))));
        let followed =
            games.iter().flat_map(|g| (0..size).map(|s| (g.seats[s], g.seats[(s + 1) % size])));
        for (least, most) in [spread(field, met), spread(field, followed)] {
            assert!(most - least <= 3, "{field} bots, {size} seats: {least} to {most}");
        }
    }
}

#[test]
fn a_grid_takes_turns_between_its_cells() {
    let games = fixtures(Design::League { games_per_bot: 30 }, 6, &[2, 3, 5]);
    assert_eq!(games[..18].iter().map(|game| game.cell).collect::<BTreeSet<_>>().len(), 3);
    for cell in 0..3 {
        let in_cell = games.iter().filter(|game| game.cell == cell && game.seats.contains(&4));
        assert_eq!(in_cell.count(), 30);
    }
}

#[test]
fn in_a_large_field_a_table_stays_together() {
    let games = fixtures(Design::League { games_per_bot: 30 }, 200, &[3]);
    let bots = |game: &ScheduledGame| game.seats.iter().copied().collect::<BTreeSet<_>>();
    let changes = games.windows(2).filter(|pair| bots(&pair[0]) != bots(&pair[1])).count();
    assert!(changes < games.len() / 3, "{changes}");
    for seat in 0..3 {
        assert_eq!(games.iter().filter(|game| game.seats[seat] == 17).count(), 10);
    }
}

#[test]
fn a_gauntlet_gives_everyone_the_same_games_and_a_late_entrant_changes_none() {
    let design = Design::Gauntlet { games_per_bot: 70, staff: 3, balanced: false };
    let mut early = fixtures(design.clone(), 5, &[2, 3]);
    let mut late = fixtures(design, 6, &[2, 3]);
    early.sort_by_key(|game| game.number);
    late.sort_by_key(|game| game.number);
    assert!(late.iter().map(|game| game.number).eq(1..=3 * 142));
    assert_eq!(early, late[..early.len()]);
    for (first, second) in early[..142].iter().zip(&early[142..]) {
        let as_second: Vec<_> =
            first.seats.iter().map(|&bot| if bot == 3 { 4 } else { bot }).collect();
        assert_eq!((first.cell, first.deal, &as_second), (second.cell, second.deal, &second.seats));
    }
}

#[test]
fn a_gauntlet_gives_equal_games_against_each_staff_bot_in_each_seat() {
    for (staff, size) in [(2, 2), (5, 2), (2, 3), (4, 3), (4, 4)] {
        let mut meetings = HashMap::new();
        for game in fixtures(Design::gauntlet(25, staff), staff + 1, &[size]) {
            let own = game.seats.iter().position(|&bot| bot == staff).unwrap();
            for (seat, &bot) in game.seats.iter().enumerate().filter(|(seat, _)| *seat != own) {
                *meetings.entry((own, seat, bot)).or_insert(0) += 1;
            }
        }
        assert_eq!(meetings.len(), size * (size - 1) * staff);
        assert_eq!(meetings.values().collect::<BTreeSet<_>>().len(), 1, "{meetings:?}");
    }
}

#[test]
fn too_few_staff_bots_are_repeated_equally_often() {
    assert_eq!(repeat_staff(&['a'], 4), ['a'; 3]);
    assert_eq!(repeat_staff(&['a', 'b'], 4), ['a', 'b', 'a', 'b']);
    assert_eq!(repeat_staff(&['a', 'b', 'c'], 1), ['a', 'b', 'c']);
}

#[test]
fn a_pair_swaps_only_the_two_that_are_compared() {
    for pair in fixtures(Design::Paired { games: 40, margin: 0.1, apart: false }, 4, &[4]).chunks(2)
    {
        let swapped: Vec<_> = pair[0].seats.iter().map(|&bot| [1, 0, 2, 3][bot]).collect();
        assert_eq!((pair[0].deal, &swapped), (pair[1].deal, &pair[1].seats));
    }
}
