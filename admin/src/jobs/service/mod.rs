//! Jobs: reading, saving, pausing and deleting them.

pub mod changes;
mod copies;
pub mod dependencies;
mod listing;
mod naming;
pub mod numbered;
pub mod resolver;
pub mod revisions;
pub mod rights;
mod view;

use self::changes::{record_revision, retire, successor, take_effect};
use crate::access::scope::TokenRole;

pub use self::copies::{copy, draft_copy};
pub use self::listing::{JobQuery, count, facets, failures, ids, latest_marks, latest_runs, list};
use self::naming::Naming;
pub use self::naming::{amend, create_namesake};
use self::resolver::{DependencyResolver, KnownJobs};
pub use self::view::JobView;
use self::view::views;
pub(crate) use self::view::warnings;
use super::JobEntry;
use super::graph::Link;
use super::job::{Job, JobSpec, limits};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::{Invalid, JobId, input};
use crate::db::{Conn, Counter, Tx};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::runs::transaction::{LockedJob, RunTransaction};
use crate::texts::{self, Text};

pub async fn get(node: &Node, actor: &Actor, id: JobId) -> Result<JobView> {
    let actor = &actor.for_jobs(&node.store, TokenRole::Viewer, &[id]).await?;
    let mut conn = node.store.read().await?;
    let entry = existing(&mut conn, actor, id).await?;
    views(node, actor, &mut conn, vec![entry]).await?.pop().ok_or_else(|| not_found(id))
}

/// Those of the jobs that exist for the actor, in the order of their ids.
pub async fn get_many(node: &Node, actor: &Actor, ids: &[JobId]) -> Result<Vec<JobView>> {
    let mut conn = node.store.read().await?;
    let mut entries = conn.job_entries(ids).await?;
    entries.retain(|entry| !entry.deleted && actor.sees(entry.group_id));
    entries.sort_by_key(|entry| entry.id);
    views(node, actor, &mut conn, entries).await
}

/// Refuses what saving `spec` as a new job, or over `old`, would refuse. Saves nothing.
pub async fn check(node: &Node, actor: &Actor, old: Option<&Job>, spec: JobSpec) -> Result<()> {
    let spec = spec.cleaned(&node.settings.default_zone)?;
    let mut tx = lock_definitions(node).await?;
    next_revision(node, &mut tx, actor, Need::Edit, Naming::Unique, old, spec).await.map(drop)
}

/// The jobs that lead to this one and those that follow it, each with its `group/name`.
pub async fn neighbours(
    node: &Node,
    actor: &Actor,
    id: JobId,
) -> Result<[Vec<(JobId, String)>; 2]> {
    let mut conn = node.store.read().await?;
    let (directory, graph) =
        (node.directory.current(&mut conn).await?, node.graph.current(&mut conn).await?);
    existing(&mut conn, actor, id).await?;
    let above: Vec<_> = graph.above(id).iter().map(|link| link.parent).collect();
    let below: Vec<_> = graph.below(id).iter().map(|link| link.child).collect();
    let paths =
        dependencies::paths_for(actor, &mut conn, &directory, &[above.as_slice(), &below].concat())
            .await?;
    Ok([above, below]
        .map(|ids| ids.into_iter().filter_map(|id| Some((id, paths.get(&id)?.clone()))).collect()))
}

pub async fn create(node: &Node, actor: &Actor, spec: JobSpec) -> Result<JobView> {
    insert(node, actor, Naming::Unique, spec, "").await
}

async fn insert(
    node: &Node,
    actor: &Actor,
    naming: Naming,
    spec: JobSpec,
    remark: &str,
) -> Result<JobView> {
    let spec = spec.cleaned(&node.settings.default_zone)?;
    let remark = clean_remark(remark)?;
    let mut tx = lock_definitions(node).await?;
    let job = next_revision(node, &mut tx, actor, Need::Edit, naming, None, spec).await?;
    tx.save_job(&job, &remark).await?;
    record_revision(&mut tx, actor, None, &job, &remark).await?;
    let (id, mut transaction) = (job.id, RunTransaction::open(node, tx, Vec::new()).await?);
    transaction.trusted_now()?;
    transaction.adopt(job);
    transaction.commit().await?;
    node.wake_schedule.notify_one();
    get(node, actor, id).await
}

/// With `based_on`, refuses if someone else has saved the job since that revision.
pub async fn update(
    node: &Node,
    actor: &Actor,
    id: JobId,
    spec: JobSpec,
    based_on: Option<i64>,
) -> Result<JobView> {
    update_with_remark(node, actor, id, spec, based_on, "").await
}

/// As [`update`], with the author's words on why.
pub async fn update_with_remark(
    node: &Node,
    actor: &Actor,
    id: JobId,
    spec: JobSpec,
    based_on: Option<i64>,
    remark: &str,
) -> Result<JobView> {
    let spec = spec.cleaned(&node.settings.default_zone)?;
    revise(node, actor, id, Need::Edit, Naming::Unique, clean_remark(remark)?, |old, _| {
        based_on.map_or(Ok(()), |revision| require_current(old, revision))?;
        Ok(spec)
    })
    .await
}

pub fn clean_remark(typed: &str) -> Result<Text> {
    Ok(Text::plain(input::line("remark", typed, limits::REMARK_CHARS)?))
}

fn require_current(stored: &Job, based_on: i64) -> Result<()> {
    if stored.revision == based_on { Ok(()) } else { Err(saved_since(stored, based_on)) }
}

fn saved_since(stored: &Job, based_on: i64) -> Error {
    let Job { author, revision, .. } = stored;
    let cause = texts::saved_meanwhile(author, revision, based_on);
    Error::Conflict(Invalid::new("revision", cause))
}

/// Pausing stops the schedule and pending retries. What has been sent runs on.
pub async fn set_enabled(node: &Node, actor: &Actor, id: JobId, enabled: bool) -> Result<JobView> {
    let actor = &actor.for_jobs(&node.store, TokenRole::Operator, &[id]).await?;
    revise(node, actor, id, Need::Operate, Naming::Unique, Text::default(), |_, spec| {
        Ok(JobSpec { enabled, ..spec })
    })
    .await
}

/// Its history stays until it is pruned, and what has started runs on.
pub async fn delete(node: &Node, actor: &Actor, id: JobId) -> Result<()> {
    let mut transaction = open_for_change(node, actor, id, Need::Edit).await?;
    let links = transaction.graph.above(id).iter().chain(transaction.graph.below(id));
    let naming_it: Vec<_> = links.filter(|link| link.owner() != id).copied().collect();
    if let Some(first) = naming_it.first() {
        let alike = naming_it.iter().filter(|link| link.when.is_some() == first.when.is_some());
        let directory = node.directory.current(&mut transaction.tx).await?;
        let names = dependencies::listed(
            actor,
            &mut transaction.tx,
            &directory,
            &alike.map(Link::owner).collect::<Vec<_>>(),
        )
        .await?;
        let (field, cause) = match first.when {
            Some(_) => ("after.parents", texts::is_a_parent(names)),
            None => ("children", texts::is_a_child(names)),
        };
        return Err(Error::Conflict(Invalid::new(field, cause)));
    }
    let waiting = Vec::from_iter(transaction.graph.waiting_for(id));
    if !waiting.is_empty() {
        let names =
            dependencies::listed(actor, &mut transaction.tx, &transaction.directory, &waiting)
                .await?;
        return Err(Error::Conflict(Invalid::new(resolver::AWAITED, texts::is_awaited(names))));
    }
    retire(&mut transaction, actor, id).await?;
    Ok(transaction.commit().await?)
}

/// As [`delete`], but a job that the actor can know to be gone is no error.
pub async fn ensure_deleted(node: &Node, actor: &Actor, id: JobId) -> Result<()> {
    let outcome = delete(node, actor, id).await;
    if !matches!(outcome, Err(Error::NotFound(_))) {
        return outcome;
    }
    let entry = node.store.read().await?.job_entries(&[id]).await?.pop();
    let is_gone =
        entry.map_or(actor.is_administrator(), |job| job.deleted && actor.sees(job.group_id));
    if is_gone { Ok(()) } else { outcome }
}

/// Whether the job is one of the actor's that has been deleted.
pub async fn was_deleted(node: &Node, actor: &Actor, id: JobId) -> Result<bool> {
    let entry = node.store.read().await?.job_entries(&[id]).await?.pop();
    Ok(entry.is_some_and(|job| job.deleted && actor.sees(job.group_id)))
}

/// `change` gets the current revision, and its spec with its relatives' present names.
async fn revise(
    node: &Node,
    actor: &Actor,
    id: JobId,
    need: Need,
    naming: Naming,
    remark: Text,
    change: impl FnOnce(&Job, JobSpec) -> Result<JobSpec>,
) -> Result<JobView> {
    let mut transaction = open_for_change(node, actor, id, need).await?;
    let old = locked_job(&mut transaction, id)?.job.clone();
    if let Some(fault) = old.fault().filter(|_| need != Need::Edit) {
        return Err(Error::Conflict(fault.clone()));
    }
    let directory = node.directory.current(&mut transaction.tx).await?;
    let relatives = dependencies::relatives(&old);
    // An edit looks the names up again, and its refusal may quote one.
    let paths = match need {
        Need::Edit => {
            dependencies::paths_for(actor, &mut transaction.tx, &directory, &relatives).await?
        }
        _ => dependencies::paths(&mut transaction.tx, &directory, &relatives).await?,
    };
    let spec = change(&old, dependencies::present_spec(&old, &paths))?;
    let job =
        next_revision(node, &mut transaction.tx, actor, need, naming, Some(&old), spec).await?;
    let job =
        if job.spec != old.spec || dependencies::relatives(&job) != dependencies::relatives(&old) {
            transaction.tx.save_job(&job, &remark).await?;
            record_revision(&mut transaction.tx, actor, Some(&old), &job, &remark).await?;
            job
        } else {
            Job::clone(&old)
        };
    take_effect(&mut transaction, actor, job).await?;
    transaction.commit().await?;
    node.wake_schedule.notify_one();
    get(node, actor, id).await
}

/// Begins the one transaction that may change jobs, so that checks across jobs cannot race.
pub(crate) async fn lock_definitions(node: &Node) -> Result<Tx> {
    let mut tx = node.store.begin().await?;
    tx.advance(Counter::JobEdits).await?;
    Ok(tx)
}

/// Holds the job, with every due time up to now answered as its present revision says.
async fn open_for_change<'a>(
    node: &'a Node,
    actor: &Actor,
    id: JobId,
    need: Need,
) -> Result<RunTransaction<'a>> {
    let mut tx = lock_definitions(node).await?;
    let group_id = existing(&mut tx, actor, id).await?.group_id;
    actor.require(need, group_id, node.directory.current(&mut tx).await?.app(group_id))?;
    let cursors = tx.lock_jobs(&[id]).await?;
    let mut transaction = RunTransaction::open(node, tx, cursors).await?;
    actor.require_expected(&*locked_job(&mut transaction, id)?.job)?;
    transaction.answer_due_times(usize::MAX).await?;
    Ok(transaction)
}

/// Checks a clean `spec` against the groups, the other jobs and the actor's rights. `need` is
/// less than [`Need::Edit`] only for a pause or a resume.
async fn next_revision(
    node: &Node,
    tx: &mut Tx,
    actor: &Actor,
    need: Need,
    naming: Naming,
    old: Option<&Job>,
    mut spec: JobSpec,
) -> Result<Job> {
    let directory = node.directory.current(tx).await?;
    let group = actor.group(&directory, &spec.group)?;
    if need == Need::Edit {
        rights::check_save(tx, &directory, actor, old, group, &spec).await?;
    }
    spec.group.clone_from(&group.app);
    let id = match old {
        Some(old) => old.id,
        None => tx.advance(Counter::JobId).await?,
    };
    spec.name = naming.settle(tx, group, id, old, spec.name).await?;
    if let Some(used) = &mut spec.calendar {
        used.name.clone_from(&node.calendars.current(tx).await?.require(&used.name)?.spec.name);
    }
    if !spec.pools.is_empty() {
        crate::pools::pool::resolve(&mut spec.pools, &tx.pools().await?, group.id)?;
    }
    let mut job = successor(actor, old, (id, group.id), spec, node.now())?;
    if need == Need::Edit {
        let graph = node.graph.current(tx).await?;
        DependencyResolver {
            conn: tx,
            directory: &directory,
            actor,
            known_jobs: &KnownJobs::default(),
        }
        .link(&graph, &mut job)
        .await?;
    }
    Ok(job)
}

/// A job in a group that the actor may not see does not exist for it.
pub(crate) async fn existing(conn: &mut Conn, actor: &Actor, id: JobId) -> Result<JobEntry> {
    let entry = conn.job_entries(&[id]).await?.pop();
    entry.filter(|entry| !entry.deleted && actor.sees(entry.group_id)).ok_or_else(|| not_found(id))
}

pub(crate) fn locked_job<'a>(
    transaction: &'a mut RunTransaction<'_>,
    id: JobId,
) -> Result<&'a mut LockedJob> {
    transaction.locked_job(id).ok_or_else(|| not_found(id))
}

pub fn not_found(id: JobId) -> Error {
    Error::NotFound(texts::no_such_job(id))
}
