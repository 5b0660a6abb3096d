//! Backfills, and the due times that each is to run.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::backfill::Backfill;
use super::due_time::{DueTime, Outcome};
use crate::base::{BackfillId, JobId, Millis, RunId};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Page, Result, Tx};
use crate::runs::forgotten::SCHEDULE;
use crate::runs::read_timing;
use crate::runs::run::{Run, State};
use crate::schedules::agenda::Timing;

const SELECT: &str = "SELECT details FROM backfills";

impl Conn {
    /// How each of these due times stands, in their order, which is that of their own times.
    pub async fn due_times(
        &mut self,
        job: JobId,
        times: &[Timing],
        with_followers: bool,
    ) -> Result<Vec<DueTime>> {
        let own_times: Vec<_> = times.iter().map(|timing| timing.scheduled_for).collect();
        let Some(range) = own_times.first().copied().zip(own_times.last().copied()) else {
            return Ok(Vec::new());
        };
        let mut runs = self.runs_scheduled_for(job, &own_times).await?;
        runs.retain(|run| !run.cause.is_by_hand() && run.details.missed.is_none());
        let roots: Vec<_> = runs.iter().map(|run| run.root_id).filter(|_| with_followers).collect();
        let flows = self.flow_outcomes(job, &roots).await?;
        let paths = self.paths_to(&Vec::from_iter(&runs)).await?;
        let as_due_time = |run: &Run| {
            let time = DueTime::of_run(run.timing(), run.id, run.root_id, Outcome::of(run));
            (&paths[&run.id], time.with_flow(flows.get(&run.root_id).copied()))
        };
        let mut tries: Vec<_> = runs.iter().map(as_due_time).collect();
        tries.sort_by_key(|(_, one)| one.weight());
        let best: HashMap<_, _> =
            tries.into_iter().map(|(path, one)| ((one.timing.scheduled_for, path), one)).collect();
        // The job's own run tells, or else the worst of those that its parents have started.
        let mut best = Vec::from_iter(best);
        best.sort_by_key(|((_, path), one)| (path.len() == 1, Reverse(one.weight())));
        let telling: HashMap<_, _> = best.into_iter().map(|((time, _), one)| (time, one)).collect();
        // After the runs, so that one which is deleted meanwhile is in either.
        let stretches = self.skipped_stretches(&[job], range).await?;
        let forgotten = self.forgotten_spans(&[job], range).await?;

        let standing = |&timing: &Timing| {
            let time = timing.scheduled_for;
            let skipped = || {
                let &(id, ..) = stretches.iter().find(|one| one.2.0 <= time && time <= one.2.1)?;
                Some(DueTime::of_run(timing, id, id, Outcome::Skipped))
            };
            let mut gone = forgotten.iter().filter(|span| span.holds(time));
            let unknown = DueTime::without_run(timing, Some(Outcome::Forgotten));
            match telling.get(&time).copied().or_else(skipped) {
                None if gone.next().is_some() => unknown,
                None => DueTime::without_run(timing, None),
                // A later try, which may have succeeded, has been cleared.
                Some(known)
                    if known
                        .own_outcome
                        .and_then(Outcome::state)
                        .is_some_and(State::ended_without_success)
                        && gone.any(|span| {
                            span.source != SCHEDULE && Some(span.newest_run_id) > known.run_id
                        }) =>
                {
                    unknown
                }
                Some(known) => known,
            }
        };
        Ok(times.iter().map(standing).collect())
    }

    pub async fn backfill(&mut self, id: BackfillId) -> Result<Option<Backfill>> {
        self.one(&format!("{SELECT} WHERE id = ?"), &args![id], |row| row.json(0)).await
    }

    pub(super) async fn unfinished_backfills(&mut self) -> Result<Vec<Backfill>> {
        self.all(&format!("{SELECT} WHERE finished_at = 0 ORDER BY id"), &[], |row| row.json(0))
            .await
    }

    /// Newest first, from the one before `before`.
    pub(super) async fn backfills_of(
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
    pub(super) async fn backfill_slots(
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
        let mut slots = self.all(sql, &args![id, after.unwrap_or(-1), limit + 1], read).await?;
        let skipped = slots.iter().filter(|slot| slot.outcome == Some(Outcome::Skipped));
        let runs = self.runs(&Vec::from_iter(skipped.filter_map(|slot| slot.run_id))).await?;
        let done = std::collections::HashSet::<_>::from_iter(
            runs.iter().filter(|run| run.is_done()).map(|run| run.id),
        );
        for slot in slots.iter_mut().filter(|slot| slot.run_id.is_some_and(|id| done.contains(&id)))
        {
            (slot.outcome, slot.own_outcome) = (Some(Outcome::Succeeded), Some(Outcome::Succeeded));
        }
        Ok(Page::of(slots, limit, |slot| slot.timing.scheduled_for))
    }
}

impl Tx {
    pub(super) async fn save_backfill(&mut self, backfill: &Backfill) -> Result<()> {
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
    pub(super) async fn save_backfill_times(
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
