//! Threads for searching and merging logs, which get only the time that scheduling leaves.

use std::sync::Arc;
use std::{io, thread};

use tokio::sync::{Semaphore, oneshot};

const MAX_THREADS: usize = 8;

pub struct Background {
    threads: Arc<Semaphore>,
}

impl Default for Background {
    fn default() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self { threads: Arc::new(Semaphore::new(cores.min(MAX_THREADS))) }
    }
}

impl Background {
    /// Each call has a new thread, as a thread cannot raise its priority again.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        let turn = self.threads.clone().acquire_owned().await;
        let (tell, outcome) = oneshot::channel();
        thread::Builder::new().name("belfry-logs".into()).spawn(move || {
            // Elsewhere, a priority is the whole process's.
            #[cfg(target_os = "linux")]
            let _only_less_polite = rustix::process::setpriority_process(None, 19);
            let _caller_may_have_left = tell.send(work());
            drop(turn);
        })?;
        outcome.await.map_err(io::Error::other)
    }
}
