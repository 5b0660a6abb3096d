//! `/healthz`, `/readyz` and `/metrics`, which need no sign-in.

mod scrape;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;

use crate::db::{Counter, StoreError};
use crate::node::Node;
use crate::texts::Text;

const DATABASE_TIMEOUT: Duration = Duration::from_secs(2);

pub fn router() -> Router<Arc<Node>> {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(scrape::metrics))
}

async fn ready(State(node): State<Arc<Node>>) -> (StatusCode, String) {
    let read = async {
        let mut conn = node.live_store.read().await?;
        node.read_clock(&mut conn).await?;
        let [schema] = conn.counters([Counter::Schema]).await?;
        // It is among the troubles below.
        let _ = node.schema_check.note(schema);
        Ok::<_, StoreError>(())
    };
    let database = match tokio::time::timeout(DATABASE_TIMEOUT, read).await {
        Ok(Ok(())) => None,
        Ok(Err(error)) => Some(format!("the database failed: {error}")),
        Err(_) => Some(format!("the database did not answer in {} s", DATABASE_TIMEOUT.as_secs())),
    };
    let troubles = database.into_iter().chain(Text::all_in_english(node.troubles()));
    match troubles.map(|trouble| format!("not ready: {trouble}\n")).collect::<String>() {
        none if none.is_empty() => {
            let warnings =
                node.warnings().into_iter().map(|text| format!("warning: {}\n", text.english()));
            (StatusCode::OK, ["ready\n".to_owned()].into_iter().chain(warnings).collect())
        }
        lines => (StatusCode::SERVICE_UNAVAILABLE, lines),
    }
}
