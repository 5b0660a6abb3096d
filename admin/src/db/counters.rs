//! Ids and version numbers.

use super::sql::{Dialect, Row, args};
use super::timeouts::bounded;
use super::{Conn, Result, StoreError, Tx};
use crate::base::RunId;

#[derive(Debug, Clone, Copy)]
pub enum Counter {
    /// Grows with every change to a group or to its set of executors.
    Directory,
    /// Grows with every change to a job, so that checks across jobs cannot race.
    JobEdits,
    /// Grows with every change to incidents, which are made one after another.
    IncidentEdits,
    /// Grows with every change to a calendar.
    Calendars,
    /// Grows with every change to which jobs lead to which.
    Links,
    /// Grows with every change to flows, which are made one after another.
    FlowEdits,
    /// Grows whenever pools' slots are given out, which is done by one admin at a time.
    PoolGrants,
    /// Grows with every change to holds, and gives their ids.
    Holds,
    /// The latest migration's number. It can only be read, with [`Conn::counters`].
    Schema,
    /// No counter, but the id of the key to encrypt with.
    SecretKey,
    /// No counter, but a lock for [`Tx::try_lock`].
    ClaimTurn,
    SecretId,
    BackfillId,
    IncidentId,
    ChannelId,
    GroupId,
    JobId,
    UserId,
}

impl Counter {
    fn name(self) -> &'static str {
        match self {
            Self::Directory => "directory",
            Self::JobEdits => "job_edits",
            Self::IncidentEdits => "incident_edits",
            Self::Calendars => "calendars",
            Self::Links => "links",
            Self::FlowEdits => "flow_edits",
            Self::PoolGrants => "pool_grants",
            Self::Holds => "holds",
            Self::Schema => "schema",
            Self::SecretKey => "secret_key",
            Self::ClaimTurn => "claim_turn",
            Self::SecretId => "secret_id",
            Self::BackfillId => "backfill_id",
            Self::IncidentId => "incident_id",
            Self::ChannelId => "channel_id",
            Self::GroupId => "group_id",
            Self::JobId => "job_id",
            Self::UserId => "user_id",
        }
    }
}

impl Conn {
    pub async fn counter(&mut self, counter: Counter) -> Result<i64> {
        self.counter_named(counter.name()).await
    }

    /// Several, in one query.
    pub async fn counters<const N: usize>(&mut self, counters: [Counter; N]) -> Result<[i64; N]> {
        let query = |counter: Counter| match counter {
            Counter::Schema => "(SELECT MAX(version) FROM _sqlx_migrations)".to_owned(),
            _ => format!("(SELECT value FROM counters WHERE name = '{}')", counter.name()),
        };
        let each = counters.map(query).join(", ");
        let read = |row: &Row| (0..N).map(|column| row.int(column)).collect::<Result<Vec<_>>>();
        let values = self.one(&format!("SELECT {each}"), &[], read).await?;
        values.and_then(|values| values.try_into().ok()).ok_or_else(|| missing("asked for"))
    }

    pub(crate) async fn counter_named(&mut self, name: &str) -> Result<i64> {
        let value = self.int("SELECT value FROM counters WHERE name = ?", &args![name]).await?;
        value.ok_or_else(|| missing(name))
    }
}

fn missing(name: &str) -> StoreError {
    StoreError::Corrupt(format!("the counter {name} is missing"))
}

impl Tx {
    /// Adds one and returns the new value. The counter stays locked until the transaction ends.
    pub async fn advance(&mut self, counter: Counter) -> Result<i64> {
        self.add(counter.name(), 1).await
    }

    /// Locks the counter until the transaction ends. False if another transaction has it.
    pub async fn try_lock(&mut self, counter: Counter) -> Result<bool> {
        let sql = "SELECT value FROM counters WHERE name = ? FOR UPDATE SKIP LOCKED";
        Ok(self.dialect() == Dialect::Sqlite
            || self.int(sql, &args![counter.name()]).await?.is_some())
    }

    /// Raises the counter to `value`, unless it is higher.
    pub async fn raise(&mut self, counter: Counter, value: i64) -> Result<()> {
        let sql = "UPDATE counters SET value = ? WHERE name = ? AND value < ?";
        self.execute(sql, &args![value, counter.name(), value]).await.map(drop)
    }

    /// Makes `to` the last run id, if that is now below `if_below`. On a server this holds even
    /// if the transaction rolls back.
    pub async fn skip_run_ids(&mut self, if_below: RunId, to: RunId) -> Result<()> {
        let sql = "UPDATE counters SET value = ? WHERE name = 'run_id' AND value < ?";
        if let Some(pool) = self.mysql_id_pool() {
            bounded(sqlx::query(sql).bind(to).bind(if_below).execute(&pool)).await?;
            return Ok(());
        }
        if self.dialect() == Dialect::Postgres {
            let sql = "SELECT setval('run_ids', ?) FROM run_ids WHERE last_value < ?";
            return self.ints(sql, &args![to, if_below]).await.map(drop);
        }
        self.execute(sql, &args![to, if_below]).await.map(drop)
    }

    async fn add(&mut self, name: &str, amount: usize) -> Result<i64> {
        let sql = "UPDATE counters SET value = value + ? WHERE name = ?";
        self.execute(sql, &args![amount, name]).await?;
        self.counter_named(name).await
    }

    /// Ascending ids for runs and attempts. Exactly as many are drawn as are needed, which
    /// keeps ids in the order of time across admins, and within 32 bits for longest.
    pub async fn next_run_ids(&mut self, count: usize) -> Result<Vec<RunId>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        if self.dialect() == Dialect::Postgres {
            let sql = "SELECT nextval('run_ids') FROM generate_series(1, ?) ORDER BY 1";
            return self.ints(sql, &args![count]).await;
        }
        let last = match self.mysql_id_pool() {
            // Outside this transaction, so that admins do not wait for each other's commits.
            Some(pool) => {
                let sql =
                    "UPDATE counters SET value = LAST_INSERT_ID(value + ?) WHERE name = 'run_id'";
                let done = bounded(sqlx::query(sql).bind(count as i64).execute(&pool)).await?;
                done.last_insert_id().cast_signed()
            }
            None => self.add("run_id", count).await?,
        };
        Ok((last - count as i64 + 1..=last).collect())
    }
}
