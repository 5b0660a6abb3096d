//! Delayed triggers, and each job's queue of them.

use serde::{Deserialize, Serialize};

use crate::base::version::digest;
use crate::base::words::word_enum;
use crate::base::{JobId, Millis, RunId};
use crate::db::sql::{Arg, Row, args, except};
use crate::db::{Conn, Result, Tx};
use crate::runs::Overrides;

word_enum!(TriggerState {
    Pending = "pending",
    Fired = "fired",
    Cancelled = "cancelled",
});

#[derive(Debug, Clone)]
pub struct DelayedTrigger {
    pub id: i64,
    pub job_id: JobId,
    pub due_at: Millis,
    /// When it fired or was cancelled.
    pub ended_at: Option<Millis>,
    pub run_id: Option<RunId>,
    pub details: TriggerDetails,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TriggerDetails {
    pub overrides: Overrides,
    /// Its `Idempotency-Key`.
    pub key: Option<String>,
    /// Of the request that made it, to tell a repeat from another use of the key.
    pub request_hash: String,
    /// The job's, against which the overrides were checked.
    pub revision: i64,
    pub created_by: String,
    pub created_at: Millis,
}

impl DelayedTrigger {
    pub fn state(&self) -> TriggerState {
        match (self.ended_at, self.run_id) {
            (None, _) => TriggerState::Pending,
            (_, Some(_)) => TriggerState::Fired,
            (_, None) => TriggerState::Cancelled,
        }
    }
}

const SELECT: &str = "SELECT id, job_id, due_at, ended_at, run_id, details FROM delayed_triggers";

fn read(row: &Row) -> Result<DelayedTrigger> {
    Ok(DelayedTrigger {
        id: row.int(0)?,
        job_id: row.int(1)?,
        due_at: row.int(2)?,
        ended_at: row.optional_int(3)?,
        run_id: row.optional_int(4)?,
        details: row.json(5)?,
    })
}

impl Conn {
    pub(super) async fn delayed_trigger(&mut self, id: i64) -> Result<Option<DelayedTrigger>> {
        self.one(&format!("{SELECT} WHERE id = ?"), &args![id], read).await
    }

    pub(crate) async fn trigger_with_key(
        &mut self,
        job: JobId,
        key: &str,
    ) -> Result<Option<DelayedTrigger>> {
        self.one(
            &format!("{SELECT} WHERE job_id = ? AND key_hash = ?"),
            &args![job, digest(&key)],
            read,
        )
        .await
    }

    /// The soonest first, from the one after a due time and an id, and up to the time `until`.
    pub(super) async fn pending_triggers(
        &mut self,
        job: JobId,
        (at, id): (Millis, i64),
        until: Millis,
        limit: usize,
    ) -> Result<Vec<DelayedTrigger>> {
        let sql = format!(
            "{SELECT} WHERE job_id = ? AND pending_at BETWEEN ? AND ? AND (pending_at > ? OR id > ?) \
             ORDER BY pending_at, id LIMIT ?"
        );
        self.all(&sql, &args![job, at, until, at, id, limit], read).await
    }

    pub async fn pending_trigger_count(&mut self, job: JobId) -> Result<i64> {
        Ok(self
            .int("SELECT pending FROM trigger_queues WHERE job_id = ?", &args![job])
            .await?
            .unwrap_or(0))
    }

    /// The jobs whose triggers are to be looked at soonest, each with when.
    pub(super) async fn trigger_queues(
        &mut self,
        left_out: &[JobId],
        limit: usize,
    ) -> Result<Vec<(JobId, Millis)>> {
        let sql = format!(
            "SELECT job_id, look_at FROM trigger_queues WHERE look_at >= 0{} ORDER BY look_at LIMIT ?",
            except("job_id", left_out)
        );
        self.all(&sql, &args![limit], |row| Ok((row.int(0)?, row.int(1)?))).await
    }
}

impl Tx {
    pub async fn save_triggers(&mut self, triggers: &[DelayedTrigger]) -> Result<()> {
        let row = |trigger: &DelayedTrigger| {
            let DelayedTrigger { id, job_id, due_at, ended_at, run_id, .. } = *trigger;
            let key_hash = Arg::Text(trigger.details.key.as_ref().map(|key| digest(key).into()));
            let pending_at = Some(due_at).filter(|_| ended_at.is_none());
            args![
                id,
                job_id,
                key_hash,
                due_at,
                pending_at,
                ended_at,
                run_id,
                Arg::json(&trigger.details)
            ]
        };
        let table = "delayed_triggers (id, job_id, key_hash, due_at, pending_at, ended_at, run_id, details)";
        let changing = ["due_at", "pending_at", "ended_at", "run_id"];
        self.upsert(table, "id", &changing, triggers.iter().map(row).collect()).await
    }

    /// After the job has got `added` more pending triggers. They are not looked at before `not_before`.
    pub async fn renew_trigger_queue(
        &mut self,
        job: JobId,
        added: i64,
        not_before: Millis,
    ) -> Result<()> {
        let sql = "SELECT pending_at FROM delayed_triggers WHERE job_id = ? AND pending_at >= 0 \
                   ORDER BY pending_at LIMIT 1";
        let Some(first) = self.int(sql, &args![job]).await? else {
            return self
                .execute("DELETE FROM trigger_queues WHERE job_id = ?", &args![job])
                .await
                .map(drop);
        };
        let row = args![job, self.pending_trigger_count(job).await? + added, first.max(not_before)];
        self.upsert(
            "trigger_queues (job_id, pending, look_at)",
            "job_id",
            &["pending", "look_at"],
            vec![row],
        )
        .await
    }

    /// Deletes up to `limit` that ended before `cutoff`, and counts them.
    pub async fn prune_triggers(&mut self, cutoff: Millis, limit: usize) -> Result<usize> {
        let sql = "SELECT id FROM delayed_triggers WHERE ended_at BETWEEN 0 AND ? ORDER BY ended_at LIMIT ?";
        let ids = self.ints(sql, &args![cutoff, limit]).await?;
        self.execute_in("DELETE FROM delayed_triggers WHERE id IN ({ids})", &ids).await?;
        Ok(ids.len())
    }
}
