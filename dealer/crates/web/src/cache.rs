//! Keeps a JSON reply for a moment, so that many visitors do not each have it computed.

use std::{
    collections::HashMap,
    marker::PhantomData,
    sync::Mutex,
    time::{Duration, Instant},
};

use axum::{
    body::Bytes,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use dealer_common::{Result, lock};
use serde::Serialize;

/// While a reply is being recomputed, the old one is served for up to this many times its normal
/// lifetime.
const STALE_LIFETIMES: u32 = 4;

/// A `T` that has already been written as JSON.
pub struct CachedJson<T>(Bytes, PhantomData<T>);

impl<T> IntoResponse for CachedJson<T> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

pub struct Cache<T> {
    lifetime: Duration,
    /// The key says whom a reply is for. It is empty if the reply is the same for everyone.
    replies: Mutex<HashMap<String, (Instant, Bytes)>>,
    /// This is held while a reply is computed, so that the work is done only once.
    computing: Mutex<PhantomData<T>>,
}

impl<T: Serialize> Cache<T> {
    pub fn new(lifetime: Duration) -> Self {
        Self { lifetime, replies: Mutex::default(), computing: Mutex::default() }
    }

    pub fn get(&self, key: &str, compute: impl FnOnce() -> Result<T>) -> Result<CachedJson<T>> {
        let younger_than = |age: Duration| {
            let replies = lock(&self.replies);
            let reply = replies.get(key).filter(|(computed, _)| computed.elapsed() < age);
            reply.map(|(_, bytes)| CachedJson(bytes.clone(), PhantomData))
        };
        let computing = self.computing.try_lock().ok();
        let lifetimes = if computing.is_some() { 1 } else { STALE_LIFETIMES };
        if let Some(reply) = younger_than(self.lifetime * lifetimes) {
            return Ok(reply);
        }
        let _computing = computing.unwrap_or_else(|| lock(&self.computing));
        // Another request may have computed it while this one waited for the lock.
        if let Some(reply) = younger_than(self.lifetime) {
            return Ok(reply);
        }
        let bytes = Bytes::from(serde_json::to_vec(&compute()?).expect("a reply's keys are text"));
        lock(&self.replies).insert(key.to_owned(), (Instant::now(), bytes.clone()));
        Ok(CachedJson(bytes, PhantomData))
    }

    /// First waits for any reply that is being computed, since it may have read the old data.
    pub fn clear(&self) {
        let _computing = lock(&self.computing);
        lock(&self.replies).clear();
    }
}
