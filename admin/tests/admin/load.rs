//! The admin's own trouble, whether a crowd, a panic or a race, is not laid on an executor or a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use belfry_admin::base::Millis;
use belfry_admin::base::clock::Clock;
use belfry_admin::base::time::{MINUTE, SECOND};
use belfry_admin::runs::duties::{rescue, schedule};
use belfry_common::wire;
use belfry_trials::database::Database;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_server;
use belfry_trials::wait::until;
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig, START, TOKEN, every, id, items};

#[tokio::test]
async fn a_crowd_of_failover_runs_shares_its_probes_of_a_slow_executor() -> Result<()> {
    const RUNS: usize = 250;
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    for number in 0..RUNS {
        let fields = json!({"schedule": every(60), "routing": "failover"});
        rig.job(&format!("job {number}"), fields).await?;
    }
    executor.script().delay = Duration::from_millis(500);
    rig.jump(MINUTE).await?;
    until("every trigger", async || {
        rig.jump(100).await?;
        Ok((executor.received().len() == RUNS).then_some(()))
    })
    .await?;
    assert_eq!(items(&rig.get("/runs?state=failed").await?), [] as [Value; 0]);
    assert!(executor.script().beats < RUNS / 2, "{} probes", executor.script().beats);
    Ok(())
}

#[tokio::test]
async fn a_lasting_crowd_of_failover_runs_fails_none_and_loses_no_long_run() -> Result<()> {
    // Asked for one by one, a round's probes would take longer than their timeout.
    const JOBS: usize = 150;
    // Longer than a run waits for an executor, and than a silent one keeps its runs.
    const ROUNDS: usize = 8;
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let long = rig.trigger(rig.job("long", json!({})).await?).await?;
    for number in 0..JOBS {
        let fields = json!({"schedule": every(5), "routing": "failover"});
        rig.job(&format!("job {number}"), fields).await?;
    }
    executor.script().delay = Duration::from_secs(1);
    for _ in 0..ROUNDS {
        rig.clock.advance(5 * SECOND);
        // With no wait between them, the question about the long run comes behind the crowd's.
        schedule::pass(rig.node()).await?;
        rescue::pass(rig.node()).await?;
        rig.settle().await?;
    }
    let (long, failed) = (rig.run(long).await?, items(&rig.get("/runs?state=failed").await?));
    assert!(
        long["state"] == "running" && failed.is_empty(),
        "the long run is {long:#}, and the latest to fail is {:#?}",
        failed.first()
    );
    executor.script().delay = Duration::ZERO;
    until("every trigger", async || {
        rig.jump(100).await?;
        let is_none_left = items(&rig.get("/runs?state=waiting").await?).is_empty();
        Ok((is_none_left && executor.received().len() > JOBS * ROUNDS).then_some(()))
    })
    .await
}

#[tokio::test]
async fn a_reply_that_would_swell_when_parsed_is_refused_first() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": vec![0; 2_100_000]}));
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.expect_saying(run, "waiting", "JSON values").await.map(drop)
}

/// Each transaction on runs asks this, so it stands in for a bug inside one.
#[derive(Default)]
struct PanickingClock(AtomicBool);

impl Clock for PanickingClock {
    fn now(&self) -> Millis {
        START
    }

    fn follows_real_time(&self) -> bool {
        assert!(!self.0.swap(false, Ordering::SeqCst), "the panic that the test asked for");
        false
    }
}

#[tokio::test]
async fn results_are_still_recorded_after_a_panic() -> Result<()> {
    let clock = Arc::new(PanickingClock::default());
    let rig = Rig::with_clock(Arc::new(Database::fresh(Sqlite).await?), clock.clone()).await?;
    rig.post("/groups", json!({"app": GROUP, "token": TOKEN})).await?;
    let [_executor] = rig.executors().await?;
    let first = rig.trigger(rig.job("first", json!({})).await?).await?;
    let second = rig.trigger(rig.job("second", json!({})).await?).await?;
    clock.0.store(true, Ordering::SeqCst);
    rig.xxl(wire::route::CALLBACK, TOKEN, json!([{"logId": first, "handleCode": 200}])).await?;
    assert!(!clock.0.load(Ordering::SeqCst));
    rig.finish(second, 200, "").await?;
    assert_eq!(rig.run(second).await?["state"], "succeeded");
    Ok(())
}

on_each_server!(another_admin_sends_no_run_into_the_path_of_a_stock_kill);
async fn another_admin_sends_no_run_into_the_path_of_a_stock_kill(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let (peer, job) = (rig.peer().await?, rig.job("job", json!({})).await?);
    let killed = rig.trigger(job).await?;
    let gate = executor.script().gate.clone();
    let shut = gate.write().await;
    rig.post(&format!("/runs/{killed}/kill"), Value::Null).await?;
    let newer = id(&peer.post(&format!("/jobs/{job}/trigger"), Value::Null).await?)?;
    assert_eq!(peer.run(newer).await?["attempts"][0]["sent_at"], Value::Null);
    peer.expect(newer, "waiting", "waiting_for_kill").await?;
    drop(shut);
    rig.run_for(1).await?;
    assert_eq!(executor.received(), [killed, newer]);
    assert_eq!(executor.script().kills, 1);
    Ok(())
}

#[tokio::test]
async fn an_executor_that_joins_reloads_no_other_group() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    rig.post("/groups", json!({"app": "other", "token": "token-of-other"})).await?;
    let directory =
        async || rig.node().directory.current(&mut rig.node().store.read().await?).await;
    let before = directory().await?;
    let [_executor] = rig.executors().await?;
    let after = directory().await?;
    assert_eq!(after.named(GROUP).context("the group")?.executors.len(), 1);
    let other = before.named("other").zip(after.named("other")).context("the other group")?;
    assert!(std::ptr::eq(other.0, other.1));
    Ok(())
}

#[tokio::test]
async fn an_admin_that_is_behind_asks_less_often_about_queued_runs() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().phase = Some("queued");
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.watch_for(20).await?;
    assert_eq!(executor.script().status_calls, 4);
    rig.jump(MINUTE).await?;
    rig.watch_for(55).await?;
    assert_eq!(executor.script().status_calls, 5);

    // The first sign of trouble brings back the usual pace.
    rig.jump(MINUTE).await?;
    executor.crash().await?;
    rig.jump(MINUTE).await?;
    rig.watch_for(25).await?;
    rig.expect(run, "lost", "executor_silent").await.map(drop)
}
