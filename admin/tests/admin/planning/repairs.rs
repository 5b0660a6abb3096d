//! Running a run again repairs its due time.

use anyhow::Result;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use serde_json::{Value, json};

use super::{Office, assert_holds, cron};
use crate::rig::{Rig, each, id, items};

on_each_database!(it_keeps_the_due_time_takes_the_present_job_and_goes_on_with_the_flow);
async fn it_keeps_the_due_time_takes_the_present_job_and_goes_on_with_the_flow(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    office.job("publish", json!({"params": "publish ${belfry.due_at:%d}"})).await?;
    let fields = json!({"schedule": cron("0 0 2 * * ?", "UTC"), "params": "wrong ${belfry.due_at:%d}", "children": ["publish"]});
    let job = office.job("load", fields).await?;
    office.jump_to("2027-01-01T02:00Z").await?;
    office.work(&[job]).await?;
    office.edit(job, json!({"params": "right ${belfry.due_at:%d}"})).await?;
    office.work_until("2027-01-03T12:00Z").await?;

    let repair = office.post("/runs/1/again", Value::Null).await?;
    assert_eq!(
        json!([repair["cause"], repair["scheduled_for"], repair["root_id"], repair["repairs"]]),
        json!(["repair", "2027-01-01T02:00:00Z", 1, 1])
    );
    assert_holds(office.refusal("/runs/1/again", Value::Null).await?, "already under way");
    let params = async || {
        anyhow::Ok(Vec::from_iter(
            office.work(&[]).await?.into_iter().map(|sent| sent.executor_params),
        ))
    };
    assert_eq!(params().await?, ["right 01", "publish 01"]);
    assert_eq!(office.answer(job, "2027-01-01 02:00").await?, json!(["ran", "succeeded"]));
    assert_eq!(office.due_states(job, "2027-01-01", "2027-01-01").await?, json!(["succeeded"]));
    assert_eq!(office.get("/flows/1").await?["state"], "succeeded");
    let that_day =
        office.get(&format!("/runs?job={job}&due_from=2027-01-01&due_until=2027-01-01")).await?;
    assert_eq!(each(&items(&that_day), "repaired_by"), json!([null, repair["id"]]));

    assert_holds(office.refusal("/runs/1/again", Value::Null).await?, "has since succeeded");
    office.post(&format!("/runs/{}/again", repair["id"]), Value::Null).await?;
    assert_eq!(params().await?, ["right 01", "publish 01"]);
    Ok(())
}

#[tokio::test]
async fn only_params_that_a_person_typed_are_kept() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("by hand", json!({"params": "old ${belfry.due_at:%d}"})).await?;
    let trigger = format!("/jobs/{job}/trigger");
    office.post(&trigger, Value::Null).await?;
    office.post(&trigger, json!({"params": "typed ${belfry.due_at:%d}"})).await?;
    office.work(&[job]).await?;
    office.edit(job, json!({"params": "new ${belfry.due_at:%d}"})).await?;
    office.jump_to("2027-01-05T00:00Z").await?;
    for _ in 0..2 {
        for (run, params) in [(1, "new 01"), (2, "typed 01")] {
            assert_eq!(
                office.post(&format!("/runs/{run}/again"), Value::Null).await?["params"],
                params
            );
            office.work(&[job]).await?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn only_the_shards_that_did_not_succeed_are_redone() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executors: [_; 3] = rig.executors().await?;
    let child = rig.job("child", json!({"params": "${belfry.parent_message}"})).await?;
    let fields = json!({"routing": "broadcast", "children": ["child"], "max_concurrent": 1});
    let job = rig.job("wide", fields).await?;
    let run = rig.trigger(job).await?;
    let end = async |shards: &[(usize, i32)]| {
        for &(shard, code) in shards {
            let sent = executors[shard].last_trigger()?;
            assert_eq!((sent.broadcast_index, sent.broadcast_total), (shard as i32, 3));
            rig.finish(sent.log_id, code, &format!("shard {shard}")).await?;
        }
        anyhow::Ok(())
    };
    let sent = || executors.each_ref().map(|executor| executor.received().len());
    end(&[(0, 500), (1, 200), (2, 500)]).await?;

    let other = rig.trigger(job).await?;
    let repair = id(&rig.act(&format!("/runs/{run}/again")).await?)?;
    rig.expect(repair, "waiting", "waiting_for_slot").await?;
    assert_eq!(sent(), [2, 2, 2], "only run {other} is let through");
    end(&[(0, 500), (1, 500), (2, 500)]).await?;
    end(&[(0, 200), (2, 500)]).await?;
    rig.act(&format!("/runs/{run}/again")).await?;
    assert_eq!(sent(), [3, 2, 4]);
    end(&[(2, 200)]).await?;
    let last = rig.runs_of(child).await?.pop().unwrap_or_default();
    assert_eq!(last["params"], "shard 0\nshard 1\nshard 2");
    Ok(())
}

#[tokio::test]
async fn a_backfill_is_judged_by_the_repair_of_its_run() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("daily", json!({"schedule": cron("0 0 2 * * ?", "UTC")})).await?;
    let range = json!({"from": "2026-12-30", "to": "2026-12-30"});
    office.post(&format!("/jobs/{job}/backfills"), range).await?;
    office.work(&[job]).await?;
    office.post("/runs/1/again", Value::Null).await?;
    office.work(&[]).await?;
    let backfill = office.get("/backfills/1").await?;
    assert_eq!(json!([backfill["succeeded"], backfill["failed"]]), json!([1, 0]));
    Ok(())
}

#[tokio::test]
async fn a_flow_whose_join_was_skipped_has_not_succeeded() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let root = office.job("root", json!({})).await?;
    let left = office.job("left", json!({"after": {"parents": ["root"]}})).await?;
    office.job("right", json!({"after": {"parents": ["root"]}})).await?;
    office.job("join", json!({"after": {"parents": ["left", "right"]}})).await?;
    office.job("on error", json!({"after": {"parents": ["left"], "when": "any_failed"}})).await?;
    for (job, state) in [(left, "skipped"), (root, "succeeded")] {
        let flow = office.trigger(job).await?;
        office.work(&[]).await?;
        assert_eq!(office.get(&format!("/flows/{flow}")).await?["state"], state);
    }
    Ok(())
}

#[tokio::test]
async fn a_shared_child_is_not_repaired_by_its_run_for_another_parent() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [_executor] = rig.executors().await?;
    let load = rig.job("load", json!({})).await?;
    for name in ["eu", "us"] {
        rig.job(name, json!({"schedule": cron("0 1 0 * * ?", "UTC"), "children": ["load"]}))
            .await?;
    }
    rig.jump(60_000).await?;
    for (run, code) in [(1, 200), (3, 500), (2, 200), (4, 200)] {
        rig.finish(run, code, "").await?;
    }
    let state = async || {
        anyhow::Ok(
            rig.get(&format!("/jobs/{load}/answer?at=2027-01-01 00:01")).await?["state"].take(),
        )
    };
    assert_eq!(json!([rig.run(3).await?["repaired_by"], state().await?]), json!([null, "failed"]));
    let repair = id(&rig.act("/runs/3/again").await?)?;
    rig.finish(repair, 200, "").await?;
    assert_eq!(
        json!([rig.run(3).await?["repaired_by"], state().await?]),
        json!([repair, "succeeded"])
    );
    Ok(())
}

#[tokio::test]
async fn a_job_stays_failing_until_its_latest_due_time_is_repaired() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("daily", json!({"schedule": cron("0 0 2 * * ?", "UTC")})).await?;
    for day in 1..=3 {
        office.jump_to(&format!("2027-01-0{day}T02:00Z")).await?;
        office.work(&[job]).await?;
    }
    for (run, failing, is_failing) in [(1, job, true), (1, 0, true), (3, 0, false)] {
        office.post(&format!("/runs/{run}/again"), Value::Null).await?;
        office.work(&[failing]).await?;
        let streaks = office.node().store.read().await?.streaks(&[job]).await?;
        assert_eq!(streaks.contains_key(&job), is_failing, "after run {run}");
    }
    Ok(())
}

#[tokio::test]
async fn a_repeat_that_fails_does_not_undo_a_success() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let child = office.job("child", json!({})).await?;
    let fields = json!({"schedule": cron("0 0 2 * * ?", "UTC"), "children": ["child"]});
    let job = office.job("daily", fields).await?;
    office.work_until("2027-01-01T03:00Z").await?;
    for (run, failing) in [(2, child), (1, job)] {
        office.post(&format!("/runs/{run}/again"), Value::Null).await?;
        office.work(&[failing]).await?;
        assert_eq!(office.due_states(job, "2027-01-01", "2027-01-01").await?, json!(["succeeded"]));
    }
    Ok(())
}

#[tokio::test]
async fn a_repair_neither_covers_a_live_run_nor_is_discarded() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    for blocking in ["cover_early", "discard_later"] {
        let job = office.job(blocking, json!({"blocking": blocking})).await?;
        let again = format!("/runs/{}/again", office.trigger(job).await?);
        office.work(&[job]).await?;
        office.trigger(job).await?;
        assert_holds(office.refusal(&again, Value::Null).await?, "block strategy");
        office.work(&[]).await?;
        office.post(&again, Value::Null).await?;
    }
    Ok(())
}
