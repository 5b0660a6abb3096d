//! Neither an admin nor a database server waits for the other without end.
//!
//! A frozen admin would hold its jobs' locks, so the server ends a transaction that goes quiet.
//! A server that vanishes would hold every connection, so each call has a deadline.

use std::io;
use std::time::Duration;

use sqlx::pool::PoolOptions;
use sqlx::{Connection, Executor, MySql, Postgres};

const STATEMENT_LIMIT: Duration = Duration::from_secs(20);
const RELEASE_LIMIT: Duration = Duration::from_secs(5);

/// 4 s, so that the due times of a frozen admin's jobs are merely late. Every statement here
/// reads by key, and a plan cached while a table was small would scan it for ever.
const POSTGRES_SESSION: &str = "SET default_transaction_isolation = 'read committed'; \
    SET idle_in_transaction_session_timeout = '4s'; SET tcp_user_timeout = '4s'; \
    SET statement_timeout = '15s'; SET enable_seqscan = off; SET jit = off";

/// Without it, what is done outside a transaction would never be committed.
pub const MYSQL_AUTOCOMMIT: &str = "SET SESSION autocommit = 1";
const MYSQL_SESSION: &str = "SET SESSION autocommit = 1; SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; \
    SET SESSION innodb_lock_wait_timeout = 15, net_read_timeout = 4, net_write_timeout = 4";
/// MySQL has no limit for idle transactions alone, so the general one is lowered during each.
pub const MYSQL_BEGIN: &str = "SET SESSION wait_timeout = 4; BEGIN";
const MYSQL_RELEASE: &str = "ROLLBACK; SET SESSION wait_timeout = DEFAULT";

pub async fn bounded<T>(call: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    within(STATEMENT_LIMIT, call).await
}

pub async fn within<T>(
    limit: Duration,
    call: impl Future<Output = sqlx::Result<T>>,
) -> sqlx::Result<T> {
    tokio::time::timeout(limit, call).await.unwrap_or_else(|_| {
        Err(io::Error::new(io::ErrorKind::TimedOut, format!("no answer in {} s", limit.as_secs()))
            .into())
    })
}

// sqlx checks a returned connection too, but with no deadline, and it keeps its place in the
// pool meanwhile. An error from `after_release` closes it at once.

pub fn postgres(pool: PoolOptions<Postgres>) -> PoolOptions<Postgres> {
    pool.after_connect(|connection, _| {
        Box::pin(async move { connection.execute(POSTGRES_SESSION).await.map(drop) })
    })
    .after_release(|connection, _| {
        Box::pin(async move { within(RELEASE_LIMIT, connection.ping()).await.map(|()| true) })
    })
}

pub fn mysql(pool: PoolOptions<MySql>) -> PoolOptions<MySql> {
    pool.after_connect(|connection, _| {
        Box::pin(async move { connection.execute(MYSQL_SESSION).await.map(drop) })
    })
    .after_release(|connection, _| {
        Box::pin(async move {
            within(RELEASE_LIMIT, connection.execute(MYSQL_RELEASE)).await.map(|_| true)
        })
    })
}
