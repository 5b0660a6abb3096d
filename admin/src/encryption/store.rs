//! The admins' keys, and the rows that are not under the current one.

use crate::base::Millis;
use crate::db::keys::KeyId;
use crate::db::sql::args;
use crate::db::{Conn, Result, SealedTable, Tx};

impl Conn {
    /// Each key that is some admin's first, with when it last said so.
    pub(super) async fn admin_keys(&mut self) -> Result<Vec<(KeyId, Millis)>> {
        let sql = "SELECT key_id, seen_at FROM admin_keys";
        self.all(sql, &[], |row| Ok((KeyId(row.int(0)?), row.int(1)?))).await
    }

    pub(super) async fn sealed_with_others(
        &mut self,
        table: SealedTable,
        key: KeyId,
    ) -> Result<Vec<(i64, String)>> {
        let sql = format!("SELECT id, sealed FROM {} WHERE sealed NOT LIKE ?", table.name());
        self.all(&sql, &args![format!("{key}:%")], |row| Ok((row.int(0)?, row.text(1)?.to_owned())))
            .await
    }

    /// Those that were stored while there was no key.
    pub(super) async fn never_sealed(
        &mut self,
        table: SealedTable,
        limit: usize,
    ) -> Result<Vec<i64>> {
        let sql = format!("SELECT id FROM {} WHERE sealed IS NULL LIMIT ?", table.name());
        self.ints(&sql, &args![limit]).await
    }
}

impl Tx {
    /// For SQLite: whether it fills the space that it frees with zeros.
    pub(super) async fn set_secure_delete(&mut self, is_on: bool) -> Result<()> {
        self.int(&format!("PRAGMA secure_delete = {is_on}"), &[]).await.map(drop)
    }

    /// For SQLite, whose pages keep earlier copies of their rows in their unused space.
    pub(super) async fn rewrite(&mut self, table: SealedTable) -> Result<()> {
        let table = table.name();
        for sql in [
            format!("CREATE TABLE rewritten AS SELECT * FROM {table}"),
            format!("DELETE FROM {table}"),
            format!("INSERT INTO {table} SELECT * FROM rewritten"),
            "DROP TABLE rewritten".to_owned(),
        ] {
            self.execute(&sql, &[]).await?;
        }
        Ok(())
    }

    pub(super) async fn note_admin_key(&mut self, key: KeyId, now: Millis) -> Result<()> {
        self.upsert("admin_keys (key_id, seen_at)", "key_id", &["seen_at"], vec![args![key.0, now]])
            .await
    }

    pub(super) async fn forget_admin_keys(&mut self, seen_before: Millis) -> Result<()> {
        self.execute("DELETE FROM admin_keys WHERE seen_at < ?", &args![seen_before])
            .await
            .map(drop)
    }

    pub(super) async fn set_current_key(&mut self, key: KeyId) -> Result<()> {
        self.execute("UPDATE counters SET value = ? WHERE name = 'secret_key'", &args![key.0])
            .await
            .map(drop)
    }

    /// Changes nothing if the row has been written since it was read.
    pub(super) async fn replace_sealed(
        &mut self,
        table: SealedTable,
        id: i64,
        old: &str,
        new: &str,
    ) -> Result<()> {
        let sql = format!("UPDATE {} SET sealed = ? WHERE id = ? AND sealed = ?", table.name());
        self.execute(&sql, &args![new, id, old]).await.map(drop)
    }
}
