//! One person's game, as their page shows it.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use dealer_common::{Error, Monitor, Result, lock, text::hex};
use dealer_engine::ladder::VersionId;
use dealer_games::keyboard::Offer;
use dealer_results::Record;
use serde_json::{Value, json};

use crate::{accounts::random_bytes, limits::TABLE_IDLE_TIME};

/// How long a request waits for the next prompt, which saves the page from asking again.
const BRIEFLY: Duration = Duration::from_millis(400);
/// The most entries of the story that are kept. A referee's game can be very long.
const MAX_TOLD: usize = 500;

pub struct Setting {
    pub opponent: String,
    pub version: VersionId,
    pub cell: usize,
    pub seats: usize,
    /// The person's.
    pub seat: usize,
}

pub struct Table {
    pub setting: Setting,
    /// Cancels this game alone.
    pub monitor: Monitor,
    /// Tells its prompts from those of the person's other games.
    id: String,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub struct State {
    story: Vec<String>,
    /// How many entries at its end are news, and whether the person has answered since they came.
    news: usize,
    is_news_read: bool,
    /// What has been shown for the move that is being made.
    pub question: String,
    /// What was wrong with the last answer.
    pub advice: String,
    pub offer: Offer,
    pub notebook: Value,
    /// How many cards the solution and each seat hold.
    pub sizes: Vec<usize>,
    /// What the person is being asked, and how many prompts came before it.
    prompt: Option<String>,
    prompts: u64,
    answer: Option<String>,
    /// The game, or why it was not finished.
    end: Option<Result<Record, &'static str>>,
}

impl State {
    pub fn tell(&mut self, text: String) {
        if self.story.len() == MAX_TOLD {
            // The first entry says what the game is, and what the person holds.
            self.story.remove(1);
        }
        self.story.push(text);
        let unread = if std::mem::take(&mut self.is_news_read) { 0 } else { self.news };
        self.news = self.story.len().min(unread + 1);
    }
}

impl Table {
    pub fn new(setting: Setting) -> Result<Self> {
        let (monitor, state, changed) = Default::default();
        Ok(Self { setting, monitor, id: hex(&random_bytes()?[..4]), state, changed })
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn turn(&self, state: &State) -> String {
        format!("{}-{}", self.id, state.prompts)
    }

    fn wait_while(&self, limit: Duration, waits: &dyn Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), limit, |state| {
            waits(state) && self.monitor.check_cancelled().is_ok()
        });
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The game's thread waits here for the person.
    pub(super) fn ask(&self, prompt: &str) -> Result<String> {
        self.state().prompt = Some(prompt.to_owned());
        self.changed.notify_all();
        let mut state = self.wait_while(TABLE_IDLE_TIME, &|state| state.answer.is_none());
        state.prompt = None;
        state.answer.take().ok_or(Error::Abandoned)
    }

    /// An answer to any but the open prompt is ignored.
    pub fn answer(&self, turn: &str, text: &str) {
        let mut state = self.state();
        if turn == self.turn(&state) && state.prompt.take().is_some() {
            state.prompts += 1;
            state.answer = Some(text.trim().to_owned());
            state.advice.clear();
            state.is_news_read = true;
            self.changed.notify_all();
        }
    }

    pub fn wait_briefly(&self) {
        drop(self.wait_while(BRIEFLY, &|state| state.prompt.is_none() && state.end.is_none()));
    }

    pub fn finish(&self, played: Result<Record>, note_trouble: &dyn Fn(String)) {
        self.state().end = Some(played.map_err(|error| match error {
            Error::Abandoned | Error::Cancelled => {
                "The game was left, or had no move for 15 minutes."
            }
            other => {
                note_trouble(format!("a game in the browser failed: {other}"));
                "The game stopped because of trouble on the host. Tell the organiser if it recurs."
            }
        }));
        self.changed.notify_all();
    }

    pub(super) fn close(&self) {
        // With the lock, the game's thread cannot miss this between its test and its wait.
        let _state = self.state();
        self.monitor.cancel();
        self.changed.notify_all();
    }

    pub fn record(&self) -> Option<Record> {
        self.state().end.clone()?.ok()
    }

    pub fn view(&self) -> Value {
        let state = self.state();
        let end = state.end.as_ref().map(|end| match end {
            Ok(record) => json!({
                "winners": record.winners,
                "ranks": record.ranks,
                "faults": record.faults.iter().map(|it| json!([it.seat, it.fault.kind])).collect::<Value>(),
            }),
            Err(why) => json!({"failure": why}),
        });
        json!({
            "seat": self.setting.seat,
            "seats": self.setting.seats,
            "turn": self.turn(&state),
            "story": state.story,
            "news": state.story[state.story.len() - state.news..],
            "question": state.question.trim_matches('\n'),
            "advice": state.advice,
            "prompt": state.prompt,
            "answers": state.offer.answers,
            "several": state.offer.takes_several,
            "notebook": state.notebook,
            "sizes": state.sizes,
            "end": end,
        })
    }
}
