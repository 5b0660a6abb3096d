//! Runs over a list of items, and runs with nothing to do.

use anyhow::Result;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, refused_field, take};
use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, TOKEN, id, items, registration};

/// Ends all that is sent, and returns the params of each batch.
async fn work(rig: &Rig, executor: &FakeExecutor, failing: &str) -> Result<Vec<String>> {
    let mut batches = Vec::new();
    loop {
        let sent = take(executor);
        if sent.is_empty() {
            return Ok(batches);
        }
        batches.push(params(&sent).join(" "));
        for one in sent {
            let code = if one.executor_params == failing { 500 } else { 200 };
            rig.finish(one.log_id, code, &format!("did {}", one.executor_params)).await?;
        }
    }
}

on_each_database!(running_again_redoes_only_the_failed_item_and_the_child_starts_once);
async fn running_again_redoes_only_the_failed_item_and_the_child_starts_once(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executor = FakeExecutor::start().await?;
    let mut body = registration(GROUP, &executor.address);
    body["belfry"] = json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": "j", "env": true, "handlers": ["work"]});
    rig.xxl(belfry_common::wire::route::REGISTER, TOKEN, body).await?;
    let child = rig.job("sum", json!({"params": "${belfry.parent_items}"})).await?;
    let for_each = json!({"items": ["a", " b ", "a", "", "丙", 4], "concurrency": 2});
    let fields = json!({"for_each": for_each, "params": "${belfry.item}", "children": ["sum"]});
    let job = rig.job("bill", fields).await?;
    let run = rig.trigger(job).await?;
    // The list was fixed at the start.
    rig.edit(job, json!({"for_each": {"items": ["z"]}})).await?;
    assert_eq!(work(&rig, &executor, "b").await?, ["a b", "丙 4"]);
    let failed = rig.expect(run, "failed", "items_failed").await?;
    assert_eq!((&failed["items"]["succeeded"], &failed["items"]["failed"]), (&json!(3), &json!(1)));

    let again = id(&rig.act(&format!("/runs/{run}/again")).await?)?;
    let batches = work(&rig, &executor, "").await?;
    assert_eq!((batches.len(), &*batches[0]), (2, "b"));
    let told: Vec<Value> = serde_json::from_str(&batches[1])?;
    let told = Vec::from_iter(told.iter().map(|one| json!([one["item"], one["message"]])));
    assert_eq!(
        json!(told),
        json!([["a", "did a"], ["b", "did b"], ["丙", "did 丙"], ["4", "did 4"]])
    );
    assert_eq!(rig.expect(again, "succeeded", "").await?["items"]["succeeded"], 4);
    let runs = rig.runs_of(child).await?;
    assert_eq!(runs.iter().filter(|run| run["state"] == "succeeded").count(), 1);
    Ok(())
}

on_each_database!(a_stock_executor_gets_the_parents_items_one_at_a_time_with_their_own_retries);
async fn a_stock_executor_gets_the_parents_items_one_at_a_time_with_their_own_retries(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let fields = json!({"for_each": {"from": "parent", "concurrency": 3}, "params": "${belfry.item}",
        "retry": {"count": 1, "delay_seconds": 1}});
    let each = rig.job("each", fields).await?;
    let list = rig.job("list", json!({"children": ["each"]})).await?;
    let run = rig.trigger(list).await?;
    take(&executor);
    rig.finish(run, 200, "x\r\ny\r\nz\r\n").await?;
    assert_eq!(work(&rig, &executor, "y").await?, ["x", "y", "z"]);
    rig.run_for(3).await?;
    assert_eq!(work(&rig, &executor, "").await?, ["y"]);
    assert_eq!(rig.runs_of(each).await?[0]["state"], "succeeded");

    for (message, state) in [("[]", "skipped"), ("[1,", "failed")] {
        rig.finish(rig.trigger(list).await?, 200, message).await?;
        assert_eq!(rig.runs_of(each).await?.pop().unwrap_or_default()["state"], state);
    }
    Ok(())
}

on_each_database!(a_kill_ends_the_items_under_way_and_begins_no_other);
async fn a_kill_ends_the_items_under_way_and_begins_no_other(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let fields = json!({"for_each": {"items": ["a", "b", "c"]}, "params": "${belfry.item}"});
    let run = rig.trigger(rig.job("bill", fields).await?).await?;
    rig.finish(take(&executor)[0].log_id, 200, "").await?;
    let rig = rig.restart().await?;
    rig.act(&format!("/runs/{run}/kill")).await?;
    rig.finish(take(&executor)[0].log_id, 500, "killed").await?;
    rig.expect(run, "killed", "").await?;
    assert!(take(&executor).is_empty());
    rig.act(&format!("/runs/{run}/again")).await?;
    assert_eq!(work(&rig, &executor, "").await?, ["b", "c"]);
    Ok(())
}

#[tokio::test]
async fn what_cannot_work_is_refused() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    for (fields, field) in [
        (json!({"for_each": {}}), "for_each.items"),
        (json!({"for_each": {"items": Vec::from_iter(0..20_001)}}), "for_each.items"),
        (json!({"for_each": {"items": ["a"], "concurrency": 0}}), "for_each.concurrency"),
        (json!({"for_each": {"items": ["a"]}, "routing": "broadcast"}), "routing"),
        (json!({"params": "${belfry.item}"}), "params"),
    ] {
        assert_eq!(refused_field(&rig, fields).await?, field);
    }
    let path = format!("/jobs/{}/trigger", rig.job("plain", json!({})).await?);
    assert_eq!(rig.call(Method::POST, &path, json!({"items": ["a"]})).await?.0, 422);
    Ok(())
}

on_each_database!(nothing_to_do_starts_no_child_and_opens_no_incident);
async fn nothing_to_do_starts_no_child_and_opens_no_incident(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.job("load", json!({})).await?;
    let run = rig
        .trigger(rig.job("poll", json!({"children": ["load"], "retry": {"count": 2}})).await?)
        .await?;
    rig.finish(run, 200, "belfry-skip: no file came").await?;
    rig.run_for(3).await?;
    rig.expect_saying(run, "skipped", "nothing to do: no file came").await?;
    belfry_admin::alarms::duties::incidents::pass(rig.node()).await?;
    assert_eq!((take(&executor).len(), items(&rig.get("/incidents").await?).len()), (1, 0));
    Ok(())
}

#[tokio::test]
async fn a_repair_keeps_skipped_items_skipped_and_a_deletion_begins_no_more() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("bill", json!({"for_each": {"items": ["a", "b"]}})).await?;
    let run = rig.trigger(job).await?;
    rig.finish(take(&executor)[0].log_id, 200, "belfry-skip: paid").await?;
    rig.finish(take(&executor)[0].log_id, 500, "").await?;
    let again = id(&rig.act(&format!("/runs/{run}/again")).await?)?;
    rig.finish(take(&executor)[0].log_id, 200, "").await?;
    let counts = rig.expect(again, "succeeded", "").await?["items"].take();
    assert_eq!((&counts["succeeded"], &counts["skipped"]), (&json!(1), &json!(1)));

    let run = rig.trigger(job).await?;
    rig.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?;
    rig.finish(take(&executor)[0].log_id, 200, "").await?;
    rig.expect_saying(run, "killed", "1 of 2 items were not begun").await?;
    Ok(())
}

on_each_database!(some_items_by_hand_do_not_stand_for_the_others);
async fn some_items_by_hand_do_not_stand_for_the_others(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let fields = json!({"for_each": {"items": ["a", "b"]}, "params": "${belfry.item}"});
    let bill = rig.job("bill", fields).await?;
    let report = rig.job("report", json!({"wait_for": {"jobs": ["bill"]}})).await?;
    let open_after = async |picked: Value, failing: &str| {
        rig.run_for(1).await?;
        rig.post(&format!("/jobs/{bill}/trigger"), json!({"items": picked})).await?;
        rig.settle().await?;
        work(&rig, &executor, failing).await?;
        belfry_admin::alarms::duties::incidents::pass(rig.node()).await?;
        anyhow::Ok(items(&rig.get("/incidents?state=open").await?).len())
    };
    assert_eq!(open_after(Value::Null, "b").await?, 1);
    assert_eq!(open_after(json!(["a"]), "").await?, 1);
    rig.expect(rig.trigger(report).await?, "waiting", "waiting_for_jobs").await?;
    assert_eq!(open_after(json!(["b"]), "").await?, 0);
    Ok(())
}
