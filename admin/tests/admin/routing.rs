//! Each routing strategy, by where its triggers arrive.

use anyhow::{Context, Result};
use belfry_common::wire;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, TOKEN, id, registration};

/// The position of the executor that each of `times` runs went to.
async fn places(
    rig: &Rig,
    job: i64,
    executors: &[FakeExecutor],
    times: usize,
) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for _ in 0..times {
        let run = rig.trigger(job).await?;
        places
            .push(executors.iter().position(|e| e.received().contains(&run)).context("not sent")?);
        rig.finish(run, 200, "").await?;
    }
    Ok(places)
}

async fn three_with(routing: &str) -> Result<(Rig, [FakeExecutor; 3], i64)> {
    let rig = Rig::start(Sqlite).await?;
    let executors = rig.executors().await?;
    let job = rig.job("job", json!({"routing": routing})).await?;
    Ok((rig, executors, job))
}

#[tokio::test]
async fn first_and_last_keep_to_their_end_of_the_list() -> Result<()> {
    for (routing, place) in [("first", 0), ("last", 2)] {
        let (rig, executors, job) = three_with(routing).await?;
        assert_eq!(places(&rig, job, &executors, 3).await?, [place; 3]);
    }
    Ok(())
}

on_each_database!(round_takes_turns_and_keeps_its_turn_through_a_restart);
async fn round_takes_turns_and_keeps_its_turn_through_a_restart(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executors: [_; 3] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    assert_eq!(places(&rig, job, &executors, 4).await?, [2, 0, 1, 2]);
    assert_eq!(places(&rig.restart().await?, job, &executors, 2).await?, [0, 1]);
    Ok(())
}

#[tokio::test]
async fn random_uses_all_in_no_fixed_order() -> Result<()> {
    let (rig, executors, job) = three_with("random").await?;
    // The chance that this misses one, or never repeats itself, is below one in ten billion.
    let places = places(&rig, job, &executors, 64).await?;
    assert!((0..3).all(|place| places.contains(&place)));
    assert!(places.windows(2).any(|pair| pair[0] == pair[1]));
    Ok(())
}

#[tokio::test]
async fn consistent_hash_stays_put_when_another_executor_leaves() -> Result<()> {
    let (rig, executors, job) = three_with("consistent_hash").await?;
    let home = places(&rig, job, &executors, 1).await?[0];
    let other = &executors[(home + 1) % 3].address;
    rig.xxl(wire::route::DEREGISTER, TOKEN, registration(GROUP, other)).await?;
    assert_eq!(places(&rig, job, &executors, 3).await?, [home; 3]);
    Ok(())
}

#[tokio::test]
async fn lfu_catches_up_the_least_used_while_lru_takes_the_longest_idle() -> Result<()> {
    for (routing, expected) in [("lfu", [0, 0, 0, 1]), ("lru", [0, 1, 2, 0])] {
        let (rig, executors, job) = three_with(routing).await?;
        for chosen in [1, 1, 1, 2, 2, 2] {
            let body = json!({"executor": executors[chosen].address});
            rig.post(&format!("/jobs/{job}/trigger"), body).await?;
        }
        assert_eq!(places(&rig, job, &executors, 4).await?, expected, "{routing}");
    }
    Ok(())
}

#[tokio::test]
async fn failover_takes_the_first_that_answers() -> Result<()> {
    let (rig, executors, job) = three_with("failover").await?;
    assert_eq!(places(&rig, job, &executors, 1).await?, [0]);
    let [first, rest @ ..] = executors;
    first.crash().await?;
    assert_eq!(places(&rig, job, &rest, 2).await?, [0, 0]);
    Ok(())
}

#[tokio::test]
async fn busyover_takes_the_first_that_is_idle_and_fails_when_none_is() -> Result<()> {
    let (rig, executors, job) = three_with("busyover").await?;
    for (place, executor) in executors.iter().enumerate() {
        assert_eq!(places(&rig, job, &executors, 1).await?, [place]);
        executor.script().busy = true;
    }
    rig.expect(rig.trigger(job).await?, "failed", "none_idle").await.map(drop)
}

#[tokio::test]
async fn a_broadcast_is_one_run_that_succeeds_when_all_its_shards_have() -> Result<()> {
    let (rig, executors, job) = three_with("broadcast").await?;
    let run = rig.trigger(job).await?;
    for (index, executor) in executors.iter().enumerate() {
        rig.expect(run, "queued", "").await?;
        let trigger = executor.last_trigger()?;
        assert_eq!((trigger.broadcast_index, trigger.broadcast_total), (index as i32, 3));
        rig.finish(trigger.log_id, 200, "").await?;
    }
    rig.expect(run, "succeeded", "").await?;
    assert_eq!(rig.runs_of(job).await?.len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_trigger_that_never_connected_goes_to_another_executor_at_once() -> Result<()> {
    let (rig, [first, second, _], job) = three_with("first").await?;
    first.crash().await?;
    let run = rig.trigger(job).await?;
    assert_eq!(second.received(), [run]);
    assert_eq!(rig.run(run).await?["attempts"][0]["number"], 1);
    Ok(())
}

#[tokio::test]
async fn a_run_waits_for_an_executor_and_then_ends_with_exactly_that_reason() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let job = rig.job("job", json!({})).await?;
    let run = rig.trigger(job).await?;
    rig.run_for(29).await?;
    rig.expect(run, "waiting", "waiting_for_executor").await?;
    rig.run_for(1).await?;
    let ended = rig.expect(run, "failed", "").await?;
    assert_eq!(ended["reason"], "no executor is online in group billing");

    let run = rig.trigger(job).await?;
    let [late] = rig.executors().await?;
    rig.run_for(1).await?;
    assert_eq!(late.received(), [run]);
    Ok(())
}

#[tokio::test]
async fn a_run_can_be_sent_only_to_one_of_its_groups_executors() -> Result<()> {
    let (rig, executors, job) = three_with("first").await?;
    let (path, stranger) = (format!("/jobs/{job}/trigger"), FakeExecutor::start().await?);
    let (status, problem) =
        rig.call(Method::POST, &path, json!({"executor": stranger.address})).await?;
    assert_eq!((status, &problem["field"]), (422, &json!("executor")));

    let run =
        rig.post(&path, json!({"executor": executors[1].address, "params": "日期=1"})).await?;
    rig.settle().await?;
    let trigger = executors[1].last_trigger()?;
    assert_eq!((trigger.log_id, trigger.executor_params.as_str()), (id(&run)?, "日期=1"));
    assert!(stranger.script().last_token.is_empty());
    Ok(())
}

#[tokio::test]
async fn round_passes_over_an_executor_that_lacks_the_handler() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let ([stock], without_handlers) = (rig.executors().await?, rig.native_executor().await?);
    let job = rig.job("job", json!({})).await?;
    assert_eq!(places(&rig, job, &[stock, without_handlers], 3).await?, [0; 3]);
    Ok(())
}
