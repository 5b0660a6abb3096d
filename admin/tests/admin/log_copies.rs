//! Logs that outlive their executors.

use anyhow::Result;
use belfry_admin::base::time::{DAY, SECOND};
use belfry_admin::history::prune::Pruner;
use belfry_admin::logs::copy::Copier;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::wait::until;
use reqwest::Method;
use serde_json::json;

use crate::rig::Rig;

async fn copy_logs(rig: &Rig) -> Result<()> {
    let mut copier = Copier::default();
    until("the copies", async || {
        copier.pass(rig.node()).await?;
        Ok(copier.is_idle().then_some(()))
    })
    .await
}

/// `None` if it cannot be read.
async fn log(rig: &Rig, run: i64) -> Result<Option<String>> {
    let response = rig.request(Method::GET, &format!("/runs/{run}/log")).send().await?;
    Ok(if response.status() == 502 { None } else { Some(response.text().await?) })
}

#[tokio::test]
async fn a_job_says_which_of_its_logs_outlive_the_executor() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec!["one<br>two".into()];
    let mut runs = Vec::new();
    for (policy, kept) in
        [("failed", [false, true, true]), ("all", [true; 3]), ("none", [false; 3])]
    {
        let job = rig.job(policy, json!({"copy_logs": policy})).await?;
        for (code, kept) in [200, 500, 502].into_iter().zip(kept) {
            runs.push((rig.trigger(job).await?, kept));
            rig.finish(executor.last_trigger()?.log_id, code, "").await?;
        }
    }
    copy_logs(&rig).await?;
    executor.crash().await?;
    for (run, kept) in runs {
        assert_eq!(log(&rig, run).await?.as_deref(), kept.then_some("one\ntwo\n"), "run {run}");
    }
    Ok(())
}

#[tokio::test]
async fn the_copy_is_shown_once_the_executor_has_removed_lines() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().counts_lines = true;
    executor.script().log = vec!["disk full".into()];
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 500, "").await?;
    copy_logs(&rig).await?;
    executor.script().log = vec!["(lines 1 to 1 are no longer on the disk)".into()];
    executor.script().has_gaps = true;
    assert_eq!(log(&rig, run).await?.as_deref(), Some("disk full\n"));
    Ok(())
}

on_each_database!(a_long_log_keeps_its_start_and_end_until_the_run_is_pruned);
async fn a_long_log_keeps_its_start_and_end_until_the_run_is_pruned(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = (1..=30_000).map(|line| format!("第 {line} 行\0")).collect();
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 500, "").await?;
    copy_logs(&rig).await?;
    assert_eq!(log(&rig, run).await?.unwrap_or_default().lines().count(), 30_000);

    // As when a new pod has taken over the address.
    executor.script().log.clear();
    let copy = log(&rig, run).await?.unwrap_or_default();
    assert!(copy.starts_with("第 1 行\u{fffd}\n") && copy.ends_with("第 30000 行\u{fffd}\n"));
    assert!(copy.contains("bytes are left out") && copy.len() < 300 << 10);

    rig.clock.advance(31 * DAY);
    Pruner::default().pass(rig.node()).await?;
    assert_eq!(rig.node().store.read().await?.log_copy(run).await?, None);
    Ok(())
}

#[tokio::test]
async fn a_failed_broadcast_keeps_every_shard_and_a_copy_is_tried_again() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executors: [_; 2] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({"routing": "broadcast"})).await?).await?;
    for (executor, code) in executors.iter().zip([200, 500]) {
        rig.finish(executor.last_trigger()?.log_id, code, "").await?;
    }
    copy_logs(&rig).await?;
    executors.iter().for_each(|executor| executor.script().log = vec!["late".into()]);
    rig.clock.advance(2 * SECOND);
    copy_logs(&rig).await?;
    for executor in executors {
        executor.crash().await?;
    }
    assert_eq!(log(&rig, run).await?.unwrap_or_default().matches("===\nlate\n").count(), 2);
    Ok(())
}

fn batch_log(lines: usize) -> Vec<String> {
    let records =
        (1..lines).map(|line| format!("processing record {line:06} of the nightly batch"));
    records.chain(["ROOT-CAUSE".into()]).collect()
}

#[tokio::test]
async fn the_end_of_a_long_native_log_is_reached_in_a_few_pages() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    executor.script().log = batch_log(200_000);
    executor.script().counts_lines = true;
    executor.script().pages_left = Some(12);
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 500, "").await?;
    copy_logs(&rig).await?;
    executor.crash().await?;

    let copy = log(&rig, run).await?.unwrap_or_default();
    assert!(copy.starts_with("processing record 000001 ") && copy.ends_with("ROOT-CAUSE\n"));
    let left_out = 200_000 - (copy.lines().count() - 1);
    assert!(copy.contains(&format!("\n[Belfry] {left_out} lines are left out")));
    assert!((250 << 10..257 << 10).contains(&copy.len()), "{} bytes", copy.len());
    Ok(())
}

#[tokio::test]
async fn a_partial_copy_is_kept_until_a_later_try_gets_further() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = batch_log(3_000);
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.finish(run, 500, "").await?;
    for (pages, lines, ending) in
        [(2, 2_001, "no log\n"), (1, 2_001, "no log\n"), (9, 3_000, "ROOT-CAUSE\n")]
    {
        executor.script().pages_left = Some(pages);
        copy_logs(&rig).await?;
        executor.script().pages_left = Some(0);
        let copy = log(&rig, run).await?.unwrap_or_default();
        assert_eq!((copy.lines().count(), copy.ends_with(ending)), (lines, true), "{pages} pages");
        rig.clock.advance(10 * SECOND);
    }
    Ok(())
}

#[tokio::test]
async fn a_refused_run_has_an_empty_log_and_nothing_to_copy() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": "job handler [work] not found."}));
    executor.script().pages_left = Some(0);
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.expect_saying(run, "failed", "not found").await?;
    assert_eq!(log(&rig, run).await?.as_deref(), Some(""));
    copy_logs(&rig).await?;
    assert_eq!(rig.node().store.read().await?.earliest_copy_order_at().await?, None);
    Ok(())
}
