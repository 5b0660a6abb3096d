//! The admin's copies of logs. A row is first the wish for one, written with the attempt's end.

use crate::base::{AttemptId, Millis, RunId};
use crate::db::sql::args;
use crate::db::{Conn, Result, Tx};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CopyOrder {
    pub attempt_id: AttemptId,
    pub run_id: RunId,
    pub sent_at: Millis,
    pub tries: i64,
    /// `None` once it was copied or given up.
    pub next_try_at: Option<Millis>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogCopy {
    pub text: String,
    /// The executor's number for the line after the last one read.
    pub next_line: i64,
}

impl Conn {
    pub async fn log_copy(&mut self, attempt_id: AttemptId) -> Result<Option<LogCopy>> {
        let sql = "SELECT content, next_line FROM log_copies WHERE attempt_id = ? AND content IS NOT NULL";
        self.one(sql, &args![attempt_id], |row| {
            Ok(LogCopy { text: row.text(0)?.to_owned(), next_line: row.int(1)? })
        })
        .await
    }

    pub async fn earliest_copy_order_at(&mut self) -> Result<Option<Millis>> {
        self.int("SELECT MIN(next_try_at) FROM log_copies WHERE next_try_at >= 0", &[]).await
    }
}

impl Tx {
    /// A copy that was already made stays until a new one replaces it.
    pub(super) async fn save_copy_orders(&mut self, orders: &[CopyOrder]) -> Result<()> {
        let rows = orders
            .iter()
            .map(|o| args![o.attempt_id, o.run_id, o.sent_at, o.tries, o.next_try_at])
            .collect();
        let table = "log_copies (attempt_id, run_id, sent_at, tries, next_try_at)";
        self.upsert(table, "attempt_id", &["tries", "next_try_at"], rows).await
    }

    /// The newest first: after an outage, old orders for vanished executors must not hold up
    /// those whose executor is still there.
    pub(super) async fn lock_due_copy_orders(
        &mut self,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<CopyOrder>> {
        let lock = self.lock_clause("FOR UPDATE SKIP LOCKED");
        let sql = format!(
            "SELECT attempt_id, run_id, tries, next_try_at, sent_at FROM log_copies \
             WHERE next_try_at BETWEEN 0 AND ? ORDER BY next_try_at DESC LIMIT ? {lock}"
        );
        self.all(&sql, &args![now, limit], |row| {
            Ok(CopyOrder {
                attempt_id: row.int(0)?,
                run_id: row.int(1)?,
                sent_at: row.optional_int(4)?.unwrap_or_default(),
                tries: row.int(2)?,
                next_try_at: row.optional_int(3)?,
            })
        })
        .await
    }

    /// Takes back the try that was counted for it.
    pub(super) async fn put_off_copy_order(
        &mut self,
        order: &CopyOrder,
        until: Millis,
    ) -> Result<()> {
        let sql = "UPDATE log_copies SET next_try_at = ?, tries = tries - 1 WHERE attempt_id = ? AND tries = ?";
        self.execute(sql, &args![until, order.attempt_id, order.tries]).await.map(drop)
    }

    /// Does nothing if the order was renewed or pruned meanwhile.
    pub(super) async fn close_copy_order(
        &mut self,
        order: &CopyOrder,
        copy: Option<&LogCopy>,
    ) -> Result<()> {
        let sql = "UPDATE log_copies SET next_try_at = ?, content = COALESCE(?, content), \
                   next_line = COALESCE(?, next_line) WHERE attempt_id = ? AND tries = ?";
        let (text, next_line) = copy.map(|copy| (copy.text.as_str(), copy.next_line)).unzip();
        self.execute(sql, &args![order.next_try_at, text, next_line, order.attempt_id, order.tries])
            .await
            .map(drop)
    }
}
