//! How each job is doing, for a monitor.

use crate::base::{GroupId, Millis};
use crate::db::sql::{among, args};
use crate::db::{Conn, Result};

#[derive(Debug, Clone)]
pub struct JobHealth {
    pub group_id: GroupId,
    pub name: String,
    pub succeeded_at: Option<Millis>,
    /// Since its last success.
    pub failures: i64,
}

impl Conn {
    /// Of the oldest `limit` jobs of `groups` that are not paused.
    pub(super) async fn job_health(
        &mut self,
        groups: Option<&[GroupId]>,
        limit: usize,
    ) -> Result<Vec<JobHealth>> {
        let sql = format!(
            "SELECT j.group_id, j.name, c.succeeded_at, f.failures FROM jobs j \
             JOIN job_cursors c ON c.job_id = j.id LEFT JOIN failing_jobs f ON f.job_id = j.id \
             WHERE j.deleted_at IS NULL AND j.enabled = 1{} ORDER BY j.id LIMIT ?",
            among("j.group_id", groups)
        );
        self.all(&sql, &args![limit], |row| {
            Ok(JobHealth {
                group_id: row.int(0)?,
                name: row.text(1)?.to_owned(),
                succeeded_at: row.optional_int(2)?,
                failures: row.optional_int(3)?.unwrap_or(0),
            })
        })
        .await
    }
}
