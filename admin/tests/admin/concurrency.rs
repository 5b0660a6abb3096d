//! `max_concurrent`, and the cap on a job's backlog.

use anyhow::Result;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::rig::{Rig, each, every, id, items};

on_each_database!(max_concurrent_holds_across_executors_and_admins);
async fn max_concurrent_holds_across_executors_and_admins(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let peer = if engine == Sqlite { None } else { Some(rig.peer().await?) };
    let admins = [&rig, peer.as_ref().unwrap_or(&rig)];
    let _executors: [_; 3] = rig.executors().await?;
    let job = rig.job("job", json!({"max_concurrent": 2})).await?;
    let mut runs = try_join_all((0..4).map(|n| admins[n % 2].trigger(job))).await?;
    runs.sort_unstable();
    assert_eq!(
        each(&rig.runs_of(job).await?, "state"),
        json!(["queued", "queued", "waiting", "waiting"])
    );
    rig.expect(runs[3], "waiting", "waiting_for_slot").await?;
    admins[1].finish(runs[1], 500, "").await?;
    assert_eq!(
        each(&rig.runs_of(job).await?, "state"),
        json!(["queued", "failed", "queued", "waiting"])
    );
    Ok(())
}

#[tokio::test]
async fn round_robin_does_not_overlap_a_job_that_discards_or_covers() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors: [_; 2] = rig.executors().await?;
    let job = rig.job("discard", json!({"max_concurrent": 1, "blocking": "discard_later"})).await?;
    rig.trigger(job).await?;
    rig.expect(rig.trigger(job).await?, "skipped", "discarded_at_limit").await?;

    let job = rig.job("cover", json!({"max_concurrent": 1, "blocking": "cover_early"})).await?;
    let (early, late) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.expect(late, "waiting", "waiting_for_slot").await?;
    rig.finish(early, 500, "interrupted").await?;
    rig.expect_saying(early, "killed", &format!("covered by run {late}")).await?;
    rig.expect(late, "queued", "").await.map(drop)
}

#[tokio::test]
async fn catching_up_does_not_make_each_claim_load_the_jobs_live_runs() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().busy = true;
    let job = rig.job("job", json!({"schedule": every(1), "misfire": "fire_all"})).await?;
    rig.jump(110_000).await?;
    rig.run_for(2).await?;
    assert_eq!(executor.received().len(), 108);
    let cursors = rig.node().store.begin().await?.lock_jobs(&[job]).await?;
    assert!(!cursors[0].needs_live_runs);
    Ok(())
}

#[tokio::test]
async fn a_stuck_jobs_backlog_has_a_cap_and_is_not_called_running() -> Result<()> {
    for (max_concurrent, backlog_state, cap) in
        [(json!(1), "waiting", 150), (Value::Null, "queued", 500)]
    {
        let rig = Rig::start(Sqlite).await?;
        let [executor] = rig.executors().await?;
        executor.script().busy = true;
        let fields =
            json!({"schedule": every(1), "misfire": "fire_all", "max_concurrent": max_concurrent});
        let job = rig.job("job", fields).await?;
        for _ in 0..cap / 10 {
            rig.jump(10_000).await?;
        }
        rig.run_for(4).await?;
        let count = async |state: &str| {
            rig.get(&format!("/runs?state={state}&limit=1000")).await.map(|l| items(&l).len())
        };
        assert_eq!(
            (count("running").await?, count(backlog_state).await?, count("skipped").await?),
            (1, cap, 3)
        );
        rig.expect_saying(
            id(&rig.runs_of(job).await?[cap + 3])?,
            "skipped",
            &format!("{cap} runs of the job are already"),
        )
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn killing_a_broadcast_reaches_all_its_shards_and_pending_retries() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executors: [_; 3] = rig.executors().await?;
    let run = rig
        .trigger(rig.job("job", json!({"routing": "broadcast", "retry": {"count": 3}})).await?)
        .await?;
    rig.finish(executors[0].last_trigger()?.log_id, 500, "").await?;
    rig.act(&format!("/runs/{run}/kill")).await?;
    for executor in &executors[1..] {
        assert_eq!(executor.script().kills, 1);
        rig.finish(executor.last_trigger()?.log_id, 500, "").await?;
    }
    rig.watch_for(60).await?;
    let attempts =
        rig.expect(run, "killed", "").await?["attempts"].as_array().cloned().unwrap_or_default();
    assert_eq!(each(&attempts, "state"), json!(["failed", "killed", "killed", "killed"]));
    Ok(())
}

#[tokio::test]
async fn lifting_the_limit_lets_waiting_runs_go_at_once() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"max_concurrent": 1})).await?;
    let runs = [rig.trigger(job).await?, rig.trigger(job).await?];
    rig.edit(job, json!({"max_concurrent": null})).await?;
    rig.settle().await?;
    assert_eq!(executor.received(), runs);
    Ok(())
}
