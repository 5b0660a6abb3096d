//! PostgreSQL's and MySQL's connections.

use std::fmt::Write;

use futures_util::future::join_all;
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, MySql, MySqlPool, PgConnection, PgPool, Postgres, Transaction};

use super::Result;
use super::sql::{Dialect, placeholders};
use super::timeouts::{MYSQL_BEGIN, bounded};
use super::values::{Arg, Rows};

/// In one statement.
const MAX_ROWS: usize = 256;
/// And about this much of their values, as MariaDB refuses a packet of over 16 MiB by default.
const MAX_BYTES: usize = 1 << 20;

/// Each has a pool for people's requests, and then one for live work.
#[derive(Debug, Clone)]
pub(crate) enum Pools {
    Postgres([PgPool; 2]),
    /// `ids` serves only for run ids, whose callers already hold a `main` connection.
    MySql {
        main: [MySqlPool; 2],
        ids: MySqlPool,
    },
}

pub(crate) enum Held {
    Postgres(PoolConnection<Postgres>),
    MySql(PoolConnection<MySql>),
    PostgresTx(Transaction<'static, Postgres>),
    MySqlTx(Transaction<'static, MySql>, MySqlPool),
}

enum Connection<'a> {
    Postgres(&'a mut PgConnection),
    MySql(&'a mut sqlx::MySqlConnection),
}

impl Pools {
    pub async fn read(&self, is_live: bool) -> Result<Held> {
        let kind = usize::from(is_live);
        Ok(match self {
            Self::Postgres(pools) => Held::Postgres(pools[kind].acquire().await?),
            Self::MySql { main, .. } => Held::MySql(main[kind].acquire().await?),
        })
    }

    pub async fn begin(&self, is_live: bool) -> Result<Held> {
        let kind = usize::from(is_live);
        Ok(match self {
            Self::Postgres(pools) => Held::PostgresTx(bounded(pools[kind].begin()).await?),
            Self::MySql { main, ids } => {
                Held::MySqlTx(bounded(main[kind].begin_with(MYSQL_BEGIN)).await?, ids.clone())
            }
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Postgres(pools) => drop(join_all(pools.iter().map(PgPool::close)).await),
            Self::MySql { main, ids } => {
                join_all(main.iter().chain([ids]).map(MySqlPool::close)).await;
            }
        }
    }
}

/// Statements are built only from our own text; every value is bound.
macro_rules! bound {
    ($sql:expr, $args:expr) => {
        $args.iter().fold(sqlx::query(AssertSqlSafe($sql)), |query, arg| match arg {
            Arg::Int(value) => query.bind(*value),
            Arg::Text(value) => query.bind(value.as_deref()),
        })
    };
}

impl Held {
    fn connection(&mut self) -> Connection<'_> {
        match self {
            Self::Postgres(held) => Connection::Postgres(held),
            Self::PostgresTx(held) => Connection::Postgres(held),
            Self::MySql(held) => Connection::MySql(held),
            Self::MySqlTx(held, _) => Connection::MySql(held),
        }
    }

    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Postgres(_) | Self::PostgresTx(_) => Dialect::Postgres,
            Self::MySql(_) | Self::MySqlTx(..) => Dialect::MySql,
        }
    }

    pub fn id_pool(&self) -> Option<MySqlPool> {
        if let Self::MySqlTx(_, pool) = self { Some(pool.clone()) } else { None }
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::PostgresTx(transaction) => bounded(transaction.commit()).await?,
            Self::MySqlTx(transaction, _) => bounded(transaction.commit()).await?,
            Self::Postgres(_) | Self::MySql(_) => {}
        }
        Ok(())
    }

    /// `array` is one more value, for PostgreSQL alone.
    pub async fn fetch(
        &mut self,
        sql: &str,
        args: &[Arg<'_>],
        array: Option<&[i64]>,
    ) -> Result<Rows> {
        Ok(match self.connection() {
            Connection::Postgres(connection) => {
                let query = array.iter().fold(bound!(numbered(sql), args), |q, ids| q.bind(ids));
                Rows::Postgres(bounded(query.fetch_all(connection)).await?)
            }
            Connection::MySql(connection) => {
                Rows::MySql(bounded(bound!(sql, args).fetch_all(connection)).await?)
            }
        })
    }

    pub async fn execute(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<u64> {
        Ok(match self.connection() {
            Connection::Postgres(connection) => {
                bounded(bound!(numbered(sql), args).execute(connection)).await?.rows_affected()
            }
            Connection::MySql(connection) => {
                bounded(bound!(sql, args).execute(connection)).await?.rows_affected()
            }
        })
    }

    /// `values` holds rows of that `width`, one after another.
    pub async fn insert(
        &mut self,
        table: &str,
        clause: &str,
        mut values: &[Arg<'_>],
        width: usize,
    ) -> Result<()> {
        let row = format!("({})", placeholders(width));
        if let Connection::Postgres(connection) = self.connection() {
            let sql = numbered(&format!("INSERT INTO {table} SELECT * FROM unnest{row} {clause}"));
            while !values.is_empty() {
                let chunk;
                (chunk, values) = values.split_at(rows_that_fit(values, width) * width);
                execute_on_columns(connection, &sql, chunk, width).await?;
            }
            return Ok(());
        }
        while !values.is_empty() {
            // Few sizes, so that the statements stay prepared.
            let count = 1 << rows_that_fit(values, width).min(MAX_ROWS / 2).ilog2();
            let (chunk, rest) = values.split_at(count * width);
            let rows = vec![row.as_str(); count].join(",");
            self.execute(&format!("INSERT INTO {table} VALUES {rows} {clause}"), chunk).await?;
            values = rest;
        }
        Ok(())
    }
}

/// How many of the first rows go into one statement: at least one.
fn rows_that_fit(values: &[Arg<'_>], width: usize) -> usize {
    let mut bytes = 0;
    let fits = |row: &&[Arg]| {
        bytes += row.iter().filter_map(Arg::text).map(str::len).sum::<usize>();
        bytes <= MAX_BYTES
    };
    values.chunks(width).take(MAX_ROWS).take_while(fits).count().max(1)
}

/// Binds an array for each column, which spares PostgreSQL a plan with thousands of parameters.
async fn execute_on_columns(
    connection: &mut PgConnection,
    sql: &str,
    values: &[Arg<'_>],
    width: usize,
) -> Result<()> {
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for first in 0..width {
        let column = values[first..].iter().step_by(width);
        query = match values[first] {
            Arg::Int(_) => query.bind(Vec::from_iter(column.map(Arg::int))),
            Arg::Text(_) => query.bind(Vec::from_iter(column.map(Arg::text))),
        };
    }
    bounded(query.execute(connection)).await?;
    Ok(())
}

/// With PostgreSQL's placeholders.
fn numbered(sql: &str) -> String {
    let mut pieces = sql.split('?');
    let mut numbered = pieces.next().unwrap_or_default().to_owned();
    for (index, piece) in pieces.enumerate() {
        let _ = write!(numbered, "${}{piece}", index + 1);
    }
    numbered
}
