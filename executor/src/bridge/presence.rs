//! Whether the application is there. The bridge keeps an idle connection to it, which the kernel
//! closes the moment that the process ends.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use belfry_common::stock::Library;
use parking_lot::Mutex;
use tokio::io::{copy, sink};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::Bridge;
use super::application::{Application, Registered};
use crate::engine::{Absence, Engine};

pub const NOT_REGISTERED: &str = "its application is not running, or has not registered with it";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Some libraries register before they listen, and a process that restarts often keeps its port.
const CONNECT_FOR: Duration = Duration::from_secs(30);
const CONNECT_PAUSE: Duration = Duration::from_millis(100);
const FIRST_RECONNECT_PAUSE: Duration = Duration::from_millis(5);
const BEAT_INTERVAL: Duration = Duration::from_secs(10);
const BEAT_RETRY_PAUSE: Duration = Duration::from_secs(1);

/// Why an application that is there gets no work.
#[derive(Default)]
pub struct Obstacles {
    /// What became of the last beat, if it failed.
    silence: Option<String>,
    pub has_deregistered: bool,
    pub is_drained: bool,
}

pub struct Presence {
    /// The process to connect to next.
    next: watch::Sender<Option<Registered>>,
    application: watch::Sender<Option<Arc<Application>>>,
    obstacles: Mutex<Obstacles>,
    library: Mutex<Option<Library>>,
}

impl Presence {
    /// `remembered` spares a restarted bridge the wait for the application's next heartbeat.
    pub fn new(remembered: Option<Registered>) -> Self {
        Self {
            library: Mutex::new(remembered.as_ref().map(|registered| registered.library)),
            next: watch::Sender::new(remembered),
            application: watch::Sender::default(),
            obstacles: Mutex::default(),
        }
    }

    pub fn library(&self) -> Option<Library> {
        *self.library.lock()
    }

    pub fn application(&self) -> Option<Arc<Application>> {
        self.application.borrow().clone()
    }

    pub async fn application_within(&self, time: Duration) -> Option<Arc<Application>> {
        let mut application = self.application.subscribe();
        timeout(time, application.wait_for(Option::is_some)).await.ok()?.ok()?.clone()
    }

    /// The application, if it takes work, and otherwise why not.
    pub fn available(&self) -> Result<Arc<Application>, Arc<str>> {
        let absence = self.absence(&self.obstacles.lock());
        absence.map_or_else(|| self.application().ok_or(NOT_REGISTERED.into()), Err)
    }

    /// Returns the address of another process that the bridge serves first.
    pub fn register(&self, registered: Registered, engine: &Arc<Engine>) -> Option<String> {
        let current = self.application().map(|current| current.registered.address.clone());
        if current.as_ref() == Some(&registered.address) {
            self.change(engine, |obstacles| obstacles.has_deregistered = false);
            return None;
        }
        self.next.send_replace(Some(registered));
        current.filter(|_| self.available().is_ok())
    }

    pub fn change(&self, engine: &Arc<Engine>, change: impl FnOnce(&mut Obstacles)) {
        let mut obstacles = self.obstacles.lock();
        change(&mut obstacles);
        engine.set_absence(self.absence(&obstacles));
    }

    fn absence(&self, obstacles: &Obstacles) -> Absence {
        match obstacles {
            _ if self.application.borrow().is_none() => Some(NOT_REGISTERED.into()),
            Obstacles { has_deregistered: true, .. } => {
                Some("its application is shutting down".into())
            }
            Obstacles { is_drained: true, .. } => Some("it was asked to drain".into()),
            Obstacles { silence, .. } => silence.as_deref().map(Into::into),
        }
    }
}

/// Connects to each process of the application in turn.
pub async fn follow(bridge: Arc<Bridge>, engine: Arc<Engine>) {
    let presence = &bridge.presence;
    // A drain outlasts the bridge's restart, if the application has been there all along.
    let mut is_drained = match bridge.records.application().filter(|_| bridge.records.is_drained())
    {
        Some(remembered) => connect(&remembered.address).await.is_ok(),
        None => false,
    };
    loop {
        let (registered, connection) = connect_to_next(presence).await;
        bridge.records.note_drained(is_drained);
        bridge.clean_up.repeat_latest();
        if let Err(error) = bridge.records.save_application(&registered) {
            tracing::warn!("cannot note the application's address: {error}");
        }
        *presence.library.lock() = Some(registered.library);
        let application = Arc::new(Application::new(&bridge, registered.clone()));
        presence.change(&engine, |obstacles| {
            *obstacles = Obstacles {
                silence: Some("its application has not answered yet".into()),
                is_drained: std::mem::take(&mut is_drained),
                ..Obstacles::default()
            };
            presence.application.send_replace(Some(application.clone()));
        });
        tokio::select! {
            () = await_closing(&application, connection) => {}
            () = beat_until_replaced(presence, &engine, &application) => {}
        }
        application.closed.cancel();
        presence.change(&engine, |_| drop(presence.application.send_replace(None)));
        presence.next.send_modify(|next| *next = next.take().or(Some(registered)));
    }
}

async fn connect_to_next(presence: &Presence) -> (Registered, TcpStream) {
    let (mut next, mut since) = (presence.next.subscribe(), Instant::now());
    loop {
        let registered = next.borrow_and_update().clone();
        if let Some(registered) = registered {
            match connect(&registered.address).await {
                Ok(connection) => {
                    presence.next.send_if_modified(|next| {
                        next.take_if(|next| *next == registered).is_some()
                    });
                    return (registered, connection);
                }
                Err(_) if since.elapsed() < CONNECT_FOR => {
                    sleep(CONNECT_PAUSE).await;
                    continue;
                }
                Err(error) => {
                    tracing::warn!(
                        "cannot connect to the application at {}: {error}",
                        registered.address
                    );
                }
            }
        }
        let _sender_is_in_presence = next.changed().await;
        since = Instant::now();
    }
}

async fn connect(address: &str) -> io::Result<TcpStream> {
    let url = Url::parse(address).map_err(io::Error::other)?;
    let (host, port) =
        (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    timeout(CONNECT_TIMEOUT, TcpStream::connect(format!("{host}:{port}"))).await?
}

/// Servers also close a connection for being idle, so only a refused new one proves an end.
async fn await_closing(application: &Application, mut connection: TcpStream) {
    let mut pause = FIRST_RECONNECT_PAUSE;
    loop {
        let opened = Instant::now();
        let _broken_or_closed = copy(&mut connection, &mut sink()).await;
        if opened.elapsed() > BEAT_INTERVAL {
            pause = FIRST_RECONNECT_PAUSE;
        }
        connection = loop {
            sleep(pause).await;
            pause = BEAT_RETRY_PAUSE.min(pause * 2);
            match connect(&application.registered.address).await {
                Ok(connection) => break connection,
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => return,
                Err(_) => {}
            }
        };
        application.reconnected.notify_waiters();
    }
}

/// Returns if it does not answer, and another process has registered.
async fn beat_until_replaced(presence: &Presence, engine: &Arc<Engine>, application: &Application) {
    loop {
        let silence = match application.beat().await {
            Ok(Ok(())) => None,
            Ok(Err(refusal)) => Some(format!("its application refuses its calls: {refusal}")),
            Err(error) => Some(format!("its application does not answer: {error}")),
        };
        let is_silent = silence.is_some();
        presence.change(engine, |obstacles| obstacles.silence = silence);
        if is_silent
            && presence.next.borrow().as_ref().is_some_and(|next| *next != application.registered)
        {
            return;
        }
        sleep(if is_silent { BEAT_RETRY_PAUSE } else { BEAT_INTERVAL }).await;
    }
}
