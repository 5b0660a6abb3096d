//! An upgrade survives an interruption, and admins of different formats never work side by side.

use std::time::Duration;

use anyhow::{Context, Result};
use belfry_admin::base::clock::ManualClock;
use belfry_admin::base::time::MINUTE;
use belfry_admin::db::{OpenError, Store};
use belfry_admin::runs::duties::clock::ClockMonitor;
use belfry_admin::runs::duties::schedule;
use belfry_migrations::{MYSQL, POSTGRES, SQLITE};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_database;
use serde_json::{Value, json};

use super::{Reopened, reads_as_it_did};
use crate::rig::{GROUP, Rig, START, TOKEN, each, every};

/// Carries out the first `statements` of a migration, as an admin that died after them.
async fn begin_step(
    database: &Database,
    engine: Engine,
    version: i64,
    statements: usize,
) -> Result<()> {
    let migrator = match engine {
        Engine::Sqlite => &SQLITE,
        Engine::Postgres => &POSTGRES,
        Engine::MySql => &MYSQL,
    };
    let step = migrator.iter().find(|step| step.version == version).context("no such step")?;
    let all: Vec<_> = step.sql.as_str().split_inclusive(";\n").collect();
    let checksum = hex::encode(&step.checksum);
    let checksum = match engine {
        Engine::Postgres => format!("decode('{checksum}', 'hex')"),
        _ => format!("x'{checksum}'"),
    };
    let row = format!(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
         VALUES ({version}, '', {}, {checksum}, 0);\n",
        statements > all.len()
    );
    database.execute(row + &all[..statements.min(all.len())].concat()).await
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn mysql_finishes_a_step_that_stopped_after_any_statement() -> Result<()> {
    let statements = MYSQL.iter().nth(1).context("step 2")?.sql.as_str().matches(";\n").count();
    for done in 0..=statements {
        let stop = async |database: &Database| begin_step(database, Engine::MySql, 2, done).await;
        let old =
            Reopened::after(Engine::MySql, stop).await.with_context(|| format!("after {done}"))?;
        // The others differ only in how many of the same kind of statement were done.
        if done % 8 == 0 {
            reads_as_it_did(&old).await?;
        }
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn a_first_migration_that_mysql_refused_goes_on_once_the_cause_is_gone() -> Result<()> {
    let database = Database::fresh(Engine::MySql).await?;
    database.execute("CREATE TABLE runs (of_another_program INT)".into()).await?;
    let refusal = Store::open(database.url()).await.err().context("it was not refused")?;
    assert!(refusal.to_string().contains("runs"), "{refusal}");
    database.execute("DROP TABLE runs".into()).await?;
    let rig = Rig::on(database.into(), ManualClock::new(START).into(), |_| {}).await?;
    rig.post("/groups", json!({"app": GROUP, "token": TOKEN})).await?;
    let [executor] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    assert_eq!(executor.received(), [run]);
    Ok(())
}

on_each_database!(a_conversion_that_is_cut_off_again_and_again_ends_as_a_whole_one);
async fn a_conversion_that_is_cut_off_again_and_again_ends_as_a_whole_one(
    engine: Engine,
) -> Result<()> {
    let interrupt = async |database: &Database| {
        begin_step(database, engine, 2, usize::MAX).await?;
        let mut limit = Duration::from_millis(1);
        loop {
            match tokio::time::timeout(limit, Store::open(database.url())).await {
                Ok(store) => {
                    store?.close().await;
                    return Ok(());
                }
                Err(_) => limit = limit.mul_f32(1.3),
            }
            // Unlike a process that dies, SQLite's thread finishes the commit that it was given.
            if engine == Engine::Sqlite {
                database.execute("BEGIN IMMEDIATE; COMMIT".into()).await?;
            }
        }
    };
    reads_as_it_did(&Reopened::after(engine, interrupt).await?).await
}

on_each_database!(nothing_is_migrated_under_a_running_admin_of_format_1);
async fn nothing_is_migrated_under_a_running_admin_of_format_1(engine: Engine) -> Result<()> {
    let refuse = async |database: &Database| {
        // All that such an admin shows of itself is that it takes the steps of flows.
        let old_admin = async {
            while database.execute("DELETE FROM flow_steps WHERE root_id = 0".into()).await.is_ok()
            {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::select! {
            opened = Store::open(database.url()) => assert!(matches!(opened, Err(OpenError::OlderAdmin))),
            () = old_admin => anyhow::bail!("the old admin's statement failed"),
        }
        database.execute("SELECT due_at FROM runs".into()).await
    };
    Reopened::after(engine, refuse).await.map(drop)
}

on_each_database!(a_running_admin_stands_down_for_a_newer_schema);
async fn a_running_admin_stands_down_for_a_newer_schema(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    let run = rig.trigger(job).await?;
    let newer = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
                 SELECT 9999, description, success, checksum, 0 FROM _sqlx_migrations WHERE version = 1";
    rig.database.execute(newer.into()).await?;

    rig.clock.advance(MINUTE);
    assert!(schedule::pass(rig.node()).await.is_err());
    let (status, reason) = rig.readiness().await?;
    assert!(status == 503 && reason.contains("schema version 9999"), "{reason}");
    assert!(
        rig.xxl("/api/callback", TOKEN, json!([{"logId": run, "handleCode": 200}])).await.is_err()
    );
    assert_eq!(
        rig.call(reqwest::Method::POST, "/groups", json!({"app": "new"})).await?,
        (503, Value::Null)
    );
    assert_eq!(executor.received(), [run]);

    rig.database.execute("DELETE FROM _sqlx_migrations WHERE version = 9999".into()).await?;
    ClockMonitor::default().pass(rig.node()).await?;
    rig.settle().await?;
    assert_eq!(each(&rig.runs_of(job).await?, "cause"), json!(["api", "schedule"]));
    Ok(())
}
