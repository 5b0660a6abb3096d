//! A running admin: its one HTTP port, its duties, and the order in which they stop.

mod client_address;
mod duties;
mod health;
pub mod poller;

use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use belfry_common::outbound;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;
use tracing::Instrument;

use crate::api;
use crate::base::clock::Clock;
use crate::console;
use crate::db::Store;
use crate::encryption::duty::KeyRotator;
use crate::executors::transport::relay;
use crate::logs::archive;
use crate::node::{Node, Settings};
use crate::xxl_job;

/// Each stage of a shutdown gets this long. What it leaves undone, the next admin picks up.
const STAGE_LIMIT: Duration = Duration::from_secs(8);
/// The longest silence in the middle of a request's body.
const BODY_SILENCE: Duration = Duration::from_secs(30);

pub fn router(node: &Arc<Node>) -> Router {
    Router::new()
        .merge(api::router())
        .merge(xxl_job_routes())
        .merge(console::router(node))
        .layer(middleware::from_fn_with_state(node.clone(), refuse_on_newer_schema))
        .merge(health::router())
        .layer(middleware::from_fn(finish_changes))
        .layer(middleware::from_fn_with_state(node.clone(), client_address::find_client))
        .layer(RequestBodyTimeoutLayer::new(BODY_SILENCE))
        .layer(CatchPanicLayer::new())
        .with_state(node.clone())
}

/// What this release reads or writes there could be wrong, so callers must try another admin.
async fn refuse_on_newer_schema(
    State(node): State<Arc<Node>>,
    request: Request,
    next: Next,
) -> Response {
    match node.schema_check.complaint() {
        Some(complaint) => {
            (StatusCode::SERVICE_UNAVAILABLE, complaint.english() + "\n").into_response()
        }
        None => next.run(request).await,
    }
}

/// A client that hangs up must not stop a change between its commit and what it then sends.
async fn finish_changes(request: Request, next: Next) -> Response {
    // A poll must end with its connection, or it would be handed calls that reach nobody.
    if request.method() == Method::GET || request.uri().path().ends_with(outbound::route::POLL) {
        return next.run(request).await;
    }
    let finished = tokio::spawn(next.run(request).in_current_span()).await;
    finished.unwrap_or_else(|_panicked| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

#[derive(Default)]
struct Stage {
    stop: CancellationToken,
    tasks: TaskTracker,
}

impl Stage {
    async fn end(&self, name: &str) {
        self.stop.cancel();
        self.tasks.close();
        if timeout(STAGE_LIMIT, self.tasks.wait()).await.is_err() {
            tracing::warn!(stage = name, "stopping without waiting any longer");
        }
    }
}

pub struct Server {
    pub node: Arc<Node>,
    duties: Stage,
    http: Stage,
    recorder: Stage,
    _sole_admin: Option<File>,
}

impl Server {
    /// Serves HTTP and records results. Nothing fires until [`Self::start_duties`].
    pub async fn start(
        settings: Settings,
        store: Store,
        clock: Arc<dyn Clock>,
        listener: TcpListener,
    ) -> anyhow::Result<Self> {
        let _sole_admin = lock_sqlite(&store)?;
        let (node, inbox) =
            Node::new(settings, store, clock).context("cannot make an HTTP client")?;
        KeyRotator::default().catch_up(&node).await.context("cannot check the key for secrets")?;
        crate::holds::hold_after_restore(&node, node.settings.starts_held).await?;
        let (http, recorder) = (Stage::default(), Stage::default());

        let (recording, stop) = (node.clone(), recorder.stop.clone());
        recorder.tasks.spawn(async move {
            crate::runs::duties::complete::run(&recording, inbox, &stop).await
        });

        if node.store.file().is_none() {
            let (node, stop) = (node.clone(), recorder.stop.clone());
            recorder.tasks.spawn(async move {
                stop.run_until_cancelled(relay::run(&node.mailboxes, &node.live_store)).await
            });
        }
        recorder.tasks.spawn(archive::writer::run(node.clone(), recorder.stop.clone()));
        let (tls, stop) = (node.settings.tls.clone(), http.stop.clone());
        http.tasks.spawn(belfry_common::server::serve(listener, tls, router(&node), stop));
        Ok(Self { node, duties: Stage::default(), http, recorder, _sole_admin })
    }

    pub fn start_duties(&self) {
        duties::spawn(&self.node, &self.duties.tasks, &self.duties.stop);
    }

    /// Stops firing, but still takes results.
    pub async fn stop_duties(&self) {
        self.duties.end("duties").await;
    }

    pub async fn shutdown(self) {
        self.stop_duties().await;
        self.node.mailboxes.close();
        self.http.end("http").await;
        // Recording a result can send a child or a retry, whose reply must be recorded in turn.
        let _ = timeout(STAGE_LIMIT, self.node.dispatcher.settled()).await;
        self.recorder.end("recorder").await;
        let _ = timeout(STAGE_LIMIT, self.node.store.close()).await;
    }
}

/// SQLite's one writer is in this process, so a second admin would only fight it for the file.
fn lock_sqlite(store: &Store) -> anyhow::Result<Option<File>> {
    let Some(path) = store.file() else { return Ok(None) };
    // By its real path, so that a link to the file is refused too.
    let lock_path = path.canonicalize()?.with_added_extension("admin-lock");
    let lock = File::create(&lock_path)
        .with_context(|| format!("cannot create {}", lock_path.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(std::fs::TryLockError::WouldBlock) => bail!(
            "another admin is already using {}; several admins need PostgreSQL or MySQL",
            path.display()
        ),
        Err(error) => Err(error).with_context(|| format!("cannot lock {}", lock_path.display())),
    }
}

/// Each is served at the root, and under XXL-JOB's usual context path.
fn xxl_job_routes() -> Router<Arc<Node>> {
    let routes = crate::protocol::router().merge(xxl_job::router());
    routes.clone().nest("/xxl-job-admin", routes)
}
