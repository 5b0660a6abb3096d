//! Puts the parts together, and takes them down in order.

use std::net::SocketAddr;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::Router;
use belfry_common::native::{Announcement, PROTOCOL_VERSION};
use belfry_common::server;
use futures_util::future::OptionFuture;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet, spawn_blocking};
use tokio::time::timeout;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::bridge::{self, Bridge};
use crate::builder::Settings;
use crate::engine::{Engine, Storage};
use crate::handler::Handlers;
use crate::link::{self, Admins, Membership};
use crate::link::{Poller, Uploader};
use crate::logs::Retention;
use crate::script::Launcher;
use crate::{Builder, Error, advertise, clock, health, routes};

const PRUNE_INTERVAL: Duration = Duration::from_secs(300);
const HELD_ENDS_INTERVAL: Duration = Duration::from_secs(1);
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
    bridge_addr: Option<SocketAddr>,
    engine: Weak<Engine>,
    stop: DropGuard,
    supervisor: JoinHandle<Result<(), Error>>,
}

impl Executor {
    /// Begins with the default settings.
    pub fn builder() -> Builder {
        Builder::new()
    }

    /// The URL that is advertised to the admins, which ends in a slash. An
    /// [outbound](Builder::outbound) executor has a name instead, such as `outbound://host-4c1f09ab`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The address listened on; `None` if it is [mounted](Builder::mount), or opens no port.
    pub fn local_addr(&self) -> Option<SocketAddr> {
        self.local_addr
    }

    /// The address at which its [bridge](Builder::bridge) listens.
    pub fn bridge_addr(&self) -> Option<SocketAddr> {
        self.bridge_addr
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
        let listener = if settings.listens { Some(bind(settings.listen).await?) } else { None };
        let (tls, bound) = (settings.tls.clone(), listener.as_ref().map(|(_, bound)| *bound));
        let address = match bound.filter(|_| !settings.outbound) {
            Some(bound) => advertise::url(&settings, bound).await?,
            None => advertise::outbound_name(storage.journal.id()),
        };
        let (mut parts, router) = Parts::assemble(settings, storage, &address).await?;
        if let Some((listener, _)) = listener {
            let router =
                router.merge(health::router(&parts.engine)).fallback(routes::unknown_route);
            parts.server.spawn(server::serve(listener, tls, router, parts.closing.clone()));
        }
        Ok(Self::supervise(parts, address, bound))
    }

    pub(crate) async fn mount<S>(settings: Settings) -> Result<(Self, Router<S>), Error>
    where
        S: Clone + Send + Sync + 'static,
    {
        if settings.outbound {
            return Err(Error::setting("outbound", "such an executor has no routes to mount"));
        }
        let Some(address) = settings.advertise.clone() else {
            return Err(Error::setting("advertise", "required when the routes are mounted"));
        };
        let storage = open_storage(&settings).await?;
        let (parts, router) = Parts::assemble(settings, storage, &address).await?;
        Ok((Self::supervise(parts, address, None), router.with_state(())))
    }

    fn supervise(parts: Parts, address: String, local_addr: Option<SocketAddr>) -> Self {
        let stop = parts.stop.clone().drop_guard();
        let engine = Arc::downgrade(&parts.engine);
        Self {
            address,
            local_addr,
            bridge_addr: parts.bridge_addr,
            engine,
            stop,
            supervisor: tokio::spawn(parts.run()),
        }
    }
}

struct Parts {
    engine: Arc<Engine>,
    membership: Membership,
    uploader: Arc<Uploader>,
    poller: Option<Arc<Poller>>,
    bridge_addr: Option<SocketAddr>,
    drain_deadline: Duration,
    duties: JoinSet<()>,
    server: JoinSet<()>,
    stop: CancellationToken,
    closing: CancellationToken,
}

impl Parts {
    /// Also returns the routes for the admins to call, which an outbound executor has none of.
    async fn assemble(
        settings: Settings,
        storage: Storage,
        address: &str,
    ) -> Result<(Self, Router), Error> {
        let (stop, closing) = (CancellationToken::new(), CancellationToken::new());
        let bridge_listener = OptionFuture::from(settings.bridge.map(bind)).await.transpose()?;
        let bridge = settings.bridge.map(|_| Bridge::new(&settings, &storage)).transpose()?;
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
            logs: true,
            bridge: bridge.is_some(),
            labels: settings.labels,
        };
        let (engine, results) = Engine::new(
            storage,
            launcher,
            handlers,
            bridge.clone(),
            settings.listeners,
            settings.limits,
        );
        engine.recover().await;

        let (mut duties, mut server) = (JoinSet::new(), JoinSet::new());
        let uploader = Uploader::new(admins.clone());
        duties.spawn(link::deliver_results(
            engine.clone(),
            admins.clone(),
            uploader.clone(),
            results,
        ));
        duties.spawn(link::post_progress(engine.clone(), admins.clone()));
        duties.spawn(link::post_tails(engine.clone(), admins.clone(), uploader.clone()));
        duties.spawn(uploader.clone().run(engine.storage.logs.spool()));
        duties.spawn(prune_logs(engine.clone(), settings.retention));
        duties.spawn(save_held_ends(engine.clone()));

        let bridge_addr = bridge_listener.as_ref().map(|(_, bound)| *bound);
        if let Some((bridge, (listener, _))) = bridge.zip(bridge_listener) {
            bridge.spawn(&engine, &mut duties);
            let router = bridge::router(bridge, engine.clone(), settings.drain_deadline);
            server.spawn(server::serve(listener, None, router, closing.clone()));
        }
        let mut router = routes::router(engine.clone(), settings.token, announcement.clone());
        let poller = settings.outbound.then(|| {
            let routes = std::mem::take(&mut router).fallback(routes::unknown_route);
            Poller::new(admins.clone(), routes, address, &announcement.incarnation)
        });
        if let Some(poller) = &poller {
            duties.spawn(poller.clone().run());
        }
        let parts = Self {
            membership: Membership::new(admins, address, announcement, engine.absence.subscribe()),
            drain_deadline: settings.drain_deadline,
            engine,
            uploader,
            poller,
            bridge_addr,
            duties,
            server,
            stop,
            closing,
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
        let last_logs = async { tokio::join!(linger(engine), self.uploader.all_stored()) };
        let _cut_short = timeout(time_left().max(LAST_LOGS), last_logs).await;
        self.duties.shutdown().await;
        let settled = engine.check_settled();
        self.closing.cancel();
        let last_replies = async {
            while self.server.join_next().await.is_some() {}
            if let Some(poller) = &self.poller {
                poller.answering.close();
                poller.answering.wait().await;
            }
        };
        let _cut_short = timeout(SERVER_DEADLINE, last_replies).await;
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

/// Also returns the address with the port that it got.
async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Error> {
    let refuse = |source| Error::Listen { address, source };
    let listener = TcpListener::bind(address).await.map_err(refuse)?;
    let bound = listener.local_addr().map_err(refuse)?;
    Ok((listener, bound))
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

async fn save_held_ends(engine: Arc<Engine>) {
    let mut held_ends = engine.storage.logs.held_ends();
    loop {
        tokio::time::sleep(HELD_ENDS_INTERVAL).await;
        let logs = engine.running().into_iter().map(|attempt| attempt.log.clone());
        let cut: Vec<_> = logs.filter(|log| log.is_cut()).collect();
        if !cut.is_empty() || !held_ends.is_empty() {
            let saving = spawn_blocking(move || (held_ends.save(&cut), held_ends));
            let Ok((_tried_again_soon, saved)) = saving.await else { return };
            held_ends = saved;
        }
    }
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
