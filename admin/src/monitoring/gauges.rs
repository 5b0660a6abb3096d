//! How the whole installation stands, for `/metrics`.

use super::JobHealth;
use crate::access::Actor;
use crate::access::rights::Need;
use crate::alarms::IncidentFilter;
use crate::base::Millis;
use crate::error::Result;
use crate::node::Node;
use crate::runs::run::State;

/// More jobs than this get no series of their own.
pub const MAX_NAMED_JOBS: usize = 5_000;

/// Counts that name nothing, which anyone may have.
#[derive(Debug, Default)]
pub struct Gauges {
    pub live_runs: Vec<(State, i64)>,
    /// For how long the earliest due time has been waiting to be fired.
    pub overdue: Millis,
    pub executors: usize,
    pub failing_jobs: i64,
    pub open_incidents: i64,
    pub waiting_alarms: i64,
    pub broken_channels: usize,
}

/// What only those who see the groups may have.
#[derive(Debug, Default)]
pub struct Named {
    /// Each app name, with its number of executors in rotation.
    pub groups: Vec<(String, usize)>,
    /// Each with its group's app name.
    pub jobs: Vec<(String, JobHealth)>,
    pub has_more_jobs: bool,
}

pub async fn of_all(node: &Node) -> Result<Gauges> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let waiting = conn.waiting_counts().await?;
    let broken = conn.broken_recipients().await?.into_iter().filter(|(recipient, _)| {
        recipient.channel_id.is_some() || waiting.iter().any(|(to, _)| to == recipient)
    });
    let open = IncidentFilter { is_open: Some(true), ..IncidentFilter::default() };
    Ok(Gauges {
        live_runs: conn.live_counts(None).await?,
        overdue: conn.earliest_due_at().await?.map_or(0, |due| (node.common_now() - due).max(0)),
        executors: directory.groups().map(|group| group.in_rotation().count()).sum(),
        failing_jobs: conn.failing_jobs(None, 0).await?.0,
        open_incidents: conn.count_incidents(&open).await?,
        waiting_alarms: waiting.iter().map(|(_, count)| count).sum(),
        broken_channels: broken.count(),
    })
}

pub async fn named(node: &Node, actor: &Actor) -> Result<Named> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let jobs = conn.job_health(actor.groups_for(Need::View).as_deref(), MAX_NAMED_JOBS + 1).await?;
    let groups = directory.groups().filter(|group| actor.sees(group.id));
    Ok(Named {
        groups: groups.map(|group| (group.app.clone(), group.in_rotation().count())).collect(),
        has_more_jobs: jobs.len() > MAX_NAMED_JOBS,
        jobs: (jobs.into_iter().take(MAX_NAMED_JOBS))
            .map(|job| (directory.app(job.group_id).to_owned(), job))
            .collect(),
    })
}
