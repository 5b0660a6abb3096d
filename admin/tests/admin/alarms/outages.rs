//! A group without executors is one incident.

use anyhow::Result;
use belfry_admin::alarms::duties::outages::WAIT_LIMIT;
use belfry_admin::alarms::incident::SETTLING;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use serde_json::json;

use super::Watch;
use crate::rig::{each, every, items, text};

on_each_database!(three_hundred_jobs_on_a_group_that_died_give_one_message);
async fn three_hundred_jobs_on_a_group_that_died_give_one_message(engine: Engine) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let [first, second] = watch.executors().await?;
    for number in 0..300 {
        // Some are running when it dies, and the rest come due afterwards.
        let fields =
            json!({"schedule": every(120 + number % 3 * 20), "alarm": {"deadline_seconds": 100}});
        watch.job(&format!("job {number}"), fields).await?;
    }
    watch.pass(120 * SECOND).await?;
    first.crash().await?;
    second.crash().await?;
    for _ in 0..20 {
        watch.pass(10 * SECOND).await?;
    }
    assert_eq!(each(&watch.messages(), "title"), json!(["Group billing has no executor"]));
    assert!(
        text(&watch.latest()?["incident"]["reason"])
            .contains("no executor in group billing answers")
    );
    let incidents = items(&watch.get("/incidents").await?);
    assert_eq!(
        (each(&incidents, "kind"), each(&incidents, "affected_jobs")),
        (json!(["no_executors"]), json!([300]))
    );
    Ok(())
}

#[tokio::test]
async fn an_idle_group_is_missed_after_a_minute_and_its_return_is_told() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    watch.post("/groups", json!({"app": "unused"})).await?;
    let job = watch.job("nightly", json!({"schedule": every(86_400)})).await?;
    watch.pass(SECOND).await?;
    watch.pass(WAIT_LIMIT - SECOND).await?;
    assert_eq!(watch.events(), json!([]), "a deploy may take that long");
    watch.pass(SECOND).await?;
    watch.trigger(job).await?;
    watch.watch_for(35).await?;
    watch.pass(SECOND).await?;

    let _executors = watch.executors::<1>().await?;
    watch.pass(SECOND).await?;
    assert_eq!(each(&watch.open_incidents().await?, "state"), json!(["recovering"]));
    watch.pass(SETTLING).await?;
    assert_eq!(watch.events(), json!(["opened", "recovered"]));
    assert_eq!(watch.latest()?["unrecovered_jobs"], json!(["billing/nightly"]));

    watch.pass(HOUR).await?;
    let reminder = watch.latest()?;
    assert_eq!(
        json!([reminder["event"], reminder["incident"]["job"]]),
        json!(["reminder", "billing/nightly"])
    );

    watch.outcome(job, "its own fault").await?;
    assert_eq!(watch.latest()?["title"], "billing/nightly failed");
    Ok(())
}

#[tokio::test]
async fn a_jobs_own_failure_is_told_though_its_executor_has_left_since() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let [executor] = watch.executors().await?;
    watch.complete(watch.job("payroll", json!({})).await?, "disk full").await?;
    executor.crash().await?;
    watch.pass(SECOND).await?;
    assert_eq!(each(&watch.messages(), "title"), json!(["billing/payroll failed"]));
    Ok(())
}

#[tokio::test]
async fn the_runs_that_a_restarted_executor_lost_are_one_incident() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _forgetful = watch.executors::<1>().await?;
    for number in 0..30 {
        watch.trigger(watch.job(&format!("job {number}"), json!({})).await?).await?;
    }
    watch.watch_for(180).await?;
    for time in [SECOND, SECOND, SETTLING] {
        watch.pass(time).await?;
    }
    assert_eq!(
        each(&watch.messages(), "title"),
        json!([
            "An executor of group billing lost its runs",
            "Group billing is back; jobs that have not succeeded since: 30"
        ])
    );
    let closed = items(&watch.get("/incidents?state=closed").await?);
    assert_eq!(each(&closed, "kind"), json!(["runs_lost"]));
    assert_eq!(watch.open_incidents().await?.len(), 30, "each is left to be reminded of");
    Ok(())
}
