//! Compares this admin's clock with the database's, which is what all admins have in common.
//!
//! SQLite has no clock of its own, so there the reference is the time that has really passed
//! since the start.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use super::sql::Dialect;
use super::{Conn, Result, StoreError};
use crate::base::Millis;
use crate::base::clock::Clock;
use crate::base::time::{DAY, SECOND};
use crate::texts::{self, Text};

/// Well within the 5 s for which a due time is merely late.
const TOLERANCE: Millis = 2 * SECOND;
/// A host that was suspended also looks like a step of the clock.
const SQLITE_TOLERANCE: Millis = 7 * DAY;

pub struct ClockCheck {
    started: (Instant, Millis),
    skew: AtomicI64,
    latest_trusted: AtomicI64,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    own: Millis,
    /// How far this admin's clock is ahead; 0 within the tolerance.
    skew: Millis,
}

impl Reading {
    /// For claiming work and computing due times, which must not happen on a doubtful clock.
    pub fn trusted(self) -> Result<Millis> {
        complaint(self.skew).map_or(Ok(self.own), |complaint| Err(StoreError::Unfit(complaint)))
    }

    /// The time as the other admins have it, for recording what happened and what follows.
    pub fn common(self) -> Millis {
        self.own - self.skew
    }
}

impl ClockCheck {
    pub fn new(now: Millis) -> Self {
        Self {
            started: (Instant::now(), now),
            skew: AtomicI64::new(0),
            latest_trusted: AtomicI64::new(0),
        }
    }

    pub async fn read(&self, clock: &dyn Clock, conn: &mut Conn) -> Result<Reading> {
        let before = clock.now();
        if !clock.follows_real_time() {
            return Ok(self.note(Reading { own: before, skew: 0 }));
        }
        let (reference, tolerance) = match conn.server_time().await? {
            Some(time) => (time, TOLERANCE),
            None => {
                (self.started.1 + self.started.0.elapsed().as_millis() as Millis, SQLITE_TOLERANCE)
            }
        };
        let own = clock.now();
        // A slow answer proves nothing: any time during the call agrees.
        let skew = reference.max(before).min(own) - reference;
        Ok(self.note(Reading { own, skew: if skew.abs() > tolerance { skew } else { 0 } }))
    }

    fn note(&self, reading: Reading) -> Reading {
        self.skew.store(reading.skew, Ordering::Relaxed);
        if reading.skew == 0 {
            self.latest_trusted.fetch_max(reading.own, Ordering::Relaxed);
        }
        reading
    }

    /// As of the last reading.
    pub fn skew(&self) -> Millis {
        self.skew.load(Ordering::Relaxed)
    }

    pub fn complaint(&self) -> Option<Text> {
        complaint(self.skew())
    }

    /// The latest time that was trusted since the previous call.
    pub fn take_latest_trusted(&self) -> Millis {
        self.latest_trusted.swap(0, Ordering::Relaxed)
    }
}

fn complaint(skew: Millis) -> Option<Text> {
    (skew != 0).then(|| {
        let length = format!("{:#}", jiff::SignedDuration::from_secs(skew.abs() / SECOND));
        if skew > 0 { texts::clock_is_ahead(length) } else { texts::clock_is_behind(length) }
    })
}

impl Conn {
    /// The database's time as an expression. `None` on SQLite, which has only this process's clock.
    pub(crate) fn server_time_sql(&self) -> Option<&'static str> {
        match self.dialect() {
            Dialect::Sqlite => None,
            Dialect::Postgres => {
                Some("CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)")
            }
            Dialect::MySql => Some("CAST(UNIX_TIMESTAMP(NOW(3)) * 1000 AS SIGNED)"),
        }
    }

    pub async fn server_time(&mut self) -> Result<Option<Millis>> {
        let Some(now) = self.server_time_sql() else { return Ok(None) };
        self.int(&format!("SELECT {now}"), &[]).await
    }
}
