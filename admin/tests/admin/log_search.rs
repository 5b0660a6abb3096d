//! Searching across runs: the store, the copies and a real executor's disk, as one list.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, MINUTE, timestamp};
use belfry_admin::logs::copy::Copier;
use belfry_executor::{Context, Executor};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::wait::until;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::log_store::{lines, with_store};
use crate::rig::{GROUP, Rig, START, TOKEN, items, text};

impl Rig {
    /// The run and the line of each match, through all pages.
    async fn found(&self, query: &str, limit: usize) -> Result<Vec<(i64, i64)>> {
        let (mut found, mut cursor) = (Vec::new(), String::new());
        loop {
            let page =
                self.get(&format!("/logs/search?{query}&limit={limit}&cursor={cursor}")).await?;
            assert!(items(&page).len() <= limit);
            found.extend(
                items(&page)
                    .iter()
                    .filter_map(|item| item["run_id"].as_i64().zip(item["line"].as_i64())),
            );
            match page["next"].as_str() {
                Some(next) => cursor = next.to_owned(),
                None => return Ok(found),
            }
        }
    }
}

on_each_database!(pages_of_any_size_give_each_match_once_and_in_order);
async fn pages_of_any_size_give_each_match_once_and_in_order(engine: Engine) -> Result<()> {
    let (rig, _folder) = with_store(engine).await?;
    let (executor, mut dice) = (rig.native_executor().await?, StdRng::seed_from_u64(21));
    let jobs = [rig.job("a", json!({"copy_logs": "all"})).await?, rig.job("b", json!({})).await?];
    // Each run's job and time, and the numbers of its matching lines.
    let (mut logged, mut uploads) = (Vec::new(), [Vec::new(), Vec::new(), Vec::new()]);
    for _ in 0..30 {
        rig.clock.advance(dice.random_range(0..2) * MINUTE);
        let job = jobs[dice.random_range(0..2)];
        let (run, trigger) = (rig.trigger(job).await?, executor.last_trigger()?);
        let log = Vec::from_iter(
            (0..6).map(|_| ["Order 4711 paid", "order 4712"][dice.random_range(0..2)].to_owned()),
        );
        for (index, line) in log.iter().enumerate() {
            // A long run's lines are in several objects, and some are sent twice.
            for _ in 0..dice.random_range(1..3) {
                uploads[dice.random_range(0..3)].push(lines(&trigger, index + 1, line));
            }
        }
        let matching = (1..).zip(&log).filter(|(_, line)| line.contains("4711"));
        logged.push((
            run,
            job,
            trigger.log_date_time,
            Vec::from_iter(matching.map(|(number, _)| number)),
        ));
        executor.script().log = log;
        rig.finish(run, 200, "").await?;
        let mut copier = Copier::default();
        until("the copy", async || {
            Ok(copier.pass(rig.node()).await.map(|_| copier.is_idle().then_some(()))?)
        })
        .await?;
    }
    for upload in uploads {
        rig.upload(upload).await?;
    }

    let (from, until) = (START + 3 * MINUTE, START + 9 * MINUTE);
    let expected = |job: Option<i64>, times: std::ops::Range<i64>| {
        let runs = logged
            .iter()
            .rev()
            .filter(|run| job.is_none_or(|job| job == run.1) && times.contains(&run.2));
        Vec::from_iter(runs.flat_map(|run| run.3.iter().map(|&line| (run.0, line))))
    };
    for merged_after in [0, HOUR] {
        rig.tidy_store_after(merged_after).await?;
        for limit in [1, 7, 1_000] {
            assert_eq!(
                rig.found("q=ORDER 4711", limit).await?,
                expected(None, 0..i64::MAX),
                "{limit}"
            );
        }
        let narrowed =
            format!("q=4711&job=Billing/A&from={}&until={}", timestamp(from), timestamp(until));
        assert_eq!(rig.found(&narrowed, 2).await?, expected(Some(jobs[0]), from..until));
    }
    Ok(())
}

#[tokio::test]
async fn an_executors_disk_is_searched_for_those_who_may_see_its_group() -> Result<()> {
    let (mut rig, data) = (Rig::start(Sqlite).await?, TempDir::new()?);
    let handler = async |context: Context| {
        context.log(format!("first\n\u{1b}[31m订单 {}\u{1b}[0m 已取消", context.params()));
        Ok(())
    };
    let builder = Executor::builder().admin(&rig.url).app(GROUP).token(TOKEN).outbound(true);
    let executor = builder.data_dir(data.path()).handler("work", handler).start().await?;
    until("it to register", async || {
        Ok(rig.get("/groups/billing").await?["executors"].get(0).map(drop))
    })
    .await?;
    let (job, other) = (
        rig.job("job", json!({"params": "4711"})).await?,
        rig.job("other", json!({"params": "4711"})).await?,
    );
    let mut runs = Vec::new();
    for job in [job, other, job] {
        let run = rig.trigger(job).await?;
        until("the run", async || Ok((rig.run(run).await?["state"] == "succeeded").then_some(())))
            .await?;
        runs.insert(0, (run, 3));
    }
    assert_eq!(rig.found("q=订单 4711", 1).await?, runs);
    assert!(
        text(&rig.get("/logs/search?q=订单").await?["items"][0]["text"])
            .ends_with("work: 订单 4711 已取消")
    );

    rig.post("/groups", json!({"app": "shop"})).await?;
    let token = async |limit: Value| {
        anyhow::Ok(text(&rig.post("/tokens", limit).await?["token"]).to_owned())
    };
    let of_shop = token(json!({"name": "a", "role": "viewer", "groups": ["shop"]})).await?;
    let of_job = token(json!({"name": "b", "role": "viewer", "jobs": ["billing/job"]})).await?;
    let administrator = std::mem::replace(&mut rig.api_token, of_job);
    assert_eq!(rig.found(&format!("q=4711&job={job}"), 9).await?, [runs[0], runs[2]]);
    for token in [rig.api_token.clone(), of_shop] {
        rig.api_token = token;
        assert_eq!(rig.found("q=4711", 9).await?, []);
        for filter in [format!("job={other}"), "job=billing/other".into(), "group=billing".into()] {
            assert_eq!(
                rig.call(Method::GET, &format!("/logs/search?q=4711&{filter}"), Value::Null)
                    .await?
                    .0,
                422
            );
        }
    }
    rig.api_token = administrator;
    Ok(executor.shutdown().await?)
}

#[tokio::test]
async fn a_search_says_what_it_could_not_reach_and_what_is_wrong_with_it() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [_stock] = rig.executors().await?;
    let mut gone = crate::rig::registration(GROUP, "outbound://gone");
    gone["belfry"] =
        json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": "j", "logs": true});
    rig.xxl(belfry_common::wire::route::REGISTER, TOKEN, gone).await?;
    let unreached = rig.get("/logs/search?q=x").await?["unreached"].to_string();
    assert!(
        unreached.contains("those of billing")
            && unreached.contains("outbound://gone was not searched"),
        "{unreached}"
    );

    let long = format!("q={}", "x".repeat(201));
    for (query, field) in [
        ("q=+", "q"),
        (&*long, "q"),
        ("q=x&cursor=7", "cursor"),
        ("q=x&from=2027-02-01&until=2027-01-01", "until"),
    ] {
        let (status, problem) =
            rig.call(Method::GET, &format!("/logs/search?{query}"), Value::Null).await?;
        assert!(status == 422 && text(&problem["detail"]).starts_with(field), "{query}: {problem}");
    }
    Ok(())
}
