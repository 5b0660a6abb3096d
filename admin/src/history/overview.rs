//! How things stand now.

use std::sync::Arc;

use super::streak::Streak;
use crate::access::Actor;
use crate::base::{GroupId, Millis};
use crate::db::Conn;
use crate::error::Result;
use crate::executors::groups::GroupView;
use crate::executors::sweeper::SILENCE_LIMIT;
use crate::jobs::JobEntry;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::run::State;
use crate::runs::{RunView, views};

/// How many rows each list has.
const ROWS: usize = 8;
const MAX_JOBS_READ: usize = 32_768;

#[derive(Debug, Clone)]
pub struct Overview {
    pub failing_count: i64,
    /// The jobs that began to fail most recently, each by its latest failure.
    pub failing: Vec<(RunView, Streak)>,
    pub live_counts: Vec<(State, i64)>,
    /// Those that have been live longest.
    pub live: Vec<RunView>,
    pub next_due: Vec<(Arc<Job>, Millis)>,
}

/// `app` narrows it to one group.
pub async fn get(node: &Node, actor: &Actor, app: Option<&str>) -> Result<Overview> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let groups = actor.scope(&directory, app)?;
    let groups = groups.as_deref();

    let (failing_count, streaks) = conn.failing_jobs(groups, ROWS).await?;
    let runs = conn.runs(&streaks.iter().map(|(_, s)| s.run_id).collect::<Vec<_>>()).await?;
    let failures = views(node, actor, &mut conn, runs).await?;
    let with_run = |(_, streak): (_, Streak)| {
        Some((failures.iter().find(|view| view.run.id == streak.run_id)?.clone(), streak))
    };

    let live_ids = conn.oldest_live_runs(groups, ROWS).await?;
    let live = conn.runs(&live_ids).await?;

    Ok(Overview {
        failing_count,
        failing: streaks.into_iter().filter_map(with_run).collect(),
        live_counts: conn.live_counts(groups).await?,
        live: views(node, actor, &mut conn, live).await?,
        next_due: next_runs(node, &mut conn, groups).await?,
    })
}

/// A job whose calendar skips its next due time runs later, so more jobs are read until no
/// unread one could be among the first.
async fn next_runs(
    node: &Node,
    conn: &mut Conn,
    groups: Option<&[GroupId]>,
) -> Result<Vec<(Arc<Job>, Millis)>> {
    let (calendars, mut limit) = (node.calendars.current(conn).await?, ROWS);
    loop {
        let entries = conn.next_due_jobs(groups, limit).await?;
        let wanted: Vec<_> = entries.iter().map(|entry| (entry.id, entry.revision)).collect();
        let jobs = node.jobs.get_all(conn, &wanted).await?;
        let next_run = |entry: &JobEntry| {
            let job = &jobs[&(entry.id, entry.revision)];
            Some((job.clone(), entry.next_run_at(job, &calendars)?))
        };
        let mut runs: Vec<_> = entries.iter().filter_map(next_run).collect();
        runs.sort_by_key(|(job, at)| (*at, job.id));
        runs.truncate(ROWS);
        let read_through = entries.get(limit - 1).and_then(|entry| entry.next_due_at);
        let is_certain = |at| read_through.is_none_or(|through| at <= through);
        let is_complete =
            runs.get(ROWS - 1).map_or(read_through.is_none(), |run| is_certain(run.1));
        if is_complete || limit >= MAX_JOBS_READ {
            return Ok(runs);
        }
        limit *= 8;
    }
}

/// How many of the group's executors are in rotation, can be reached, and have been heard from lately.
pub fn executors_online(node: &Node, view: &GroupView) -> usize {
    let cutoff = node.common_now() - SILENCE_LIMIT;
    view.group
        .in_rotation()
        .filter(|executor| {
            executor.last_seen_at > Some(cutoff) && executor.why_unreachable().is_none()
        })
        .count()
}
