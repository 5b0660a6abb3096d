//! The background work that every run depends on.

pub mod clock;
pub mod complete;
pub mod rescue;
pub mod schedule;
use super::scheduler::{POLL, Scheduler};
use crate::base::Millis;

/// Work is due, but another transaction holds its job.
const PAUSE_WHEN_HELD: Millis = 5;

/// How long to sleep when the earliest work is at `next` and none could be taken at `tried_at`.
fn pause_until(scheduler: &Scheduler, next: Option<Millis>, tried_at: Millis) -> Millis {
    match next {
        Some(next) if next <= tried_at => PAUSE_WHEN_HELD,
        Some(next) => (next - scheduler.now()).min(POLL),
        None => POLL,
    }
}
