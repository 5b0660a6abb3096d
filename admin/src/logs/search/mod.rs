//! Finding a text in the logs of all runs.
//!
//! Every source goes through its lines in the same order, the latest attempt first, and says how
//! far it has come. A page holds the matches up to the point that all have reached. So one position
//! continues the whole search, and a line that several sources have is found once.

mod copies;
mod executors;
mod stored;

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use belfry_common::logs::{Finder, MAX_SOUGHT_CHARS, Position};
use futures_util::{StreamExt, stream};

use self::copies::Table;
use crate::access::Actor;
use crate::access::scope::TokenRole;
use crate::base::moment::{Edge, Moment};
use crate::base::{GroupId, Invalid, JobId, Millis, RunId, input};
use crate::error::{Error, Result, check_page_size};
use crate::executors::directory::Directory;
use crate::executors::transport::Target;
use crate::node::Node;
use crate::texts::{self, Text};

/// On one admin. Further ones wait their turn.
pub const SEARCHES_AT_ONCE: usize = 4;
const WAIT_FOR_TURN: Duration = Duration::from_secs(10);
/// How long a source goes on before it reports, with matches and without.
const ROUND_WITH_MATCHES: Duration = Duration::from_millis(250);
const ROUND: Duration = Duration::from_secs(1);
/// After this, a page is given even if it is empty.
const PAGE_TIME: Duration = Duration::from_secs(4);
const SOURCES_AT_ONCE: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct LogQuery {
    pub text: String,
    /// An app name.
    pub group: Option<String>,
    /// An id, or `group/name`.
    pub job: Option<String>,
    /// Of attempts that were sent at or after this, and up to the end of `until`.
    pub from: Option<Moment>,
    pub until: Option<Moment>,
}

/// Where a search goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor(pub Position);

impl std::fmt::Display for Cursor {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}_{}_{}", self.0.log_date_time, self.0.log_id, self.0.line)
    }
}

impl FromStr for Cursor {
    type Err = Text;

    fn from_str(text: &str) -> std::result::Result<Self, Text> {
        let read = || {
            let ((time, log_id), line) = text
                .rsplit_once('_')
                .and_then(|(rest, line)| Some((rest.split_once('_')?, line)))?;
            Some(Position {
                log_date_time: time.parse().ok()?,
                log_id: log_id.parse().ok()?,
                line: line.parse().ok()?,
            })
        };
        read().map(Self).ok_or_else(texts::not_a_search_cursor)
    }
}

#[derive(Debug, Clone)]
struct Hit {
    run_id: RunId,
    job_id: JobId,
    group_id: GroupId,
    text: String,
}

#[derive(Debug, Clone)]
pub struct LogMatch {
    pub position: Position,
    pub run_id: RunId,
    pub job_id: JobId,
    /// `group/name`.
    pub job: String,
    pub text: String,
    /// False if the log has outlived its run.
    pub has_run: bool,
}

#[derive(Debug, Clone, Default)]
pub struct LogMatches {
    pub items: Vec<LogMatch>,
    pub next: Option<Cursor>,
    /// What may hold further matches, and could not be searched.
    pub unreached: Vec<Text>,
}

/// What is searched for, and among which attempts.
struct Scope {
    text: String,
    finder: Finder,
    /// `None` for all.
    groups: Option<Vec<GroupId>>,
    job_id: Option<JobId>,
    from: Millis,
    limit: usize,
}

impl Scope {
    fn covers(&self, job_id: JobId, group_id: GroupId) -> bool {
        self.job_id.is_none_or(|only| only == job_id)
            && self.groups.as_ref().is_none_or(|groups| groups.contains(&group_id))
    }
}

/// What a source has found after some position.
#[derive(Default)]
struct Findings {
    hits: BTreeMap<Position, Hit>,
    /// Up to here, and including it, no hit is missing. `None` if it has searched all.
    searched_to: Option<Position>,
    unreached: Vec<Text>,
}

impl Findings {
    /// Adds the matches among lines that begin at `start`, and keeps only the first of all.
    fn search(
        &mut self,
        scope: &Scope,
        after: Position,
        start: Position,
        of: (RunId, JobId, GroupId),
        text: &str,
    ) {
        let is_full = self.hits.len() >= scope.limit;
        if is_full && self.hits.keys().next_back().is_some_and(|last| *last < start)
            || !scope.finder.occurs_in(text.as_bytes())
        {
            return;
        }
        let (run_id, job_id, group_id) = of;
        let hits = scope.finder.lines(text).map(|found| {
            let position = Position { line: start.line.saturating_add(found.index), ..start };
            (position, Hit { run_id, job_id, group_id, text: found.text })
        });
        self.add(hits.filter(|(position, _)| *position > after).take(scope.limit), scope.limit);
    }

    fn add(&mut self, hits: impl IntoIterator<Item = (Position, Hit)>, limit: usize) {
        self.hits.extend(hits);
        while self.hits.len() > limit {
            self.hits.pop_last();
        }
    }

    /// Whether to report now that no hit up to `position` is missing. If so, it notes how far that is.
    fn stops_at(&mut self, position: Position, limit: usize, began: Instant) -> bool {
        let (count, last) =
            (self.hits.range(..=position).count(), self.hits.keys().next_back().copied());
        let is_over = began.elapsed() >= if count > 0 { ROUND_WITH_MATCHES } else { ROUND };
        self.searched_to = if count >= limit { last } else { Some(position).filter(|_| is_over) };
        self.searched_to.is_some()
    }

    /// For a source that has gone through all that it has: it may have dropped hits.
    fn complete(mut self, limit: usize) -> Self {
        self.searched_to =
            self.hits.keys().next_back().copied().filter(|_| self.hits.len() >= limit);
        self
    }
}

enum Source {
    Store,
    Database(Table),
    Executor(GroupId, Target),
}

impl Source {
    async fn search(&self, node: &Node, scope: &Arc<Scope>, after: Position) -> Result<Findings> {
        match self {
            Self::Store => stored::search(node, scope, after).await,
            Self::Database(table) => copies::search(node, *table, scope, after).await,
            Self::Executor(group_id, target) => {
                executors::search(node, *group_id, target, scope, after).await
            }
        }
    }
}

pub async fn search(
    node: &Node,
    actor: &Actor,
    query: LogQuery,
    cursor: Option<Cursor>,
    limit: usize,
) -> Result<LogMatches> {
    check_page_size(limit)?;
    let text = input::required_line("q", &query.text, MAX_SOUGHT_CHARS)?;
    let resolve = |field, moment: Option<Moment>, edge| {
        let at = moment.map(|moment| moment.resolve(&node.settings.default_zone, edge));
        at.transpose().map_err(|cause| Invalid::new(field, cause))
    };
    let (from, until) =
        (resolve("from", query.from, Edge::Start)?, resolve("until", query.until, Edge::Limit)?);
    if from.is_some() && until.is_some() && until <= from {
        return Err(Invalid::new("until", texts::not_later_than("from")).into());
    }
    let directory = node.directory.current(&mut node.store.read().await?).await?;
    let (job_id, actor) = match &query.job {
        Some(typed) => {
            find_job(node, actor, &directory, typed).await.map(|(id, actor)| (Some(id), actor))?
        }
        None => (None, actor.clone()),
    };
    let groups = actor.scope(&directory, query.group.as_deref())?;
    let scope = Arc::new(Scope {
        finder: Finder::new(&text),
        text,
        groups,
        job_id,
        from: from.unwrap_or(0),
        limit,
    });
    let start = Position::before_time(until.map_or(Millis::MAX, |until| until - 1));

    let turn = tokio::time::timeout(WAIT_FOR_TURN, node.log_searches.acquire()).await;
    let _turn = turn.map_err(|_| Error::Unavailable(texts::too_many_searches(SEARCHES_AT_ONCE)))?;
    let (mut sources, unreached) = executors::sources(node, &directory, &scope).await?;
    sources.extend([Source::Database(Table::Copies), Source::Database(Table::Tails)]);
    sources.extend(node.settings.log_store.as_ref().map(|_| Source::Store));
    let after = cursor.map_or(start, |cursor| cursor.0.max(start));
    let found = gather(node, &scope, sources, after, unreached).await?;
    let items = describe(node, &directory, found.hits).await?;
    Ok(LogMatches { items, next: found.searched_to.map(Cursor), unreached: found.unreached })
}

/// Also gives a program's token the right that it has on that job.
async fn find_job(
    node: &Node,
    actor: &Actor,
    directory: &Directory,
    typed: &str,
) -> Result<(JobId, Actor)> {
    let typed = input::trim(typed);
    let ids = match typed.split_once('/') {
        None => Vec::from_iter(typed.parse().ok()),
        Some((app, name)) => {
            let name = input::name_key(name);
            let named = Vec::from_iter(directory.named(app).map(|group| (group.id, name.as_str())));
            node.store.read().await?.jobs_named(&named).await?
        }
    };
    let actor = actor.for_jobs(&node.store, TokenRole::Viewer, &ids).await?;
    let mut conn = node.store.read().await?;
    for id in ids {
        if conn.groups_of_job(id).await?.into_iter().any(|group| actor.sees(group)) {
            return Ok((id, actor));
        }
    }
    Err(Invalid::new("job", texts::no_job_to_search(input::quote(typed))).into())
}

async fn gather(
    node: &Node,
    scope: &Arc<Scope>,
    sources: Vec<Source>,
    after: Position,
    unreached: Vec<Text>,
) -> Result<Findings> {
    let (began, mut all) = (Instant::now(), Findings { unreached, ..Findings::default() });
    let mut unfinished: Vec<_> = sources.into_iter().map(|source| (source, after)).collect();
    loop {
        let is_behind = |(_, position): &mut (Source, Position)| {
            all.hits.range(..=*position).count() < scope.limit
        };
        let behind = Vec::from_iter(unfinished.extract_if(.., is_behind));
        let searches = Vec::from_iter(behind.into_iter().map(|(source, after)| async move {
            source.search(node, scope, after).await.map(|found| (source, found))
        }));
        for outcome in
            stream::iter(searches).buffer_unordered(SOURCES_AT_ONCE).collect::<Vec<_>>().await
        {
            let (source, Findings { hits, searched_to, unreached }) = outcome?;
            // One more than fits tells whether there is a next page.
            all.add(hits, scope.limit + 1);
            for cause in unreached {
                all.unreached.extend((!all.unreached.contains(&cause)).then_some(cause));
            }
            unfinished.extend(searched_to.map(|position| (source, position)));
        }
        let reached = unfinished.iter().map(|(_, position)| *position).min();
        let is_certain = |position: &Position| reached.is_none_or(|reached| *position <= reached);
        let count = all.hits.keys().filter(|position| is_certain(position)).count();
        let patience = if count > 0 { ROUND_WITH_MATCHES } else { PAGE_TIME };
        if reached.is_none() || count >= scope.limit || began.elapsed() >= patience {
            all.hits.retain(|position, _| is_certain(position));
            all.add([], scope.limit);
            all.searched_to =
                if count > scope.limit { all.hits.keys().next_back().copied() } else { reached };
            return Ok(all);
        }
    }
}

async fn describe(
    node: &Node,
    directory: &Directory,
    hits: BTreeMap<Position, Hit>,
) -> Result<Vec<LogMatch>> {
    let mut conn = node.store.read().await?;
    let jobs = conn.job_entries(&Vec::from_iter(hits.values().map(|hit| hit.job_id))).await?;
    let runs = conn.runs(&Vec::from_iter(hits.values().map(|hit| hit.run_id))).await?;
    let revisions = node
        .jobs
        .get_all(&mut conn, &Vec::from_iter(runs.iter().map(|run| (run.job_id, run.revision))))
        .await?;
    // A copy of format 1 is dated by its run, and so has another position than its executor's lines.
    let mut seen = HashSet::new();
    let unique =
        hits.into_iter().filter(|(position, _)| seen.insert((position.log_id, position.line)));
    let describe = |(position, Hit { run_id, job_id, group_id, text }): (Position, Hit)| {
        let run = runs.iter().find(|run| run.id == run_id);
        // The name that it has got in another group is that group's business.
        let present = || {
            jobs.iter()
                .find(|job| job.id == job_id && job.group_id == group_id)
                .map(|job| job.name.clone())
        };
        let job = match run {
            Some(run) => revisions[&(job_id, run.revision)].spec.path(),
            None => format!(
                "{}/{}",
                directory.app(group_id),
                present().unwrap_or_else(|| format!("#{job_id}"))
            ),
        };
        let text = anstream::adapter::strip_str(&text).to_string();
        LogMatch { position, run_id, job_id, job, text, has_run: run.is_some() }
    };
    Ok(unique.map(describe).collect())
}
