//! One table of a training environment.

use dealer_common::{Error, Result};
use dealer_games::{arrays::Arrays, seed::Purpose};
use dealer_results::{Record, schedule::MAX_GAMES};

use super::{Room, warn_of_fault};
use crate::{
    executor::Lease,
    game_loop::{GameInPlay, Occupant},
};

/// A game may end before the learner's first turn. It gives up after this many in a row.
const MAX_GAMES_WITHOUT_A_TURN: usize = 1000;
/// The draws of opponents use streams of the seed that no schedule reaches.
const DRAWS: u64 = 1 << 62;

pub struct Table {
    /// The number of the game in its run.
    pub number: u32,
    /// The learner's seat that was asked last.
    pub seat: usize,
    /// For each seat, once the game is over: its side's score, or its points if the game has them.
    pub rewards: Vec<f64>,
    game: Option<GameInPlay<Lease>>,
    /// For each seat, which opponent has it.
    bots: Vec<Option<usize>>,
    /// For each seat of the learner, its arrays while no game has them.
    kept: Vec<Option<Arrays>>,
    requests: Vec<Vec<u8>>,
}

impl Table {
    pub(super) fn new(seats: usize) -> Self {
        Self {
            number: 0,
            seat: 0,
            rewards: Vec::new(),
            game: None,
            bots: vec![None; seats],
            kept: (0..seats).map(|_| None).collect(),
            requests: vec![Vec::new(); seats],
        }
    }

    pub fn arrays(&self, seat: usize) -> Option<&Arrays> {
        match &self.game {
            Some(game) => game.arrays(seat),
            None => self.kept.get(seat)?.as_ref(),
        }
    }

    /// The seat's latest request. It is empty unless requests are kept.
    pub fn request(&self, seat: usize) -> &str {
        self.requests.get(seat).and_then(|line| str::from_utf8(line).ok()).unwrap_or_default()
    }

    /// Begins the next game in which the learner has a turn.
    pub(super) fn begin(&mut self, room: &mut Room) -> Result<()> {
        // The players of an unfinished game are ended, since they would never hear of its end.
        self.game = None;
        for _ in 0..MAX_GAMES_WITHOUT_A_TURN {
            self.deal(room)?;
            self.play_on(room)?;
            if self.game.is_some() {
                return Ok(());
            }
        }
        Err(Error::Game(format!("the learner had no turn in {MAX_GAMES_WITHOUT_A_TURN} games")))
    }

    pub(super) fn step(&mut self, action: i64, room: &mut Room) -> Result<()> {
        let Some(game) = &mut self.game else { return self.begin(room) };
        if game.act(self.seat, action)? { self.play_on(room) } else { Ok(()) }
    }

    fn deal(&mut self, room: &mut Room) -> Result<()> {
        room.latest = room.latest % MAX_GAMES + 1;
        let Room { config, opponents, latest, notebook, .. } = room;
        let scheduled = config.scheduled(*latest);
        let choices = opponents.as_ref().map_or(0, |it| it.count());
        let mut draws =
            (choices > 1).then(|| config.seed.rng(Purpose::Seating, DRAWS + scheduled.deal));
        let mut draw = |_| draws.as_mut().map_or(0, |rng| rng.below(choices));
        let drawn: Vec<usize> = config.plan.entrants.iter().map(&mut draw).collect();

        let mut occupants = Vec::with_capacity(scheduled.seats.len());
        let mut spare: Vec<Arrays> = self.kept.iter_mut().filter_map(Option::take).collect();
        for (bot, &entrant) in self.bots.iter_mut().zip(&scheduled.seats) {
            *bot = (entrant > 0 && opponents.is_some()).then_some(drawn[entrant]);
            occupants.push(match bot.zip(opponents.as_mut()) {
                Some((bot, opponents)) => Occupant::Player(opponents.lease(bot)?),
                None => Occupant::Learner(
                    spare.pop().map_or_else(|| Arrays::new(&*config.game, *notebook), Ok)?,
                ),
            });
        }
        self.requests.iter_mut().for_each(Vec::clear);
        self.rewards.clear();
        self.number = *latest;
        let lots = config.lots(&scheduled);
        self.game =
            Some(GameInPlay::begin(config, scheduled, lots, occupants.into_iter(), Vec::new())?);
        Ok(())
    }

    /// After an error the game is gone, and the next step begins another.
    fn play_on(&mut self, room: &mut Room) -> Result<()> {
        let Some(game) = &mut self.game else { return Ok(()) };
        let asked = game.play_on(room.runtime.monitor()).and_then(|seat| {
            let Some(seat) = seat else { return Ok(None) };
            let line = Some(&mut self.requests[seat]).filter(|_| room.keeps_requests);
            game.ask_learner(seat, line).map(|()| Some(seat))
        });
        if let Ok(Some(seat)) = asked {
            self.seat = seat;
            return Ok(());
        }
        let (game, _) = (self.game.take(), asked?);
        let Some(mut game) = game else { return Ok(()) };
        for (seat, occupant) in game.take_occupants().enumerate() {
            match (occupant, self.bots[seat].zip(room.opponents.as_mut())) {
                (Occupant::Learner(arrays), _) => self.kept[seat] = Some(arrays),
                (Occupant::Player(lease), Some((bot, opponents))) => {
                    opponents.give_back(bot, lease)
                }
                _ => {}
            }
        }
        let (record, _) = game.finish(&room.config)?;
        self.warn_of_faults(&record, room);
        self.reward(&record, room);
        Ok(())
    }

    fn warn_of_faults(&self, record: &Record, room: &Room) {
        for one in record.all_faults() {
            let opponent = self.bots[one.seat].zip(room.opponents.as_ref());
            let who = opponent.map_or("the learner", |(bot, opponents)| opponents.label(bot));
            warn_of_fault(who, &one.fault, room.runtime.monitor());
        }
    }

    fn reward(&mut self, record: &Record, room: &mut Room) {
        let (cell, sides) = (&room.config.plan.cells[0], room.config.by_side(record));
        room.fewest_points = sides.points.iter().copied().fold(room.fewest_points, f64::min);
        let reward = |side: usize| match sides.points.get(side) {
            Some(_) if sides.fault(side).is_some() => room.fewest_points,
            Some(&points) => points,
            None => sides.score(side),
        };
        self.rewards.extend((0..cell.seats).map(|seat| reward(cell.side_of(seat))));
    }
}
