//! One game that a program judges.

use std::{io::Write, ops::ControlFlow, sync::Arc};

use dealer_common::{Error, Result, bad_input, json::write_line, text::excerpt};
use dealer_protocol::{
    Seating,
    referee::{Illegal, Show},
};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    Lapse, Link, Mistake, Settings,
    moves::{MAX_QUOTED_BYTES, compact},
    step::{self, Answer, Next, Question, Start, Step, bad},
};
use crate::{
    MoveVisitor, Outbox, Outcome, Referee, Sides, Turn,
    fault::{Fault, Kind},
    messages::{game_start, message},
    parse_reply,
    play::json_of,
    seed::SeededRng,
};

/// The journal keeps every move, so those that are not from a list of legal moves are limited in
/// size.
const MAX_MOVE_LENGTH: usize = 64 << 10;
const MAX_MOVE_BYTES: usize = 8 << 20;
/// The most that a referee may say in a game, counting a notice once for each of its seats.
const MAX_GAME_BYTES: usize = 256 << 20;

pub struct OutsideReferee {
    link: Box<dyn Link>,
    settings: Arc<Settings>,
    start: Vec<Start>,
    /// The first step, which is held here until the seats have been sent `game_start`.
    opening: Option<Step>,
    questions: Vec<Question>,
    seats: Vec<SeatState>,
    round: u32,
    show: Option<Show>,
    points: Vec<f64>,
    bytes_heard: usize,
    line: Vec<u8>,
}

#[derive(Clone, Default)]
struct SeatState {
    /// Its move in this round.
    json: Option<String>,
    objection: Option<String>,
    has_forfeited: bool,
    /// The referee has been told of the forfeit.
    is_gone: bool,
    move_bytes: usize,
}

impl OutsideReferee {
    /// Begins a game. It is an [`Error::Input`] if the referee refuses the settings.
    pub fn begin(link: Box<dyn Link>, settings: Arc<Settings>, deal: &[u32]) -> Result<Self> {
        let [a, b, c, d] = deal else { return Err(bad_input!("this is no deal of a referee")) };
        let (Settings { name, seats, rules, .. }, max_rounds) = (&*settings, settings.last_round());
        let mut line = Vec::with_capacity(256);
        let seed = format!("{a:08x}{b:08x}{c:08x}{d:08x}");
        write!(line, r#"{{"type":"new_game","seats":{seats},"rules":"#)?;
        write_line(&mut line, rules);
        line.pop();
        if let Some(sides) = &settings.sides {
            write!(line, r#","sides":{}"#, Value::from(sides.clone()))?;
        }
        writeln!(line, r#","seed":"{seed}","max_rounds":{max_rounds}}}"#)?;
        let mut referee = Self {
            link,
            settings: settings.clone(),
            start: Vec::new(),
            opening: None,
            questions: Vec::new(),
            seats: vec![SeatState::default(); *seats],
            round: 0,
            show: None,
            points: Vec::new(),
            bytes_heard: 0,
            line,
        };
        match referee.exchange()? {
            Answer::Step(mut step) => {
                referee.start = std::mem::take(&mut step.start);
                referee.show = step.show.take();
                referee.opening = Some(step);
                Ok(referee)
            }
            Answer::Refusal(why) => {
                Err(bad_input!("{name} refuses these settings: {}", excerpt(why.as_bytes(), 2000)))
            }
            Answer::Illegal(_) => Err(referee.link.reject(bad("no move has been made yet"))),
        }
    }

    /// The round limit that the referee has asked for in the first step of a game just begun.
    pub fn own_max_rounds(&self) -> Option<u32> {
        self.opening.as_ref()?.max_rounds
    }

    /// Sends `self.line`.
    fn exchange(&mut self) -> Result<Answer> {
        let mut lapses = Vec::new();
        let line = self.link.exchange(&self.line)?;
        self.bytes_heard += line.len();
        let answer = step::read(line, self.seats.len(), &mut |lapse| lapses.push(lapse));
        lapses.into_iter().for_each(|lapse| self.link.note(lapse));
        if let Ok(Answer::Step(step)) = &answer {
            let copies = step.notices.iter().map(|(seats, line)| seats.len() * line.len());
            self.bytes_heard += copies.sum::<usize>();
        }
        if self.bytes_heard > MAX_GAME_BYTES {
            let what = format!("said over {} MiB in one game", MAX_GAME_BYTES >> 20);
            return Err(self.link.reject(Mistake::BadAnswer(what)));
        }
        answer.map_err(|mistake| self.link.reject(mistake))
    }

    fn take_step(&mut self, step: Step, outbox: &mut Outbox) -> Result<()> {
        if !step.start.is_empty() {
            return Err(self.link.reject(bad("only the first step may have `start`")));
        }
        for (seats, notice) in step.notices {
            outbox.send_with(seats, |line| line.extend_from_slice(notice.as_bytes()));
        }
        self.show = step.show.or(self.show.take());
        self.seats.iter_mut().for_each(|seat| seat.json = None);
        self.questions.clear();
        match step.next {
            Next::End(points) => {
                self.points = points;
                self.link.release();
            }
            Next::Ask(_) if self.round == self.settings.last_round() => {
                if self.settings.max_rounds.is_none() {
                    return Err(self.link.reject(Mistake::Endless));
                }
                self.line.clear();
                self.line.extend_from_slice(b"{\"type\":\"stop\"}\n");
                return match self.exchange()? {
                    Answer::Step(last @ Step { next: Next::End(_), .. }) => {
                        self.take_step(last, outbox)
                    }
                    _ => Err(self.link.reject(Mistake::IgnoredStop)),
                };
            }
            Next::Ask(questions) => {
                if questions.iter().any(|question| self.seats[question.seat].is_gone) {
                    self.link.note(Lapse::AskedForfeiter);
                }
                if let Err(mistake) = questions.iter().try_for_each(|it| self.check_actions(it)) {
                    return Err(self.link.reject(mistake));
                }
                self.round += 1;
                self.questions = questions;
            }
        }
        Ok(())
    }

    /// A bot that learns could never make a legal move that has no number.
    fn check_actions(&self, Question { seat, legal, .. }: &Question) -> Result<(), Mistake> {
        let (Some(general), Some(legal)) = (&self.settings.actions, legal) else { return Ok(()) };
        let actions = self.start.get(*seat).and_then(|it| it.actions.as_ref()).unwrap_or(general);
        let mut moves = (0..legal.count()).map(|place| legal.get(place));
        let Some(missing) = moves.find(|one| actions.find(one).is_none()) else { return Ok(()) };
        Err(bad(format!(
            "the legal move {} is not among its `actions`; if the moves depend on the rules, add \
             this game's `actions` to each seat's `start`",
            excerpt(missing.as_bytes(), MAX_QUOTED_BYTES)
        )))
    }

    fn send_moves(&mut self, outbox: &mut Outbox) -> Result<()> {
        self.line.clear();
        self.line.extend_from_slice(br#"{"type":"moves","moves":["#);
        for &Question { seat, .. } in &self.questions {
            let own = &mut self.seats[seat];
            own.is_gone |= own.json.is_none();
            let (field, value) = match &own.json {
                Some(json) if own.has_forfeited && self.settings.marks_stand_ins => {
                    (r#","stand_in":true,"move":"#, json.as_str())
                }
                Some(json) => (r#","move":"#, json.as_str()),
                None => (r#","forfeit":"#, "true"),
            };
            for part in [r#"{"seat":"#, itoa::Buffer::new().format(seat), field, value, "},"] {
                self.line.extend_from_slice(part.as_bytes());
            }
        }
        self.line.pop();
        self.line.extend_from_slice(b"]}\n");
        match self.exchange()? {
            Answer::Step(step) => self.take_step(step, outbox),
            Answer::Illegal(all) => all.into_iter().try_for_each(|one| self.object(one)),
            Answer::Refusal(_) => Err(self.link.reject(bad("`error` may only answer `new_game`"))),
        }
    }

    fn object(&mut self, Illegal { seat, why, .. }: Illegal) -> Result<()> {
        let problem = match self.question(seat) {
            None => "was not asked",
            Some(Question { legal: Some(_), .. }) => "made one of its `legal` moves",
            Some(_) if self.seats[seat].has_forfeited => "has forfeited and made no move",
            Some(Question { default: Some(json), .. })
                if self.seats[seat].json.as_ref() == Some(json) =>
            {
                "made its `default` move"
            }
            Some(_) => {
                let own = &mut self.seats[seat];
                own.json = None;
                own.objection.get_or_insert(why);
                return Ok(());
            }
        };
        Err(self.link.reject(bad(format!("`illegal` names seat {seat}, which {problem}"))))
    }

    fn question(&self, seat: usize) -> Option<&Question> {
        self.questions.iter().find(|question| question.seat == seat)
    }

    /// Checks a move, and returns it in the form in which the referee is sent it.
    fn check<'a>(&'a self, seat: usize, json: &'a str) -> Result<&'a str, Fault> {
        let Some(question) = self.question(seat) else {
            return Err(Fault::illegal("out of turn", "it is not this seat's turn"));
        };
        if let Some(legal) = &question.legal {
            return legal.find(json).ok_or_else(|| {
                let [json, legal] =
                    [json, legal.text()].map(|it| excerpt(it.as_bytes(), MAX_QUOTED_BYTES));
                Fault::illegal("not legal", format!("{json} is not a legal move"))
                    .with_fix(format!("reply with one of the request's `legal`: {legal}"))
            });
        }
        if question.default.as_deref() == Some(json) {
            return Ok(json);
        }
        if json.len() > MAX_MOVE_LENGTH || self.seats[seat].move_bytes + json.len() > MAX_MOVE_BYTES
        {
            let (one, all) = (MAX_MOVE_LENGTH >> 10, MAX_MOVE_BYTES >> 20);
            let detail = format!("a move may have {one} KiB, and a seat's moves {all} MiB a game");
            return Err(Fault::new(Kind::Flood, "long move", detail));
        }
        // Parse the move nested as deeply as it will be in the referee's line, so that no move can
        // exceed the depth that the referee's parser allows.
        match format!("[[[{json}]]]").parse::<Value>() {
            Ok(_) if serde_json::from_str::<&RawValue>(json).is_ok() => Ok(json),
            _ => Err(Fault::malformed(
                "wrong type",
                "`move` is nested too deeply, or has a number or an escape that is out of range",
            )),
        }
    }
}

impl Referee for OutsideReferee {
    fn start(&self, seating: Seating, sides: Sides, outbox: &mut Outbox) {
        outbox.send_with([seating.seat], |line| {
            write_line(line, &game_start(&self.settings.name, seating, sides.clone(), ()));
            if let Some(Start { fields, sides: own_sides, .. }) = self.start.get(seating.seat) {
                line.truncate(line.len() - "}\n".len());
                // `sides` is the last field that the dealer has written.
                if let (None, Some(own_sides)) = (&sides, own_sides) {
                    line.truncate(line.len() - "null".len());
                    line.extend_from_slice(own_sides.as_bytes());
                }
                line.extend_from_slice(fields.as_bytes());
                line.extend_from_slice(b"}\n");
            }
        });
    }

    fn advance(&mut self, turns: &mut Vec<Turn>, outbox: &mut Outbox) -> Result<(), Error> {
        if let Some(step) = self.opening.take() {
            self.take_step(step, outbox)?;
        }
        while !self.questions.is_empty() {
            let must_move = |question: &&Question| {
                let own = &self.seats[question.seat];
                own.json.is_none() && (!own.has_forfeited || question.legal.is_some())
            };
            let waiting = self.questions.iter().filter(must_move);
            turns.extend(waiting.map(|question| Turn { seat: question.seat, round: self.round }));
            if !turns.is_empty() {
                break;
            }
            self.send_moves(outbox)?;
        }
        Ok(())
    }

    fn write_request(&self, seat: usize, id: u32, line: &mut Vec<u8>) {
        let Some(Question { kind, fields, legal, .. }) = self.question(seat) else { return };
        let mut add =
            |parts: &[&str]| parts.iter().for_each(|it| line.extend_from_slice(it.as_bytes()));
        add(&[r#"{"type":"#, kind, r#","id":"#, itoa::Buffer::new().format(id)]);
        add(&[r#","round":"#, itoa::Buffer::new().format(self.round), fields]);
        if let Some(legal) = legal {
            add(&[r#","legal":["#, legal.text(), "]"]);
        }
        add(&["}\n"]);
    }

    fn read(&self, seat: usize, reply: &str, numbers: &mut Vec<u32>) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Reply<'a> {
            #[serde(borrow)]
            r#move: &'a RawValue,
        }

        let json = compact(parse_reply::<Reply>(reply, r#"{"id":7,"move":…}"#)?.r#move.get());
        numbers.extend(self.check(seat, &json)?.bytes().map(u32::from));
        Ok(())
    }

    fn play(&mut self, seat: usize, numbers: &[u32], _: &mut Outbox) -> Result<(), Fault> {
        let json = compact(self.check(seat, &json_of(numbers))?);
        let own = &mut self.seats[seat];
        own.move_bytes += json.len();
        (own.json, own.objection) = (Some(json), None);
        Ok(())
    }

    fn forfeit(&mut self, seat: usize, _: &mut Outbox) {
        let own = &mut self.seats[seat];
        (own.has_forfeited, own.objection) = (true, None);
    }

    fn finish(&self, outbox: &mut Outbox) -> Outcome {
        #[derive(serde::Serialize)]
        struct GameEnd<'a> {
            #[serde(flatten)]
            outcome: &'a Outcome,
            points: Vec<Value>,
        }

        let seats = self.points.iter().zip(&self.seats);
        let ranked = seats.map(|(&points, seat)| (!seat.has_forfeited).then_some(points));
        let outcome = Outcome::by_points(&ranked.collect::<Vec<_>>(), self.round);
        // A bot in a typed language may refuse 3.0 where the game has only whole points.
        let plain = |&it: &f64| if it.fract() == 0.0 { (it as i64).into() } else { it.into() };
        let end = GameEnd { outcome: &outcome, points: self.points.iter().map(plain).collect() };
        outbox.send(0..self.seats.len(), &message("game_end", end));
        Outcome { points: self.points.clone(), ..outcome }
    }

    fn random_move(&self, seat: usize, rng: &mut SeededRng) -> Option<Vec<u32>> {
        let legal = self.question(seat)?.legal.as_ref()?;
        Some(legal.get(rng.below(legal.count())).bytes().map(u32::from).collect())
    }

    fn visit_legal_moves(&self, seat: usize, visit: MoveVisitor) -> Option<ControlFlow<()>> {
        let (legal, mut numbers) = (self.question(seat)?.legal.as_ref()?, Vec::new());
        Some((0..legal.count()).try_for_each(|place| {
            numbers.clear();
            numbers.extend(legal.get(place).bytes().map(u32::from));
            visit(&numbers)
        }))
    }

    fn default_move(&self, seat: usize) -> Option<Vec<u32>> {
        Some(self.question(seat)?.default.as_ref()?.bytes().map(u32::from).collect())
    }

    fn has_json_moves(&self) -> bool {
        true
    }

    fn objection(&self, seat: usize) -> Option<Fault> {
        let why = self.seats.get(seat)?.objection.as_ref()?;
        Some(Fault::illegal(
            "refused move",
            if why.is_empty() { "the move is refused" } else { why },
        ))
    }

    fn own_state(&self, seat: usize) -> Option<&[u8]> {
        self.question(seat)?.state.as_ref().map(String::as_bytes)
    }

    fn show(&self) -> Option<&Show> {
        self.show.as_ref()
    }

    fn seat_show(&self, seat: usize) -> Option<&Show> {
        self.question(seat)?.show.as_ref()
    }

    fn describe(&self, _seat: usize, numbers: &[u32], in_public: bool) -> String {
        match in_public {
            true => "moves".to_owned(),
            false => format!("plays {}", excerpt(json_of(numbers).as_bytes(), MAX_QUOTED_BYTES)),
        }
    }
}

#[cfg(test)]
mod tests {
    use dealer_protocol::referee::Description;

    use super::*;
    use crate::{Match, Rules, Seat};

    /// Asks seat 0 for one of two moves, and seat 1 for any move.
    struct AsksBoth;

    impl Link for AsksBoth {
        fn exchange(&mut self, _line: &[u8]) -> Result<&[u8]> {
            Ok(br#"{"ask":[{"seat":0,"message":{"type":"go"},"legal":[1,"up"]},{"seat":1,"message":{"type":"go"}}]}"#)
        }

        fn reject(&mut self, mistake: Mistake) -> Error {
            Error::Game(mistake.words().to_owned())
        }
    }

    #[test]
    fn a_match_lists_only_the_moves_that_the_referee_lists_and_cannot_be_copied() {
        let settings =
            Settings::new(&Description::new("go", 2..=2), 2, &Rules::new(), Some(9)).unwrap();
        let referee =
            OutsideReferee::begin(Box::new(AsksBoth), Arc::new(settings), &[0; 4]).unwrap();
        let seats = (0..2).map(|seat| Seat {
            seating: Seating::new(1, seat, 2, 9, None, 0),
            sides: None,
            auto_reveal: false,
            full_state: false,
            takes_values: false,
            absent: None,
        });
        let mut game = Match::new(Box::new(referee), &[0; 4], seats, SeededRng::new([0; 32], 0));
        game.poll(&mut |_, _| {}).unwrap();

        let listed = game.legal_moves(0, usize::MAX).unwrap();
        assert_eq!(
            listed.iter().map(|numbers| json_of(numbers)).collect::<Vec<_>>(),
            ["1", r#""up""#]
        );
        assert_eq!(game.legal_moves(1, usize::MAX), None);
        assert!(game.try_clone().is_none());
        assert!(game.reply_value(0, &1).is_err());
        assert!(game.play(0, &[u32::from(b'2')]).is_err());
        assert_eq!(game.play(0, &listed[1]), Ok(()));
    }
}
