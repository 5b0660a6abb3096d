//! Orders to clear history.

use crate::base::{GroupId, JobId, RunId};
use crate::db::sql::{Arg, Row, among, args};
use crate::db::{Conn, Result, Tx};
use crate::history::clearing::order::{Candidate, Clearing, Progress, Request};

const SELECT: &str = "SELECT id, request, progress, finished_at FROM clearings";

fn read(row: &Row) -> Result<Clearing> {
    Ok(Clearing {
        id: row.int(0)?,
        request: row.json(1)?,
        progress: row.json(2)?,
        finished_at: row.optional_int(3)?,
    })
}

const CANDIDATES: &str = "SELECT id, job_id, group_id, state, cause, created_at, scheduled_for + shift, finished_at FROM runs";

fn read_candidate(row: &Row) -> Result<(RunId, Candidate)> {
    let candidate = Candidate {
        job_id: row.int(1)?,
        group_id: row.int(2)?,
        state: row.word(3)?,
        cause: row.word(4)?,
        created_at: row.int(5)?,
        due_at: row.int(6)?,
        finished_at: row.optional_int(7)?,
    };
    Ok((row.int(0)?, candidate))
}

impl Conn {
    /// In the order of their ids.
    pub async fn clearing_candidates(&mut self, runs: &[RunId]) -> Result<Vec<(RunId, Candidate)>> {
        self.all_in(
            &format!("{CANDIDATES} WHERE id IN ({{ids}}) ORDER BY id"),
            &[],
            runs,
            read_candidate,
        )
        .await
    }

    /// Of all jobs, in the order of their ids.
    pub(in crate::history) async fn clearing_candidates_after(
        &mut self,
        run: RunId,
        limit: usize,
    ) -> Result<Vec<(RunId, Candidate)>> {
        self.all(
            &format!("{CANDIDATES} WHERE id > ? ORDER BY id LIMIT ?"),
            &args![run, limit],
            read_candidate,
        )
        .await
    }

    /// Newest first. Few are kept.
    pub(in crate::history) async fn clearings(&mut self) -> Result<Vec<Clearing>> {
        self.all(&format!("{SELECT} ORDER BY id DESC"), &[], read).await
    }

    pub(in crate::history) async fn unfinished_clearings(&mut self) -> Result<i64> {
        let sql = "SELECT COUNT(*) FROM clearings WHERE finished_at IS NULL";
        Ok(self.int(sql, &[]).await?.unwrap_or(0))
    }

    /// Deleted jobs count, as they may still have runs.
    pub(in crate::history) async fn jobs_with_history(
        &mut self,
        groups: Option<&[GroupId]>,
    ) -> Result<i64> {
        let sql = format!("SELECT COUNT(*) FROM jobs WHERE 1 = 1{}", among("group_id", groups));
        Ok(self.int(&sql, &[]).await?.unwrap_or(0))
    }

    /// The first job from the id `from` on that the request covers.
    pub(in crate::history) async fn job_to_clear(
        &mut self,
        request: &Request,
        from: JobId,
    ) -> Result<Option<JobId>> {
        if request.job_id.is_some() {
            return Ok(request.job_id.filter(|&job| job >= from));
        }
        let of_groups = among("group_id", request.groups.as_deref());
        self.int(&format!("SELECT MIN(id) FROM jobs WHERE id >= ?{of_groups}"), &args![from]).await
    }
}

impl Tx {
    /// Also forgets the finished ones that are not among the last `kept`.
    pub(in crate::history) async fn add_clearing(
        &mut self,
        request: &Request,
        kept: i64,
    ) -> Result<()> {
        let row = [Arg::json(request), Arg::json(&Progress::default())];
        self.insert("clearings (request, progress)", vec![row]).await?;
        let newest = self.int("SELECT MAX(id) FROM clearings", &[]).await?.unwrap_or(0);
        let sql = "DELETE FROM clearings WHERE id <= ? AND finished_at IS NOT NULL";
        self.execute(sql, &args![newest - kept]).await.map(drop)
    }

    /// The oldest unfinished one that no other admin is working on.
    pub(in crate::history) async fn lock_clearing(&mut self) -> Result<Option<Clearing>> {
        let lock = self.lock_clause("FOR UPDATE SKIP LOCKED");
        self.one(
            &format!("{SELECT} WHERE finished_at IS NULL ORDER BY id LIMIT 1 {lock}"),
            &[],
            read,
        )
        .await
    }

    pub(in crate::history) async fn save_clearing(&mut self, clearing: &Clearing) -> Result<()> {
        let sql = "UPDATE clearings SET progress = ?, finished_at = ? WHERE id = ?";
        let progress = Arg::json(&clearing.progress);
        self.execute(sql, &args![progress, clearing.finished_at, clearing.id]).await.map(drop)
    }
}
