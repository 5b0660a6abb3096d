//! Failures, grouped by what caused them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Hits;
use super::run_query::Period;
use crate::access::Actor;
use crate::base::{Millis, RunId};
use crate::error::Result;
use crate::node::Node;
use crate::runs::{RunView, failure, views};
use crate::texts::Text;

/// Only the newest failures of a period are read.
pub const MAX_FAILURES: usize = 25_000;
pub const MAX_ERRORS: usize = 50;
const JOBS_NAMED: usize = 3;
const MAX_JOBS_OF_ONE: usize = 200;

#[derive(Debug, Clone, Default)]
pub struct ErrorQuery {
    /// An app name.
    pub group: Option<String>,
    pub period: Period,
    /// Only the error with this fingerprint, and more of its jobs.
    pub only: Option<i64>,
}

#[derive(Debug, Clone)]
pub struct ErrorReport {
    /// The most frequent first.
    pub errors: Vec<ErrorView>,
    /// Also counts those past [`MAX_ERRORS`].
    pub error_count: usize,
    pub failures: i64,
    /// Set if the period has more than [`MAX_FAILURES`]: when the oldest that was read ended.
    pub counted_since: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct ErrorView {
    pub fingerprint: i64,
    pub pattern: Text,
    pub count: i64,
    pub first_at: Millis,
    pub last_at: Millis,
    pub job_count: usize,
    /// The jobs hit most recently, each by its latest such failure. Never empty.
    pub jobs: Vec<(RunView, Hits)>,
}

pub async fn report(node: &Node, actor: &Actor, query: ErrorQuery) -> Result<ErrorReport> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let groups = actor.scope(&directory, query.group.as_deref())?;
    let since = node.common_now() - query.period.length();
    let hits = conn.failure_hits(groups.as_deref(), since, MAX_FAILURES).await?;
    let failures = count(&hits);
    let oldest = hits.iter().map(|hits| hits.first_at).min();

    let mut errors = by_fingerprint(hits, query.only);
    let error_count = errors.len();
    errors.truncate(MAX_ERRORS);
    let named = if query.only.is_some() { MAX_JOBS_OF_ONE } else { JOBS_NAMED };
    let shown = errors.iter().flat_map(|hits| hits.iter().take(named));
    let runs = conn.runs(&shown.map(|hits| hits.last_run_id).collect::<Vec<_>>()).await?;
    let runs = views(node, actor, &mut conn, runs).await?;
    let mut runs: HashMap<RunId, _> = runs.into_iter().map(|view| (view.run.id, view)).collect();
    let view = |hits: Vec<Hits>| {
        let with_run = |hits: &Hits| Some((runs.remove(&hits.last_run_id)?, *hits));
        let jobs: Vec<_> = hits.iter().take(named).filter_map(with_run).collect();
        let (latest, Hits { fingerprint, last_at, .. }) = jobs.first()?;
        Some(ErrorView {
            fingerprint: *fingerprint,
            pattern: latest.run.reason.as_ref().map(failure::pattern).unwrap_or_default(),
            count: count(&hits),
            first_at: hits.iter().map(|hits| hits.first_at).min()?,
            last_at: *last_at,
            job_count: hits.len(),
            jobs,
        })
    };
    Ok(ErrorReport {
        errors: errors.into_iter().filter_map(view).collect(),
        error_count,
        failures,
        counted_since: oldest.filter(|_| failures >= MAX_FAILURES as i64),
    })
}

fn count(hits: &[Hits]) -> i64 {
    hits.iter().map(|hits| hits.count).sum()
}

/// The most frequent error first, and in each the job that it hit last.
fn by_fingerprint(mut hits: Vec<Hits>, only: Option<i64>) -> Vec<Vec<Hits>> {
    hits.retain(|hits| only.is_none_or(|only| hits.fingerprint == only));
    hits.sort_unstable_by_key(|hits| Reverse((hits.fingerprint, hits.last_at, hits.last_run_id)));
    let same = |a: &Hits, b: &Hits| a.fingerprint == b.fingerprint;
    let mut errors: Vec<_> = hits.chunk_by(same).map(<[Hits]>::to_vec).collect();
    errors.sort_by_cached_key(|hits| Reverse((count(hits), hits[0].last_run_id)));
    errors
}
