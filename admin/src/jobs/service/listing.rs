//! Finding jobs, and how their latest runs went.

use std::collections::HashMap;

use super::{JobView, views};
use crate::access::Actor;
use crate::access::scope::TokenRole;
use crate::base::{JobId, input};
use crate::db::{Conn, Page};
use crate::error::{Result, check_page_size};
use crate::jobs::job::Standing;
use crate::jobs::{JobFacets, JobFilter};
use crate::node::Node;
use crate::runs::{self, RunMark, RunView};

const MAX_FILTER_CHARS: usize = 1_000;
const MAX_FACETS: usize = 500;

/// Texts match in any letter case.
#[derive(Debug, Clone, Default)]
pub struct JobQuery {
    /// An app name.
    pub group: Option<String>,
    /// Part of the name, alone or after `group/`; or the whole id or handler.
    pub search: Option<String>,
    /// The whole name.
    pub name: Option<String>,
    pub enabled: Option<bool>,
    pub standing: Option<Standing>,
    pub owner: Option<String>,
    pub part_of_owner: Option<String>,
    pub tag: Option<String>,
    /// Or a script's language.
    pub handler: Option<String>,
}

/// In the order of their ids, from the one after `after`.
pub async fn list(
    node: &Node,
    actor: &Actor,
    query: JobQuery,
    after: Option<JobId>,
    limit: usize,
) -> Result<Page<JobView>> {
    check_page_size(limit)?;
    let actor = &actor
        .for_jobs(&node.store, TokenRole::Viewer, actor.only_jobs().unwrap_or_default())
        .await?;
    let mut conn = node.store.read().await?;
    let filter = filter(node, actor, &mut conn, query).await?;
    let page = conn.list_jobs(&filter, after, limit).await?;
    Ok(Page { items: views(node, actor, &mut conn, page.items).await?, next: page.next })
}

/// The first `limit` that match.
pub async fn ids(node: &Node, actor: &Actor, query: JobQuery, limit: usize) -> Result<Vec<JobId>> {
    let mut conn = node.store.read().await?;
    let filter = filter(node, actor, &mut conn, query).await?;
    Ok(conn.list_jobs(&filter, None, limit).await?.items.iter().map(|entry| entry.id).collect())
}

pub async fn count(node: &Node, actor: &Actor, query: JobQuery) -> Result<i64> {
    let mut conn = node.store.read().await?;
    let filter = filter(node, actor, &mut conn, query).await?;
    Ok(conn.count_matching_jobs(&filter).await?)
}

/// The most used owners, tags and handlers of the jobs that the actor sees.
pub async fn facets(node: &Node, actor: &Actor) -> Result<JobFacets> {
    let mut conn = node.store.read().await?;
    let filter = filter(node, actor, &mut conn, JobQuery::default()).await?;
    Ok(conn.job_facets(&filter, MAX_FACETS).await?)
}

/// The last `count` runs of each job, newest first, in one query.
pub async fn latest_marks(
    node: &Node,
    actor: &Actor,
    jobs: &[JobView],
    count: usize,
) -> Result<HashMap<JobId, Vec<RunMark>>> {
    check_page_size(count)?;
    let latest: Vec<_> = jobs.iter().filter_map(|view| view.last_run_id).collect();
    let marks = node.store.read().await?.run_marks(&latest, count).await?;
    let mut by_job: HashMap<_, Vec<_>> = HashMap::new();
    for mark in marks.into_iter().filter(|mark| actor.sees(mark.group_id)) {
        by_job.entry(mark.job_id).or_default().push(mark);
    }
    Ok(by_job)
}

/// The latest failure of each job that is failing, though newer runs may be live or killed.
pub async fn failures(
    node: &Node,
    actor: &Actor,
    jobs: &[JobView],
) -> Result<HashMap<JobId, RunMark>> {
    let mut conn = node.store.read().await?;
    let ids: Vec<_> = jobs.iter().map(|view| view.job.id).collect();
    let runs: Vec<_> = conn.streaks(&ids).await?.values().map(|streak| streak.run_id).collect();
    let runs = conn.runs(&runs).await?;
    let seen = runs.iter().filter(|run| actor.sees(run.group_id));
    Ok(seen.map(|run| (run.job_id, run.into())).collect())
}

/// The job's last `count` runs, newest first.
pub async fn latest_runs(
    node: &Node,
    actor: &Actor,
    job: &JobView,
    count: usize,
) -> Result<Vec<RunView>> {
    let marks = latest_marks(node, actor, std::slice::from_ref(job), count).await?;
    let ids: Vec<_> = marks.values().flatten().map(|mark| mark.id).collect();
    let mut found = runs::get_many(node, actor, &ids).await?;
    found.reverse();
    Ok(found)
}

async fn filter(node: &Node, actor: &Actor, conn: &mut Conn, query: JobQuery) -> Result<JobFilter> {
    let directory = node.directory.current(conn).await?;
    let clean = |field, text: Option<String>| {
        text.map(|text| input::line(field, &text, MAX_FILTER_CHARS)).transpose()
    };
    let (mut group, mut search) = (query.group, clean("search", query.search)?);
    // `group/name`, as alarms and lists spell a job.
    if let Some((app, name)) = search.as_ref().and_then(|text| text.split_once('/'))
        && actor.group(&directory, app).is_ok()
    {
        group.get_or_insert(app.to_owned());
        search = Some(name.to_owned());
    }
    Ok(JobFilter {
        groups: actor.scope(&directory, group.as_deref())?,
        ids: actor.only_jobs().map(<[_]>::to_vec),
        search,
        name: clean("name", query.name)?,
        enabled: query.enabled,
        standing: query.standing,
        owner: clean("owner", query.owner)?,
        part_of_owner: clean("owner", query.part_of_owner)?,
        tag: clean("tag", query.tag)?,
        handler: clean("handler", query.handler)?,
    })
}
