//! Holds, and the runs that they concern.

use super::hold::{Hold, HoldId, Holds, Target};
use crate::base::{GroupId, JobId, Millis, RunId};
use crate::db::sql::{Row, among, args};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter, Result, Tx};

const COLUMNS: &str =
    "id, group_id, job_id, reason, author, created_at, ends_at, after_restore, reminded_at";

fn read(row: &Row) -> Result<Hold> {
    let (group, job) = (row.optional_int(1)?, row.optional_int(2)?);
    Ok(Hold {
        id: row.int(0)?,
        target: job.map(Target::Job).or(group.map(Target::Group)).unwrap_or(Target::Everything),
        reason: row.wording(3)?.unwrap_or_default(),
        author: row.text(4)?.to_owned(),
        created_at: row.int(5)?,
        until: row.optional_int(6)?,
        is_after_restore: row.flag(7)?,
        reminded_at: row.int(8)?,
    })
}

impl Counted for Holds {
    const COUNTER: Counter = Counter::Holds;

    async fn load(conn: &mut Conn) -> Result<Self> {
        conn.all(&format!("SELECT {COLUMNS} FROM holds ORDER BY id"), &[], read).await.map(Self)
    }
}

/// The conditions that narrow a table to the target, whose jobs' ids are in `job_column`.
fn narrowed(target: Target, job_column: &str) -> String {
    let one = |column, id: Option<i64>| among(column, id.as_ref().map(std::slice::from_ref));
    one("group_id", target.group_id()) + &one(job_column, target.job_id())
}

impl Conn {
    pub(super) async fn jobs_under(&mut self, target: Target) -> Result<Vec<JobId>> {
        let jobs = narrowed(target, "id");
        self.ints(&format!("SELECT id FROM jobs WHERE name_key IS NOT NULL{jobs} ORDER BY id"), &[])
            .await
    }

    /// The live runs, oldest first, each with its job and its wake time.
    pub(super) async fn live_runs_under(
        &mut self,
        target: Target,
        groups: Option<&[GroupId]>,
    ) -> Result<Vec<(RunId, JobId, Millis)>> {
        let (own, seen) = (narrowed(target, "job_id"), among("group_id", groups));
        let sql = format!("SELECT id, job_id, wake_at FROM runs WHERE wake_at >= 0{own}{seen}");
        let read = |row: &Row| Ok((row.int(0)?, row.int(1)?, row.int(2)?));
        // Sorted here, or the database would walk all of history in the order of its ids.
        let mut runs = self.all(&sql, &[], read).await?;
        runs.sort_unstable();
        Ok(runs)
    }

    /// The first and the last run among the latest `count` ids, each with when it was created.
    pub(super) async fn ends_of_latest_runs(
        &mut self,
        count: i64,
    ) -> Result<[Option<(RunId, Millis)>; 2]> {
        let read = |row: &Row| Ok((row.int(0)?, row.int(1)?));
        let last =
            self.one("SELECT id, created_at FROM runs ORDER BY id DESC LIMIT 1", &[], read).await?;
        let sql = "SELECT id, created_at FROM runs WHERE id > ? ORDER BY id LIMIT 1";
        Ok([self.one(sql, &args![last.map_or(0, |last| last.0 - count)], read).await?, last])
    }

    /// Whether this is a copy from `belfry backup` that no admin has run on.
    pub(super) async fn is_fresh_backup(&mut self) -> Result<bool> {
        Ok(self.int("SELECT value FROM counters WHERE name = 'backup'", &[]).await?.is_some())
    }
}

impl Tx {
    /// The caller has advanced [`Counter::Holds`], here and below.
    pub async fn save_hold(&mut self, hold: &Hold) -> Result<()> {
        let row = args![
            hold.id,
            hold.target.group_id(),
            hold.target.job_id(),
            Some(&hold.reason),
            &hold.author,
            hold.created_at,
            hold.until,
            hold.is_after_restore,
            hold.reminded_at,
        ];
        self.upsert(&format!("holds ({COLUMNS})"), "id", &["ends_at", "reminded_at"], vec![row])
            .await
    }

    pub(super) async fn delete_holds(&mut self, ids: &[HoldId]) -> Result<()> {
        self.execute_in("DELETE FROM holds WHERE id IN ({ids})", ids).await
    }

    pub(super) async fn unmark_backup(&mut self) -> Result<()> {
        self.execute("DELETE FROM counters WHERE name = 'backup'", &[]).await.map(drop)
    }
}
