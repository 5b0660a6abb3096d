//! Deleting runs so that no outcome changes, and what is kept of them.

use std::collections::{BTreeMap, HashSet};

use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};
use crate::runs::forgotten::{self, Span};
use crate::runs::run::Run;
use crate::schedules::agenda::Interval;

const COLUMNS: &str =
    "f.job_id, f.revision, f.source, f.first_time, f.last_time, f.was_missed, f.newest_run_id";

fn read(row: &Row) -> Result<Span> {
    Ok(Span {
        job_id: row.int(0)?,
        revision: row.int(1)?,
        source: row.int(2)?,
        first: row.int(3)?,
        last: row.int(4)?,
        was_missed: row.flag(5)?,
        newest_run_id: row.int(6)?,
    })
}

impl Conn {
    /// Those of the jobs that reach into the range.
    pub async fn forgotten_spans(
        &mut self,
        jobs: &[JobId],
        (from, to): Interval,
    ) -> Result<Vec<Span>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM forgotten_times f \
             WHERE last_time >= ? AND first_time <= ? AND job_id IN ({{ids}})"
        );
        self.all_in(&sql, &args![from, to], jobs, read).await
    }
}

impl Tx {
    /// Those of the runs that have ended, in a flow that has. The caller holds their jobs' locks,
    /// so that none becomes live again before it is deleted.
    pub async fn deletable_runs(&mut self, ids: &[RunId]) -> Result<Vec<Run>> {
        let mut runs = self.runs(ids).await?;
        let roots: Vec<_> = runs.iter().map(|run| run.root_id).collect();
        // Steps before flows, as a root's step becomes its flow at any moment.
        let mut in_flows = self.roots_in("flow_steps", &roots).await?;
        in_flows.extend(self.roots_in("flows", &roots).await?);
        let busy = HashSet::<_>::from_iter(self.unfinished_roots(&in_flows).await?);
        runs.retain(|run| run.state.has_ended() && !busy.contains(&run.root_id));
        if runs.iter().flat_map(|run| &run.attempts).any(|attempt| attempt.may_still_run) {
            let keeping_slots = HashSet::<_>::from_iter(self.runs_keeping_slots().await?);
            runs.retain(|run| !keeping_slots.contains(&run.id));
        }
        Ok(runs)
    }

    async fn roots_in(&mut self, table: &str, roots: &[RunId]) -> Result<Vec<RunId>> {
        let sql = format!("SELECT root_id FROM {table} WHERE root_id IN ({{ids}})");
        self.all_in(&sql, &[], roots, |row| row.int(0)).await
    }

    /// Deletes [deletable](Self::deletable_runs) runs. Flows and backfills keep their states, and
    /// the totals stay. A job whose latest failure is among them no longer counts as failing.
    pub async fn delete_runs(&mut self, runs: &[Run], now: Millis) -> Result<()> {
        let ids: Vec<_> = runs.iter().map(|run| run.id).collect();
        self.keep_spans(runs, now).await?;
        let roots: Vec<_> = runs.iter().map(|run| run.root_id).collect();
        let flows = self.roots_in("flows", &roots).await?;
        let keep_state = "SET last_state = (SELECT state FROM runs WHERE id = run_id)";
        for run in runs.iter().filter(|run| flows.contains(&run.root_id)) {
            let sql = "UPDATE flow_runs SET last_state = ? WHERE root_id = ? AND job_id = ? AND run_id = ?";
            self.execute(sql, &args![run.state.as_str(), run.root_id, run.job_id, run.id]).await?;
        }
        let sql = format!("UPDATE backfill_times {keep_state} WHERE run_id IN ({{ids}})");
        self.execute_in(&sql, &ids).await?;
        let idle =
            Vec::from_iter(runs.iter().filter(|run| run.had_nothing_to_do()).map(|run| run.id));
        self.execute_in(
            "UPDATE backfill_times SET last_state = 'succeeded' WHERE run_id IN ({ids})",
            &idle,
        )
        .await?;
        self.execute_in("DELETE FROM runs WHERE id IN ({ids})", &ids).await?;
        for table in [
            "failing_jobs",
            "later_attempts",
            "settled_attempts",
            "item_lists",
            "unsuccessful_runs",
            "log_copies",
            "log_tails",
            "skipped_stretches",
            "displaced_runs",
        ] {
            self.execute_in(&format!("DELETE FROM {table} WHERE run_id IN ({{ids}})"), &ids)
                .await?;
        }
        Ok(())
    }

    async fn keep_spans(&mut self, runs: &[Run], now: Millis) -> Result<()> {
        let new: Vec<_> = runs.iter().filter_map(Span::of).collect();
        let one_run_of_each: BTreeMap<_, _> =
            new.iter().map(|span| ((span.job_id, span.revision), span.newest_run_id)).collect();
        let sql = format!(
            "SELECT {COLUMNS} FROM runs r JOIN forgotten_times f \
             ON f.job_id = r.job_id AND f.revision = r.revision WHERE r.id IN ({{ids}})"
        );
        let ids = Vec::from_iter(one_run_of_each.into_values());
        let stored = self.all_in(&sql, &[], &ids, read).await?;
        let joined = forgotten::joined([stored.as_slice(), &new].concat(), now);
        self.replace_spans(&stored, &joined).await
    }

    pub(in crate::runs) async fn replace_spans(
        &mut self,
        old: &[Span],
        new: &[Span],
    ) -> Result<()> {
        let kept: HashSet<_> = new.iter().map(Span::key).collect();
        for span in old.iter().filter(|span| !kept.contains(&span.key())) {
            let sql = "DELETE FROM forgotten_times \
                       WHERE job_id = ? AND revision = ? AND source = ? AND first_time = ?";
            self.execute(sql, &args![span.job_id, span.revision, span.source, span.first]).await?;
        }
        let row = |span: &Span| {
            let &Span { job_id, revision, source, first, last, was_missed, newest_run_id } = span;
            args![job_id, revision, source, first, last, was_missed, newest_run_id]
        };
        let table = format!("forgotten_times ({})", COLUMNS.replace("f.", ""));
        let changing = ["last_time", "was_missed", "newest_run_id"];
        let rows = new.iter().map(row).collect();
        self.upsert(&table, "job_id, revision, source, first_time", &changing, rows).await
    }
}
