//! Alarms and heartbeats over HTTP.

use std::error::Error;
use std::io;
use std::time::{Duration, SystemTime};

use belfry_common::tls::Authorities;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, RequestBuilder};
use url::Url;

use super::exchange::Reply;
use super::message::Message;
use super::secrets::Secrets;
use super::{Failure, dingtalk, lark, slack, webhook, wecom};
use crate::alarms::channel::ChannelKind;

use crate::base::{Millis, input};
use crate::texts;

/// From the look-up of the host to the end of the reply.
const TIMEOUT: Duration = Duration::from_secs(15);
/// Shared among a host's addresses, so that a dead one leaves time for the next.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 16 << 10;
/// A mistaken `Retry-After` must not silence a channel for days.
const MAX_WAIT: Duration = Duration::from_secs(3_600);

type Verdict = fn(&Reply) -> Result<(), Failure>;

#[derive(Clone)]
pub struct Poster(Client);

impl Poster {
    pub fn new(authorities: &Authorities) -> io::Result<Self> {
        let proxies = belfry_common::client::proxies::from_environment()?;
        let client = belfry_common::client::strict_trusting(authorities, |builder| {
            // Alarms are rare, and a firewall may have forgotten a kept connection by the next.
            let builder = builder.pool_max_idle_per_host(0);
            let builder = builder.timeout(TIMEOUT).connect_timeout(CONNECT_TIMEOUT);
            proxies.into_iter().fold(builder, |builder, proxy| builder.proxy(proxy))
        });
        client.map(Self)
    }

    /// One try. `now` is the time that is signed.
    pub async fn post(
        &self,
        kind: ChannelKind,
        url: &str,
        secret: Option<&str>,
        message: &Message,
        now: Millis,
    ) -> Result<(), Failure> {
        let url = parse(url)?;
        let secret = secret.map(input::trim).filter(|secret| !secret.is_empty());
        let (request, verdict): (_, Verdict) = match kind {
            ChannelKind::Mail => return Err(Failure::lasting(texts::mail_is_not_http())),
            ChannelKind::Webhook => {
                (webhook::request(url, secret, message, now)?, Reply::by_status)
            }
            ChannelKind::Slack => (slack::request(url, message), slack::verdict),
            ChannelKind::Dingtalk => {
                (dingtalk::request(url, secret, message, now), dingtalk::verdict)
            }
            ChannelKind::Wecom => (wecom::request(url, message), wecom::verdict),
            ChannelKind::Lark => (lark::request(url, secret, message, now), lark::verdict),
        };
        let mut secrets = Secrets::default();
        secrets.add_url(&request.url);
        secrets.add(secret.unwrap_or_default());
        request.signature.iter().for_each(|signature| secrets.add(signature));
        let mut call =
            self.0.post(request.url).header(CONTENT_TYPE, "application/json; charset=utf-8");
        for (name, value) in request.headers {
            call = call.header(name, value);
        }
        verdict(&send(call.body(request.body), secrets).await?)
    }

    /// A GET, which any 2xx answers.
    pub async fn ping(&self, url: &str) -> Result<(), Failure> {
        let (url, mut secrets) = (parse(url)?, Secrets::default());
        secrets.add_url(&url);
        send(self.0.get(url), secrets).await?.by_status()
    }
}

fn parse(url: &str) -> Result<Url, Failure> {
    Url::parse(input::trim(url))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or_else(|| Failure::lasting(texts::bad_channel_url()))
}

async fn send(call: RequestBuilder, secrets: Secrets) -> Result<Reply, Failure> {
    let mut response = call.send().await.map_err(|error| no_reply(error, &secrets))?;
    let retry_after = response.headers().get(RETRY_AFTER).and_then(|v| wait(v.to_str().ok()?));
    let mut body = Vec::new();
    // A body that breaks off does not undo the status, so what came is judged.
    while body.len() < MAX_REPLY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(MAX_REPLY_BYTES);
    let body = String::from_utf8_lossy(&body).into_owned();
    Ok(Reply { status: response.status(), retry_after, body, secrets })
}

/// `Retry-After` holds seconds or a date.
fn wait(value: &str) -> Option<Millis> {
    let wait = value.parse().map(Duration::from_secs).ok().or_else(|| {
        httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok()
    })?;
    wait.min(MAX_WAIT).as_millis().try_into().ok()
}

fn no_reply(error: reqwest::Error, secrets: &Secrets) -> Failure {
    let error = error.without_url();
    let mut root: &(dyn Error + 'static) = &error;
    while let Some(deeper) = root.source() {
        root = deeper;
    }
    let is_refused = root
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::ConnectionRefused);
    let root = root.to_string();
    let said = secrets.mask(&root);
    if error.is_builder() {
        Failure::lasting(texts::request_not_made(&said))
    } else if root.contains("invalid peer certificate") {
        Failure::lasting(texts::receiver_not_trusted(&said))
    } else if is_refused {
        Failure::passing(texts::receiver_unreachable(texts::connection_refused()))
    } else if error.is_connect() {
        Failure::passing(texts::receiver_unreachable(&said))
    } else if error.is_timeout() {
        Failure::passing(texts::receiver_timeout(TIMEOUT.as_secs()))
    } else {
        Failure::passing(texts::connection_broke(&said))
    }
}
