//! Puts the parts together, and takes them down in order.

use std::net::SocketAddr;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::Router;
use belfry_common::native::{Announcement, PROTOCOL_VERSION};
use belfry_common::server;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet, spawn_blocking};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::builder::Settings;
use crate::engine::{Engine, Storage};
use crate::handler::Handlers;
use crate::link::{self, Admins, Membership};
use crate::logs::Retention;
use crate::script::Launcher;
use crate::{Builder, Error, advertise, clock, health, routes};

const PRUNE_INTERVAL: Duration = Duration::from_secs(300);
/// The least time that a shutdown gives the last results: enough for a call to every admin.
const LAST_RESULTS: Duration = Duration::from_secs(6);
/// The least time that a shutdown gives an admin that keeps reading logs.
const LAST_LOGS: Duration = Duration::from_secs(5);
/// A trigger that was already on its way gets a refusal rather than a closed connection, which
/// would leave it in doubt; and the admin can copy the last logs before this disk is gone.
const LINGER: Duration = Duration::from_secs(1);
/// How long a shutdown waits for replies that are being sent.
const SERVER_DEADLINE: Duration = Duration::from_secs(1);

/// A running executor. Dropping it starts the shutdown without waiting for it.
#[derive(Debug)]
#[must_use = "dropping an executor shuts it down"]
pub struct Executor {
    address: String,
    local_addr: Option<SocketAddr>,
    engine: Weak<Engine>,
    stop: DropGuard,
    supervisor: JoinHandle<Result<(), Error>>,
}

impl Executor {
    /// Begins with the default settings.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// The URL that is advertised to the admins. It ends in a slash.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The address listened on; `None` if it is [mounted](Builder::mount).
    pub fn local_addr(&self) -> Option<SocketAddr> {
        self.local_addr
    }

    /// Its metrics in Prometheus's text format, for an application that [mounts](Builder::mount)
    /// it. Its own server has them at `/metrics`.
    pub fn metrics(&self) -> String {
        self.engine.upgrade().map(|engine| engine.metrics()).unwrap_or_default()
    }

    /// Leaves the group, hands queued attempts back, lets running ones go on until the
    /// [deadline](Builder::drain_deadline), and delivers their results.
    ///
    /// Whatever the admins do, it takes at most the deadline, the
    /// [stop grace](Builder::stop_grace) and 15 s, and then the time of your handlers'
    /// [`destroy`](crate::Handler::destroy).
    ///
    /// # Errors
    ///
    /// [`Error::Unsettled`] names the attempts whose result no admin took, and those that
    /// did not stop. The executor has shut down all the same.
    pub async fn shutdown(self) -> Result<(), Error> {
        drop(self.stop);
        self.supervisor.await.map_err(Error::io("shut down"))?
    }

    pub(crate) async fn start(settings: Settings) -> Result<Self, Error> {
        let storage = open_storage(&settings).await?;
        let refuse = |source| Error::Listen { address: settings.listen, source };
        let listener = TcpListener::bind(settings.listen).await.map_err(refuse)?;
        let bound = listener.local_addr().map_err(refuse)?;
        let tls = settings.tls.clone();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let address = match (&settings.advertise, &settings.advertised_host) {
            (Some(url), _) => url.clone(),
            (None, Some(host)) => format!("{scheme}://{host}:{}/", bound.port()),
            (None, None) => {
                let admins = settings.admins.clone();
                format!(
                    "{scheme}://{}/",
                    blocking(move || advertise::discover(bound, &admins)).await?
                )
            }
        };
        let (mut parts, router) = Parts::assemble(settings, storage, &address).await?;
        let router = router.merge(health::router(&parts.engine)).fallback(routes::unknown_route);
        parts.server.spawn(server::serve(listener, tls, router, parts.closing.clone()));
        Ok(Self::supervise(parts, address, Some(bound)))
    }

    pub(crate) async fn mount<S>(settings: Settings) -> Result<(Self, Router<S>), Error>
    where
        S: Clone + Send + Sync + 'static,
    {
        let Some(address) = settings.advertise.clone() else {
            return Err(Error::setting("advertise", "required when the routes are mounted"));
        };
        let storage = open_storage(&settings).await?;
        let (parts, router) = Parts::assemble(settings, storage, &address).await?;
        Ok((Self::supervise(parts, address, None), router))
    }

    fn supervise(parts: Parts, address: String, local_addr: Option<SocketAddr>) -> Self {
        let stop = parts.stop.clone().drop_guard();
        let engine = Arc::downgrade(&parts.engine);
        Self { address, local_addr, engine, stop, supervisor: tokio::spawn(parts.run()) }
    }
}

struct Parts {
    engine: Arc<Engine>,
    membership: Membership,
    drain_deadline: Duration,
    duties: JoinSet<()>,
    server: JoinSet<()>,
    stop: CancellationToken,
    closing: CancellationToken,
}

impl Parts {
    async fn assemble<S>(
        settings: Settings,
        storage: Storage,
        address: &str,
    ) -> Result<(Self, Router<S>), Error>
    where
        S: Clone + Send + Sync + 'static,
    {
        let stop = CancellationToken::new();
        let admins = Arc::new(Admins::new(&settings, stop.clone())?);
        let launcher = Launcher::new(
            storage.journal.id(),
            &settings.token,
            settings.limits.stop_grace,
            settings.output_encoding,
        );
        let mut handlers = settings.handlers;
        handlers.extend(settings.allow_lists.handlers(&launcher)?);
        let handlers = Handlers::init(handlers).await?;
        let announcement = Announcement {
            protocol: PROTOCOL_VERSION,
            version: env!("CARGO_PKG_VERSION").into(),
            incarnation: format!("{:032x}", rand::random::<u128>()),
            journal: storage.journal.id().into(),
            handlers: handlers.names(),
            scripts: settings.allow_scripts,
            env: true,
        };
        let (engine, results) =
            Engine::new(storage, launcher, handlers, settings.listeners, settings.limits);
        engine.recover().await;

        let mut duties = JoinSet::new();
        duties.spawn(link::deliver_results(engine.clone(), admins.clone(), results));
        duties.spawn(link::post_progress(engine.clone(), admins.clone()));
        duties.spawn(prune_logs(engine.clone(), settings.retention));
        let router = routes::router(engine.clone(), settings.token, announcement.clone());
        let parts = Self {
            engine,
            membership: Membership::new(admins, address, announcement),
            drain_deadline: settings.drain_deadline,
            duties,
            server: JoinSet::new(),
            stop,
            closing: CancellationToken::new(),
        };
        Ok((parts, router))
    }

    async fn run(mut self) -> Result<(), Error> {
        let engine = &self.engine;
        let drain = async {
            self.stop.cancelled().await;
            let began = Instant::now();
            let time_left = move || self.drain_deadline.saturating_sub(began.elapsed());
            engine.drain(self.drain_deadline).await;
            let _told_below =
                timeout(time_left().max(LAST_RESULTS), engine.results_delivered()).await;
            time_left
        };
        let (time_left, ()) = tokio::join!(drain, self.membership.keep());
        let _cut_short = timeout(time_left().max(LAST_LOGS), linger(engine)).await;
        self.duties.shutdown().await;
        let settled = engine.check_settled();
        self.closing.cancel();
        let _cut_short = timeout(SERVER_DEADLINE, self.server.join_next()).await;
        self.server.shutdown().await;
        engine.handlers.destroy().await;
        let _panic_was_printed = spawn_blocking(move || self.engine.storage.close()).await;
        settled
    }
}

/// Resolves once no log was read for [`LINGER`].
async fn linger(engine: &Engine) {
    loop {
        let before = engine.storage.logs.pages_read();
        tokio::time::sleep(LINGER).await;
        if engine.storage.logs.pages_read() == before {
            return;
        }
    }
}

async fn open_storage(settings: &Settings) -> Result<Storage, Error> {
    let (dir, log_cap) = (settings.data_dir.clone(), settings.max_attempt_log_bytes);
    let allow_scripts = settings.allow_scripts;
    let mut storage = blocking(move || Storage::open(&dir, log_cap, allow_scripts)).await?;
    storage.logs.output_encoding = settings.output_encoding;
    Ok(storage)
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    spawn_blocking(work).await.map_err(Error::io("start"))?
}

async fn prune_logs(engine: Arc<Engine>, retention: Retention) {
    loop {
        let journal = engine.storage.journal.clone();
        let live = move || journal.lock().ledger().open().keys().copied().collect();
        if let Err(error) = engine.storage.logs.prune(retention, clock::now(), live).await {
            tracing::warn!("cannot remove old logs: {error}");
        }
        let _is_due_anyway = timeout(PRUNE_INTERVAL, engine.storage.logs.outgrown()).await;
    }
}
