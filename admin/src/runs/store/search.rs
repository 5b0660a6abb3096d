//! Finding runs. A search takes candidates, newest first, from the indexes that fit it,
//! tests them against the other filters, and ends its page early rather than read without bound.

use std::ops::Range;

use super::NEAR_DUE_TIME;
use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::sql::{Arg, Dialect, among, args};
use crate::db::{Conn, Page, Result};
use crate::runs::run::{Cause, Run, State};

/// A search ends its page after about this many candidates.
const MAX_CANDIDATES: usize = 5_000;
const MAX_STEP: usize = 2_000;
/// A job's runs, and those with a rare cause, are each on a page of their own, and count as this many.
const SCATTERED_COST: usize = 2;
const MAX_SCATTERED_STEP: usize = 500;
/// With more groups than this, asking each one's index costs more than passing over the others.
const MAX_LANES: usize = 64;
/// How far below a time the search for a job's run looks, before it walks from the job's latest.
const ENTRY_SPAN: i64 = 50_000;
/// It leaves out the schedule's runs, which a query must say too.
const BY_CAUSE: &str = "runs_by_cause";

/// The filters that live work needs.
#[derive(Debug, Clone, Copy, Default)]
pub struct RunFilter {
    pub job_id: Option<JobId>,
    pub state: Option<State>,
}

#[derive(Debug, Clone, Default)]
pub struct RunSearch {
    /// `None` for all.
    pub groups: Option<Vec<GroupId>>,
    pub job_id: Option<JobId>,
    /// Any of these; empty for all.
    pub states: Vec<State>,
    pub cause: Option<Cause>,
    /// Fired at or after this, and before `until`.
    pub from: Option<Millis>,
    pub until: Option<Millis>,
    /// Likewise for when it was due, which a repair or a backfill is fired long after.
    pub due_from: Option<Millis>,
    pub due_until: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct FoundRuns<T> {
    pub page: Page<T>,
    /// Set if the page was ended early: the time back to which it has searched.
    pub searched_to: Option<Millis>,
}

enum Source {
    /// A job's history, from this run on.
    Chain(Option<RunId>),
    Lanes(Vec<Lane>),
}

struct Candidates {
    /// Newest first.
    ids: Vec<RunId>,
    has_more: bool,
    /// How many were read to find them.
    cost: usize,
}

/// A stretch of an index in which ids are in order.
struct Lane {
    table: &'static str,
    index: &'static str,
    keys: Vec<(&'static str, Arg<'static>)>,
}

impl From<RunFilter> for RunSearch {
    fn from(filter: RunFilter) -> Self {
        Self { job_id: filter.job_id, states: Vec::from_iter(filter.state), ..Self::default() }
    }
}

impl RunSearch {
    /// Every filter, as conditions on `runs`. The expressions keep a planner off the indexes.
    fn conditions(&self) -> (String, Vec<Arg<'static>>) {
        let mut sql = among("group_id + 0", self.groups.as_deref());
        let mut args = Vec::new();
        for (condition, value) in [
            (" AND job_id = ?", self.job_id.map(Arg::from)),
            (" AND LOWER(cause) = ?", self.cause.map(|cause| cause.as_str().into())),
            (" AND created_at >= ?", self.from.map(Arg::from)),
            (" AND created_at < ?", self.until.map(Arg::from)),
            (" AND scheduled_for + shift >= ?", self.due_from.map(Arg::from)),
            (" AND scheduled_for + shift < ?", self.due_until.map(Arg::from)),
        ] {
            if let Some(value) = value {
                sql.push_str(condition);
                args.push(value);
            }
        }
        if !self.states.is_empty() {
            sql.push_str(&format!(" AND state IN ({})", vec!["?"; self.states.len()].join(",")));
            args.extend(self.states.iter().map(|state| Arg::from(state.as_str())));
        }
        (sql, args)
    }

    fn only(&self, such: impl Fn(State) -> bool) -> bool {
        !self.states.is_empty() && self.states.iter().copied().all(such)
    }

    /// The groups, if asking `lanes_each` times for each is worth it.
    fn few_groups(&self, lanes_each: usize) -> Option<&[GroupId]> {
        self.groups.as_deref().filter(|groups| groups.len() * lanes_each <= MAX_LANES)
    }

    fn unsuccessful_lanes(&self) -> Vec<Lane> {
        let (index, owners) = match (self.job_id, self.few_groups(self.states.len())) {
            (Some(job), _) => ("unsuccessful_runs_by_job", vec![Some(("job_id", job))]),
            (_, Some(groups)) => {
                let each = groups.iter().map(|&group| Some(("group_id", group)));
                ("unsuccessful_runs_by_group", each.collect())
            }
            _ => ("unsuccessful_runs_by_state", vec![None]),
        };
        let mut lanes = Vec::new();
        for owner in owners {
            for state in &self.states {
                let mut keys = Vec::from_iter(owner.map(|(column, id)| (column, id.into())));
                keys.push(("state", state.as_str().into()));
                lanes.push(Lane { table: "unsuccessful_runs", index, keys });
            }
        }
        lanes
    }
}

impl Lane {
    fn of_runs(index: &'static str, column: &'static str, value: impl Into<Arg<'static>>) -> Self {
        Self { table: "runs", index, keys: vec![(column, value.into())] }
    }

    /// Leaves the planner no choice: it might walk the primary key, hoping to meet the keys soon.
    fn query(&self, dialect: Dialect, below: RunId, limit: usize) -> (String, Vec<Arg<'static>>) {
        let Self { table, index, keys } = self;
        let id = if *table == "runs" { "id" } else { "run_id" };
        let hint = match dialect {
            Dialect::Sqlite if !keys.is_empty() => format!("INDEXED BY {index}"),
            Dialect::MySql if !keys.is_empty() => format!("FORCE INDEX ({index})"),
            _ => String::new(),
        };
        let (mut conditions, mut order, mut args) = (String::new(), String::new(), Vec::new());
        if *index == BY_CAUSE {
            conditions.push_str("cause <> 'schedule' AND ");
        }
        for (position, (column, value)) in keys.iter().enumerate() {
            args.push(value.clone());
            // PostgreSQL has no hints, but only the index can give this order.
            if dialect == Dialect::Postgres && position + 1 == keys.len() {
                conditions.push_str(&format!("{column} BETWEEN ? AND ? AND "));
                order = format!("{column} DESC, ");
                args.push(value.clone());
            } else {
                conditions.push_str(&format!("{column} = ? AND "));
            }
        }
        args.extend(args![below, limit]);
        let sql = format!(
            "SELECT {id} FROM {table} {hint} WHERE {conditions}{id} < ? ORDER BY {order}{id} DESC LIMIT ?"
        );
        (sql, args)
    }
}

impl Conn {
    /// Newest first, from the one before `before`.
    pub async fn list_runs(
        &mut self,
        filter: RunFilter,
        before: Option<RunId>,
        limit: usize,
    ) -> Result<Page<Run>> {
        Ok(self.search_runs(&filter.into(), before, limit).await?.page)
    }

    /// Newest first, from the one before `before`.
    pub async fn search_runs(
        &mut self,
        search: &RunSearch,
        before: Option<RunId>,
        limit: usize,
    ) -> Result<FoundRuns<Run>> {
        let (ids, stopped_at) = if search.only(|state| !state.has_ended()) {
            (self.live_ids(search, before).await?, None)
        } else {
            self.matching_ids(search, before, limit).await?
        };
        let ids = Page::of(ids, limit, |&id| id);
        let mut items = self.runs(&ids.items).await?;
        items.retain(|run| search.states.is_empty() || search.states.contains(&run.state));
        items.reverse();
        let searched_to = match stopped_at {
            Some(id) => self.int("SELECT created_at FROM runs WHERE id = ?", &args![id]).await?,
            None => None,
        };
        Ok(FoundRuns { page: Page { items, next: ids.next.or(stopped_at) }, searched_to })
    }

    /// The newest ids, up to `limit`, that are found in that many `searches`.
    pub async fn run_ids(
        &mut self,
        search: &RunSearch,
        limit: usize,
        searches: usize,
    ) -> Result<Vec<RunId>> {
        let (mut ids, mut before) = (Vec::new(), None);
        if search.only(|state| !state.has_ended()) {
            ids = self.live_ids(search, None).await?;
        } else {
            for _ in 0..searches {
                let (found, stopped_at) =
                    self.matching_ids(search, before, limit - ids.len()).await?;
                ids.extend(found);
                before = stopped_at;
                if before.is_none() || ids.len() >= limit {
                    break;
                }
            }
        }
        ids.truncate(limit);
        Ok(ids)
    }

    /// Sorted here: asked to sort by id, a planner may walk all history instead of the live index.
    async fn live_ids(&mut self, search: &RunSearch, before: Option<RunId>) -> Result<Vec<RunId>> {
        let (conditions, args) = search.conditions();
        let sql = format!("SELECT id FROM runs WHERE wake_at >= 0{conditions}");
        let mut ids = self.ints(&sql, &args).await?;
        ids.retain(|&id| before.is_none_or(|before| id < before));
        ids.sort_unstable_by(|a, b| b.cmp(a));
        Ok(ids)
    }

    /// More than `limit` of them if there are, or else the candidate at which it gave up, if it did.
    async fn matching_ids(
        &mut self,
        search: &RunSearch,
        before: Option<RunId>,
        limit: usize,
    ) -> Result<(Vec<RunId>, Option<RunId>)> {
        let (due_from, due_until) = (search.due_from, search.due_until);
        if due_from.is_none() && due_until.is_none() {
            return self.ids_fired_in_range(search, before, limit).await;
        }
        let from = search.from.max(due_from.map(|from| from - NEAR_DUE_TIME));
        let until = search.until.into_iter().chain(due_until.map(|end| end + NEAR_DUE_TIME)).min();
        let near = RunSearch { from, until, ..search.clone() };
        let (mut ids, stopped_at) = self.ids_fired_in_range(&near, before, limit).await?;

        let (conditions, values) = search.conditions();
        let sql = format!(
            "SELECT run_id FROM displaced_runs WHERE due_at >= ? AND due_at < ? AND run_id >= ? AND run_id < ? \
             AND (SELECT 1 FROM runs WHERE id = run_id{conditions}) = 1 ORDER BY run_id DESC LIMIT ?"
        );
        let range = args![
            due_from.unwrap_or(0),
            due_until.unwrap_or(Millis::MAX),
            stopped_at.unwrap_or(0),
            before.unwrap_or(RunId::MAX)
        ];
        let values: Vec<_> = range.into_iter().chain(values).chain(args![limit + 1]).collect();
        ids.extend(self.ints(&sql, &values).await?);
        ids.sort_unstable_by(|a, b| b.cmp(a));
        ids.dedup();
        let stopped_at = stopped_at.filter(|_| ids.len() <= limit);
        Ok((ids, stopped_at))
    }

    /// As [`Self::matching_ids`], through the indexes that keep runs in the order of their firing.
    async fn ids_fired_in_range(
        &mut self,
        search: &RunSearch,
        before: Option<RunId>,
        limit: usize,
    ) -> Result<(Vec<RunId>, Option<RunId>)> {
        let mut matching = Vec::new();
        for range in self.ids_created_in((search.from, search.until), before).await? {
            let (found, stopped_at) = self.ids_in(search, range, limit - matching.len()).await?;
            matching.extend(found);
            if stopped_at.is_some() || matching.len() > limit {
                return Ok((matching, stopped_at));
            }
        }
        Ok((matching, None))
    }

    async fn ids_in(
        &mut self,
        search: &RunSearch,
        mut range: Range<RunId>,
        limit: usize,
    ) -> Result<(Vec<RunId>, Option<RunId>)> {
        let mut sources = self.sources(search, range.end).await?;
        let (conditions, args) = search.conditions();
        let test = format!("SELECT id FROM runs WHERE 1 = 1{conditions} AND id IN ({{ids}})");
        let (mut matching, mut read, mut reached) = (Vec::new(), 0, RunId::MAX);
        while read < MAX_CANDIDATES {
            let step = (limit + 1 + 2 * read).min(MAX_STEP);
            let Candidates { mut ids, has_more, cost } =
                self.candidates(&mut sources[0], range.end, step).await?;
            let last = ids.last().copied().filter(|last| has_more && *last > range.start);
            ids.retain(|id| range.contains(id));
            matching.extend(self.all_in(&test, &args, &ids, |row| row.int(0)).await?);
            matching.sort_unstable_by(|a, b| b.cmp(a));
            let Some(last) = last.filter(|_| matching.len() <= limit) else {
                return Ok((matching, None));
            };
            (read, reached, range.end) = (read + cost, reached.min(last), range.end.min(last));
            sources.rotate_left(1);
        }
        Ok((matching, Some(reached)))
    }

    /// One or two, each of which holds every match. Two take turns, as nothing tells beforehand
    /// whether the cause is rarer than the rest.
    async fn sources(&mut self, search: &RunSearch, below: RunId) -> Result<Vec<Source>> {
        let by_group = |&group: &GroupId| Lane::of_runs("runs_by_group", "group_id", group);
        let mut sources = Vec::new();
        if search.only(State::ended_without_success) {
            sources.push(Source::Lanes(search.unsuccessful_lanes()));
        } else if let Some(job) = search.job_id {
            sources.push(Source::Chain(self.chain_entry(job, below).await?));
        } else if let Some(groups) = search.few_groups(1) {
            sources.push(Source::Lanes(groups.iter().map(by_group).collect()));
        }
        if let Some(cause) = search.cause.filter(|&cause| cause != Cause::Schedule) {
            sources.push(Source::Lanes(vec![Lane::of_runs(BY_CAUSE, "cause", cause.as_str())]));
        }
        if sources.is_empty() {
            sources.push(Source::Lanes(vec![Lane { table: "runs", index: "", keys: Vec::new() }]));
        }
        Ok(sources)
    }

    async fn candidates(
        &mut self,
        source: &mut Source,
        below: RunId,
        count: usize,
    ) -> Result<Candidates> {
        match source {
            Source::Chain(start) => {
                let links = self.links_from(start.as_slice(), count).await?;
                *start = links.last().and_then(|link| link.previous_id);
                let ids = links.iter().map(|link| link.id).collect();
                Ok(Candidates {
                    ids,
                    has_more: start.is_some(),
                    cost: links.len() * SCATTERED_COST,
                })
            }
            Source::Lanes(lanes) => {
                let (step, cost_of_each) = match lanes.iter().any(|lane| lane.index == BY_CAUSE) {
                    true => (MAX_SCATTERED_STEP, SCATTERED_COST),
                    false => (MAX_STEP, 1),
                };
                let share = count.min(step / lanes.len().max(1));
                // Below the end of a queue that has more, the others' ids are not yet in order.
                let (mut ids, mut frontier) = (Vec::new(), None);
                for lane in lanes {
                    let (sql, args) = lane.query(self.dialect(), below, share);
                    let found = self.ints(&sql, &args).await?;
                    frontier = frontier.max(found.get(share - 1).copied());
                    ids.extend(found);
                }
                let cost = ids.len() * cost_of_each;
                ids.retain(|&id| Some(id) >= frontier);
                ids.sort_unstable_by(|a, b| b.cmp(a));
                let has_more = frontier.is_some() || ids.len() > count;
                ids.truncate(count);
                Ok(Candidates { ids, has_more, cost })
            }
        }
    }

    /// Where to start in a job's history for its runs below an id. A frequent job has a run just
    /// below; a rare one has few to walk past from its latest.
    async fn chain_entry(&mut self, job: JobId, below: RunId) -> Result<Option<RunId>> {
        let latest = self.link_before(job, None).await?;
        if latest.is_none_or(|latest| latest < below) {
            return Ok(latest);
        }
        let sql =
            "SELECT id FROM runs WHERE id BETWEEN ? AND ? AND job_id = ? ORDER BY id DESC LIMIT 1";
        let near = self.int(sql, &args![below.saturating_sub(ENTRY_SPAN), below, job]).await?;
        Ok(near.or(latest))
    }
}
