//! One admin whose duties run only when the test says so.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use belfry_admin::access::tokens;
use belfry_admin::base::Millis;
use belfry_admin::base::clock::{Clock, ManualClock};
use belfry_admin::base::time::SECOND;
use belfry_admin::db::Store;
use belfry_admin::db::keys::KeyRing;
use belfry_admin::holds::duty::Releaser;
use belfry_admin::node::{Node, Settings};
use belfry_admin::pools::duty::Granter;
use belfry_admin::runs::duties::{rescue, schedule};
use belfry_admin::server::Server;
use belfry_admin::{backfills, flows, triggers};
use belfry_common::wire;
use belfry_trials::database::{Database, Engine};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::fake_executor::FakeExecutor;

/// 2027-01-01T00:00:00Z.
pub const START: Millis = 1_798_761_600_000;
pub const GROUP: &str = "billing";
pub const TOKEN: &str = "token-of-billing";
pub const SHARED_TOKEN: &str = "token-of-all";

/// For a database server. SQLite makes its own.
pub const KEY: &str = "a key that is long enough to be taken for one";

pub struct Rig {
    pub url: String,
    pub clock: Arc<ManualClock>,
    pub http: reqwest::Client,
    pub api_token: String,
    pub database: Arc<Database>,
    server: Server,
}

impl Rig {
    /// With the group [`GROUP`], which has no executor yet.
    pub async fn start(engine: Engine) -> Result<Self> {
        Self::with_settings(engine, |_| {}).await
    }

    pub async fn with_settings(engine: Engine, change: impl FnOnce(&mut Settings)) -> Result<Self> {
        let database = Arc::new(Database::fresh(engine).await?);
        let rig = Self::on(database, Arc::new(ManualClock::new(START)), change).await?;
        rig.post("/groups", json!({"app": GROUP, "token": TOKEN})).await?;
        Ok(rig)
    }

    /// Stops this admin, and starts another on the same database.
    pub async fn restart(self) -> Result<Self> {
        self.server.shutdown().await;
        Self::on(self.database, self.clock, |_| {}).await
    }

    /// As [`Self::restart`], with other keys.
    pub async fn restart_with(self, keys: &str) -> Result<Self> {
        self.server.shutdown().await;
        Self::with_keys(self.database, self.clock, keys).await
    }

    /// `keys` are as in `BELFRY_SECRET_KEY`.
    pub async fn with_keys(
        database: Arc<Database>,
        clock: Arc<ManualClock>,
        keys: &str,
    ) -> Result<Self> {
        Self::build(database, clock.clone(), clock, Some(keys), |_| {}).await
    }

    /// Another admin on the same database.
    pub async fn peer(&self) -> Result<Self> {
        Self::on(self.database.clone(), self.clock.clone(), |_| {}).await
    }

    /// An admin that takes its time from `own_clock`, on a database without groups.
    pub async fn with_clock(database: Arc<Database>, own_clock: Arc<dyn Clock>) -> Result<Self> {
        Self::build(database, Arc::new(ManualClock::new(START)), own_clock, None, |_| {}).await
    }

    pub async fn on(
        database: Arc<Database>,
        clock: Arc<ManualClock>,
        change: impl FnOnce(&mut Settings),
    ) -> Result<Self> {
        Self::build(database, clock.clone(), clock, None, change).await
    }

    async fn build(
        database: Arc<Database>,
        clock: Arc<ManualClock>,
        own_clock: Arc<dyn Clock>,
        keys: Option<&str>,
        change: impl FnOnce(&mut Settings),
    ) -> Result<Self> {
        let usual = if database.url().starts_with("sqlite") { "" } else { KEY };
        let keys = Some(keys.unwrap_or(usual))
            .filter(|keys| !keys.is_empty())
            .map(|keys| KeyRing::parse("keys", keys));
        let store =
            Store::open_with_keys(database.url(), keys.transpose()?.unwrap_or_default()).await?;
        let api_token = tokens::create_local(&store, "ann", None, START).await?;
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let mut settings =
            Settings { shared_token: Some(SHARED_TOKEN.into()), ..Settings::new(url.clone()) };
        change(&mut settings);
        let server = Server::start(settings, store, own_clock, listener).await?;
        let http = reqwest::Client::builder().no_proxy().build()?;
        Ok(Self { url, clock, http, api_token, server, database })
    }

    pub fn node(&self) -> &Arc<Node> {
        &self.server.node
    }

    /// The status and text of `/readyz`.
    pub async fn readiness(&self) -> Result<(u16, String)> {
        let response = self.http.get(format!("{}/readyz", self.url)).send().await?;
        Ok((response.status().as_u16(), response.text().await?))
    }

    pub fn start_duties(&self) {
        self.server.start_duties();
    }

    /// Does all that is due at the present time.
    pub async fn settle(&self) -> Result<()> {
        loop {
            let node = self.node();
            node.dispatcher.settled().await;
            Releaser::default().pass(node).await?;
            node.dispatcher.settled().await;
            if schedule::pass(node).await? > 0
                && triggers::duty::pass(node).await? > 0
                && rescue::pass(node).await? > 0
                && Granter::default().pass(node).await? > 0
                && flows::duty::pass(node).await? > 0
                && backfills::duty::pass(node).await? > 0
            {
                return Ok(());
            }
        }
    }

    /// Lets time pass, a second at a time, with the admin at work.
    pub async fn run_for(&self, seconds: u32) -> Result<()> {
        for _ in 0..seconds {
            self.jump(SECOND).await?;
        }
        Ok(())
    }

    /// Lets time pass in steps of 5 s, which is as often as an executor is asked about a run.
    pub async fn watch_for(&self, seconds: u32) -> Result<()> {
        for _ in 0..seconds / 5 {
            self.jump(5 * SECOND).await?;
        }
        Ok(())
    }

    /// Lets time pass at once, as in an outage.
    pub async fn jump(&self, time: Millis) -> Result<()> {
        self.clock.advance(time);
        self.settle().await
    }

    pub fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        self.http.request(method, format!("{}/api/v1{path}", self.url)).bearer_auth(&self.api_token)
    }

    /// The status, and the body or null.
    pub async fn call(&self, method: Method, path: &str, body: Value) -> Result<(u16, Value)> {
        let request = self.request(method, path);
        let response = if body.is_null() { request } else { request.json(&body) }.send().await?;
        Ok((response.status().as_u16(), response.json().await.unwrap_or_default()))
    }

    pub async fn must(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let (status, reply) = self.call(method, path, body).await?;
        ensure!(status < 300, "{path}: {reply}");
        Ok(reply)
    }

    pub async fn get(&self, path: &str) -> Result<Value> {
        self.must(Method::GET, path, Value::Null).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.must(Method::POST, path, body).await
    }

    /// Creates a job that differs from a plain one by `fields`.
    pub async fn job(&self, name: &str, fields: Value) -> Result<i64> {
        id(&self.post("/jobs", job_body(name, fields)).await?)
    }

    /// Saves the job as the API gives it, but for `fields`.
    pub async fn edit(&self, job: i64, fields: Value) -> Result<(u16, Value)> {
        let path = format!("/jobs/{job}");
        self.call(Method::PUT, &path, merged(self.get(&path).await?, fields)).await
    }

    /// Starts a run, and waits until it has gone as far as it can.
    pub async fn trigger(&self, job: i64) -> Result<i64> {
        self.act(&format!("/jobs/{job}/trigger")).await.and_then(|run| id(&run))
    }

    pub async fn act(&self, path: &str) -> Result<Value> {
        let reply = self.post(path, Value::Null).await?;
        self.settle().await?;
        Ok(reply)
    }

    pub async fn run(&self, run: i64) -> Result<Value> {
        self.get(&format!("/runs/{run}")).await
    }

    /// Checks the run's state, and the code of its reason unless that is empty here.
    pub async fn expect(&self, run: i64, state: &str, code: &str) -> Result<Value> {
        let run = self.run(run).await?;
        let holds = run["state"] == state && (code.is_empty() || run["reason_code"] == code);
        ensure!(holds, "expected {state} for {code:?}, but found {run:#}");
        Ok(run)
    }

    /// For what a code does not tell, such as an executor's own words or who killed the run.
    pub async fn expect_saying(&self, run: i64, state: &str, reason: &str) -> Result<Value> {
        let run = self.run(run).await?;
        let holds = run["state"] == state && text(&run["reason"]).contains(reason);
        ensure!(holds, "expected {state} for {reason:?}, but found {run:#}");
        Ok(run)
    }

    /// Oldest first.
    pub async fn runs_of(&self, job: i64) -> Result<Vec<Value>> {
        let mut runs = items(&self.get(&format!("/runs?job={job}&limit=1000")).await?);
        runs.reverse();
        Ok(runs)
    }

    /// A call as an executor makes it.
    pub async fn xxl(&self, route: &str, token: &str, body: Value) -> Result<Value> {
        let request =
            self.http.post(format!("{}{route}", self.url)).header(wire::TOKEN_HEADER, token);
        Ok(request.body(body.to_string()).send().await?.error_for_status()?.json().await?)
    }

    /// Registered stock executors, in routing order.
    pub async fn executors<const N: usize>(&self) -> Result<[FakeExecutor; N]> {
        let mut executors = Vec::new();
        for _ in 0..N {
            let executor = FakeExecutor::start().await?;
            let reply = self
                .xxl(wire::route::REGISTER, TOKEN, registration(GROUP, &executor.address))
                .await?;
            ensure!(reply["code"] == 200, "{reply}");
            executors.push(executor);
        }
        executors.sort_by(|a, b| a.address.cmp(&b.address));
        executors.try_into().ok().context("there are N")
    }

    pub async fn native_executor(&self) -> Result<FakeExecutor> {
        let executor = FakeExecutor::start().await?;
        let mut body = registration(GROUP, &executor.address);
        body["belfry"] =
            json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": executor.address});
        let reply = self.xxl(wire::route::REGISTER, TOKEN, body).await?;
        ensure!(reply["code"] == 200, "{reply}");
        Ok(executor)
    }

    /// Sends a stock executor's result.
    pub async fn finish(&self, attempt: i64, code: i32, message: &str) -> Result<()> {
        let result = json!([{"logId": attempt, "handleCode": code, "handleMsg": message}]);
        let reply = self.xxl(wire::route::CALLBACK, TOKEN, result).await?;
        ensure!(reply["code"] == 200, "{reply}");
        self.settle().await
    }
}

pub fn registration(app: &str, address: &str) -> Value {
    json!({"registryGroup": "EXECUTOR", "registryKey": app, "registryValue": address})
}

pub fn job_body(name: &str, fields: Value) -> Value {
    merged(
        json!({"group": GROUP, "name": name, "task": {"type": "handler", "name": "work"}}),
        fields,
    )
}

fn merged(mut object: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().into_iter().flatten() {
        object[name] = value.clone();
    }
    object
}

pub fn every(seconds: u32) -> Value {
    json!({"type": "fixed_rate", "seconds": seconds})
}

pub fn id(object: &Value) -> Result<i64> {
    object["id"].as_i64().with_context(|| format!("no id in {object}"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(list: &Value) -> Vec<Value> {
    list["items"].as_array().cloned().unwrap_or_default()
}

/// One field of each object, as a JSON array.
pub fn each(objects: &[Value], field: &str) -> Value {
    objects.iter().map(|object| object[field].clone()).collect()
}
