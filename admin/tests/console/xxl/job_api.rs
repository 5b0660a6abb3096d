//! XXL-JOB 3.5's job API.

use anyhow::Result;
use belfry_trials::database::Engine;
use serde_json::{Value, json};

use super::{Client, assert_has, logged_in};
use crate::rig::{GROUP, Rig, SHARED_TOKEN, TOKEN};

fn job(changes: Value) -> String {
    let mut job = json!({
        "jobGroup": 1, "name": "对账", "author": "Ann", "scheduleType": "FIX_RATE", "scheduleConf": "60",
        "misfireStrategy": "DO_NOTHING", "executorRouteStrategy": "ROUND", "executorHandler": "work",
        "executorBlockStrategy": "COVER_EARLY", "executorTimeout": 0, "executorFailRetryCount": 0, "glueType": "BEAN",
    });
    for (name, value) in changes.as_object().into_iter().flatten() {
        job[name] = value.clone();
    }
    job.to_string()
}

#[tokio::test]
async fn a_groups_token_manages_its_jobs() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let ([executor], client) = (rig.executors::<1>().await?, Client::new(&rig, "")?);
    let call = async |name: &str, body: &str| {
        client.with_token(&format!("/api/{name}"), GROUP, TOKEN, body).await
    };
    let refusal = call("addJob", &job(json!({}))).await?;
    assert!(crate::rig::text(&refusal.body["msg"]).contains("turn on job_api"));
    rig.must(reqwest::Method::PUT, "/groups/billing", json!({"job_api": true})).await?;
    assert_has(&call("addJob", &job(json!({}))).await?.body, json!({"code": 200, "data": "1"}));
    assert_has(
        &rig.get("/jobs/1").await?,
        json!({"name": "对账", "enabled": false, "blocking": "cover_early"}),
    );
    rig.job("next", json!({})).await?;
    rig.edit(1, json!({"children": ["next"], "tags": ["finance"]})).await?;

    call("updateJob", &job(json!({"id": 1, "jobGroup": null, "executorTimeout": 9}))).await?.done();
    call("startJob", r#"{"id": 1}"#).await?.done();
    let changed = json!({"enabled": true, "timeout_seconds": 9, "children": ["billing/next"], "tags": ["finance"]});
    assert_has(&rig.get("/jobs/1").await?, changed);
    call("stopJob", r#"{"id": 1}"#).await?.done();
    assert_eq!(rig.get("/jobs/1").await?["enabled"], false);
    call("triggerJob", r#"{"id": 1, "executorParam": "世界"}"#).await?.done();
    rig.settle().await?;
    assert_eq!(executor.last_trigger()?.executor_params, "世界");
    assert_eq!(rig.runs_of(1).await?[0]["started_by"], "(token of group billing)");
    call("removeJob", r#"{"id": 1}"#).await?.done();
    call("startJob", r#"{"id": 1}"#).await?.refused("there is no job 1");
    call("addJob", &job(json!({"name": ""}))).await?.refused("name: is required");
    Ok(())
}

#[tokio::test]
async fn a_script_takes_an_api_token_and_a_cookie_opens_nothing() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    rig.must(reqwest::Method::PUT, "/groups/billing", json!({"job_api": true})).await?;
    let script = job(json!({"glueType": "GLUE_SHELL", "glueSource": "true"}));
    let add =
        async |app: &str, token: &str| client.with_token("/api/addJob", app, token, &script).await;
    add(GROUP, TOKEN).await?.refused("this needs the permission to edit scripts");
    for (app, token) in [(GROUP, ""), (GROUP, SHARED_TOKEN), ("", TOKEN), ("unknown", TOKEN)] {
        add(app, token).await?.refused("XXL-JOB-ACCESS-TOKEN must be");
    }
    assert_eq!(add("", &rig.api_token).await?.done(), "1");
    Ok(())
}
