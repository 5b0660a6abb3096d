//! The database's list of the log store's objects. A row is written before its object and removed
//! after it, so that a crash leaves no object that nobody knows of.

use super::format::Layout;
use crate::base::time::timestamp;
use crate::base::{AttemptId, Millis};
use crate::db::sql::{Arg, Row, among, args};
use crate::db::{Conn, Result, Tx};

pub type ObjectId = i64;

/// The object may not be there yet.
const WRITING: i64 = 0;
const LIVE: i64 = 1;
/// It was merged or has expired, and is kept for those who are reading it.
const REPLACED: i64 = 2;

const SELECT: &str = "SELECT id, name, merge_level, written_at, layout FROM log_objects";

#[derive(Debug, Clone)]
pub struct LogObject {
    pub id: ObjectId,
    pub name: String,
    /// How often its lines were merged, or [`Self::LAST_LEVEL`] once they are not merged again.
    pub level: i64,
    /// When its latest lines came into the store.
    pub written_at: Millis,
    pub layout: Layout,
}

impl LogObject {
    pub const LAST_LEVEL: i64 = 2;
    /// Of text.
    pub const LARGE_BYTES: usize = 16 << 20;

    /// Random, so that admins need not agree on it, nor a restored database remember it.
    pub fn new_id() -> ObjectId {
        rand::random_range(1..ObjectId::MAX)
    }

    pub fn new(id: ObjectId, level: i64, written_at: Millis, layout: Layout) -> Self {
        let name =
            format!("{}-{id:016x}.log.zst", timestamp(written_at).strftime("%Y-%m-%d/%H%M%S"));
        let level = if layout.text_bytes() >= Self::LARGE_BYTES { Self::LAST_LEVEL } else { level };
        Self { id, name, level, written_at, layout }
    }
}

fn read(row: &Row) -> Result<LogObject> {
    let name = row.text(1)?.to_owned();
    Ok(LogObject {
        id: row.int(0)?,
        name,
        level: row.int(2)?,
        written_at: row.int(3)?,
        layout: row.json(4)?,
    })
}

impl Conn {
    /// Those of them whose lines have reached the store.
    pub(in crate::logs) async fn written_log_objects(
        &mut self,
        ids: &[ObjectId],
    ) -> Result<Vec<ObjectId>> {
        let sql = "SELECT id FROM log_objects WHERE stage <> ? AND id IN ({ids})";
        self.all_in(sql, &args![WRITING], ids, |row| row.int(0)).await
    }

    pub(super) async fn log_objects_around_attempt(
        &mut self,
        id: AttemptId,
    ) -> Result<Vec<LogObject>> {
        let sql =
            format!("{SELECT} WHERE stage = ? AND last_attempt_id >= ? AND first_attempt_id <= ?");
        self.all(&sql, &args![LIVE, id, id], read).await
    }

    /// All that have attempts from both sides of `until`, and then the latest `limit` of those that
    /// end between `from` and it. One statement, so that no merge comes in between.
    pub(in crate::logs) async fn log_objects_up_to(
        &mut self,
        from: Millis,
        until: Millis,
        limit: usize,
    ) -> Result<Vec<LogObject>> {
        let sql = format!(
            "{SELECT} WHERE stage = ? AND last_sent_at >= ? AND first_sent_at <= ? UNION ALL \
             SELECT * FROM ({SELECT} WHERE stage = ? AND last_sent_at >= ? AND last_sent_at < ? \
             ORDER BY last_sent_at DESC LIMIT ?) AS earlier"
        );
        self.all(&sql, &args![LIVE, until, until, LIVE, from, until, limit], read).await
    }

    /// The oldest that no admin is merging.
    pub(super) async fn mergeable_log_objects(
        &mut self,
        level: i64,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<LogObject>> {
        let sql = format!(
            "{SELECT} WHERE stage = ? AND merge_level = ? AND held_until <= ? ORDER BY written_at LIMIT ?"
        );
        self.all(&sql, &args![LIVE, level, now, limit], read).await
    }

    pub(super) async fn expired_log_objects(
        &mut self,
        cutoff: Millis,
        limit: usize,
    ) -> Result<Vec<ObjectId>> {
        let sql = "SELECT id FROM log_objects WHERE stage = ? AND merge_level = ? AND written_at < ? LIMIT ?";
        self.ints(sql, &args![LIVE, LogObject::LAST_LEVEL, cutoff, limit]).await
    }

    /// Those that were replaced or never finished, with their names.
    pub(super) async fn disused_log_objects(
        &mut self,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<(ObjectId, String)>> {
        let sql =
            "SELECT id, name FROM log_objects WHERE stage IN (?, ?) AND held_until <= ? LIMIT ?";
        self.all(sql, &args![WRITING, REPLACED, now, limit], |row| {
            Ok((row.int(0)?, row.text(1)?.to_owned()))
        })
        .await
    }
}

impl Tx {
    /// Unless it is published by `held_until`, it is then deleted.
    pub(super) async fn announce_log_object(
        &mut self,
        object: &LogObject,
        held_until: Millis,
    ) -> Result<()> {
        let table = "log_objects (id, name, stage, merge_level, written_at, held_until, first_sent_at, \
                     last_sent_at, first_attempt_id, last_attempt_id, layout)";
        let LogObject { id, name, level, written_at, layout } = object;
        let ([first_sent, last_sent], [first_id, last_id]) =
            (layout.sent_at.bounds(), layout.attempts.bounds());
        let row = args![
            *id,
            name,
            WRITING,
            *level,
            *written_at,
            held_until,
            first_sent,
            last_sent,
            first_id,
            last_id,
            Arg::json(layout)
        ];
        self.upsert(table, "id", &["held_until"], vec![row]).await
    }

    pub(super) async fn publish_log_object(&mut self, id: ObjectId) -> Result<()> {
        let sql = "UPDATE log_objects SET stage = ?, held_until = 0 WHERE id = ? AND stage = ?";
        self.execute(sql, &args![LIVE, id, WRITING]).await.map(drop)
    }

    /// False if another admin has taken any of them.
    pub(super) async fn hold_log_objects(
        &mut self,
        ids: &[ObjectId],
        now: Millis,
        until: Millis,
    ) -> Result<bool> {
        let sql = format!(
            "UPDATE log_objects SET held_until = ? WHERE stage = ? AND held_until <= ?{}",
            among("id", Some(ids))
        );
        Ok(self.execute(&sql, &args![until, LIVE, now]).await? == ids.len() as u64)
    }

    /// False if any of them was replaced already.
    pub(super) async fn replace_log_objects(
        &mut self,
        ids: &[ObjectId],
        held_until: Millis,
    ) -> Result<bool> {
        let sql = format!(
            "UPDATE log_objects SET stage = ?, held_until = ? WHERE stage = ?{}",
            among("id", Some(ids))
        );
        Ok(self.execute(&sql, &args![REPLACED, held_until, LIVE]).await? == ids.len() as u64)
    }

    pub(super) async fn set_merge_level(&mut self, id: ObjectId, level: i64) -> Result<()> {
        let sql =
            "UPDATE log_objects SET merge_level = ?, held_until = 0 WHERE id = ? AND stage = ?";
        self.execute(sql, &args![level, id, LIVE]).await.map(drop)
    }

    pub(super) async fn forget_log_objects(&mut self, ids: &[ObjectId]) -> Result<()> {
        self.execute_in("DELETE FROM log_objects WHERE id IN ({ids})", ids).await
    }
}
