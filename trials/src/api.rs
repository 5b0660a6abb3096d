//! A client of `/api/v1`. Its types are written from the documentation, not shared with the admin.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use reqwest::{Client, Method};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::process::Program;
use crate::wait;

const PAGE_SIZE: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Run {
    pub id: i64,
    pub job_id: i64,
    pub state: String,
    pub reason: Option<String>,
    pub cause: String,
    pub due_at: Timestamp,
    pub started_at: Option<Timestamp>,
    pub finished_at: Option<Timestamp>,
    pub attempts: Vec<Attempt>,
    pub missed: Option<Missed>,
}

/// Set on a record that answers a stretch of due times, from its own on.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Missed {
    pub last_due_at: Timestamp,
}

impl Run {
    pub fn has_ended(&self) -> bool {
        !matches!(self.state.as_str(), "waiting" | "queued" | "running")
    }

    pub fn has_succeeded(&self) -> bool {
        self.state == "succeeded"
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Attempt {
    pub id: i64,
    pub number: u32,
    pub shard: u32,
    pub executor: Option<String>,
    pub state: String,
    pub message: String,
}

#[derive(Deserialize)]
struct Page<T> {
    items: Vec<T>,
    next: Option<String>,
}

/// An HTTP client for loopback.
pub fn http_client() -> Result<Client> {
    belfry_common::client::install_tls_provider();
    Ok(Client::builder().no_proxy().timeout(wait::PATIENCE).build()?)
}

#[derive(Clone)]
pub struct Api {
    client: Client,
    base: String,
    token: String,
}

impl Api {
    pub fn new(admin_url: &str, token: &str) -> Result<Self> {
        let base = format!("{}/api/v1", admin_url.trim_end_matches('/'));
        Ok(Self { client: http_client()?, base, token: token.to_owned() })
    }

    /// `belfry` with `args`, as a client of this admin.
    pub fn command(&self, args: &[&str]) -> Result<Program> {
        let program = Program::belfry()?.args(args).env("BELFRY_API_TOKEN", &self.token);
        Ok(program.env("BELFRY_URL", self.base.trim_end_matches("/api/v1")))
    }

    /// The reply's text. Any status but a success is an error.
    pub async fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<String> {
        let mut request = self.client.request(method.clone(), format!("{}{path}", self.base));
        if let Some(body) = body {
            request = request.json(body);
        }
        let response = request.bearer_auth(&self.token).send().await?;
        let (status, text) = (response.status(), response.text().await?);
        ensure!(status.is_success(), "{method} {path} answered {status}: {text}");
        Ok(text)
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        parse(&self.call(Method::GET, path, None).await?)
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: &Value) -> Result<T> {
        parse(&self.call(Method::POST, path, Some(body)).await?)
    }

    /// With an `Idempotency-Key`.
    pub async fn post_once(&self, path: &str, key: &str, body: &Value) -> Result<()> {
        let request =
            self.client.post(format!("{}{path}", self.base)).header("idempotency-key", key);
        let response = request.json(body).bearer_auth(&self.token).send().await?;
        ensure!(response.status().is_success(), "POST {path}: {}", response.text().await?);
        Ok(())
    }

    /// Every page of a list.
    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>> {
        let first =
            format!("{path}{}limit={PAGE_SIZE}", if path.contains('?') { '&' } else { '?' });
        let mut page: Page<T> = self.get(&first).await?;
        let mut items = Vec::new();
        loop {
            items.append(&mut page.items);
            let Some(cursor) = page.next else { return Ok(items) };
            page = self.get(&format!("{first}&cursor={cursor}")).await?;
        }
    }

    /// Creates a group whose executors register themselves with `token`.
    pub async fn create_group(&self, app: &str, token: &str) -> Result<()> {
        self.post::<Value>("/groups", &json!({"app": app, "token": token})).await.map(drop)
    }

    /// Waits until the group has `count` executors, and returns their addresses in its order.
    pub async fn executors(&self, app: &str, count: usize) -> Result<Vec<String>> {
        wait::until(&format!("{count} executors in group {app}"), async || {
            let group: Value = self.get(&format!("/groups/{app}")).await?;
            let listed = group["executors"].as_array().context("the group has no list")?;
            let address = |executor: &Value| executor["address"].as_str().map(str::to_owned);
            Ok((listed.len() == count).then(|| listed.iter().filter_map(address).collect()))
        })
        .await
    }

    /// Returns the job's id.
    pub async fn create_job(&self, job: &Value) -> Result<i64> {
        self.post::<Value>("/jobs", job).await?["id"].as_i64().context("the job has no id")
    }

    /// Returns the run's id.
    pub async fn trigger(&self, job: i64) -> Result<i64> {
        Ok(self.post::<Run>(&format!("/jobs/{job}/trigger"), &json!({})).await?.id)
    }

    pub async fn pause(&self, job: i64) -> Result<()> {
        self.call(Method::POST, &format!("/jobs/{job}/pause"), None).await.map(drop)
    }

    pub async fn kill(&self, run: i64) -> Result<()> {
        self.call(Method::POST, &format!("/runs/{run}/kill"), None).await.map(drop)
    }

    pub async fn run(&self, id: i64) -> Result<Run> {
        self.get(&format!("/runs/{id}")).await
    }

    /// Newest first.
    pub async fn runs(&self, job: i64) -> Result<Vec<Run>> {
        self.list(&format!("/runs?job={job}")).await
    }

    pub async fn log(&self, run: i64) -> Result<String> {
        self.call(Method::GET, &format!("/runs/{run}/log"), None).await
    }

    /// Waits until the run is in `state`, and fails at once if it ends in another.
    pub async fn run_in_state(&self, id: i64, state: &str) -> Result<Run> {
        wait::until(&format!("run {id} to be {state}"), async || {
            let run = self.run(id).await?;
            ensure!(run.state == state || !run.has_ended(), "it ended otherwise: {run:#?}");
            Ok((run.state == state).then_some(run))
        })
        .await
    }

    /// Waits for a run of the job that is `wanted`, and returns the oldest such.
    pub async fn run_where(&self, job: i64, wanted: impl Fn(&Run) -> bool) -> Result<Run> {
        let mut runs = Vec::new();
        let found = wait::until(&format!("a certain run of job {job}"), async || {
            runs = self.runs(job).await?;
            Ok(runs.iter().rfind(|run| wanted(run)).cloned())
        })
        .await;
        found.with_context(|| format!("its latest run is {:#?}", runs.first()))
    }

    /// Waits until the run's log contains `text`, and returns the log.
    pub async fn log_with(&self, run: i64, text: &str) -> Result<String> {
        wait::until(&format!("{text:?} in the log of run {run}"), async || {
            Ok(Some(self.log(run).await?).filter(|log| log.contains(text)))
        })
        .await
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).with_context(|| format!("unexpected reply {text}"))
}
