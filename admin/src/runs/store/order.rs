//! From times to ids. Ids grow with the time of creation, except where the clock has stepped back.

use std::ops::Range;

use crate::base::time::SECOND;
use crate::base::{Millis, RunId};
use crate::db::sql::args;
use crate::db::{Conn, Result, Tx};

/// A run gets its id this long after its creation time at most, so ids are nearly in that order.
const DISORDER: Millis = 5 * SECOND;
/// More runs than are made between a step of the clock and its being noticed.
const RECENT_IDS: RunId = 20_000;
/// The latest ones, as each costs every search by time a few dozen look-ups.
const STEPS_HEEDED: usize = 32;

impl Conn {
    /// Ranges below `before` that hold all runs created from one time until another, newest first.
    pub(in crate::runs) async fn ids_created_in(
        &mut self,
        (from, until): (Option<Millis>, Option<Millis>),
        before: Option<RunId>,
    ) -> Result<Vec<Range<RunId>>> {
        let before = before.unwrap_or(RunId::MAX);
        let (mut starts, mut end) = (Vec::new(), before);
        if from.or(until).is_some() {
            let sql =
                "SELECT run_id FROM clock_steps WHERE run_id < ? ORDER BY run_id DESC LIMIT ?";
            starts = self.ints(sql, &args![before, STEPS_HEEDED]).await?;
            end = end.min(self.newest_run_id().await? + 1);
        }
        let mut ranges = Vec::new();
        for start in starts.into_iter().chain([0]) {
            let mut ids = start..std::mem::replace(&mut end, start);
            if let Some(from) = from {
                ids.start = self.first_id_since(from.saturating_sub(DISORDER), ids.clone()).await?;
            }
            if let Some(until) = until {
                ids.end = self.first_id_since(until.saturating_add(DISORDER), ids.clone()).await?;
            }
            ranges.extend(Some(ids).filter(|ids| !ids.is_empty()));
        }
        Ok(ranges)
    }

    /// The id after the newest run that claims to have been created after `now`.
    pub(in crate::runs) async fn clock_step(&mut self, now: Millis) -> Result<Option<RunId>> {
        let sql = "SELECT MAX(id) FROM runs WHERE id > ? AND created_at > ?";
        let recent = self.newest_run_id().await? - RECENT_IDS;
        Ok(self.int(sql, &args![recent, now + DISORDER]).await?.map(|id| id + 1))
    }

    async fn newest_run_id(&mut self) -> Result<RunId> {
        Ok(self.int("SELECT MAX(id) FROM runs", &[]).await?.unwrap_or(0))
    }

    /// The lowest of the ids from which runs were created at `time` or later, found by halving.
    async fn first_id_since(&mut self, time: Millis, mut ids: Range<RunId>) -> Result<RunId> {
        let sql = "SELECT created_at FROM runs WHERE id >= ? AND id < ? ORDER BY id LIMIT 1";
        while !ids.is_empty() {
            let middle = ids.start.midpoint(ids.end);
            match self.int(sql, &args![middle, ids.end]).await? {
                Some(created_at) if created_at < time => ids.start = middle + 1,
                _ => ids.end = middle,
            }
        }
        Ok(ids.start)
    }
}

impl Tx {
    pub(in crate::runs) async fn add_clock_step(&mut self, run: RunId) -> Result<()> {
        self.upsert("clock_steps (run_id)", "run_id", &["run_id"], vec![args![run]]).await
    }
}
