//! Nothing works without the right secret.

use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use belfry_admin::access::accounts;
use belfry_admin::base::time::MINUTE;
use belfry_admin::error::Error;
use belfry_common::wire::route::{CALLBACK, DEREGISTER, REGISTER};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;

use crate::rig::{GROUP, Rig, TOKEN, registration, text};

#[tokio::test]
async fn a_groups_token_works_for_that_group_alone() -> Result<()> {
    let rig = Rig::with_settings(Sqlite, |settings| settings.shared_token = None).await?;
    let [executor] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let other = rig.post("/groups", json!({"app": "other"})).await?;
    for token in ["", "wrong", text(&other["token"]), &rig.api_token] {
        for (route, app) in [(REGISTER, GROUP), (REGISTER, "new"), (DEREGISTER, GROUP)] {
            let reply = rig.xxl(route, token, registration(app, &executor.address)).await?;
            assert_eq!(reply["code"], 500, "{route} {app}");
        }
        rig.xxl(CALLBACK, token, json!([{"logId": run, "handleCode": 200}])).await?;
        rig.expect(run, "queued", "").await?;
    }
    rig.must(Method::PUT, "/groups/billing", json!({"token": "a-new-one"})).await?;
    assert_eq!(rig.xxl(CALLBACK, TOKEN, json!([])).await?["code"], 500);
    Ok(())
}

#[tokio::test]
async fn a_result_counts_only_for_an_attempt_that_was_sent() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 200, "").await?;
    rig.finish(run + 1_000, 200, "").await?;
    rig.expect(run, "waiting", "waiting_for_executor").await.map(drop)
}

on_each_database!(sessions_are_throttled_expire_and_end_with_a_new_password);
async fn sessions_are_throttled_expire_and_end_with_a_new_password(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let node = rig.node();
    let password = accounts::ensure_first_user(&node.store, None).await?.context("generated")?;
    assert_eq!(accounts::ensure_first_user(&node.store, None).await?, None);
    let sign_in = async |name, password: &str| {
        accounts::sign_in(node, name, password, Ipv4Addr::LOCALHOST.into()).await
    };
    assert!(matches!(sign_in("nobody", &password).await, Err(Error::Unauthenticated(_))));
    for _ in 0..10 {
        assert!(matches!(sign_in("admin", "").await, Err(Error::Unauthenticated(_))));
    }
    assert!(matches!(sign_in("admin", &password).await, Err(Error::Throttled)));

    rig.clock.advance(MINUTE);
    let session = sign_in(" Admin", &format!("{password}\r\n")).await?;
    assert_eq!(accounts::session_actor(node, &session).await?.name(), "admin");
    let password = accounts::reset_password(&node.store, "admin", 0).await?;
    assert!(accounts::session_actor(node, &session).await.is_err());

    let session = sign_in("admin", &password).await?;
    rig.clock.advance(accounts::SESSION_LIFETIME);
    assert!(accounts::session_actor(node, &session).await.is_err());
    Ok(())
}
