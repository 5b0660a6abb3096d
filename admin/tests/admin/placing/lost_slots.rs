//! A lost attempt keeps its slot until something shows that it is over.

use anyhow::Result;
use belfry_admin::base::Millis;
use belfry_admin::base::time::{DAY, HOUR, MINUTE};
use belfry_admin::pools::lost;
use belfry_common::wire::route;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{params, take};
use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, TOKEN, id, items, registration};

/// A run that holds the pool `one`, and a run that waits behind it.
async fn holder_and_waiter(rig: &Rig, mut fields: Value) -> Result<(i64, i64)> {
    rig.post("/pools", json!({"name": "one", "slots": 1})).await?;
    fields["pools"] = json!(["one"]);
    let holder = rig.trigger(rig.job("holder", fields).await?).await?;
    let waiter = rig.job("waiter", json!({"pools": ["one"], "params": "waiter"})).await?;
    Ok((holder, rig.trigger(waiter).await?))
}

fn handler(name: &str) -> Value {
    json!({"task": {"type": "handler", "name": name}, "params": "true"})
}

/// It answers, but tells nothing of its attempts.
async fn lose(rig: &Rig, executor: &FakeExecutor, run: i64) -> Result<()> {
    take(executor);
    executor.script().gives_no_status = true;
    rig.watch_for(60).await?;
    rig.expect(run, "lost", "").await.map(drop)
}

async fn is_kept_after(rig: &Rig, time: Millis) -> Result<bool> {
    rig.jump(time).await?;
    lost::pass(rig.node()).await?;
    let pool = rig.get("/pools/one").await?;
    Ok(pool["holders"][0]["lost"] == true)
}

on_each_database!(silence_never_frees_a_slot_but_people_are_told_and_can);
async fn silence_never_frees_a_slot_but_people_are_told_and_can(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let channel =
        json!({"name": "ops", "type": "mail", "emails": ["a@example.com"], "all_groups": true});
    let deliveries =
        format!("/channels/{}/deliveries", id(&rig.post("/channels", channel).await?)?);
    let executor = rig.native_executor().await?;
    let (holder, waiter) = holder_and_waiter(&rig, json!({})).await?;
    lose(&rig, &executor, holder).await?;
    let mut told = Vec::new();
    for time in [MINUTE, 5 * MINUTE, MINUTE, HOUR, HOUR / 2, 2 * DAY] {
        assert!(is_kept_after(&rig, time).await?);
        told.push(items(&rig.get(&deliveries).await?).len());
    }
    assert_eq!(told, [0, 1, 1, 2, 2, 3]);
    assert_eq!(rig.get(&deliveries).await?["items"][0]["event"], "slot_kept");

    rig.act(&format!("/runs/{holder}/kill")).await?;
    rig.watch_for(60).await?;
    assert_eq!(rig.expect(holder, "lost", "").await?["attempts"][0]["may_still_run"], true);
    assert!(is_kept_after(&rig, HOUR).await?, "a kill that was not confirmed has stopped nothing");
    let waiting = rig.expect(waiter, "waiting", "waiting_for_pools").await?;
    assert_eq!(waiting["waits_behind"][0]["lost"], true);

    let [other] = rig.executors().await?;
    executor.crash().await?;
    for (run, freed) in [(waiter, 0), (holder, 1), (holder, 0)] {
        assert_eq!(rig.act(&format!("/runs/{run}/free-slots")).await?["freed"], freed);
    }
    rig.run_for(3).await?;
    assert_eq!(params(&take(&other)), ["waiter"]);
    assert_eq!(rig.act(&format!("/runs/{waiter}/free-slots")).await?["freed"], 0);
    assert_eq!(rig.get("/pools/one").await?["held"], 1);
    Ok(())
}

#[tokio::test]
async fn an_executor_that_is_back_without_its_data_frees_a_handlers_slot_but_not_a_commands()
-> Result<()> {
    for (name, outlives, was_lost) in [
        ("report", false, true),
        ("command", true, true),
        ("report", false, false),
        ("command", true, false),
    ] {
        let rig = Rig::start(Engine::Sqlite).await?;
        let executor = rig.native_executor().await?;
        let (holder, _) = holder_and_waiter(&rig, handler(name)).await?;
        if was_lost {
            lose(&rig, &executor, holder).await?;
            executor.script().gives_no_status = false;
            executor.script().phase = Some("running");
            assert!(is_kept_after(&rig, MINUTE).await?);
        }
        executor.script().phase = Some("unknown");
        assert_eq!(is_kept_after(&rig, MINUTE).await?, outlives, "{name} {was_lost}");
    }
    Ok(())
}

#[tokio::test]
async fn a_stock_executor_that_is_idle_again_frees_the_slot() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let (holder, _) = holder_and_waiter(&rig, json!({})).await?;
    executor.script().busy = true;
    executor.script().refuses_kills = true;
    rig.act(&format!("/runs/{holder}/kill")).await?;
    rig.watch_for(90).await?;
    rig.expect(holder, "lost", "").await?;
    assert!(is_kept_after(&rig, HOUR).await?);
    executor.script().busy = false;
    assert!(!is_kept_after(&rig, MINUTE).await?);
    Ok(())
}

/// That is how it looks after a restart, which a script survives.
#[tokio::test]
async fn a_stock_executor_that_is_idle_without_a_result_keeps_the_slot_of_a_script() -> Result<()> {
    let script = json!({"task": {"type": "script", "language": "shell", "source": "sleep 900"}});
    for (job, outlives) in [(handler("report"), false), (script, true)] {
        let rig = Rig::start(Engine::Sqlite).await?;
        let [executor] = rig.executors().await?;
        let (holder, _) = holder_and_waiter(&rig, job).await?;
        take(&executor);
        rig.watch_for(150).await?;
        rig.expect(holder, "lost", "").await?;
        let pool = rig.get("/pools/one").await?;
        assert_eq!(pool["holders"][0]["run_id"] == holder, outlives);
        if outlives {
            assert!(is_kept_after(&rig, HOUR).await?);
            assert_eq!(rig.act(&format!("/runs/{holder}/free-slots")).await?["freed"], 1);
        }
        rig.run_for(3).await?;
        assert_eq!(params(&take(&executor)), ["waiter"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_dead_process_frees_a_handlers_slot_but_not_that_of_a_command() -> Result<()> {
    for (name, outlives) in [("report", false), ("command", true)] {
        let rig = Rig::start(Engine::Sqlite).await?;
        let [executor] = rig.executors().await?;
        let (holder, _) = holder_and_waiter(&rig, handler(name)).await?;
        let gone = registration(GROUP, &executor.crash().await?);
        rig.xxl(route::DEREGISTER, TOKEN, gone).await?;
        rig.watch_for(150).await?;
        rig.expect(holder, "lost", "").await?;
        assert!(is_kept_after(&rig, 0).await?);
        assert_eq!(is_kept_after(&rig, 5 * MINUTE).await?, outlives, "{name}");
    }
    Ok(())
}

#[tokio::test]
async fn a_timeout_frees_only_the_slot_of_a_handler_that_was_seen_running() -> Result<()> {
    for (name, phase, is_kept) in
        [("report", "running", false), ("report", "queued", true), ("command", "running", true)]
    {
        let rig = Rig::start(Engine::Sqlite).await?;
        let executor = rig.native_executor().await?;
        let mut job = handler(name);
        job["timeout_seconds"] = 3_600.into();
        let (holder, _) = holder_and_waiter(&rig, job).await?;
        executor.script().phase = Some(phase);
        rig.watch_for(10).await?;
        lose(&rig, &executor, holder).await?;
        assert!(is_kept_after(&rig, 55 * MINUTE).await?);
        assert_eq!(is_kept_after(&rig, 10 * MINUTE).await?, is_kept, "{name} {phase}");
    }
    Ok(())
}

#[tokio::test]
async fn a_kill_neither_hinders_nor_undoes_the_freeing() -> Result<()> {
    for actions in [["kill", "free-slots"], ["free-slots", "kill"]] {
        let rig = Rig::start(Engine::Sqlite).await?;
        let executor = rig.native_executor().await?;
        let (holder, waiter) = holder_and_waiter(&rig, json!({})).await?;
        lose(&rig, &executor, holder).await?;
        executor.crash().await?;
        rig.act(&format!("/runs/{waiter}/kill")).await?;
        for action in actions {
            rig.act(&format!("/runs/{holder}/{action}")).await?;
        }
        for seconds in [0, 60] {
            rig.watch_for(seconds).await?;
            assert_eq!(rig.get("/pools/one").await?["held"], 0, "{actions:?}");
        }
    }
    Ok(())
}

on_each_database!(one_item_is_freed_alone_and_its_run_stays_while_it_keeps_a_slot);
async fn one_item_is_freed_alone_and_its_run_stays_while_it_keeps_a_slot(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executor = rig.native_executor().await?;
    rig.post("/pools", json!({"name": "two", "slots": 2})).await?;
    let fields = json!({"pools": ["two"], "for_each": {"items": ["a", "b"], "concurrency": 2}});
    let run = rig.trigger(rig.job("items", fields).await?).await?;
    lose(&rig, &executor, run).await?;
    for kept in [2, 1] {
        let mut tx = rig.node().store.begin().await?;
        assert!(tx.deletable_runs(&[run]).await?.is_empty());
        drop(tx);
        let pool = rig.get("/pools/two").await?;
        assert_eq!(pool["lost"], kept);
        let path = format!("/runs/{run}/free-slots?attempt={}", pool["holders"][0]["attempt_id"]);
        assert_eq!(rig.act(&path).await?["freed"], 1);
    }
    assert_eq!(rig.node().store.begin().await?.deletable_runs(&[run]).await?.len(), 1);
    Ok(())
}

#[tokio::test]
async fn the_group_that_waits_is_told_too_but_not_of_whose_run() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let executor = rig.native_executor().await?;
    let (holder, waiter) = holder_and_waiter(&rig, json!({})).await?;
    rig.act(&format!("/runs/{waiter}/kill")).await?;
    rig.post("/groups", json!({"app": "shop", "addresses": [executor.address]})).await?;
    rig.trigger(rig.job("theirs", json!({"group": "shop", "pools": ["one"]})).await?).await?;
    lose(&rig, &executor, holder).await?;
    assert!(is_kept_after(&rig, HOUR).await?, "nobody can be told yet");

    let channel = json!({"name": "shop", "type": "mail", "emails": ["a@example.com"]});
    let channel = id(&rig.post("/channels", channel).await?)?;
    let group = json!({"addresses": [executor.address], "channels": ["shop"]});
    rig.must(Method::PUT, "/groups/shop", group).await?;
    assert!(is_kept_after(&rig, 0).await?);
    let told = |text: &str| {
        let query = format!(
            "SELECT id FROM deliveries WHERE channel_id = {channel} AND notice LIKE '%{text}%'"
        );
        rig.database.numbers::<1>(query)
    };
    assert_eq!((told("slot_kept").await?.len(), told("holder").await?.len()), (1, 0));
    Ok(())
}
