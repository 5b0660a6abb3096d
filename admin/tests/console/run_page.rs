//! What a run's page explains.

use anyhow::Result;
use serde_json::json;

use crate::visitor::{Visitor, signed_in};

#[tokio::test]
async fn each_attempt_says_why_it_went_to_its_executor() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let job = rig.job("nightly", json!({"retry": {"count": 1, "delay_seconds": 1}})).await?;
    let [first] = rig.executors().await?;
    let alone = rig.trigger(job).await?;
    user.get(&format!("/runs/{alone}")).await?.shows(200, &["only executor"]);

    let _others = rig.executors::<3>().await?;
    user.post("/groups/billing/rotation", &[("out", &first.address)]).await?;
    let retried = rig.trigger(job).await?;
    rig.finish(retried, 500, "no").await?;
    rig.run_for(2).await?;
    user.get(&format!("/runs/{retried}")).await?.shows(
        200,
        &[
            "Round robin (of 3) · 1 out of rotation<",
            "Round robin (of 2) · 1 out of rotation · 1 had just failed it<",
        ],
    );

    let search = user.get(&format!("/runs/{retried}?find=why")).await?;
    search.shows(200, &[&format!("?attempt={retried}&amp;find=why")]);

    let named = rig.post("/jobs/1/trigger", json!({"executor": first.address})).await?;
    user.get(&format!("/runs/{}", named["id"])).await?.shows(200, &["Named by whoever"]);
    Ok(())
}

#[tokio::test]
async fn a_failed_run_shows_what_differs_from_the_last_success() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [first, last] = rig.executors().await?;
    let job = rig.job("nightly", json!({"routing": "first", "params": "--old"})).await?;
    let mut page_of_a_run_that_ends = async |code| {
        let run = rig.trigger(job).await?;
        rig.finish(run, code, "").await?;
        user.get(&format!("/runs/{run}")).await
    };
    page_of_a_run_that_ends(500).await?.shows(200, &["recent runs succeeded"]);
    page_of_a_run_that_ends(200).await?.hides(&["Since the last success"]);
    for verb in ["pause", "resume"] {
        rig.post(&format!("/jobs/1/{verb}"), json!({})).await?;
    }
    page_of_a_run_that_ends(500).await?.shows(200, &["are the same", r#"/runs/2">Run 2"#]);

    rig.edit(job, json!({"routing": "last", "params": "--new"})).await?;
    let (then, now) = (format!("{}</del>", first.address), format!("{}</ins>", last.address));
    page_of_a_run_that_ends(500).await?.shows(
        200,
        &["/jobs/1/revisions/4?from=1", ">1</del>", "--old</del>", "--new</ins>", &then, &now],
    );
    Ok(())
}

#[tokio::test]
async fn running_again_on_an_executor_that_has_left_offers_the_others() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("nightly", json!({})).await?;
    let [gone, other] = rig.executors().await?;
    rig.post("/jobs/1/trigger", json!({"executor": gone.address, "params": "--day 3"})).await?;
    user.save("/groups/billing/edit", &[("app", "billing"), ("addresses", &other.address)]).await?;
    rig.settle().await?;
    rig.finish(1, 500, "").await?;
    user.post("/runs/1/again", &[]).await?.shows(422, &["/runs/1/again", &other.address]);
    user.post("/runs/1/again", &[("executor", &other.address)]).await?.leads_to("/runs/2");
    rig.settle().await?;
    assert_eq!(other.last_trigger()?.executor_params, "--day 3");
    Ok(())
}

#[tokio::test]
async fn only_those_who_may_let_a_held_run_through_are_offered_it() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let mut operator = Visitor::with_roles(&rig, "olga", &[("billing", "operator")]).await?;
    let job = rig.job("nightly", json!({})).await?;
    rig.post("/holds", json!({"job": job, "reason": "a new schema"})).await?;
    let page = format!("/runs/{}", rig.trigger(job).await?);
    let offer = format!("{page}/release");
    operator.get(&page).await?.shows(200, &[&offer]);

    rig.post("/holds", json!({"reason": "a move"})).await?;
    operator.get(&page).await?.hides(&[&offer]);
    operator.post(&offer, &[]).await?.shows(403, &["needs an administrator"]);
    admin.get(&page).await?.shows(200, &[&offer]);
    Ok(())
}
