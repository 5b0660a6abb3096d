//! Looking across runs, and clearing them. Everything here covers only the actor's groups.

use super::run_query::States;
use crate::access::Actor;
use crate::access::scope::TokenRole;
use crate::base::moment::{Edge, Moment};
use crate::base::{Invalid, JobId, RunId};
use crate::db::Page;
use crate::error::{Result, check_page_size};
use crate::node::Node;
use crate::runs::run::Cause;
use crate::runs::{FoundRuns, RunFilter, RunSearch, RunView, views};
use crate::texts;

#[derive(Debug, Clone, Default)]
pub struct RunQuery {
    /// An app name.
    pub group: Option<String>,
    pub job_id: Option<JobId>,
    pub states: Option<States>,
    pub cause: Option<Cause>,
    /// Fired at or after this, and up to the end of `until`.
    pub from: Option<Moment>,
    pub until: Option<Moment>,
    /// Likewise for when it was due.
    pub due_from: Option<Moment>,
    pub due_until: Option<Moment>,
}

/// Newest first, from the one before `before`.
pub async fn list(
    node: &Node,
    actor: &Actor,
    filter: RunFilter,
    before: Option<RunId>,
    limit: usize,
) -> Result<Page<RunView>> {
    let states = filter.state.map(States::One);
    let query = RunQuery { job_id: filter.job_id, states, ..RunQuery::default() };
    Ok(search(node, actor, query, before, limit).await?.page)
}

/// Like [`list`], with every filter.
pub async fn search(
    node: &Node,
    actor: &Actor,
    query: RunQuery,
    before: Option<RunId>,
    limit: usize,
) -> Result<FoundRuns<RunView>> {
    check_page_size(limit)?;
    let actor = &actor.for_jobs(&node.store, TokenRole::Viewer, query.job_id.as_slice()).await?;
    let resolve = |field, moment: Option<Moment>, edge| {
        let at = moment.map(|moment| moment.resolve(&node.settings.default_zone, edge));
        at.transpose().map_err(|cause| Invalid::new(field, cause))
    };
    let range = |[start, end]: [&'static str; 2], from, until| match (
        resolve(start, from, Edge::Start)?,
        resolve(end, until, Edge::Limit)?,
    ) {
        (Some(from), Some(until)) if until <= from => {
            Err(Invalid::new(end, texts::not_later_than(start)))
        }
        range => Ok(range),
    };
    let (from, until) = range(["from", "until"], query.from, query.until)?;
    let (due_from, due_until) = range(["due_from", "due_until"], query.due_from, query.due_until)?;
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let search = RunSearch {
        groups: actor.scope(&directory, query.group.as_deref())?,
        job_id: query.job_id,
        states: query.states.map(States::members).unwrap_or_default(),
        cause: query.cause,
        from,
        until,
        due_from,
        due_until,
    };
    let FoundRuns { page, searched_to } = conn.search_runs(&search, before, limit).await?;
    let items = views(node, actor, &mut conn, page.items).await?;
    // Or else a cursor would tell that another group's job has runs, and when.
    let is_hidden = match query.job_id {
        Some(id) if items.is_empty() => {
            !conn.job_entries(&[id]).await?.iter().any(|job| actor.sees(job.group_id))
        }
        _ => false,
    };
    let next = page.next.filter(|_| !is_hidden);
    Ok(FoundRuns { page: Page { items, next }, searched_to: next.and(searched_to) })
}
