//! What a transaction that has been written does once its transaction has committed.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::Notify;

use super::calls::ExecutorCalls;
use super::{Entry, LockedJob, entries};
use crate::base::{JobId, Millis};
use crate::db::{Result, Tx};
use crate::runs::run::State;
use crate::runs::scheduler::{POLL, Scheduler};

/// Dropping it, with its transaction, sends nothing.
pub struct AfterCommit {
    pub(super) calls: ExecutorCalls,
    pub(super) locked_jobs: BTreeMap<JobId, LockedJob>,
    pub now: Millis,
    pub(super) to_wake: Vec<Arc<Notify>>,
}

impl AfterCommit {
    /// `after_commits` are those of all the transactions that were written in `tx`.
    pub async fn commit(scheduler: &Scheduler, tx: Tx, after_commits: Vec<Self>) -> Result<()> {
        let outcome = tx.commit().await;
        for after_commit in after_commits {
            match outcome {
                Ok(()) => after_commit.carry_out(scheduler),
                // The commit may have happened all the same.
                Err(_) => after_commit.calls.withdraw(scheduler, &after_commit.locked_jobs),
            }
        }
        outcome
    }

    pub fn changes(&self) -> impl Iterator<Item = &Entry> {
        entries(&self.locked_jobs)
    }

    pub fn runs(&self) -> usize {
        entries(&self.locked_jobs).count()
    }

    pub fn ends_runs(&self) -> bool {
        entries(&self.locked_jobs).any(|entry| entry.became(State::has_ended))
    }

    /// Sends, and tells this admin's duties.
    fn carry_out(mut self, scheduler: &Scheduler) {
        std::mem::take(&mut self.calls).carry_out(scheduler, &self.locked_jobs);
        scheduler.observer.committed(&self);
        let earliest_wake = self.changes().filter_map(|entry| entry.run.wake_at()).min();
        if earliest_wake.is_some_and(|at| at < self.now + POLL) {
            scheduler.wake_rescue.notify_one();
        }
        self.to_wake.iter().for_each(|duty| duty.notify_one());
    }
}
