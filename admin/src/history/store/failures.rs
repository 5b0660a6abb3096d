//! Which jobs are failing, and which failures there have been.

use std::collections::HashMap;

use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::sql::{Row, among, args};
use crate::db::{Conn, Result, Tx};
use crate::history::streak::Streak;

/// One job's failures with one fingerprint.
#[derive(Debug, Clone, Copy)]
pub struct Hits {
    pub fingerprint: i64,
    pub job_id: JobId,
    pub count: i64,
    pub first_at: Millis,
    pub last_at: Millis,
    pub last_run_id: RunId,
}

fn read_streak(row: &Row) -> Result<(JobId, Streak)> {
    Ok((row.int(0)?, Streak { run_id: row.int(1)?, since: row.int(2)?, failures: row.int(3)? }))
}

impl Conn {
    /// Those of the jobs that are failing.
    pub async fn streaks(&mut self, jobs: &[JobId]) -> Result<HashMap<JobId, Streak>> {
        let sql =
            "SELECT job_id, run_id, since, failures FROM failing_jobs WHERE job_id IN ({ids})";
        Ok(self.all_in(sql, &[], jobs, read_streak).await?.into_iter().collect())
    }

    /// How many jobs of `groups` are failing, and up to `limit` of them, the latest to begin first.
    pub async fn failing_jobs(
        &mut self,
        groups: Option<&[GroupId]>,
        limit: usize,
    ) -> Result<(i64, Vec<(JobId, Streak)>)> {
        let from = format!(
            "FROM failing_jobs f JOIN jobs j ON j.id = f.job_id WHERE j.deleted_at IS NULL{}",
            among("j.group_id", groups)
        );
        let count = self.int(&format!("SELECT COUNT(*) {from}"), &[]).await?.unwrap_or(0);
        let sql = format!(
            "SELECT f.job_id, f.run_id, f.since, f.failures {from} ORDER BY f.since DESC, f.run_id DESC LIMIT ?"
        );
        Ok((count, self.all(&sql, &args![limit], read_streak).await?))
    }

    /// Sums up the newest `limit` failures of `groups` since `since`.
    pub(in crate::history) async fn failure_hits(
        &mut self,
        groups: Option<&[GroupId]>,
        since: Millis,
        limit: usize,
    ) -> Result<Vec<Hits>> {
        let sql = format!(
            "SELECT fingerprint, job_id, COUNT(*), MIN(failed_at), MAX(failed_at), MAX(run_id) FROM (\
                 SELECT fingerprint, job_id, failed_at, run_id FROM unsuccessful_runs \
                 WHERE failed_at >= ?{} ORDER BY failed_at DESC LIMIT ?) newest \
             GROUP BY fingerprint, job_id",
            among("group_id", groups)
        );
        self.all(&sql, &args![since, limit], |row| {
            Ok(Hits {
                fingerprint: row.int(0)?,
                job_id: row.int(1)?,
                count: row.int(2)?,
                first_at: row.int(3)?,
                last_at: row.int(4)?,
                last_run_id: row.int(5)?,
            })
        })
        .await
    }
}

impl Tx {
    /// The caller holds the jobs' locks.
    pub(in crate::history) async fn save_streaks(
        &mut self,
        failing: &[(JobId, Streak)],
        recovered: &[JobId],
    ) -> Result<()> {
        let rows =
            failing.iter().map(|(job, s)| args![*job, s.run_id, s.since, s.failures]).collect();
        let table = "failing_jobs (job_id, run_id, since, failures)";
        self.upsert(table, "job_id", &["run_id", "since", "failures"], rows).await?;
        self.execute_in("DELETE FROM failing_jobs WHERE job_id IN ({ids})", recovered).await
    }
}
