//! Waiting for other schedules. The model test of due times tries the awaited job's edits.

use anyhow::Result;
use belfry_admin::base::time::{DAY, HOUR, MINUTE};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, take};
use crate::rig::{Rig, id};

fn daily(hour: u32, zone: &str) -> Value {
    json!({"type": "cron", "expression": format!("0 0 {hour} * * ?"), "zone": zone})
}

on_each_database!(a_repair_releases_it_and_a_timeout_names_what_is_missing);
async fn a_repair_releases_it_and_a_timeout_names_what_is_missing(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.job("sales", json!({"schedule": daily(1, "UTC"), "params": "sales"})).await?;
    rig.job("refunds", json!({"schedule": daily(10, "Asia/Shanghai"), "params": "refunds"}))
        .await?;
    let wait_for = json!({"jobs": ["sales", "refunds"], "timeout_seconds": 600});
    let fields = json!({"schedule": daily(6, "UTC"), "params": "report", "wait_for": wait_for});
    let report = rig.job("report", fields).await?;
    let night = async || {
        rig.jump(HOUR).await?;
        rig.finish(take(&executor)[0].log_id, 200, "").await?;
        rig.jump(HOUR).await?;
        let refunds = take(&executor)[0].log_id;
        rig.finish(refunds, 500, "").await?;
        rig.jump(4 * HOUR).await?;
        anyhow::Ok((refunds, id(&rig.runs_of(report).await?.pop().unwrap_or_default())?))
    };
    let (refunds, run) = night().await?;
    let waiting = rig.expect_saying(run, "waiting", "billing/refunds of 2027-01-01").await?;
    assert!(!waiting["reason"].to_string().contains("sales"), "{waiting}");
    rig.act(&format!("/runs/{refunds}/again")).await?;
    rig.finish(take(&executor)[0].log_id, 200, "").await?;
    rig.run_for(2).await?;
    assert_eq!(params(&take(&executor)), ["report"]);
    rig.finish(run, 200, "").await?;

    // Yesterday's success does not count for today.
    rig.jump(DAY - 6 * HOUR - 2_000).await?;
    let (_, run) = night().await?;
    rig.jump(10 * MINUTE).await?;
    rig.expect_saying(run, "failed", "600 s for billing/refunds of 2027-01-02").await?;

    // A backfill of the first day asks for that day's runs, and one of the second waits.
    for (day, is_sent) in [("2027-01-01", true), ("2027-01-02", false)] {
        let range = json!({"from": day, "to": day, "repeat_succeeded": true});
        rig.post(&format!("/jobs/{report}/backfills"), range).await?;
        rig.run_for(2).await?;
        let sent = take(&executor);
        assert_eq!(sent.len(), usize::from(is_sent), "{day}");
        for one in sent {
            rig.finish(one.log_id, 200, "").await?;
        }
    }
    let run = id(&rig.runs_of(report).await?.pop().unwrap_or_default())?;
    rig.act(&format!("/runs/{run}/release")).await?;
    assert_eq!(params(&take(&executor)), ["report"]);
    Ok(())
}

#[tokio::test]
async fn a_cycle_is_refused_and_an_awaited_job_stays() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let first = rig.job("a", json!({"schedule": daily(1, "UTC")})).await?;
    rig.job("b", json!({"wait_for": {"jobs": ["a"]}})).await?;
    rig.job("c", json!({"after": {"parents": ["b"]}})).await?;
    for name in ["a", "b", "c", "none"] {
        let (status, reply) = rig.edit(first, json!({"wait_for": {"jobs": [name]}})).await?;
        assert_eq!(status, 422, "{name}: {reply}");
    }
    assert_eq!(rig.call(Method::DELETE, &format!("/jobs/{first}"), Value::Null).await?.0, 409);
    Ok(())
}

on_each_database!(a_night_with_nothing_to_do_is_done_for_waiters_and_backfills);
async fn a_night_with_nothing_to_do_is_done_for_waiters_and_backfills(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.job("load", json!({})).await?;
    let poll = rig.job("poll", json!({"schedule": daily(1, "UTC"), "children": ["load"]})).await?;
    let report = rig
        .trigger(
            rig.job("report", json!({"wait_for": {"jobs": ["load"]}, "params": "report"})).await?,
        )
        .await?;
    rig.expect(report, "waiting", "waiting_for_jobs").await?;
    let (path, night) =
        (format!("/jobs/{poll}/backfills"), json!({"from": "2026-12-31", "to": "2026-12-31"}));
    let backfill = id(&rig.post(&path, night.clone()).await?)?;
    rig.settle().await?;
    rig.finish(take(&executor)[0].log_id, 200, "belfry-skip: no file").await?;
    rig.run_for(2).await?;
    assert_eq!(params(&take(&executor)), ["report"]);
    assert_eq!(rig.call(Method::POST, &path, night).await?.0, 409);
    for _before_and_after_clearing in 0..2 {
        assert_eq!(rig.get(&format!("/backfills/{backfill}")).await?["succeeded"], 1);
        rig.post("/clearings", json!({"job": poll, "keep": 0})).await?;
        rig.clear_all_ordered().await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_job_of_another_group_is_named_only_to_those_who_see_it() -> Result<()> {
    let mut rig = Rig::start(Engine::Sqlite).await?;
    rig.post("/groups", json!({"app": "hr"})).await?;
    rig.job("layoffs", json!({"group": "hr", "schedule": daily(1, "UTC")})).await?;
    let run = rig
        .trigger(rig.job("report", json!({"wait_for": {"jobs": ["hr/layoffs"]}})).await?)
        .await?;
    rig.expect_saying(run, "waiting", "hr/layoffs of").await?;
    let token =
        rig.post("/tokens", json!({"name": "t", "role": "viewer", "groups": ["billing"]})).await?;
    rig.api_token = crate::rig::text(&token["token"]).into();
    assert!(!rig.expect_saying(run, "waiting", "#1 of").await?.to_string().contains("layoffs"));
    Ok(())
}
