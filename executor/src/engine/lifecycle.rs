//! What the engine does when the executor starts, and when it shuts down.

use std::sync::Arc;
use std::time::Duration;

use belfry_common::native::{AttemptKey, Ending, Outcome};
use tokio::time::{sleep, timeout};
use tracing::Level;

use super::{Absence, Locked};
use super::{Engine, Stop, describe_outcome, note_ending};
use crate::journal::Stage;
use crate::{Error, clock};

pub const RETURNED_BY_DRAIN: &str = "the executor shut down while this attempt was queued";
const RETURNED_BY_CRASH: &str = "the executor stopped unexpectedly while this attempt was queued";
const INTERRUPTED_BY_CRASH: &str =
    "the executor stopped unexpectedly while this attempt was running";
const POLL: Duration = Duration::from_millis(10);
/// Time, beside the stop grace, to find the processes and for a KILL to take effect.
const KILL_MARGIN: Duration = Duration::from_secs(3);

impl Engine {
    /// Gives a result to every attempt that the previous process left without an acknowledged one.
    pub async fn recover(self: &Arc<Self>) {
        let mut open = self.open_attempts();
        let started = open.iter().filter(|(_, stage)| matches!(stage, Stage::Started(_)));
        let mut started: Vec<_> = started.map(|(key, _)| *key).collect();
        let held_ends = self.storage.logs.held_ends();
        started.iter().for_each(|&key| held_ends.restore(&self.storage.logs.resume(key)));
        self.storage.logs.flush().await;
        held_ends.clear();

        let resumed = self
            .bridge
            .as_ref()
            .map(|bridge| bridge.resume(&started, &self.storage))
            .unwrap_or_default();
        let is_over = |key: &AttemptKey| resumed.iter().all(|attempt| attempt.key != *key);
        started.retain(is_over);
        open.retain(|(key, _)| is_over(key));
        let leftovers =
            self.launcher.end_leftovers(self.storage.journal.former_id(), started).await;

        let mut locked = self.lock();
        for attempt in resumed {
            if let Some(attempt) = locked.queues.push(attempt, usize::MAX) {
                locked.start(attempt);
            }
        }
        for (key, stage) in open {
            let log = self.storage.logs.resume(key);
            match stage {
                Stage::Queued => {
                    locked.end_unstarted(key, &log, Outcome::Returned, RETURNED_BY_CRASH.into());
                }
                Stage::Started(at) => {
                    let remark = leftovers.get(&key).copied().unwrap_or_default();
                    let message = format!("{INTERRUPTED_BY_CRASH}{remark}");
                    let ending = Ending {
                        outcome: Outcome::Interrupted,
                        started_at: Some(at),
                        finished_at: clock::now().max(at),
                    };
                    note_ending(&log, &ending, &message);
                    locked.end(key, log, ending, message.into());
                }
                Stage::Ended(ending, message) => {
                    log.note(Level::INFO, "the executor has restarted, and repeats the result");
                    note_ending(&log, &ending, &message);
                    locked.end(key, log, ending, message);
                }
            }
        }
    }

    /// Refuses new work, hands back what is queued, and stops what still runs at the deadline.
    pub async fn drain(self: &Arc<Self>, deadline: Duration) {
        self.queues.lock().draining = true;
        self.lock().hand_back(RETURNED_BY_DRAIN.into());
        if timeout(deadline, self.idle()).await.is_ok() {
            return;
        }
        let reason = format!("the executor shut down, after waiting {deadline:?} for this attempt");
        let stop = Stop { outcome: crate::Outcome::Interrupted, reason: reason.into() };
        let own = || self.running().into_iter().filter(|attempt| !attempt.work.outlives_executor());
        own().for_each(|attempt| attempt.stop(stop.clone()));
        let stopped = wait_until(|| own().next().is_none());
        if timeout(self.limits.stop_grace.saturating_add(KILL_MARGIN), stopped).await.is_err() {
            // They have not stopped, so it would be untrue to report them now.
            self.launcher.kill_groups();
        }
    }

    /// Resolves once no attempt runs.
    pub async fn idle(&self) {
        wait_until(|| self.queues.lock().running().is_empty()).await;
    }

    /// With a cause, it refuses new work and hands back what is queued, until there is none again.
    pub fn set_absence(self: &Arc<Self>, absence: Absence) {
        let mut locked = self.lock();
        if *self.absence.borrow() == absence {
            return;
        }
        match &absence {
            Some(cause) => {
                tracing::info!("the bridge takes no work: {cause}");
                locked.hand_back(format!("the bridge handed it back: {cause}").into());
            }
            None => tracing::info!("the application is there, and the bridge takes work"),
        }
        self.absence.send_replace(absence);
    }

    /// Fails if any attempt lacks an acknowledged result. Each is also logged, as the journal
    /// may not outlive the process.
    pub fn check_settled(&self) -> Result<(), Error> {
        let (mut undelivered, mut still_running) = (Vec::new(), Vec::new());
        let running = self.running();
        for (key @ AttemptKey { job_id, log_id, .. }, stage) in self.open_attempts() {
            if let Stage::Ended(ending, _) = stage {
                let (_, verb) = describe_outcome(ending.outcome);
                tracing::warn!(
                    "no admin took the result of attempt {log_id} of job {job_id}: {verb}"
                );
                undelivered.push(log_id);
            } else if running.iter().any(|one| one.key == key && one.work.outlives_executor()) {
                tracing::info!("attempt {log_id} of job {job_id} goes on in the application");
            } else {
                tracing::warn!("attempt {log_id} of job {job_id} did not stop");
                still_running.push(log_id);
            }
        }
        if undelivered.is_empty() && still_running.is_empty() {
            return Ok(());
        }
        Err(Error::Unsettled { undelivered, still_running })
    }

    /// Resolves once only attempts that are still running lack an acknowledged result.
    pub async fn results_delivered(self: &Arc<Self>) {
        wait_until(|| {
            let locked = self.lock();
            locked.journal.ledger().open().len() == locked.queues.running().len()
        })
        .await;
    }

    fn open_attempts(&self) -> Vec<(AttemptKey, Stage)> {
        let mut open = Vec::from_iter(self.storage.journal.lock().ledger().open().clone());
        open.sort_unstable_by_key(|(key, _)| key.log_id);
        open
    }
}

impl Locked<'_> {
    fn hand_back(&mut self, message: Arc<str>) {
        for attempt in self.queues.clear() {
            self.end_unstarted(attempt.key, &attempt.log, Outcome::Returned, message.clone());
        }
    }
}

/// Polls, which keeps any signalling for shutdown out of the path of a run.
pub(super) async fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        sleep(POLL).await;
    }
}
