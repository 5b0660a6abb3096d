//! Each job's webhook. Its job's lock is its own.

use super::signature::Signature;
use crate::base::{JobId, Millis};
use crate::db::sql::{Row, args};
use crate::db::{Conn, Result, Tx};

#[derive(Debug, Clone)]
pub struct Webhook {
    pub job_id: JobId,

    pub token_hash: String,
    /// That of the URL before, which works until `former_until`.
    pub former_hash: Option<String>,
    pub former_until: Millis,
    pub signature: Signature,
    pub sealed_secret: Option<String>,
    pub per_minute: i64,
    /// When the latest minute with deliveries began, and how many it has had.
    pub minute_at: Millis,
    pub deliveries: i64,
    pub issued_by: String,
    pub issued_at: Millis,
}

const COLUMNS: &str = "id, token_hash, former_hash, former_until, signature, sealed, \
                       per_minute, minute_at, deliveries, issued_by, issued_at";

fn read(row: &Row) -> Result<Webhook> {
    Ok(Webhook {
        job_id: row.int(0)?,

        token_hash: row.text(1)?.to_owned(),
        former_hash: row.optional_text(2)?.map(str::to_owned),
        former_until: row.int(3)?,
        signature: row.word(4)?,
        sealed_secret: row.optional_text(5)?.map(str::to_owned),
        per_minute: row.int(6)?,
        minute_at: row.int(7)?,
        deliveries: row.int(8)?,
        issued_by: row.text(9)?.to_owned(),
        issued_at: row.int(10)?,
    })
}

impl Conn {
    pub(super) async fn webhook_of(&mut self, job: JobId) -> Result<Option<Webhook>> {
        self.one(&format!("SELECT {COLUMNS} FROM webhooks WHERE id = ?"), &args![job], read).await
    }

    pub(super) async fn webhook_with(
        &mut self,
        token_hash: &str,
        now: Millis,
    ) -> Result<Option<Webhook>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM webhooks WHERE token_hash = ? OR former_hash = ? AND former_until > ?"
        );
        self.one(&sql, &args![token_hash, token_hash, now], read).await
    }
}

impl Tx {
    pub(super) async fn save_webhook(&mut self, hook: &Webhook) -> Result<()> {
        let row = args![
            hook.job_id,
            &hook.token_hash,
            hook.former_hash.as_deref(),
            hook.former_until,
            hook.signature.as_str(),
            hook.sealed_secret.as_deref(),
            hook.per_minute,
            hook.minute_at,
            hook.deliveries,
            &hook.issued_by,
            hook.issued_at,
        ];
        let changing = Vec::from_iter(COLUMNS.split(", ").skip(1));
        self.upsert(&format!("webhooks ({COLUMNS})"), "id", &changing, vec![row]).await
    }

    pub(super) async fn count_delivery(
        &mut self,
        job: JobId,
        minute_at: Millis,
        deliveries: i64,
    ) -> Result<()> {
        let sql = "UPDATE webhooks SET minute_at = ?, deliveries = ? WHERE id = ?";
        self.execute(sql, &args![minute_at, deliveries, job]).await.map(drop)
    }

    pub async fn delete_webhook(&mut self, job: JobId) -> Result<()> {
        self.execute("DELETE FROM webhooks WHERE id = ?", &args![job]).await.map(drop)
    }
}
