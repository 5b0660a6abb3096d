//! Pools, and the claims on them.

use super::claims::{Claim, UNDER_WAY, WANTED};
use super::pool::Pool;
use crate::base::{AttemptId, JobId, Millis, RunId};
use crate::db::sql::{Arg, Row, among, args, except};
use crate::db::{Conn, Result, Tx};

const CLAIMS: &str = "attempt_id, run_id, job_id, pool_keys, precedence, held_until";

fn read_claim(row: &Row) -> Result<Claim> {
    Ok(Claim {
        attempt_id: row.int(0)?,
        run_id: row.int(1)?,
        job_id: row.int(2)?,
        pool_keys: row.text(3)?.to_owned(),
        precedence: row.int(4)?,
        held_until: row.int(5)?,
    })
}

fn read_count(row: &Row) -> Result<(String, usize)> {
    Ok((row.text(0)?.to_owned(), row.int(1)?.unsigned_abs() as usize))
}

impl Conn {
    pub(super) async fn jobs_holding_slots(&mut self) -> Result<Vec<JobId>> {
        let sql = "SELECT DISTINCT job_id FROM pool_claims WHERE held_until = ?";
        self.all(sql, &args![UNDER_WAY], |row| row.int(0)).await
    }

    /// By name.
    pub async fn pools(&mut self) -> Result<Vec<Pool>> {
        let read = |row: &Row| {
            let slots = u32::try_from(row.int(1)?).unwrap_or_default();
            Ok(Pool { name: row.text(0)?.to_owned(), slots, group_ids: row.json_or_default(2)? })
        };
        let mut pools = self.all("SELECT name, slots, group_ids FROM pools", &[], read).await?;
        pools.sort_by_cached_key(Pool::key);
        Ok(pools)
    }

    pub async fn jobs_using_pool(&mut self, key: &str) -> Result<Vec<JobId>> {
        self.ints("SELECT job_id FROM job_pools WHERE pool_key = ? ORDER BY job_id", &args![key])
            .await
    }

    /// The `pool_keys` that some attempt waits for. It takes a look-up for each, however many wait.
    pub(super) async fn pool_queues(&mut self) -> Result<Vec<String>> {
        let sql = "SELECT pool_keys FROM pool_claims WHERE held_until = ? AND pool_keys > ? \
                   ORDER BY pool_keys LIMIT 1";
        let mut queues = Vec::<String>::new();
        loop {
            let after = args![WANTED, queues.last().cloned().unwrap_or_default()];
            match self.one(sql, &after, |row| Ok(row.text(0)?.to_owned())).await? {
                Some(queue) => queues.push(queue),
                None => return Ok(queues),
            }
        }
    }

    /// In their order, from an offset and up to a limit.
    pub(super) async fn waiting_claims(
        &mut self,
        queue: &str,
        left_out: &[JobId],
        (offset, limit): (usize, usize),
    ) -> Result<Vec<Claim>> {
        let sql = format!(
            "SELECT {CLAIMS} FROM pool_claims WHERE held_until = ? AND pool_keys = ?{} \
             ORDER BY precedence, run_id, attempt_id LIMIT ? OFFSET ?",
            except("job_id", left_out)
        );
        self.all(&sql, &args![WANTED, queue, limit, offset], read_claim).await
    }

    pub(super) async fn holding_claims(&mut self, now: Millis) -> Result<Vec<Claim>> {
        let sql = format!("SELECT {CLAIMS} FROM pool_claims WHERE held_until > ?");
        self.all(&sql, &args![now], read_claim).await
    }

    /// Each with when people were last told of it.
    pub(super) async fn lost_claims(&mut self) -> Result<Vec<(Claim, Millis)>> {
        let sql = format!(
            "SELECT {CLAIMS}, told_at FROM pool_claims WHERE held_until > ? AND held_until < ?"
        );
        self.all(&sql, &args![WANTED, UNDER_WAY], |row| Ok((read_claim(row)?, row.int(6)?))).await
    }

    /// They must stay, or nobody could free their slots.
    pub async fn runs_keeping_slots(&mut self) -> Result<Vec<RunId>> {
        Ok(self.lost_claims().await?.iter().map(|(claim, _)| claim.run_id).collect())
    }

    /// For each `pool_keys` and job, how many attempts wait.
    pub(super) async fn waiting_jobs(&mut self) -> Result<Vec<(String, usize, JobId)>> {
        let sql = "SELECT pool_keys, COUNT(*), job_id FROM pool_claims WHERE held_until = ? \
                   GROUP BY pool_keys, job_id";
        let read =
            |row: &Row| read_count(row).and_then(|(keys, count)| Ok((keys, count, row.int(2)?)));
        self.all(sql, &args![WANTED], read).await
    }

    /// For each `pool_keys`, how many attempts hold them.
    pub(super) async fn held_slots(&mut self, now: Millis) -> Result<Vec<(String, usize)>> {
        let sql =
            "SELECT pool_keys, COUNT(*) FROM pool_claims WHERE held_until > ? GROUP BY pool_keys";
        self.all(sql, &args![now], read_count).await
    }

    /// The same for those that wait.
    pub(super) async fn wanted_slots(&mut self) -> Result<Vec<(String, usize)>> {
        let sql =
            "SELECT pool_keys, COUNT(*) FROM pool_claims WHERE held_until = ? GROUP BY pool_keys";
        self.all(sql, &args![WANTED], read_count).await
    }
}

impl Tx {
    pub(super) async fn save_pool(&mut self, pool: &Pool) -> Result<()> {
        let groups = pool.group_ids.as_ref().map_or(Arg::Text(None), Arg::json);
        let row = args![pool.key(), &pool.name, i64::from(pool.slots), groups];
        self.upsert(
            "pools (name_key, name, slots, group_ids)",
            "name_key",
            &["slots", "group_ids"],
            vec![row],
        )
        .await
    }

    pub(super) async fn delete_pool(&mut self, pool: &Pool) -> Result<()> {
        self.execute("DELETE FROM pools WHERE name_key = ?", &args![pool.key()]).await.map(drop)
    }

    pub(super) async fn save_claims(
        &mut self,
        changed: &[Claim],
        gone: &[AttemptId],
    ) -> Result<()> {
        let rows = changed.iter().map(|claim| {
            let Claim { attempt_id, run_id, job_id, precedence, held_until, .. } = *claim;
            args![attempt_id, run_id, job_id, &claim.pool_keys, precedence, held_until]
        });
        self.upsert(
            &format!("pool_claims ({CLAIMS})"),
            "attempt_id",
            &["held_until"],
            rows.collect(),
        )
        .await?;
        self.execute_in("DELETE FROM pool_claims WHERE attempt_id IN ({ids})", gone).await
    }

    pub(super) async fn move_waiting_claims(
        &mut self,
        job: JobId,
        queue: &str,
        (pool_keys, precedence): (String, i64),
    ) -> Result<()> {
        let sql = "UPDATE pool_claims SET pool_keys = ?, precedence = ? \
                   WHERE held_until = ? AND pool_keys = ? AND job_id = ?";
        self.execute(sql, &args![&pool_keys, precedence, WANTED, queue, job]).await.map(drop)
    }

    /// An attempt that has turned out to be running keeps its claim.
    pub(super) async fn delete_lost_claims(&mut self, ids: &[AttemptId]) -> Result<()> {
        let sql = format!(
            "DELETE FROM pool_claims WHERE held_until > ? AND held_until < ?{}",
            among("attempt_id", Some(ids))
        );
        self.execute(&sql, &args![WANTED, UNDER_WAY]).await.map(drop)
    }

    /// False if another admin was quicker.
    pub async fn note_told_of_claim(
        &mut self,
        attempt: AttemptId,
        (before, now): (Millis, Millis),
    ) -> Result<bool> {
        let sql = "UPDATE pool_claims SET told_at = ? WHERE attempt_id = ? AND told_at = ?";
        Ok(self.execute(sql, &args![now, attempt, before]).await? == 1)
    }
}
