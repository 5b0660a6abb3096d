//! Jobs by position, for clients that cannot page by key.

use super::{JobView, latest_marks, views};
use crate::access::Actor;
use crate::base::window::{Numbered, Window};
use crate::base::{GroupId, Millis, input};
use crate::error::Result;
use crate::jobs::job::limits;
use crate::jobs::{JobParts, JobPast};
use crate::node::Node;

#[derive(Debug, Clone)]
pub struct JobRecord {
    pub view: JobView,
    pub past: JobPast,
    /// Of its latest run.
    pub last_due_at: Option<Millis>,
}

/// Highest id first. A group that the actor may not see has no jobs.
pub async fn list(
    node: &Node,
    actor: &Actor,
    group: Option<GroupId>,
    parts: JobParts,
    window: Window,
) -> Result<Numbered<JobRecord>> {
    let clean = |field, text: &str| input::line(field, text, limits::NAME_CHARS);
    let parts = JobParts {
        name: clean("name", &parts.name)?,
        owner: clean("owner", &parts.owner)?,
        handler: clean("task.name", &parts.handler)?,
        ..parts
    };
    let groups = actor.scope_of_id(group);
    let mut conn = node.store.read().await?;
    let total = conn.count_jobs_with(groups.as_deref(), &parts).await?;
    let rows = window.rows_of(total)?;
    let entries = conn.jobs_with(groups.as_deref(), &parts, window.offset.min(total), rows).await?;
    let mut pasts = conn.job_pasts(&entries.iter().map(|job| job.id).collect::<Vec<_>>()).await?;
    let views = views(node, actor, &mut conn, entries).await?;
    drop(conn);
    let marks = latest_marks(node, actor, &views, 1).await?;
    let record = |view: JobView| JobRecord {
        past: pasts.remove(&view.job.id).unwrap_or_default(),
        last_due_at: marks.get(&view.job.id).and_then(|marks| Some(marks.first()?.due_at)),
        view,
    };
    Ok(Numbered { items: views.into_iter().map(record).collect(), total })
}
