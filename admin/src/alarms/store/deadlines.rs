//! The times by which jobs must have succeeded, or runs have ended.

use crate::alarms::incident::Deadline;
use crate::base::{JobId, Millis};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};

const SELECT: &str = "SELECT id, job_id, run_id, kind, since, check_at FROM deadlines";

fn read(row: &Row) -> Result<Deadline> {
    Ok(Deadline {
        id: row.int(0)?,
        job_id: row.int(1)?,
        run_id: row.int(2)?,
        kind: row.word(3)?,
        since: row.int(4)?,
        check_at: row.int(5)?,
    })
}

impl Conn {
    /// The oldest first.
    pub(in crate::alarms) async fn passed_deadlines(
        &mut self,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<Deadline>> {
        let sql = format!("{SELECT} WHERE check_at <= ? ORDER BY check_at LIMIT ?");
        self.all(&sql, &args![now, limit], read).await
    }

    pub async fn deadlines_of(&mut self, jobs: &[JobId]) -> Result<Vec<Deadline>> {
        self.all_in(&format!("{SELECT} WHERE job_id IN ({{ids}})"), &[], jobs, read).await
    }
}

impl Tx {
    pub(in crate::alarms) async fn add_deadlines(&mut self, deadlines: &[Deadline]) -> Result<()> {
        let row = |d: &Deadline| args![d.job_id, d.run_id, d.kind.as_str(), d.since, d.check_at];
        let table = "deadlines (job_id, run_id, kind, since, check_at)";
        self.insert(table, deadlines.iter().map(row).collect()).await
    }

    /// The caller holds their jobs' locks.
    pub(in crate::alarms) async fn delete_deadlines(
        &mut self,
        deadlines: &[Deadline],
    ) -> Result<()> {
        let ids: Vec<_> = deadlines.iter().map(|deadline| deadline.id).collect();
        self.execute_in("DELETE FROM deadlines WHERE id IN ({ids})", &ids).await
    }
}
