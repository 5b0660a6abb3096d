//! Executors that speak only XXL-JOB's protocol, and whose every run ends at once.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use axum::extract::State;
use axum::routing::post;
use axum::serve::ListenerExt;
use axum::{Json, Router};
use belfry_trials::api::http_client;
use belfry_trials::cluster::GROUP;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio::time::sleep;

const HEARTBEAT: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
const LARGEST_BATCH: usize = 1_000;
const OK: u32 = 200;
const FAILED: u32 = 500;
/// The params of a job that fails.
pub const FAILING: &str = "fail";

#[derive(Debug, Clone, Copy)]
pub struct Arrival {
    pub job: i64,
    pub attempt: i64,
    /// Its `logDateTime`.
    pub dated: i64,
    pub at: Timestamp,
}

/// In the order of their arrival.
pub type Arrivals = Arc<Mutex<Vec<Arrival>>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trigger {
    job_id: i64,
    log_id: i64,
    log_date_time: i64,
    #[serde(default)]
    executor_params: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Callback {
    log_id: i64,
    log_date_tim: i64,
    handle_code: u32,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    code: u32,
    msg: Option<String>,
}

pub struct Fleet {
    pub addresses: Vec<String>,
    links: JoinSet<()>,
    _servers: JoinSet<()>,
}

impl Fleet {
    /// They take turns over the admins, and send their results once in each `pause`.
    pub async fn start(
        count: usize,
        (admin_urls, pause): (&[String], Duration),
        token: &str,
        arrivals: &Arrivals,
    ) -> Result<Self> {
        let (mut links, mut servers) = (JoinSet::new(), JoinSet::new());
        let mut addresses = Vec::new();
        for admin_url in admin_urls.iter().cycle().take(count) {
            let listener = TcpListener::bind("127.0.0.1:0").await?;
            let link =
                Link { client: http_client()?, admin: admin_url.into(), token: token.into() };
            let (results, unsent) = unbounded_channel();
            let address = format!("http://{}/", listener.local_addr()?);
            links.spawn(link.clone().keep_registered(address.clone()));
            addresses.push(address);
            links.spawn(link.send_results(unsent, pause));
            servers.spawn(serve(listener, arrivals.clone(), results));
        }
        Ok(Self { addresses, links, _servers: servers })
    }

    /// Stops calling the admin, but still takes triggers.
    pub async fn fall_silent(&mut self) {
        self.links.shutdown().await;
    }
}

async fn serve(listener: TcpListener, arrivals: Arrivals, results: UnboundedSender<Callback>) {
    let router = Router::new()
        .route("/run", post(accept))
        .route("/beat", post(agree))
        .route("/idleBeat", post(agree))
        .with_state((arrivals, results));
    let listener = listener.tap_io(|stream| {
        let _closed_already = stream.set_nodelay(true);
    });
    if let Err(error) = axum::serve(listener, router).await {
        eprintln!("a mock executor stopped: {error}");
    }
}

async fn accept(
    State((arrivals, results)): State<(Arrivals, UnboundedSender<Callback>)>,
    Json(Trigger { job_id, log_id, log_date_time, executor_params }): Json<Trigger>,
) -> Json<Reply> {
    arrivals.lock().push(Arrival {
        job: job_id,
        attempt: log_id,
        dated: log_date_time,
        at: Timestamp::now(),
    });
    let handle_code = if executor_params.as_deref() == Some(FAILING) { FAILED } else { OK };
    let _stopping = results.send(Callback { log_id, log_date_tim: log_date_time, handle_code });
    agree().await
}

async fn agree() -> Json<Reply> {
    Json(Reply { code: OK, msg: None })
}

#[derive(Clone)]
struct Link {
    client: reqwest::Client,
    admin: String,
    token: String,
}

impl Link {
    async fn keep_registered(self, address: String) {
        let registration = serde_json::json!({
            "registryGroup": "EXECUTOR",
            "registryKey": GROUP,
            "registryValue": address,
        });
        loop {
            self.deliver("registry", &registration).await;
            sleep(HEARTBEAT).await;
        }
    }

    /// Without a `pause`, as in the Java executor, a batch is what gathered while the last one was being sent.
    async fn send_results(self, mut unsent: UnboundedReceiver<Callback>, pause: Duration) {
        let mut batch = Vec::new();
        while unsent.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
            if !pause.is_zero() {
                sleep(pause).await;
                batch.extend(std::iter::from_fn(|| unsent.try_recv().ok()));
            }
            self.deliver("callback", &batch).await;
            batch.clear();
        }
    }

    async fn deliver(&self, route: &str, body: &impl Serialize) {
        while let Err(error) = self.post(route, body).await {
            eprintln!("/api/{route} failed, and is tried again: {error:#}");
            sleep(RETRY_PAUSE).await;
        }
    }

    async fn post(&self, route: &str, body: &impl Serialize) -> Result<()> {
        let request = self.client.post(format!("{}/api/{route}", self.admin)).json(body);
        let response = request.header("XXL-JOB-ACCESS-TOKEN", &self.token).send().await?;
        let reply: Reply = response.error_for_status()?.json().await?;
        ensure!(reply.code == OK, "{}", reply.msg.unwrap_or_default());
        Ok(())
    }
}
