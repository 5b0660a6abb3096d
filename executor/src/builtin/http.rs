//! The handler `http`: makes one request to an allowed host.

use std::collections::BTreeMap;
use std::time::Duration;

use belfry_common::client;
use reqwest::header::{CONTENT_TYPE, HOST, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, RequestBuilder, Response};
use serde::Deserialize;
use serde_json::Value;
use url::{ParseError, Position, Url};

use super::hosts::AllowedHost;
use crate::{Context, Error, Handler, HandlerError, HandlerResult, clock};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For a job without a timeout, which a silent server would otherwise block for ever.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3_600);
const LOGGED_BODY_BYTES: usize = 64 << 10;
const QUOTED_BODY_BYTES: usize = 200;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Params {
    url: String,
    method: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    body: Option<Value>,
}

pub struct HttpHandler {
    client: Client,
    hosts: Vec<AllowedHost>,
}

impl HttpHandler {
    pub fn new(hosts: &[String]) -> Result<Self, Error> {
        let hosts: Result<_, String> = hosts.iter().map(|host| host.parse()).collect();
        let hosts = hosts.map_err(|problem| Error::setting("allow_http_hosts", problem))?;
        // A redirect would leave the allow-list, and a silent repeat would run the job twice.
        let client = client::strict(|builder| {
            builder.pool_max_idle_per_host(0).connect_timeout(CONNECT_TIMEOUT)
        });
        let client = client.map_err(Error::io("set up an HTTP client"))?;
        Ok(Self { client, hosts })
    }

    fn allowed_url(&self, text: &str) -> Result<Url, String> {
        let url = match Url::parse(text) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => url,
            Ok(_) | Err(ParseError::RelativeUrlWithoutBase) => {
                return Err("url: must start with http:// or https://".into());
            }
            Err(error) => return Err(format!("url: {error}")),
        };
        if !self.hosts.iter().any(|host| host.covers(&url)) {
            let host = &url[Position::BeforeHost..Position::AfterPort];
            return Err(format!("url: {host} is not among the hosts that this executor may call"));
        }
        Ok(url)
    }

    fn request(&self, context: &Context) -> Result<RequestBuilder, HandlerError> {
        let params = match context.trimmed_params() {
            json if json.starts_with('{') => context.json_params()?,
            url => Params { url: url.into(), ..Params::default() },
        };
        let url = self.allowed_url(&params.url)?;
        let method = match params.method {
            Some(name) => Method::from_bytes(name.trim().to_ascii_uppercase().as_bytes())
                .map_err(|_| format!("method: {name:?} is not an HTTP method"))?,
            None if params.body.is_some() => Method::POST,
            None => Method::GET,
        };
        let mut headers = headers(context, params.headers)?;
        // The query and the user are left out, as they often hold secrets.
        context.log(format_args!("{method} {}{}", url.origin().ascii_serialization(), url.path()));
        let mut request = self.client.request(method, url);
        match params.body {
            Some(Value::String(text)) => request = request.body(text),
            Some(json) => {
                headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
                request = request.body(json.to_string());
            }
            None => {}
        }
        if context.0.timeout.is_none() {
            request = request.timeout(DEFAULT_TIMEOUT);
        }
        Ok(request.headers(headers))
    }
}

impl Handler for HttpHandler {
    async fn run(&self, context: Context) -> HandlerResult {
        let response = self.request(&context)?.send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        let summary = format!("HTTP {status}");
        context.log(&summary);
        let body = log_body(response, &context).await.map_err(reqwest::Error::without_url)?;
        if status.is_success() {
            context.set_message(summary);
            return Ok(());
        }
        let detail = match body.trim() {
            _ if status.is_redirection() => "redirects are not followed",
            "" => return Err(summary.into()),
            body => &body[..body.floor_char_boundary(QUOTED_BODY_BYTES)],
        };
        Err(format!("{summary}: {detail}").into())
    }
}

fn headers(context: &Context, given: BTreeMap<String, String>) -> Result<HeaderMap, String> {
    let own = [
        ("belfry-job-id", context.job_id().to_string()),
        ("belfry-run-id", context.run_id().to_string()),
        ("belfry-due-at", clock::timestamp(context.0.run.due_at).to_string()),
        ("belfry-attempt", context.attempt().to_string()),
        ("belfry-shard-index", context.shard().index.to_string()),
        ("belfry-shard-total", context.shard().total.to_string()),
    ];
    let mut headers = HeaderMap::new();
    for (text, value) in given.into_iter().chain(own.map(|(name, value)| (name.into(), value))) {
        let refuse = |problem| format!("headers: {text:?} {problem}");
        let name = HeaderName::try_from(text.trim()).map_err(|_| refuse("is not a header name"))?;
        if name == HOST {
            return Err(refuse(
                "cannot be set, as it would name another host than the allowed one",
            ));
        }
        let value = value.trim().parse().map_err(|_| refuse("holds a control character"))?;
        headers.try_insert(name, value).map_err(|_| refuse("is one header too many"))?;
    }
    Ok(headers)
}

/// Reads the body to its end, as the work may go on until then. Logs and returns its start.
async fn log_body(mut response: Response, context: &Context) -> reqwest::Result<String> {
    let (mut start, mut total) = (Vec::new(), 0);
    while let Some(chunk) = response.chunk().await? {
        total += chunk.len();
        start.extend_from_slice(&chunk[..chunk.len().min(LOGGED_BODY_BYTES - start.len())]);
    }
    let mut text = String::from_utf8_lossy(&start).into_owned();
    if let Some(mask) = context.0.log.mask() {
        text = mask.cut_text(&text);
    }
    if !text.is_empty() {
        context.log(&text);
    }
    if total > start.len() {
        context.log(format_args!("(the first {} of {total} bytes)", start.len()));
    }
    Ok(text)
}
