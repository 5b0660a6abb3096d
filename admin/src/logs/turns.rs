//! Limits how many logs are read from one executor at a time, so that one which hangs holds up no
//! other's.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

#[derive(Clone)]
pub struct Turns {
    /// By the executor's address, for as long as a log is being read from it.
    places: Arc<Mutex<HashMap<String, Weak<Semaphore>>>>,
    per_executor: usize,
    patience: Duration,
}

impl Turns {
    pub fn new(per_executor: usize, patience: Duration) -> Self {
        Self { places: Arc::default(), per_executor, patience }
    }

    pub async fn take(&self, executor: &str) -> Option<OwnedSemaphorePermit> {
        let places = {
            let mut all = self.places.lock();
            all.retain(|_, places| places.strong_count() > 0);
            let known = all.get(executor).and_then(Weak::upgrade);
            let places = known.unwrap_or_else(|| Arc::new(Semaphore::new(self.per_executor)));
            all.insert(executor.to_owned(), Arc::downgrade(&places));
            places
        };
        tokio::time::timeout(self.patience, places.acquire_owned()).await.ok()?.ok()
    }
}
