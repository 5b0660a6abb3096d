//! Removes what an attempt leaves behind: its record, and the application's file of its log.

use std::collections::{HashMap, VecDeque};
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::native::AttemptKey;
use parking_lot::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};

use super::{Bridge, log_copy};

/// By then the journal has the result. Java has also added its line about the callback, which
/// would create the file again.
const DELAY: Duration = Duration::from_secs(3);
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct CleanUp {
    /// Each attempt with when it ended, and whether all of its log was copied.
    ended: Mutex<VecDeque<(Instant, AttemptKey, bool)>>,
    /// Of each job, the last attempt whose log was copied.
    latest: Mutex<HashMap<i32, AttemptKey>>,
}

impl CleanUp {
    pub fn add(&self, key: AttemptKey, is_log_copied: bool) {
        self.ended.lock().push_back((Instant::now(), key, is_log_copied));
        self.latest.lock().extend(is_log_copied.then_some((key.job_id, key)));
    }

    /// As Java shuts down, each job's thread writes to its last run's file, which creates it again.
    pub fn repeat_latest(&self) {
        let latest = std::mem::take(&mut *self.latest.lock());
        self.ended.lock().extend(latest.into_values().map(|key| (Instant::now(), key, true)));
    }

    fn take_due(&self) -> Vec<(Instant, AttemptKey, bool)> {
        let mut ended = self.ended.lock();
        std::iter::from_fn(|| ended.pop_front_if(|first| first.0.elapsed() >= DELAY)).collect()
    }
}

pub async fn run(bridge: Arc<Bridge>) {
    let mut has_complained = false;
    loop {
        sleep(INTERVAL).await;
        let (due, bridge) = (bridge.clean_up.take_due(), bridge.clone());
        if due.is_empty() {
            continue;
        }
        let remove = move || {
            let mut failure = None;
            for (_, key, is_log_copied) in due {
                let dir = bridge.log_dir.as_deref().filter(|_| is_log_copied);
                for file in dir.into_iter().flat_map(|dir| log_copy::possible_files(dir, key)) {
                    let error = std::fs::remove_file(&file)
                        .err()
                        .filter(|error| error.kind() != ErrorKind::NotFound);
                    failure = error.map(|error| format!("{}: {error}", file.display())).or(failure);
                }
                let _may_never_have_been_saved = bridge.records.remove(key);
            }
            failure
        };
        let failure = spawn_blocking(remove).await.ok().flatten();
        if let Some(failure) = failure.as_ref().filter(|_| !has_complained) {
            tracing::warn!("cannot remove the application's log {failure}");
        }
        has_complained = failure.is_some();
    }
}
