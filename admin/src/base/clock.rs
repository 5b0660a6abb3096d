//! The time, injected so that tests can move it.

use std::sync::atomic::{AtomicI64, Ordering};

use super::Millis;

pub trait Clock: Send + Sync {
    fn now(&self) -> Millis;

    /// Only such a clock can be compared with the database's.
    fn follows_real_time(&self) -> bool {
        true
    }
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Millis {
        jiff::Timestamp::now().as_millisecond()
    }
}

/// A clock that moves only when told to.
pub struct ManualClock(AtomicI64);

impl ManualClock {
    pub fn new(now: Millis) -> Self {
        Self(AtomicI64::new(now))
    }

    pub fn advance(&self, by: Millis) {
        self.0.fetch_add(by, Ordering::SeqCst);
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Millis {
        self.0.load(Ordering::SeqCst)
    }

    fn follows_real_time(&self) -> bool {
        false
    }
}
