//! The console's forms that have been acted on lately.

use crate::base::Millis;
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};

pub struct SentForm {
    /// A random number of the request that acts on it.
    pub claim: i64,
    pub created_at: Millis,
    /// `None` until that request has ended.
    pub outcome: Option<String>,
}

impl Conn {
    pub(super) async fn sent_form(&mut self, hash: &str) -> Result<Option<SentForm>> {
        let read = |row: &Row| {
            let outcome = row.optional_text(2)?.map(str::to_owned);
            Ok(SentForm { claim: row.int(0)?, created_at: row.int(1)?, outcome })
        };
        let sql = "SELECT claim, created_at, outcome FROM sent_forms WHERE form_hash = ?";
        self.one(sql, &args![hash], read).await
    }
}

impl Tx {
    /// Changes nothing if it is there already.
    pub(super) async fn add_sent_form(
        &mut self,
        hash: &str,
        claim: i64,
        now: Millis,
    ) -> Result<()> {
        let table = "sent_forms (form_hash, claim, created_at)";
        self.upsert(table, "form_hash", &["form_hash"], vec![args![hash, claim, now]]).await
    }

    pub(super) async fn set_form_outcome(&mut self, hash: &str, outcome: &str) -> Result<()> {
        let sql = "UPDATE sent_forms SET outcome = ? WHERE form_hash = ?";
        self.execute(sql, &args![outcome, hash]).await.map(drop)
    }

    pub(super) async fn delete_sent_form(&mut self, hash: &str) -> Result<()> {
        self.execute("DELETE FROM sent_forms WHERE form_hash = ?", &args![hash]).await.map(drop)
    }

    pub async fn forget_sent_forms(&mut self, cutoff: Millis) -> Result<()> {
        self.execute("DELETE FROM sent_forms WHERE created_at < ?", &args![cutoff]).await.map(drop)
    }
}
