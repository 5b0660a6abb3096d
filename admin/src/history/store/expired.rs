//! Finding the runs that are old enough to be pruned.

use crate::base::{JobId, Millis, RunId};
use crate::db::sql::args;
use crate::db::{Conn, Page, Result};

impl Conn {
    /// Looks at up to `limit` of the oldest runs after `after`. Lists those that ended before
    /// `cutoff`, and has no next page once it meets a run that was created since.
    pub async fn expired_runs(
        &mut self,
        cutoff: Millis,
        after: RunId,
        limit: usize,
    ) -> Result<Page<(RunId, JobId)>> {
        let sql =
            "SELECT id, created_at, finished_at, job_id FROM runs WHERE id > ? ORDER BY id LIMIT ?";
        let oldest = self
            .all(sql, &args![after, limit], |row| {
                Ok((row.int(0)?, row.int(1)?, row.optional_int(2)?, row.int(3)?))
            })
            .await?;
        let expired =
            oldest.iter().filter(|run| run.1 < cutoff && run.2.is_some_and(|end| end < cutoff));
        Ok(Page {
            items: expired.map(|run| (run.0, run.3)).collect(),
            next: oldest.last().filter(|run| run.1 < cutoff).map(|run| run.0),
        })
    }
}
