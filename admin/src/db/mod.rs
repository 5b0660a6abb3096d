//! Connections to SQLite, PostgreSQL and MySQL or MariaDB, and migrations.
//!
//! Each feature has its own SQL in its `store`, as methods of [`Conn`] for reads and of [`Tx`] for
//! writes. A statement is written once with `?` placeholders, and differs by dialect only where it must.

use std::sync::Arc;

use self::keys::KeyRing;
use crate::texts::Text;

mod backup;
pub mod clock_check;
mod counters;
pub mod keys;
mod migrate;
mod open;
mod page;
mod requirements;
pub mod schema_check;
mod sealed;
mod server;
pub mod sql;
mod sqlite;
mod timeouts;
mod upgrade;
pub mod url;
mod values;
pub mod versioned;

pub use self::backup::{Backup, IDS_SKIPPED, back_up};
pub use self::counters::Counter;
pub use self::open::{OpenError, connect_mysql};
pub use self::page::*;
pub use self::sealed::{SealedTable, Unreadable};
pub use self::sql::{Conn, Tx};

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Database(Box<dyn std::error::Error + Send + Sync>),
    #[error("the database holds a value that Belfry cannot read: {0}")]
    Corrupt(String),
    /// This admin must not act: its clock disagrees with the database's, the schema is newer, or it
    /// lacks the key to encrypt with.
    #[error("{}", .0.english())]
    Unfit(Text),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(Box::new(error))
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Corrupt(error.to_string())
    }
}

/// A migrated database. Clones share their connections.
#[derive(Debug, Clone)]
pub struct Store {
    pools: Pools,
    keys: Arc<KeyRing>,
    /// It takes the connections that are kept for live work.
    is_live: bool,
}

#[derive(Debug, Clone)]
enum Pools {
    Sqlite(sqlite::Pools),
    Server(server::Pools),
}

impl Store {
    fn new(pools: Pools, keys: KeyRing) -> Self {
        Self { pools, keys: Arc::new(keys), is_live: false }
    }

    pub fn keys(&self) -> &KeyRing {
        &self.keys
    }

    /// The same database through connections of their own, so that scheduling and recording never
    /// wait behind people's queries.
    pub fn for_live_work(&self) -> Self {
        Self { is_live: true, ..self.clone() }
    }

    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite(pools) => pools.close().await,
            Pools::Server(pools) => pools.close().await,
        }
    }
}
