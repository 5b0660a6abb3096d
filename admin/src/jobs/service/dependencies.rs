//! Parents and children: their present names.

use std::collections::HashMap;

use crate::access::Actor;
use crate::base::JobId;
use crate::db::Conn;
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::jobs::job::{After, Job, JobSpec, WaitFor};
use crate::texts::{self, Text};

const NAMED: usize = 10;

pub type Paths = HashMap<JobId, String>;

/// The present `group/name` of each of these jobs that has not been deleted.
pub async fn paths(conn: &mut Conn, directory: &Directory, ids: &[JobId]) -> Result<Paths> {
    let entries = conn.job_entries(ids).await?.into_iter().filter(|entry| !entry.deleted);
    Ok(entries.map(|e| (e.id, format!("{}/{}", directory.app(e.group_id), e.name))).collect())
}

/// As [`paths`], but a job that the actor may not see goes by its id.
pub async fn paths_for(
    actor: &Actor,
    conn: &mut Conn,
    directory: &Directory,
    ids: &[JobId],
) -> Result<Paths> {
    let mut paths = paths(conn, directory, ids).await?;
    for entry in conn.job_entries(ids).await?.iter().filter(|entry| !actor.sees(entry.group_id)) {
        paths.entry(entry.id).and_modify(|path| *path = hidden_path(entry.id));
    }
    Ok(paths)
}

pub fn hidden_path(id: JobId) -> String {
    format!("#{id}")
}

pub fn in_order(paths: &Paths, ids: &[JobId]) -> Vec<String> {
    ids.iter().filter_map(|id| paths.get(id).cloned()).collect()
}

/// The first few of them for a message, as the actor may see them.
pub async fn listed(
    actor: &Actor,
    conn: &mut Conn,
    directory: &Directory,
    ids: &[JobId],
) -> Result<Text> {
    let (named, others) = ids.split_at(ids.len().min(NAMED));
    let names = in_order(&paths_for(actor, conn, directory, named).await?, named).join(", ");
    Ok(if others.is_empty() { Text::plain(names) } else { texts::and_more(&names, others.len()) })
}

/// The jobs that its definition names.
pub fn relatives(job: &Job) -> Vec<JobId> {
    [job.child_ids.as_slice(), &job.parent_ids, &job.awaited_ids].concat()
}

/// Its spec, in which its [`relatives`] have their present names.
pub fn present_spec(job: &Job, paths: &Paths) -> JobSpec {
    let after = job
        .spec
        .after
        .as_ref()
        .map(|after| After { parents: in_order(paths, &job.parent_ids), when: after.when });
    let wait_for = job
        .spec
        .wait_for
        .clone()
        .map(|wait_for| WaitFor { jobs: in_order(paths, &job.awaited_ids), ..wait_for });
    JobSpec { children: in_order(paths, &job.child_ids), after, wait_for, ..job.spec.clone() }
}
