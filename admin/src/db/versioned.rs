//! Data that is held in memory whole and checked against one counter,
//! so that a change made through any admin takes effect at once.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Conn, Counter, Result};

/// Its default is what a new database holds.
pub trait Counted: Default + Sync {
    const COUNTER: Counter;

    fn load(conn: &mut Conn) -> impl Future<Output = Result<Self>> + Send;

    /// What it is at the later of two values of its counter, where that is cheaper to find out.
    fn renewed(
        &self,
        conn: &mut Conn,
        _versions: (i64, i64),
    ) -> impl Future<Output = Result<Self>> + Send {
        Self::load(conn)
    }
}

#[derive(Default)]
pub struct Versioned<T> {
    known: Mutex<(i64, Arc<T>)>,
    /// Many callers notice a change at once, and one loads it for all.
    loading: tokio::sync::Mutex<()>,
}

impl<T: Counted> Versioned<T> {
    /// Not for a transaction that has itself changed it, as that may yet roll back.
    pub async fn current(&self, conn: &mut Conn) -> Result<Arc<T>> {
        let version = conn.counter(T::COUNTER).await?;
        self.at(conn, version).await
    }

    /// For a caller that has just read the counter.
    pub async fn at(&self, conn: &mut Conn, version: i64) -> Result<Arc<T>> {
        let known = || self.known.lock().clone();
        let (seen, value) = known();
        if seen == version {
            return Ok(value);
        }
        let _alone = self.loading.lock().await;
        // One that was loaded during the wait may be newer still. Otherwise a lower counter means
        // that the database was restored.
        let (now_seen, value) = known();
        if now_seen == version || now_seen != seen && now_seen > version {
            return Ok(value);
        }
        let fresh = Arc::new(value.renewed(conn, (now_seen, version)).await?);
        *self.known.lock() = (version, fresh.clone());
        Ok(fresh)
    }

    /// As of the last check.
    pub fn last_known(&self) -> Arc<T> {
        self.known.lock().1.clone()
    }
}
