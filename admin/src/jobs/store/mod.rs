//! Jobs, their revisions and the links between them.

mod numbering;
mod revisions;
mod search;
mod stored_job;

use std::collections::{BTreeMap, BTreeSet, HashSet};

pub use self::numbering::{JobParts, JobPast};
pub use self::revisions::{RevisionKind, RevisionNote};
pub use self::search::{JobFacets, JobFilter};
use self::stored_job::StoredJob;
use super::graph::{Link, Wait};
use super::job::{Job, JobSpec, Task, When};
use crate::base::input::name_key;
use crate::base::{GroupId, Invalid, JobId, Millis, RunId};
use crate::calendars::calendar::Calendars;
use crate::db::sql::{Arg, Row, args, placeholders};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter, Result, Tx};
use crate::jobs::graph::Graph;
use crate::schedules::agenda::{Agenda, Interval};
use crate::schedules::schedule::Schedule;
use crate::texts::Text;

const NAMES_AT_ONCE: usize = 64;

/// Where a job stands now. Its definition is in its revision.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JobEntry {
    pub id: JobId,
    pub group_id: GroupId,
    pub name: String,
    pub revision: i64,
    pub next_due_at: Option<Millis>,
    /// Its first unanswered own time, which fires then.
    pub next_scheduled_for: Option<Millis>,
    /// As its cursor's.
    pub answered_ahead: Vec<Interval>,
    pub last_run_id: Option<RunId>,
    pub deleted: bool,
}

impl JobEntry {
    /// That of its current revision, `job`, without the times that have been answered early.
    pub fn agenda<'a>(&'a self, job: &'a Job, calendars: &'a Calendars) -> Option<Agenda<'a>> {
        Some(job.agenda(calendars)?.without(&self.answered_ahead))
    }

    /// When it is to run next, so past what its calendar skips.
    pub fn next_run_at(&self, job: &Job, calendars: &Calendars) -> Option<Millis> {
        let agenda = self.agenda(job, calendars);
        agenda.map_or(self.next_due_at, |agenda| agenda.next_run_at(self.next_scheduled_for))
    }
}

pub(crate) const ENTRIES: &str = "SELECT j.id, j.group_id, j.name, c.revision, c.next_due_at, c.last_run_id, \
                       j.deleted_at, c.next_due_at - c.next_shift, c.answered_ahead \
                       FROM jobs j JOIN job_cursors c ON c.job_id = j.id";

pub(crate) fn read_entry(row: &Row) -> Result<JobEntry> {
    Ok(JobEntry {
        id: row.int(0)?,
        group_id: row.int(1)?,
        name: row.text(2)?.to_owned(),
        revision: row.int(3)?,
        next_due_at: row.optional_int(4)?,
        next_scheduled_for: row.optional_int(7)?,
        answered_ahead: row.json_or_default(8)?,
        last_run_id: row.optional_int(5)?,
        deleted: row.optional_int(6)?.is_some(),
    })
}

const REVISIONS: &str = "SELECT r.job_id, r.revision, r.group_id, r.spec, r.child_ids, \
                         r.task_changed_at, r.author, r.saved_at, r.parent_ids, \
                         (SELECT app FROM executor_groups WHERE id = r.group_id), \
                         (SELECT name FROM jobs WHERE id = r.job_id), r.awaited_ids FROM job_revisions r";

/// One that cannot be read gets a stand-in, so that it stops no list and no batch, and can be saved anew.
fn read_revision(row: &Row) -> Result<Job> {
    let (spec, fault) = match row.json(3).and_then(StoredJob::into_spec) {
        Ok(spec) => (spec, None),
        Err(error) => {
            let (app, name) = (row.optional_text(9)?, row.optional_text(10)?);
            let task = Task::Handler { name: String::new() };
            let stand_in = JobSpec::new(app.unwrap_or_default(), name.unwrap_or_default(), task);
            (stand_in, Some(Invalid::untranslated("the job's stored definition", error)))
        }
    };
    Ok(Job {
        id: row.int(0)?,
        revision: row.int(1)?,
        group_id: row.int(2)?,
        timetable: fault.map(Err).or(spec.schedule.as_ref().map(Schedule::timetable)),
        spec,
        child_ids: row.json(4)?,
        parent_ids: row.json_or_default(8)?,
        awaited_ids: row.json_or_default(11)?,
        task_changed_at: row.int(5)?,
        author: row.text(6)?.to_owned(),
        saved_at: row.int(7)?,
    })
}

impl Conn {
    /// Deleted jobs included.
    pub async fn job_entries(&mut self, ids: &[JobId]) -> Result<Vec<JobEntry>> {
        self.all_in(&format!("{ENTRIES} WHERE j.id IN ({{ids}})"), &[], ids, read_entry).await
    }

    pub async fn job_named(&mut self, group_id: GroupId, name: &str) -> Result<Option<JobId>> {
        let sql = "SELECT id FROM jobs WHERE group_id = ? AND name_key = ?";
        self.int(sql, &args![group_id, name_key(name)]).await
    }

    /// The ids of those that exist, each name with its group.
    pub async fn jobs_named(&mut self, names: &[(GroupId, &str)]) -> Result<Vec<JobId>> {
        let mut keys = BTreeMap::<GroupId, Vec<Arg>>::new();
        for &(group, name) in names {
            keys.entry(group).or_default().push(name_key(name).into());
        }
        let marks = placeholders(NAMES_AT_ONCE);
        let sql = format!("SELECT id FROM jobs WHERE group_id = ? AND name_key IN ({marks})");
        let mut ids = Vec::new();
        for (group, keys) in keys {
            for chunk in keys.chunks(NAMES_AT_ONCE) {
                let mut values = vec![Arg::from(group)];
                values.extend(chunk.iter().cycle().take(NAMES_AT_ONCE).cloned());
                ids.extend(self.ints(&sql, &values).await?);
            }
        }
        Ok(ids)
    }

    /// The number of jobs in each group that has any.
    pub async fn job_counts(&mut self) -> Result<Vec<(GroupId, i64)>> {
        let sql =
            "SELECT group_id, COUNT(*) FROM jobs WHERE name_key IS NOT NULL GROUP BY group_id";
        self.all(sql, &[], |row| Ok((row.int(0)?, row.int(1)?))).await
    }

    pub async fn enabled_jobs_of(&mut self, group: GroupId) -> Result<Vec<JobId>> {
        let sql = "SELECT id FROM jobs WHERE group_id = ? AND name_key IS NOT NULL AND enabled = 1";
        self.ints(sql, &args![group]).await
    }

    pub async fn has_enabled_job(&mut self, group: GroupId) -> Result<bool> {
        let sql = "SELECT id FROM jobs WHERE group_id = ? AND name_key IS NOT NULL AND enabled = 1 LIMIT 1";
        Ok(self.int(sql, &args![group]).await?.is_some())
    }

    pub async fn current_revisions(&mut self, ids: &[JobId]) -> Result<Vec<Job>> {
        let sql = format!(
            "{REVISIONS} JOIN job_cursors c ON c.job_id = r.job_id AND c.revision = r.revision \
             WHERE c.job_id IN ({{ids}})"
        );
        self.all_in(&sql, &[], ids, read_revision).await
    }

    pub async fn revision(&mut self, id: JobId, revision: i64) -> Result<Option<Job>> {
        let sql = format!("{REVISIONS} WHERE r.job_id = ? AND r.revision = ?");
        self.one(&sql, &args![id, revision], read_revision).await
    }

    /// The revision that was current at that time.
    pub async fn revision_at(&mut self, id: JobId, time: Millis) -> Result<Option<Job>> {
        let sql = format!(
            "{REVISIONS} WHERE r.job_id = ? AND r.saved_at <= ? ORDER BY r.revision DESC LIMIT 1"
        );
        self.one(&sql, &args![id, time], read_revision).await
    }

    /// Those that were current at some time in the range, oldest first.
    pub async fn revisions_during(&mut self, id: JobId, (from, to): Interval) -> Result<Vec<Job>> {
        let first = self.revision_at(id, from).await?.map_or(0, |job| job.revision);
        let sql = format!(
            "{REVISIONS} WHERE r.job_id = ? AND r.revision >= ? AND r.saved_at <= ? ORDER BY r.revision"
        );
        self.all(&sql, &args![id, first, to], read_revision).await
    }

    pub async fn job_links(&mut self) -> Result<Vec<Link>> {
        self.all(&format!("{LINKS} ORDER BY parent_id, child_id"), &[], read_link).await
    }

    pub(super) async fn draft_jobs(&mut self) -> Result<Vec<JobId>> {
        self.ints("SELECT job_id FROM draft_jobs", &[]).await
    }
}

const LINKS: &str = "SELECT parent_id, child_id, waits FROM job_links";

const WAITS: &str = "SELECT job_id, awaited_id FROM job_waits";

fn read_wait(row: &Row) -> Result<Wait> {
    Ok(Wait { job: row.int(0)?, awaited: row.int(1)? })
}

fn read_link(row: &Row) -> Result<Link> {
    let when = row.optional_word(2)?;
    Ok(Link { parent: row.int(0)?, child: row.int(1)?, when })
}

impl Tx {
    /// Stores a new revision. The caller moves the job's cursor to it.
    pub(super) async fn save_job(&mut self, job: &Job, remark: &Text) -> Result<()> {
        self.save_revisions(&[(job, remark)]).await
    }

    /// As [`Self::save_job`] for many, each with its remark. Those of one job are in their order.
    pub async fn save_revisions(&mut self, revisions: &[(&Job, &Text)]) -> Result<()> {
        let table = "job_revisions (job_id, revision, group_id, spec, child_ids, task_changed_at, \
                     author, remark, saved_at, parent_ids, awaited_ids)";
        let rows = revisions.iter().map(|&(job, remark)| {
            args![
                job.id,
                job.revision,
                job.group_id,
                Arg::json(&StoredJob::from(job.spec.clone())),
                Arg::json(&job.child_ids),
                job.task_changed_at,
                &job.author,
                remark,
                job.saved_at,
                Arg::json(&job.parent_ids),
                Arg::json(&job.awaited_ids),
            ]
        });
        self.insert(table, rows.collect()).await?;
        let latest: BTreeMap<_, _> = revisions.iter().map(|&(job, _)| (job.id, job)).collect();
        let (ids, jobs): (Vec<_>, Vec<_>) = latest.into_iter().unzip();
        self.save_search_keys(&ids, &jobs).await?;
        self.save_uses(&ids, &jobs).await?;
        let drafts = jobs.iter().filter(|job| job.spec.draft).map(|job| job.id);
        self.save_drafts(&ids, drafts.collect()).await?;
        self.save_links(&ids, jobs.into_iter().flat_map(Link::all_of).collect()).await
    }

    /// Replaces what the jobs with these ids wait for, and the pools that they name.
    async fn save_uses(&mut self, ids: &[JobId], jobs: &[&Job]) -> Result<()> {
        let waits = BTreeSet::from_iter(jobs.iter().flat_map(|job| job.waits()));
        let sql = format!("{WAITS} WHERE job_id IN ({{ids}})");
        if BTreeSet::from_iter(self.all_in(&sql, &[], ids, read_wait).await?) != waits {
            self.advance(Counter::Links).await?;
            self.execute_in("DELETE FROM job_waits WHERE job_id IN ({ids})", ids).await?;
            let rows = waits.into_iter().map(|wait| args![wait.job, wait.awaited]);
            self.insert("job_waits (job_id, awaited_id)", rows.collect()).await?;
        }
        self.execute_in("DELETE FROM job_pools WHERE job_id IN ({ids})", ids).await?;
        let rows = jobs
            .iter()
            .flat_map(|job| job.spec.pools.iter().map(|name| args![job.id, name_key(name)]));
        self.insert("job_pools (job_id, pool_key)", Vec::from_iter(rows)).await
    }

    /// `drafts` are those among `jobs`, in the order of their ids.
    async fn save_drafts(&mut self, jobs: &[JobId], drafts: Vec<JobId>) -> Result<()> {
        let sql = "SELECT job_id FROM draft_jobs WHERE job_id IN ({ids}) ORDER BY job_id";
        if self.all_in(sql, &[], jobs, |row| row.int(0)).await? == drafts {
            return Ok(());
        }
        self.advance(Counter::Links).await?;
        self.execute_in("DELETE FROM draft_jobs WHERE job_id IN ({ids})", jobs).await?;
        self.insert("draft_jobs (job_id)", drafts.into_iter().map(|id| args![id]).collect()).await
    }

    /// Replaces those of the `owners`.
    async fn save_links(&mut self, owners: &[JobId], links: Vec<Link>) -> Result<()> {
        let stored = self
            .all_in(&format!("{LINKS} WHERE owner_id IN ({{ids}})"), &[], owners, read_link)
            .await?;
        if HashSet::<_>::from_iter(&stored) == HashSet::from_iter(&links) {
            return Ok(());
        }
        self.advance(Counter::Links).await?;
        self.execute_in("DELETE FROM job_links WHERE owner_id IN ({ids})", owners).await?;
        let row =
            |link: Link| args![link.owner(), link.parent, link.child, link.when.map(When::as_str)];
        self.insert(
            "job_links (owner_id, parent_id, child_id, waits)",
            links.into_iter().map(row).collect(),
        )
        .await
    }

    async fn save_search_keys(&mut self, ids: &[JobId], jobs: &[&Job]) -> Result<()> {
        if ids.len() > 1 {
            // One may take the name that another gives up.
            self.execute_in("UPDATE jobs SET name_key = NULL WHERE id IN ({ids})", ids).await?;
        }
        let (mut rows, mut tags) = (Vec::new(), BTreeSet::new());
        for Job { id, group_id, spec, .. } in jobs {
            rows.push(args![
                *id,
                *group_id,
                &spec.name,
                name_key(&spec.name),
                spec.enabled,
                name_key(&spec.owner),
                name_key(spec.task.handler()),
                Arg::Text(spec.calendar.as_ref().map(|used| name_key(&used.name).into())),
            ]);
            tags.extend(spec.tags.iter().map(|tag| (name_key(tag), *id)));
        }
        let changing =
            ["group_id", "name", "name_key", "enabled", "owner_key", "task_key", "calendar"];
        self.upsert(&format!("jobs (id, {})", changing.join(", ")), "id", &changing, rows).await?;
        self.execute_in("DELETE FROM job_tags WHERE job_id IN ({ids})", ids).await?;
        let rows = tags.into_iter().map(|(tag, id)| args![tag, id]).collect();
        self.insert("job_tags (tag_key, job_id)", rows).await
    }

    /// Frees the job's name. Its revisions stay for as long as its runs do.
    pub async fn mark_job_deleted(&mut self, id: JobId, now: Millis) -> Result<()> {
        let sql = "UPDATE jobs SET name_key = NULL, deleted_at = ? WHERE id = ?";
        self.execute(sql, &args![now, id]).await?;
        self.execute("DELETE FROM job_tags WHERE job_id = ?", &args![id]).await?;
        self.save_uses(&[id], &[]).await?;
        self.delete_webhook(id).await?;
        self.save_drafts(&[id], Vec::new()).await?;
        self.save_links(&[id], Vec::new()).await
    }

    /// Removes jobs that were deleted before every run that is still stored.
    pub async fn forget_deleted_jobs(
        &mut self,
        deleted_before: Millis,
        limit: usize,
    ) -> Result<usize> {
        let oldest_run = self.int("SELECT MIN(id) FROM runs", &[]).await?.unwrap_or(i64::MAX);
        let sql = "SELECT j.id FROM jobs j JOIN job_cursors c ON c.job_id = j.id \
                   WHERE j.deleted_at < ? AND COALESCE(c.last_run_id, 0) < ? LIMIT ?";
        let ids = self.ints(sql, &args![deleted_before, oldest_run, limit]).await?;
        self.execute_in("DELETE FROM job_revisions WHERE job_id IN ({ids})", &ids).await?;
        self.execute_in("DELETE FROM forgotten_times WHERE job_id IN ({ids})", &ids).await?;
        self.execute_in("DELETE FROM job_cursors WHERE job_id IN ({ids})", &ids).await?;
        self.execute_in("DELETE FROM jobs WHERE id IN ({ids})", &ids).await?;
        Ok(ids.len())
    }
}

impl Counted for Graph {
    const COUNTER: Counter = Counter::Links;

    async fn load(conn: &mut Conn) -> Result<Self> {
        let graph = Self::from_iter(conn.job_links().await?).with_drafts(conn.draft_jobs().await?);
        Ok(graph.with_waits(conn.all(WAITS, &[], read_wait).await?))
    }
}
