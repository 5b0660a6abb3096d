//! A job's revisions.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Caller, Key};
use super::jobs::JobBody;
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, Versioned};
use crate::base::JobId;
use crate::base::time::timestamp;
use crate::jobs::job::JobSpec;
use crate::jobs::{self, RevisionKind, RevisionNote, revisions};

type Numbers = Key<(JobId, i64)>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list))
        .routes(routes!(get))
        .routes(routes!(revert))
        .routes(routes!(roll_back_script))
}

#[derive(Serialize, ToSchema)]
#[schema(as = RevisionNote)]
struct NoteBody {
    revision: i64,
    author: String,
    remark: String,
    saved_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
struct Revision {
    #[serde(flatten)]
    note: NoteBody,
    job: JobSpec,
}

impl From<RevisionNote> for NoteBody {
    fn from(RevisionNote { revision, author, remark, saved_at }: RevisionNote) -> Self {
        Self { revision, author, remark: remark.english(), saved_at: timestamp(saved_at) }
    }
}

/// List a job's revisions, newest first
#[utoipa::path(get, path = "/jobs/{id}/revisions", params(Paging),
    responses((status = 200, body = List<NoteBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    Params(Paging { cursor, limit }): Params<Paging>,
) -> Answer<Json<List<NoteBody>>> {
    Ok(Json(List::of(revisions::list(&node, &actor, id, RevisionKind::Any, cursor, limit).await?)))
}

/// Read a revision
#[utoipa::path(get, path = "/jobs/{id}/revisions/{revision}",
    responses((status = 200, body = Revision)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key((id, number)): Numbers,
) -> Answer<Json<Revision>> {
    let revisions::Revision { job, note } = revisions::require(&node, &actor, id, number).await?;
    Ok(Json(Revision { note: note.into(), job: job.spec }))
}

/// Save a revision as a new one; a paused job stays paused
#[utoipa::path(post, path = "/jobs/{id}/revisions/{revision}/revert",
    responses((status = 200, body = JobBody)))]
async fn revert(
    State(node): App,
    Caller(actor): Caller,
    Key((id, to)): Numbers,
) -> Answer<Versioned<JobBody>> {
    let current = jobs::get(&node, &actor, id).await?.job.revision;
    Ok(revisions::revert(&node, &actor, id, to, current).await?.into())
}

/// Save a revision's script alone as a new revision
#[utoipa::path(post, path = "/jobs/{id}/revisions/{revision}/roll-back-script",
    responses((status = 200, body = JobBody)))]
async fn roll_back_script(
    State(node): App,
    Caller(actor): Caller,
    Key((id, to)): Numbers,
) -> Answer<Versioned<JobBody>> {
    let current = jobs::get(&node, &actor, id).await?.job.revision;
    Ok(revisions::roll_back_script(&node, &actor, id, to, current).await?.into())
}
