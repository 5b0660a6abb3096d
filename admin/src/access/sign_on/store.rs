//! What directories have said of users, and the role mappings.

use super::Membership;
use super::mappings::RoleMapping;
use crate::base::{Millis, Secret, UserId};
use crate::db::sql::{Arg, args};
use crate::db::{Conn, Result, SealedTable, StoreError, Tx};

impl Conn {
    /// In the order of their directory groups.
    pub async fn role_mappings(&mut self) -> Result<Vec<RoleMapping>> {
        let sql = "SELECT id, directory_group, rights FROM role_mappings";
        let mut all = self
            .all(sql, &[], |row| {
                Ok(RoleMapping {
                    id: row.int(0)?,
                    directory_group: row.text(1)?.to_owned(),
                    rights: row.json(2)?,
                })
            })
            .await?;
        all.sort_by_cached_key(|mapping| mapping.directory_group.to_lowercase());
        Ok(all)
    }

    /// Those with a session or a token about whom the directory was last asked before `cutoff`,
    /// each with that time.
    pub(super) async fn users_to_check(
        &mut self,
        cutoff: Millis,
        now: Millis,
        limit: usize,
    ) -> Result<Vec<(UserId, Millis)>> {
        let sql = "SELECT id, checked_at FROM users WHERE checked_at <= ? AND confirmed_until > 0 \
                   AND (id IN (SELECT user_id FROM sessions WHERE expires_at > ?) \
                   OR id IN (SELECT user_id FROM api_tokens WHERE expires_at IS NULL OR expires_at > ?)) \
                   ORDER BY checked_at LIMIT ?";
        self.all(sql, &args![cutoff, now, now, limit], |row| Ok((row.int(0)?, row.int(1)?))).await
    }

    pub(super) async fn refresh_token(&mut self, user: UserId) -> Result<Option<Secret>> {
        let sql = "SELECT sealed FROM users WHERE id = ? AND sealed IS NOT NULL";
        let sealed = self.one(sql, &args![user], |row| Ok(row.text(0)?.to_owned())).await?;
        Ok(sealed
            .and_then(|sealed| self.unseal(SealedTable::Users, user, &sealed).ok())
            .map(Secret))
    }
}

impl Tx {
    pub(super) async fn save_membership(
        &mut self,
        user: UserId,
        membership: &Membership,
    ) -> Result<()> {
        let sql = "UPDATE users SET identity_hash = ?, membership = ? WHERE id = ?";
        self.execute(sql, &args![membership.person.identity_hash(), Arg::json(membership), user])
            .await
            .map(drop)
    }

    /// The refresh token is kept only if it can be encrypted.
    pub(super) async fn note_confirmation(
        &mut self,
        user: UserId,
        refresh_token: Option<&Secret>,
        now: Millis,
        until: Millis,
    ) -> Result<()> {
        let sealed = match refresh_token {
            Some(token) => match self.seal(SealedTable::Users, user, &token.0).await {
                Err(StoreError::Unfit(_lacks_the_key)) => None,
                sealed => sealed?,
            },
            None => None,
        };
        let sql = "UPDATE users SET sealed = ?, checked_at = ?, confirmed_until = ? WHERE id = ?";
        self.execute(sql, &args![sealed.as_deref(), now, until, user]).await.map(drop)
    }

    /// False if another admin has asked, or the user has signed in, since `last`.
    pub(super) async fn claim_check(
        &mut self,
        user: UserId,
        last: Millis,
        now: Millis,
    ) -> Result<bool> {
        let sql = "UPDATE users SET checked_at = ? WHERE id = ? AND checked_at = ?";
        Ok(self.execute(sql, &args![now, user, last]).await? > 0)
    }

    /// Ends the user's sessions, and stops their tokens until they sign in again.
    pub(super) async fn withdraw_confirmation(&mut self, user: UserId) -> Result<()> {
        self.execute(
            "UPDATE users SET confirmed_until = 0, sealed = NULL WHERE id = ?",
            &args![user],
        )
        .await?;
        self.execute("DELETE FROM sessions WHERE user_id = ?", &args![user]).await.map(drop)
    }

    pub(super) async fn save_role_mapping(&mut self, mapping: &RoleMapping) -> Result<()> {
        let row = args![mapping.id, &mapping.directory_group, Arg::json(&mapping.rights)];
        self.upsert(
            "role_mappings (id, directory_group, rights)",
            "id",
            &["directory_group", "rights"],
            vec![row],
        )
        .await
    }

    pub(super) async fn delete_role_mapping(&mut self, id: i64) -> Result<()> {
        self.execute("DELETE FROM role_mappings WHERE id = ?", &args![id]).await.map(drop)
    }
}
