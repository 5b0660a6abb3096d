//! Holds: what they stop, what they record, and what their end starts.

use anyhow::Result;
use belfry_admin::alarms::duties::{deadlines, incidents, outages};
use belfry_admin::base::time::{HOUR, MINUTE, SECOND, timestamp};
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, START, each, every, id, items, text};

/// The params of what it was sent since the last call.
fn sent(executor: &FakeExecutor) -> Vec<String> {
    let triggers = std::mem::take(&mut executor.script().triggers);
    let mut params = Vec::from_iter(triggers.into_iter().map(|one| one.executor_params));
    params.sort_unstable();
    params
}

async fn hold(rig: &Rig, mut fields: Value) -> Result<String> {
    fields["reason"] = "数据库 upgrade".into();
    Ok(format!("/holds/{}", id(&rig.post("/holds", fields).await?)?))
}

async fn release(rig: &Rig, path: &str) -> Result<()> {
    rig.must(Method::DELETE, path, Value::Null).await?;
    rig.settle().await
}

on_each_database!(due_times_get_its_reason_and_then_follow_their_policy);
async fn due_times_get_its_reason_and_then_follow_their_policy(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let path = hold(&rig, json!({"group": " BILLING "})).await?;
    let mut jobs = Vec::new();
    for policy in ["skip", "fire_once", "fire_all"] {
        let fields = json!({"schedule": every(10), "misfire": policy, "params": policy});
        jobs.push(rig.job(policy, fields).await?);
    }
    rig.watch_for(15).await?;
    let rig = rig.restart().await?;
    rig.watch_for(20).await?;
    assert!(sent(&executor).is_empty());
    let skipped = rig.runs_of(jobs[0]).await?;
    assert_eq!((skipped.len(), &skipped[0]["missed"]["count"]), (1, &json!(3)));
    assert!(text(&skipped[0]["reason"]).contains("数据库 upgrade"), "{skipped:?}");
    assert_eq!(
        each(&rig.runs_of(jobs[1]).await?, "state"),
        json!(["skipped", "skipped", "waiting"])
    );
    let standing = rig.get(&path).await?;
    assert_eq!((&standing["waiting"], &standing["drained"]), (&json!(4), &json!(true)));
    let answer =
        rig.get(&format!("/jobs/{}/answer?at={}", jobs[0], timestamp(START + 20 * SECOND))).await?;
    assert_eq!(answer["verdict"], "skipped_for_hold");

    // What is caught up is the job as it has been deployed meanwhile.
    rig.edit(jobs[1], json!({"params": "mended"})).await?;
    release(&rig, &path).await?;
    assert_eq!(sent(&executor), ["fire_all", "fire_all", "fire_all", "mended"]);
    assert_eq!(rig.runs_of(jobs[1]).await?[2]["revision"], 2);
    incidents::pass(rig.node()).await?;
    assert!(items(&rig.get("/incidents").await?).is_empty());
    Ok(())
}

on_each_database!(retries_children_items_and_triggers_wait_for_its_end);
async fn retries_children_items_and_triggers_wait_for_its_end(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.post("/pools", json!({"name": "one", "slots": 1})).await?;
    rig.job("child", json!({"params": "child"})).await?;
    let parent = rig.job("parent", json!({"children": ["child"], "pools": ["one"]})).await?;
    let flaky = rig
        .job("flaky", json!({"params": "retry", "retry": {"count": 1, "delay_seconds": 1}}))
        .await?;
    let list = rig
        .job("list", json!({"params": "${belfry.item}", "for_each": {"items": ["a", "item"]}}))
        .await?;
    let other = rig.job("other", json!({"params": "trigger", "max_concurrent": 3})).await?;
    let runs = [rig.trigger(parent).await?, rig.trigger(flaky).await?, rig.trigger(list).await?];
    rig.trigger(rig.job("pooled", json!({"params": "pooled", "pools": ["one"]})).await?).await?;
    sent(&executor);

    let path = hold(&rig, json!({"until": timestamp(START + MINUTE)})).await?;
    assert_eq!(rig.get(&path).await?["under_way"], 3);
    for (run, code) in runs.into_iter().zip([200, 500, 200]) {
        rig.finish(run, code, "").await?;
    }
    rig.expect(rig.trigger(other).await?, "waiting", "held").await?;
    rig.post(&format!("/jobs/{other}/trigger"), json!({"at": timestamp(START + SECOND)})).await?;
    let urgent = rig.trigger(other).await?;
    rig.run_for(5).await?;
    assert!(sent(&executor).is_empty());
    assert_eq!(rig.get(&path).await?["drained"], true);
    assert_eq!(rig.get("/pools/one").await?["held"], 0);

    for _twice in 0..2 {
        rig.act(&format!("/runs/{urgent}/release")).await?;
    }
    assert_eq!(sent(&executor), ["trigger"]);
    rig.finish(urgent, 200, "").await?;
    rig.jump(MINUTE).await?;
    assert_eq!(sent(&executor), ["child", "item", "pooled", "retry", "trigger", "trigger"]);
    assert!(items(&rig.get("/holds").await?).is_empty());
    Ok(())
}

on_each_database!(a_release_that_skips_starts_nothing_of_the_past);
async fn a_release_that_skips_starts_nothing_of_the_past(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let fields = json!({"schedule": every(60), "misfire": "fire_all", "retry": {"count": 1}});
    let job = rig.job("pay", fields).await?;
    let under_way = rig.trigger(job).await?;
    let path = hold(&rig, json!({"job": "billing/pay"})).await?;
    rig.jump(2 * MINUTE).await?;
    let range = json!({"from": "2026-12-31 23:00", "to": "2026-12-31"});
    rig.post(&format!("/jobs/{job}/backfills"), range).await?;
    rig.settle().await?;
    sent(&executor);
    release(&rig, &format!("{path}?waiting=skip")).await?;
    rig.finish(under_way, 500, "").await?;
    rig.watch_for(30).await?;
    assert!(sent(&executor).is_empty());
    assert_eq!(
        each(&rig.runs_of(job).await?, "state"),
        json!(["failed", "skipped", "skipped", "skipped"])
    );
    rig.jump(30 * SECOND).await?;
    assert_eq!(sent(&executor).len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_release_that_skips_reaches_the_end_of_a_long_flow() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let first = rig.job("step 0", json!({})).await?;
    for step in 1..=110 {
        let after = json!({"parents": [format!("step {}", step - 1)], "when": "all_ended"});
        rig.job(&format!("step {step}"), json!({"after": after})).await?;
    }
    let root = rig.trigger(first).await?;
    let path = hold(&rig, json!({"group": GROUP})).await?;
    rig.finish(root, 200, "").await?;
    sent(&executor);
    release(&rig, &format!("{path}?waiting=skip")).await?;
    rig.watch_for(10).await?;
    assert!(sent(&executor).is_empty());
    Ok(())
}

#[tokio::test]
async fn a_backlog_is_let_go_in_order_and_none_of_it_is_dropped() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("one at a time", json!({"max_concurrent": 1})).await?;
    let (own, all) = (hold(&rig, json!({"job": job})).await?, hold(&rig, json!({})).await?);
    let mut runs = Vec::new();
    for _ in 0..160 {
        runs.push(id(&rig.post(&format!("/jobs/{job}/trigger"), Value::Null).await?)?);
    }
    release(&rig, &all).await?;
    assert!(executor.received().is_empty());
    release(&rig, &own).await?;
    for run in runs {
        assert_eq!(executor.received().last(), Some(&run));
        rig.finish(run, 200, "").await?;
    }
    Ok(())
}

#[tokio::test]
async fn it_raises_no_alarm_and_one_without_an_end_is_reminded_of() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let channel =
        json!({"name": "ops", "type": "mail", "emails": ["a@example.com"], "all_groups": true});
    let deliveries =
        format!("/channels/{}/deliveries", id(&rig.post("/channels", channel).await?)?);
    let alarm = json!({"deadline_seconds": 60});
    rig.job("sales", json!({"schedule": every(600), "misfire": "fire_once", "alarm": alarm}))
        .await?;
    let fields = json!({"wait_for": {"jobs": ["sales"], "timeout_seconds": 60}, "alarm": alarm});
    let report = rig.job("report", fields).await?;
    hold(&rig, json!({"group": GROUP})).await?;
    hold(&rig, json!({"job": report, "until": "2027-02-01"})).await?;
    let waiting = rig.trigger(report).await?;
    let (mut deadlines, mut outages) =
        (deadlines::Checker::default(), outages::OutageMonitor::default());
    let mut reminders = Vec::new();
    for _ in 0..5 {
        rig.jump(HOUR).await?;
        deadlines.pass(rig.node()).await?;
        outages.pass(rig.node()).await?;
        incidents::pass(rig.node()).await?;
        reminders.push(items(&rig.get(&deliveries).await?).len());
    }
    assert_eq!(reminders, [1, 2, 2, 3, 3]);
    assert_eq!(rig.get(&deliveries).await?["items"][0]["event"], "held");
    assert!(items(&rig.get("/incidents").await?).is_empty());
    rig.expect(waiting, "waiting", "held").await.map(drop)
}

#[tokio::test]
async fn bad_input_holds_nothing_and_a_repeat_makes_no_second_hold() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    for (body, field) in [
        (json!({"group": "", "reason": "r"}), "group"),
        (json!({"job": " ", "reason": "r"}), "job"),
        (json!({"job": 7, "reason": "r"}), "job"),
        (json!({"reason": " "}), "reason"),
        (json!({"reason": "r", "until": "2026-01-01"}), "until"),
        (json!({"reason": "r", "until": "soon"}), "until"),
    ] {
        let (status, reply) = rig.call(Method::POST, "/holds", body).await?;
        assert_eq!((status, text(&reply["field"])), (422, field));
    }
    let job = rig.job("gone", json!({})).await?;
    let path = hold(&rig, json!({"job": job})).await?;
    assert_eq!(
        hold(&rig, json!({"group": GROUP, "job": "gone", "until": "2027-01-02"})).await?,
        path
    );
    assert_eq!(each(&items(&rig.get("/holds").await?), "until"), json!(["2027-01-02T00:00:00Z"]));
    rig.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?;
    assert!(items(&rig.get("/holds").await?).is_empty());
    Ok(())
}

#[tokio::test]
async fn overlapping_holds_each_keep_their_say() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    rig.post("/pools", json!({"name": "closed", "slots": 0})).await?;
    let job = rig.job("up", json!({"pools": ["closed"]})).await?;
    let down = rig.job("down", json!({"wait_for": {"jobs": ["up"], "timeout_seconds": 5}})).await?;
    let own = hold(&rig, json!({"job": job})).await?;
    let (through, other) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.act(&format!("/runs/{through}/release")).await?;
    let waiter = rig.trigger(down).await?;
    rig.watch_for(20).await?;
    rig.expect_saying(waiter, "waiting", "held").await?;

    // A later hold stops what was let through an earlier one, and keeps what that one would skip.
    rig.post("/holds", json!({"reason": "later"})).await?;
    rig.must(Method::PUT, "/pools/closed", json!({"slots": 1})).await?;
    release(&rig, &format!("{own}?waiting=skip")).await?;
    for run in [through, other] {
        rig.expect_saying(run, "waiting", "later").await?;
    }
    assert!(executor.received().is_empty());
    Ok(())
}

#[tokio::test]
async fn a_later_restore_of_one_backup_skips_more_ids() -> Result<()> {
    let mut first_ids = Vec::new();
    for age in [HOUR, 2 * HOUR] {
        let rig = Rig::start(Engine::Sqlite).await?;
        let job = rig.job("pay", json!({})).await?;
        rig.trigger(job).await?;
        rig.clock.advance(age);
        belfry_admin::holds::hold_after_restore(rig.node(), true).await?;
        first_ids.push(rig.trigger(job).await?);
    }
    assert_eq!(first_ids, [10_036_003, 10_072_003]);
    Ok(())
}

#[tokio::test]
async fn the_hold_of_a_restore_is_not_released_without_a_choice() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    belfry_admin::holds::hold_after_restore(rig.node(), true).await?;
    let path = format!("/holds/{}", items(&rig.get("/holds").await?)[0]["id"]);
    let (status, reply) = rig.call(Method::DELETE, &path, Value::Null).await?;
    assert_eq!((status, text(&reply["field"])), (422, "waiting"));
    release(&rig, &format!("{path}?waiting=run")).await?;
    assert!(items(&rig.get("/holds").await?).is_empty());
    Ok(())
}
