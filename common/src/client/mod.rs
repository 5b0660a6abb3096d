//! One call from an admin to an executor, or back.

mod pool;
pub mod proxies;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes};
use hyper::header::{CONTENT_TYPE, HOST, HeaderName, HeaderValue, USER_AGENT};
use hyper::{Method, Request, StatusCode};
use reqwest::ClientBuilder;
use rustix::io::Errno;
use rustls_platform_verifier::Verifier;
use serde::de::DeserializeOwned;

use self::pool::{Origin, Outgoing, Place, Pool};
use crate::tls::{self, Authorities};
use crate::{address, json, wire};

const AGENT: &str = concat!("belfry/", env!("CARGO_PKG_VERSION"));
pub const TIMED_OUT: &str = "operation timed out";
pub const REFUSED: &str = "Connection refused";
pub const NOT_POLLING: &str = "it is not fetching its work";
/// For the proxy, and for its own connection to the peer.
const PROXY_TIMEOUT: Duration = Duration::from_secs(5);
/// Room for the usual trigger.
const USUAL_MESSAGE_BYTES: usize = 512;
/// The largest reply that is read.
pub const MAX_REPLY_BYTES: usize = 32 << 20;

const SHORTAGES: [Errno; 4] = [Errno::MFILE, Errno::NFILE, Errno::NOBUFS, Errno::NOMEM];

/// Why a call got no usable reply.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// The peer cannot have seen the request.
    #[error("could not connect: {0}")]
    NotConnected(String),
    /// The same, but for want of something in this process, so it says nothing about the peer.
    #[error("could not be called just now: {0}")]
    Shortage(String),
    /// The peer may have acted on the request.
    #[error("no reply: {0}")]
    NoReply(String),
    #[error("it answered HTTP {0}")]
    Status(u16),
    #[error("its reply is unreadable: {0}")]
    Unreadable(String),
}

/// Who is called, and with which credentials.
#[derive(Clone, Copy)]
pub struct Peer<'a> {
    pub address: &'a str,
    pub app: &'a str,
    pub token: &'a str,
}

/// Installs the process-wide TLS provider, unless there is one. For our own programs only:
/// inside an application, it would make that application's own install fail.
pub fn install_tls_provider() {
    let _already_installed = tls::own_provider().install_default();
}

/// A client with no proxy, no redirect and no silent repeat. It uses the process-wide TLS
/// provider if there is one, and installs none.
pub fn strict(adjust: impl FnOnce(ClientBuilder) -> ClientBuilder) -> io::Result<reqwest::Client> {
    strict_trusting(&Authorities::default(), adjust)
}

/// As [`strict`], also for servers whose certificates those authorities have signed.
pub fn strict_trusting(
    authorities: &Authorities,
    adjust: impl FnOnce(ClientBuilder) -> ClientBuilder,
) -> io::Result<reqwest::Client> {
    let builder = reqwest::Client::builder()
        .tls_backend_preconfigured(trusting(authorities)?)
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .user_agent(AGENT);
    adjust(builder).build().map_err(io::Error::other)
}

pub fn trusting(authorities: &Authorities) -> io::Result<rustls::ClientConfig> {
    let verifier = Verifier::new_with_extra_roots(authorities.0.clone(), tls::provider())
        .map_err(io::Error::other)?;
    let mut tls = rustls::ClientConfig::builder_with_provider(tls::provider())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        // So rustls labels every verifier but its own.
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"http/1.1".into()];
    Ok(tls)
}

/// As strict as a [`strict`] client, so that tokens stay with their peer. It calls hyper itself,
/// because reqwest's layers took a quarter of all the time that an admin spends on a run.
#[derive(Debug, Clone)]
pub struct Client {
    pool: Arc<Pool>,
    /// Takes the pool's place, as that knows no proxies.
    proxied: Option<reqwest::Client>,
}

impl Client {
    pub fn new(authorities: &Authorities) -> io::Result<Self> {
        Ok(Self { pool: Arc::new(Pool::new(trusting(authorities)?)), proxied: None })
    }

    /// As [`Self::new`], but through the proxies that the environment names.
    pub fn through_proxies(authorities: &Authorities) -> io::Result<Self> {
        let proxies = proxies::from_environment()?;
        let proxied = (!proxies.is_empty()).then(|| {
            strict_trusting(authorities, |builder| {
                proxies
                    .into_iter()
                    .fold(builder.connect_timeout(PROXY_TIMEOUT), ClientBuilder::proxy)
            })
        });
        Ok(Self { proxied: proxied.transpose()?, ..Self::new(authorities)? })
    }

    /// Posts a JSON `body` and parses the reply. `timeout` should exceed the 2 s allowed to connect.
    /// It does not count a wait for a free connection.
    pub async fn post<R: DeserializeOwned>(
        &self,
        peer: Peer<'_>,
        route: &str,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<R, CallError> {
        let origin = self.pool.origin(peer.address)?;
        let reply = match &self.proxied {
            Some(client) => {
                let request = request(&origin, peer, route, body)
                    .map_err(|error| CallError::unsent(&error))?;
                let exchange = exchange_by(client, address::join(peer.address, route), request);
                tokio::time::timeout(timeout, Box::pin(exchange)).await
            }
            None => {
                let place = self.pool.take_place(&origin).await?;
                tokio::time::timeout(timeout, self.exchange((&origin, place), peer, route, body))
                    .await
            }
        };
        let reply = reply.map_err(|_| CallError::NoReply(TIMED_OUT.into()))??;
        json::check_size(&reply, json::USUAL_MAX_VALUES)
            .map_err(|cause| CallError::Unreadable(format!("it {cause}")))?;
        serde_json::from_str(&String::from_utf8_lossy(&reply))
            .map_err(|error| CallError::Unreadable(error.to_string()))
    }

    async fn exchange(
        &self,
        (origin, place): (&Origin, Place),
        peer: Peer<'_>,
        route: &str,
        body: Vec<u8>,
    ) -> Result<Vec<u8>, CallError> {
        let request =
            request(origin, peer, route, body).map_err(|error| CallError::unsent(&error))?;
        let (response, connection) = self.pool.send(origin, place, request).await?;
        if response.status() != StatusCode::OK {
            return Err(CallError::Status(response.status().as_u16()));
        }
        let reply = read(response.into_body()).await?;
        self.pool.keep(origin, connection);
        Ok(reply)
    }
}

fn request(
    origin: &Origin,
    peer: Peer,
    route: &str,
    body: Vec<u8>,
) -> hyper::http::Result<Outgoing> {
    let mut request = Request::new(Full::from(body));
    *request.method_mut() = Method::POST;
    *request.uri_mut() = address::join(origin.base.path(), route).try_into()?;
    request.headers_mut().extend([
        (HOST, origin.host.clone()),
        (CONTENT_TYPE, const { HeaderValue::from_static("application/json;charset=UTF-8") }),
        (const { HeaderName::from_static(wire::TOKEN_HEADER) }, peer.token.try_into()?),
        // As bytes, because text would have to be ASCII.
        (const { HeaderName::from_static(wire::APP_HEADER) }, peer.app.as_bytes().try_into()?),
        (USER_AGENT, const { HeaderValue::from_static(AGENT) }),
    ]);
    Ok(request)
}

async fn exchange_by(
    client: &reqwest::Client,
    url: String,
    request: Outgoing,
) -> Result<Vec<u8>, CallError> {
    let (parts, body) = request.into_parts();
    let Ok(body) = body.collect().await;
    let response = client.post(url).headers(parts.headers).body(body.to_bytes()).send().await?;
    if response.status() != StatusCode::OK {
        return Err(CallError::Status(response.status().as_u16()));
    }
    read(reqwest::Body::from(response)).await
}

async fn read(
    mut body: impl Body<Data = Bytes, Error: Error> + Unpin,
) -> Result<Vec<u8>, CallError> {
    let mut reply = Vec::new();
    while let Some(frame) = body.frame().await {
        let chunk = frame.map_err(|error| CallError::unanswered(&error))?.into_data();
        let chunk = chunk.unwrap_or_default();
        if reply.len() + chunk.len() > MAX_REPLY_BYTES {
            let limit = MAX_REPLY_BYTES >> 20;
            return Err(CallError::Unreadable(format!("larger than {limit} MiB")));
        }
        reply.extend_from_slice(&chunk);
    }
    Ok(reply)
}

impl CallError {
    fn unsent(error: &(dyn Error + 'static)) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        match causes.filter_map(|cause| Errno::from_io_error(cause.downcast_ref()?)).last() {
            Some(code) if SHORTAGES.contains(&code) => Self::Shortage(root_cause(error)),
            Some(Errno::CONNREFUSED) => Self::NotConnected(REFUSED.into()),
            _ => Self::NotConnected(root_cause(error)),
        }
    }

    fn unanswered(error: &dyn Error) -> Self {
        Self::NoReply(root_cause(error))
    }
}

impl From<reqwest::Error> for CallError {
    fn from(error: reqwest::Error) -> Self {
        let is_unsent = error.is_connect() || error.is_builder();
        if is_unsent { Self::unsent(&error) } else { Self::unanswered(&error) }
    }
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

/// The JSON form of a wire message.
pub fn json(message: &impl serde::Serialize) -> Vec<u8> {
    let mut text = Vec::with_capacity(USUAL_MESSAGE_BYTES);
    serde_json::to_writer(&mut text, message).expect("wire messages have only string keys");
    text
}
