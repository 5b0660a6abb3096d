//! One way to run a statement on any of the three databases. Every column is
//! a 64-bit integer or text, which is what keeps this small.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::MySqlPool;

use super::keys::KeyRing;
use super::values::Rows;

pub(crate) use super::values::{Arg, Row, args};
use super::{Pools, Result, Store, server, sqlite};

const MAX_IDS: usize = 512;

/// A connection for reading.
pub struct Conn(Handle, Arc<KeyRing>);

/// A transaction. Dropping it rolls back.
pub struct Tx(Conn);

enum Handle {
    Sqlite(sqlite::Held),
    Server(Box<server::Held>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Sqlite,
    Postgres,
    MySql,
}

/// Boxed, or each of the hundreds of callers would hold, and be compiled with, all three drivers.
type Call<'a, T> = BoxFuture<'a, Result<T>>;

impl Store {
    pub fn read(&self) -> Call<'_, Conn> {
        Box::pin(async move {
            Ok(Conn(
                match &self.pools {
                    Pools::Sqlite(pools) => Handle::Sqlite(pools.read(self.is_live).await?),
                    Pools::Server(pools) => {
                        Handle::Server(Box::new(pools.read(self.is_live).await?))
                    }
                },
                self.keys.clone(),
            ))
        })
    }

    pub fn begin(&self) -> Call<'_, Tx> {
        Box::pin(async move {
            Ok(Tx(Conn(
                match &self.pools {
                    Pools::Sqlite(pools) => Handle::Sqlite(pools.begin().await?),
                    Pools::Server(pools) => {
                        Handle::Server(Box::new(pools.begin(self.is_live).await?))
                    }
                },
                self.keys.clone(),
            )))
        })
    }
}

impl Conn {
    pub(super) fn keys(&self) -> &KeyRing {
        &self.1
    }

    pub(crate) fn dialect(&self) -> Dialect {
        match &self.0 {
            Handle::Sqlite(_) => Dialect::Sqlite,
            Handle::Server(held) => held.dialect(),
        }
    }

    fn fetch<'a>(&'a mut self, sql: &'a str, args: &'a [Arg<'a>]) -> Call<'a, Rows> {
        match &mut self.0 {
            Handle::Sqlite(held) => held.fetch(sql, args).boxed(),
            Handle::Server(held) => held.fetch(sql, args, None).boxed(),
        }
    }

    fn fetch_in<'a>(
        &'a mut self,
        sql: &'a str,
        args: &'a [Arg<'a>],
        ids: &[i64],
    ) -> Call<'a, Vec<Rows>> {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids.dedup();
        Box::pin(async move {
            let mut found = Vec::new();
            for chunk in ids.chunks(MAX_IDS) {
                found.push(match &mut self.0 {
                    Handle::Server(held) if held.dialect() == Dialect::Postgres => {
                        held.fetch(&sql.replace("IN ({ids})", "= ANY(?)"), args, Some(chunk))
                            .await?
                    }
                    _ => {
                        // Few sizes, so that the statements stay prepared.
                        let size = chunk.len().next_power_of_two();
                        let padded = chunk.iter().cycle().take(size).map(|&id| Arg::from(id));
                        let args: Vec<_> = args.iter().cloned().chain(padded).collect();
                        self.fetch(&sql.replace("{ids}", &placeholders(size)), &args).await?
                    }
                });
            }
            Ok(found)
        })
    }

    pub(crate) async fn all<T>(
        &mut self,
        sql: &str,
        args: &[Arg<'_>],
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        Rows::read_all(&[self.fetch(sql, args).await?], &read)
    }

    pub(crate) async fn one<T>(
        &mut self,
        sql: &str,
        args: &[Arg<'_>],
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, args, read).await?.into_iter().next())
    }

    /// The integers in the first column.
    pub(crate) async fn ints(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Vec<i64>> {
        self.all(sql, args, |row| row.int(0)).await
    }

    /// The integer in the first row, unless it is NULL or there is no row.
    pub(crate) async fn int(&mut self, sql: &str, args: &[Arg<'_>]) -> Result<Option<i64>> {
        Ok(self.one(sql, args, |row| row.optional_int(0)).await?.flatten())
    }

    /// Runs `sql` for `ids` in ascending chunks. `IN ({ids})` stands after the placeholders of `args`.
    pub(crate) async fn all_in<T>(
        &mut self,
        sql: &str,
        args: &[Arg<'_>],
        ids: &[i64],
        read: impl Fn(&Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        Rows::read_all(&self.fetch_in(sql, args, ids).await?, &read)
    }
}

impl Tx {
    pub fn commit(self) -> Call<'static, ()> {
        match self.0.0 {
            Handle::Sqlite(held) => held.commit().boxed(),
            Handle::Server(held) => held.commit().boxed(),
        }
    }

    /// For a commit that something urgent waits for.
    pub fn put_off_housekeeping(&mut self) {
        if let Handle::Sqlite(held) = &mut self.0.0 {
            held.is_urgent = true;
        }
    }

    pub(crate) fn mysql_id_pool(&self) -> Option<MySqlPool> {
        match &self.0.0 {
            Handle::Sqlite(_) => None,
            Handle::Server(held) => held.id_pool(),
        }
    }

    /// Returns the number of rows that matched.
    pub(crate) fn execute<'a>(&'a mut self, sql: &'a str, args: &'a [Arg<'a>]) -> Call<'a, u64> {
        match &mut self.0.0 {
            Handle::Sqlite(held) => held.execute(sql, vec![args]).boxed(),
            Handle::Server(held) => held.execute(sql, args).boxed(),
        }
    }

    /// Like [`Conn::all_in`], for a statement that returns nothing.
    pub(crate) async fn execute_in(&mut self, sql: &str, ids: &[i64]) -> Result<()> {
        self.all_in(sql, &[], ids, |_| Ok(())).await.map(drop)
    }

    /// Inserts into `table`, which is followed by its column list.
    pub(crate) async fn insert<const N: usize>(
        &mut self,
        table: &str,
        rows: Vec<[Arg<'_>; N]>,
    ) -> Result<()> {
        self.write_rows(table, "", rows).await
    }

    /// Like [`Self::insert`], but a row whose `key` exists only changes the `changing` columns.
    pub(crate) async fn upsert<const N: usize>(
        &mut self,
        table: &str,
        key: &str,
        changing: &[&str],
        rows: Vec<[Arg<'_>; N]>,
    ) -> Result<()> {
        let assign = |new: fn(&str) -> String| {
            let each: Vec<_> = changing.iter().map(|c| format!("{c} = {}", new(c))).collect();
            each.join(", ")
        };
        let clause = match self.dialect() {
            Dialect::MySql => {
                format!("ON DUPLICATE KEY UPDATE {}", assign(|column| format!("VALUES({column})")))
            }
            _ => format!(
                "ON CONFLICT ({key}) DO UPDATE SET {}",
                assign(|column| format!("excluded.{column}"))
            ),
        };
        self.write_rows(table, &clause, rows).await
    }

    /// Like [`Self::upsert`] for rows that exist, whose key is their first column.
    pub(crate) async fn update<const N: usize>(
        &mut self,
        table: &str,
        changing: &[&str],
        rows: Vec<[Arg<'_>; N]>,
    ) -> Result<()> {
        let (name, columns) = table.trim_end_matches(')').split_once(" (").unwrap_or_default();
        let key = columns.split(',').next().unwrap_or_default();
        match &self.0.0 {
            Handle::Sqlite(held) if !rows.is_empty() => {
                let numbered =
                    (1..).zip(columns.split(", ")).filter(|(_, column)| changing.contains(column));
                let used = numbered.clone().last().map_or(1, |(number, _)| number);
                let each: Vec<_> =
                    numbered.map(|(number, column)| format!("{column} = ?{number}")).collect();
                let sql = format!("UPDATE {name} SET {} WHERE {key} = ?1", each.join(", "));
                held.execute(&sql, rows.iter().map(|row| &row[..used]).collect()).await.map(drop)
            }
            _ => self.upsert(table, key, changing, rows).await,
        }
    }

    pub(crate) async fn write_rows<const N: usize>(
        &mut self,
        table: &str,
        clause: &str,
        rows: Vec<[Arg<'_>; N]>,
    ) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.write_values(table, clause, rows.as_flattened(), N).await
    }

    /// `values` holds rows of that `width`, one after another.
    fn write_values<'a>(
        &'a mut self,
        table: &'a str,
        clause: &'a str,
        values: &'a [Arg<'a>],
        width: usize,
    ) -> Call<'a, ()> {
        match &mut self.0.0 {
            // Without round trips, a row at a time is quickest.
            Handle::Sqlite(held) => Box::pin(async move {
                let sql = format!("INSERT INTO {table} VALUES ({}) {clause}", placeholders(width));
                held.execute(&sql, values.chunks(width).collect()).await.map(drop)
            }),
            Handle::Server(held) => held.insert(table, clause, values, width).boxed(),
        }
    }
}

impl Deref for Tx {
    type Target = Conn;

    fn deref(&self) -> &Conn {
        &self.0
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Conn {
        &mut self.0
    }
}

/// A condition to append, which holds `column` to `ids`. Empty for `None`, which means any.
pub(crate) fn among(column: &str, ids: Option<&[i64]>) -> String {
    match ids {
        None => String::new(),
        Some([]) => " AND 1 = 0".to_owned(),
        Some(ids) => {
            let list: Vec<_> = ids.iter().map(i64::to_string).collect();
            format!(" AND {column} IN ({})", list.join(","))
        }
    }
}

/// The opposite of [`among`].
pub(crate) fn except(column: &str, ids: &[i64]) -> String {
    let listed = among(column, Some(ids).filter(|ids| !ids.is_empty()));
    listed.replacen(" IN ", " NOT IN ", 1)
}

pub(crate) fn placeholders(count: usize) -> String {
    vec!["?"; count].join(",")
}

/// A pattern for `LIKE ? ESCAPE '!'`.
pub(crate) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
