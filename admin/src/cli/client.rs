//! Calling an admin's API.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use belfry_common::client::{CallError, strict_trusting};
use belfry_common::tls::Authorities;
use belfry_common::{address, token};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::options::given;
use super::output;
use crate::api;
use crate::base::{Invalid, input};
use crate::error::MAX_PAGE_SIZE;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// Long enough for an admin to restart.
const WAIT_LIMIT: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
#[command(next_help_heading = "The admin")]
pub struct Connection {
    /// Its address, or those of several with commas between them
    #[arg(long, global = true, default_value = "http://127.0.0.1:8080", hide_env_values = true)]
    url: String,
    /// From the console's "API tokens", or from `belfry token create NAME`
    #[arg(long, global = true, value_name = "TOKEN", hide_env_values = true)]
    api_token: Option<String>,
    /// Also trust the authorities in this PEM file
    #[arg(long, global = true, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
}

/// A family of subcommands that call the API.
#[derive(clap::Args)]
pub struct Call<C: clap::Subcommand> {
    #[command(subcommand)]
    pub command: C,
    /// Print what the API gives, as JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(flatten)]
    pub connection: Connection,
}

pub struct Client {
    http: reqwest::Client,
    urls: Vec<String>,
    /// The position of the admin that is called first.
    preferred: AtomicUsize,
    token: String,
}

/// A query string. A parameter without a value is not sent.
pub type Query<'a> = &'a [(&'a str, Option<String>)];

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}", .0.detail)]
    Refused(Problem),
    #[error("cannot reach the admin at {url} (see --url): {cause}")]
    Unreachable { url: String, cause: CallError },
    #[error("{url} answered {status}, and not as Belfry's API does (see --url)")]
    Foreign { url: String, status: StatusCode },
}

#[derive(Debug, Deserialize)]
pub struct Problem {
    pub status: u16,
    pub detail: String,
    #[serde(default)]
    pub errors: Vec<api::FieldProblem>,
}

#[derive(Deserialize)]
struct List {
    items: Vec<Value>,
    next: Option<String>,
}

impl Failure {
    pub fn is_wrong_input(&self) -> bool {
        matches!(self, Self::Refused(Problem { status: 400 | 404 | 413 | 422, .. }))
    }

    fn may_pass(&self) -> bool {
        match self {
            Self::Refused(problem) => problem.status == 503,
            Self::Unreachable { .. } => true,
            Self::Foreign { status, .. } => status.is_server_error(),
        }
    }
}

impl Connection {
    pub fn open(&self) -> anyhow::Result<Client> {
        let mut urls = Vec::new();
        for url in input::trim(&self.url)
            .trim_end_matches(',')
            .split(',')
            .map(|url| input::trim(url).trim_end_matches('/'))
        {
            address::check(url).map_err(|cause| Invalid::untranslated("--url", cause))?;
            urls.push(url.trim_end_matches(api::BASE).to_owned());
        }
        let advice = "is required; `belfry token create NAME` or the console makes one";
        let token =
            given(&self.api_token).ok_or_else(|| Invalid::untranslated("--api-token", advice))?;
        token::check(token).map_err(|cause| Invalid::untranslated("--api-token", cause))?;
        let authorities = Authorities::read(self.tls_ca.as_deref())
            .map_err(|cause| Invalid::untranslated("--tls-ca", cause))?;
        let http = strict_trusting(&authorities, |builder| {
            builder.connect_timeout(CONNECT_TIMEOUT).read_timeout(LONGEST_SILENCE)
        });
        Ok(Client {
            http: http.context("cannot make an HTTP client")?,
            urls,
            preferred: AtomicUsize::new(0),
            token: token.to_owned(),
        })
    }
}

impl Client {
    pub fn request(&self, method: Method, path: &str, query: Query) -> RequestBuilder {
        let given = query.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
        let url = format!("{}{}{path}?{query}", self.url(), api::BASE);
        self.http.request(method, url).bearer_auth(&self.token)
    }

    fn url(&self) -> &str {
        &self.urls[self.preferred.load(Ordering::Relaxed) % self.urls.len()]
    }

    /// Goes on to the next admin only if the call changes nothing, or has certainly not arrived.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let mut request = request.build().map_err(|error| self.unreachable(error))?;
        let mut others = self.urls.len() - 1;
        loop {
            let (again, only_reads) =
                (request.try_clone().filter(|_| others > 0), request.method() == Method::GET);
            let failure = match self.send_once(request).await {
                Err(failure) if failure.may_pass() => failure,
                outcome => return outcome,
            };
            self.preferred.fetch_add(1, Ordering::Relaxed);
            let is_unsent =
                matches!(failure, Failure::Unreachable { cause: CallError::NotConnected(_), .. });
            let Some(mut again) = again.filter(|_| only_reads || is_unsent) else {
                return Err(failure);
            };
            let within = again.url().as_str().split_once(api::BASE).unwrap_or_default().1;
            let Ok(url) = format!("{}{}{within}", self.url(), api::BASE).parse() else {
                return Err(failure);
            };
            *again.url_mut() = url;
            (request, others) = (again, others - 1);
        }
    }

    async fn send_once(&self, request: reqwest::Request) -> Result<Response, Failure> {
        let response = self.http.execute(request).await.map_err(|error| self.unreachable(error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        Err(Failure::Refused(self.read(response).await?))
    }

    pub async fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        self.read(self.send(request).await?).await
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: Query<'_>,
    ) -> Result<T, Failure> {
        self.call(self.request(Method::GET, path, query)).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        self.call(self.request(Method::POST, path, &[])).await
    }

    pub async fn exchange(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Value, Failure> {
        let request = self.request(method, path, &[]);
        self.call(body.iter().fold(request, RequestBuilder::json)).await
    }

    /// Outlasts an admin's restart. Only for a request that can safely be repeated.
    pub async fn patiently<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<T, Failure> {
        let mut failing_since = None;
        loop {
            let failure = match self.call(request()).await {
                Err(failure) if failure.may_pass() => failure,
                outcome => return outcome,
            };
            let since = failing_since.get_or_insert_with(|| {
                output::note(format_args!("{failure}; trying for {} s", WAIT_LIMIT.as_secs()));
                Instant::now()
            });
            if since.elapsed() > WAIT_LIMIT {
                return Err(failure);
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    /// The first `limit` items of a list, from as many pages as that takes.
    pub async fn list(
        &self,
        path: &str,
        filter: Query<'_>,
        limit: usize,
    ) -> Result<Vec<Value>, Failure> {
        let (mut all, mut cursor) = (Vec::new(), None);
        while all.len() < limit {
            let size = (limit - all.len()).min(MAX_PAGE_SIZE).to_string();
            let query = [filter, &[("cursor", cursor), ("limit", Some(size))]].concat();
            let List { items, next } = self.get(path, &query).await?;
            all.extend(items);
            cursor = next;
            if cursor.is_none() {
                break;
            }
        }
        Ok(all)
    }

    pub fn unreachable(&self, error: reqwest::Error) -> Failure {
        Failure::Unreachable { url: self.url().to_owned(), cause: error.into() }
    }

    async fn read<T: DeserializeOwned>(&self, response: Response) -> Result<T, Failure> {
        let status = response.status();
        let body = response.bytes().await.map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&body)
            .map_err(|_| Failure::Foreign { url: self.url().to_owned(), status })
    }
}

/// A name as one part of a path.
pub fn segment(name: &str) -> impl std::fmt::Display {
    percent_encoding::utf8_percent_encode(input::trim(name), percent_encoding::NON_ALPHANUMERIC)
        .to_string()
}

/// The fields of a reply that a command needs.
pub fn part<T: DeserializeOwned>(reply: &Value) -> anyhow::Result<T> {
    T::deserialize(reply).context("cannot read the admin's reply; is it of a later release?")
}
