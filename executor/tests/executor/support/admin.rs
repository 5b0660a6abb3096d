//! A mock admin that records what it is told.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, Uri};
use axum::{Json, Router};
use belfry_common::native::Outcome;
use belfry_common::wire::{self, Callback, Reply, route};
use parking_lot::Mutex;
use serde_json::Value;

use super::{APP, TOKEN, serve, until};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Mood {
    #[default]
    Willing,
    Refusing,
    Hanging,
    /// Takes results only as XXL-JOB 3.5 does.
    WantsWrapped,
}

#[derive(Default)]
struct Heard {
    mood: Mood,
    accepted: Vec<(String, Value)>,
    results: Vec<Callback>,
    refused: Vec<String>,
}

#[derive(Clone)]
pub struct Admin {
    pub url: String,
    heard: Arc<Mutex<Heard>>,
}

impl Admin {
    pub async fn start() -> Self {
        let heard = Arc::<Mutex<Heard>>::default();
        Self { url: serve(Router::new().fallback(hear).with_state(heard.clone())).await, heard }
    }

    pub fn set_mood(&self, mood: Mood) {
        self.heard.lock().mood = mood;
    }

    /// The bodies that it accepted on a route.
    pub fn calls(&self, route: &str) -> Vec<Value> {
        let heard = self.heard.lock();
        heard.accepted.iter().filter(|call| call.0 == route).map(|call| call.1.clone()).collect()
    }

    pub async fn first_call(&self, route: &str) -> Value {
        until(route, async || self.calls(route).into_iter().next()).await
    }

    pub async fn has_refused(&self, route: &str, times: usize) {
        let count = || self.heard.lock().refused.iter().filter(|path| *path == route).count();
        until("refusals", async || (count() >= times).then_some(())).await;
    }

    pub async fn results(&self, count: usize) -> Vec<Callback> {
        let all = || Some(self.heard.lock()).filter(|heard| heard.results.len() >= count);
        until("all results", async || all().map(|heard| heard.results.clone())).await
    }

    pub fn has_result(&self, log_id: i64) -> Option<Callback> {
        self.heard.lock().results.iter().find(|result| result.log_id == log_id).cloned()
    }

    pub async fn result(&self, log_id: i64) -> Callback {
        until(&format!("the result of {log_id}"), async || self.has_result(log_id)).await
    }

    /// Waits for a result, and checks its outcome and a part of its message.
    pub async fn expect(&self, log_id: i64, outcome: Outcome, part: &str) -> Callback {
        let result = self.result(log_id).await;
        assert_eq!(result.belfry.unwrap().outcome, outcome, "{result:?}");
        assert!(result.clone().into_message().contains(part), "{part:?} in {result:?}");
        result
    }
}

async fn hear(
    State(heard): State<Arc<Mutex<Heard>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Json<Reply> {
    assert_eq!(headers[wire::TOKEN_HEADER], TOKEN);
    assert_eq!(headers[wire::APP_HEADER], APP);
    let (mood, path) = (heard.lock().mood, uri.path().to_owned());
    if mood == Mood::Hanging {
        std::future::pending::<()>().await;
    }
    let mut heard = heard.lock();
    let is_callback = path == route::CALLBACK;
    if mood == Mood::Refusing || is_callback && body.is_array() == (mood == Mood::WantsWrapped) {
        heard.refused.push(path);
        return Json(Reply::failure("not now"));
    }
    if is_callback {
        let results: Vec<_> = wire::read_callbacks(&body.to_string()).unwrap().collect();
        heard.results.extend(results.into_iter().map(Result::unwrap));
    }
    heard.accepted.push((path, body));
    Json(Reply::ok())
}
