//! Runs by position, for clients that cannot page by key.

use crate::access::Actor;
use crate::base::window::{MAX_ROWS, Numbered, Window};
use crate::base::{GroupId, JobId, Millis};
use crate::error::Result;
use crate::node::Node;
use crate::runs::run::State;
use crate::runs::{RunSearch, RunView, views};

/// Each reads a few thousand candidates, so a filter that matches little cannot read all history.
const MAX_SEARCHES: usize = 40;

#[derive(Debug, Clone, Default)]
pub struct RunSelection {
    pub group_id: Option<GroupId>,
    pub job_id: Option<JobId>,
    /// Any of these; empty for all.
    pub states: Vec<State>,
    /// Fired at or after this, and before `until`.
    pub from: Option<Millis>,
    pub until: Option<Millis>,
}

/// Newest first. Only the newest [`MAX_ROWS`] that match are numbered and counted.
pub async fn list(
    node: &Node,
    actor: &Actor,
    selection: RunSelection,
    window: Window,
) -> Result<Numbered<RunView>> {
    let RunSelection { group_id, job_id, states, from, until } = selection;
    let search = RunSearch {
        groups: actor.scope_of_id(group_id),
        job_id,
        states,
        from,
        until,
        ..RunSearch::default()
    };
    let mut conn = node.store.read().await?;
    let Numbered { items: ids, total } =
        window.cut(conn.run_ids(&search, MAX_ROWS, MAX_SEARCHES).await?)?;
    let mut runs = conn.runs(&ids).await?;
    runs.reverse();
    Ok(Numbered { items: views(node, actor, &mut conn, runs).await?, total })
}
