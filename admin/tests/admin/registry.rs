//! Executors joining, leaving and falling silent.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_admin::executors::sweeper::RegistrySweeper;
use belfry_common::wire::route::{DEREGISTER, REGISTER};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, SHARED_TOKEN, TOKEN, each, items, registration, text};

async fn listed(rig: &Rig, app: &str) -> Result<Value> {
    let group = rig.get(&format!("/groups/{app}")).await?;
    Ok(each(group["executors"].as_array().map_or(&[], Vec::as_slice), "address"))
}

async fn listen_for(rig: &Rig, sweeper: &mut RegistrySweeper, seconds: i64) -> Result<()> {
    for _ in 0..seconds / 5 {
        rig.clock.advance(5 * SECOND);
        sweeper.pass(rig.node()).await?;
    }
    Ok(())
}

on_each_database!(joining_and_leaving_take_effect_at_once_and_spare_runs_in_flight);
async fn joining_and_leaving_take_effect_at_once_and_spare_runs_in_flight(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [first, second] = rig.executors().await?;
    let job = rig.job("job", json!({"routing": "first"})).await?;
    let before = rig.trigger(job).await?;
    rig.xxl(&format!("/xxl-job-admin{DEREGISTER}"), TOKEN, registration(GROUP, &first.address))
        .await?;
    let after = rig.trigger(job).await?;
    assert_eq!((first.received(), second.received()), (vec![before], vec![after]));
    rig.finish(before, 200, "").await?;
    rig.expect(before, "succeeded", "").await.map(drop)
}

on_each_database!(ninety_seconds_of_silence_remove_an_executor_if_an_admin_was_listening);
async fn ninety_seconds_of_silence_remove_an_executor_if_an_admin_was_listening(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [silent, beating] = rig.executors().await?;
    let mut sweeper = RegistrySweeper::default();
    sweeper.pass(rig.node()).await?;
    rig.clock.advance(HOUR);
    sweeper.pass(rig.node()).await?;
    listen_for(&rig, &mut sweeper, 85).await?;
    assert_eq!(listed(&rig, GROUP).await?, json!([silent.address, beating.address]));
    rig.xxl(REGISTER, TOKEN, registration(GROUP, &beating.address)).await?;
    listen_for(&rig, &mut sweeper, 5).await?;
    assert_eq!(listed(&rig, GROUP).await?, json!([beating.address]));
    Ok(())
}

on_each_database!(a_hand_entered_list_keeps_its_order_and_ignores_registrations_and_silence);
async fn a_hand_entered_list_keeps_its_order_and_ignores_registrations_and_silence(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [registered, low, high] = rig.executors().await?;
    let entered = json!([high.address, low.crash().await?]);
    rig.must(Method::PUT, "/groups/billing", json!({"addresses": entered})).await?;
    assert_eq!(
        rig.xxl(REGISTER, TOKEN, registration(GROUP, &registered.address)).await?["code"],
        200
    );
    rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &high.address)).await?;
    listen_for(&rig, &mut RegistrySweeper::default(), 120).await?;
    assert_eq!(listed(&rig, GROUP).await?, entered);

    let run = rig.trigger(rig.job("job", json!({"routing": "first"})).await?).await?;
    assert_eq!((high.received(), high.script().last_token.as_str()), (vec![run], TOKEN));
    Ok(())
}

#[tokio::test]
async fn the_shared_token_creates_the_group_and_is_used_to_call_back() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = FakeExecutor::start().await?;
    rig.xxl(REGISTER, SHARED_TOKEN, registration("报表", &executor.address)).await?;
    assert_eq!(listed(&rig, "报表").await?, json!([executor.address]));
    rig.trigger(rig.job("job", json!({"group": "报表"})).await?).await?;
    assert_eq!(executor.script().last_token, SHARED_TOKEN);
    Ok(())
}

#[tokio::test]
async fn a_bad_registration_is_told_why_and_creates_nothing() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    for (body, cause) in [
        (registration("new", "worker:9999"), "registryValue"),
        (registration("a/b", "http://127.0.0.1:9/"), "registryKey"),
        (json!({"registryKey": "new"}), "registryGroup"),
        (json!("text"), "body"),
    ] {
        let reply = rig.xxl(REGISTER, SHARED_TOKEN, body).await?;
        assert!(reply["code"] == 500 && text(&reply["msg"]).contains(cause), "{reply}");
    }
    assert_eq!(each(&items(&rig.get("/groups").await?), "app"), json!([GROUP]));
    Ok(())
}

on_each_database!(a_search_names_an_executor_that_has_left_until_it_is_back);
async fn a_search_names_an_executor_that_has_left_until_it_is_back(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    for (route, is_named) in [(DEREGISTER, true), (REGISTER, false), (DEREGISTER, true)] {
        rig.xxl(route, TOKEN, registration(GROUP, &executor.address)).await?;
        let unreached = rig.get("/logs/search?q=x").await?["unreached"].to_string();
        assert_eq!(unreached.contains(&executor.address), is_named, "{unreached}");
    }
    Ok(())
}
