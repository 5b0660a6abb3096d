//! One admin: its settings and the parts that its services and duties share.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use belfry_common::tls::{Authorities, TlsAcceptor};
use jiff::tz::TimeZone;
use tokio::sync::{Notify, mpsc};

use crate::channels::mail::Mailer;
use crate::channels::post::Poster;
use crate::clock::Clock;
use crate::clock_check::{ClockCheck, Reading};
use crate::directory::Directory;
use crate::job_cache::JobCache;
use crate::link::{Inbound, Link};
use crate::metrics::Metrics;
use crate::model::Millis;
use crate::model::calendar::Calendars;
use crate::model::channel::{AlarmLanguage, Secret};
use crate::model::graph::Graph;
use crate::model::time::{DAY, SECOND};
use crate::proxies::TrustedProxies;
use crate::schema_check::SchemaCheck;
use crate::set_aside::SetAside;
use crate::store::{self, Conn, Store};
use crate::texts::Text;
use crate::throttle::Throttle;
use crate::versioned::Versioned;
use crate::vitals::Vitals;
use crate::zones::watch::Warnings;

/// How many messages about attempts may wait to be recorded before their senders must wait.
const INBOX_CAPACITY: usize = 4_096;

/// The longest that the schedule and rescue duties sleep without looking at the database.
pub const POLL: Millis = 500;

pub struct Settings {
    /// Written into a cron schedule that is saved without a zone, and used to show times.
    /// [`TimeZone::unknown`] if the host's cannot be told: it shows times in UTC, and reads none.
    pub default_zone: TimeZone,
    /// The token that all groups share, as in XXL-JOB.
    pub shared_token: Option<String>,
    /// The base of links, without a trailing slash.
    pub public_url: String,
    /// With it, the port speaks HTTPS.
    pub tls: Option<TlsAcceptor>,
    /// Trusted for the certificates of executors.
    pub authorities: Authorities,
    pub trusted_proxies: TrustedProxies,
    pub mailer: Option<Mailer>,
    /// Of jobs' own addresses, and of channels that name none.
    pub alarm_language: AlarmLanguage,
    /// For incidents whose job names no interval; `None` for no reminders.
    pub remind_after: Option<Millis>,
    /// An outside monitor's URL, and how often it is called.
    pub heartbeat: Option<(Secret, Millis)>,
    /// How long ended runs are kept; `None` for ever.
    pub retention: Option<Millis>,
    /// How long a due run waits for an executor.
    pub executor_wait: Millis,
    /// The most that is kept of one attempt's log.
    pub log_copy_bytes: usize,
}

impl Settings {
    pub const DEFAULT_RETENTION_DAYS: u32 = 30;
    pub const DEFAULT_REMIND_SECONDS: u32 = 3_600;
    pub const DEFAULT_LOG_COPY_KIB: u16 = 256;
    pub const DEFAULT_EXECUTOR_WAIT_SECONDS: u32 = 30;

    pub fn new(public_url: String) -> Self {
        Self {
            default_zone: TimeZone::UTC,
            shared_token: None,
            public_url,
            tls: None,
            authorities: Authorities::default(),
            trusted_proxies: TrustedProxies::default(),
            mailer: None,
            alarm_language: AlarmLanguage::default(),
            remind_after: Some(Millis::from(Self::DEFAULT_REMIND_SECONDS) * SECOND),
            heartbeat: None,
            log_copy_bytes: usize::from(Self::DEFAULT_LOG_COPY_KIB) << 10,
            retention: Some(Millis::from(Self::DEFAULT_RETENTION_DAYS) * DAY),
            executor_wait: Millis::from(Self::DEFAULT_EXECUTOR_WAIT_SECONDS) * SECOND,
        }
    }
}

pub struct Node {
    pub settings: Settings,
    /// For people's requests.
    pub store: Store,
    /// For the duties, and for what executors send.
    pub live_store: Store,
    pub set_aside: SetAside,
    pub link: Link,
    pub poster: Poster,
    pub directory: Versioned<Directory>,
    pub calendars: Versioned<Calendars>,
    pub graph: Versioned<Graph>,
    pub jobs: JobCache,
    pub metrics: Metrics,
    pub hints: Hints,
    pub sign_ins: Throttle,
    pub clock_check: ClockCheck,
    pub schema_check: SchemaCheck,
    pub vitals: Vitals,
    pub zone_warnings: Warnings,
    /// When a refused executor was last logged.
    pub last_refusal_at: AtomicI64,
    /// The rows of the totals that this admin adds to, so that admins seldom wait for each other.
    pub stripe: u8,
    clock: Arc<dyn Clock>,
}

/// Wake a duty early. Only a hint: each duty also polls, which covers the other admins' work.
#[derive(Default)]
pub struct Hints {
    pub schedule: Notify,
    pub rescue: Notify,
    pub flows: Notify,
    pub backfill: Notify,
    pub alarm: Notify,
    pub registry: Notify,
    pub copy_logs: Notify,
    pub clear: Notify,
}

impl Node {
    /// Also returns the inbox that [`crate::duties::complete`] must drain.
    pub fn new(
        settings: Settings,
        store: Store,
        clock: Arc<dyn Clock>,
    ) -> std::io::Result<(Arc<Self>, mpsc::Receiver<Inbound>)> {
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        let node = Self {
            link: Link::new(sender, &settings.authorities, clock.clone())?,
            poster: Poster::new(&settings.authorities)?,
            settings,
            live_store: store.for_live_work(),
            store,
            set_aside: SetAside::default(),
            directory: Versioned::default(),
            calendars: Versioned::default(),
            graph: Versioned::default(),
            jobs: JobCache::default(),
            metrics: Metrics::default(),
            hints: Hints::default(),
            sign_ins: Throttle::default(),
            clock_check: ClockCheck::new(clock.now()),
            schema_check: SchemaCheck::default(),
            vitals: Vitals::default(),
            zone_warnings: Warnings::default(),
            last_refusal_at: AtomicI64::new(0),
            stripe: rand::random(),
            clock,
        };
        Ok((Arc::new(node), inbox))
    }

    pub fn now(&self) -> Millis {
        self.clock.now()
    }

    /// The time as the other admins have it, even while this one's clock is off.
    pub fn common_now(&self) -> Millis {
        self.now() - self.clock_check.skew()
    }

    pub async fn read_clock(&self, conn: &mut Conn) -> store::Result<Reading> {
        self.clock_check.read(&*self.clock, conn).await
    }

    /// Why this admin is not doing its work, if it is not.
    pub fn troubles(&self) -> Vec<Text> {
        let complaints = [self.schema_check.complaint(), self.clock_check.complaint()];
        complaints.into_iter().flatten().chain(self.vitals.stalls(self.now())).collect()
    }
}
