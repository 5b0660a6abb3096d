//! Looking across runs: how things stand, totals, and failures by their cause.

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::Caller;
use super::query::{OfGroup, Params, parameters};
use super::runs::RunBody;
use super::{Answer, App, List, Routes, optional_time};
use crate::base::time::timestamp;
use crate::base::{JobId, Millis};
use crate::history::errors::{self, ErrorQuery, ErrorView};
use crate::history::run_query::{Grain, Period};
use crate::history::streak::Streak;
use crate::history::{Hits, overview, trends};
use crate::runs::{RunView, run};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(overview)).routes(routes!(trends)).routes(routes!(errors))
}

#[derive(Serialize, ToSchema)]
struct Overview {
    failing_jobs: i64,
    waiting: i64,
    queued: i64,
    running: i64,
    /// The jobs that began to fail most recently.
    failing: Vec<Failures>,
    /// The runs that have been live longest.
    live: Vec<RunBody>,
    next_due: Vec<NextDue>,
}

/// Of one job.
#[derive(Serialize, ToSchema)]
struct Failures {
    count: i64,
    since: Timestamp,
    latest: RunBody,
}

#[derive(Serialize, ToSchema)]
struct NextDue {
    job_id: JobId,
    job: String,
    due_at: Timestamp,
}

/// The ended runs that were fired from `from` until `until`.
#[derive(Serialize, ToSchema)]
struct Totals {
    from: Timestamp,
    until: Timestamp,
    succeeded: i64,
    failed: i64,
    timed_out: i64,
    killed: i64,
    lost: i64,
    skipped: i64,
    /// The geometric mean.
    typical_lateness_ms: Option<Millis>,
    worst_lateness_ms: Option<Millis>,
}

#[derive(Serialize, ToSchema)]
struct ErrorReport {
    /// The most frequent first.
    errors: Vec<ErrorBody>,
    /// Also counts those that are not listed.
    error_count: usize,
    failures: i64,
    /// Set if the period has too many failures to read them all.
    counted_since: Option<Timestamp>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Error)]
struct ErrorBody {
    fingerprint: String,
    pattern: String,
    count: i64,
    first_at: Timestamp,
    last_at: Timestamp,
    job_count: usize,
    /// The jobs that it hit most recently.
    jobs: Vec<Failures>,
}

impl From<trends::Bucket> for Totals {
    fn from(trends::Bucket { from, until, totals }: trends::Bucket) -> Self {
        let [succeeded, failed, timed_out, killed, lost, skipped] = totals.runs;
        Self {
            from: timestamp(from),
            until: timestamp(until),
            succeeded,
            failed,
            timed_out,
            killed,
            lost,
            skipped,
            typical_lateness_ms: totals.typical_lateness(),
            worst_lateness_ms: totals.worst_lateness(),
        }
    }
}

impl From<ErrorView> for ErrorBody {
    fn from(view: ErrorView) -> Self {
        let failures = |(latest, hits): (RunView, Hits)| Failures {
            count: hits.count,
            since: timestamp(hits.first_at),
            latest: latest.into(),
        };
        Self {
            fingerprint: view.fingerprint.to_string(),
            pattern: view.pattern.english(),
            count: view.count,
            first_at: timestamp(view.first_at),
            last_at: timestamp(view.last_at),
            job_count: view.job_count,
            jobs: view.jobs.into_iter().map(failures).collect(),
        }
    }
}

parameters!(Span {
    group: String,
    /// The last 24 hours, or the last 30 days.
    by: Grain,
});

parameters!(ErrorFilter {
    group: String,
    period: Period,
    /// Only this error, with more of its jobs.
    #[param(value_type = Option<String>)]
    fingerprint: i64,
});

/// Say what is failing, what is running and what comes next
#[utoipa::path(get, path = "/overview", params(OfGroup),
    responses((status = 200, body = Overview)))]
async fn overview(
    State(node): App,
    Caller(actor): Caller,
    Params(OfGroup { group }): Params<OfGroup>,
) -> Answer<Json<Overview>> {
    let now = overview::get(&node, &actor, group.as_deref()).await?;
    let count =
        |state| now.live_counts.iter().find(|count| count.0 == state).map_or(0, |count| count.1);
    let failures = |(latest, streak): (RunView, Streak)| Failures {
        count: streak.failures,
        since: timestamp(streak.since),
        latest: latest.into(),
    };
    let next_due = (now.next_due.iter()).map(|(job, at)| NextDue {
        job_id: job.id,
        job: job.spec.path(),
        due_at: timestamp(*at),
    });
    Ok(Json(Overview {
        failing_jobs: now.failing_count,
        waiting: count(run::State::Waiting),
        queued: count(run::State::Queued),
        running: count(run::State::Running),
        next_due: next_due.collect(),
        failing: now.failing.into_iter().map(failures).collect(),
        live: now.live.into_iter().map(Into::into).collect(),
    }))
}

/// Total the outcomes and the lateness by hour or by day
#[utoipa::path(get, path = "/trends", params(Span), responses((status = 200, body = List<Totals>)))]
async fn trends(
    State(node): App,
    Caller(actor): Caller,
    Params(Span { group, by }): Params<Span>,
) -> Answer<Json<List<Totals>>> {
    let buckets = trends::buckets(&node, &actor, group.as_deref(), by.unwrap_or_default()).await?;
    Ok(Json(List::whole(buckets)))
}

/// Group failures by their cause
#[utoipa::path(get, path = "/errors", params(ErrorFilter),
    responses((status = 200, body = ErrorReport)))]
async fn errors(
    State(node): App,
    Caller(actor): Caller,
    Params(filter): Params<ErrorFilter>,
) -> Answer<Json<ErrorReport>> {
    let ErrorFilter { group, period, fingerprint: only } = filter;
    let query = ErrorQuery { group, period: period.unwrap_or_default(), only };
    let report = errors::report(&node, &actor, query).await?;
    Ok(Json(ErrorReport {
        errors: report.errors.into_iter().map(Into::into).collect(),
        error_count: report.error_count,
        failures: report.failures,
        counted_since: optional_time(report.counted_since),
    }))
}
