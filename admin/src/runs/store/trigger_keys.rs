//! The keys that make a repeated trigger start no second run. Their job's lock is their own.

use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Row, args};
use crate::db::{Result, Tx};

impl Tx {
    /// The hash of the request that first had the key, and its run.
    pub(crate) async fn keyed_trigger(
        &mut self,
        job: JobId,
        key_hash: &str,
    ) -> Result<Option<(String, RunId)>> {
        let sql = "SELECT request_hash, run_id FROM trigger_keys WHERE job_id = ? AND key_hash = ?";
        let read = |row: &Row| Ok((row.text(0)?.to_owned(), row.int(1)?));
        self.one(sql, &args![job, key_hash], read).await
    }

    pub(in crate::runs) async fn add_trigger_key(
        &mut self,
        job: JobId,
        [key_hash, request_hash]: &[String; 2],
        run: RunId,
        now: Millis,
    ) -> Result<()> {
        let table = "trigger_keys (job_id, key_hash, request_hash, run_id, created_at)";
        self.insert(table, vec![args![job, key_hash, request_hash, run, now]]).await
    }

    /// Forgets about `limit` keys from before `cutoff`, and returns whether more may be left.
    pub async fn forget_trigger_keys(&mut self, cutoff: Millis, limit: usize) -> Result<bool> {
        let sql =
            "SELECT created_at FROM trigger_keys WHERE created_at < ? ORDER BY created_at LIMIT ?";
        let ages = self.ints(sql, &args![cutoff, limit]).await?;
        if let Some(&youngest) = ages.last() {
            self.execute("DELETE FROM trigger_keys WHERE created_at <= ?", &args![youngest])
                .await?;
        }
        Ok(ages.len() == limit)
    }
}
