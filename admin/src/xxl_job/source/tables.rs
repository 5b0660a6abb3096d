//! Reading XXL-JOB's tables, in any of their layouts, as one unchanging and read-only view.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use sqlx::mysql::{MySqlConnectOptions, MySqlRow};
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, MySqlConnection, Row as _};

use crate::base::{Invalid, Millis, input};
use crate::db;

const QUERY_LIMIT: Duration = Duration::from_secs(600);

pub struct Tables {
    connection: MySqlConnection,
    /// As `table.column`.
    columns: HashSet<String>,
    zone: TimeZone,
}

/// Every value is text, because upgrades by hand leave columns of all sorts of types.
pub struct Row {
    values: MySqlRow,
    zone: TimeZone,
}

impl Row {
    /// Empty for NULL.
    pub fn text(&self, column: &str) -> &str {
        self.values.try_get_unchecked::<Option<&str>, _>(column).ok().flatten().unwrap_or_default()
    }

    /// 0 for NULL.
    pub fn int(&self, column: &str) -> i64 {
        self.text(column).parse().unwrap_or_default()
    }

    /// `None` for NULL and for MySQL's zero date.
    pub fn time(&self, column: &str) -> Option<Millis> {
        let civil: DateTime = self.text(column).parse().ok()?;
        Some(self.zone.to_timestamp(civil).ok()?.as_millisecond())
    }
}

impl Tables {
    /// `zone` is that of the `datetime` columns.
    pub async fn open(url: &str, zone: TimeZone) -> Result<Self> {
        let options = parse_url(url)?.disable_statement_logging();
        let place = format!("{}:{}", options.get_host(), options.get_port());
        belfry_common::client::install_tls_provider();
        let (mut connection, _) = db::connect_mysql(options)
            .await
            .map_err(once)
            .with_context(|| format!("cannot open XXL-JOB's database at {place}"))?;
        connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ").await?;
        connection.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY").await?;
        let mut tables = Self { connection, columns: HashSet::new(), zone };
        let sql = "SELECT CAST(LOWER(CONCAT(table_name, '.', column_name)) AS CHAR) AS name \
                   FROM information_schema.columns WHERE table_schema = DATABASE()";
        let rows = tables.query(sql.to_owned()).await?;
        tables.columns = rows.iter().map(|row| row.text("name").to_owned()).collect();
        ensure!(
            tables.has("xxl_job_info", "id") && tables.has("xxl_job_group", "id"),
            "the database at {place} has no tables xxl_job_info and xxl_job_group that this user may read"
        );
        Ok(tables)
    }

    pub fn has(&self, table: &str, column: &str) -> bool {
        self.columns.contains(&format!("{table}.{column}"))
    }

    /// `columns` are separated by spaces. `a|b` is whichever the table has, and is read as `a`;
    /// with `a?` it may have none, and `a~` is cut short. `rest` follows the table's name.
    pub async fn select(&mut self, table: &str, columns: &str, rest: &str) -> Result<Vec<Row>> {
        let mut list = Vec::new();
        for wanted in columns.split_whitespace() {
            let names: Vec<_> = wanted.trim_end_matches(['?', '~']).split('|').collect();
            let found = names.iter().find(|name| self.has(table, name));
            ensure!(
                found.is_some() || wanted.ends_with('?'),
                "{table}.{} is missing or may not be read; XXL-JOB 2.2 and later have it",
                names[0]
            );
            let value = match found {
                Some(name) if wanted.ends_with('~') => format!("LEFT(t.`{name}`, 4000)"),
                Some(name) => format!("t.`{name}`"),
                None => "NULL".to_owned(),
            };
            list.push(format!("CAST({value} AS CHAR) AS `{}`", names[0]));
        }
        let sql = format!("SELECT {} FROM {table} t {rest}", list.join(", "));
        self.query(sql).await.with_context(|| format!("cannot read {table}"))
    }

    /// Also counts runs that were cleared, as far as the server still knows of them.
    pub async fn last_run_id(&mut self) -> Result<i64> {
        let sql = "SELECT CAST(MAX(id) AS CHAR) AS id FROM xxl_job_log UNION ALL \
                   SELECT CAST(auto_increment - 1 AS CHAR) FROM information_schema.tables \
                   WHERE table_schema = DATABASE() AND table_name = 'xxl_job_log'";
        let rows = self.query(sql.to_owned()).await.context("cannot read xxl_job_log")?;
        Ok(rows.iter().map(|row| row.int("id")).max().unwrap_or_default())
    }

    /// `sql` holds only our own text and numbers.
    pub(super) async fn query(&mut self, sql: String) -> Result<Vec<Row>> {
        let fetched = sqlx::query(AssertSqlSafe(sql)).fetch_all(&mut self.connection);
        let rows = tokio::time::timeout(QUERY_LIMIT, fetched).await?.map_err(once)?;
        Ok(rows.into_iter().map(|values| Row { values, zone: self.zone.clone() }).collect())
    }
}

/// sqlx's message already holds its cause, which would be printed again.
fn once(error: sqlx::Error) -> anyhow::Error {
    anyhow!("{error}")
}

/// Also as it stands in XXL-JOB's settings, after `jdbc:`.
fn parse_url(url: &str) -> Result<MySqlConnectOptions, Invalid> {
    let invalid = |cause: String| Invalid::untranslated("MYSQL_URL", cause);
    let (scheme, rest) = input::trim(url).split_once("://").unwrap_or_default();
    if !["mysql", "mariadb"].contains(&scheme.to_ascii_lowercase().trim_start_matches("jdbc:")) {
        return Err(invalid("must look like mysql://USER:PASSWORD@HOST:3306/xxl_job".into()));
    }
    let options = db::url::mysql(&format!("mysql://{rest}")).map_err(invalid)?;
    match options.get_database() {
        Some(_) => Ok(options),
        None => Err(invalid("must end with the database's name, such as /xxl_job".into())),
    }
}
