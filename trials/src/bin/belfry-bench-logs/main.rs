//! Times searches over a week of logs in a log store. See `docs/internals/performance.md`.

mod week;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use belfry_executor::Executor;
use belfry_trials::api::Api;
use belfry_trials::cluster::{Admin, GROUP, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::{build_folder, build_release};
use belfry_trials::usage::peak_memory;
use clap::{Parser, value_parser};
use jiff::Timestamp;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::week::Week;

const ROUNDS: usize = 3;
const BUSY_JOBS: usize = 500;

/// Fills a log store through an admin, and times searches in it.
#[derive(Parser)]
struct Options {
    /// How many jobs
    #[arg(long, default_value_t = 2_000, value_parser = value_parser!(i64).range(1..=10_000))]
    jobs: i64,
    /// How many runs in the week, each with about 2,500 bytes of log
    #[arg(long, default_value_t = 2_000_000, value_parser = value_parser!(i64).range(1..=20_000_000))]
    runs: i64,
    /// The admin's --log-store, which is left as it is filled [default: a folder in the build folder]
    #[arg(long, value_name = "URL")]
    log_store: Option<String>,
    /// Use the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    if !options.no_build {
        build_release()?;
    }
    let folder = TempDir::new_in(build_folder()?)?;
    let database = Database::create_at(&format!("sqlite://{}", build_folder()?.display())).await?;
    let log_store =
        options.log_store.unwrap_or(format!("file://{}/store", folder.path().display()));
    let (mut admin, token) =
        (Admin::start(&database, &["--log-store", &log_store]).await?, new_secret());
    admin.api.create_group(GROUP, &token).await?;
    apply_jobs(&admin.api, "job", options.jobs as usize, Value::Null).await?;

    let week = Week::new(options.jobs, options.runs);
    admin.server.process.terminate().await?;
    admin.server.process.hide_output();
    week.add_runs(&database).await?;
    admin.server.restart().await?;
    let began = Instant::now();
    let bytes = week.upload(admin.server.url(), &token).await?;
    println!(
        "{} runs with {:.2} GB of text, stored in {:.0?}",
        options.runs,
        bytes as f64 / 1e9,
        began.elapsed()
    );

    let api = &admin.api;
    let oldest = format!("q={}", week::RARE_TEXT);
    for (what, query, is_whole) in [
        ("all of it, for a line of the oldest run", oldest.clone(), true),
        ("one job", format!("{oldest}&job={}", week.job_of(1)), true),
        ("the first 100 matches of a common word", "q=settled".into(), false),
    ] {
        let mut times = Vec::new();
        for _ in 0..ROUNDS {
            times.push(search(api, &query, is_whole).await?);
        }
        println!("{what}: {times:.2?}");
    }
    println!("the admin's peak memory: {} MiB", peak_memory(admin.server.process.id())? >> 20);

    let builder =
        Executor::builder().admin(admin.server.url()).app(GROUP).token(&token).outbound(true);
    let executor = builder
        .data_dir(folder.path().join("executor"))
        .handler("nothing", async |_| Ok(()))
        .start()
        .await?;
    api.executors(GROUP, 1).await?;
    apply_jobs(
        api,
        "busy",
        BUSY_JOBS,
        json!({"type": "cron", "expression": "* * * * * ?", "zone": "UTC"}),
    )
    .await?;
    let quiet = lateness_during(api, async {
        tokio::time::sleep(Duration::from_secs(10)).await;
        Ok(())
    })
    .await?;
    let searching = lateness_during(api, async {
        search(api, &oldest, true).await.and(search(api, &oldest, true).await)
    })
    .await?;
    println!(
        "p99 lateness of {BUSY_JOBS} jobs a second: {quiet} ms, and {searching} ms during searches"
    );
    admin.server.process.hide_output();
    Ok(executor.shutdown().await?)
}

async fn apply_jobs(api: &Api, prefix: &str, count: usize, schedule: Value) -> Result<()> {
    let task = json!({"type": "handler", "name": "nothing"});
    let job = |number| json!({"group": GROUP, "name": format!("{prefix}-{number}"), "schedule": schedule, "task": task});
    for jobs in Vec::from_iter((0..count).map(job)).chunks(250) {
        api.post::<Value>("/apply", &json!({"jobs": jobs})).await?;
    }
    Ok(())
}

/// With `is_whole` it goes through all pages, and must find the one line that there is.
async fn search(api: &Api, query: &str, is_whole: bool) -> Result<Duration> {
    let (began, mut cursor, mut found) = (Instant::now(), String::new(), 0);
    loop {
        let page: Value = api.get(&format!("/logs/search?{query}&cursor={cursor}")).await?;
        ensure!(page["unreached"] == json!([]), "{page}");
        found += page["items"].as_array().map_or(0, Vec::len);
        match page["next"].as_str().filter(|_| is_whole || found < 100) {
            Some(next) => cursor = next.to_owned(),
            None => break,
        }
    }
    ensure!(if is_whole { found == 1 } else { found > 0 }, "{query} has found {found} lines");
    Ok(began.elapsed())
}

/// The p99 in milliseconds.
async fn lateness_during<T>(api: &Api, work: impl Future<Output = Result<T>>) -> Result<i64> {
    let from = Timestamp::now();
    work.await?;
    let runs: Vec<Value> =
        api.list(&format!("/runs?from={from}&until={}", Timestamp::now())).await?;
    let mut lateness = Vec::from_iter(runs.iter().filter_map(|run| run["lateness_ms"].as_i64()));
    lateness.sort_unstable();
    Ok(lateness
        .get((lateness.len() * 99).div_ceil(100).saturating_sub(1))
        .copied()
        .unwrap_or_default())
}
