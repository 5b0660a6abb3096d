//! What each attempt wants of pools or holds in them. It follows from the attempt alone.

use std::collections::BTreeSet;

use crate::base::input::name_key;
use crate::base::time::{MINUTE, SECOND};
use crate::base::{AttemptId, JobId, Millis, RunId};
use crate::db::{Result, Tx};
use crate::jobs::job::Job;
use crate::runs::attempt::{Attempt, Slots};
use crate::runs::run::State;
use crate::runs::transaction::{Entry, RunTransaction};

const TIME_TO_STOP: Millis = MINUTE;
/// The [`Claim::held_until`] of an attempt that waits.
pub const WANTED: Millis = 0;
/// That of one that is under way.
pub const UNDER_WAY: Millis = Millis::MAX;
/// That of one that was lost, and that no timeout is sure to stop. See [`super::lost`].
pub const UNTIL_FREED: Millis = Millis::MAX - 1;
/// The [`Claim::pool_keys`] of an attempt whose pools are all removed. No pool can have this name.
const NO_POOL: &str = "*";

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

fn held_until(job: &Job, attempt: &Attempt) -> Option<Millis> {
    if attempt.slots_freed {
        None
    } else if attempt.is_in_flight() || attempt.pending.slots == Slots::Held {
        Some(UNDER_WAY)
    } else if matches!(attempt.pending.slots, Slots::WantedSince(_)) {
        Some(WANTED)
    } else {
        let may_run = attempt.state == State::Lost && attempt.may_still_run;
        let lost_at = attempt.finished_at.filter(|_| may_run)?;
        // One that was only queued may start at any time, and nothing stops a crashed executor's script.
        let start = attempt.started_at.filter(|_| !attempt.outlives_executor());
        Some(start.zip(job.spec.timeout_seconds).map_or(UNTIL_FREED, |(start, seconds)| {
            (start + Millis::from(seconds) * SECOND).max(lost_at) + TIME_TO_STOP
        }))
    }
}

/// A run needs those of its revision's pools that the job still names.
fn still_named<'a>(pools: impl Iterator<Item = &'a str>, present: &Job) -> String {
    let named = BTreeSet::from_iter(present.spec.pools.iter().map(|name| name_key(name)));
    let kept = BTreeSet::from_iter(pools.map(name_key).filter(|key| named.contains(key)));
    if kept.is_empty() { NO_POOL.to_owned() } else { Vec::from_iter(kept).join(",") }
}

/// The attempts that wait stop waiting for a pool that an edit has removed, and take the new priority.
pub async fn follow_edit(tx: &mut Tx, old: &Job, new: &Job) -> Result<()> {
    if (&old.spec.pools, old.spec.priority) == (&new.spec.pools, new.spec.priority) {
        return Ok(());
    }
    for queue in tx.pool_queues().await? {
        let place = (still_named(pools_in(&queue), new), -i64::from(new.spec.priority));
        tx.move_waiting_claims(new.id, &queue, place).await?;
    }
    Ok(())
}

/// Returns whether slots may now be given out.
pub async fn write(transaction: &mut RunTransaction<'_>) -> Result<bool> {
    let (mut changed, mut gone) = (Vec::new(), Vec::new());
    for Entry { run, job, stored } in
        transaction.changes().filter(|entry| !entry.job.spec.pools.is_empty())
    {
        let present = &transaction[job.id].job;
        let pool_keys = still_named(job.spec.pools.iter().map(String::as_str), present);
        for (position, attempt) in run.attempts.iter().enumerate() {
            let before =
                stored.as_ref().and_then(|run| held_until(job, run.attempts.get(position)?));
            match held_until(job, attempt) {
                now if now == before => {}
                None => gone.push(attempt.id),
                Some(held_until) => changed.push(Claim {
                    attempt_id: attempt.id,
                    run_id: run.id,
                    job_id: job.id,
                    pool_keys: pool_keys.clone(),
                    precedence: -i64::from(present.spec.priority),
                    held_until,
                }),
            }
        }
    }
    transaction.tx.save_claims(&changed, &gone).await?;
    Ok(!gone.is_empty() || changed.iter().any(|claim| claim.held_until == WANTED))
}
