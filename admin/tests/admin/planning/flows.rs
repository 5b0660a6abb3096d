//! Jobs that wait for each other.

use anyhow::{Context, Result};
use belfry_admin::base::time::{DAY, SECOND};
use belfry_admin::flows::{self, duty};
use belfry_common::wire::{self, Trigger};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::{on_each_database, on_each_server};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Office, assert_holds};
use crate::rig::{Rig, TOKEN, each, every, id, text};

fn after(parents: &[&str], when: &str) -> Value {
    json!({"after": {"parents": parents, "when": when}, "params": "${belfry.parent_messages}"})
}

/// `top` lists `left` as a child, `right` waits for it, and `bottom` waits for both.
async fn diamond(rig: &Rig, left: Value) -> Result<[i64; 4]> {
    let left = rig.job("left", left).await?;
    let top = rig.job("top", json!({"children": ["left"], "schedule": every(3_600)})).await?;
    let right = rig.job("right", after(&["top"], "all_succeeded")).await?;
    Ok([top, left, right, rig.job("bottom", after(&["left", "right"], "all_succeeded")).await?])
}

fn jobs_of(sent: &[Trigger]) -> Vec<i64> {
    let mut jobs: Vec<_> = sent.iter().map(|one| one.job_id.into()).collect();
    jobs.sort_unstable();
    jobs
}

async fn states(rig: &Rig, flow: i64) -> Result<String> {
    let flow = rig.get(&format!("/flows/{flow}")).await?;
    let jobs = flow["jobs"].as_array().into_iter().flatten();
    let each: Vec<_> =
        jobs.map(|job| format!("{} {}", &text(&job["job"])[8..], text(&job["state"]))).collect();
    Ok(format!("{}: {}", text(&flow["state"]), each.join(", ")))
}

on_each_server!(a_diamond_with_a_sharded_parent_joins_once_with_three_admins);
async fn a_diamond_with_a_sharded_parent_joins_once_with_three_admins(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let (executors, admins) =
        (rig.executors::<3>().await?, [rig.peer().await?, rig.peer().await?, rig]);
    let sharded = json!({"routing": "broadcast", "retry": {"count": 1, "delay_seconds": 0}});
    let [top, left, _, bottom] = diamond(&admins[0], sharded).await?;
    for round in 1..=5 {
        let (root, mut has_failed) = (admins[round % 3].trigger(top).await?, false);
        loop {
            let sent: Vec<_> = executors
                .iter()
                .flat_map(|one| std::mem::take(&mut one.script().triggers))
                .collect();
            if sent.is_empty() {
                break;
            }
            // Each admin hears every result, all at once. One shard needs its retry.
            let mut result = |one: &Trigger| {
                let fails =
                    i64::from(one.job_id) == left && !std::mem::replace(&mut has_failed, true);
                json!({"logId": one.log_id, "handleCode": if fails { 500 } else { 200 }, "handleMsg": one.broadcast_index.to_string()})
            };
            let results: Value = sent.iter().map(&mut result).collect();
            let hear = async |admin: &Rig| {
                admin.xxl(wire::route::CALLBACK, TOKEN, results.clone()).await?;
                admin.settle().await
            };
            tokio::try_join!(hear(&admins[0]), hear(&admins[1]), hear(&admins[2]))?;
        }
        let joins = admins[0].runs_of(bottom).await?;
        assert_eq!((joins.len(), &joins[round - 1]["root_id"]), (round, &json!(root)));
        assert_eq!(joins[round - 1]["params"], r#"{"billing/left":"0\n1\n2","billing/right":"0"}"#);
        assert_holds(states(&admins[1], root).await?, "succeeded: ");
    }
    Ok(())
}

on_each_database!(a_resume_reruns_only_the_failed_branch_and_what_follows_it);
async fn a_resume_reruns_only_the_failed_branch_and_what_follows_it(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let [top, left, right, bottom] = diamond(&office, json!({})).await?;
    let rescue = office.job("rescue", after(&["bottom"], "any_failed")).await?;
    let tidy = office.job("tidy", after(&["left", "right"], "all_ended")).await?;
    office.jump(3_600 * SECOND).await?;
    assert_eq!(
        states(&office, 1).await?,
        "running: top queued, left , right , bottom , tidy , rescue "
    );
    assert_eq!(jobs_of(&office.work(&[left]).await?), [left, top, right, rescue, tidy]);
    assert_eq!(
        states(&office, 1).await?,
        "failed: top succeeded, left failed, right succeeded, bottom skipped, tidy succeeded, rescue succeeded"
    );
    assert_holds(&office.runs_of(bottom).await?[0]["reason"], "its parent billing/left failed");

    office.jump(60 * SECOND).await?;
    office.act("/flows/1/resume").await?;
    assert_holds(office.refusal("/flows/1/resume", Value::Null).await?, "no run of flow 1");
    assert_holds(
        states(&office, 1).await?,
        "running: top succeeded, left queued, right succeeded, bottom ,",
    );
    assert_eq!(jobs_of(&office.work(&[]).await?), [left, bottom, tidy]);
    assert_eq!(
        states(&office, 1).await?,
        "succeeded: top succeeded, left succeeded, right succeeded, bottom succeeded, tidy succeeded, rescue skipped"
    );
    let runs = [office.runs_of(left).await?, office.runs_of(bottom).await?].concat();
    assert_eq!(each(&runs, "cause"), json!(["parent", "resume", "parent", "parent"]));
    assert!(runs.iter().all(|run| run["due_at"] == "2027-01-01T01:00:00Z" && run["root_id"] == 1));

    office.jump(40 * DAY).await?;
    office.work(&[]).await?;
    office.prune_all().await?;
    assert_eq!(office.call(Method::GET, "/flows/1", Value::Null).await?.0, 404);
    Ok(())
}

on_each_database!(two_flows_of_one_graph_do_not_mix);
async fn two_flows_of_one_graph_do_not_mix(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let [top, left, right, bottom] = diamond(&office, json!({})).await?;
    let roots = [office.trigger(top).await?, office.trigger(top).await?];
    for root in roots {
        office.finish(root, 200, "").await?;
    }
    let (lefts, rights) = (office.runs_of(left).await?, office.runs_of(right).await?);
    office.finish(id(&lefts[0])?, 200, "first left").await?;
    office.finish(id(&rights[1])?, 200, "second right").await?;
    assert!(office.runs_of(bottom).await?.is_empty());
    // An edit changes no flow that is under way.
    office.edit(bottom, after(&["left"], "any_failed")).await?;
    office.finish(id(&lefts[1])?, 200, "second left").await?;
    office.finish(id(&rights[0])?, 200, "first right").await?;
    let joins = office.runs_of(bottom).await?;
    assert_eq!(each(&joins, "root_id"), json!([roots[1], roots[0]]));
    for (join, flow) in joins.iter().zip(["second", "first"]) {
        assert_eq!(join["params"], json!({"billing/left": format!("{flow} left"), "billing/right": format!("{flow} right")}).to_string());
    }
    Ok(())
}

#[tokio::test]
async fn a_flow_goes_on_after_a_restart_and_after_a_lost_parent_turns_out_well() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let [top, .., bottom] = diamond(&office, json!({})).await?;
    let root = office.trigger(top).await?;
    office.watch_for(180).await?;
    assert_eq!(
        states(&office, root).await?,
        "failed: top lost, left skipped, right skipped, bottom skipped"
    );
    office.executor.script().triggers.clear();
    office.xxl(wire::route::CALLBACK, TOKEN, json!([{"logId": root, "handleCode": 200}])).await?;
    let office = office.restart().await?;
    assert_eq!(office.work(&[]).await?.len(), 3);
    assert_eq!(each(&office.runs_of(bottom).await?, "state"), json!(["skipped", "succeeded"]));
    assert!(duty::pass(office.node()).await? > 0);
    Ok(())
}

on_each_database!(a_flow_is_found_and_resumed_as_soon_as_its_root_has_ended);
async fn a_flow_is_found_and_resumed_as_soon_as_its_root_has_ended(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let [top, ..] = diamond(&office, json!({})).await?;
    let root = office.trigger(top).await?;
    office.executor.script().triggers.clear();
    // The admin does not settle, so the duty has yet to store the flow.
    office.xxl(wire::route::CALLBACK, TOKEN, json!([{"logId": root, "handleCode": 500}])).await?;
    let run = office.node().store.read().await?.run(root).await?.context("no root run")?;
    assert!(run.state.has_ended());
    assert_eq!(flows::of_run(office.node(), &run).await?, Some(root));

    office.post(&format!("/flows/{root}/resume"), Value::Null).await?;
    office.settle().await?;
    assert_eq!(office.work(&[]).await?.len(), 4);
    assert_eq!(
        states(&office, root).await?,
        "succeeded: top succeeded, left succeeded, right succeeded, bottom succeeded"
    );
    Ok(())
}

#[tokio::test]
async fn parents_that_cannot_meet_are_refused_or_warned_of() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let [top, left, right, bottom] = diamond(&office, json!({})).await?;
    office.job("stranger", json!({})).await?;
    assert_holds(
        office.job_refusal(after(&["left", "stranger"], "all_ended")).await?,
        "can never be in one flow",
    );
    office.job("either", after(&["left", "stranger"], "any_failed")).await?;
    assert_holds(
        office.edit(top, after(&["bottom"], "all_ended")).await?.1,
        "cycle: billing/top → ",
    );
    assert_holds(office.edit(left, after(&["top"], "all_ended")).await?.1, "start twice");
    assert_holds(
        office.call(Method::DELETE, &format!("/jobs/{right}"), Value::Null).await?.1,
        "a parent of billing/bottom",
    );

    office.trigger(left).await?;
    office.work(&[]).await?;
    assert_holds(
        &office.runs_of(bottom).await?[0]["reason"],
        "billing/right, which is not in this flow",
    );
    office.edit(right, json!({"name": "renamed", "after": null})).await?;
    let job = office.get(&format!("/jobs/{bottom}")).await?;
    assert_eq!(job["after"]["parents"], json!(["billing/left", "billing/renamed"]));
    assert_holds(&job["warnings"], "can never be in one flow");
    Ok(())
}

#[tokio::test]
async fn a_flow_of_500_jobs_runs_and_one_of_1001_is_refused() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let (top, mut layer) = (office.job("top", json!({})).await?, vec!["top".to_owned()]);
    for depth in 0..20 {
        let names: Vec<_> = (0..25).map(|place| format!("{depth}.{place}")).collect();
        for (place, name) in names.iter().enumerate() {
            let parents = [place, place + 1].map(|above| layer[above % layer.len()].as_str());
            office.job(name, after(&parents, "all_succeeded")).await?;
        }
        layer = names;
    }
    let root = office.trigger(top).await?;
    assert_eq!(jobs_of(&office.work(&[]).await?), Vec::from_iter(1..=501));
    assert_holds(states(&office, root).await?, "succeeded: ");

    let mut more = Vec::new();
    for number in 0..500 {
        more.push(format!("more {number}"));
        office.job(&more[number], json!({})).await?;
    }
    assert_holds(
        office.edit(top, json!({"children": more})).await?.1,
        "would have 1001 jobs, and the limit is 1000",
    );
    assert_eq!(office.edit(top, json!({"children": more[1..]})).await?.0, 200);
    Ok(())
}

#[tokio::test]
async fn a_follower_that_is_deleted_meanwhile_fails_no_flow() -> Result<()> {
    let office = Office::start(Engine::Sqlite).await?;
    let root = office.job("root", json!({})).await?;
    office.job("middle", json!({"after": {"parents": ["root"]}})).await?;
    let last = office.job("last", json!({"after": {"parents": ["middle"]}})).await?;
    let flow = office.trigger(root).await?;
    office.finish(flow, 200, "").await?;
    office.must(reqwest::Method::DELETE, &format!("/jobs/{last}"), json!(null)).await?;
    office.work(&[]).await?;
    assert_eq!(office.get(&format!("/flows/{flow}")).await?["state"], "succeeded");
    Ok(())
}
