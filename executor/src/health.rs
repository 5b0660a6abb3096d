//! `/healthz`, `/readyz` and `/metrics` on an executor's own server. They need no token, and
//! name no job.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use belfry_common::METRICS_CONTENT_TYPE;

use crate::engine::Engine;

pub fn router(engine: &Arc<Engine>) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/drained", get(drained))
        .route("/metrics", get(metrics))
        .with_state(engine.clone())
}

async fn ready(State(engine): State<Arc<Engine>>) -> (StatusCode, String) {
    match engine.why_unready() {
        Some(cause) => (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {cause}\n")),
        None => (StatusCode::OK, "ready\n".into()),
    }
}

/// Answers once a shutdown has left nothing running, for the `preStop` hook of a bridged
/// application. It changes nothing.
async fn drained(State(engine): State<Arc<Engine>>) -> &'static str {
    while !engine.is_draining() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    engine.idle().await;
    "drained\n"
}

async fn metrics(State(engine): State<Arc<Engine>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, METRICS_CONTENT_TYPE)], engine.metrics())
}
