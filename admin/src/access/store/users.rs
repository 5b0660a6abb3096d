//! Users and their sessions. Secrets are stored only as hashes.

use crate::access::rights::Rights;
use crate::access::sign_on::Membership;
use crate::base::input::name_key;
use crate::base::{Millis, UserId};
use crate::db::sql::{Arg, Row, args};
use crate::db::{Conn, Result, Tx};
use crate::texts::{self, Text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct User {
    pub id: UserId,
    pub name: String,
    pub password_hash: String,
    /// Those given by hand.
    pub rights: Rights,
    pub signed_in_at: Option<Millis>,
    /// Cannot sign in, and has tokens that are refused.
    pub disabled: bool,
    /// `None` for a local user.
    pub membership: Option<Membership>,
    /// Until when the directory's word counts.
    pub confirmed_until: Option<Millis>,
}

impl User {
    pub fn local(id: UserId, name: String, password_hash: String, rights: Rights) -> Self {
        Self {
            id,
            name,
            password_hash,
            rights,
            signed_in_at: None,
            disabled: false,
            membership: None,
            confirmed_until: None,
        }
    }

    pub fn all_rights(&self) -> Rights {
        self.membership
            .as_ref()
            .map_or_else(|| self.rights.clone(), |member| self.rights.with(&member.rights))
    }

    pub fn has_lapsed(&self, now: Millis) -> bool {
        self.confirmed_until.is_some_and(|until| until <= now)
    }

    /// Why neither their sessions nor their tokens work.
    pub fn why_shut_out(&self, now: Millis) -> Option<Text> {
        if self.disabled {
            Some(texts::token_user_disabled())
        } else if self.has_lapsed(now) {
            Some(texts::not_confirmed())
        } else {
            (self.membership.is_some() && self.all_rights().is_empty())
                .then(texts::has_no_role_left)
        }
    }
}

const USERS: &str = "SELECT u.id, u.name, u.password_hash, u.rights, u.signed_in_at, u.disabled, \
 u.membership, u.confirmed_until FROM users u";

fn read(row: &Row) -> Result<User> {
    Ok(User {
        id: row.int(0)?,
        name: row.text(1)?.to_owned(),
        password_hash: row.text(2)?.to_owned(),
        rights: row.json(3)?,
        signed_in_at: row.optional_int(4)?,
        disabled: row.flag(5)?,
        membership: row.json_or_default(6)?,
        confirmed_until: row.optional_int(7)?,
    })
}

impl Conn {
    pub async fn has_users(&mut self) -> Result<bool> {
        Ok(self.int("SELECT MIN(id) FROM users", &[]).await?.is_some())
    }

    /// By name.
    pub async fn users(&mut self) -> Result<Vec<User>> {
        let mut users = self.all(USERS, &[], read).await?;
        users.sort_by_cached_key(|user| name_key(&user.name));
        Ok(users)
    }

    pub async fn user(&mut self, id: UserId) -> Result<Option<User>> {
        self.one(&format!("{USERS} WHERE u.id = ?"), &args![id], read).await
    }

    pub(in crate::access) async fn user_named(&mut self, name: &str) -> Result<Option<User>> {
        self.one(&format!("{USERS} WHERE u.name_key = ?"), &args![name_key(name)], read).await
    }

    pub(in crate::access) async fn user_with_identity(
        &mut self,
        hash: &str,
    ) -> Result<Option<User>> {
        self.one(&format!("{USERS} WHERE u.identity_hash = ?"), &args![hash], read).await
    }

    pub(in crate::access) async fn user_count(&mut self) -> Result<usize> {
        Ok(self.int("SELECT COUNT(*) FROM users", &[]).await?.unwrap_or(0).unsigned_abs() as usize)
    }

    pub(in crate::access) async fn session_user(
        &mut self,
        secret_hash: &str,
        now: Millis,
    ) -> Result<Option<User>> {
        let sql = format!(
            "{USERS} JOIN sessions s ON s.user_id = u.id WHERE s.secret_hash = ? AND s.expires_at > ?"
        );
        Ok(self
            .one(&sql, &args![secret_hash, now], read)
            .await?
            .filter(|user| user.why_shut_out(now).is_none()))
    }

    pub(in crate::access) async fn session_end(
        &mut self,
        secret_hash: &str,
    ) -> Result<Option<Millis>> {
        self.int("SELECT expires_at FROM sessions WHERE secret_hash = ?", &args![secret_hash]).await
    }
}

impl Tx {
    /// Adds the user, or sets an existing one's rights.
    pub async fn save_user(&mut self, user: &User) -> Result<()> {
        let rights = Arg::json(&user.rights);
        let row = args![user.id, &user.name, name_key(&user.name), &user.password_hash, rights];
        let table = "users (id, name, name_key, password_hash, rights)";
        self.upsert(table, "id", &["rights"], vec![row]).await
    }

    /// Ends the user's sessions too.
    pub(in crate::access) async fn set_password(
        &mut self,
        id: UserId,
        password_hash: &str,
    ) -> Result<()> {
        self.execute("UPDATE users SET password_hash = ? WHERE id = ?", &args![password_hash, id])
            .await?;
        self.execute("DELETE FROM sessions WHERE user_id = ?", &args![id]).await.map(drop)
    }

    /// Ends the user's sessions too.
    pub(in crate::access) async fn set_disabled(
        &mut self,
        id: UserId,
        disabled: bool,
    ) -> Result<()> {
        self.execute("UPDATE users SET disabled = ? WHERE id = ?", &args![disabled, id]).await?;
        self.execute("DELETE FROM sessions WHERE user_id = ?", &args![id]).await.map(drop)
    }

    /// With the user's sessions and tokens.
    pub(in crate::access) async fn delete_user(&mut self, id: UserId) -> Result<()> {
        self.execute("DELETE FROM users WHERE id = ?", &args![id]).await?;
        self.execute("DELETE FROM sessions WHERE user_id = ?", &args![id]).await?;
        self.execute("DELETE FROM api_tokens WHERE user_id = ?", &args![id]).await.map(drop)
    }

    /// False if the password has changed, or the user was disabled, since `user` was read.
    pub(in crate::access) async fn add_session(
        &mut self,
        secret_hash: &str,
        user: &User,
        now: Millis,
        expires_at: Millis,
    ) -> Result<bool> {
        let sql =
            "UPDATE users SET signed_in_at = ? WHERE id = ? AND password_hash = ? AND disabled = 0";
        if self.execute(sql, &args![now, user.id, &user.password_hash]).await? == 0 {
            return Ok(false);
        }
        let row = args![secret_hash, user.id, expires_at];
        self.insert("sessions (secret_hash, user_id, expires_at)", vec![row]).await?;
        Ok(true)
    }

    pub(in crate::access) async fn extend_session(
        &mut self,
        secret_hash: &str,
        expires_at: Millis,
    ) -> Result<()> {
        let sql = "UPDATE sessions SET expires_at = ? WHERE secret_hash = ?";
        self.execute(sql, &args![expires_at, secret_hash]).await.map(drop)
    }

    pub(in crate::access) async fn delete_session(&mut self, secret_hash: &str) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE secret_hash = ?", &args![secret_hash])
            .await
            .map(drop)
    }

    pub async fn delete_expired_sessions(&mut self, now: Millis) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE expires_at <= ?", &args![now]).await.map(drop)
    }
}
