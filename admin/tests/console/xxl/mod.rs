//! XXL-JOB's routes for automation, and a client that calls them as its libraries do.

mod captures;
mod groups;
mod input;
mod job_api;
mod jobs;
mod runs;
mod sessions;

use anyhow::{Context, Result};
use belfry_admin::access::accounts;
use belfry_common::wire;
use belfry_trials::database::Engine;
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use url::form_urlencoded::Serializer;

use crate::rig::{Rig, text};
use crate::visitor::PASSWORD;

pub const BASE: &str = "/xxl-job-admin";
/// A job in the first group. Of two parameters with one name the first counts, so put changes first.
const JOB: &str = "jobGroup=1&jobDesc=对账&author=Ann&scheduleType=CRON&scheduleConf=0 0 1 * * ?\
    &misfireStrategy=DO_NOTHING&executorRouteStrategy=FIRST&executorBlockStrategy=SERIAL_EXECUTION\
    &glueType=BEAN&executorHandler=work";

pub struct Reply {
    status: u16,
    headers: HeaderMap,
    pub body: Value,
}

impl Reply {
    fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// What our own API would have answered with.
    pub fn meant_status(&self) -> Result<u16> {
        let meant = self.header("belfry-status").parse().context("no belfry-status")?;
        assert_eq!(self.body["code"] == 500, meant != 200, "{}", self.body);
        Ok(meant)
    }

    /// The payload of a success.
    #[track_caller]
    pub fn done(&self) -> Value {
        assert_eq!((self.status, &self.body["code"]), (200, &200.into()), "{}", self.body);
        self.body["content"].clone()
    }

    /// Checks that the refusal's message starts so.
    #[track_caller]
    fn refused(&self, start: &str) {
        assert_eq!((self.status, &self.body["code"]), (200, &500.into()), "{}", self.body);
        assert!(text(&self.body["msg"]).starts_with(start), "{} is not {start}", self.body);
    }
}

#[derive(Clone)]
pub struct Client {
    url: String,
    http: reqwest::Client,
    /// As `name=value`.
    cookie: String,
}

impl Client {
    pub fn new(rig: &Rig, base: &str) -> Result<Self> {
        let http =
            reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        Ok(Self { url: format!("{}{base}", rig.url), http: http.build()?, cookie: String::new() })
    }

    pub async fn log_in(&mut self, route: &str, name: &str) -> Result<Reply> {
        let fields = [("userName", name), ("password", PASSWORD)];
        let reply =
            self.post(route, &Serializer::new(String::new()).extend_pairs(fields).finish()).await?;
        self.keep_cookie(&reply);
        Ok(reply)
    }

    fn keep_cookie(&mut self, reply: &Reply) {
        reply
            .header("set-cookie")
            .split(';')
            .next()
            .unwrap_or_default()
            .clone_into(&mut self.cookie);
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).header("cookie", &self.cookie)
    }

    pub async fn send(&self, method: Method, path: &str, form: &str) -> Result<Reply> {
        if method == Method::GET {
            return exchange(self.request(method, &format!("{path}?{form}"))).await;
        }
        self.post_as(path, "application/x-www-form-urlencoded", form).await
    }

    async fn post(&self, path: &str, form: &str) -> Result<Reply> {
        self.send(Method::POST, path, form).await
    }

    async fn post_as(&self, path: &str, content_type: &str, body: &str) -> Result<Reply> {
        let request = self.request(Method::POST, path).header("content-type", content_type);
        exchange(request.body(body.to_owned())).await
    }

    /// A call of 3.5's job API.
    pub async fn with_token(
        &self,
        path: &str,
        app: &str,
        token: &str,
        json: &str,
    ) -> Result<Reply> {
        let request = self.request(Method::POST, path).header(wire::APP_HEADER, app);
        exchange(request.header(wire::TOKEN_HEADER, token).body(json.to_owned())).await
    }

    /// Adds [`JOB`] with `changes`.
    async fn add(&self, changes: &str) -> Result<i64> {
        Ok(text(&self.post("/jobinfo/add", &format!("{changes}&{JOB}")).await?.done()).parse()?)
    }

    /// Saves [`JOB`] with `changes` over the job.
    async fn update(&self, id: i64, changes: &str) -> Result<Reply> {
        self.post("/jobinfo/update", &format!("id={id}&{changes}&{JOB}")).await
    }

    /// Of a classic page.
    async fn rows(&self, kind: &str, form: &str) -> Result<Vec<Value>> {
        let body = self.post(&format!("/{kind}/pageList"), form).await?.body;
        body["data"].as_array().cloned().with_context(|| format!("not a page: {body}"))
    }

    async fn row(&self, kind: &str, id: i64) -> Result<Value> {
        let mut rows = self.rows(kind, "length=1000").await?.into_iter();
        rows.find(|row| row["id"] == id).with_context(|| format!("{kind} lists no {id}"))
    }
}

async fn exchange(request: RequestBuilder) -> Result<Reply> {
    let response = request.send().await?;
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    Ok(Reply { status, headers, body: response.json().await? })
}

/// As `admin`, by the classic login.
async fn logged_in(engine: Engine) -> Result<(Rig, Client)> {
    let rig = Rig::start(engine).await?;
    let client = administrator(&rig).await?;
    Ok((rig, client))
}

async fn administrator(rig: &Rig) -> Result<Client> {
    accounts::ensure_first_user(&rig.node().store, Some(PASSWORD)).await?;
    let mut client = Client::new(rig, BASE)?;
    client.log_in("/login", "admin").await?.done();
    Ok(client)
}

/// Checks that `value` has at least what `wanted` has, at every depth.
#[track_caller]
fn assert_has(value: &Value, wanted: Value) {
    fn has(value: &Value, wanted: &Value) -> bool {
        match (value, wanted) {
            (Value::Object(all), Value::Object(some)) => some
                .iter()
                .all(|(name, wanted)| all.get(name).is_some_and(|value| has(value, wanted))),
            (Value::Array(all), Value::Array(some)) => {
                all.len() == some.len()
                    && all.iter().zip(some).all(|(value, wanted)| has(value, wanted))
            }
            _ => value == wanted,
        }
    }
    assert!(has(value, &wanted), "{value:#} lacks some of {wanted:#}");
}
