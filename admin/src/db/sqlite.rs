//! SQLite's connections, called directly.
//!
//! sqlx sends each row to another thread and copies each value on the way, which cost more than
//! SQLite's own work. Here the writer's statements, which are short and go by key, run on the
//! caller's thread. What may wait for the disk or a lock runs on a blocking one: a reader's
//! statement, and the beginning and the commit of a transaction.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::types::{FromSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OpenFlags, Statement};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::values::{Arg, Rows};
use super::{Result, StoreError};

const WAIT_LIMIT: Duration = Duration::from_secs(10);
const READERS: usize = 4;
const CACHED_STATEMENTS: usize = 200;
/// A commit that finds this many pages in the write-ahead log moves them into the database.
/// That takes several times as long as the commit, so an urgent one leaves it to the next.
const LOG_PAGES: i64 = 1_000;
const LOG_PAGES_IF_URGENT: i64 = 16_000;
const WRITER_SETTINGS: &str = "PRAGMA synchronous = FULL";
const READER_SETTINGS: &str = "PRAGMA query_only = true";

#[derive(Debug, Clone)]
pub(crate) struct Pools {
    /// The one writer queues transactions fairly, which SQLite's own lock does not.
    writer: Arc<Pool>,
    readers: Arc<Pool>,
    live_readers: Arc<Pool>,
}

#[derive(Debug)]
struct Pool {
    path: PathBuf,
    settings: &'static str,
    size: usize,
    turns: Arc<Semaphore>,
    idle: Mutex<Vec<Connection>>,
}

/// A connection, which goes back to its pool when this is dropped.
struct Lease {
    connection: Mutex<Option<Connection>>,
    pool: Arc<Pool>,
    _turn: OwnedSemaphorePermit,
}

/// A blocking thread shares the lease, and so keeps it if the caller gives up.
pub(crate) struct Held {
    lease: Arc<Lease>,
    is_writer: bool,
    pub is_urgent: bool,
}

impl Pools {
    pub fn new(path: &Path) -> Self {
        let pool = |settings, size| {
            let turns = Arc::new(Semaphore::new(size));
            Arc::new(Pool { path: path.into(), settings, size, turns, idle: Mutex::default() })
        };
        Self {
            writer: pool(WRITER_SETTINGS, 1),
            readers: pool(READER_SETTINGS, READERS),
            live_readers: pool(READER_SETTINGS, READERS),
        }
    }

    pub fn path(&self) -> &Path {
        &self.writer.path
    }

    pub async fn read(&self, is_live: bool) -> Result<Held> {
        let readers = if is_live { &self.live_readers } else { &self.readers };
        Ok(Held { lease: readers.lease().await?, is_writer: false, is_urgent: false })
    }

    pub async fn begin(&self) -> Result<Held> {
        let held = Held { lease: self.writer.lease().await?, is_writer: true, is_urgent: false };
        held.run_blocking(|connection| {
            Ok(connection.prepare_cached("BEGIN IMMEDIATE")?.execute([])?)
        })
        .await?;
        Ok(held)
    }

    /// The writer goes last, and so empties the write-ahead log.
    pub async fn close(&self) {
        for pool in [&self.readers, &self.live_readers, &self.writer] {
            let _all_returned = pool.turns.acquire_many(pool.size as u32).await;
            pool.turns.close();
            let connections = std::mem::take(&mut *pool.idle.lock());
            let _ = tokio::task::spawn_blocking(move || drop(connections)).await;
        }
    }
}

impl Pool {
    async fn lease(self: &Arc<Self>) -> Result<Arc<Lease>> {
        let turn = tokio::time::timeout(WAIT_LIMIT, self.turns.clone().acquire_owned()).await;
        let _turn =
            turn.map_err(|_| sqlx::Error::PoolTimedOut)?.map_err(|_| sqlx::Error::PoolClosed)?;
        Ok(Arc::new(Lease {
            connection: Mutex::new(self.idle.lock().pop()),
            pool: self.clone(),
            _turn,
        }))
    }

    fn connect(&self) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        connection.busy_timeout(WAIT_LIMIT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        connection.execute_batch(self.settings)?;
        Ok(connection)
    }
}

impl Lease {
    fn with<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut slot = self.connection.lock();
        match &*slot {
            Some(connection) => work(connection),
            None => work(slot.insert(self.pool.connect()?)),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // One that cannot roll back is closed, which does.
        let is_clean = |connection: &Connection| {
            connection.is_autocommit() || connection.execute_batch("ROLLBACK").is_ok()
        };
        self.pool.idle.lock().extend(self.connection.get_mut().take().filter(is_clean));
    }
}

impl Held {
    async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let lease = self.lease.clone();
        let done = tokio::task::spawn_blocking(move || lease.with(work)).await;
        done.map_err(|_| sqlx::Error::WorkerCrashed)?
    }

    /// Leaves the thread to other tasks now and then.
    async fn here<T>(
        &self,
        sql: &str,
        work: impl FnOnce(&mut Statement) -> Result<T>,
    ) -> Result<T> {
        tokio::task::coop::consume_budget().await;
        self.lease.with(|connection| {
            // After some errors SQLite rolls back by itself, and would then commit each statement.
            if connection.is_autocommit() {
                return Err(
                    sqlx::Error::Protocol("the transaction has been rolled back".into()).into()
                );
            }
            work(&mut *connection.prepare_cached(sql)?)
        })
    }

    pub async fn commit(self) -> Result<()> {
        let pages = if self.is_urgent { LOG_PAGES_IF_URGENT } else { LOG_PAGES };
        self.run_blocking(move |connection| {
            connection.pragma_update(None, "wal_autocheckpoint", pages)?;
            connection.prepare_cached("COMMIT")?.execute([])?;
            Ok(())
        })
        .await
    }

    pub async fn fetch(&self, sql: &str, args: &[Arg<'_>]) -> Result<Rows> {
        let table = if self.is_writer {
            self.here(sql, |statement| Table::read(statement, args)).await?
        } else {
            let (sql, args) = (sql.to_owned(), Vec::from_iter(args.iter().map(Arg::to_static)));
            self.run_blocking(move |connection| {
                Table::read(&mut *connection.prepare_cached(&sql)?, &args)
            })
            .await?
        };
        Ok(Rows::Sqlite(table))
    }

    /// Runs `sql` once for each of `rows`, and counts what it changed. `?N` is a row's Nth value.
    pub async fn execute(&self, sql: &str, rows: Vec<&[Arg<'_>]>) -> Result<u64> {
        let work = |statement: &mut Statement| {
            let mut changed = 0;
            for row in rows {
                bind(statement, row)?;
                changed += statement.raw_execute()? as u64;
            }
            Ok(changed)
        };
        self.here(sql, work).await
    }
}

fn bind(statement: &mut Statement, args: &[Arg]) -> Result<()> {
    for (number, arg) in (1..=statement.parameter_count()).zip(args) {
        let value = match arg {
            Arg::Int(Some(number)) => ValueRef::Integer(*number),
            Arg::Text(Some(text)) => ValueRef::Text(text.as_bytes()),
            Arg::Int(None) | Arg::Text(None) => ValueRef::Null,
        };
        statement.raw_bind_parameter(number, ToSqlOutput::Borrowed(value))?;
    }
    Ok(())
}

/// A statement's rows, in two allocations.
pub(crate) struct Table {
    width: usize,
    cells: Vec<Cell>,
    text: Vec<u8>,
}

enum Cell {
    Null,
    Int(i64),
    Real(f64),
    Text(std::ops::Range<usize>),
}

impl Table {
    pub fn count(&self) -> usize {
        self.cells.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { cells: &self.cells[index * self.width..][..self.width], text: &self.text }
    }

    fn read(statement: &mut Statement, args: &[Arg]) -> Result<Self> {
        bind(statement, args)?;
        let mut table =
            Self { width: statement.column_count(), cells: Vec::new(), text: Vec::new() };
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            for column in 0..table.width {
                table.cells.push(match row.get_ref(column)? {
                    ValueRef::Null => Cell::Null,
                    ValueRef::Integer(number) => Cell::Int(number),
                    ValueRef::Real(number) => Cell::Real(number),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                        table.text.extend_from_slice(bytes);
                        Cell::Text(table.text.len() - bytes.len()..table.text.len())
                    }
                });
            }
        }
        Ok(table)
    }
}

pub(crate) struct Row<'a> {
    cells: &'a [Cell],
    text: &'a [u8],
}

impl Row<'_> {
    fn value(&self, index: usize) -> ValueRef<'_> {
        match self.cells.get(index) {
            None | Some(Cell::Null) => ValueRef::Null,
            Some(Cell::Int(number)) => ValueRef::Integer(*number),
            Some(Cell::Real(number)) => ValueRef::Real(*number),
            Some(Cell::Text(range)) => ValueRef::Text(&self.text[range.clone()]),
        }
    }

    pub fn int(&self, index: usize) -> Result<Option<i64>> {
        FromSql::column_result(self.value(index))
            .map_err(|error| StoreError::Corrupt(error.to_string()))
    }

    pub fn text(&self, index: usize) -> Result<Option<&str>> {
        self.value(index).as_str_or_null().map_err(|error| StoreError::Corrupt(error.to_string()))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(Box::new(error))
    }
}
