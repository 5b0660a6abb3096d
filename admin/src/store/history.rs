//! Pages of a list, and finding old runs.

use super::sql::args;
use super::{Conn, Result};
use crate::model::{JobId, Millis, RunId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The cursor for the next page, unless this is the last.
    pub next: Option<i64>,
}

impl<T> Page<T> {
    /// Cuts `items`, of which up to one more than `limit` were asked for.
    pub(super) fn of(mut items: Vec<T>, limit: usize, key: impl Fn(&T) -> i64) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        Self { next: items.last().map(key).filter(|_| has_more), items }
    }
}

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
