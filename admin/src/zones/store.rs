//! The zone rules and default zones that the admins have.

use crate::base::Millis;
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};
use crate::texts::Text;

impl Conn {
    /// Each in words, with the time when an admin last had it.
    pub(super) async fn zone_settings(&mut self) -> Result<Vec<(Text, Millis)>> {
        let read = |row: &Row| Ok((row.wording(0)?.unwrap_or_default(), row.int(1)?));
        self.all("SELECT settings, seen_at FROM zone_settings ORDER BY settings", &[], read).await
    }
}

impl Tx {
    pub(super) async fn note_zone_settings(&mut self, settings: &Text, now: Millis) -> Result<()> {
        let table = "zone_settings (settings, seen_at)";
        self.upsert(table, "settings", &["seen_at"], vec![args![settings, now]]).await
    }

    pub(super) async fn forget_zone_settings(&mut self, cutoff: Millis) -> Result<()> {
        self.execute("DELETE FROM zone_settings WHERE seen_at <= ?", &args![cutoff]).await.map(drop)
    }
}
