//! Triggers for a later time.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, MINUTE};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, take};
use crate::rig::{Rig, each, id, items};

async fn order(rig: &Rig, job: i64, key: &str, at: &str) -> Result<(u16, Value)> {
    let request = rig.request(Method::POST, &format!("/jobs/{job}/trigger"));
    let request = request.header("idempotency-key", key).json(&json!({"at": at, "params": key}));
    let reply = request.send().await?;
    Ok((reply.status().as_u16(), reply.json().await?))
}

on_each_database!(each_fires_once_at_its_time_or_after_an_outage);
async fn each_fires_once_at_its_time_or_after_an_outage(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let (job, half_past) = (rig.job("cancel", json!({})).await?, "2027-01-01T00:30:00Z");
    let mut paths = Vec::new();
    for key in ["late", "paid", "soon", "late"] {
        let (status, trigger) = order(&rig, job, key, half_past).await?;
        assert_eq!(status, 202, "{trigger}");
        paths.push(format!("/triggers/{}", id(&trigger)?));
    }
    assert_eq!(paths[0], paths[3]);
    let at_once = rig
        .request(Method::POST, &format!("/jobs/{job}/trigger"))
        .header("idempotency-key", "late");
    assert_eq!(at_once.json(&json!({"params": "late"})).send().await?.status(), 422);
    assert_eq!(order(&rig, job, "old", "2026-12-31T00:00:00Z").await?.1["field"], "at");
    rig.must(Method::DELETE, &paths[1], Value::Null).await?;
    rig.must(Method::PATCH, &paths[2], json!({"at": "2027-01-01T08:10:00+08:00"})).await?;
    let pending = items(&rig.get(&format!("/jobs/{job}/triggers")).await?);
    assert_eq!(each(&pending, "key"), json!(["soon", "late"]));

    rig.jump(10 * MINUTE - 1).await?;
    assert!(take(&executor).is_empty());
    rig.jump(1).await?;
    let sent = take(&executor);
    assert_eq!(params(&sent), ["soon"]);
    rig.finish(sent[0].log_id, 200, "").await?;
    assert_eq!(rig.call(Method::DELETE, &paths[2], Value::Null).await?.0, 409);

    let rig = rig.restart().await?;
    rig.jump(5 * HOUR).await?;
    assert_eq!(params(&take(&executor)), ["late"]);
    let (status, again) = order(&rig, job, "late", half_past).await?;
    assert_eq!((status, &again["state"]), (202, &json!("fired")), "{again}");
    assert_eq!(each(&rig.runs_of(job).await?, "cause"), json!(["delayed", "delayed"]));
    Ok(())
}

#[tokio::test]
async fn a_job_that_discards_later_runs_loses_no_trigger() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("cancel", json!({"blocking": "discard_later"})).await?;
    for key in ["a", "b", "c"] {
        order(&rig, job, key, "2027-01-01T00:00:01Z").await?;
    }
    for key in ["a", "b", "c"] {
        rig.run_for(2).await?;
        let sent = take(&executor);
        assert_eq!(params(&sent), [key]);
        rig.finish(sent[0].log_id, 200, "").await?;
    }
    Ok(())
}
