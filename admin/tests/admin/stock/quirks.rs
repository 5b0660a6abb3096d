//! Quirks that no capture shows. Those of .NET's executor were read in its source.

use anyhow::Result;
use belfry_admin::base::time::SECOND;
use belfry_common::wire::TOKEN_HEADER;
use belfry_common::wire::route::CALLBACK;
use belfry_trials::database::Engine::Sqlite;
use serde_json::json;

use crate::rig::{Rig, TOKEN};

async fn succeed_as_go(rig: &Rig, attempt: i64) -> Result<()> {
    let request = rig.http.post(format!("{}{CALLBACK}", rig.url)).header(TOKEN_HEADER, TOKEN);
    let result = json!([{"logId": attempt, "handleCode": 200, "handleMsg": "done"}]);
    request.header("user-agent", "Go-http-client/1.1").json(&result).send().await?;
    rig.settle().await
}

#[tokio::test]
async fn only_gos_success_after_the_timeout_is_a_timeout_and_starts_no_child() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    let child = rig.job("child", json!({})).await?;
    let job = rig.job("job", json!({"timeout_seconds": 10, "children": ["child"]})).await?;
    for (is_go, took, state, children) in [
        (true, 10 * SECOND, "timed_out", 0),
        (true, 10 * SECOND - 1, "succeeded", 1),
        // Its timeout does not count the time in its queue.
        (false, 11 * SECOND, "succeeded", 2),
    ] {
        let run = rig.trigger(job).await?;
        rig.jump(took).await?;
        if is_go {
            succeed_as_go(&rig, run).await?
        } else {
            rig.finish(run, 200, "").await?
        }
        rig.expect(run, state, "").await?;
        let runs = rig.runs_of(child).await?;
        assert_eq!(runs.iter().filter(|run| run["state"] != "skipped").count(), children);
    }
    Ok(())
}

#[tokio::test]
async fn a_handlers_own_word_timeout_is_a_plain_failure() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    let run = rig.trigger(rig.job("job", json!({"timeout_seconds": 10})).await?).await?;
    rig.finish(run, 500, "timeout").await?;
    rig.expect_saying(run, "failed", "timeout").await.map(drop)
}

#[tokio::test]
async fn nodes_busy_result_is_a_discard_only_for_a_job_that_discards() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    for (blocking, state, reason) in
        [("discard_later", "skipped", "discarded by"), ("serial", "waiting", "attempt 2 of 2")]
    {
        let retry = json!({"count": 1, "delay_seconds": 60});
        let job = rig.job(blocking, json!({"blocking": blocking, "retry": retry})).await?;
        let run = rig.trigger(job).await?;
        rig.finish(run, 500, "There is already have a same job is running").await?;
        rig.expect_saying(run, state, reason).await?;
    }
    Ok(())
}

#[tokio::test]
async fn max_concurrent_gives_a_queue_to_an_executor_that_has_none() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"max_concurrent": 1})).await?;
    let (first, second) = (rig.trigger(job).await?, rig.trigger(job).await?);
    assert_eq!(executor.received(), [first]);
    succeed_as_go(&rig, first).await?;
    assert_eq!(executor.received(), [first, second]);
    Ok(())
}

#[tokio::test]
async fn dotnets_discard_is_not_a_failure() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().refusal =
        Some(json!({"code": 500, "msg": "block strategy effect：DISCARD_LATER"}));
    let run = rig.trigger(rig.job("job", json!({"blocking": "discard_later"})).await?).await?;
    rig.expect_saying(run, "skipped", "discarded by").await.map(drop)
}

#[tokio::test]
async fn dotnets_result_for_each_admin_counts_once() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    // It says so of any job that it has ever run.
    executor.script().busy = true;
    let child = rig.job("child", json!({})).await?;
    let run = rig.trigger(rig.job("job", json!({"children": ["child"]})).await?).await?;
    rig.watch_for(60).await?;
    for _admin in 0..2 {
        rig.finish(run, 200, "").await?;
    }
    rig.expect(run, "succeeded", "").await?;
    assert_eq!(rig.runs_of(child).await?.len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_java_failure_leads_with_what_the_handler_threw() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let _executors = rig.executors::<1>().await?;
    let thrown = "java.io.IOException: 磁盘已满\n\tat Job.run\nCaused by: Quota";
    let trace = format!(
        "java.lang.reflect.InvocationTargetException\n\tat Method.invoke\nCaused by: {thrown}"
    );
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 500, &trace).await?;
    assert_eq!(rig.run(run).await?["reason"], thrown);
    Ok(())
}
