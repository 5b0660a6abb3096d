//! API tokens. Their secrets are stored only as hashes.

use crate::access::scope::Scope;
use crate::base::{Millis, UserId};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Result, Tx};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ApiToken {
    pub id: i64,
    /// `None` for a program's, and for an administrator's from the command line.
    pub user_id: Option<UserId>,
    pub name: String,
    pub created_at: Millis,
    pub expires_at: Option<Millis>,
    pub used_at: Option<Millis>,
    /// Set for a program's.
    pub scope: Option<Scope>,
}

const TOKENS: &str =
    "SELECT id, user_id, name, created_at, expires_at, used_at, scope FROM api_tokens";

fn read(row: &Row) -> Result<ApiToken> {
    Ok(ApiToken {
        id: row.int(0)?,
        user_id: row.optional_int(1)?,
        name: row.text(2)?.to_owned(),
        created_at: row.int(3)?,
        expires_at: row.optional_int(4)?,
        used_at: row.optional_int(5)?,
        scope: row.json_or_default(6)?,
    })
}

impl Conn {
    /// One user's or everyone's, newest first.
    pub(in crate::access) async fn api_tokens(
        &mut self,
        user: Option<UserId>,
    ) -> Result<Vec<ApiToken>> {
        let sql = format!("{TOKENS} WHERE COALESCE(user_id, 0) BETWEEN ? AND ? ORDER BY id DESC");
        self.all(&sql, &args![user.unwrap_or(0), user.unwrap_or(i64::MAX)], read).await
    }

    pub async fn api_token(&mut self, secret_hash: &str) -> Result<Option<ApiToken>> {
        self.one(&format!("{TOKENS} WHERE secret_hash = ?"), &args![secret_hash], read).await
    }
}

impl Tx {
    /// The database gives it its id.
    pub(in crate::access) async fn add_api_token(
        &mut self,
        secret_hash: &str,
        token: &ApiToken,
    ) -> Result<()> {
        let scope = token.scope.as_ref().map_or(Arg::Text(None), Arg::json);
        let row = args![
            secret_hash,
            token.user_id,
            &token.name,
            token.created_at,
            token.expires_at,
            scope
        ];
        self.insert(
            "api_tokens (secret_hash, user_id, name, created_at, expires_at, scope)",
            vec![row],
        )
        .await
    }

    pub(in crate::access) async fn note_token_use(&mut self, id: i64, now: Millis) -> Result<()> {
        self.execute("UPDATE api_tokens SET used_at = ? WHERE id = ?", &args![now, id])
            .await
            .map(drop)
    }

    pub(in crate::access) async fn delete_api_token(&mut self, id: i64) -> Result<()> {
        self.execute("DELETE FROM api_tokens WHERE id = ?", &args![id]).await.map(drop)
    }
}
