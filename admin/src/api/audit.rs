//! `/audit`.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::Caller;
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes};
use crate::audit::event::{Action, AuditEvent, Entry};
use crate::audit::{self, AuditFilter};
use crate::base::time::timestamp;
use crate::base::{JobId, RunId};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list))
}

#[derive(Serialize, ToSchema)]
struct AuditEntry {
    id: i64,
    at: Timestamp,
    actor: String,
    action: Action,
    /// The name of the job, group, user or token, as it was then.
    subject: String,
    job_id: Option<JobId>,
    revision: Option<i64>,
    run_id: Option<RunId>,
    detail: String,
}

impl From<Entry> for AuditEntry {
    fn from(Entry { id, at, actor, audit_event }: Entry) -> Self {
        let AuditEvent { action, subject, job_id, revision, run_id, detail, .. } = audit_event;
        Self {
            id,
            at: timestamp(at),
            actor,
            action,
            subject,
            job_id,
            revision,
            run_id,
            detail: detail.english(),
        }
    }
}

parameters!(Filter { user: String, action: Action, group: String, job: JobId });

/// Read the audit log, newest first
#[utoipa::path(get, path = "/audit", params(Filter, Paging),
    responses((status = 200, body = List<AuditEntry>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Params((filter, Paging { cursor, limit })): Params<(Filter, Paging)>,
) -> Answer<Json<List<AuditEntry>>> {
    let Filter { user, action, group, job } = filter;
    let filter = AuditFilter { actor: user, action, job_id: job, ..AuditFilter::default() };
    Ok(Json(List::of(audit::list(&node, &actor, filter, group.as_deref(), cursor, limit).await?)))
}
