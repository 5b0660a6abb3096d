//! The recorded requests of real clients, sent as they were but for the session's secret.

use std::collections::BTreeMap;

use anyhow::Result;
use belfry_admin::access::rights::Rights;
use belfry_admin::access::{Actor, users};
use belfry_trials::database::Engine;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Client, assert_has, exchange};
use crate::rig::{GROUP, Rig};

const RECORDED_SECRET: &str = "abc123";

#[derive(Deserialize)]
struct Line {
    path: String,
    headers: Option<BTreeMap<String, String>>,
    body: String,
    status: u16,
    reply_type: String,
    reply: String,
}

async fn with_tester() -> Result<Rig> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let (node, local) = (rig.node(), Actor::local("test"));
    users::create(node, &local, "tester", Some("test-pass"), Rights::ADMINISTRATOR).await?;
    Ok(rig)
}

/// Each reply must hold the recorded one, apart from its nulls.
async fn replay(rig: &Rig, capture: &str) -> Result<()> {
    let (mut client, mut headers) = (Client::new(rig, "")?, BTreeMap::new());
    for line in capture.lines() {
        let line: Line = serde_json::from_str(line)?;
        headers = line.headers.unwrap_or(headers);
        let secret = client.cookie.split('=').next_back().unwrap_or_default();
        let mut request = client.http.post(format!("{}{}", rig.url, line.path)).body(line.body);
        for (name, value) in &headers {
            request = request.header(name, value.replace(RECORDED_SECRET, secret));
        }
        let reply = exchange(request).await?;
        assert_eq!((reply.status, reply.header("content-type")), (line.status, &*line.reply_type));
        let mut wanted: serde_json::Map<_, _> = serde_json::from_str(&line.reply)?;
        wanted.retain(|_, value| !value.is_null());
        assert_has(&reply.body, Value::Object(wanted));
        if client.cookie.is_empty() {
            client.keep_cookie(&reply);
        }
        rig.settle().await?;
    }
    Ok(())
}

#[tokio::test]
async fn xxl_admin_sh() -> Result<()> {
    let rig = with_tester().await?;
    let [executor] = rig.executors().await?;
    let first = rig.job("demo job", json!({"enabled": false})).await?;
    replay(&rig, include_str!("../../data/xxl-job-clients/console-xxl-admin-sh-0.1.1.jsonl"))
        .await?;

    let job = |name, expression| {
        json!({"name": name, "owner": "me", "enabled": false, "routing": "first", "misfire": "skip",
               "task": {"name": "demo"}, "schedule": {"expression": expression}})
    };
    assert_has(&rig.get(&format!("/jobs/{first}")).await?, job("demo job", "0 0 2 * * ?"));
    assert_has(&rig.get("/jobs/2").await?, job("demo job #2", "0 0 1 * * ?"));
    assert_eq!(executor.last_trigger()?.executor_handler, "demo");
    Ok(())
}

#[tokio::test]
async fn python_xxl_job_helper() -> Result<()> {
    let rig = with_tester().await?;
    let [executor] = rig.executors().await?;
    rig.must(reqwest::Method::PUT, &format!("/groups/{GROUP}"), json!({"title": "A Demo"})).await?;
    let job = rig.job("demo job", json!({"enabled": false})).await?;
    let capture =
        include_str!("../../data/xxl-job-clients/console-python-xxl-job-helper-0.1.4.jsonl");
    replay(&rig, capture).await?;

    assert_eq!(executor.last_trigger()?.executor_params, r#"{"a": 1}"#);
    let started = json!({"enabled": true, "owner": "me", "next_due_at": "2030-01-01T01:00:00Z"});
    assert_has(&rig.get(&format!("/jobs/{job}")).await?, started);
    Ok(())
}
