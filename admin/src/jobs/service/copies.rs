//! Cloning a job.

use super::{JobView, create, get};
use crate::access::Actor;
use crate::base::JobId;
use crate::error::Result;
use crate::jobs::job::{JobSpec, limits};
use crate::node::Node;

/// The job under a name that is free in its group. It is a draft, or the work would be done twice.
pub async fn draft_copy(node: &Node, actor: &Actor, id: JobId) -> Result<JobSpec> {
    let JobView { job, spec, .. } = get(node, actor, id).await?;
    let mut conn = node.store.read().await?;
    let mut number = 1;
    loop {
        let suffix = if number == 1 { "-copy".to_owned() } else { format!("-copy-{number}") };
        let stem: String = spec.name.chars().take(limits::NAME_CHARS - suffix.len()).collect();
        let name = stem + &suffix;
        if conn.job_named(job.group_id, &name).await?.is_none() {
            return Ok(JobSpec { name, enabled: false, draft: true, ..spec });
        }
        number += 1;
    }
}

pub async fn copy(node: &Node, actor: &Actor, id: JobId) -> Result<JobView> {
    create(node, actor, draft_copy(node, actor, id).await?).await
}
