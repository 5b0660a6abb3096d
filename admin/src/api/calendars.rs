//! `/calendars`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key, Raw};
use super::query::{Paging, Params, parameters};
use super::{Answer, App, List, Routes, Versioned, optional_time};
use crate::base::JobId;
use crate::base::time::timestamp;
use crate::base::version::Version;
use crate::calendars::calendar::ical::{Reading, Tally};
use crate::calendars::calendar::{Calendar, CalendarSpec};
use crate::calendars::calendar_changes::{self, Change, JobChanges};
use crate::calendars::{self};
use crate::node::Node;
use crate::texts::Text;

const READ_ONLY: &[&str] = &["runs_out_after", "warnings"];

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list, create))
        .routes(routes!(get, update, delete))
        .routes(routes!(preview))
        .routes(routes!(import))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Calendar)]
pub struct CalendarBody {
    #[serde(flatten)]
    spec: CalendarSpec,
    runs_out_after: Option<Date>,
    warnings: Vec<String>,
}

impl CalendarBody {
    fn of(calendar: &Calendar, node: &Node) -> Self {
        let warnings = Text::all_in_english(calendar.warning(node.now()));
        Self { spec: calendar.spec.clone(), runs_out_after: calendar.known_until(), warnings }
    }

    fn versioned(self) -> Versioned<Self> {
        Versioned(self.spec.version(), self)
    }
}

#[derive(Serialize, ToSchema)]
pub struct Imported {
    calendar: CalendarBody,
    read: Tally,
}

/// List the calendars
#[utoipa::path(get, path = "/calendars", responses((status = 200, body = List<CalendarBody>)))]
async fn list(State(node): App, _: Caller, _: Params<Paging>) -> Answer<Json<List<CalendarBody>>> {
    let items =
        calendars::list(&node).await?.iter().map(|one| CalendarBody::of(one, &node)).collect();
    Ok(Json(List { items, next: None }))
}

/// Read a calendar
#[utoipa::path(get, path = "/calendars/{name}", responses((status = 200, body = CalendarBody)))]
async fn get(
    State(node): App,
    _: Caller,
    Key(name): Key<String>,
) -> Answer<Versioned<CalendarBody>> {
    Ok(CalendarBody::of(&*calendars::get(&node, &name).await?, &node).versioned())
}

/// Create a calendar
#[utoipa::path(post, path = "/calendars", request_body = CalendarSpec,
    responses((status = 201, body = CalendarBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<CalendarBody>)> {
    let calendar = calendars::create(&node, &actor, body.parse(READ_ONLY)?).await?;
    Ok((StatusCode::CREATED, CalendarBody::of(&calendar, &node).versioned()))
}

/// Replace a calendar
#[utoipa::path(put, path = "/calendars/{name}", request_body = CalendarSpec,
    responses((status = 200, body = CalendarBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
    body: Body,
) -> Answer<Versioned<CalendarBody>> {
    let calendar = calendars::update(&node, &actor, &name, body.parse(READ_ONLY)?).await?;
    Ok(CalendarBody::of(&calendar, &node).versioned())
}

#[derive(Serialize, ToSchema)]
#[schema(as = ChangedJob)]
pub struct ChangedJobBody {
    job_id: JobId,
    job: String,
    /// How many of its coming due times change.
    count: u64,
    /// The first of them, by day.
    changes: Vec<ChangeBody>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ChangedTimes)]
struct ChangeBody {
    scheduled_for: Timestamp,
    count: u64,
    /// When it runs as things are; null if it is skipped.
    before: Option<Timestamp>,
    /// The same with the edit. A time in the past follows the job's misfire policy.
    after: Option<Timestamp>,
}

impl From<JobChanges> for ChangedJobBody {
    fn from(JobChanges { job, count, changes }: JobChanges) -> Self {
        let change = |Change { scheduled_for, count, before, after }| ChangeBody {
            scheduled_for: timestamp(scheduled_for),
            count,
            before: optional_time(before),
            after: optional_time(after),
        };
        let changes = changes.into_iter().map(change).collect();
        Self { job_id: job.id, job: job.spec.path(), count, changes }
    }
}

/// List the coming runs that replacing a calendar would change
#[utoipa::path(post, path = "/calendars/{name}/preview", request_body = CalendarSpec,
    responses((status = 200, body = List<ChangedJobBody>)))]
async fn preview(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
    body: Body,
) -> Answer<Json<List<ChangedJobBody>>> {
    let spec = body.parse(READ_ONLY)?;
    Ok(Json(List::whole(calendar_changes::preview(&node, &actor, &name, spec).await?)))
}

/// Delete a calendar
#[utoipa::path(delete, path = "/calendars/{name}", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
) -> Answer<StatusCode> {
    calendars::delete(&node, &actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

parameters!(Import {
    /// What the file's events stand for.
    r#as: Reading,
});

/// Add the events of an iCalendar file
#[utoipa::path(post, path = "/calendars/{name}/import", params(Import), request_body(content = String, content_type = "text/calendar"),
    responses((status = 200, body = Imported)))]
async fn import(
    State(node): App,
    Caller(actor): Caller,
    Key(name): Key<String>,
    Params(options): Params<Import>,
    Raw(file): Raw,
) -> Answer<Json<Imported>> {
    let reading = options.r#as.unwrap_or_default();
    let (calendar, read) = calendars::import(&node, &actor, &name, file, reading).await?;
    Ok(Json(Imported { calendar: CalendarBody::of(&calendar, &node), read }))
}
