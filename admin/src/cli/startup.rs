//! Opening the database, which may take a migration or a wait, while the port says so.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{options, print};
use crate::access::accounts::{self, FIRST_USER};
use crate::api::{self, Problem};
use crate::db::{OpenError, Store};
use crate::node::Settings;
use crate::texts;

const PAUSE: Duration = Duration::from_secs(1);
const OPENING: &str = "the database is being opened or migrated";

/// Meanwhile `/healthz` passes, so that no supervisor ends a long migration, and every other
/// route answers 503. The listener is given back with the store, which has its first user.
pub async fn open_store(
    open: impl AsyncFn() -> Result<Store, OpenError>,
    admin: &options::Admin,
    settings: &Settings,
    listener: TcpListener,
) -> anyhow::Result<(Store, TcpListener)> {
    let socket = listener.into_std()?;
    let (status, stop) = (Arc::new(Mutex::new(OPENING.to_owned())), CancellationToken::new());
    let shown = status.clone();
    let not_ready =
        async move || (StatusCode::SERVICE_UNAVAILABLE, format!("not ready: {}\n", shown.lock()));
    let shown = status.clone();
    let problem = async move || {
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, texts::not_ready(&*shown.lock()))
    };
    let routes = (Router::new().route("/healthz", get(async || "ok\n")))
        .nest(api::BASE, Router::new().fallback(problem))
        .fallback(not_ready);
    let meanwhile = TcpListener::from_std(socket.try_clone()?)?;
    tokio::spawn(belfry_common::server::serve(
        meanwhile,
        settings.tls.clone(),
        routes,
        stop.clone(),
    ));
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
            opened => {
                let store = opened?;
                create_first_user(&store, admin).await?;
                return Ok((store, TcpListener::from_std(socket)?));
            }
        }
    }
}

/// A generated password is printed at once, so that it is not lost to a later failure.
pub async fn create_first_user(store: &Store, admin: &options::Admin) -> anyhow::Result<()> {
    if let Some(password) = accounts::ensure_first_user(store, admin.admin_password()).await? {
        // Nobody reading our output is no reason to stop scheduling.
        let _ = print(format_args!(
            "Sign in as {FIRST_USER} with this password, which is shown only once: {password}"
        ));
    }
    Ok(())
}
