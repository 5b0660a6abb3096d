//! A job's earlier revisions: reading them, going back to one, and saving a script over one.
//!
//! A revision belongs to the group that the job was in when it was saved, as a run does.

use super::{JobView, Naming, dependencies, existing, get, require_current, revise, saved_since};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::base::{Invalid, JobId};
use crate::db::Page;
use crate::error::{Error, Result, check_page_size};
use crate::jobs::job::{Job, JobSpec, Task};
use crate::jobs::{RevisionKind, RevisionNote};
use crate::node::Node;
use crate::texts::{self, Text};

#[derive(Debug, Clone)]
pub struct Revision {
    pub job: Job,
    pub note: RevisionNote,
}

/// Newest first, from the one before `before`.
pub async fn list(
    node: &Node,
    actor: &Actor,
    id: JobId,
    kind: RevisionKind,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<RevisionNote>> {
    check_page_size(limit)?;
    let mut conn = node.store.read().await?;
    existing(&mut conn, actor, id).await?;
    let groups = actor.groups_for(Need::View);
    Ok(conn.revision_notes(id, kind, groups.as_deref(), before, limit).await?)
}

/// Also of a deleted job, to which runs and the audit log still refer.
pub async fn find(node: &Node, actor: &Actor, id: JobId, number: i64) -> Result<Option<Revision>> {
    let mut conn = node.store.read().await?;
    let mut job = conn.revision(id, number).await?.filter(|job| actor.sees(job.group_id));
    if let Some(job) = &mut job {
        let relatives = dependencies::relatives(job);
        let mut paths = saved_paths(job);
        let entries = conn.job_entries(&relatives).await?;
        let is_seen =
            |id: &JobId| entries.iter().any(|entry| entry.id == *id && actor.sees(entry.group_id));
        let hidden = relatives.into_iter().filter(|id| !actor.is_administrator() && !is_seen(id));
        paths.extend(hidden.map(|id| (id, dependencies::hidden_path(id))));
        job.spec = dependencies::present_spec(job, &paths);
    }
    let note = conn.revision_note(id, number).await?;
    Ok(job.zip(note).map(|(job, note)| Revision { job, note }))
}

/// Its relatives by the names that they had when it was saved.
fn saved_paths(job: &Job) -> dependencies::Paths {
    let names =
        job.spec.children.iter().chain(job.spec.parents()).chain(job.spec.awaited()).cloned();
    dependencies::relatives(job).into_iter().zip(names).collect()
}

pub async fn require(node: &Node, actor: &Actor, id: JobId, number: i64) -> Result<Revision> {
    let found = find(node, actor, id, number).await?;
    found.ok_or_else(|| Error::NotFound(texts::no_such_revision(number, id)))
}

/// Saves revision `to` as a new one. Whether the job is paused stays as it is, so that going
/// back never restarts a job that someone has stopped.
pub async fn revert(
    node: &Node,
    actor: &Actor,
    id: JobId,
    to: i64,
    based_on: i64,
) -> Result<JobView> {
    let earlier = require(node, actor, id, to).await?.job;
    let relatives = dependencies::relatives(&earlier);
    // One that is deleted keeps its name, for the refusal or for a job that has taken its place.
    let mut paths = saved_paths(&earlier);
    {
        let mut conn = node.store.read().await?;
        let directory = node.directory.current(&mut conn).await?;
        paths.extend(dependencies::paths_for(actor, &mut conn, &directory, &relatives).await?);
    }
    let spec = dependencies::present_spec(&earlier, &paths);
    let spec = spec.cleaned(&node.settings.default_zone)?;
    revise(node, actor, id, Need::Edit, Naming::Unique, texts::reverted(to), |old, _| {
        require_current(old, based_on)?;
        Ok(JobSpec { enabled: old.spec.enabled, ..spec })
    })
    .await
}

/// Changes only the task. Refuses if that has changed since `based_on`, whereas a pause or
/// another field's edit in between is kept.
pub async fn save_script(
    node: &Node,
    actor: &Actor,
    id: JobId,
    script: Task,
    based_on: i64,
    remark: Text,
) -> Result<JobView> {
    actor.require_on(Need::Script, &get(node, actor, id).await?.job)?;
    let base = find(node, actor, id, based_on).await?;
    revise(node, actor, id, Need::Edit, Naming::Unique, remark, |old, spec| {
        if base.is_none_or(|base| base.job.spec.task != old.spec.task) {
            return Err(saved_since(old, based_on));
        }
        let spec = JobSpec { task: script, ..spec };
        Ok(spec.cleaned(&node.settings.default_zone)?)
    })
    .await
}

/// Saves the script of revision `to` as a new revision, and leaves the other fields alone.
pub async fn roll_back_script(
    node: &Node,
    actor: &Actor,
    id: JobId,
    to: i64,
    based_on: i64,
) -> Result<JobView> {
    let earlier = require(node, actor, id, to).await?.job;
    actor.require_on(Need::Script, &get(node, actor, id).await?.job)?;
    if !matches!(earlier.spec.task, Task::Script { .. }) {
        return Err(Invalid::new("revision", texts::revision_without_script(to)).into());
    }
    let remark = texts::script_rolled_back(to);
    save_script(node, actor, id, earlier.spec.task, based_on, remark).await
}
