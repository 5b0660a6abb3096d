//! Alarms for what did not happen.

use anyhow::Result;
use belfry_admin::alarms::duties::heartbeat::Heartbeat;
use belfry_admin::base::Secret;
use belfry_admin::base::time::{HOUR, MINUTE, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::receiver::Receiver;
use serde_json::json;

use super::Watch;
use crate::rig::{Rig, each, every, text};

on_each_database!(a_deadline_alarm_fires_for_a_job_that_never_started);
async fn a_deadline_alarm_fires_for_a_job_that_never_started(engine: Engine) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let [executor] = watch.executors().await?;
    let report = watch.job("report", json!({"alarm": {"deadline_seconds": 600}})).await?;
    watch.job("extract", json!({"schedule": every(3_600), "children": ["report"]})).await?;
    watch.pass(HOUR).await?;
    executor.script().busy = true;
    watch.pass(599 * SECOND).await?;
    assert_eq!(watch.events(), json!([]));
    watch.pass(SECOND).await?;
    assert_eq!(
        each(&watch.messages(), "title"),
        json!(["billing/report has not succeeded in time"])
    );
    assert!(
        text(&watch.latest()?["text"]).contains("within 600 s of the due time; it has not started")
    );
    assert!(watch.runs_of(report).await?.is_empty());

    for _ in ["extract", "report"] {
        watch.finish(executor.last_trigger()?.log_id, 200, "").await?;
    }
    watch.pass(SECOND).await?;
    assert_eq!(watch.events(), json!(["opened", "recovered"]));
    Ok(())
}

#[tokio::test]
async fn a_run_that_waits_behind_another_is_overdue_and_one_in_time_is_not() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let [executor] = watch.executors().await?;
    let job = watch.job("job", json!({"max_concurrent": 1, "alarm": {"deadline_seconds": 60, "expected_seconds": 600}})).await?;
    watch.outcome(job, "").await?;
    watch.pass(HOUR).await?;
    assert_eq!(watch.events(), json!([]));

    executor.script().busy = true;
    watch.trigger(job).await?;
    watch.trigger(job).await?;
    watch.pass(MINUTE).await?;
    assert_eq!(watch.events(), json!(["opened"]));
    assert!(text(&watch.open_incidents().await?[0]["reason"]).contains("it has not started"));
    Ok(())
}

#[tokio::test]
async fn a_run_that_takes_longer_than_expected_is_told_of_and_goes_on() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executor = watch.native_executor().await?;
    let run =
        watch.trigger(watch.job("job", json!({"alarm": {"expected_seconds": 120}})).await?).await?;
    watch.watch_for(115).await?;
    watch.pass(SECOND).await?;
    assert_eq!(watch.events(), json!([]));
    watch.pass(10 * SECOND).await?;
    watch.expect(run, "running", "").await?;
    watch.finish(run, 200, "").await?;
    watch.pass(SECOND).await?;
    let titles = ["billing/job is running longer than expected", "Recovered: billing/job"];
    assert_eq!(each(&watch.messages(), "title"), json!(titles));
    Ok(())
}

#[tokio::test]
async fn a_missed_due_time_is_told_once_unless_the_job_opts_out() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let fields = |alarm| json!({"schedule": every(86_400), "misfire": "skip", "alarm": alarm});
    let job = watch.job("job", fields(json!({}))).await?;
    watch.job("careless", fields(json!({"ignore_missed": true}))).await?;
    watch.pass(25 * HOUR).await?;
    watch.pass(2 * HOUR).await?;
    watch.outcome(job, "").await?;
    assert_eq!(each(&watch.messages(), "title"), json!(["billing/job missed a due time"]));
    assert!(watch.open_incidents().await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn the_heartbeat_calls_its_monitor_and_soon_again_after_a_failure() -> Result<()> {
    let monitor = Receiver::start().await?;
    let heartbeat = Some((Secret(format!("{}/ping/abc", monitor.url())), MINUTE));
    let rig = Rig::with_settings(Sqlite, |settings| settings.heartbeat = heartbeat).await?;
    let mut heartbeat = Heartbeat::default();
    assert_eq!(heartbeat.pass(rig.node()).await?, MINUTE);
    monitor.reply_with(503, "");
    assert_eq!(heartbeat.pass(rig.node()).await?, 10 * SECOND);
    let calls: Vec<_> = monitor
        .requests()
        .iter()
        .map(|call| format!("{} {}", call.method, call.path_and_query))
        .collect();
    assert_eq!(calls, ["GET /ping/abc"; 2]);

    rig.node().store.close().await;
    assert!(heartbeat.pass(rig.node()).await.is_err());
    assert_eq!(monitor.requests().len(), 2, "an admin without its database is not alive");
    Ok(())
}
