//! One thread that checks on a runtime's bots, many times a second.

use std::{
    io,
    sync::{Arc, Mutex, Weak},
    thread,
    time::Duration,
};

use dealer_common::lock;

const INTERVAL: Duration = Duration::from_millis(40);

pub trait Polled: Send + Sync {
    fn inspect(&self);
}

/// The things to inspect. This is `None` until the thread has started.
type Subjects = Mutex<Option<Vec<Weak<dyn Polled>>>>;

/// Its thread starts with the first subject, and ends soon after this is dropped.
#[derive(Default)]
pub struct Poller(Arc<Subjects>);

impl Poller {
    /// Calls `subject.inspect()` regularly, until `subject` is dropped.
    pub fn add(&self, subject: &Arc<impl Polled + 'static>) -> io::Result<()> {
        let mut subjects = lock(&self.0);
        if subjects.is_none() {
            let shared = Arc::downgrade(&self.0);
            thread::Builder::new().name("poller".into()).spawn(move || poll(&shared))?;
        }
        subjects.get_or_insert_default().push(Arc::downgrade(subject) as Weak<dyn Polled>);
        Ok(())
    }
}

fn poll(subjects: &Weak<Subjects>) {
    loop {
        thread::sleep(INTERVAL);
        let Some(subjects) = subjects.upgrade() else { return };
        let alive = lock(&subjects).as_mut().map(|subjects| {
            subjects.retain(|subject| subject.strong_count() > 0);
            subjects.clone()
        });
        alive.iter().flatten().filter_map(Weak::upgrade).for_each(|subject| subject.inspect());
    }
}
