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
