//! What every database must do alike, beneath the services.

use anyhow::{Context, Result};
use belfry_admin::db::{OpenError, Store};
use belfry_admin::jobs::job::Job;
use belfry_admin::runs::RunFilter;
use belfry_admin::runs::attempt::Attempt;
use belfry_admin::runs::run::{Cause, Run, State};
use belfry_admin::texts::Text;
use belfry_trials::database::{Database, Engine};
use belfry_trials::{on_each_database, on_each_server};
use futures_util::future::try_join_all;
use serde_json::json;

use crate::rig::{Rig, START, every};

pub async fn stored_job(rig: &Rig, name: &str) -> Result<Job> {
    let id = rig.job(name, json!({})).await?;
    rig.node().store.read().await?.revision(id, 1).await?.context("the job")
}

/// Stores new runs of one job as its next history, and returns them with their ids.
pub async fn append(store: &Store, mut runs: Vec<Run>) -> Result<Vec<Run>> {
    let mut tx = store.begin().await?;
    let mut cursor = tx.lock_jobs(&[runs[0].job_id]).await?.remove(0);
    let needed = |run: &Run| run.attempts.len().max(1);
    let mut drawn = tx.next_run_ids(runs.iter().map(needed).sum()).await?;
    for run in &mut runs {
        let ids: Vec<_> = drawn.drain(..needed(run)).collect();
        (run.id, run.root_id, run.previous_id) =
            (ids[0], ids[0], cursor.last_run_id.replace(ids[0]));
        run.attempts.iter_mut().zip(ids).for_each(|(attempt, id)| attempt.id = id);
    }
    tx.save_runs(&runs.iter().map(|run| (None, run)).collect::<Vec<_>>()).await?;
    tx.save_cursors(&[&cursor]).await?;
    tx.commit().await?;
    Ok(runs)
}

on_each_database!(admins_that_start_together_migrate_once);
async fn admins_that_start_together_migrate_once(engine: Engine) -> Result<()> {
    let database = Database::fresh(engine).await?;
    for store in try_join_all([(); 4].map(|()| Store::open(database.url()))).await? {
        assert!(store.read().await?.groups().await?.is_empty());
    }
    Ok(())
}

on_each_database!(a_newer_schema_is_refused);
async fn a_newer_schema_is_refused(engine: Engine) -> Result<()> {
    use sqlx::{Connection, MySqlConnection, PgConnection, SqliteConnection};
    let database = Database::fresh(engine).await?;
    let url = database.url();
    Store::open(url).await?.close().await;
    let newer = sqlx::raw_sql(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
         SELECT 9999, description, success, checksum, 0 FROM _sqlx_migrations WHERE version = 1",
    );
    let added = match engine {
        Engine::Sqlite => {
            newer.execute(&mut SqliteConnection::connect(url).await?).await?.rows_affected()
        }
        Engine::Postgres => {
            newer.execute(&mut PgConnection::connect(url).await?).await?.rows_affected()
        }
        Engine::MySql => {
            newer.execute(&mut MySqlConnection::connect(url).await?).await?.rows_affected()
        }
    };
    assert_eq!(added, 1);
    assert!(matches!(Store::open(url).await, Err(OpenError::NewerSchema(9999))));
    Ok(())
}

on_each_database!(the_key_refuses_a_second_scheduled_run_but_no_other_kind);
async fn the_key_refuses_a_second_scheduled_run_but_no_other_kind(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (store, job) = (&rig.node().store, stored_job(&rig, "job").await?);
    let run = |cause| Run::new(&job, cause, START, START);
    append(store, [Cause::Schedule, Cause::Manual, Cause::Manual, Cause::Parent].map(run).into())
        .await?;
    assert!(append(store, vec![run(Cause::Api), run(Cause::Misfire)]).await.is_err());
    assert_eq!(rig.runs_of(job.id).await?.len(), 4, "the whole batch is rolled back");
    Ok(())
}

on_each_database!(a_wide_run_reads_back_whole);
async fn a_wide_run_reads_back_whole(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (store, job) = (&rig.node().store, stored_job(&rig, "job").await?);
    let mut run = Run::new(&job, Cause::Manual, START, START);
    run.fan_out(700, START);
    run.details.params = Some("参".repeat(21_000));
    run.attempts[699] =
        Attempt { message: Text::plain("🧾".repeat(20_000)), ..Attempt::new(1, 699, START) };
    let run = append(store, vec![run]).await?.remove(0);
    let mut conn = store.read().await?;
    assert_eq!(conn.run(run.id).await?.as_ref(), Some(&run));
    let ids: Vec<_> = run.attempts.iter().map(|attempt| attempt.id).collect();
    let places = conn.locate_attempts(&ids).await?;
    assert!(places.len() == 700 && places.values().all(|place| place.0 == run.id));
    Ok(())
}

on_each_database!(every_filter_pages_through_history_without_gap_or_repeat);
async fn every_filter_pages_through_history_without_gap_or_repeat(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let store = &rig.node().store;
    let jobs = [stored_job(&rig, "a").await?, stored_job(&rig, "b").await?];
    let mut all = Vec::new();
    for job in jobs.iter().cycle().take(4) {
        let runs = (0..600).map(|n| match (Run::new(job, Cause::Manual, n, n), n % 7) {
            (run, 0) => run,
            (run, 1 | 2) => run.never_tried(State::Failed, Text::plain("no")),
            (run, _) => run.never_tried(State::Succeeded, Text::default()),
        });
        all.extend(append(store, runs.collect()).await?);
    }
    for job_id in [None, Some(jobs[0].id)] {
        for state in [
            None,
            Some(State::Waiting),
            Some(State::Failed),
            Some(State::Succeeded),
            Some(State::Lost),
        ] {
            let (filter, mut listed, mut cursor) = (RunFilter { job_id, state }, Vec::new(), None);
            loop {
                let page = store.read().await?.list_runs(filter, cursor, 170).await?;
                listed.extend(page.items.iter().map(|run| run.id));
                let Some(next) = page.next else { break };
                cursor = Some(next);
            }
            let wanted = |run: &&Run| {
                job_id.is_none_or(|id| run.job_id == id) && state.is_none_or(|s| run.state == s)
            };
            assert!(all.iter().rev().filter(wanted).map(|run| run.id).eq(listed), "{filter:?}");
        }
    }
    Ok(())
}

on_each_database!(concurrent_claims_take_each_due_time_once);
async fn concurrent_claims_take_each_due_time_once(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    for number in 0..300 {
        rig.job(&format!("job-{number}"), json!({"schedule": every(1)})).await?;
    }
    rig.clock.advance(2_000);
    // The executor's queue takes only some of them at a time.
    for _ in 0..5 {
        try_join_all([(); 4].map(|()| rig.settle())).await?;
        rig.jump(100).await?;
    }
    let mut received = executor.received();
    received.sort_unstable();
    received.dedup();
    assert_eq!((executor.received().len(), received.len()), (600, 600));
    Ok(())
}

on_each_server!(a_server_without_a_trusted_certificate_is_refused_if_the_url_asks_for_one);
async fn a_server_without_a_trusted_certificate_is_refused_if_the_url_asks_for_one(
    engine: Engine,
) -> Result<()> {
    let database = Database::fresh(engine).await?;
    for setting in [
        "sslMode=VERIFY_IDENTITY",
        "ssl_mode=verify-ca",
        "useSSL=true&verifyServerCertificate=true",
    ] {
        let opened = Store::open(&format!("{}?{setting}", database.url())).await;
        let refusal = opened.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(refusal.contains("TLS") || refusal.contains("certificate"), "{setting}: {refusal}");
    }
    Ok(())
}
