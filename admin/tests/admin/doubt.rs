//! Deliveries in doubt, and executors that die or forget.

use std::time::Duration;

use anyhow::Result;
use belfry_admin::base::time::SECOND;
use belfry_admin::runs::attempt::{Event, Notice};
use belfry_admin::runs::duties::rescue;
use belfry_common::wire::route::{CALLBACK, DEREGISTER};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;

use crate::rig::{GROUP, Rig, START, TOKEN, each, registration};

#[tokio::test]
async fn a_stock_executor_whose_reply_is_dropped_is_never_sent_the_run_again() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [first, second] = rig.executors().await?;
    (first.script().loses_replies, first.script().busy) = (true, true);
    let run = rig
        .trigger(rig.job("job", json!({"routing": "first", "retry": {"count": 3}})).await?)
        .await?;
    rig.watch_for(600).await?;
    rig.expect(run, "waiting", "in_doubt").await?;
    rig.finish(run, 200, "").await?;
    rig.expect(run, "succeeded", "").await?;
    assert_eq!((first.received(), second.received()), (vec![run], vec![]));
    Ok(())
}

#[tokio::test]
async fn a_native_executor_whose_reply_is_dropped_gets_the_very_same_trigger_again() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().loses_replies = true;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    executor.script().loses_replies = false;
    rig.run_for(3).await?;
    rig.expect(run, "queued", "").await?;
    let triggers = executor.script().triggers.clone();
    assert!(triggers.len() == 2 && triggers[0] == triggers[1], "{triggers:?}");
    Ok(())
}

#[tokio::test]
async fn a_trigger_is_not_repeated_while_its_answer_waits_to_be_recorded() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().loses_replies = true;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let accepted =
        |attempt_id| Notice { attempt_id, sent_at: None, event: Event::Accepted, left_at: None };
    let backlog = (1..20_000).map(|later| accepted(run + later)).collect();
    for notices in [backlog, vec![accepted(run)]] {
        rig.node().dispatcher.record(notices, None, Duration::ZERO).await;
    }
    rig.clock.advance(2 * SECOND);
    rescue::pass(rig.node()).await?;
    rig.settle().await?;
    rig.expect(run, "queued", "").await?;
    assert_eq!(executor.received(), [run]);
    Ok(())
}

#[tokio::test]
async fn an_idle_stock_executor_loses_a_run_with_what_it_could_tell() -> Result<()> {
    for (log, evidence) in
        [(vec![], "no log of this attempt"), (vec!["begun".to_owned()], "so it started")]
    {
        let rig = Rig::start(Sqlite).await?;
        let [executor] = rig.executors().await?;
        executor.script().log = log;
        let run = rig.trigger(rig.job("job", json!({})).await?).await?;
        rig.watch_for(90).await?;
        rig.expect(run, "running", "idle_without_result").await?;
        rig.watch_for(30).await?;
        rig.expect_saying(run, "lost", evidence).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_stock_executor_that_is_never_idle_loses_a_run_once_a_later_one_succeeds() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().busy = true;
    let job = rig.job("job", json!({})).await?;
    let forgotten = rig.trigger(job).await?;
    rig.watch_for(20).await?;
    rig.finish(rig.trigger(job).await?, 200, "").await?;
    rig.watch_for(120).await?;
    rig.expect(forgotten, "lost", "overtaken").await.map(drop)
}

#[tokio::test]
async fn a_silent_stock_executor_loses_its_run_only_once_it_has_left() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let address = executor.crash().await?;
    rig.watch_for(300).await?;
    rig.expect(run, "running", "").await?;
    rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &address)).await?;
    rig.watch_for(120).await?;
    rig.expect(run, "lost", "executor_silent").await.map(drop)
}

#[tokio::test]
async fn a_three_hour_run_succeeds_also_on_a_hand_entered_address() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().busy = true;
    let without_slash = executor.address.trim_end_matches('/');
    rig.must(Method::PUT, "/groups/billing", json!({"addresses": [without_slash]})).await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    for _minute in 0..180 {
        rig.jump(60 * SECOND).await?;
    }
    rig.expect(run, "running", "").await?;
    rig.finish(run, 200, "").await?;
    assert!(rig.expect(run, "succeeded", "").await?["attempts"][0]["lost_at"].is_null());
    Ok(())
}

on_each_database!(a_dead_native_executor_loses_its_run_within_30_s_and_the_retry_goes_elsewhere);
async fn a_dead_native_executor_loses_its_run_within_30_s_and_the_retry_goes_elsewhere(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let doomed = rig.native_executor().await?;
    let run = rig
        .trigger(rig.job("job", json!({"retry": {"count": 1, "delay_seconds": 0}})).await?)
        .await?;
    rig.watch_for(300).await?;
    rig.expect(run, "running", "").await?;
    let survivor = rig.native_executor().await?;
    doomed.crash().await?;
    rig.run_for(25).await?;
    let attempts = rig.run(run).await?["attempts"].as_array().cloned().unwrap_or_default();
    assert_eq!(each(&attempts, "state"), json!(["lost", "queued"]));
    assert_eq!(survivor.received().len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_run_that_the_journal_or_the_database_forgot_is_lost_at_the_next_probe() -> Result<()> {
    for (phase, state, reason) in [
        ("unknown", "lost", "journal_lost"),
        ("acknowledged", "lost", "result_not_stored"),
        ("finished", "queued", ""),
    ] {
        let rig = Rig::start(Sqlite).await?;
        let executor = rig.native_executor().await?;
        let run = rig.trigger(rig.job("job", json!({})).await?).await?;
        executor.script().phase = Some(phase);
        rig.run_for(5).await?;
        rig.expect(run, state, reason).await?;
    }
    Ok(())
}

on_each_database!(a_late_result_corrects_lost_and_starts_the_child_once);
async fn a_late_result_corrects_lost_and_starts_the_child_once(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let child = rig.job("child", json!({})).await?;
    let run = rig.trigger(rig.job("parent", json!({"children": ["child"]})).await?).await?;
    rig.watch_for(120).await?;
    assert_eq!(rig.get("/runs?state=lost").await?["items"][0]["id"], run);
    for code in [200, 200, 500] {
        rig.finish(run, code, "").await?;
    }
    assert!(rig.expect(run, "succeeded", "").await?["attempts"][0]["lost_at"].is_string());
    assert_eq!(
        (each(&rig.runs_of(child).await?, "state"), &rig.get("/runs?state=lost").await?["items"]),
        (json!(["skipped", "queued"]), &json!([]))
    );
    Ok(())
}

#[tokio::test]
async fn lateness_queue_time_and_run_time_are_told_apart() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    rig.job("job", json!({"schedule": crate::rig::every(60)})).await?;
    rig.jump(60_300).await?;
    let trigger = executor.last_trigger()?;
    let ending =
        json!({"outcome": "succeeded", "startedAt": START + 61_000, "finishedAt": START + 65_000});
    let result =
        json!([{"logId": trigger.log_id, "logDateTime": trigger.log_date_time, "belfry": ending}]);
    rig.xxl(CALLBACK, TOKEN, result).await?;
    let run = rig.expect(trigger.log_id, "succeeded", "").await?;
    let attempt = &run["attempts"][0];
    assert_eq!(
        json!([run["lateness_ms"], attempt["queue_ms"], attempt["run_ms"]]),
        json!([300, 700, 4_000])
    );
    Ok(())
}

#[tokio::test]
async fn a_stock_executor_that_only_refuses_is_not_taken_for_busy() -> Result<()> {
    for (leaves, seconds) in [(true, 120), (false, 615)] {
        let rig = Rig::start(Sqlite).await?;
        let [executor] = rig.executors().await?;
        let run = rig.trigger(rig.job("job", json!({})).await?).await?;
        executor.script().is_a_stranger = true;
        if leaves {
            rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &executor.address)).await?;
        }
        rig.watch_for(30).await?;
        rig.expect_saying(run, "running", "wrong token").await?;
        rig.watch_for(seconds - 30).await?;
        rig.expect_saying(run, "lost", "wrong token").await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_trigger_that_reached_a_stock_executor_late_is_not_lost() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.watch_for(25).await?;
    rig.expect(run, "running", "idle_without_result").await?;
    executor.script().busy = true;
    rig.watch_for(200).await?;
    assert!(rig.expect(run, "running", "").await?["reason"].is_null());
    Ok(())
}

#[tokio::test]
async fn killing_a_run_goes_after_an_attempt_that_was_lost_to_silence() -> Result<()> {
    for (retries, comes_back, state) in
        [(0, true, "killed"), (1, true, "killed"), (1, false, "lost")]
    {
        let rig = Rig::start(Sqlite).await?;
        let executor = rig.native_executor().await?;
        let run = rig
            .trigger(
                rig.job("job", json!({"retry": {"count": retries, "delay_seconds": 300}})).await?,
            )
            .await?;
        executor.script().is_a_stranger = true;
        rig.watch_for(30).await?;
        assert_eq!(rig.run(run).await?["attempts"][0]["state"], "lost");
        executor.script().is_a_stranger = !comes_back;
        rig.act(&format!("/runs/{run}/kill")).await?;
        rig.expect_saying(run, "running", "stopping").await?;
        assert_eq!(executor.script().kills, usize::from(comes_back));
        if comes_back {
            let date = executor.last_trigger()?.log_date_time;
            let ending = json!({"outcome": "killed", "finishedAt": START});
            rig.xxl(
                CALLBACK,
                TOKEN,
                json!([{"logId": run, "logDateTime": date, "belfry": ending}]),
            )
            .await?;
        }
        rig.watch_for(400).await?;
        rig.expect(run, state, "").await?;
        assert_eq!(executor.received(), [run]);
    }
    Ok(())
}

#[tokio::test]
async fn a_failure_is_not_taken_for_the_work_of_a_cover_that_was_refused() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"blocking": "cover_early"})).await?;
    let first = rig.trigger(job).await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": "no"}));
    rig.trigger(job).await?;
    rig.finish(first, 500, "disk full").await?;
    rig.expect_saying(first, "failed", "disk full").await.map(drop)
}
