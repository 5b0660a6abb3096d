//! `requires`, and the labels that an administrator gives.

use anyhow::Result;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::json;

use super::{refused_field, take};
use crate::rig::Rig;

on_each_database!(only_matching_executors_get_runs_retries_and_shards);
async fn only_matching_executors_get_runs_retries_and_shards(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [plain, berlin, paris] = rig.executors().await?;
    let retry = json!({"count": 1, "delay_seconds": 1});
    let job =
        rig.job("train", json!({"requires": [" GPU ", "site=berlin"], "retry": retry})).await?;
    let run = rig.trigger(job).await?;
    rig.expect_saying(run, "waiting", "no executor of billing has the labels").await?;

    for (executor, site) in [(&berlin, "site = Berlin"), (&paris, "site=paris")] {
        let labels = json!({"address": executor.address, "labels": ["gpu=a100", site]});
        rig.post("/groups/billing/labels", labels).await?;
    }
    rig.run_for(5).await?;
    rig.finish(run, 500, "").await?;
    rig.run_for(3).await?;
    assert_eq!([&plain, &berlin, &paris].map(|one| take(one).len()), [0, 2, 0]);

    let job = rig.job("all", json!({"requires": ["gpu"], "routing": "broadcast"})).await?;
    rig.trigger(job).await?;
    assert!(take(&plain).is_empty());
    assert_eq!([&berlin, &paris].map(|one| take(one)[0].broadcast_total), [2, 2]);
    assert_eq!(refused_field(&rig, json!({"requires": ["=x"]})).await?, "requires");
    Ok(())
}
