//! Ordering history to be cleared. [`duty`] does it.

pub mod duty;
pub mod order;

use std::cmp::Reverse;
use std::collections::HashMap;

use self::order::{Clearing, Filter, Request, Rule};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::{GroupId, Invalid, JobId, Millis};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::jobs;
use crate::node::Node;
use crate::texts;

/// The subject of the audit entry for a clearing that names no group.
pub const ALL_GROUPS: &str = "all groups";
const MAX_UNFINISHED: i64 = 20;
const KEPT: i64 = 100;
/// For an estimate.
const MAX_EXAMINED: usize = 200_000;
const PAGE: usize = 500;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Every group that the actor may edit.
    All,
    /// An app name.
    Group(String),
    /// It may have been deleted.
    Job(JobId),
}

/// A target that the actor may clear, as the fields of a [`Request`].
struct Reach {
    subject: Option<String>,
    job_id: Option<JobId>,
    group_id: Option<GroupId>,
    groups: Option<Vec<GroupId>>,
}

async fn reach(
    conn: &mut Conn,
    directory: &Directory,
    actor: &Actor,
    target: Target,
) -> Result<Reach> {
    let all =
        Reach { subject: None, job_id: None, group_id: None, groups: actor.groups_for(Need::Edit) };
    match target {
        Target::All => require_any(actor).map(|()| all),
        Target::Group(app) => {
            let group = actor.group(directory, &app)?;
            actor.require(Need::Edit, group.id, &group.app)?;
            let subject = Some(group.app.clone());
            Ok(Reach { subject, group_id: Some(group.id), groups: Some(vec![group.id]), ..all })
        }
        Target::Job(id) => {
            let job = conn.job_entries(&[id]).await?.pop().filter(|job| actor.sees(job.group_id));
            let job = job.ok_or_else(|| jobs::not_found(id))?;
            let app = directory.app(job.group_id);
            actor.require(Need::Edit, job.group_id, app)?;
            let subject = Some(format!("{app}/{}", job.name));
            Ok(Reach { subject, job_id: Some(id), group_id: Some(job.group_id), ..all })
        }
    }
}

/// Refuses as [`order`] would, so that nobody fills in a form in vain.
pub async fn check(node: &Node, actor: &Actor, target: Target) -> Result<()> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    reach(&mut conn, &directory, actor, target).await.map(drop)
}

async fn request(
    node: &Node,
    conn: &mut Conn,
    actor: &Actor,
    (target, rule, filter): (Target, Rule, Filter),
) -> Result<Request> {
    let directory = node.directory.current(conn).await?;
    let Reach { subject, job_id, group_id, groups } =
        reach(conn, &directory, actor, target).await?;
    rule.check()?;
    let asked_at = node.read_clock(conn).await?.trusted()?;
    let jobs = if job_id.is_some() { 1 } else { conn.jobs_with_history(groups.as_deref()).await? };
    let asked_by = actor.name().to_owned();
    Ok(Request { subject, job_id, group_id, groups, rule, filter, asked_by, asked_at, jobs })
}

/// What an order would delete.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub runs: i64,
    pub jobs: i64,
    /// There is too much history to go through, so these are the least.
    pub is_partial: bool,
    pub at: Millis,
}

pub async fn estimate(
    node: &Node,
    actor: &Actor,
    target: Target,
    rule: Rule,
    filter: Filter,
) -> Result<Estimate> {
    let mut conn = node.store.read().await?;
    let request = request(node, &mut conn, actor, (target, rule, filter)).await?;
    let (mut runs, mut has_more) = (Vec::new(), true);
    while has_more && runs.len() < MAX_EXAMINED {
        let last = runs.last().map(|&(id, _)| id);
        let page = match request.job_id {
            None => conn.clearing_candidates_after(last.unwrap_or(0), 20 * PAGE).await?,
            Some(job) => {
                let start = conn.link_before(job, last).await?;
                let links = conn.links_from(start.as_slice(), PAGE).await?;
                let ids = Vec::from_iter(links.iter().map(|link| link.id));
                conn.clearing_candidates(&ids).await?.into_iter().rev().collect()
            }
        };
        has_more = !page.is_empty();
        runs.extend(page);
    }
    runs.sort_unstable_by_key(|&(id, _)| Reverse(id));
    let (mut kept, mut cleared) = (HashMap::new(), HashMap::new());
    for (_, run) in runs.iter().filter(|(_, run)| request.filter.matches(run)) {
        let newer = kept.entry(run.job_id).or_default();
        *if request.clears(run, *newer) {
            cleared.entry(run.job_id).or_default()
        } else {
            newer
        } += 1;
    }
    let (runs, jobs) = (cleared.values().sum(), cleared.len() as i64);
    Ok(Estimate { runs, jobs, is_partial: has_more, at: request.asked_at })
}

pub async fn order(node: &Node, actor: &Actor, target: Target, rule: Rule) -> Result<()> {
    order_matching(node, actor, target, rule, Filter::default()).await
}

pub async fn order_matching(
    node: &Node,
    actor: &Actor,
    target: Target,
    rule: Rule,
    filter: Filter,
) -> Result<()> {
    let mut tx = node.store.begin().await?;
    let request = request(node, &mut tx, actor, (target, rule, filter)).await?;
    if tx.unfinished_clearings().await? >= MAX_UNFINISHED {
        let cause = texts::too_many_clearings(MAX_UNFINISHED);
        return Err(Error::Conflict(Invalid::new("rule", cause)));
    }
    let directory = node.directory.current(&mut tx).await?;
    let name = request.subject.clone().unwrap_or_else(|| match &request.groups {
        Some(groups) => groups.iter().map(|&id| directory.app(id)).collect::<Vec<_>>().join(", "),
        None => ALL_GROUPS.to_owned(),
    });
    let Request { group_id, job_id, asked_at, .. } = request;
    let audit_event =
        AuditEvent { group_id, job_id, ..AuditEvent::new(Action::HistoryClear, name) }.noting(rule);
    tx.add_clearing(&request, KEPT).await?;
    actor
        .record(&mut tx, asked_at, request.filter.notes().fold(audit_event, AuditEvent::noting))
        .await?;
    tx.commit().await?;
    node.hints.clear.notify_one();
    Ok(())
}

/// The recent ones that the actor could have ordered, newest first.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<Clearing>> {
    require_any(actor)?;
    let mut clearings = node.store.read().await?.clearings().await?;
    clearings.retain(|Clearing { request, .. }| match (request.group_id, &request.groups) {
        (Some(group), _) => actor.may(Need::Edit, group),
        (None, Some(groups)) => groups.iter().all(|&group| actor.may(Need::Edit, group)),
        (None, None) => actor.is_administrator(),
    });
    Ok(clearings)
}

pub fn may_clear_any(actor: &Actor) -> bool {
    actor.groups_for(Need::Edit).is_none_or(|groups| !groups.is_empty())
}

fn require_any(actor: &Actor) -> Result<()> {
    if may_clear_any(actor) {
        return Ok(());
    }
    Err(Error::Forbidden(texts::needs_role_somewhere(Need::Edit.words())))
}
