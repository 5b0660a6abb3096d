//! How far each log was fetched. A row exists only while there is more to come.

use crate::base::{AttemptId, Millis, RunId};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};

const TABLE: &str = "log_fetches (attempt_id, run_id, next_try_at, tries, next_line, lines_shown)";

#[derive(Debug, Clone, Copy)]
pub struct FetchOrder {
    pub attempt_id: AttemptId,
    pub run_id: RunId,
    pub next_try_at: Option<Millis>,
    /// Those that have failed since the attempt ended.
    pub tries: i64,
    /// The executor's number for the line after the last one fetched.
    pub next_line: i64,
    /// How many lines that was here, where a stock executor's line may be several.
    pub lines_shown: i64,
}

impl Conn {
    pub(super) async fn earliest_fetch_at(&mut self) -> Result<Option<Millis>> {
        self.int("SELECT MIN(next_try_at) FROM log_fetches", &[]).await
    }
}

impl Tx {
    /// One that exists keeps its place in the log. A fetch that is under way loses its lease, as it
    /// does not know that the attempt has ended.
    pub(super) async fn order_fetches(
        &mut self,
        mut attempts: Vec<(AttemptId, RunId)>,
        now: Millis,
    ) -> Result<()> {
        attempts.sort_unstable();
        let row =
            |(attempt_id, run_id): (i64, i64)| args![attempt_id, run_id, now, 0_i64, 1_i64, 0_i64];
        self.upsert(
            TABLE,
            "attempt_id",
            &["next_try_at", "tries"],
            attempts.into_iter().map(row).collect(),
        )
        .await
    }

    /// The newest first: old orders for vanished executors must not hold up running attempts.
    pub(super) async fn lease_fetch_orders(
        &mut self,
        now: Millis,
        until: Millis,
        limit: usize,
    ) -> Result<Vec<FetchOrder>> {
        let lock = self.lock_clause("FOR UPDATE SKIP LOCKED");
        let sql = format!(
            "SELECT attempt_id, run_id, tries, next_line, lines_shown FROM log_fetches \
             WHERE next_try_at <= ? ORDER BY next_try_at DESC LIMIT ? {lock}"
        );
        let read = |row: &Row| {
            Ok(FetchOrder {
                attempt_id: row.int(0)?,
                run_id: row.int(1)?,
                next_try_at: Some(until),
                tries: row.int(2)?,
                next_line: row.int(3)?,
                lines_shown: row.int(4)?,
            })
        };
        let orders = self.all(&sql, &args![now, limit], read).await?;
        let row = |o: &FetchOrder| {
            args![o.attempt_id, o.run_id, until, o.tries, o.next_line, o.lines_shown]
        };
        self.update(TABLE, &["next_try_at"], orders.iter().map(row).collect()).await?;
        Ok(orders)
    }

    /// Returns false, and does nothing, if the lease was lost.
    pub(super) async fn close_fetch_order(
        &mut self,
        order: &FetchOrder,
        leased_until: Millis,
    ) -> Result<bool> {
        let &FetchOrder { attempt_id, next_try_at, tries, next_line, lines_shown, .. } = order;
        let changed = match next_try_at {
            None => {
                let sql = "DELETE FROM log_fetches WHERE attempt_id = ? AND next_try_at = ?";
                self.execute(sql, &args![attempt_id, leased_until]).await?
            }
            Some(at) => {
                let sql = "UPDATE log_fetches SET next_try_at = ?, tries = ?, next_line = ?, lines_shown = ? \
                           WHERE attempt_id = ? AND next_try_at = ?";
                self.execute(
                    sql,
                    &args![at, tries, next_line, lines_shown, attempt_id, leased_until],
                )
                .await?
            }
        };
        Ok(changed > 0)
    }
}
