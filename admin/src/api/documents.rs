//! Jobs as code: `/export` and `/apply`.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde::de::IgnoredAny;
use utoipa_axum::routes;

use super::extract::{Body, Caller, TextBody};
use super::query::{OfGroup, Params, parameters};
use super::{Answer, App, Routes};
use crate::base::input;
use crate::job_files::document::{Changes, Document, MAX_BYTES, MAX_VALUES};
use crate::job_files::documents::{self, Options};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(export)).routes(routes!(apply))
}

#[derive(Deserialize)]
struct Outline {
    jobs: Vec<IgnoredAny>,
}

parameters!(Manner {
    /// Says what would change, and stores nothing.
    dry_run: bool,
    /// Deletes the jobs that were applied before and that the document lacks, in the groups that it names.
    prune: bool,
    /// A job that is paused stays so.
    keep_paused: bool,
    /// The jobs do not count as coming from a file, so a later `prune` spares them.
    one_off: bool,
});

/// Read groups, calendars and jobs as one document, without secrets
#[utoipa::path(get, path = "/export", params(OfGroup), responses((status = 200, body = Document)))]
async fn export(
    State(node): App,
    Caller(actor): Caller,
    Params(OfGroup { group }): Params<OfGroup>,
) -> Answer<Json<Document>> {
    Ok(Json(documents::export(&node, &actor, group.as_deref()).await?))
}

/// Check a whole document, and then change all or nothing
#[utoipa::path(post, path = "/apply", params(Manner), request_body = Document,
    responses((status = 200, body = Changes)))]
async fn apply(
    State(node): App,
    Caller(actor): Caller,
    Params(manner): Params<Manner>,
    TextBody(text): TextBody<MAX_BYTES>,
) -> Answer<Json<Changes>> {
    let options = Options {
        dry_run: manner.dry_run.unwrap_or_default(),
        prune: manner.prune.unwrap_or_default(),
        keep_paused: manner.keep_paused.unwrap_or_default(),
        one_off: manner.one_off.unwrap_or_default(),
    };
    // Counted before they are parsed, which takes far more memory.
    if let Ok(Outline { jobs }) = serde_json::from_str(input::trim(&text)) {
        documents::check_job_count(jobs.len())?;
    }
    let document = Body::read(&text, MAX_VALUES)?.parse(&[])?;
    drop(text);
    Ok(Json(documents::apply(&node, &actor, document, options).await?))
}
