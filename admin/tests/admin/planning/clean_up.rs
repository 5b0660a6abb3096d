//! Clearing and pruning change no outcome.

use anyhow::Result;
use belfry_admin::base::time::DAY;
use belfry_admin::history::clearing::order::Rule;
use belfry_admin::history::clearing::{self, Target};
use belfry_admin::history::prune;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use serde_json::{Value, json};

use super::{Office, assert_holds, cron};
use crate::history_rig::administrator;
use crate::rig::every;

impl Office {
    async fn clear(&self) -> Result<()> {
        clearing::order(self.node(), &administrator(), Target::All, Rule::KeepNewest(0)).await?;
        self.clear_all_ordered().await
    }
}

on_each_database!(flows_and_backfills_keep_their_outcomes_and_nothing_is_run_again_unasked);
async fn flows_and_backfills_keep_their_outcomes_and_nothing_is_run_again_unasked(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    let child = office.job("child", json!({})).await?;
    let fields = json!({"schedule": cron("0 0 2 * * ?", "UTC"), "children": ["child"]});
    let job = office.job("daily", fields).await?;
    office.jump_to("2027-01-01T02:00Z").await?;
    office.work(&[child]).await?;
    let (path, mut range) =
        (format!("/jobs/{job}/backfills"), json!({"from": "2026-12-21", "to": "2026-12-30"}));
    office.post(&path, range.clone()).await?;
    office.work(&[]).await?;
    office.clear().await?;

    assert_eq!(office.get("/runs").await?["items"], json!([]));
    assert_eq!(office.get("/flows/1").await?["state"], "failed");
    assert_eq!(office.get("/backfills/1").await?["succeeded"], 10);
    let states = office.due_states(job, "2026-12-30", "2027-01-01").await?;
    assert_eq!(states, json!(["forgotten", null, "forgotten"]));
    for time in ["2026-12-30 02:00", "2027-01-01 02:00"] {
        assert_eq!(office.answer(job, time).await?, json!(["forgotten", "forgotten"]));
    }
    assert_holds(office.refusal(&path, range.clone()).await?, "run_forgotten");
    range["run_forgotten"] = true.into();
    assert_eq!(office.post(&path, range).await?["total"], 10);
    Ok(())
}

on_each_database!(a_fixed_rates_times_are_forgotten_and_those_of_a_pause_are_not);
async fn a_fixed_rates_times_are_forgotten_and_those_of_a_pause_are_not(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    let job = office.job("hourly", json!({"schedule": every(3_600)})).await?;
    office.work_until("2027-01-01T02:10Z").await?;
    office.act(&format!("/jobs/{job}/pause")).await?;
    office.jump_to("2027-01-01T03:30Z").await?;
    office.act(&format!("/jobs/{job}/resume")).await?;
    office.work_until("2027-01-01T05:40Z").await?;
    office.clear().await?;
    for (time, verdict) in
        [("02:00", "forgotten"), ("01:30", "not_due"), ("03:00", "paused"), ("05:30", "forgotten")]
    {
        assert_eq!(office.answer(job, &format!("2027-01-01 {time}")).await?[0], verdict, "{time}");
    }
    let gone = "forgotten";
    let states = office.due_states(job, "2027-01-01 01:00", "2027-01-01").await?;
    assert_eq!(states, json!([gone, gone, null, gone, gone]));
    Ok(())
}

#[tokio::test]
async fn a_flow_that_is_under_way_keeps_its_runs() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    office.job("child", json!({"params": "${belfry.parent_message}"})).await?;
    let run = office.trigger(office.job("parent", json!({"children": ["child"]})).await?).await?;
    let result = json!([{"logId": run, "handleCode": 200, "handleMsg": "42 rows"}]);
    office.xxl("/api/callback", crate::rig::TOKEN, result).await?;
    office.clear().await?;
    office.settle().await?;
    assert_eq!(office.executor.last_trigger()?.executor_params, "42 rows");
    Ok(())
}

on_each_database!(a_run_that_has_become_live_again_is_not_pruned);
async fn a_run_that_has_become_live_again_is_not_pruned(engine: Engine) -> Result<()> {
    let rig = crate::rig::Rig::start(engine).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("long", json!({})).await?).await?;
    executor.crash().await?;
    rig.watch_for(40).await?;
    rig.expect(run, "lost", "executor_silent").await?;
    rig.clock.advance(40 * DAY);
    let (node, now) = (rig.node(), rig.node().now());
    let expired = node.store.read().await?.expired_runs(now - DAY, 0, 10).await?.items;
    assert_eq!(expired.len(), 1);
    rig.post(&format!("/runs/{run}/kill"), Value::Null).await?;
    prune::delete(node, &expired, now - DAY, now).await?;
    assert_eq!(rig.run(run).await?["state"], "running");
    Ok(())
}
