//! Finding the runs that holds have parked, by their wake times.

use std::ops::RangeInclusive;

use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result};
use crate::runs::attempt::{HELD, HELD_DUE_TIME, HELD_MIDWAY};

impl Conn {
    /// Each with the group of such a run.
    pub async fn jobs_with_held_runs(&mut self) -> Result<Vec<(JobId, GroupId)>> {
        let sql = "SELECT DISTINCT job_id, group_id FROM runs WHERE wake_at BETWEEN ? AND ?";
        self.all(sql, &args![HELD_MIDWAY, HELD], |row: &Row| Ok((row.int(0)?, row.int(1)?))).await
    }

    pub async fn oldest_held_runs(
        &mut self,
        job: JobId,
        group: GroupId,
        limit: usize,
    ) -> Result<Vec<RunId>> {
        // The sum keeps the database from walking all of history in the order of its ids.
        let sql = "SELECT id FROM runs WHERE wake_at IN (?, ?, ?) AND job_id = ? AND group_id = ? \
                   ORDER BY id + 0 LIMIT ?";
        self.ints(sql, &args![HELD_MIDWAY, HELD_DUE_TIME, HELD, job, group, limit]).await
    }

    /// The runs of these jobs whose wake time is in the range.
    pub async fn run_ids_waking(
        &mut self,
        jobs: &[JobId],
        range: RangeInclusive<Millis>,
    ) -> Result<Vec<RunId>> {
        let sql = "SELECT id FROM runs WHERE wake_at BETWEEN ? AND ? AND job_id IN ({ids})";
        self.all_in(sql, &args![*range.start(), *range.end()], jobs, |row| row.int(0)).await
    }
}
