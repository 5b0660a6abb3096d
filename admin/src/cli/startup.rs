//! Opening the database, which may take a migration or a wait, while the port says so.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::listener;
use crate::node::Settings;
use crate::store::{OpenError, Store};

const PAUSE: Duration = Duration::from_secs(1);
const OPENING: &str = "the database is being opened or migrated";

/// Meanwhile `/healthz` passes, so that no supervisor ends a long migration, and every other
/// route answers 503. The listener is given back with the store.
pub async fn open_store(
    open: impl AsyncFn() -> Result<Store, OpenError>,
    settings: &Settings,
    listener: TcpListener,
) -> anyhow::Result<(Store, TcpListener)> {
    let socket = listener.into_std()?;
    let (status, stop) = (Arc::new(Mutex::new(OPENING.to_owned())), CancellationToken::new());
    let shown = status.clone();
    let not_ready =
        async move || (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {}\n", shown.lock()));
    let routes = Router::new().route("/healthz", get(async || "ok\n")).fallback(not_ready);
    let meanwhile = TcpListener::from_std(socket.try_clone()?)?;
    tokio::spawn(listener::serve(meanwhile, settings.tls.clone(), routes, stop.clone()));
    let _stop_serving = stop.drop_guard();
    loop {
        match open().await {
            Err(error) if error.is_temporary() => {
                let reason = error.to_string();
                if std::mem::replace(&mut *status.lock(), reason.clone()) != reason {
                    tracing::warn!("waiting: {reason}");
                }
                tokio::time::sleep(PAUSE).await;
            }
            opened => return Ok((opened?, TcpListener::from_std(socket)?)),
        }
    }
}
