//! Tells when the logs may have reached their total limit, without looking at the disk.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use tokio::sync::Notify;

pub struct Quota {
    /// The bytes written since the start.
    spent: AtomicU64,
    /// When that reaches this, old logs must be removed.
    allowed: AtomicU64,
    /// The logs that cannot be removed yet exceed the limit by themselves.
    is_exceeded: AtomicBool,
    reached: Notify,
}

impl Quota {
    pub fn unlimited() -> Self {
        let (spent, is_exceeded, reached) = Default::default();
        Self { spent, allowed: u64::MAX.into(), is_exceeded, reached }
    }

    pub fn renew(&self, allowed: u64, is_exceeded: bool) {
        self.allowed.store(allowed, Ordering::SeqCst);
        self.is_exceeded.store(is_exceeded, Ordering::Relaxed);
    }

    pub fn spend(&self, bytes: u64) {
        self.spent.fetch_add(bytes, Ordering::SeqCst);
        if self.is_used_up() {
            self.reached.notify_one();
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Ordering::SeqCst)
    }

    pub fn is_exceeded(&self) -> bool {
        self.is_exceeded.load(Ordering::Relaxed)
    }

    pub async fn used_up(&self) {
        while !self.is_used_up() {
            self.reached.notified().await;
        }
    }

    fn is_used_up(&self) -> bool {
        self.spent() > self.allowed.load(Ordering::SeqCst)
    }
}
