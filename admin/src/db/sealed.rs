//! Writing and reading the columns that are encrypted.

use super::keys::KeyId;
use super::{Conn, Counter, Result, StoreError};
use crate::texts::{self, Text};

/// The tables with an `id` and a column `sealed`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SealedTable {
    Groups,
    Channels,
    Secrets,
    Users,
    Webhooks,
}

impl SealedTable {
    pub const ALL: [Self; 5] =
        [Self::Groups, Self::Channels, Self::Secrets, Self::Users, Self::Webhooks];

    pub fn name(self) -> &'static str {
        match self {
            Self::Groups => "executor_groups",
            Self::Channels => "channels",
            Self::Secrets => "secrets",
            Self::Users => "users",
            Self::Webhooks => "webhooks",
        }
    }

    /// What a row's value is bound to.
    pub fn owner(self, id: i64) -> String {
        format!("{}:{id}", self.name())
    }
}

/// A sealed value that this admin cannot open. It is written back as it is, so that a wrong key
/// destroys nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreadable {
    pub sealed: String,
    pub cause: Text,
}

impl Conn {
    /// The key that all admins encrypt with.
    pub async fn current_key(&mut self) -> Result<KeyId> {
        self.counter(Counter::SecretKey).await.map(KeyId)
    }

    /// `None` while the installation has no key.
    pub async fn seal(
        &mut self,
        table: SealedTable,
        id: i64,
        text: &str,
    ) -> Result<Option<String>> {
        let key = self.current_key().await?;
        if key == KeyId::NONE {
            return Ok(None);
        }
        let sealed = self.keys().seal(key, &table.owner(id), text);
        sealed.map(Some).map_err(|cause| StoreError::Unfit(texts::cannot_encrypt(cause)))
    }

    /// For JSON that is kept for seconds, and so need not follow a change of the key.
    pub fn seal_briefly(
        &self,
        key: KeyId,
        owner: &str,
        json: String,
    ) -> std::result::Result<String, Text> {
        if key == KeyId::NONE { Ok(json) } else { self.keys().seal(key, owner, &json) }
    }

    pub fn unseal_briefly(&self, owner: &str, stored: String) -> std::result::Result<String, Text> {
        if stored.starts_with('{') { Ok(stored) } else { self.keys().open(owner, &stored) }
    }

    pub fn unseal(
        &self,
        table: SealedTable,
        id: i64,
        sealed: &str,
    ) -> std::result::Result<String, Text> {
        self.keys().open(&table.owner(id), sealed)
    }

    pub fn unseal_json<T: serde::de::DeserializeOwned>(
        &self,
        table: SealedTable,
        id: i64,
        sealed: String,
    ) -> std::result::Result<T, Box<Unreadable>> {
        // Not serde's own message, which could quote a secret.
        let parse =
            |text: String| serde_json::from_str(&text).map_err(|_| texts::sealed_is_damaged());
        self.unseal(table, id, &sealed)
            .and_then(parse)
            .map_err(|cause| Box::new(Unreadable { sealed, cause }))
    }
}
