//! Backfills, and the due times that each is to run.

use super::flows::read_timing;
use super::sql::{Arg, Row, args};
use super::{Conn, Page, Result, Tx};
use crate::model::agenda::Timing;
use crate::model::backfill::Backfill;
use crate::model::due_time::{DueTime, Outcome};
use crate::model::{BackfillId, JobId, Millis, RunId};

const SELECT: &str = "SELECT details FROM backfills";

impl Conn {
    pub async fn backfill(&mut self, id: BackfillId) -> Result<Option<Backfill>> {
        self.one(&format!("{SELECT} WHERE id = ?"), &args![id], |row| row.json(0)).await
    }

    pub async fn unfinished_backfills(&mut self) -> Result<Vec<Backfill>> {
        self.all(&format!("{SELECT} WHERE finished_at = 0 ORDER BY id"), &[], |row| row.json(0))
            .await
    }

    /// Newest first, from the one before `before`.
    pub async fn backfills_of(
        &mut self,
        job: JobId,
        before: Option<BackfillId>,
        limit: usize,
    ) -> Result<Page<Backfill>> {
        let sql = format!("{SELECT} WHERE job_id = ? AND id < ? ORDER BY id DESC LIMIT ?");
        let found = self
            .all(&sql, &args![job, before.unwrap_or(i64::MAX), limit + 1], |row| row.json(0))
            .await?;
        Ok(Page::of(found, limit, |backfill: &Backfill| backfill.id))
    }

    /// In order, from the one after the own time `after`.
    pub async fn backfill_slots(
        &mut self,
        id: BackfillId,
        after: Option<Millis>,
        limit: usize,
    ) -> Result<Page<DueTime>> {
        let sql = "SELECT scheduled_for, shift, spread, run_id, \
                   COALESCE((SELECT state FROM runs WHERE id = run_id), last_state) FROM backfill_times \
                   WHERE backfill_id = ? AND scheduled_for > ? ORDER BY scheduled_for LIMIT ?";
        let read = |row: &Row| {
            let timing = read_timing(row, 0)?;
            let outcome = row.optional_word(4)?.unwrap_or(Outcome::Forgotten);
            Ok(match row.optional_int(3)? {
                Some(run) => DueTime::of_run(timing, run, run, outcome),
                None => DueTime::without_run(timing, None),
            })
        };
        let slots = self.all(sql, &args![id, after.unwrap_or(-1), limit + 1], read).await?;
        Ok(Page::of(slots, limit, |slot| slot.timing.scheduled_for))
    }
}

impl Tx {
    pub async fn save_backfill(&mut self, backfill: &Backfill) -> Result<()> {
        let row = args![
            backfill.id,
            backfill.job_id,
            backfill.finished_at.unwrap_or(0),
            Arg::json(backfill)
        ];
        self.upsert(
            "backfills (id, job_id, finished_at, details)",
            "id",
            &["finished_at", "details"],
            vec![row],
        )
        .await
    }

    /// Due times, each with its run once it has one.
    pub async fn save_backfill_times(
        &mut self,
        id: BackfillId,
        times: impl Iterator<Item = (Timing, Option<RunId>)>,
    ) -> Result<()> {
        let rows = times
            .map(|(time, run_id)| args![id, time.scheduled_for, time.shift(), time.spread, run_id])
            .collect();
        self.upsert(
            "backfill_times (backfill_id, scheduled_for, shift, spread, run_id)",
            "backfill_id, scheduled_for",
            &["run_id"],
            rows,
        )
        .await
    }

    /// Lets the backfills that made `run` be judged by its repair.
    pub async fn repair_backfill_time(&mut self, run: RunId, repair: RunId) -> Result<()> {
        let sql = "UPDATE backfill_times SET run_id = ? WHERE run_id = ?";
        self.execute(sql, &args![repair, run]).await.map(drop)
    }

    /// Deletes one that finished before `cutoff`. Returns whether there was any.
    pub async fn prune_backfill(&mut self, cutoff: Millis) -> Result<bool> {
        let sql = "SELECT id FROM backfills WHERE finished_at BETWEEN 1 AND ? LIMIT 1";
        let ids = self.ints(sql, &args![cutoff]).await?;
        self.execute_in("DELETE FROM backfill_times WHERE backfill_id IN ({ids})", &ids).await?;
        self.execute_in("DELETE FROM backfills WHERE id IN ({ids})", &ids).await?;
        Ok(!ids.is_empty())
    }
}
