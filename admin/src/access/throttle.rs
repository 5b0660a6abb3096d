//! Slows down password guessing, and bounds the memory and time that password checks take.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::base::Millis;
use crate::base::time::MINUTE;

pub const TRIES_PER_MINUTE: u32 = 10;
/// Each check takes 19 MiB and most of a core.
const CHECKS_AT_ONCE: usize = 1;
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const MAX_KEYS: usize = 10_000;

/// A client and a user name, so that a stranger cannot lock a user out from elsewhere.
pub type Key = (IpAddr, String);

pub struct Throttle {
    /// When each key's minute began, and its tries since.
    tries: Mutex<HashMap<Key, (Millis, u32)>>,
    checks: Arc<Semaphore>,
}

impl Default for Throttle {
    fn default() -> Self {
        Self { tries: Mutex::default(), checks: Arc::new(Semaphore::new(CHECKS_AT_ONCE)) }
    }
}

impl Throttle {
    /// Counts a try, and waits for a turn to check its password.
    pub async fn admit(&self, key: &Key, now: Millis) -> Option<OwnedSemaphorePermit> {
        self.count(key, now)?;
        tokio::time::timeout(LONGEST_WAIT, self.checks.clone().acquire_owned()).await.ok()?.ok()
    }

    fn count(&self, key: &Key, now: Millis) -> Option<()> {
        let mut tries = self.tries.lock();
        tries.retain(|_, (began, _)| now - *began < MINUTE);
        if tries.len() >= MAX_KEYS && !tries.contains_key(key) {
            return None;
        }
        let (_, count) = tries.entry(key.clone()).or_insert((now, 0));
        *count = count.saturating_add(1);
        (*count <= TRIES_PER_MINUTE).then_some(())
    }

    pub fn forgive(&self, key: &Key) {
        self.tries.lock().remove(key);
    }
}
