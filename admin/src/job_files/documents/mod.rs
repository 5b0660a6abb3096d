//! Jobs as code: exporting a [`Document`], and applying one in a single transaction.

mod plan;
mod plan_jobs;
mod plan_settings;
mod renames;
mod write;

use std::sync::Arc;

use self::plan::ApplyPlan;
use super::document::{Changes, Document, GroupEntry, MAX_JOBS};
use crate::access::Actor;
use crate::base::input::name_key;
use crate::base::{GroupId, Invalid};
use crate::db::Conn;
use crate::error::Result;
use crate::executors::group::Group;
use crate::jobs::job::Job;
use crate::jobs::{JobFilter, dependencies, lock_definitions};
use crate::node::Node;
use crate::pools::pool::Pool;
use crate::texts;

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Says what would change, and stores nothing.
    pub dry_run: bool,
    /// Deletes the jobs that were applied before and that the document lacks, in the groups that it names.
    pub prune: bool,
    /// A job that is paused stays so.
    pub keep_paused: bool,
    /// The document is not kept, so its jobs do not count as coming from a file.
    pub one_off: bool,
}

/// All that the actor sees, or one group with the calendars that it uses. Each list is by name.
pub async fn export(node: &Node, actor: &Actor, app: Option<&str>) -> Result<Document> {
    let mut conn = node.store.read().await?;
    let scope = actor.scope(&*node.directory.current(&mut conn).await?, app)?;
    let stored = jobs_of(node, &mut conn, scope.clone(), MAX_JOBS + 1).await?;
    if stored.len() > MAX_JOBS {
        let cause = texts::too_many_to_export(MAX_JOBS);
        return Err(Invalid::new("group", cause).into());
    }
    // Read after the jobs, so that all they refer to is there.
    let directory = node.directory.current(&mut conn).await?;
    let relatives: Vec<_> = stored.iter().flat_map(|job| dependencies::relatives(job)).collect();
    let paths = dependencies::paths_for(actor, &mut conn, &directory, &relatives).await?;
    let mut jobs: Vec<_> =
        stored.iter().map(|job| dependencies::present_spec(job, &paths)).collect();
    jobs.sort_by_cached_key(|job| (name_key(&job.group), name_key(&job.name)));

    let is_wanted = |group: &&Group| scope.as_ref().is_none_or(|ids| ids.contains(&group.id));
    let entry = |group: &Group| GroupEntry {
        app: group.app.clone(),
        title: Some(group.title.clone()),
        sort_order: Some(group.sort_order).filter(|&order| order != 0),
        job_api: group.job_api.then_some(true),
        ..GroupEntry::default()
    };
    let mut groups: Vec<_> = directory.groups().filter(is_wanted).map(entry).collect();
    groups.sort_by_cached_key(|group| name_key(&group.app));

    let is_used =
        |name: &str| jobs.iter().flat_map(|job| &job.calendar).any(|used| used.name == name);
    let calendars = node.calendars.current(&mut conn).await?;
    let calendars = calendars.all().filter(|one| app.is_none() || is_used(&one.spec.name));
    let is_named = |pool: &Pool| jobs.iter().any(|job| job.pools.contains(&pool.name));
    let pools = crate::pools::visible(&mut conn, actor).await?.into_iter();
    let pools = pools.filter(|pool| app.is_none() || is_named(pool));
    let pools = pools.map(|pool| pool.spec(&directory, |group| actor.sees(group))).collect();
    Ok(Document {
        groups,
        pools,
        calendars: calendars.map(|one| one.spec.clone()).collect(),
        jobs: Some(jobs),
        ..Document::default()
    })
}

/// Checks the whole document, and then changes all or nothing.
pub async fn apply(
    node: &Node,
    actor: &Actor,
    document: Document,
    options: Options,
) -> Result<Changes> {
    check_job_count(document.jobs.as_ref().map_or(0, Vec::len))?;
    // First without the lock, which on SQLite holds up every run.
    let plan =
        ApplyPlan::make(node, &mut node.store.read().await?, actor, &document, options).await?;
    if options.dry_run || plan.changes.is_empty() && plan.applied.is_empty() {
        return Ok(plan.changes);
    }
    let mut tx = lock_definitions(node).await?;
    let plan = match plan.still_holds(&mut tx).await? {
        true => plan,
        false => ApplyPlan::make(node, &mut tx, actor, &document, options).await?,
    };
    write::carry_out(node, tx, actor, plan).await
}

/// The current revisions of the groups' jobs.
async fn jobs_of(
    node: &Node,
    conn: &mut Conn,
    groups: Option<Vec<GroupId>>,
    limit: usize,
) -> Result<Vec<Arc<Job>>> {
    let entries =
        conn.list_jobs(&JobFilter { groups, ..JobFilter::default() }, None, limit).await?;
    let wanted: Vec<_> = entries.items.iter().map(|entry| (entry.id, entry.revision)).collect();
    let jobs = node.jobs.get_all(conn, &wanted).await?;
    Ok(wanted.iter().map(|key| jobs[key].clone()).collect())
}

pub fn check_job_count(count: usize) -> Result<()> {
    if count > MAX_JOBS {
        return Err(Invalid::new("jobs", texts::too_many_entries(MAX_JOBS)).into());
    }
    Ok(())
}
