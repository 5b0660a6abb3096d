//! `/logs`.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::Caller;
use super::query::{Params, parameters};
use super::{Answer, App, Routes};
use crate::base::moment::Moment;
use crate::base::time::timestamp;
use crate::base::{AttemptId, JobId, RunId};
use crate::error::DEFAULT_PAGE_SIZE;
use crate::logs::search::{self, Cursor, LogMatch, LogQuery};
use crate::texts::Text;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(find))
}

#[derive(Serialize, ToSchema)]
#[schema(as = LogMatch)]
struct MatchBody {
    run_id: RunId,
    attempt_id: AttemptId,
    job_id: JobId,
    /// `group/name`.
    job: String,
    /// When the attempt was sent.
    sent_at: Timestamp,
    /// From 1.
    line: u32,
    /// The line, or the part of a long one around the match.
    text: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = LogMatches)]
struct MatchesBody {
    items: Vec<MatchBody>,
    /// The `cursor` that continues the search, or null once it is over. A page before that may be empty.
    next: Option<String>,
    /// Up to when it has gone back, while it is not over.
    searched_to: Option<Timestamp>,
    /// What may hold further matches, and could not be searched.
    unreached: Vec<String>,
}

parameters!(Sought {
    /// The text, in any letter case.
    #[param(required = true)]
    q: String,
    group: String,
    /// An id, or `group/name`.
    job: String,
    /// Of attempts that were sent at or after this time or date.
    #[param(value_type = Option<String>)]
    from: Moment,
    /// Up to the end of this day or minute, or before this second.
    #[param(value_type = Option<String>)]
    until: Moment,
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    cursor: Cursor,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: usize,
});

/// Find the lines that hold a text, the latest attempt first
#[utoipa::path(get, path = "/logs/search", params(Sought), responses((status = 200, body = MatchesBody)))]
async fn find(
    State(node): App,
    Caller(actor): Caller,
    Params(sought): Params<Sought>,
) -> Answer<Json<MatchesBody>> {
    let Sought { q, group, job, from, until, cursor, limit } = sought;
    let query = LogQuery { text: q.unwrap_or_default(), group, job, from, until };
    let found =
        search::search(&node, &actor, query, cursor, limit.unwrap_or(DEFAULT_PAGE_SIZE)).await?;
    let item = |LogMatch { position, run_id, job_id, job, text, .. }| MatchBody {
        run_id,
        attempt_id: position.log_id,
        job_id,
        job,
        sent_at: timestamp(position.log_date_time),
        line: position.line,
        text,
    };
    Ok(Json(MatchesBody {
        items: found.items.into_iter().map(item).collect(),
        next: found.next.map(|cursor| cursor.to_string()),
        searched_to: found.next.map(|cursor| timestamp(cursor.0.log_date_time)),
        unreached: Text::all_in_english(found.unreached),
    }))
}
