//! Jobs that a file has given another name or group, whether it says so or not.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::jobs_of;
use crate::access::Actor;
use crate::base::input::{self, name_key, quote};
use crate::base::{Invalid, JobId};
use crate::db::Conn;
use crate::error::Result;
use crate::executors::directory::Directory;
use crate::job_files::document::MAX_JOBS;
use crate::jobs::job::{Job, JobSpec};
use crate::node::Node;
use crate::texts::{self, Text};

pub const FIELD: &str = "renamed_from";

/// The job that the spec's `renamed_from` names, if that still exists and the actor sees it.
pub async fn former_job(
    node: &Node,
    conn: &mut Conn,
    actor: &Actor,
    directory: &Directory,
    spec: &JobSpec,
) -> Result<Option<Arc<Job>>> {
    let Some(path) = spec.renamed_from.as_deref().map(input::trim) else { return Ok(None) };
    // A name in the job's own group may hold a slash.
    for (app, name) in path.split_once('/').into_iter().chain([(spec.group.as_str(), path)]) {
        if let Ok(group) = actor.group(directory, app)
            && let Some(id) = conn.job_named(group.id, name).await?
        {
            return Ok(node.jobs.current(conn, &[id]).await?.remove(&id));
        }
    }
    Ok(None)
}

/// Why a `renamed_from` will not do what it says. `named` is the job that has the new name.
pub fn doubt(
    spec: &JobSpec,
    named: Option<JobId>,
    former: Option<&Job>,
    listed: &HashSet<JobId>,
) -> Option<Text> {
    let path = spec.renamed_from.as_deref()?;
    match (named, former) {
        (None, None) => Some(texts::no_former_job(spec.path(), quote(path))),
        (Some(_), Some(former)) if !listed.contains(&former.id) => {
            Some(texts::both_names_exist(spec.path(), former.spec.path()))
        }
        _ => None,
    }
}

/// `claimed` has the jobs that other entries of the document stand for.
pub fn claim(claimed: &mut HashSet<JobId>, former: Arc<Job>) -> Result<Arc<Job>> {
    if claimed.insert(former.id) {
        return Ok(former);
    }
    Err(Invalid::new(FIELD, texts::former_job_is_listed(quote(&former.spec.path()))).into())
}

/// For each new job that has the task of one which the document lacks, and its name or else its
/// params and schedule. Without a schedule that says little, so it must be in the same group too.
pub async fn look_alikes(
    node: &Node,
    conn: &mut Conn,
    actor: &Actor,
    directory: &Directory,
    new: &[&Job],
    listed: &HashSet<JobId>,
) -> Result<Vec<Text>> {
    if new.is_empty() {
        return Ok(Vec::new());
    }
    let keys = |spec: &JobSpec| {
        [
            serde_json::json!([spec.task, name_key(&spec.name)]),
            serde_json::json!([
                spec.task,
                spec.params,
                spec.schedule,
                spec.schedule.is_none().then_some(&spec.group)
            ]),
        ]
        .map(|key| key.to_string())
    };
    let mut others = HashMap::new();
    for job in jobs_of(node, conn, actor.scope(directory, None)?, MAX_JOBS).await? {
        if !listed.contains(&job.id) {
            others.extend(keys(&job.spec).map(|key| (key, job.spec.path())));
        }
    }
    let warning = |job: &&Job| {
        let other = keys(&job.spec).iter().find_map(|key| others.get(key))?;
        Some(texts::looks_like_existing(job.spec.path(), other))
    };
    Ok(new.iter().filter_map(warning).collect())
}
