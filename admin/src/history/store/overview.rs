//! What is live and what is due next.

use crate::base::{GroupId, RunId};
use crate::db::sql::{among, args};
use crate::db::{Conn, Result};
use crate::jobs::{ENTRIES, JobEntry, read_entry};
use crate::runs::run::State;

impl Conn {
    /// How many runs of `groups` are in each live state.
    pub async fn live_counts(&mut self, groups: Option<&[GroupId]>) -> Result<Vec<(State, i64)>> {
        let sql = format!("SELECT state, COUNT(*) {} GROUP BY state", live_runs(groups));
        self.all(&sql, &[], |row| Ok((row.word(0)?, row.int(1)?))).await
    }

    pub(in crate::history) async fn oldest_live_runs(
        &mut self,
        groups: Option<&[GroupId]>,
        limit: usize,
    ) -> Result<Vec<RunId>> {
        let sql = format!("SELECT id {} ORDER BY created_at, id LIMIT ?", live_runs(groups));
        self.ints(&sql, &args![limit]).await
    }

    /// The jobs of `groups` that are due soonest, whether to run or to be skipped.
    pub(in crate::history) async fn next_due_jobs(
        &mut self,
        groups: Option<&[GroupId]>,
        limit: usize,
    ) -> Result<Vec<JobEntry>> {
        let sql = format!(
            "{ENTRIES} WHERE c.next_due_at >= 0{} ORDER BY c.next_due_at, c.job_id LIMIT ?",
            among("j.group_id", groups)
        );
        self.all(&sql, &args![limit], read_entry).await
    }
}

/// The sum keeps a planner on the index of live runs, and off that of the groups' history.
fn live_runs(groups: Option<&[GroupId]>) -> String {
    format!("FROM runs WHERE wake_at >= 0{}", among("group_id + 0", groups))
}
