//! What goes into a statement, and what comes out.

use std::borrow::Cow;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::Row as _;
use sqlx::mysql::MySqlRow;
use sqlx::postgres::PgRow;

use super::{Result, StoreError, sqlite};
use crate::texts::Text;

/// A bound value. NULLs keep their type, which PostgreSQL insists on.
#[derive(Debug, Clone)]
pub(crate) enum Arg<'a> {
    Int(Option<i64>),
    Text(Option<Cow<'a, str>>),
}

impl Arg<'_> {
    pub fn to_static(&self) -> Arg<'static> {
        match self {
            Self::Int(value) => Arg::Int(*value),
            Self::Text(value) => Arg::Text(value.as_deref().map(|text| text.to_owned().into())),
        }
    }

    pub fn int(&self) -> Option<i64> {
        if let Self::Int(value) = self { *value } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(value) = self { value.as_deref() } else { None }
    }

    pub fn json(value: &impl Serialize) -> Self {
        serde_json::to_string(value).expect("stored values have only string keys").into()
    }
}

macro_rules! arg_from {
    ($($source:ty => |$value:ident| $arg:expr,)+) => {
        $(impl<'a> From<$source> for Arg<'a> {
            fn from($value: $source) -> Self {
                $arg
            }
        })+
    };
}

arg_from! {
    i64 => |value| Self::Int(Some(value)),
    Option<i64> => |value| Self::Int(value),
    bool => |value| Self::Int(Some(value.into())),
    usize => |value| Self::Int(Some(i64::try_from(value).unwrap_or(i64::MAX))),
    &'a str => |value| Self::Text(Some(value.into())),
    &'a String => |value| Self::Text(Some(value.into())),
    String => |value| Self::Text(Some(value.into())),
    &'a Text => |value| Self::Text(Some(value.to_column())),
    Option<&'a Text> => |value| Self::Text(value.map(Text::to_column)),
    Option<&'a str> => |value| Self::Text(value.map(Cow::from)),
}

/// An array of [`Arg`] from plain values.
macro_rules! args {
    ($($value:expr),* $(,)?) => { [$($crate::db::sql::Arg::from($value)),*] };
}
pub(crate) use args;

/// One statement's.
pub(crate) enum Rows {
    Sqlite(sqlite::Table),
    Postgres(Vec<PgRow>),
    MySql(Vec<MySqlRow>),
}

impl Rows {
    pub fn read_all<T>(all: &[Self], read: &dyn Fn(&Row) -> Result<T>) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(all.iter().map(Self::count).sum());
        for rows in all {
            for index in 0..rows.count() {
                values.push(read(&rows.get(index))?);
            }
        }
        Ok(values)
    }

    fn count(&self) -> usize {
        match self {
            Self::Sqlite(table) => table.count(),
            Self::Postgres(rows) => rows.len(),
            Self::MySql(rows) => rows.len(),
        }
    }

    fn get(&self, index: usize) -> Row<'_> {
        match self {
            Self::Sqlite(table) => Row::Sqlite(table.row(index)),
            Self::Postgres(rows) => Row::Postgres(&rows[index]),
            Self::MySql(rows) => Row::MySql(&rows[index]),
        }
    }
}

pub(crate) enum Row<'a> {
    Sqlite(sqlite::Row<'a>),
    Postgres(&'a PgRow),
    MySql(&'a MySqlRow),
}

/// Unchecked, because MySQL labels text with a binary collation as bytes.
macro_rules! column {
    ($row:expr, $kind:ident, $index:expr) => {
        Ok(match $row {
            Row::Sqlite(row) => row.$kind($index)?,
            Row::Postgres(row) => row.try_get_unchecked($index)?,
            Row::MySql(row) => row.try_get_unchecked($index)?,
        })
    };
}

impl Row<'_> {
    pub fn int(&self, index: usize) -> Result<i64> {
        self.optional_int(index)?.ok_or_else(|| null_in(index))
    }

    pub fn optional_int(&self, index: usize) -> Result<Option<i64>> {
        column!(self, int, index)
    }

    pub fn flag(&self, index: usize) -> Result<bool> {
        Ok(self.int(index)? != 0)
    }

    pub fn text(&self, index: usize) -> Result<&str> {
        self.optional_text(index)?.ok_or_else(|| null_in(index))
    }

    pub fn optional_text(&self, index: usize) -> Result<Option<&str>> {
        column!(self, text, index)
    }

    pub fn word<T: FromStr<Err = Text>>(&self, index: usize) -> Result<T> {
        self.text(index)?.parse().map_err(unknown_word)
    }

    pub fn json<T: DeserializeOwned>(&self, index: usize) -> Result<T> {
        Ok(serde_json::from_str(self.text(index)?)?)
    }

    pub fn json_or_default<T: DeserializeOwned + Default>(&self, index: usize) -> Result<T> {
        Ok(self.optional_text(index)?.map(serde_json::from_str).transpose()?.unwrap_or_default())
    }

    pub fn optional_word<T: FromStr<Err = Text>>(&self, index: usize) -> Result<Option<T>> {
        self.optional_text(index)?.map(str::parse).transpose().map_err(unknown_word)
    }

    pub fn wording(&self, index: usize) -> Result<Option<Text>> {
        Ok(self.optional_text(index)?.map(Text::from_column))
    }
}

fn unknown_word(cause: Text) -> StoreError {
    StoreError::Corrupt(cause.english())
}

fn null_in(column: usize) -> StoreError {
    StoreError::Corrupt(format!("column {column} is NULL"))
}
