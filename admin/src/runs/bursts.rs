//! Keeps work that can wait out of the way while many jobs are fired at once.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use super::scheduler::Scheduler;
use crate::base::Millis;

const MANY_JOBS: i64 = 64;
/// Nobody gives way for longer after a due time, or an overload would starve them.
const LONGEST: Millis = 250;
/// From the due time until its first triggers are seen to leave.
const TIME_TO_COMMIT: Millis = 20;
const LOOK_AGAIN: Duration = Duration::from_millis(10);

/// The latest time at which many jobs were found to be due, shortly before it came.
#[derive(Default)]
pub struct Bursts(AtomicI64);

impl Bursts {
    pub fn expect(&self, due: Millis, jobs: i64) {
        if jobs >= MANY_JOBS {
            self.0.store(due, Ordering::Relaxed);
        }
    }
}

impl Scheduler {
    pub async fn give_way_to_burst(&self) {
        let due = self.bursts.0.load(Ordering::Relaxed);
        let is_on = |since: Millis| {
            since.abs() < LONGEST && (since < TIME_TO_COMMIT || self.dispatcher.is_in_burst())
        };
        while self.clock.follows_real_time() && is_on(self.now() - due) {
            tokio::time::sleep(LOOK_AGAIN).await;
        }
    }
}
