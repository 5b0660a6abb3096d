//! The parts of an admin that runs depend on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use futures_util::future::BoxFuture;
use jiff::tz::TimeZone;
use tokio::sync::Notify;

use super::bursts::Bursts;
use super::dispatch::Dispatcher;
use super::set_aside::SetAside;
use super::transaction::{AfterCommit, RunTransaction};
use crate::base::Millis;
use crate::base::clock::Clock;
use crate::base::duty_health::DutyHealth;
use crate::calendars::calendar::Calendars;
use crate::db::clock_check::{ClockCheck, Reading};
use crate::db::schema_check::SchemaCheck;
use crate::db::versioned::Versioned;
use crate::db::{Conn, Result, Store};
use crate::executors::directory::Directory;
use crate::holds::hold::Holds;
use crate::jobs::cache::JobCache;
use crate::jobs::graph::Graph;

/// The longest that a duty sleeps without looking at the database.
pub const POLL: Millis = 500;

pub struct Scheduler {
    pub default_zone: TimeZone,
    /// The token that all groups share.
    pub shared_token: Option<String>,
    /// How long a due run waits for an executor.
    pub executor_wait: Millis,
    /// Connections for the duties, and for what executors send. People's requests have others.
    pub live_store: Store,
    pub dispatcher: Dispatcher,
    pub directory: Versioned<Directory>,
    pub calendars: Versioned<Calendars>,
    pub graph: Versioned<Graph>,
    pub holds: Versioned<Holds>,
    pub jobs: JobCache,
    pub lists: super::ListCache,
    pub set_aside: SetAside,
    pub bursts: Bursts,
    /// Another admin had the turn when this one last tried to claim due jobs.
    pub stands_by: AtomicBool,
    pub clock: Arc<dyn Clock>,
    pub clock_check: ClockCheck,
    pub schema_check: SchemaCheck,
    pub duty_health: DutyHealth,
    /// Wakes the duty that fires due times. It also polls, which covers other admins' edits.
    pub wake_schedule: Notify,
    /// The same for the duty that looks after live runs.
    pub wake_rescue: Notify,
    pub observer: Box<dyn Observer>,
}

/// How features take part in every transaction that changes runs.
pub trait Observer: Send + Sync {
    /// The runs are written, and the jobs' cursors are not yet.
    fn write<'a>(&'a self, transaction: &'a mut RunTransaction<'_>) -> BoxFuture<'a, Result<()>>;

    /// Just before the commit. For rows that many transactions want, which are so locked only briefly.
    fn write_last<'a>(
        &'a self,
        transaction: &'a mut RunTransaction<'_>,
    ) -> BoxFuture<'a, Result<()>>;

    /// A scheduled run is handed over for sending, this long after it was due.
    fn run_sent(&self, lateness: Millis);

    fn committed(&self, after_commit: &AfterCommit);
}

impl Scheduler {
    pub fn now(&self) -> Millis {
        self.clock.now()
    }

    /// Gives a run with items its list and all its attempts.
    pub async fn make_whole(&self, conn: &mut Conn, run: &mut super::run::Run) -> Result<()> {
        if run.details.items.is_some() {
            let job = self.jobs.get(conn, run.job_id, run.revision).await?;
            self.lists.fill(conn, run, &job).await?;
        }
        conn.add_all_settled(run).await
    }

    /// The time as the other admins have it, even while this one's clock is off.
    pub fn common_now(&self) -> Millis {
        self.now() - self.clock_check.skew()
    }

    pub async fn read_clock(&self, conn: &mut Conn) -> Result<Reading> {
        self.clock_check.read(&*self.clock, conn).await
    }
}
