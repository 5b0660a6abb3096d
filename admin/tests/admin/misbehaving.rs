//! What is recorded stays true when an executor crashes, refuses, forgets or talks nonsense.

use anyhow::Result;
use belfry_admin::base::time::DAY;
use belfry_admin::executors::sweeper::RegistrySweeper;
use belfry_admin::forecast;
use belfry_common::native;
use belfry_common::wire::{self, BlockStrategy};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_server;
use serde_json::json;

use crate::fake_executor::FakeExecutor;
use crate::history_rig::administrator;
use crate::rig::{GROUP, Rig, START, TOKEN, each, every, id, registration, text};

#[tokio::test]
async fn a_shard_that_moves_does_not_collide_with_its_own_run() -> Result<()> {
    for blocking in ["discard_later", "cover_early"] {
        let rig = Rig::start(Sqlite).await?;
        let [first, crashed, third] = rig.executors().await?;
        crashed.crash().await?;
        let job = rig.job("wide", json!({"routing": "broadcast", "blocking": blocking})).await?;
        let run = rig.trigger(job).await?;
        rig.run_for(2).await?;
        let shared = if first.received().len() == 2 { &first } else { &third };
        assert_eq!(shared.last_trigger()?.executor_block_strategy, BlockStrategy::SerialExecution);
        for attempt in [first.received(), third.received()].concat() {
            rig.finish(attempt, 200, "").await?;
        }
        assert_eq!(rig.run(run).await?["state"], "succeeded");
    }
    Ok(())
}

#[tokio::test]
async fn a_covered_run_that_had_succeeded_is_corrected_by_its_result() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [_executor] = rig.executors().await?;
    let job = rig.job("job", json!({"blocking": "cover_early"})).await?;
    let first = rig.trigger(job).await?;
    rig.finish(rig.trigger(job).await?, 200, "").await?;
    rig.watch_for(30).await?;
    rig.finish(first, 200, "done long ago").await?;
    assert_eq!(rig.run(first).await?["state"], "succeeded");
    Ok(())
}

#[tokio::test]
async fn a_kill_that_is_refused_is_sent_again_and_never_reads_killed() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    (executor.script().busy, executor.script().refuses_kills) = (true, true);
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    for kills in 1..=2 {
        rig.act(&format!("/runs/{run}/kill")).await?;
        assert_eq!(executor.script().kills, kills);
    }
    rig.watch_for(120).await?;
    rig.expect_saying(run, "lost", "refused the kill: cannot kill").await.map(drop)
}

#[tokio::test]
async fn a_covered_run_that_a_busy_executor_has_forgotten_ends() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().busy = true;
    let job = rig.job("job", json!({"blocking": "cover_early"})).await?;
    let forgotten = rig.trigger(job).await?;
    rig.trigger(job).await?;
    rig.watch_for(900).await?;
    let run = rig.run(forgotten).await?;
    assert!(!run["finished_at"].is_null(), "{run}");
    Ok(())
}

#[tokio::test]
async fn a_native_run_of_which_nothing_is_said_ends() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().gives_no_status = true;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.watch_for(180).await?;
    rig.expect(run, "lost", "no_status").await.map(drop)
}

#[tokio::test]
async fn an_admin_that_cannot_reach_an_executor_believes_its_heartbeats() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let address = executor.crash().await?;
    for _ in 0..9 {
        rig.xxl(wire::route::REGISTER, TOKEN, announcement(&address, &address)).await?;
        rig.watch_for(10).await?;
    }
    assert!(rig.run(run).await?["finished_at"].is_null());
    rig.watch_for(180).await?;
    assert_eq!(rig.run(run).await?["state"], "lost");
    Ok(())
}

#[tokio::test]
async fn an_executor_that_is_back_at_another_address_gives_its_logs() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 200, "").await?;
    let moved = FakeExecutor::start().await?;
    moved.script().log = vec!["still here".into()];
    let journal = executor.crash().await?;
    rig.xxl(wire::route::REGISTER, TOKEN, announcement(&moved.address, &journal)).await?;
    let log = rig.request(reqwest::Method::GET, &format!("/runs/{run}/log")).send().await?;
    assert_eq!(log.text().await?, "still here\n");
    Ok(())
}

on_each_server!(a_result_is_kept_by_an_admin_whose_groups_are_stale);
async fn a_result_is_kept_by_an_admin_whose_groups_are_stale(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let peer = rig.peer().await?;
    peer.xxl(wire::route::CALLBACK, TOKEN, json!([])).await?;
    rig.post("/groups", json!({"app": "new", "token": TOKEN})).await?;
    let executor = FakeExecutor::start().await?;
    rig.xxl(wire::route::REGISTER, TOKEN, registration("new", &executor.address)).await?;
    let run = rig.trigger(rig.job("job", json!({"group": "new"})).await?).await?;
    peer.finish(run, 200, "").await?;
    assert_eq!(rig.run(run).await?["state"], "succeeded");
    Ok(())
}

#[tokio::test]
async fn an_absurd_time_in_a_result_is_not_believed() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executor = rig.native_executor().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    rig.run_for(60).await?;
    let run = id(&rig.runs_of(job).await?[0])?;
    let times = json!({"outcome": "succeeded", "startedAt": i64::MIN, "finishedAt": i64::MAX});
    let result = json!([{"logId": run, "handleCode": 200, "belfry": times}]);
    assert_eq!(rig.xxl(wire::route::CALLBACK, TOKEN, result).await?["code"], 200);
    let finished_at: jiff::Timestamp = text(&rig.run(run).await?["finished_at"]).parse()?;
    assert!((finished_at.as_millisecond() - START).abs() < DAY);
    forecast::of_group(rig.node(), &administrator(), GROUP).await?;
    Ok(())
}

fn announcement(address: &str, journal: &str) -> serde_json::Value {
    let mut body = registration(GROUP, address);
    body["belfry"] = json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": journal});
    body
}

#[tokio::test]
async fn a_refused_kill_leaves_the_jobs_other_runs_their_retries() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    (executor.script().busy, executor.script().refuses_kills) = (true, true);
    let job = rig.job("job", json!({"retry": {"count": 1, "delay_seconds": 600}})).await?;
    let runs = [rig.trigger(job).await?, rig.trigger(job).await?, rig.trigger(job).await?];
    rig.act(&format!("/runs/{}/kill", runs[2])).await?;
    rig.finish(runs[0], 500, "disk full").await?;
    rig.watch_for(120).await?;
    rig.expect(runs[0], "waiting", "").await?;
    rig.expect(runs[1], "running", "").await?;
    rig.expect_saying(runs[2], "lost", "refused the kill").await.map(drop)
}

#[tokio::test]
async fn a_run_that_times_out_while_another_is_being_killed_is_retried() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    let fields = json!({"timeout_seconds": 1, "retry": {"count": 1, "delay_seconds": 600}});
    let job = rig.job("job", fields).await?;
    let (bystander, victim) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.act(&format!("/runs/{victim}/kill")).await?;
    rig.finish(bystander, wire::TIMEOUT, "job execute timeout").await?;
    let attempts = rig.expect(bystander, "waiting", "").await?["attempts"].take();
    assert_eq!([&attempts[0]["state"], &attempts[1]["state"]], ["timed_out", "waiting"]);
    Ok(())
}

#[tokio::test]
async fn a_lost_run_that_is_handed_back_is_known_not_to_have_started() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    executor.crash().await?;
    rig.watch_for(60).await?;
    rig.expect(run, "lost", "executor_silent").await?;
    let ending = json!({"outcome": "returned", "finishedAt": START});
    let result = json!([{"logId": run, "handleCode": 500, "belfry": ending}]);
    rig.xxl(wire::route::CALLBACK, TOKEN, result).await?;
    rig.expect(run, "failed", "never_started").await.map(drop)
}

#[tokio::test]
async fn killing_a_job_reaches_a_lost_run_that_may_still_be_running() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().gives_no_status = true;
    let job = rig.job("job", json!({})).await?;
    let run = rig.trigger(job).await?;
    rig.watch_for(180).await?;
    rig.expect(run, "lost", "").await?;
    assert_eq!(rig.act(&format!("/jobs/{job}/kill")).await?["runs"], 1);
    assert_eq!(executor.script().kills, 1);
    Ok(())
}

#[tokio::test]
async fn a_kill_that_never_arrived_is_not_sent_again_for_the_jobs_other_runs() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    (executor.script().busy, executor.script().drops_kills) = (true, true);
    let job = rig.job("job", json!({})).await?;
    let [killed, other] = [rig.trigger(job).await?, rig.trigger(job).await?];
    rig.act(&format!("/runs/{killed}/kill")).await?;
    rig.finish(killed, 200, "").await?;
    executor.script().drops_kills = false;
    rig.watch_for(120).await?;
    let newer = rig.trigger(job).await?;
    assert_eq!(executor.script().kills, 0);
    assert_eq!(executor.received(), [killed, other, newer]);
    rig.finish(other, 200, "").await?;
    rig.expect(other, "succeeded", "").await.map(drop)
}

#[tokio::test]
async fn a_failure_is_not_taken_for_the_work_of_a_kill_that_got_no_reply() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    (executor.script().busy, executor.script().drops_kills) = (true, true);
    let job = rig.job("job", json!({})).await?;
    let [killed, other] = [rig.trigger(job).await?, rig.trigger(job).await?];
    rig.act(&format!("/runs/{killed}/kill")).await?;
    rig.finish(killed, 200, "").await?;
    rig.watch_for(45).await?;
    rig.finish(other, 500, "disk full").await?;
    rig.expect_saying(other, "failed", "disk full").await.map(drop)
}

#[tokio::test]
async fn a_failure_is_not_taken_for_the_work_of_a_kill_that_never_connected() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    let runs = [rig.trigger(job).await?, rig.trigger(job).await?];
    executor.crash().await?;
    rig.act(&format!("/runs/{}/kill", runs[1])).await?;
    rig.watch_for(30).await?;
    for run in runs {
        rig.finish(run, 500, "disk full").await?;
        rig.expect_saying(run, "failed", "disk full").await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_result_of_an_earlier_trigger_with_the_same_id_is_ignored() -> Result<()> {
    for (library, offset, state) in [
        ("Java/17.0.15", -1, "queued"),
        ("Go-http-client/1.1", -DAY, "queued"),
        ("Java/17.0.15", 0, "succeeded"),
        ("Java/17.0.15", 1, "succeeded"),
        ("axios/0.21.4", -DAY, "succeeded"),
    ] {
        let rig = Rig::start(Sqlite).await?;
        let [executor] = rig.executors().await?;
        let run = rig.trigger(rig.job("job", json!({})).await?).await?;
        let date = executor.last_trigger()?.log_date_time + offset;
        let request = rig.http.post(format!("{}{}", rig.url, wire::route::CALLBACK));
        let request = request.header(wire::TOKEN_HEADER, TOKEN).header("user-agent", library);
        request
            .json(&json!([{"logId": run, "logDateTim": date, "handleCode": 200}]))
            .send()
            .await?;
        rig.expect(run, state, "").await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_executor_that_has_moved_is_listed_once_and_a_live_copy_stays() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let (first, second) = (rig.native_executor().await?, FakeExecutor::start().await?);
    rig.clock.advance(1);
    rig.xxl(wire::route::REGISTER, TOKEN, announcement(&second.address, &first.address)).await?;
    let listed = async || {
        RegistrySweeper::default().pass(rig.node()).await?;
        let group = rig.get("/groups/billing").await?;
        anyhow::Ok(each(group["executors"].as_array().map_or(&[], Vec::as_slice), "address"))
    };
    assert_eq!(listed().await?.as_array().map(Vec::len), Some(2));
    first.crash().await?;
    assert_eq!(listed().await?, json!([second.address]));
    Ok(())
}

#[tokio::test]
async fn a_run_lost_to_silence_is_running_again_once_its_executor_says_so() -> Result<()> {
    for retries in [0, 1] {
        let rig = Rig::start(Sqlite).await?;
        let executor = rig.native_executor().await?;
        let job = rig.job("job", json!({"retry": {"count": retries, "delay_seconds": 60}})).await?;
        let run = rig.trigger(job).await?;
        executor.script().is_a_stranger = true;
        rig.watch_for(30).await?;
        assert_eq!(rig.run(run).await?["attempts"][0]["state"], "lost");
        executor.script().is_a_stranger = false;
        let mut status = serde_json::to_value(executor.last_trigger()?.key())?;
        status["phase"] = "running".into();
        rig.xxl(native::route::PROGRESS, TOKEN, json!([status])).await?;
        rig.watch_for(120).await?;
        assert!(rig.expect(run, "running", "").await?["attempts"][0]["lost_at"].is_string());
        assert_eq!(executor.received(), [run]);
        assert_eq!(rig.get("/runs?state=lost").await?["items"], json!([]));
        rig.finish(run, 500, "disk full").await?;
        rig.watch_for(10).await?;
        assert_eq!(executor.received().len(), 1 + retries);
    }
    Ok(())
}

#[tokio::test]
async fn one_look_serves_a_whole_queue_on_a_stock_executor() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().busy = true;
    let (job, mut runs) = (rig.job("job", json!({})).await?, Vec::new());
    for _ in 0..10 {
        runs.push(rig.trigger(job).await?);
        rig.run_for(1).await?;
    }
    rig.run_for(80).await?;
    executor.script().beats = 0;
    rig.run_for(48).await?;
    // Three for the queue, and three or four for the run that is ahead of it.
    let beats = executor.script().beats;
    assert!((3..=7).contains(&beats), "{beats}");
    rig.finish(runs[0], 200, "").await?;
    rig.run_for(16).await?;
    rig.expect(runs[1], "running", "").await?;
    rig.expect(runs[2], "queued", "").await.map(drop)
}
