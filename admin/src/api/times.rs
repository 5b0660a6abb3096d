//! Questions about time: a job's coming due times, what it did at some time, and a group's forecast.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Params, parameters};
use super::runs::RunBody;
use super::{Answer, App, List, Routes, optional_time};
use crate::backfills::due_time::Outcome;
use crate::base::time::timestamp;
use crate::base::{JobId, Millis};
use crate::forecast;
use crate::forecast::minutes::{Minute, Overrun};
use crate::history::answers;
use crate::history::answers::verdict::Verdict;
use crate::jobs::job::JobSpec;
use crate::schedules::{self, Coming};
use crate::texts::Text;

const PREVIEWED: usize = 10;
/// How many crowded minutes a forecast names, and how many jobs in each.
const NAMED: usize = 20;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(preview))
        .routes(routes!(preview_draft))
        .routes(routes!(answer))
        .routes(routes!(forecast))
}

#[derive(Serialize, ToSchema)]
#[schema(as = Coming)]
pub struct ComingBody {
    scheduled_for: Timestamp,
    due_at: Timestamp,
    last_due_at: Timestamp,
    count: u64,
    skipped: Option<String>,
    moved: bool,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Answer)]
pub struct AnswerBody {
    at: Timestamp,
    verdict: Verdict,
    explanation: String,
    scheduled_for: Option<Timestamp>,
    due_at: Option<Timestamp>,
    /// How that due time stands, after any repair or backfill.
    state: Option<Outcome>,
    runs: Vec<RunBody>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Forecast)]
pub struct ForecastBody {
    jobs: usize,
    jobs_without_duration: usize,
    crowded: Vec<CrowdBody>,
    overrunning: Vec<OverrunBody>,
    minutes: Vec<MinuteBody>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Minute)]
struct MinuteBody {
    at: Timestamp,
    jobs: usize,
    starts: u64,
    running: f64,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Crowd)]
struct CrowdBody {
    at: Timestamp,
    jobs: usize,
    examples: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Overrun)]
struct OverrunBody {
    job_id: JobId,
    job: String,
    usual_ms: Millis,
    period_ms: Millis,
}

parameters!(Count {
    #[param(minimum = 1, maximum = 1000, default = 10)]
    limit: usize,
});

parameters!(Question {
    /// Without an offset it is in the job's zone.
    #[param(required = true)]
    at: String,
});

impl From<Coming> for ComingBody {
    fn from(Coming { first, last, count, reason }: Coming) -> Self {
        Self {
            scheduled_for: timestamp(first.scheduled_for),
            due_at: timestamp(first.due_at),
            last_due_at: timestamp(last.due_at),
            count,
            skipped: reason.as_ref().map(Text::english),
            moved: first.is_moved(),
        }
    }
}

/// List a job's coming due times
#[utoipa::path(get, path = "/jobs/{id}/preview", params(Count),
    responses((status = 200, body = List<ComingBody>)))]
async fn preview(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    Params(Count { limit }): Params<Count>,
) -> Answer<Json<List<ComingBody>>> {
    let coming = schedules::preview(&node, &actor, id, limit.unwrap_or(PREVIEWED)).await?;
    Ok(Json(List::whole(coming)))
}

/// List the due times of a job that is not saved
#[utoipa::path(post, path = "/preview", params(Count), request_body = JobSpec,
    responses((status = 200, body = List<ComingBody>)))]
async fn preview_draft(
    State(node): App,
    _: Caller,
    Params(Count { limit }): Params<Count>,
    body: Body,
) -> Answer<Json<List<ComingBody>>> {
    let spec = body.parse(super::jobs::READ_ONLY)?;
    Ok(Json(List::whole(schedules::preview_draft(&node, spec, limit.unwrap_or(PREVIEWED)).await?)))
}

/// Say what a job did at some time
#[utoipa::path(get, path = "/jobs/{id}/answer", params(Question),
    responses((status = 200, body = AnswerBody)))]
async fn answer(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<JobId>,
    Params(Question { at }): Params<Question>,
) -> Answer<Json<AnswerBody>> {
    let answers::Answer { at, verdict, explanation, timing, outcome, runs } =
        answers::answer(&node, &actor, id, &at.unwrap_or_default()).await?;
    let runs = runs.into_iter().map(Into::into).collect();
    Ok(Json(AnswerBody {
        at: timestamp(at),
        verdict,
        explanation: explanation.english(),
        scheduled_for: optional_time(timing.map(|timing| timing.scheduled_for)),
        due_at: optional_time(timing.map(|timing| timing.due_at)),
        state: outcome,
        runs,
    }))
}

/// Forecast a group's next 24 hours
#[utoipa::path(get, path = "/groups/{app}/forecast",
    responses((status = 200, body = ForecastBody)))]
async fn forecast(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
) -> Answer<Json<ForecastBody>> {
    let view = forecast::of_group(&node, &actor, &app).await?;
    let path = |job: &JobId| view.jobs[job].spec.path();
    let crowd = |(at, minute): (Millis, &Minute)| CrowdBody {
        at: timestamp(at),
        jobs: minute.jobs.len(),
        examples: minute.jobs.iter().take(NAMED).map(path).collect(),
    };
    let overrun = |&Overrun { job_id, duration, period }| OverrunBody {
        job_id,
        job: path(&job_id),
        usual_ms: duration,
        period_ms: period,
    };
    let minute = |(at, minute): (Millis, &Minute)| MinuteBody {
        at: timestamp(at),
        jobs: minute.jobs.len(),
        starts: minute.starts,
        running: (minute.running * 100.0).round() / 100.0,
    };
    Ok(Json(ForecastBody {
        jobs: view.jobs.len(),
        jobs_without_duration: view.unmeasured,
        crowded: view.forecast.crowded().into_iter().take(NAMED).map(crowd).collect(),
        overrunning: view.forecast.overruns.iter().map(overrun).collect(),
        minutes: view.forecast.by_time().map(minute).collect(),
    }))
}
