//! Keeps one job whose rows cannot be read or written from stopping the others in its batch.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;

use super::transaction::RunTransaction;
use crate::base::time::SECOND;
use crate::base::{JobId, Millis};
use crate::db::{Result, StoreError};
use crate::runs::scheduler::Scheduler;
use crate::texts::{self, Text};

const TRIED_AGAIN_AFTER: Millis = 30 * SECOND;
/// With the database shown to be sound after each, so that a passing fault sets nothing aside.
const TRIES_ALONE: usize = 3;
const NAMED: usize = 5;

/// Each kind is set aside by itself: a job with one bad run still fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Firing,
    Watching,
    Recording,
    Pruning,
}

impl Work {
    fn words(self) -> Text {
        match self {
            Self::Firing => texts::cannot_fire(),
            Self::Watching => texts::cannot_watch(),
            Self::Recording => texts::cannot_record(),
            Self::Pruning => texts::cannot_prune(),
        }
    }
}

/// Each admin finds these for itself, with the cause and when that last happened.
#[derive(Default)]
pub struct SetAside(Mutex<BTreeMap<(JobId, Work), (String, Millis)>>);

impl SetAside {
    /// The jobs to leave out of that work for now.
    pub fn jobs(&self, work: Work, now: Millis) -> Vec<JobId> {
        let mut entries = self.0.lock();
        // One that still fails has been tried and set aside again by then.
        entries.retain(|_, (_, at)| (now - *at).abs() < 3 * TRIED_AGAIN_AFTER);
        let fresh = entries.iter().filter(|(_, (_, at))| (now - at).abs() < TRIED_AGAIN_AFTER);
        fresh.filter(|(key, _)| key.1 == work).map(|(key, _)| key.0).collect()
    }

    pub fn warnings(&self, job: JobId) -> Vec<Text> {
        let entries = self.0.lock();
        let own = entries.iter().filter(|(key, _)| key.0 == job);
        own.map(|((_, work), (cause, _))| texts::about(work.words(), cause)).collect()
    }

    /// For the console's banner. It names no cause, as that may quote the job's data.
    pub fn notice(&self) -> Option<Text> {
        let mut jobs: Vec<_> = self.0.lock().keys().map(|key| format!("#{}", key.0)).collect();
        jobs.dedup();
        let named = jobs[..jobs.len().min(NAMED)].join(", ");
        (!jobs.is_empty()).then(|| texts::jobs_set_aside(jobs.len(), &named))
    }
}

/// Turns a panic into an error, so that it is set aside like any other fault.
pub async fn guarded<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let panicked = |_| Err(StoreError::Corrupt("it caused a panic; see the admin's log".into()));
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or_else(panicked)
}

/// Does a batch for `jobs`, in ever smaller parts if it fails, and sets aside the jobs that fail
/// alone. A part is in order. Fails if the fault is the database's or this admin's.
pub async fn isolate<'a>(
    scheduler: &Scheduler,
    work: Work,
    mut jobs: Vec<JobId>,
    attempt: impl Fn(Vec<JobId>) -> BoxFuture<'a, Result<()>>,
) -> Result<()> {
    jobs.sort_unstable();
    jobs.dedup();
    let mut parts = vec![(jobs, 1)];
    while let Some((mut part, tries)) = parts.pop() {
        let error = match guarded(attempt(part.clone())).await {
            Ok(()) => continue,
            Err(error @ StoreError::Unfit(_)) => return Err(error),
            Err(error) => error,
        };
        check_database(scheduler).await?;
        match part[..] {
            [] => return Err(error),
            [_] if tries < TRIES_ALONE => parts.push((part, tries + 1)),
            [job] => {
                tracing::error!(job, %error, "set a job aside: {}", work.words().english());
                scheduler
                    .set_aside
                    .0
                    .lock()
                    .insert((job, work), (error.to_string(), scheduler.now()));
            }
            _ => {
                let later = part.split_off(part.len() / 2);
                parts.extend([(later, 1), (part, 1)]);
            }
        }
    }
    Ok(())
}

/// A write, as a full disk or a replica still answers reads.
async fn check_database(scheduler: &Scheduler) -> Result<()> {
    let mut transaction = RunTransaction::lock(scheduler, &[]).await?;
    transaction.tx.next_run_ids(1).await?;
    transaction.commit().await
}
