//! What was last applied to each job that comes from a file.

use std::collections::HashMap;

use crate::base::JobId;
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};

impl Conn {
    /// The `enabled` that its file last had, for each of the jobs that was ever applied.
    pub async fn applied_jobs(&mut self, ids: &[JobId]) -> Result<HashMap<JobId, bool>> {
        let sql = "SELECT job_id, enabled FROM applied_jobs WHERE job_id IN ({ids})";
        let read = |row: &Row| Ok((row.int(0)?, row.int(1)? != 0));
        Ok(self.all_in(sql, &[], ids, read).await?.into_iter().collect())
    }
}

impl Tx {
    pub async fn save_applied_jobs(&mut self, jobs: &[(JobId, bool)]) -> Result<()> {
        let rows = jobs.iter().map(|&(id, enabled)| args![id, i64::from(enabled)]);
        self.upsert("applied_jobs (job_id, enabled)", "job_id", &["enabled"], rows.collect())
            .await
            .map(drop)
    }
}
