//! An executor, an admin or the database that stops answering.

use anyhow::{Context, Result};
use belfry_admin::base::time::SECOND;
use belfry_admin::executors::sweeper::RegistrySweeper;
use belfry_admin::runs::duties::{rescue, schedule};
use belfry_trials::database::Engine::{self, MySql, Postgres, Sqlite};
use belfry_trials::wait::until;
use serde_json::json;

use crate::rig::{Rig, START, TOKEN, each, every};

#[tokio::test]
async fn an_executor_that_hangs_on_every_request_delays_no_other() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [hung, sound] = rig.executors().await?;
    let gate = hung.script().gate.clone();
    let _hanging = gate.write().await;
    // More than a queue holds, and ahead of the sound executor's in every batch.
    for number in 0..300 {
        rig.job(&format!("hung-{number}"), json!({"schedule": every(1), "routing": "first"}))
            .await?;
    }
    for number in 0..40 {
        rig.job(&format!("sound-{number}"), json!({"schedule": every(1), "routing": "last"}))
            .await?;
    }
    for second in 1..=3 {
        rig.clock.advance(SECOND);
        while schedule::pass(rig.node()).await? == 0 || rescue::pass(rig.node()).await? == 0 {}
        until("the sound executor's triggers", async || {
            Ok((sound.received().len() == second * 40).then_some(()))
        })
        .await?;
    }
    assert!(hung.received().is_empty());
    Ok(())
}

#[tokio::test]
async fn round_robin_avoids_an_executor_that_hung_until_it_answers_again() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [hung, sound] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    let gate = hung.script().gate.clone();
    let hanging = gate.write().await;
    for _ in 0..6 {
        rig.trigger(job).await?;
    }
    assert_eq!(sound.received().len(), 5);
    drop(hanging);
    RegistrySweeper::default().pass(rig.node()).await?;
    let runs = [rig.trigger(job).await?, rig.trigger(job).await?];
    assert!(runs.iter().any(|run| hung.received().contains(run)));
    Ok(())
}

#[tokio::test]
async fn a_duty_stalled_for_ten_seconds_fails_readiness_and_then_catches_up() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(3_600)})).await?;
    let in_the_way = rig.node().store.begin().await?;
    rig.clock.advance(3_600 * SECOND);
    rig.start_duties();
    assert_eq!(rig.readiness().await?.0, 200);
    let reason = until("a stall", async || {
        rig.clock.advance(10 * SECOND);
        Ok(Some(rig.readiness().await?).filter(|(status, _)| *status == 503))
    });
    assert!(reason.await?.1.contains("scheduling has been stalled for"));
    drop(in_the_way);
    until("the run", async || Ok(executor.received().pop())).await?;
    until("readiness", async || Ok((rig.readiness().await?.0 == 200).then_some(()))).await?;
    assert_eq!(each(&rig.runs_of(job).await?, "cause"), json!(["misfire"]));
    Ok(())
}

async fn the_locks_of_a_frozen_admin_are_taken_from_it(engine: Engine) -> Result<()> {
    let frozen = Rig::start(engine).await?;
    let rig = frozen.peer().await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(1)})).await?;
    let mut abandoned = frozen.node().store.begin().await?;
    let mut cursor = abandoned.lock_jobs(&[job]).await?.pop().context("the job")?;
    cursor.next_due_at = None;
    abandoned.save_cursors(&[&cursor]).await?;
    rig.clock.advance(SECOND);
    until("the run", async || rig.settle().await.map(|()| executor.received().pop())).await?;
    assert!(abandoned.commit().await.is_err());
    Ok(())
}

#[tokio::test]
#[ignore = "needs PostgreSQL at BELFRY_TEST_POSTGRES_URL"]
async fn postgres_takes_the_locks_of_a_frozen_admin() -> Result<()> {
    the_locks_of_a_frozen_admin_are_taken_from_it(Postgres).await
}

#[tokio::test]
#[ignore = "needs MariaDB or MySQL at BELFRY_TEST_MYSQL_URL"]
async fn mysql_takes_the_locks_of_a_frozen_admin() -> Result<()> {
    the_locks_of_a_frozen_admin_are_taken_from_it(MySql).await
}

#[tokio::test]
async fn without_its_database_an_admin_stays_up_and_acknowledges_nothing() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.node().store.close().await;
    let (status, reason) = rig.readiness().await?;
    assert!(status == 503 && reason.contains("the database failed"), "{reason}");
    let result = json!([{"logId": run, "handleCode": 200}]);
    assert_eq!(rig.xxl("/api/callback", TOKEN, result).await?["code"], 500);
    assert_eq!(rig.http.get(format!("{}/healthz", rig.url)).send().await?.status(), 200);
    Ok(())
}

#[tokio::test]
async fn while_recording_is_stalled_only_results_that_may_not_come_again_are_queued() -> Result<()>
{
    let rig = Rig::start(Sqlite).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.node().duty_health.begin(belfry_admin::runs::duties::complete::DUTY, START - 10 * SECOND);
    let native = json!([{"logId": run, "logDateTime": START, "belfry": {"outcome": "failed", "finishedAt": START}}]);
    assert_eq!(rig.xxl("/api/callback", TOKEN, native).await?["code"], 500);
    rig.finish(run, 200, "").await?;
    rig.expect(run, "succeeded", "").await.map(drop)
}

#[tokio::test]
async fn an_outage_does_not_use_up_the_wait_for_an_executor() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.jump(45 * SECOND).await?;
    rig.run_for(20).await?;
    rig.expect(run, "waiting", "waiting_for_executor").await.map(drop)
}

#[tokio::test]
async fn an_admin_that_is_late_at_each_look_still_ends_the_wait_for_an_executor() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    for _ in 0..8 {
        rig.jump(10 * SECOND).await?;
    }
    rig.expect(run, "failed", "no_executor").await.map(drop)
}

#[tokio::test]
async fn failover_does_not_ask_a_hung_executor_again_for_every_run() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [hung, sound] = rig.executors().await?;
    let job = rig.job("job", json!({"routing": "failover"})).await?;
    let gate = hung.script().gate.clone();
    let hanging = gate.write().await;
    let first = rig.trigger(job).await?;
    // It would answer now, so the second run shows that it was not asked.
    drop(hanging);
    let second = rig.trigger(job).await?;
    assert_eq!(sound.received(), [first, second]);
    Ok(())
}
