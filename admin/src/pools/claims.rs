//! What each attempt wants of pools or holds in them. It follows from the attempt alone.

use std::collections::BTreeSet;

use crate::base::input::name_key;
use crate::base::time::MINUTE;
use crate::base::{AttemptId, JobId, Millis, RunId};
use crate::db::Result;
use crate::runs::attempt::{Attempt, Slots};
use crate::runs::run::{Run, State};
use crate::runs::transaction::{Entry, RunTransaction};

/// An attempt that was lost to silence may be running still, and keeps its slots this long. An
/// executor that never returns must not close the pool for ever.
pub const HELD_AFTER_LOSS: Millis = 5 * MINUTE;
/// The [`Claim::held_until`] of an attempt that waits.
pub const WANTED: Millis = 0;
/// That of one that is under way.
pub const UNDER_WAY: Millis = Millis::MAX;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub attempt_id: AttemptId,
    pub run_id: RunId,
    pub job_id: JobId,
    /// Attempts that need the same pools share a queue, and so never stand in each other's way.
    pub pool_keys: String,
    /// The opposite of its job's priority, so that the lowest goes first.
    pub precedence: i64,
    pub held_until: Millis,
}

impl Claim {
    /// The lowest goes first.
    pub fn rank(&self) -> (i64, RunId, AttemptId) {
        (self.precedence, self.run_id, self.attempt_id)
    }
}

pub fn pools_in(pool_keys: &str) -> impl Iterator<Item = &str> {
    pool_keys.split(',')
}

fn held_until(run: &Run, attempt: &Attempt) -> Option<Millis> {
    if attempt.is_in_flight() || attempt.pending.slots == Slots::Held {
        Some(UNDER_WAY)
    } else if matches!(attempt.pending.slots, Slots::WantedSince(_)) {
        Some(WANTED)
    } else {
        // A person's kill frees them at once.
        let may_run =
            attempt.state == State::Lost && attempt.may_still_run && run.details.kill.is_none();
        attempt.finished_at.filter(|_| may_run).map(|lost_at| lost_at + HELD_AFTER_LOSS)
    }
}

/// Returns whether slots may now be given out.
pub async fn write(transaction: &mut RunTransaction<'_>) -> Result<bool> {
    let (mut changed, mut gone) = (Vec::new(), Vec::new());
    for Entry { run, job, stored } in
        transaction.changes().filter(|entry| !entry.job.spec.pools.is_empty())
    {
        let keys = BTreeSet::from_iter(job.spec.pools.iter().map(|name| name_key(name)));
        let pool_keys = Vec::from_iter(keys).join(",");
        for (position, attempt) in run.attempts.iter().enumerate() {
            let before =
                stored.as_ref().and_then(|run| held_until(run, run.attempts.get(position)?));
            match held_until(run, attempt) {
                now if now == before => {}
                None => gone.push(attempt.id),
                Some(held_until) => changed.push(Claim {
                    attempt_id: attempt.id,
                    run_id: run.id,
                    job_id: job.id,
                    pool_keys: pool_keys.clone(),
                    precedence: -i64::from(job.spec.priority),
                    held_until,
                }),
            }
        }
    }
    transaction.tx.save_claims(&changed, &gone).await?;
    Ok(!gone.is_empty() || changed.iter().any(|claim| claim.held_until == WANTED))
}
