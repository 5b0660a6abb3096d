//! Where each job stands. A job's cursor row is also the lock for all its runs:
//! whoever changes a run holds it, and has read the run after taking it.

use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Arg, Dialect, Row, args, except};
use crate::db::{Conn, Result, Tx};
use crate::executors::routing::Memory;
use crate::runs::attempt::PARKED;
use crate::schedules::agenda::Interval;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cursor {
    pub job_id: JobId,
    /// The job's current revision.
    pub revision: i64,
    /// When its first unanswered time is to fire. [`Self::set_next`] changes it.
    pub next_due_at: Option<Millis>,
    /// How much later that is than the own time.
    pub next_shift: Millis,
    /// For a cron schedule: its zone's offset from UTC at the next time, in seconds, by the rules
    /// that worked that time out. Format 1 has left it empty.
    pub planned_offset: Option<i32>,
    /// No later own time has a record.
    pub answered_through: Millis,
    /// The own times after the next one that have their records already. Nearly always none.
    pub answered_ahead: Vec<Interval>,
    /// The own time at which it stood before a step of the clock took it back.
    pub rewound_from: Option<Millis>,
    /// While the job is paused: the own time that was next, and when it was to fire.
    pub paused_before: Option<(Millis, Millis)>,
    /// The latest that the clock has read when a next due time was worked out.
    pub planned_at: Millis,
    pub last_run_id: Option<RunId>,
    /// The run from whose end a fixed delay will be counted.
    pub awaited_run_id: Option<RunId>,
    /// When a run last succeeded, or up to a minute before that.
    pub succeeded_at: Option<Millis>,
    /// A new run must be weighed against the live ones: they are many, of an older task, or being
    /// killed on a stock executor.
    pub needs_live_runs: bool,
    /// It has raised an alarm that its next success must answer.
    pub alarmed: bool,
    pub routing_memory: Memory,
}

const COLUMNS: &str = "job_id, revision, next_due_at, last_run_id, needs_live_runs, routing_memory, alarmed, awaited_run_id, succeeded_at, planned_at, next_shift, answered_through, answered_ahead, rewound_from, paused_before, planned_offset";

impl Cursor {
    pub fn next_scheduled_for(&self) -> Option<Millis> {
        self.next_due_at.map(|due_at| due_at - self.next_shift)
    }

    /// `next` is an own time, and the instant at which it fires.
    pub fn set_next(&mut self, next: Option<(Millis, Millis)>) {
        self.next_due_at = next.map(|(_, due_at)| due_at);
        self.next_shift = next.map_or(0, |(time, due_at)| due_at - time);
        let time = next.map_or(Millis::MAX, |(time, _)| time);
        self.answered_ahead.retain(|&(_, last)| last >= time);
        self.rewound_from.take_if(|from| *from <= time);
    }
}

fn read(row: &Row) -> Result<Cursor> {
    Ok(Cursor {
        job_id: row.int(0)?,
        revision: row.int(1)?,
        next_due_at: row.optional_int(2)?,
        last_run_id: row.optional_int(3)?,
        needs_live_runs: row.flag(4)?,
        // It only evens out the routing, so an unreadable one need not stop the job.
        routing_memory: row.json(5).unwrap_or_default(),
        alarmed: row.flag(6)?,
        awaited_run_id: row.optional_int(7)?,
        succeeded_at: row.optional_int(8)?,
        planned_at: row.int(9)?,
        next_shift: row.int(10)?,
        answered_through: row.int(11)?,
        answered_ahead: row.json_or_default(12)?,
        rewound_from: row.optional_int(13)?,
        paused_before: row.json_or_default(14)?,
        planned_offset: row.optional_int(15)?.and_then(|seconds| seconds.try_into().ok()),
    })
}

fn due_query(columns: &str, left_out: &[JobId]) -> String {
    format!(
        "SELECT {columns} FROM job_cursors WHERE next_due_at BETWEEN 0 AND ?{} ORDER BY next_due_at LIMIT ?",
        except("job_id", left_out)
    )
}

impl Conn {
    pub async fn earliest_due_at(&mut self) -> Result<Option<Millis>> {
        self.earliest_due_at_without(&[]).await
    }

    pub(in crate::runs) async fn earliest_due_at_without(
        &mut self,
        left_out: &[JobId],
    ) -> Result<Option<Millis>> {
        let sql = format!(
            "SELECT next_due_at FROM job_cursors WHERE next_due_at >= 0{} ORDER BY next_due_at LIMIT 1",
            except("job_id", left_out)
        );
        self.int(&sql, &[]).await
    }

    /// Those that have been due longest.
    pub(in crate::runs) async fn due_jobs(
        &mut self,
        now: Millis,
        left_out: &[JobId],
        limit: usize,
    ) -> Result<Vec<JobId>> {
        self.ints(&due_query("job_id", left_out), &args![now, limit]).await
    }

    /// How many jobs are next due at that time, counted up to `limit`.
    pub(in crate::runs) async fn count_due_at(
        &mut self,
        time: Millis,
        limit: usize,
    ) -> Result<i64> {
        let sql =
            "SELECT COUNT(*) FROM (SELECT 1 FROM job_cursors WHERE next_due_at = ? LIMIT ?) AS due";
        Ok(self.int(sql, &args![time, limit]).await?.unwrap_or(0))
    }

    /// The jobs whose next due time was worked out after `time`, or that have a later wake time.
    pub async fn jobs_planned_beyond(&mut self, time: Millis) -> Result<Vec<JobId>> {
        let sql = "SELECT job_id FROM job_cursors WHERE planned_at > ? \
                   UNION SELECT job_id FROM runs WHERE wake_at > ? AND wake_at < ?";
        self.ints(sql, &args![time, time, PARKED]).await
    }

    /// When the job last succeeded, to the minute.
    pub(in crate::runs) async fn succeeded_at(&mut self, job: JobId) -> Result<Option<Millis>> {
        self.int("SELECT succeeded_at FROM job_cursors WHERE job_id = ?", &args![job]).await
    }

    /// A page of all jobs' ids, in order.
    pub async fn jobs_with_cursors(&mut self, after: JobId, limit: usize) -> Result<Vec<JobId>> {
        let sql = "SELECT job_id FROM job_cursors WHERE job_id > ? ORDER BY job_id LIMIT ?";
        self.ints(sql, &args![after, limit]).await
    }
}

impl Tx {
    /// Locks the jobs that have been due longest, passing over those that another admin holds.
    pub(in crate::runs) async fn lock_due_jobs(
        &mut self,
        now: Millis,
        left_out: &[JobId],
        limit: usize,
    ) -> Result<Vec<Cursor>> {
        let lock = self.lock_clause("FOR UPDATE SKIP LOCKED");
        let sql = format!("{} {lock}", due_query(COLUMNS, left_out));
        self.all(&sql, &args![now, limit], read).await
    }

    /// Waits for the jobs in the order of their ids, so that two callers cannot deadlock.
    pub async fn lock_jobs(&mut self, ids: &[JobId]) -> Result<Vec<Cursor>> {
        self.lock_listed(ids, "FOR UPDATE").await
    }

    /// Locks those of the jobs that nobody holds.
    pub(in crate::runs) async fn lock_free_jobs(&mut self, ids: &[JobId]) -> Result<Vec<Cursor>> {
        self.lock_listed(ids, "FOR UPDATE SKIP LOCKED").await
    }

    async fn lock_listed(&mut self, ids: &[JobId], clause: &'static str) -> Result<Vec<Cursor>> {
        let lock = self.lock_clause(clause);
        // MySQL would scan a small table, and wait for rows that were not asked for.
        let hint = if self.dialect() == Dialect::MySql { "FORCE INDEX (PRIMARY)" } else { "" };
        let sql = format!(
            "SELECT {COLUMNS} FROM job_cursors {hint} WHERE job_id IN ({{ids}}) ORDER BY job_id {lock}"
        );
        self.all_in(&sql, &[], ids, read).await
    }

    /// SQLite's one writer already holds everything.
    pub(crate) fn lock_clause(&self, clause: &'static str) -> &'static str {
        if self.dialect() == Dialect::Sqlite { "" } else { clause }
    }

    pub async fn save_cursors(&mut self, cursors: &[&Cursor]) -> Result<()> {
        let row = |cursor: &&Cursor| {
            let memory = Arg::json(&cursor.routing_memory);
            let ahead = Some(&cursor.answered_ahead).filter(|ahead| !ahead.is_empty());
            args![
                cursor.job_id,
                cursor.revision,
                cursor.next_due_at,
                cursor.last_run_id,
                cursor.needs_live_runs,
                memory,
                cursor.alarmed,
                cursor.awaited_run_id,
                cursor.succeeded_at,
                cursor.planned_at,
                cursor.next_shift,
                cursor.answered_through,
                ahead.map_or(Arg::Text(None), Arg::json),
                cursor.rewound_from,
                cursor.paused_before.as_ref().map_or(Arg::Text(None), Arg::json),
                cursor.planned_offset.map(i64::from),
            ]
        };
        let changing: Vec<_> = COLUMNS.split(", ").skip(1).collect();
        let table = format!("job_cursors ({COLUMNS})");
        self.upsert(&table, "job_id", &changing, cursors.iter().map(row).collect()).await
    }
}
