//! Plays a recorded game again from its deal and moves, without any bot.

use dealer_common::{Result, bad_input};
use dealer_games::{Hands, Match, Seat, Step, Turn, messages::next_id};

use crate::{Record, RunConfig, schedule::ScheduledGame};

/// One game, move by move.
pub struct Replay {
    /// Empty in a game without cards.
    pub hands: Hands,
    /// What each seat was sent, one line each, without line ends.
    pub sent: Vec<Vec<String>>,
    pub events: Vec<Event>,
}

/// A move or a forfeit.
pub struct Event {
    pub round: u32,
    pub seat: usize,
    /// The move in words, to follow the seat's name.
    pub text: String,
    /// The same, as far as bystanders are told.
    pub public_text: String,
    /// The move as its game numbers it; `None` for a forfeit.
    pub numbers: Option<Vec<u32>>,
    /// The move was to show a card or nothing, rather than a turn of the seat's own.
    pub is_reveal: bool,
    /// The dealer moved for the seat.
    pub by_dealer: bool,
    /// How many lines each seat had been sent before this event and its request.
    pub sent_before: Vec<usize>,
}

/// `with_state` adds `state` to the requests of bots that had asked for it.
pub fn replay(config: &RunConfig, record: &Record, with_state: bool) -> Result<Replay> {
    try_replay(config, record, with_state).ok_or_else(|| {
        bad_input!("the record of game {} is damaged: its moves do not fit", record.number)
    })
}

fn try_replay(config: &RunConfig, record: &Record, with_state: bool) -> Option<Replay> {
    let Record { number, cell, deal, edition, .. } = *record;
    let scheduled = ScheduledGame { number, cell, deal, edition, seats: record.seats.clone() };
    let deal = record.play.deal()?;
    let referee = config.setups.get(cell)?.clone().referee(&deal).ok()?;
    let seats = config.seatings(&scheduled).map(|seating| Seat {
        seating,
        auto_reveal: false,
        full_state: with_state && config.plan.entrants[record.seats[seating.seat]].full_state,
        absent: record.fault(seating.seat).filter(|it| it.round == 0).map(|it| it.fault.clone()),
    });
    let mut game = Match::for_replay(referee, &deal, seats);

    let seats = record.seats.len();
    let mut sent = vec![Vec::new(); seats];
    let mut ids: Vec<u32> = (0..seats).map(|seat| record.timing(seat).first_id.max(2)).collect();
    let (mut steps, mut events) = (record.play.steps(), Vec::new());
    while let Some(&Turn { seat, round }) =
        game.poll(&mut |seat, line| sent[seat].push(text_of(line))).ok()?.first()
    {
        let step = steps.next()??;
        let sent_before = sent.iter().map(Vec::len).collect();
        let by_dealer = matches!(step, Step::ByDealer(_));
        if round > 0 && !by_dealer {
            let mut request = Vec::new();
            game.write_request(seat, ids[seat], &mut request);
            ids[seat] = next_id(ids[seat]);
            sent[seat].push(text_of(&request));
        }
        let (referee, fault) = (game.referee(), record.fault(seat).map(|it| &it.fault));
        let is_reveal = referee.is_response();
        let ([text, public_text], numbers) = match &step {
            Step::Move(numbers) | Step::ByDealer(numbers) => {
                let describe = |in_public| referee.describe(seat, numbers, in_public);
                ([false, true].map(describe), Some(numbers.clone()))
            }
            Step::Forfeit(_) => ([format!("forfeits ({})", fault?.kind), "forfeits".into()], None),
        };
        game.replay_step(&step, fault)?;
        events.push(Event {
            round,
            seat,
            text,
            public_text,
            numbers,
            is_reveal,
            by_dealer,
            sent_before,
        });
    }

    let no_cards = || Hands { seats: vec![Vec::new(); seats], solution: Vec::new() };
    let hands = game.referee().hands().unwrap_or_else(no_cards);
    let fits = steps.next().is_none() && game.finish()?.outcome.ranks == record.ranks;
    fits.then_some(Replay { hands, sent, events })
}

fn text_of(line: &[u8]) -> String {
    String::from_utf8_lossy(line.trim_ascii_end()).into_owned()
}
