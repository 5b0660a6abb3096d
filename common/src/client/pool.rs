//! The connections to each peer, which are kept for the next call.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::HeaderValue;
use hyper::{Request, Response, Uri};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower_service::Service;
use url::{Position, Url};

use super::{CallError, TIMED_OUT};
use crate::open_files;

const WAIT_FOR_ROOM: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// Well below the 90 s after which Java executors close idle connections: a
/// trigger written to a closed one would be in doubt.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

pub type Outgoing = Request<Full<Bytes>>;
type Connection = SendRequest<Full<Bytes>>;

#[derive(Debug)]
pub struct Pool {
    connector: HttpsConnector<HttpConnector>,
    origins: Mutex<HashMap<String, Arc<Origin>>>,
    /// One for each connection that may still be opened.
    room: Arc<Semaphore>,
}

/// What a call starts with.
pub enum Place {
    Idle(Connection),
    New(OwnedSemaphorePermit),
}

/// A peer's address, parsed once.
#[derive(Debug)]
pub struct Origin {
    pub base: Uri,
    pub host: HeaderValue,
    /// Each with its last use, the latest last.
    idle: Mutex<Vec<(Connection, Instant)>>,
}

impl Pool {
    pub fn new(tls: rustls::ClientConfig) -> Self {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        // Shared out among a name's addresses, so that a dead one leaves time for the next.
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let room = Arc::new(Semaphore::new(open_files::for_outgoing()));
        Self { connector: (tcp, tls).into(), origins: Mutex::default(), room }
    }

    pub fn origin(self: &Arc<Self>, address: &str) -> Result<Arc<Origin>, CallError> {
        let mut origins = self.origins.lock();
        if let Some(origin) = origins.get(address) {
            return Ok(origin.clone());
        }
        let origin = Arc::new(Origin::parse(address).map_err(|error| CallError::unsent(&*error))?);
        origins.insert(address.to_owned(), origin.clone());
        tokio::spawn(tidy(Arc::downgrade(self), address.to_owned()));
        Ok(origin)
    }

    pub async fn take_place(&self, origin: &Origin) -> Result<Place, CallError> {
        if let Some(connection) = origin.take_idle() {
            return Ok(Place::Idle(connection));
        }
        if self.room.available_permits() == 0 {
            self.origins.lock().values().for_each(|origin| origin.idle.lock().clear());
        }
        let room = tokio::time::timeout(WAIT_FOR_ROOM, self.room.clone().acquire_owned()).await;
        let shortage = || CallError::Shortage("too many connections are open".into());
        room.ok().and_then(Result::ok).map(Place::New).ok_or_else(shortage)
    }

    /// For a connection whose reply has been read. It is closed if another call may need its room.
    pub fn keep(&self, origin: &Origin, connection: Connection) {
        if self.room.available_permits() > 0 {
            origin.idle.lock().push((connection, Instant::now()));
        }
    }

    /// Tries another connection only if nothing was written to one that had closed.
    pub async fn send(
        &self,
        origin: &Origin,
        mut place: Place,
        mut request: Outgoing,
    ) -> Result<(Response<Incoming>, Connection), CallError> {
        loop {
            let (mut connection, is_new) = match place {
                Place::Idle(connection) => (connection, false),
                Place::New(room) => (self.connect(origin, room).await?, true),
            };
            let mut failure = match connection.try_send_request(request).await {
                Ok(response) => return Ok((response, connection)),
                Err(failure) => failure,
            };
            request = match failure.take_message() {
                Some(unsent) if !is_new => unsent,
                Some(_) => return Err(CallError::unsent(failure.error())),
                None => return Err(CallError::unanswered(failure.error())),
            };
            place = Box::pin(self.take_place(origin)).await?;
        }
    }

    /// Boxed here, so that hyper is compiled once and with this crate's optimisation.
    fn connect<'a>(
        &'a self,
        origin: &'a Origin,
        room: OwnedSemaphorePermit,
    ) -> BoxFuture<'a, Result<Connection, CallError>> {
        Box::pin(async move {
            let connecting = self.connector.clone().call(origin.base.clone());
            let stream = (tokio::time::timeout(CONNECT_TIMEOUT, connecting).await)
                .map_err(|_| CallError::NotConnected(TIMED_OUT.into()))?
                .map_err(|error| CallError::unsent(&*error))?;
            let (connection, driver) =
                http1::handshake(stream).await.map_err(|error| CallError::unsent(&error))?;
            // It ends with the connection, and gives its errors to the call under way.
            tokio::spawn(async move { drop((driver.await, room)) });
            Ok(connection)
        })
    }
}

impl Origin {
    fn parse(address: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let url = Url::parse(address)?;
        Ok(Self {
            base: url.as_str().parse()?,
            host: url[Position::BeforeHost..Position::AfterPort].parse()?,
            idle: Mutex::default(),
        })
    }

    fn take_idle(&self) -> Option<Connection> {
        let mut idle = self.idle.lock();
        while idle.pop_if(|(last, used)| last.is_closed() || has_expired(*used)).is_some() {}
        let ready = idle.iter().rposition(|(one, used)| one.is_ready() && !has_expired(*used))?;
        Some(idle.remove(ready).0)
    }
}

fn has_expired(used: Instant) -> bool {
    used.elapsed() >= IDLE_TIMEOUT
}

/// Closes the address's idle connections, and in the end forgets it.
async fn tidy(pool: Weak<Pool>, address: String) {
    loop {
        tokio::time::sleep(IDLE_TIMEOUT).await;
        let Some(pool) = pool.upgrade() else { return };
        let mut origins = pool.origins.lock();
        let is_in_use = |origin: &Arc<Origin>| {
            let mut idle = origin.idle.lock();
            idle.retain(|&(_, used)| !has_expired(used));
            !idle.is_empty() || Arc::strong_count(origin) > 1
        };
        if !origins.get(&address).is_some_and(is_in_use) {
            origins.remove(&address);
            return;
        }
    }
}
