//! Answers that are kept for a moment.

use std::{
    collections::HashMap,
    sync::Mutex,
    time::{Duration, Instant},
};

use axum::body::Bytes;
use dealer_common::{Result, lock};
use serde_json::Value;

use crate::http::{Answer, Reply};

pub struct Cache {
    life: Duration,
    /// By whom each is for. The key is empty for one that is the same for everyone.
    kept: Mutex<HashMap<String, (Instant, Bytes)>>,
}

impl Cache {
    pub fn new(life: Duration) -> Self {
        Self { life, kept: Mutex::default() }
    }

    /// Requests that come while the answer is being made wait for it, so the work is done once.
    pub fn answer(&self, key: &str, make: &dyn Fn() -> Result<Value>) -> Answer {
        let mut kept = lock(&self.kept);
        let bytes = match kept.get(key).filter(|(made, _)| made.elapsed() < self.life) {
            Some((_, bytes)) => bytes.clone(),
            None => {
                let bytes = Bytes::from(make()?.to_string());
                kept.insert(key.to_owned(), (Instant::now(), bytes.clone()));
                bytes
            }
        };
        Ok(Reply::encoded_json(bytes))
    }

    pub fn clear(&self) {
        lock(&self.kept).clear();
    }
}
