//! One process of the application, and the calls to it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use belfry_common::client::{CallError, Client, Peer, json};
use belfry_common::native::AttemptKey;
use belfry_common::stock::{self, Library};
use belfry_common::wire::{JobRequest, LogDate, LogPage, LogRequest, Reply, Trigger, route};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::sync::{Notify, RwLock};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Bridge;

const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
const TIMEOUT: Duration = Duration::from_secs(30);
/// Java closes its port first, and then stops its jobs and reports them.
const LAST_RESULTS: Duration = Duration::from_secs(1);

/// The inner error is what the application said.
pub type Answer<T = ()> = Result<Result<T, String>, CallError>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registered {
    pub address: String,
    pub library: Library,
}

pub struct Application {
    pub registered: Registered,
    /// Its port has closed.
    pub closed: CancellationToken,
    /// Its connection broke, and yet its port is open. It may be another process by now.
    pub reconnected: Notify,
    /// Held for reading while it waits for the reply to its deregistration, and so still lives.
    pub farewell: RwLock<()>,
    client: Client,
    app: String,
    token: String,
    /// It speaks XXL-JOB 3.5's dialect.
    wants_trigger_route: AtomicBool,
}

impl Application {
    pub fn new(bridge: &Bridge, registered: Registered) -> Self {
        let (closed, reconnected, farewell, wants_trigger_route) = Default::default();
        let (client, app, token) =
            (bridge.client.clone(), bridge.app.clone(), bridge.token.clone());
        Self { registered, closed, reconnected, farewell, client, app, token, wants_trigger_route }
    }

    /// Resolves once no more results are to be expected from it.
    pub async fn ended(&self) {
        self.closed.cancelled().await;
        drop(self.farewell.write().await);
        sleep(LAST_RESULTS).await;
    }

    async fn post<R: DeserializeOwned>(
        &self,
        route: &str,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<R, CallError> {
        let peer = Peer { address: &self.registered.address, app: &self.app, token: &self.token };
        self.client.post(peer, route, body, timeout).await
    }

    async fn ask(&self, route: &str, body: Vec<u8>, timeout: Duration) -> Answer {
        Ok(self.post::<Reply<IgnoredAny>>(route, body, timeout).await?.into_result().map(drop))
    }

    pub async fn beat(&self) -> Answer {
        self.ask(route::BEAT, Vec::new(), PROBE_TIMEOUT).await
    }

    /// An error inside means that it is busy with the job.
    pub async fn idle_beat(&self, job_id: i32) -> Answer {
        self.ask(route::IDLE_BEAT, json(&JobRequest { job_id }), PROBE_TIMEOUT).await
    }

    pub async fn kill(&self, job_id: i32) -> Answer {
        self.ask(route::KILL, json(&JobRequest { job_id }), TIMEOUT).await
    }

    pub async fn trigger(&self, trigger: &Trigger) -> Answer {
        let is_renamed = self.wants_trigger_route.load(Ordering::Relaxed);
        match self.trigger_by(is_renamed, trigger).await {
            Ok(Err(refusal)) if stock::refuses_route(&refusal) => {
                self.wants_trigger_route.store(!is_renamed, Ordering::Relaxed);
                self.trigger_by(!is_renamed, trigger).await
            }
            answer => answer,
        }
    }

    async fn trigger_by(&self, is_renamed: bool, trigger: &Trigger) -> Answer {
        let route = if is_renamed { route::TRIGGER } else { route::RUN };
        let reply: Box<RawValue> = self.post(route, trigger.to_json(), TIMEOUT).await?;
        stock::read_trigger_reply(&reply).map_err(|error| CallError::Unreadable(error.to_string()))
    }

    pub async fn log(&self, key: AttemptKey, from_line_num: i64) -> Answer<LogPage> {
        let date = LogDate::new(key.log_date_time);
        let request = LogRequest { log_id: key.log_id, date, from_line_num, job_id: None };
        let reply: Reply<LogPage> = self.post(route::LOG, json(&request), TIMEOUT).await?;
        Ok(reply.into_result().map(Option::unwrap_or_default))
    }
}
