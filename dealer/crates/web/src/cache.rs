//! Answers that are kept for a moment.

use std::{
    collections::HashMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use dealer_common::{Result, lock};
use hyper::body::Bytes;
use serde_json::Value;

use crate::http::{Answer, Reply};

/// While a new answer is being made, one of up to this many lives is given in its place.
const LIVES_WHILE_MAKING: u32 = 4;

pub struct Cache {
    life: Duration,
    /// By whom each is for. The key is empty for one that is the same for everyone.
    kept: Mutex<HashMap<String, (Instant, Bytes)>>,
    /// Held while an answer is made, so that the work is done once.
    making: Mutex<()>,
}

impl Cache {
    pub fn new(life: Duration) -> Self {
        Self { life, kept: Mutex::default(), making: Mutex::default() }
    }

    pub fn answer(&self, key: &str, make: &dyn Fn() -> Result<Value>) -> Answer {
        let younger_than = |age: Duration| {
            let kept = lock(&self.kept);
            kept.get(key).filter(|(made, _)| made.elapsed() < age).map(|(_, bytes)| bytes.clone())
        };
        let making = self.making.try_lock().ok();
        let lives = if making.is_some() { 1 } else { LIVES_WHILE_MAKING };
        if let Some(bytes) = younger_than(self.life * lives) {
            return Ok(Reply::encoded_json(bytes));
        }
        let _making = making.unwrap_or_else(|| lock(&self.making));
        // Another request may have made it during the wait.
        if let Some(bytes) = younger_than(self.life) {
            return Ok(Reply::encoded_json(bytes));
        }
        let bytes = Bytes::from(make()?.to_string());
        lock(&self.kept).insert(key.to_owned(), (Instant::now(), bytes.clone()));
        Ok(Reply::encoded_json(bytes))
    }

    /// Waits for an answer that is being made, which may be from before the change.
    pub fn clear(&self) {
        let _making = lock(&self.making);
        lock(&self.kept).clear();
    }
}
