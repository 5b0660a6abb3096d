//! Attempt ids, which some clients read as 32 bits.

use anyhow::Result;
use belfry_admin::base::time::HOUR;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::json;

use crate::rig::{Rig, every};

on_each_database!(restarts_and_outages_waste_no_ids);
async fn restarts_and_outages_waste_no_ids(engine: Engine) -> Result<()> {
    let mut rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let retry = json!({"count": 1, "delay_seconds": 1});
    let job = rig.job("job", json!({"retry": retry})).await?;
    let first = rig.trigger(job).await?;
    rig.finish(first, 500, "").await?;
    rig.run_for(2).await?;
    for _ in 0..2 {
        rig = rig.restart().await?;
        rig.trigger(job).await?;
    }
    assert_eq!(executor.received(), [1, 2, 3, 4]);

    rig.job("ticking", json!({"schedule": every(1), "misfire": "skip"})).await?;
    rig.jump(HOUR).await?;
    let after_the_outage = rig.trigger(job).await?;
    assert!(after_the_outage < 20, "3,600 missed times took up to id {after_the_outage}");
    Ok(())
}

on_each_database!(ids_go_on_past_32_bits);
async fn ids_go_on_past_32_bits(engine: Engine) -> Result<()> {
    let last_narrow = i64::from(i32::MAX);
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let mut tx = rig.node().store.begin().await?;
    tx.skip_run_ids(last_narrow, last_narrow - 1).await?;
    tx.commit().await?;
    let job = rig.job("job", json!({})).await?;
    for expected in [last_narrow, last_narrow + 1] {
        assert_eq!(rig.trigger(job).await?, expected);
        rig.finish(executor.last_trigger()?.log_id, 200, "").await?;
        rig.expect(expected, "succeeded", "").await?;
    }
    Ok(())
}
