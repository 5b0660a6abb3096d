//! An executor, stock or native, that runs nothing: it notes what it is sent, and answers as it is told to.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use belfry_common::native;
use belfry_common::wire::{self, Trigger};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

#[derive(Default)]
pub struct Script {
    pub triggers: Vec<Trigger>,
    pub kills: usize,
    pub beats: usize,
    pub status_calls: usize,
    /// It takes this long over each answer.
    pub delay: Duration,
    /// It answers each kill with a 500.
    pub refuses_kills: bool,
    /// It closes the connection on a kill, and does nothing.
    pub drops_kills: bool,
    /// Its replies about attempts have no data.
    pub gives_no_status: bool,
    pub last_token: String,
    pub busy: bool,
    /// Its answer to triggers, instead of accepting them.
    pub refusal: Option<Value>,
    pub log: Vec<String>,
    /// It tells the length of its log, as a native executor does.
    pub counts_lines: bool,
    /// It also tells that retention has removed some of those lines.
    pub has_gaps: bool,
    /// How many more pages of its log it gives before it fails.
    pub pages_left: Option<usize>,
    /// It takes each trigger, but what comes back is no reply.
    pub loses_replies: bool,
    /// It refuses every call, as another application at its address would.
    pub is_a_stranger: bool,
    /// It refuses every other.
    pub only_token: Option<&'static str>,
    /// It answers nothing while this is held.
    pub gate: Arc<tokio::sync::RwLock<()>>,
    /// What it says of every attempt, as a native executor. By default, that it is running.
    pub phase: Option<&'static str>,
}

pub struct FakeExecutor {
    pub address: String,
    script: Arc<Mutex<Script>>,
    serving: JoinHandle<std::io::Result<()>>,
    alive: DropGuard,
}

impl FakeExecutor {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = format!("http://{}/", listener.local_addr()?);
        let (script, stop) = (Arc::default(), CancellationToken::new());
        let routes = axum::Router::new().fallback(answer).with_state(Arc::clone(&script));
        let serving =
            axum::serve(listener, routes).with_graceful_shutdown(stop.clone().cancelled_owned());
        Ok(Self {
            address,
            script,
            serving: tokio::spawn(serving.into_future()),
            alive: stop.drop_guard(),
        })
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock()
    }

    /// The attempts that it was sent, in order.
    pub fn received(&self) -> Vec<i64> {
        self.script().triggers.iter().map(|trigger| trigger.log_id).collect()
    }

    pub fn last_trigger(&self) -> Result<Trigger> {
        self.script().triggers.last().cloned().context("it was sent nothing")
    }

    /// Stops listening without leaving its group. Returns its address.
    pub async fn crash(self) -> Result<String> {
        drop(self.alive);
        self.serving.await??;
        Ok(self.address)
    }
}

async fn answer(
    State(script): State<Arc<Mutex<Script>>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> ([(&'static str, &'static str); 1], Json<Value>) {
    let gate = script.lock().gate.clone();
    let _open = gate.read().await;
    let delay = script.lock().delay;
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    let mut script = script.lock();
    script.beats += usize::from(uri.path() == wire::route::BEAT);
    script.status_calls += usize::from(uri.path() == native::route::STATUS);
    let token =
        headers.get(wire::TOKEN_HEADER).map(|value| String::from_utf8_lossy(value.as_bytes()));
    script.last_token = token.unwrap_or_default().into_owned();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let ok = json!({"code": 200});
    let reply = match uri.path() {
        _ if script.is_a_stranger
            || script.only_token.is_some_and(|own| own != script.last_token) =>
        {
            json!({"code": 500, "msg": "wrong token"})
        }
        wire::route::IDLE_BEAT if script.busy => json!({"code": 500, "msg": "busy"}),
        wire::route::BEAT | wire::route::IDLE_BEAT => ok,
        wire::route::RUN => {
            script.triggers.extend(serde_json::from_value::<Trigger>(body));
            script.refusal.clone().unwrap_or(ok)
        }
        native::route::RUN => {
            let triggers: Vec<Trigger> =
                serde_json::from_value(body["triggers"].clone()).unwrap_or_default();
            let verdicts = vec![json!({"verdict": "accepted"}); triggers.len()];
            script.triggers.extend(triggers);
            json!({"code": 200, "data": verdicts})
        }
        native::route::STATUS if script.gives_no_status => ok,
        native::route::STATUS => {
            let mut statuses = body.as_array().cloned().unwrap_or_default();
            statuses.iter_mut().for_each(|key| {
                key["phase"] = script.phase.unwrap_or("running").into();
                if script.phase == Some("running") {
                    key["startedAt"] = key["logDateTime"].clone();
                }
            });
            json!({"code": 200, "data": statuses})
        }
        wire::route::KILL if script.drops_kills => std::panic::resume_unwind(Box::new(())),
        wire::route::KILL | native::route::KILL => {
            script.kills += 1;
            if script.refuses_kills { json!({"code": 500, "msg": "cannot kill"}) } else { ok }
        }
        wire::route::LOG if script.pages_left == Some(0) => json!({"code": 500, "msg": "no log"}),
        wire::route::LOG => {
            script.pages_left = script.pages_left.map(|pages| pages - 1);
            let extent = script
                .counts_lines
                .then(|| json!({"lines": script.log.len(), "hasGaps": script.has_gaps}));
            let from = body["fromLineNum"].as_u64().unwrap_or(1) as usize;
            let page: Vec<_> = script.log.iter().skip(from - 1).take(1_000).cloned().collect();
            let to = from + page.len() - 1;
            json!({"code": 200, "content": {"fromLineNum": from, "toLineNum": to, "logContent": page.join("\n"), "belfry": extent}})
        }
        path => json!({"code": 500, "msg": format!("uri-mapping({path}) not found")}),
    };
    let is_trigger = [wire::route::RUN, native::route::RUN].contains(&uri.path());
    let reply = if is_trigger && script.loses_replies { json!("502 Bad Gateway") } else { reply };
    // A kept connection could outlive `crash`, and make the next trigger a doubtful one.
    ([("connection", "close")], Json(reply))
}
