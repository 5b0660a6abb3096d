//! The end of each running attempt's log, which is all that is left of it if its executor is lost.

use belfry_common::logs::{self, TAIL_BYTES};

use crate::base::{AttemptId, Millis, RunId};
use crate::db::sql::args;
use crate::db::{Conn, Result, Tx};
use crate::runs::run::State;
use crate::runs::transaction::{Entry, RunTransaction};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tail {
    pub attempt_id: AttemptId,
    pub run_id: RunId,
    pub sent_at: Millis,
    pub first_line: i64,
    /// The executor's number for the line after it.
    pub next_line: i64,
    pub text: String,
}

impl Tail {
    /// Within the limit, and without NUL, which PostgreSQL refuses.
    pub fn storable(mut self) -> Self {
        self.first_line += i64::from(logs::keep_end(&mut self.text, TAIL_BYTES));
        // A single line may be longer.
        self.text
            .drain(..self.text.ceil_char_boundary(self.text.len().saturating_sub(2 * TAIL_BYTES)));
        Self { text: self.text.replace('\0', "\u{fffd}"), ..self }
    }
}

/// Keeping those of all successes would fill the database.
pub async fn drop_after_success(transaction: &mut RunTransaction<'_>) -> Result<()> {
    fn succeeded(entry: &Entry) -> impl Iterator<Item = AttemptId> {
        let before = entry.stored.iter().flat_map(|run| &run.attempts);
        let pairs = before.zip(&entry.run.attempts);
        pairs
            .filter(|(before, now)| {
                matches!(before.state, State::Running | State::Lost)
                    && now.state == State::Succeeded
            })
            .map(|(_, now)| now.id)
    }
    let ids: Vec<_> = transaction.changes().flat_map(succeeded).collect();
    transaction.tx.delete_log_tails(&ids).await
}

impl Conn {
    pub async fn log_tail(&mut self, attempt_id: AttemptId) -> Result<Option<Tail>> {
        let sql = "SELECT run_id, sent_at, first_line, next_line, content FROM log_tails WHERE attempt_id = ?";
        self.one(sql, &args![attempt_id], |row| {
            Ok(Tail {
                attempt_id,
                run_id: row.int(0)?,
                sent_at: row.int(1)?,
                first_line: row.int(2)?,
                next_line: row.int(3)?,
                text: row.text(4)?.to_owned(),
            })
        })
        .await
    }
}

impl Tx {
    pub(super) async fn save_log_tails(&mut self, mut tails: Vec<Tail>) -> Result<()> {
        tails.sort_by_key(|tail| tail.attempt_id);
        tails.dedup_by_key(|tail| tail.attempt_id);
        let row = |tail: Tail| {
            args![
                tail.attempt_id,
                tail.run_id,
                tail.sent_at,
                tail.first_line,
                tail.next_line,
                tail.text
            ]
        };
        let table = "log_tails (attempt_id, run_id, sent_at, first_line, next_line, content)";
        let changing = ["sent_at", "first_line", "next_line", "content"];
        self.upsert(table, "attempt_id", &changing, tails.into_iter().map(row).collect()).await
    }

    pub(super) async fn delete_log_tails(&mut self, ids: &[AttemptId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        self.execute_in("DELETE FROM log_tails WHERE attempt_id IN ({ids})", ids).await
    }
}
