//! Running past due times.

use std::time::Duration;

use anyhow::{Context, Result};
use belfry_admin::backfills::duty;
use belfry_admin::base::time::{DAY, SECOND};
use belfry_admin::runs::run::{Cause, Run};
use belfry_admin::runs::transaction::RunTransaction;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::{on_each_database, on_each_server};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Office, assert_holds, cron};
use crate::rig::{each, every, items};

on_each_database!(only_what_has_not_succeeded_runs_in_order_and_within_the_limit);
async fn only_what_has_not_succeeded_runs_in_order_and_within_the_limit(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    office.post("/calendars", json!({"name": "week"})).await?;
    let fields = json!({"schedule": cron("0 0 9 * * ?", "Asia/Shanghai"), "calendar": {"name": "week"}, "params": "${belfry.due_at:%d}"});
    let job = office.job("daily", fields).await?;
    office.work_until("2027-01-04T12:00Z").await?;
    office.jump_to("2027-01-05T01:00Z").await?;
    office.work(&[job]).await?;

    let plan_path = format!("/jobs/{job}/due-times?from=2026-12-30&to=2027-01-31");
    let plan = office.get(&plan_path).await?;
    assert_eq!(
        each(&items(&plan), "state"),
        json!([null, null, "succeeded", "succeeded", "failed"])
    );
    assert_eq!((&plan["to_run"], &plan["skipped_by_calendar"]), (&json!(3), &json!(2)));
    let (path, request) = (
        format!("/jobs/{job}/backfills"),
        json!({"from": "2026-12-30", "to": "2027-01-31", "concurrency": 2}),
    );
    office.post(&path, request.clone()).await?;
    office.settle().await?;
    assert_holds(office.refusal(&path, request.clone()).await?, "still under way");
    let progress = office.get("/backfills/1").await?;
    assert_eq!((&progress["running"], &progress["not_started"]), (&json!(2), &json!(1)));

    let office = office.restart().await?;
    office.work(&[]).await?;
    let runs = &office.runs_of(job).await?[4..];
    assert_eq!(
        (each(runs, "params"), each(runs, "backfill_id")),
        (json!(["30", "31", "05"]), json!([1, 1, 1]))
    );
    let done = &items(&office.get(&path).await?)[0];
    assert_eq!((&done["state"], &done["succeeded"]), (&json!("finished"), &json!(3)));
    assert_eq!(
        each(&items(&office.get("/backfills/1/due-times").await?), "run_id"),
        each(runs, "id")
    );
    assert_holds(office.refusal(&path, request).await?, "has succeeded");

    office.clock.advance(40 * DAY);
    office.prune_all().await?;
    assert_eq!(office.call(Method::GET, "/backfills/1", Value::Null).await?.0, 404);
    Ok(())
}

#[tokio::test]
async fn a_place_is_free_when_its_whole_flow_has_ended_and_a_cancel_starts_no_more() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let child = office.job("child", json!({})).await?;
    let job =
        office.job("hourly", json!({"schedule": every(3_600), "children": ["child"]})).await?;
    let path = format!("/jobs/{job}/backfills");
    office.post(&path, json!({"from": "2026-12-31", "to": "2026-12-31"})).await?;
    office.settle().await?;
    office.finish(1, 200, "").await?;
    office.run_for(2).await?;
    assert_eq!(each(&office.runs_of(child).await?, "due_at"), json!(["2026-12-31T00:00:00Z"]));
    office.act("/backfills/1/cancel").await?;
    office.work(&[]).await?;
    let stopped = office.get("/backfills/1").await?;
    assert_eq!(
        (&stopped["reason"], &stopped["not_started"]),
        (&json!("cancelled by token ann"), &json!(23))
    );

    office
        .post(&path, json!({"from": "2026-12-31", "to": "2026-12-31", "with_followers": false}))
        .await?;
    assert_eq!((office.work(&[]).await?.len(), office.runs_of(child).await?.len()), (23, 1));
    let range = json!({"from": "2026-12-31", "to": "2026-12-31"});
    assert_holds(
        office.refusal(&format!("/jobs/{child}/backfills"), range).await?,
        "no fixed due times",
    );
    Ok(())
}

#[tokio::test]
async fn it_waits_for_a_run_that_it_would_cover() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job =
        office.job("hourly", json!({"schedule": every(3_600), "blocking": "cover_early"})).await?;
    let (path, mut request) =
        (format!("/jobs/{job}/backfills"), json!({"from": "2026-12-31 22:00", "to": "2026-12-31"}));
    office.trigger(job).await?;
    office.post(&path, request.clone()).await?;
    office.jump(SECOND).await?;
    assert_eq!(office.runs_of(job).await?.len(), 1);
    assert_eq!(office.work(&[]).await?.len(), 3);
    request["concurrency"] = 2.into();
    assert_holds(office.refusal(&path, request).await?, "must be 1");
    Ok(())
}

#[tokio::test]
async fn ten_thousand_due_times_run_and_one_more_is_refused() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("minutely", json!({"schedule": cron("0 * * * * ?", "UTC")})).await?;
    let (path, to) = (format!("/jobs/{job}/backfills"), "2026-12-07 22:39");
    assert_holds(
        office.refusal(&path, json!({"from": "2026-11-30 23:59", "to": to})).await?,
        "more than 10000",
    );
    office.post(&path, json!({"from": "2026-12-01", "to": to, "concurrency": 100})).await?;
    assert_eq!(office.work(&[]).await?.len(), 10_000);
    let done = office.get("/backfills/1").await?;
    assert_eq!((&done["state"], &done["succeeded"]), (&json!("finished"), &json!(10_000)));
    Ok(())
}

on_each_database!(a_time_has_succeeded_only_with_its_followers_and_none_runs_twice);
async fn a_time_has_succeeded_only_with_its_followers_and_none_runs_twice(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    let day = "${belfry.due_at:%d}";
    let child = office.job("child", json!({"blocking": "discard_later", "params": day})).await?;
    // Its spread takes it past midnight.
    let fields = json!({"schedule": cron("59 59 23 * * ?", "UTC"), "spread_seconds": 1_800, "children": ["child"], "params": day});
    let root = office.job("root", fields).await?;
    let (path, range) =
        (format!("/jobs/{root}/backfills"), json!({"from": "2026-12-01", "to": "2026-12-03"}));
    let at_once = json!({"from": "2026-12-01", "to": "2026-12-03", "concurrency": 2});
    assert_holds(office.refusal(&path, at_once).await?, "one that follows it would discard");
    let work = async |failing: &[i64]| {
        let sent = office.work(failing).await?.into_iter();
        anyhow::Ok(sent.map(|one| (i64::from(one.job_id), one.executor_params)).collect::<Vec<_>>())
    };
    let tally = async |id: i64| {
        let backfill = office.get(&format!("/backfills/{id}")).await?;
        anyhow::Ok(json!([backfill["state"], backfill["succeeded"], backfill["failed"]]))
    };

    office.post(&path, range.clone()).await?;
    let days = ["01", "02", "03"].map(String::from);
    assert_eq!(
        work(&[child]).await?,
        days.clone().map(|day| [(root, day.clone()), (child, day)]).concat()
    );
    assert_eq!(tally(1).await?, json!(["finished", 0, 3]));

    let last_flow = &items(&office.get("/backfills/1/due-times").await?)[2]["run_id"];
    office.post(&path, range.clone()).await?;
    office.post(&format!("/flows/{last_flow}/resume"), Value::Null).await?;
    office.edit(child, json!({"blocking": "serial"})).await?;
    let mut repeated = work(&[]).await?;
    repeated.sort();
    assert_eq!(repeated, days.map(|day| (child, day)));
    assert_eq!(tally(2).await?, json!(["finished", 3, 0]));
    assert_holds(office.refusal(&path, range).await?, "has succeeded");

    let range = json!({"from": "2026-12-09", "to": "2026-12-09"});
    for failing in [root, 0] {
        office.post(&path, range.clone()).await?;
        work(&[failing]).await?;
    }
    let overtaken = &items(&office.get("/backfills/3/due-times").await?)[0]["run_id"];
    assert_holds(
        office.refusal(&format!("/flows/{overtaken}/resume"), Value::Null).await?,
        "has been run again",
    );
    Ok(())
}

#[tokio::test]
async fn across_a_pause_a_fixed_rate_lacks_only_the_gap() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("hourly", json!({"schedule": every(3_600)})).await?;
    office.work_until("2027-01-01T02:10Z").await?;
    office.act(&format!("/jobs/{job}/pause")).await?;
    office.jump_to("2027-01-01T03:30Z").await?;
    office.act(&format!("/jobs/{job}/resume")).await?;
    office.work_until("2027-01-01T05:40Z").await?;
    let slots = items(
        &office.get(&format!("/jobs/{job}/due-times?from=2027-01-01 01:00&to=2027-01-01")).await?,
    );
    let times =
        ["01:00", "02:00", "03:00", "04:30", "05:30"].map(|time| format!("2027-01-01T{time}:00Z"));
    assert_eq!(each(&slots, "due_at"), json!(times));
    assert_eq!(
        each(&slots, "state"),
        json!(["succeeded", "succeeded", null, "succeeded", "succeeded"])
    );
    Ok(())
}

on_each_server!(it_waits_for_a_run_that_begins_while_it_waits_for_the_job);
async fn it_waits_for_a_run_that_begins_while_it_waits_for_the_job(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let job =
        office.job("hourly", json!({"schedule": every(3_600), "blocking": "cover_early"})).await?;
    let range = json!({"from": "2026-12-31 23:00", "to": "2026-12-31"});
    office.post(&format!("/jobs/{job}/backfills"), range).await?;
    let (node, now) = (office.node(), office.node().now());
    let mut transaction = RunTransaction::lock(node, &[job]).await?;
    let held = transaction.locked_job(job).context("the job")?.job.clone();
    transaction.add(vec![Run::new(&held, Cause::Manual, now, now)]).await?;
    let mut pass = std::pin::pin!(duty::pass(node));
    let is_blocked = tokio::time::timeout(Duration::from_millis(300), &mut pass).await.is_err();
    assert!(is_blocked);
    transaction.commit().await?;
    pass.await?;
    assert_eq!(each(&office.runs_of(job).await?, "cause"), json!(["manual"]));
    Ok(())
}
