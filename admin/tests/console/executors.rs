//! Load, rotation, and changing a group's token.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_admin::executors::sweeper::RegistrySweeper;
use belfry_common::wire::route::{CALLBACK, DEREGISTER, REGISTER};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::json;

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, TOKEN, id, registration};
use crate::visitor::{signed_in, signed_in_on};

const ROTATION: &str = "/groups/billing/rotation";
const ROTATE: &str = "/groups/billing/token";
const NEW: &str = "the-new-token";

async fn is_accepted(rig: &Rig, token: &str) -> Result<bool> {
    Ok(rig.xxl(CALLBACK, token, json!([])).await?["code"] == 200)
}

on_each_database!(an_executor_out_of_rotation_gets_only_what_is_sent_to_it_by_name);
async fn an_executor_out_of_rotation_gets_only_what_is_sent_to_it_by_name(
    engine: Engine,
) -> Result<()> {
    let (rig, mut user) = signed_in_on(engine).await?;
    let [first, second] = rig.executors().await?;
    let job = rig.job("job", json!({"routing": "first"})).await?;
    let (held, behind) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.run_for(1).await?;
    user.post(ROTATION, &[("out", &first.address)]).await?;
    user.get("/groups").await?.shows(200, &["Out of rotation", "1 running · 1 queued", "Idle"]);
    assert_eq!(rig.get("/groups/billing").await?["executors"][0]["in_rotation"], false);

    // It stays out through a restart.
    rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &first.address)).await?;
    user.get("/groups").await?.shows(200, &["stays out of rotation"]);
    rig.xxl(REGISTER, TOKEN, registration(GROUP, &first.address)).await?;
    let routed = rig.trigger(job).await?;
    let broadcast = rig.trigger(rig.job("all", json!({"routing": "broadcast"})).await?).await?;
    assert_eq!(second.last_trigger()?.broadcast_total, 1);
    let named = id(&rig.post("/jobs/1/trigger", json!({"executor": first.address})).await?)?;
    rig.finish(held, 200, "").await?;
    rig.expect(held, "succeeded", "").await?;
    assert_eq!(
        (first.received(), second.received()),
        (vec![held, behind, named], vec![routed, broadcast])
    );

    user.post(ROTATION, &[("out", &second.address)]).await?;
    let homeless = rig.trigger(job).await?;
    rig.expect_saying(homeless, "waiting", "every executor in group billing is out of rotation")
        .await?;
    user.post(ROTATION, &[("in", &first.address)]).await?;
    rig.run_for(1).await?;
    assert_eq!(first.received().last(), Some(&homeless));
    user.get("/audit").await?.shows(200, &["Took an executor out", "Put an executor back"]);
    Ok(())
}

on_each_database!(during_an_overlap_each_executor_is_called_with_the_token_that_it_has);
async fn during_an_overlap_each_executor_is_called_with_the_token_that_it_has(
    engine: Engine,
) -> Result<()> {
    let (rig, mut user) = signed_in_on(engine).await?;
    let [old, moved] = rig.executors().await?;
    user.post(ROTATE, &[("token", NEW), ("overlap_hours", "1")]).await?.leads_to("/groups/billing");
    rig.xxl(REGISTER, NEW, registration(GROUP, &moved.address)).await?;
    rig.trigger(rig.job("all", json!({"routing": "broadcast"})).await?).await?;
    assert_eq!([&old, &moved].map(|e| e.script().last_token.clone()), [TOKEN, NEW]);
    assert!(is_accepted(&rig, TOKEN).await? && is_accepted(&rig, NEW).await?);
    user.get("/groups/billing").await?.shows(200, &["Old token", "still use it: 1."]);
    user.post(ROTATE, &[("token", "third"), ("overlap_hours", "1")])
        .await?
        .shows(409, &["still use the older one (1)", r#"value="third""#]);

    // One that drains is still asked about its run in the way that it understands.
    rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &old.address)).await?;
    old.script().last_token.clear();
    rig.jump(20 * SECOND).await?;
    assert_eq!(old.script().last_token, TOKEN);

    rig.clock.advance(HOUR);
    assert!(!is_accepted(&rig, TOKEN).await? && is_accepted(&rig, NEW).await?);
    RegistrySweeper::default().pass(rig.node()).await?;
    user.get("/groups/billing").await?.hides(&["former token"]);
    user.get("/audit").await?.shows(200, &["overlap of 1 h"]);
    user.get("/audit").await?.hides(&[NEW, TOKEN]);
    Ok(())
}

#[tokio::test]
async fn whoever_has_only_the_old_token_is_never_sent_the_new_one() -> Result<()> {
    for overlap_hours in ["0", "24"] {
        let (rig, mut user) = signed_in().await?;
        let [executor] = rig.executors().await?;
        let job = rig.job("job", json!({})).await?;
        let held = rig.trigger(job).await?;
        user.post(
            ROTATE,
            &[("token", NEW), ("overlap_hours", overlap_hours), ("confirmed", "true")],
        )
        .await?;
        user.post("/groups/billing/token/end-overlap", &[]).await?;
        assert!(!is_accepted(&rig, TOKEN).await?);
        rig.expect(rig.trigger(job).await?, "waiting", "waiting_for_executor").await?;
        rig.jump(20 * SECOND).await?;
        assert_eq!(executor.received(), [held]);
        assert_eq!(executor.script().last_token, "");
    }
    Ok(())
}

#[tokio::test]
async fn a_hand_entered_executor_is_found_to_have_either_token() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let executor = FakeExecutor::start().await?;
    user.save("/groups/billing/edit", &[("addresses", &executor.address)]).await?;
    user.post(ROTATE, &[("token", NEW), ("confirmed", "true")]).await?;
    let job = rig.job("job", json!({})).await?;
    for token in [TOKEN, NEW, TOKEN] {
        executor.script().only_token = Some(token);
        RegistrySweeper::default().pass(rig.node()).await?;
        rig.expect(rig.trigger(job).await?, "queued", "").await?;
        let page = user.get("/groups/billing").await?;
        assert_eq!(page.html.contains("Old token"), token == TOKEN);
    }
    Ok(())
}
