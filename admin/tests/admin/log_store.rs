//! The log store, and the ends of logs that are kept without one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use belfry_admin::base::time::{DAY, HOUR, MINUTE, SECOND};
use belfry_admin::history::prune::Pruner;
use belfry_admin::logs::archive::{LogStore, Objects, upkeep};
use belfry_admin::logs::fetch::Fetcher;
use belfry_common::logs::route::{TAILS, UPLOAD};
use belfry_common::wire::Trigger;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::wait::until;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rig::{Rig, TOKEN, text};

pub const KEPT_DAYS: i64 = 90;

pub async fn with_store(engine: Engine) -> Result<(Rig, TempDir)> {
    let folder = TempDir::new()?;
    let store = Arc::new(LogStore::new(
        Objects::in_folder(&folder.path().join("store"))?,
        Some(KEPT_DAYS * DAY),
    ));
    Ok((Rig::with_settings(engine, |settings| settings.log_store = Some(store)).await?, folder))
}

pub fn lines(trigger: &Trigger, first_line: usize, text: &str) -> Value {
    let Trigger { job_id, log_id, log_date_time, .. } = trigger;
    json!({"jobId": job_id, "logId": log_id, "logDateTime": log_date_time, "firstLine": first_line, "text": text})
}

impl Rig {
    /// Returns once they are in the store.
    pub async fn upload(&self, lines: Vec<Value>) -> Result<()> {
        let reply = self.xxl(UPLOAD, TOKEN, json!({"lines": lines})).await?;
        ensure!(reply["code"] == 200, "{reply}");
        self.await_receipt(&reply["data"]["receipt"]).await
    }

    async fn await_receipt(&self, receipt: &Value) -> Result<()> {
        until("the receipt", async || {
            let reply = self.xxl(UPLOAD, TOKEN, json!({"receipts": [receipt]})).await?;
            Ok((reply["data"]["stored"][0] == *receipt).then_some(()))
        })
        .await
    }

    pub async fn tidy_store_after(&self, time: i64) -> Result<()> {
        self.clock.advance(time);
        while upkeep::pass(self.node()).await? == 0 {}
        Ok(())
    }

    async fn fetch_logs_after(&self, time: i64) -> Result<()> {
        self.jump(time).await?;
        let mut fetcher = Fetcher::default();
        until("the fetches", async || {
            fetcher.pass(self.node()).await?;
            Ok(fetcher.is_idle().then_some(()))
        })
        .await
    }
}

fn objects(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: PathBuf| {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    entries(folder.join("store")).flat_map(entries).collect()
}

on_each_database!(a_log_is_whole_through_repeats_and_merges_and_outlives_its_run);
async fn a_log_is_whole_through_repeats_and_merges_and_outlives_its_run(
    engine: Engine,
) -> Result<()> {
    let (rig, folder) = with_store(engine).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let trigger = executor.last_trigger()?;
    let all: Vec<_> =
        (1..=120_000).map(|number| format!("第 {number} 行 of the nightly batch\n")).collect();
    let pieces = |range: std::ops::Range<usize>, size| {
        Vec::from_iter(
            range
                .clone()
                .step_by(size)
                .map(|at| lines(&trigger, at + 1, &all[at..(at + size).min(range.end)].concat())),
        )
    };
    rig.upload(pieces(0..70_000, 1_000)).await?;
    rig.upload(pieces(100_000..120_000, 1_000)).await?;
    rig.finish(run, 200, "").await?;
    executor.crash().await?;
    assert!(rig.log_of(run).await?.contains("第 70000 行 of the nightly batch\n[Belfry] 30000 lines are not in the log store\n第 100001 "));
    rig.upload(pieces(60_500..110_000, 700)).await?;

    for (time, count) in [(0, 3), (MINUTE, 4), (HOUR, 1), (31 * DAY, 1)] {
        rig.tidy_store_after(time).await?;
        Pruner::default().pass(rig.node()).await?;
        assert_eq!(objects(folder.path()).len(), count, "after {time} ms");
        assert!(rig.log_of(run).await? == all.concat(), "after {time} ms");
    }
    assert!(rig.run(run).await.is_err());
    let found = rig.get("/logs/search?q=第 99999 行").await?;
    assert_eq!(
        (&found["items"][0]["line"], text(&found["items"][0]["job"])),
        (&json!(99_999), "billing/job")
    );

    rig.tidy_store_after(KEPT_DAYS * DAY).await?;
    assert_eq!(objects(folder.path()).len(), 0);
    assert!(rig.log_of(run).await?.contains("no_such_run"));
    Ok(())
}

#[tokio::test]
async fn a_store_that_is_down_is_reported_and_keeps_what_it_has_taken() -> Result<()> {
    let (rig, folder) = with_store(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    let (trigger, place) = (executor.last_trigger()?, folder.path().join("store"));
    std::fs::remove_dir(&place)?;
    std::fs::write(&place, "in the way")?;

    let taken = rig.xxl(UPLOAD, TOKEN, json!({"lines": [lines(&trigger, 1, "one\n")]})).await?;
    until("the warning", async || Ok(rig.node().warnings().pop())).await?;
    let more = json!({"lines": [lines(&trigger, 2, &"x".repeat(20 << 20))]});
    for (code, is_delayed) in [(200, json!(true)), (200, json!(true)), (500, Value::Null)] {
        let reply = rig.xxl(UPLOAD, TOKEN, more.clone()).await?;
        assert_eq!((&reply["code"], &reply["data"]["isDelayed"]), (&json!(code), &is_delayed));
    }
    assert_eq!(rig.readiness().await?.0, 200);
    rig.finish(run, 200, "").await?;
    executor.crash().await?;

    std::fs::remove_file(&place)?;
    rig.await_receipt(&taken["data"]["receipt"]).await?;
    until(
        "both lines",
        async || Ok((rig.log_of(run).await?.len() == 5 + (20 << 20)).then_some(())),
    )
    .await?;
    assert_eq!(rig.node().warnings(), []);
    Ok(())
}

#[tokio::test]
async fn a_damaged_object_is_named_and_holds_up_no_other() -> Result<()> {
    let (rig, folder) = with_store(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let job = rig.job("job", json!({})).await?;
    for number in 0..3 {
        rig.trigger(job).await?;
        rig.upload(vec![lines(&executor.last_trigger()?, 1, "paid\n")]).await?;
        if number == 0 {
            std::fs::write(&objects(folder.path())[0], "")?;
        }
    }
    rig.tidy_store_after(MINUTE).await?;
    rig.tidy_store_after(HOUR).await?;
    let found = rig.get("/logs/search?q=paid").await?;
    assert_eq!(
        (objects(folder.path()).len(), found["items"].as_array().map(Vec::len)),
        (2, Some(2))
    );
    assert!(text(&found["unreached"][0]).contains(".log.zst cannot be read"), "{found}");
    Ok(())
}

#[tokio::test]
async fn an_executor_adds_only_to_its_own_logs_and_their_secrets_are_masked() -> Result<()> {
    let (rig, _folder) = with_store(Sqlite).await?;
    rig.post("/groups", json!({"app": "shop", "token": "token-of-shop"})).await?;
    let executor = rig.native_executor().await?;
    rig.set_secret("db", "correct-horse").await?;
    let run = rig.trigger(rig.job("job", json!({"params": "${belfry.secret.db}"})).await?).await?;
    let trigger = executor.last_trigger()?;
    let other_delivery = Trigger { log_date_time: 1, ..trigger.clone() };
    for (token, trigger) in [("token-of-shop", &trigger), (TOKEN, &other_delivery)] {
        let reply =
            rig.xxl(UPLOAD, token, json!({"lines": [lines(trigger, 1, "forged\n")]})).await?;
        assert_eq!((&reply["code"], &reply["data"]["receipt"]), (&json!(200), &Value::Null));
    }
    rig.upload(vec![lines(&trigger, 1, "logging in with correct-horse")]).await?;
    rig.finish(run, 200, "").await?;
    executor.crash().await?;
    assert_eq!(rig.log_of(run).await?, "logging in with ***\n");
    assert_eq!(rig.get("/logs/search?q=correct-h").await?["items"], json!([]));
    Ok(())
}

on_each_database!(a_stock_executors_log_is_fetched_as_it_grows);
async fn a_stock_executors_log_is_fetched_as_it_grows(engine: Engine) -> Result<()> {
    let (rig, _folder) = with_store(engine).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec!["start<br>of it".into()];
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.fetch_logs_after(2 * SECOND).await?;
    assert_eq!(rig.get("/logs/search?q=of it").await?["items"][0]["line"], 2);

    executor.script().log.extend((1..=2_500).map(|number| format!("row {number}")));
    executor.script().pages_left = Some(1);
    rig.finish(run, 200, "").await?;
    rig.fetch_logs_after(0).await?;
    executor.script().pages_left = None;
    rig.fetch_logs_after(SECOND).await?;
    executor.crash().await?;
    let log = rig.log_of(run).await?;
    assert!(
        log.starts_with("start\nof it\nrow 1\n")
            && log.ends_with("row 2500\n")
            && log.lines().count() == 2_502
    );
    assert_eq!(rig.get("/logs/search?q=row 2500").await?["items"][0]["line"], 2_502);
    Ok(())
}

on_each_database!(without_a_store_the_end_of_a_running_log_survives_its_executor);
async fn without_a_store_the_end_of_a_running_log_survives_its_executor(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = (1..=5_000).map(|number| format!("row {number}\0")).collect();
    let mut runs = Vec::new();
    for (name, policy) in [("lost", "failed"), ("succeeds", "failed"), ("private", "none")] {
        runs.push(rig.trigger(rig.job(name, json!({"copy_logs": policy})).await?).await?);
    }
    rig.fetch_logs_after(2 * SECOND).await?;
    executor.script().log.push("out of memory".into());
    rig.fetch_logs_after(MINUTE).await?;
    rig.finish(runs[1], 200, "").await?;
    executor.crash().await?;

    let log = rig.log_of(runs[0]).await?;
    let (left_out, kept) =
        (log.split(' ').nth(1).unwrap_or_default().parse::<usize>()?, log.matches("row ").count());
    assert!(
        log.contains("row 5000\u{fffd}\nout of memory\n") && left_out + kept == 5_000,
        "{log:.200}"
    );
    let found = rig.get("/logs/search?q=out of memory").await?;
    assert_eq!(found["items"].as_array().map(Vec::len), Some(1));
    assert_eq!(
        (&found["items"][0]["run_id"], &found["items"][0]["line"]),
        (&json!(runs[0]), &json!(5_001))
    );
    Ok(())
}

#[tokio::test]
async fn a_native_executors_tail_is_kept_only_while_its_attempt_runs() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.native_executor().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    rig.watch_for(10).await?;
    let tail = json!([lines(&executor.last_trigger()?, 41, "step 41\n")]);
    let send = async || {
        rig.xxl(TAILS, TOKEN, tail.clone()).await?;
        anyhow::Ok(rig.node().store.read().await?.log_tail(run).await?.map(|tail| tail.next_line))
    };
    assert_eq!(send().await?, Some(42));
    rig.finish(run, 200, "").await?;
    assert_eq!(send().await?, None);
    Ok(())
}
