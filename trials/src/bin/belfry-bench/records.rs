//! What Belfry has recorded for its due times.

use std::ops::{Range, RangeInclusive};

use anyhow::Result;
use belfry_trials::api::{Api, Run};
use belfry_trials::database::Database;
use jiff::Timestamp;

/// A run, whose id is also that of its only attempt.
pub struct Record {
    pub id: i64,
    pub job: i64,
    /// The due times that it answers.
    pub seconds: RangeInclusive<i64>,
    pub has_succeeded: bool,
}

pub async fn from_api(api: &Api, seconds: Range<i64>) -> Result<Vec<Record>> {
    let [from, until] = [seconds.start, seconds.end].map(Timestamp::from_second);
    let runs: Vec<Run> = api.list(&format!("/runs?from={}&until={}", from?, until?)).await?;
    let record = |run: &Run| {
        let last = run.missed.as_ref().map_or(run.due_at, |missed| missed.last_due_at);
        let seconds = run.due_at.as_second()..=last.as_second();
        Record { id: run.id, job: run.job_id, seconds, has_succeeded: run.has_succeeded() }
    };
    Ok(runs.iter().map(record).collect())
}

/// For millions of runs, which the API would take many minutes to list.
pub async fn from_database(database: &Database, seconds: Range<i64>) -> Result<Vec<Record>> {
    // A plain 1 would not have 64 bits on every database.
    let query = format!(
        "SELECT id, runs.job_id, scheduled_for, COALESCE(last_time, scheduled_for), \
         CASE WHEN state = 'succeeded' THEN id ELSE 0 END \
         FROM runs LEFT JOIN skipped_stretches ON run_id = id \
         WHERE COALESCE(last_time, scheduled_for) >= {}",
        seconds.start * 1_000
    );
    let record = |[id, job, first, last, success]: [i64; 5]| Record {
        id,
        job,
        seconds: first / 1_000..=last / 1_000,
        has_succeeded: success != 0,
    };
    Ok(database.numbers(query).await?.into_iter().map(record).collect())
}
