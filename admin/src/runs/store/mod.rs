//! Reading and writing whole runs. The usual run is one row: its first attempt is inside it.

mod chain;
mod cursors;
mod due_times;
mod forgotten;
mod held;
mod items;
mod marks;
mod order;
mod search;
mod trigger_keys;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::cursors::Cursor;
pub(crate) use self::due_times::read_timing;
pub use self::items::ListCache;
pub use self::marks::RunMark;
pub use self::search::{FoundRuns, RunFilter, RunSearch};
use super::attempt::{Attempt, PARKED};
use super::failure;
use super::run::{Details, Run};
use crate::base::hashing::QuickMap;
use crate::base::time::MINUTE;
use crate::base::{AttemptId, JobId, Millis, RunId, is_default};
use crate::db::sql::{Arg, Row, args, except};
use crate::db::{Conn, Result, Tx};
use crate::texts;

/// The `details` column.
#[derive(Default, Serialize, Deserialize)]
struct Stored<'a> {
    #[serde(default, skip_serializing_if = "is_default")]
    run: Cow<'a, Details>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<Cow<'a, Attempt>>,
    /// It has rows in `later_attempts`.
    #[serde(default, skip_serializing_if = "is_default")]
    more: bool,
}

const SELECT: &str = "SELECT id, job_id, group_id, revision, cause, scheduled_for, created_at, root_id, \
                      previous_id, state, reason, details, shift FROM runs";
const TABLE: &str = "runs (id, job_id, group_id, revision, cause, scheduled_for, scheduled_job_id, \
                     created_at, root_id, previous_id, state, reason, wake_at, finished_at, details, shift)";
/// A run that is created further than this from its due time is in `displaced_runs`.
pub(crate) const NEAR_DUE_TIME: Millis = MINUTE;

fn read(row: &Row) -> Result<(Run, bool)> {
    let id = row.int(0)?;
    // Lists and other jobs' work go on. A transaction refuses to load it, so it is never overwritten.
    let (stored, fault) = match row.json::<Stored>(11) {
        Ok(stored) => (stored, None),
        Err(error) => (Stored::default(), Some(error.to_string())),
    };
    let run = Run {
        id,
        job_id: row.int(1)?,
        group_id: row.int(2)?,
        revision: row.int(3)?,
        cause: row.word(4)?,
        scheduled_for: row.int(5)?,
        due_at: row.int(5)? + row.int(12)?,
        created_at: row.int(6)?,
        root_id: row.int(7)?,
        previous_id: row.optional_int(8)?,
        state: row.word(9)?,
        details: Details { is_unreadable: fault.is_some(), ..stored.run.into_owned() },
        reason: fault.map(texts::internal_error).or(row.wording(10)?),
        attempts: stored
            .attempt
            .map(|first| vec![Attempt { id, ..first.into_owned() }])
            .unwrap_or_default(),
    };
    Ok((run, stored.more))
}

fn row(run: &Run) -> [Arg<'_>; 16] {
    let stored = Stored {
        run: Cow::Borrowed(&run.details),
        attempt: run.attempts.first().map(Cow::Borrowed),
        more: run.attempts.len() > 1,
    };
    args![
        run.id,
        run.job_id,
        run.group_id,
        run.revision,
        run.cause.as_str(),
        run.scheduled_for,
        run.answers().map(|_| run.job_id),
        run.created_at,
        run.root_id,
        run.previous_id,
        run.state.as_str(),
        run.reason.as_ref(),
        run.wake_at(),
        run.finished_at(),
        Arg::json(&stored),
        run.timing().shift(),
    ]
}

impl Conn {
    /// Those of the runs that exist, in the order of their ids.
    pub async fn runs(&mut self, ids: &[RunId]) -> Result<Vec<Run>> {
        let sql = format!("{SELECT} WHERE id IN ({{ids}}) ORDER BY id");
        let found = self.all_in(&sql, &[], ids, read).await?;
        let with_more: Vec<_> =
            found.iter().filter(|(_, more)| *more).map(|(run, _)| run.id).collect();
        let mut runs: Vec<_> = found.into_iter().map(|(run, _)| run).collect();
        let sql =
            "SELECT run_id, id, details FROM later_attempts WHERE run_id IN ({ids}) ORDER BY id";
        let read_later = |row: &Row| Ok((row.int(0)?, Attempt { id: row.int(1)?, ..row.json(2)? }));
        for (run_id, attempt) in self.all_in(sql, &[], &with_more, read_later).await? {
            if let Ok(position) = runs.binary_search_by_key(&run_id, |run| run.id) {
                runs[position].attempts.push(attempt);
            }
        }
        Ok(runs)
    }

    pub async fn run(&mut self, id: RunId) -> Result<Option<Run>> {
        Ok(self.runs(&[id]).await?.pop())
    }

    /// For each attempt that exists: its run, and that run's job.
    pub async fn locate_attempts(
        &mut self,
        ids: &[AttemptId],
    ) -> Result<QuickMap<AttemptId, (RunId, JobId)>> {
        let read = |row: &Row| Ok((row.int(0)?, (row.int(1)?, row.int(2)?)));
        let sql = "SELECT id, id, job_id FROM runs WHERE id IN ({ids})";
        let mut found: QuickMap<_, _> =
            self.all_in(sql, &[], ids, read).await?.into_iter().collect();
        for table in ["later_attempts", "settled_attempts"] {
            let rest: Vec<_> = ids.iter().copied().filter(|id| !found.contains_key(id)).collect();
            let sql = format!(
                "SELECT a.id, r.id, r.job_id FROM {table} a JOIN runs r ON r.id = a.run_id WHERE a.id IN ({{ids}})"
            );
            found.extend(self.all_in(&sql, &[], &rest, read).await?);
        }
        Ok(found)
    }

    /// In ascending order.
    pub(super) async fn succeeded_among(&mut self, ids: &[RunId]) -> Result<Vec<RunId>> {
        let sql = "SELECT id FROM runs WHERE state = 'succeeded' AND id IN ({ids}) ORDER BY id";
        self.all_in(sql, &[], ids, |row| row.int(0)).await
    }

    /// The runs of these jobs that have not ended. Reads only the index of live runs.
    pub async fn live_run_ids(&mut self, jobs: &[JobId]) -> Result<Vec<RunId>> {
        let sql = "SELECT id FROM runs WHERE wake_at >= 0 AND job_id IN ({ids})";
        self.all_in(sql, &[], jobs, |row| row.int(0)).await
    }

    /// The same without those that are parked, which may be thousands.
    pub async fn active_run_ids(&mut self, jobs: &[JobId]) -> Result<Vec<RunId>> {
        self.run_ids_waking(jobs, 0..=PARKED - 1).await
    }

    /// Those of the jobs that have a live run.
    pub(super) async fn jobs_with_live_runs(&mut self, jobs: &[JobId]) -> Result<Vec<JobId>> {
        let sql = "SELECT DISTINCT job_id FROM runs WHERE wake_at >= 0 AND job_id IN ({ids})";
        self.all_in(sql, &[], jobs, |row| row.int(0)).await
    }

    /// The runs that want an admin's attention, with their jobs, the most overdue first.
    pub(super) async fn runs_to_wake(
        &mut self,
        now: Millis,
        left_out: &[JobId],
        limit: usize,
    ) -> Result<Vec<(RunId, JobId)>> {
        let sql = format!(
            "SELECT id, job_id FROM runs WHERE wake_at BETWEEN 0 AND ?{} ORDER BY wake_at LIMIT ?",
            except("job_id", left_out)
        );
        self.all(&sql, &args![now, limit], |row| Ok((row.int(0)?, row.int(1)?))).await
    }

    pub(super) async fn earliest_wake_at(&mut self, left_out: &[JobId]) -> Result<Option<Millis>> {
        let sql = format!(
            "SELECT wake_at FROM runs WHERE wake_at >= 0{} ORDER BY wake_at LIMIT 1",
            except("job_id", left_out)
        );
        self.int(&sql, &[]).await
    }
}

impl Tx {
    /// Writes runs, each with what was stored of it before. A second scheduled run for
    /// one job and due time is refused by the table's key.
    pub async fn save_runs(&mut self, changes: &[(Option<&Run>, &Run)]) -> Result<()> {
        let stored = changes.iter().filter(|(before, _)| before.is_some()).count();
        let (mut new, mut changed) =
            (Vec::with_capacity(changes.len() - stored), Vec::with_capacity(stored));
        let mut attempts = Vec::new();
        let (mut unsuccessful, mut corrected) = (Vec::new(), Vec::new());
        for &(before, run) in changes {
            if before.is_some() { &mut changed } else { &mut new }.push(row(run));
            for (position, attempt) in run.attempts.iter().enumerate().skip(1) {
                if !attempt.is_settled
                    && before.and_then(|before| before.attempts.get(position)) != Some(attempt)
                {
                    attempts.push(args![attempt.id, run.id, Arg::json(attempt)]);
                }
            }
            if run.state.ended_without_success() {
                let failed_at = run.finished_at().filter(|_| run.state.is_failure());
                let fingerprint = failed_at.map(|_| failure::fingerprint(run));
                let state = run.state.as_str();
                unsuccessful.push(args![
                    run.id,
                    run.job_id,
                    run.group_id,
                    state,
                    failed_at,
                    fingerprint
                ]);
            } else if before.is_some_and(|before| before.state.ended_without_success()) {
                corrected.push(run.id);
            }
        }
        // First, as a record that has given up its due times makes room for new ones.
        self.index_due_times(changes).await?;
        self.save_items(changes).await?;
        self.insert(TABLE, new).await?;
        let changing = ["state", "reason", "wake_at", "finished_at", "details"];
        self.update(TABLE, &changing, changed).await?;
        // A held due time is caught up with its job's present revision.
        let revised = changes
            .iter()
            .filter(|(before, run)| before.is_some_and(|before| before.revision != run.revision));
        self.update(TABLE, &["revision", "group_id"], revised.map(|(_, run)| row(run)).collect())
            .await?;
        self.upsert("later_attempts (id, run_id, details)", "id", &["details"], attempts).await?;
        let table = "unsuccessful_runs (run_id, job_id, group_id, state, failed_at, fingerprint)";
        self.upsert(table, "run_id", &["state", "failed_at", "fingerprint"], unsuccessful).await?;
        self.execute_in("DELETE FROM unsuccessful_runs WHERE run_id IN ({ids})", &corrected).await
    }

    async fn index_due_times(&mut self, changes: &[(Option<&Run>, &Run)]) -> Result<()> {
        let (mut stretches, mut emptied, mut displaced) = (Vec::new(), Vec::new(), Vec::new());
        for &(before, run) in changes {
            match (run.details.missed, run.answers()) {
                (None, _) => {}
                (_, Some((first, last))) => stretches.push(args![run.id, run.job_id, first, last]),
                (_, None) => emptied.push(run.id),
            }
            let is_far = (run.created_at - run.due_at).abs() > NEAR_DUE_TIME;
            if before.is_none() && (is_far || run.timing().is_moved()) {
                displaced.push(args![run.id, run.due_at]);
            }
        }
        let table = "skipped_stretches (run_id, job_id, first_time, last_time)";
        self.upsert(table, "run_id", &["last_time"], stretches).await?;
        self.execute_in("DELETE FROM skipped_stretches WHERE run_id IN ({ids})", &emptied).await?;
        let sql = "UPDATE runs SET scheduled_job_id = NULL WHERE id IN ({ids})";
        self.execute_in(sql, &emptied).await?;
        self.insert("displaced_runs (run_id, due_at)", displaced).await
    }
}
