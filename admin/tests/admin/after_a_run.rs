//! Retries, children, kills, logs and pruning.

use anyhow::Result;
use belfry_admin::base::time::{DAY, MINUTE};
use belfry_admin::history::prune::Pruner;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{Rig, each, id, items};

on_each_database!(retries_back_off_survive_a_restart_and_prefer_another_executor);
async fn retries_back_off_survive_a_restart_and_prefer_another_executor(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 2] = rig.executors().await?;
    let job = rig
        .job("job", json!({"routing": "random", "retry": {"count": 2, "delay_seconds": 10}}))
        .await?;
    let run = rig.trigger(job).await?;
    rig.finish(run, 500, "first\0").await?;
    let rig = rig.restart().await?;
    for (number, delay) in [(1, 10), (2, 20)] {
        rig.run_for(delay - 1).await?;
        rig.expect_saying(run, "waiting", &format!("attempt {} of 3 is due", number + 1)).await?;
        rig.run_for(1 + delay / 10).await?;
        let attempts = &rig.run(run).await?["attempts"];
        assert!(attempts[number]["executor"].is_string());
        assert_ne!(attempts[number]["executor"], attempts[number - 1]["executor"]);
        rig.finish(id(&attempts[number])?, 500, "磁盘已满").await?;
    }
    rig.expect_saying(run, "failed", "磁盘已满").await.map(drop)
}

#[tokio::test]
async fn pausing_killing_and_deleting_cancel_pending_retries() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    for (action, state, reason) in [
        ("pause", "failed", "not retried: token ann paused the job"),
        ("kill", "killed", "killed by token ann"),
        ("delete", "failed", "not retried: token ann deleted the job"),
    ] {
        let job = rig.job(action, json!({"retry": {"count": 5}})).await?;
        let run = rig.trigger(job).await?;
        rig.finish(run, 500, "no").await?;
        match action {
            "pause" => rig.act(&format!("/jobs/{job}/pause")).await?,
            "kill" => rig.act(&format!("/runs/{run}/kill")).await?,
            _ => rig.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?,
        };
        rig.jump(MINUTE).await?;
        rig.expect_saying(run, state, reason).await?;
    }
    assert_eq!(executor.received().len(), 3);
    Ok(())
}

on_each_database!(a_child_starts_once_after_all_shards_have_succeeded);
async fn a_child_starts_once_after_all_shards_have_succeeded(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executors: [_; 2] = rig.executors().await?;
    let child = rig.job("child", json!({"enabled": false})).await?;
    let parent = rig.job("parent", json!({"routing": "broadcast", "children": ["child"]})).await?;
    for (codes, children) in [([200, 500], 0), ([200, 200], 1)] {
        rig.trigger(parent).await?;
        let shards = [executors[0].last_trigger()?.log_id, executors[1].last_trigger()?.log_id];
        for (shard, code) in shards.into_iter().zip(codes) {
            assert_eq!(rig.runs_of(child).await?.len(), children);
            rig.finish(shard, code, "").await?;
        }
        rig.finish(shards[1], 200, "a repeat").await?;
        assert_eq!(rig.runs_of(child).await?.len(), children + 1);
    }
    assert_eq!(rig.runs_of(child).await?[0]["state"], "skipped");
    let (started, by) = (&rig.runs_of(child).await?[1], &rig.runs_of(parent).await?[1]);
    assert_eq!((&started["cause"], &started["state"]), (&json!("parent"), &json!("queued")));
    assert_eq!((&started["root_id"], &started["due_at"]), (&by["id"], &by["due_at"]));
    Ok(())
}

#[tokio::test]
async fn a_stock_executors_refusals_and_codes_end_the_run_truly() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"blocking": "discard_later"})).await?;
    let run = rig.trigger(job).await?;
    rig.finish(run, 502, "").await?;
    rig.expect_saying(run, "timed_out", "timeout").await?;
    for (refusal, state, reason) in [
        (json!({"code": 500, "msg": "no handler [work]"}), "failed", "no handler [work]"),
        (
            json!([{"logId": 1, "handleCode": 500, "handleMsg": "unregistered"}]),
            "failed",
            "unregistered",
        ),
        (json!({"code": 500, "msg": "effect: Discard Later"}), "skipped", "still busy"),
    ] {
        executor.script().refusal = Some(refusal);
        rig.expect_saying(rig.trigger(job).await?, state, reason).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_stock_executors_victims_end_killed_and_are_not_retried() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("serial", json!({"retry": {"count": 3}})).await?;
    let (first, second) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.run_for(2).await?;
    assert_eq!(each(&rig.runs_of(job).await?, "state"), json!(["running", "queued"]));
    rig.act(&format!("/runs/{first}/kill")).await?;
    rig.expect_saying(first, "running", "stopping").await?;

    let job = rig.job("cover", json!({"blocking": "cover_early", "retry": {"count": 3}})).await?;
    let (covered, cover) = (rig.trigger(job).await?, rig.trigger(job).await?);
    for (run, reason) in [
        (first, "killed by token ann".to_owned()),
        (second, format!("killed along with run {first}")),
        (covered, format!("covered by run {cover}")),
    ] {
        rig.finish(run, 500, "interrupted").await?;
        rig.expect_saying(run, "killed", &reason).await?;
    }
    assert_eq!(executor.script().kills, 1);
    Ok(())
}

#[tokio::test]
async fn a_log_is_read_through_all_its_pages_and_attempts() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = (1..=2_500).map(|line| format!("line {line}")).collect();
    let run = rig
        .trigger(rig.job("job", json!({"retry": {"count": 1, "delay_seconds": 0}})).await?)
        .await?;
    let read = async |query: &str| {
        rig.request(Method::GET, &format!("/runs/{run}/log{query}")).send().await
    };
    let whole = executor.script().log.join("\n") + "\n";
    assert_eq!(read("").await?.text().await?, whole);

    rig.finish(run, 500, "").await?;
    let at = &executor.address;
    let both = format!(
        "=== attempt 1 on {at}: failed ===\n{whole}=== attempt 2 on {at}: queued ===\n{whole}"
    );
    assert_eq!(read("").await?.text().await?, both);
    assert_eq!(read(&format!("?attempt={run}")).await?.text().await?, whole);

    let retry = executor.last_trigger()?.log_id;
    let address = executor.crash().await?;
    let gone = read(&format!("?attempt={retry}")).await?;
    assert_eq!(gone.status(), 502);
    assert!(gone.text().await?.contains(&address));
    Ok(())
}

on_each_database!(old_runs_are_pruned_but_never_a_live_one);
async fn old_runs_are_pruned_but_never_a_live_one(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    let (live, old) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.finish(old, 500, "").await?;
    rig.clock.advance(2 * DAY);
    let recent = rig.trigger(job).await?;
    rig.finish(recent, 500, "").await?;
    rig.clock.advance(29 * DAY);
    Pruner::default().pass(rig.node()).await?;
    assert_eq!(each(&items(&rig.get("/runs").await?), "id"), json!([recent, live]));
    assert_eq!(each(&items(&rig.get("/runs?state=failed").await?), "id"), json!([recent]));
    Ok(())
}

#[tokio::test]
async fn a_queued_run_that_a_stock_executor_drops_in_silence_soon_reads_killed() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    let (running, queued) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.run_for(2).await?;
    rig.act(&format!("/runs/{queued}/kill")).await?;
    rig.run_for(1).await?;
    rig.expect(queued, "killed", "killed_by").await?;
    // Its handler may be ignoring the interruption.
    rig.expect(running, "running", "").await.map(drop)
}

#[tokio::test]
async fn killing_a_job_clears_its_backlog_and_deleting_it_spares_what_has_started() -> Result<()> {
    for (method, action, kills) in [(Method::POST, "/kill", 3), (Method::DELETE, "", 2)] {
        let rig = Rig::start(Sqlite).await?;
        let executor = rig.native_executor().await?;
        let job = rig.job("job", json!({})).await?;
        rig.trigger(job).await?;
        rig.run_for(5).await?;
        rig.trigger(job).await?;
        rig.trigger(job).await?;
        rig.must(method, &format!("/jobs/{job}{action}"), Value::Null).await?;
        rig.settle().await?;
        assert_eq!(executor.script().kills, kills);
    }
    Ok(())
}
