//! One admin: its settings and the parts that its services and duties share.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use belfry_common::tls::{Authorities, TlsAcceptor};
use jiff::tz::TimeZone;
use tokio::sync::Semaphore;
use tokio::sync::{Notify, mpsc};

use crate::access::sign_on::SignOn;
use crate::access::throttle::Throttle;
use crate::alarms::channel::AlarmLanguage;
use crate::alarms::senders::mail::Mailer;
use crate::alarms::senders::post::Poster;
use crate::base::Millis;
use crate::base::Secret;
use crate::base::clock::Clock;
use crate::base::proxies::TrustedProxies;
use crate::base::time::{DAY, SECOND};
use crate::base::warnings::Warnings;
use crate::db::Store;
use crate::db::clock_check::ClockCheck;
use crate::executors::transport::Http;
use crate::executors::transport::Mailboxes;
use crate::logs::Background;
use crate::logs::archive::LogStore;
use crate::logs::search::SEARCHES_AT_ONCE;
use crate::monitoring::metrics::Metrics;
use crate::observers::Features;
use crate::runs::dispatch::{Dispatcher, Inbound};
use crate::runs::scheduler::Scheduler;
use crate::texts;
use crate::texts::Text;

/// How many messages about attempts may wait to be recorded before their senders must wait.
const INBOX_CAPACITY: usize = 4_096;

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
    pub sign_on: SignOn,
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
    pub log_store: Option<Arc<LogStore>>,
    /// It begins with a hold on everything.
    pub starts_held: bool,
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
            sign_on: SignOn::default(),
            mailer: None,
            alarm_language: AlarmLanguage::default(),
            remind_after: Some(Millis::from(Self::DEFAULT_REMIND_SECONDS) * SECOND),
            heartbeat: None,
            log_copy_bytes: usize::from(Self::DEFAULT_LOG_COPY_KIB) << 10,
            log_store: None,
            starts_held: false,
            retention: Some(Millis::from(Self::DEFAULT_RETENTION_DAYS) * DAY),
            executor_wait: Millis::from(Self::DEFAULT_EXECUTOR_WAIT_SECONDS) * SECOND,
        }
    }
}

pub struct Node {
    pub scheduler: Scheduler,
    pub settings: Settings,
    /// For people's requests.
    pub store: Store,
    pub poster: Poster,
    pub mailboxes: Arc<Mailboxes>,
    pub background: Background,
    pub log_searches: Semaphore,
    pub metrics: Arc<Metrics>,
    pub hints: Arc<Hints>,
    pub sign_ins: Throttle,
    pub heartbeats: crate::executors::outbound::Heartbeats,
    pub zone_warnings: Warnings,
    pub key_warnings: Warnings,
    /// When a refused executor was last logged.
    pub last_refusal_at: AtomicI64,
}

/// Nearly every feature uses the scheduler's clock and caches.
impl std::ops::Deref for Node {
    type Target = Scheduler;

    fn deref(&self) -> &Scheduler {
        &self.scheduler
    }
}

/// Wake a feature's duty early. Only a hint: each also polls, which covers the other admins' work.
#[derive(Default)]
pub struct Hints {
    pub flows: Arc<Notify>,
    pub pools: Arc<Notify>,
    pub triggers: Arc<Notify>,
    pub copy_logs: Arc<Notify>,
    pub fetch_logs: Arc<Notify>,
    pub backfill: Notify,
    pub holds: Notify,
    pub alarm: Notify,
    pub registry: Notify,
    pub clear: Notify,
    pub incidents: Notify,
    pub deadlines: Notify,
}

impl Node {
    /// Also returns the inbox that [`crate::runs::duties::complete`] must drain.
    pub fn new(
        settings: Settings,
        store: Store,
        clock: Arc<dyn Clock>,
    ) -> std::io::Result<(Arc<Self>, mpsc::Receiver<Inbound>)> {
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        let (hints, metrics) = (Arc::<Hints>::default(), Arc::<Metrics>::default());
        let mailboxes = Arc::new(Mailboxes::new(store.file().is_none()));
        let features = Features {
            has_log_store: settings.log_store.is_some(),
            hints: hints.clone(),
            metrics: metrics.clone(),
            stripe: rand::random(),
        };
        let scheduler = Scheduler {
            default_zone: settings.default_zone.clone(),
            shared_token: settings.shared_token.clone(),
            executor_wait: settings.executor_wait,
            live_store: store.for_live_work(),
            dispatcher: Dispatcher::new(
                sender,
                Arc::new(Http::new(&settings.authorities, mailboxes.clone())?),
                clock.clone(),
            ),
            directory: Default::default(),
            calendars: Default::default(),
            graph: Default::default(),
            holds: Default::default(),
            jobs: Default::default(),
            lists: Default::default(),
            set_aside: Default::default(),
            clock_check: ClockCheck::new(clock.now()),
            clock,
            schema_check: Default::default(),
            duty_health: Default::default(),
            bursts: Default::default(),
            stands_by: false.into(),
            wake_schedule: Notify::new(),
            wake_rescue: Notify::new(),
            observer: Box::new(features),
        };
        let node = Self {
            scheduler,
            poster: Poster::new(&settings.authorities)?,
            mailboxes,
            background: Background::default(),
            log_searches: Semaphore::new(SEARCHES_AT_ONCE),
            settings,
            store,
            metrics,
            hints,
            sign_ins: Throttle::default(),
            heartbeats: Default::default(),
            zone_warnings: Warnings::default(),
            key_warnings: Warnings::default(),
            last_refusal_at: AtomicI64::new(0),
        };
        Ok((Arc::new(node), inbox))
    }

    /// What is amiss, but does not stop its work.
    pub fn warnings(&self) -> Vec<Text> {
        let log_store = self
            .settings
            .log_store
            .iter()
            .filter_map(|store| store.writer.trouble())
            .map(texts::log_store_failing);
        [self.key_warnings.all(), self.zone_warnings.all(), log_store.collect()].concat()
    }

    /// Why this admin is not doing its work, if it is not.
    pub fn troubles(&self) -> Vec<Text> {
        let complaints = [self.schema_check.complaint(), self.clock_check.complaint()];
        complaints.into_iter().flatten().chain(self.duty_health.stalls(self.now())).collect()
    }
}
