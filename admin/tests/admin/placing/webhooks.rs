//! A job's secret URL.

use std::sync::Arc;

use anyhow::Result;
use belfry_admin::base::clock::ManualClock;
use belfry_admin::base::time::{HOUR, MINUTE};
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, take};
use crate::rig::{GROUP, Rig, text};

async fn post(
    rig: &Rig,
    url: &Value,
    headers: &[(&str, &str)],
    body: &str,
) -> Result<(u16, Value)> {
    let request = rig.http.post(text(url)).body(body.to_owned());
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let reply = request.send().await?;
    Ok((reply.status().as_u16(), reply.json().await.unwrap_or_default()))
}

on_each_database!(a_signed_delivery_starts_one_run_however_often_it_comes);
async fn a_signed_delivery_starts_one_run_however_often_it_comes(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("deploy", json!({"params": "${belfry.event}"})).await?;
    // The test values in GitHub's "Validating webhook deliveries".
    let signed = json!({"signature": "github", "secret": "It's a Secret to Everybody"});
    let tag = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    let path = format!("/jobs/{job}/webhook");
    let url = &rig.must(Method::PUT, &path, signed).await?["url"];
    let headers = [("x-hub-signature-256", tag), ("x-github-delivery", "1")];
    assert_eq!(post(&rig, url, &headers, "Hello!").await?.0, 403);
    assert_eq!(post(&rig, url, &[], "Hello, World!").await?.0, 403);
    let deliver = || post(&rig, url, &headers, "Hello, World!");
    let (first, second) = tokio::try_join!(deliver(), deliver())?;
    assert_eq!((first.0, &first), (202, &second));
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), ["Hello, World!"]);

    let (dump, token) =
        (rig.database.dump().await?, text(url).rsplit('/').next().unwrap_or_default());
    assert!(!dump.contains(token) && !dump.contains("Secret to Everybody"));
    assert_eq!(rig.get(&path).await?["url"], Value::Null);
    Ok(())
}

#[tokio::test]
async fn its_body_stays_text_within_limits_and_its_url_can_be_rotated() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    rig.must(Method::PUT, "/groups/billing/secrets/key", json!({"value": "hunter2"})).await?;
    let job = rig.job("deploy", json!({"params": "${belfry.event}"})).await?;
    let path = format!("/jobs/{job}/webhook");
    let url = &rig.must(Method::PUT, &path, json!({"per_minute": 2})).await?["url"];
    let body = "${belfry.secret.key} $${belfry.run_id} 订单";
    assert_eq!(post(&rig, url, &[], &"x".repeat(65 << 10)).await?.0, 413);
    for status in [202, 202, 429] {
        assert_eq!(post(&rig, url, &[], body).await?.0, status);
    }
    rig.settle().await?;
    assert_eq!(params(&take(&executor)), [body; 2]);

    rig.clock.advance(MINUTE);
    let new = &rig.post(&format!("{path}/rotate"), json!({"overlap_hours": 1})).await?["url"];
    assert_eq!(post(&rig, url, &[], "").await?.0, 202);
    rig.clock.advance(HOUR);
    assert_eq!(post(&rig, url, &[], "").await?.0, 404);
    rig.post("/groups", json!({"app": "other"})).await?;
    assert_eq!(rig.edit(job, json!({"group": "other"})).await?.0, 200);
    assert_eq!(post(&rig, new, &[], "").await?.0, 202);
    rig.must(Method::DELETE, &path, Value::Null).await?;
    assert_eq!(post(&rig, new, &[], "").await?.0, 404);
    Ok(())
}

#[tokio::test]
async fn a_standard_delivery_counts_once_and_only_while_it_is_fresh() -> Result<()> {
    // The test values of the Standard Webhooks libraries.
    let clock = Arc::new(ManualClock::new(1_614_265_330_000));
    let rig = Rig::on(Arc::new(Database::fresh(Engine::Sqlite).await?), clock, |_| {}).await?;
    let signed =
        json!({"signature": "standard", "secret": "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"});
    let headers = [
        ("webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek"),
        ("webhook-timestamp", "1614265330"),
        ("webhook-signature", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="),
    ];
    rig.post("/groups", json!({"app": GROUP})).await?;
    let job = rig.job("deploy", json!({})).await?;
    let url = &rig.must(Method::PUT, &format!("/jobs/{job}/webhook"), signed).await?["url"];
    for (wait, status) in [(0, 202), (MINUTE, 202), (5 * MINUTE, 403)] {
        rig.clock.advance(wait);
        assert_eq!(post(&rig, url, &headers, r#"{"test": 2432232314}"#).await?.0, status);
    }
    assert_eq!(rig.runs_of(job).await?.len(), 1);
    Ok(())
}
