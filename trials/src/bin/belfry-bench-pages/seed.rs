//! Writes a company's jobs and a month of their history straight into a migrated database.
//!
//! One day of due times goes into a table. The database then repeats it for each day, with
//! outcomes drawn from each run's id, and derives what the admin keeps beside its runs.

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

use crate::company::{BROKEN_HANDLER, Company, DAY, DAYS, Job, SECOND, SLOW_HANDLER, scatter};

pub const VIEWER: &str = "viewer";
const OTHER_USERS: i64 = 60;
const ROWS_PER_STATEMENT: usize = 2_000;
const LATENESS_STEPS: i64 = 1_000;

/// A state, and the message before and after a number. `day.sql` counts on there being 13.
const ENDINGS: [(&str, &str, &str); 13] = [
    ("failed", "java.net.SocketTimeoutException: Read timed out after ", " ms"),
    ("failed", "对账失败：渠道流水 ", " 在本地订单表中不存在"),
    ("timed_out", "it ran past the job's timeout, at row ", ""),
    ("failed", "Deadlock found when trying to get lock; try restarting transaction (thread ", ")"),
    ("failed", "exit status 1: psql: error: too many connections for role etl_", ""),
    ("lost", "its executor restarted, and no longer knows attempt ", ""),
    (
        "failed",
        "java.lang.NullPointerException: Cannot invoke Customer.getAddress() because customer is null at com.example.billing.invoice.InvoiceAssembler.assembleShippingSection(InvoiceAssembler.java:",
        ") at com.example.billing.invoice.NightlyInvoiceJob.execute(NightlyInvoiceJob.java:88)",
    ),
    ("failed", "库存服务返回异常：<html><body>502 Bad Gateway</body></html>，请求号 ", ""),
    ("failed", "No space left on device: /data/export/part-", ".parquet"),
    ("failed", "KeyError: 'settlement_date' in record ", ""),
    ("failed", "connection to db-", ".internal:5432 refused"),
    ("killed", "killed by ann, during incident ", ""),
    ("skipped", "discarded: the job is still busy with run ", ""),
];

enum Sql {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Sql {
    async fn connect(url: &str) -> Result<Self> {
        let (mut sql, haste) = match url.split(':').next() {
            Some("sqlite") => (
                Self::Sqlite(SqliteConnection::connect(url).await?),
                "PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; PRAGMA temp_store = MEMORY",
            ),
            Some("postgres" | "postgresql") => (
                Self::Postgres(PgConnection::connect(url).await?),
                "SET synchronous_commit = off; SET work_mem = '256MB'; SET temp_buffers = '256MB'; SET jit = off",
            ),
            _ => bail!("--database-url must start with sqlite:// or postgres://"),
        };
        sql.run(haste).await?;
        Ok(sql)
    }

    async fn run(&mut self, statements: &str) -> Result<()> {
        let raw = sqlx::raw_sql(AssertSqlSafe(statements));
        let outcome = match self {
            Self::Sqlite(connection) => raw.execute(connection).await.map(drop),
            Self::Postgres(connection) => raw.execute(connection).await.map(drop),
        };
        outcome.with_context(|| format!("in {statements:.200}"))
    }

    /// Each row is its values, without brackets.
    async fn insert(&mut self, table: &str, rows: impl IntoIterator<Item = String>) -> Result<()> {
        for chunk in Vec::from_iter(rows).chunks(ROWS_PER_STATEMENT) {
            self.run(&format!("INSERT INTO {table} VALUES ({})", chunk.join("),("))).await?;
        }
        Ok(())
    }
}

fn quoted(text: impl ToString) -> String {
    format!("'{}'", text.to_string().replace('\'', "''"))
}

/// `executors` has an address for each group. Returns the time at which the history ends.
pub async fn fill(url: &str, company: &Company, executors: &[String], runs: i64) -> Result<i64> {
    let mut sql = Sql::connect(url).await?;
    let end = Timestamp::now().as_second() * SECOND;
    add_users(&mut sql, company).await?;
    add_jobs(&mut sql, company, end - 2 * DAYS * DAY).await?;
    let per_day = add_patterns(&mut sql, company, executors, end, runs).await?;
    for days_ago in (0..=(runs - 1) / per_day).rev() {
        let values = [
            ("{id_before}", runs - (days_ago + 1) * per_day),
            ("{start}", end - (days_ago + 1) * DAY),
            ("{end}", end),
            ("{stripe}", days_ago % 2),
        ];
        let put = |text: String, (name, value): (&str, i64)| {
            text.replace(name, &format!("CAST({value} AS BIGINT)"))
        };
        sql.run(&values.into_iter().fold(include_str!("day.sql").to_owned(), put)).await?;
    }
    sql.run(&include_str!("derive.sql").replace("{last_day}", &format!("({})", runs - per_day)))
        .await?;
    sql.run(&match sql {
        Sql::Sqlite(_) => format!("UPDATE counters SET value = {runs} WHERE name = 'run_id'"),
        Sql::Postgres(_) => format!("SELECT setval('run_ids', {runs})"),
    })
    .await?;
    // As autovacuum would have, in a month.
    if matches!(sql, Sql::Postgres(_)) {
        sql.run("VACUUM ANALYZE").await?;
    }
    start_schedules(&mut sql, company).await?;
    match sql {
        Sql::Sqlite(connection) => connection.close().await?,
        Sql::Postgres(connection) => connection.close().await?,
    }
    Ok(end)
}

/// They all have the first user's password.
async fn add_users(sql: &mut Sql, company: &Company) -> Result<()> {
    let member = |number: i64| {
        let (group, role) =
            (1 + number % 10, ["editor", "operator", "viewer"][number as usize % 3]);
        (format!("{}.{number}", ["ann", "wei.zhang", "李娜"][number as usize % 3]), group, role)
    };
    let viewer = (VIEWER.to_owned(), company.small_group().id, "viewer");
    let users = [viewer].into_iter().chain((1..=OTHER_USERS).map(member));
    let rows = (1_000..).zip(users).map(|(id, (name, group, role))| {
        let grants = serde_json::json!([{"group_id": group, "role": role, "scripts": false}]);
        let rights = quoted(serde_json::json!({"administrator": false, "grants": grants}));
        format!("{id}, '{name}', '{name}', (SELECT MIN(password_hash) FROM users), {rights}")
    });
    sql.insert("users (id, name, name_key, password_hash, rights)", rows).await?;
    sql.run("UPDATE counters SET value = (SELECT MAX(id) FROM users) WHERE name = 'user_id'").await
}

async fn add_jobs(sql: &mut Sql, company: &Company, saved_at: i64) -> Result<()> {
    let jobs = || company.jobs.iter();
    let entry = |Job { id, group_id, name, enabled, owner, handler, .. }: &Job| {
        let [name, owner, task] = [name, *owner, &handler.to_lowercase()].map(quoted);
        format!("{id}, {group_id}, {name}, {name}, {}, {owner}, {task}", u8::from(*enabled))
    };
    let table = "jobs (id, group_id, name, name_key, enabled, owner_key, task_key)";
    sql.insert(table, jobs().map(entry)).await?;
    let revision = |job: &Job| {
        let spec = quoted(job.spec(&company.groups[job.group_id as usize - 1].app));
        format!("{}, 1, {}, {spec}, '[]', {saved_at}, 'admin', {saved_at}", job.id, job.group_id)
    };
    let table = "job_revisions (job_id, revision, group_id, spec, child_ids, task_changed_at, author, saved_at)";
    sql.insert(table, jobs().map(revision)).await?;
    sql.insert(
        "job_tags (tag_key, job_id)",
        jobs().map(|job| format!("'{}', {}", job.tag, job.id)),
    )
    .await?;
    sql.run(&format!("UPDATE counters SET value = {} WHERE name = 'job_id'", company.jobs.len()))
        .await
}

/// Fills the tables that `day.sql` reads. Returns the number of runs in a day.
async fn add_patterns(
    sql: &mut Sql,
    company: &Company,
    executors: &[String],
    end: i64,
    runs: i64,
) -> Result<i64> {
    sql.run(include_str!("patterns.sql")).await?;
    let day = company.day(end - DAY);
    let per_day = day.len() as i64;
    let mut last_places = vec![0; company.jobs.len() + 1];
    for (place, (_, job)) in (1..).zip(&day) {
        last_places[job.id as usize] = place;
    }
    let traits = |job: &Job| {
        let (id, draw) = (job.id, scatter(job.id + 11));
        let executor = quoted(&executors[job.group_id as usize - 1]);
        let duration = if job.handler == SLOW_HANDLER { 180 * SECOND } else { 40 + draw % 9_000 };
        let mishaps = if id % 11 == 0 { 600 } else { 40 };
        let broken_after =
            runs - if job.handler == BROKEN_HANDLER { draw % (2 * per_day) } else { 0 };
        let last_place = last_places[id as usize];
        format!(
            "{id}, {}, {executor}, {duration}, {mishaps}, {broken_after}, {last_place}",
            job.group_id
        )
    };
    sql.insert("seed_jobs", company.jobs.iter().map(traits)).await?;
    let mut places_before: Vec<_> = last_places.iter().map(|place| place - per_day).collect();
    let due = (1..).zip(&day).map(|(place, (offset, job)): (i64, _)| {
        let before = std::mem::replace(&mut places_before[job.id as usize], place);
        format!("{place}, {offset}, {}, {before}", job.id)
    });
    sql.insert("seed_day", due).await?;
    let ending = |(kind, (state, head, tail)): (usize, &(&str, &str, &str))| {
        format!("{kind}, '{state}', {}, {}", quoted(head), quoted(tail))
    };
    sql.insert("seed_endings", ENDINGS.iter().enumerate().map(ending)).await?;
    // From 8 ms to about 3 s, and mostly short. The logarithm is as the admin stores it.
    let lateness = (0..LATENESS_STEPS).map(|step| {
        let late = (8.0 * (6.0 * (step as f64 / LATENESS_STEPS as f64).powi(4)).exp()).round();
        format!("{step}, {late}, {}", (late.ln_1p() * 1_000_000.0).round())
    });
    sql.insert("seed_lateness", lateness).await?;
    sql.run("ANALYZE seed_jobs; ANALYZE seed_day; ANALYZE seed_endings; ANALYZE seed_lateness")
        .await?;
    Ok(per_day)
}

/// Last, so that the time that seeding takes does not become an outage to catch up on.
async fn start_schedules(sql: &mut Sql, company: &Company) -> Result<()> {
    let now = Timestamp::now().as_millisecond();
    let cursor = |job: &Job| {
        let next = if job.enabled { job.first_due_from(now).to_string() } else { "NULL".into() };
        format!(
            "{0}, 1, {next}, (SELECT run_id FROM seed_heads WHERE job_id = {0}), 0, '{{}}'",
            job.id
        )
    };
    let table =
        "job_cursors (job_id, revision, next_due_at, last_run_id, needs_live_runs, routing_memory)";
    sql.insert(table, company.jobs.iter().map(cursor)).await
}
