//! Pools: who gets a slot, and when it is free again.

use anyhow::Result;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, refused_field, take};
use crate::rig::Rig;

async fn start(rig: &Rig, name: &str, pools: Value, priority: i32) -> Result<i64> {
    rig.trigger(rig.job(name, json!({"pools": pools, "priority": priority, "params": name})).await?)
        .await
}

on_each_database!(slots_go_by_priority_and_age_and_survive_a_restart);
async fn slots_go_by_priority_and_age_and_survive_a_restart(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.post("/pools", json!({"name": "Warehouse", "slots": 2})).await?;
    rig.post("/pools", json!({"name": "mail", "slots": 1})).await?;
    let mut runs = Vec::new();
    for (name, priority) in [("a", 0), ("b", 0), ("c", 0), ("d", 0), ("urgent", 5)] {
        runs.push(start(&rig, name, json!(["warehouse"]), priority).await?);
    }
    let both = start(&rig, "both", json!(["warehouse", "mail"]), -1).await?;
    let mail = start(&rig, "mail", json!(["mail"]), -2).await?;
    assert_eq!(params(&take(&executor)), ["a", "b", "mail"]);
    let waiting = rig.expect(runs[2], "waiting", "waiting_for_pools").await?;
    assert_eq!(waiting["waits_behind"][0]["job"], "billing/a");

    let rig = rig.restart().await?;
    let pool = rig.get("/pools/warehouse").await?;
    assert_eq!((&pool["held"], &pool["waiting"]), (&json!(2), &json!(4)));
    assert_eq!(pool["waiters"][0]["job"], "billing/urgent");
    rig.finish(runs[0], 500, "").await?;
    assert_eq!(params(&take(&executor)), ["urgent"]);
    rig.act(&format!("/runs/{}/kill", runs[2])).await?;
    rig.finish(runs[1], 200, "").await?;
    rig.finish(runs[4], 200, "").await?;
    assert_eq!(params(&take(&executor)), ["d"]);
    rig.finish(mail, 200, "").await?;
    assert_eq!(params(&take(&executor)), ["both"]);
    rig.finish(both, 200, "").await?;
    rig.finish(runs[3], 200, "").await?;
    assert_eq!(rig.get("/pools/warehouse").await?["held"], 0);
    Ok(())
}

#[tokio::test]
async fn a_pool_is_for_its_groups_and_stays_while_it_is_used() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    rig.post("/groups", json!({"app": "other"})).await?;
    rig.post("/pools", json!({"name": "theirs", "slots": 1, "groups": ["other"]})).await?;
    for pool in ["theirs", "none"] {
        assert_eq!(refused_field(&rig, json!({"pools": [pool]})).await?, "pools");
    }
    rig.post("/pools", json!({"name": "closed", "slots": 0})).await?;
    start(&rig, "a", json!(["closed"]), 0).await?;
    assert!(take(&executor).is_empty());
    assert_eq!(rig.call(Method::DELETE, "/pools/closed", Value::Null).await?.0, 409);
    rig.must(Method::PUT, "/pools/closed", json!({"slots": 1})).await?;
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), ["a"]);
    Ok(())
}

on_each_database!(a_serial_jobs_backlog_takes_one_slot);
async fn a_serial_jobs_backlog_takes_one_slot(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.post("/pools", json!({"name": "two", "slots": 0})).await?;
    let job = rig.job("hog", json!({"pools": ["two"], "params": "hog"})).await?;
    let (first, second, _) =
        (rig.trigger(job).await?, rig.trigger(job).await?, rig.trigger(job).await?);
    start(&rig, "other", json!(["two"]), 0).await?;
    rig.must(Method::PUT, "/pools/two", json!({"slots": 2})).await?;
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), ["hog", "other"]);
    rig.finish(first, 200, "").await?;
    assert_eq!(executor.received(), [second]);
    Ok(())
}

on_each_database!(a_waiting_run_follows_an_edit_of_its_pools_and_priority);
async fn a_waiting_run_follows_an_edit_of_its_pools_and_priority(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.post("/pools", json!({"name": "closed", "slots": 0})).await?;
    for name in ["a", "b", "c"] {
        start(&rig, name, json!(["closed"]), 0).await?;
    }
    rig.edit(2, json!({"pools": []})).await?;
    rig.edit(3, json!({"priority": 1})).await?;
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), ["b"]);
    rig.must(Method::PUT, "/pools/closed", json!({"slots": 1})).await?;
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), ["c"]);
    Ok(())
}
