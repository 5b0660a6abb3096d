//! All SQL, for SQLite, PostgreSQL and MySQL or MariaDB.
//!
//! Reads are methods of [`Conn`], and writes of [`Tx`]. A statement is written
//! once with `?` placeholders, and differs by dialect only where it must.

use crate::texts::Text;

mod accounts;
mod audit;
mod backfills;
mod backup;
mod calendars;
mod channels;
mod clearings;
mod counters;
mod cursors;
mod deadlines;
mod due_times;
mod failures;
mod fitness;
mod flows;
mod forgotten;
mod gauges;
mod groups;
mod history;
mod imports;
mod incidents;
mod job_numbering;
mod job_search;
mod jobs;
mod links;
mod log_copies;
mod migrate;
mod open;
mod outbox;
mod overview;
mod patience;
mod revisions;
mod run_order;
mod run_search;
mod runs;
mod sent_forms;
mod server;
mod sql;
mod sqlite;
mod tokens;
mod totals;
mod trigger_keys;
mod upgrade;
pub mod url;
mod values;
mod zone_settings;

pub use accounts::User;
pub use audit::AuditFilter;
pub use backup::back_up;
pub use counters::Counter;
pub use cursors::Cursor;
pub use failures::Hits;
pub use flows::Step;
pub use gauges::JobHealth;
pub use history::*;
pub use incidents::IncidentFilter;
pub use job_numbering::{JobParts, JobPast};
pub use job_search::{JobFacets, JobFilter, RunMark};
pub use jobs::*;
pub use log_copies::{CopyOrder, LogCopy};
pub use open::{OpenError, connect_mysql};
pub use outbox::DeliveriesOf;
pub use revisions::{RevisionKind, RevisionNote};
pub use run_search::{FoundRuns, RunFilter, RunSearch};
pub use sql::{Conn, Tx};
pub use tokens::ApiToken;

pub type Result<T> = std::result::Result<T, StoreError>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Database(Box<dyn std::error::Error + Send + Sync>),
    #[error("the database holds a value that Belfry cannot read: {0}")]
    Corrupt(String),
    /// This admin must not act: its clock disagrees with the database's, or the schema is newer.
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
    /// It takes the connections that are kept for live work.
    is_live: bool,
}

#[derive(Debug, Clone)]
enum Pools {
    Sqlite(sqlite::Pools),
    Server(server::Pools),
}

impl Store {
    fn new(pools: Pools) -> Self {
        Self { pools, is_live: false }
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
