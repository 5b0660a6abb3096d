//! Measuring ratch-job, on its default settings but without its log of every request.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use belfry_trials::api::http_client;
use belfry_trials::cluster::{GROUP, new_secret};
use belfry_trials::process::Program;
use belfry_trials::wait;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use crate::report::Report;
use crate::stock::{Arrivals, Fleet};
use crate::tally::Tally;
use crate::{EVERY_SECOND, EXECUTORS, Options, counted, watch, window};

const URL: &str = "http://127.0.0.1:8725";
const CREATED_AT_ONCE: usize = 64;

pub async fn measure(options: &Options, pause: Duration, program: &Path) -> Result<Report> {
    let has_no_route = std::fs::read_to_string("/proc/net/route")?.lines().count() <= 1;
    ensure!(has_no_route, "ratch-job listens on all interfaces; run this in a network namespace");
    let (token, arrivals, http) = (new_secret(), Arrivals::default(), http_client()?);
    let program = Program::new(std::path::absolute(program)?)?
        .env("RATCH_DATA_DIR", "data")
        .env("RUST_LOG", "error");
    let mut process = program.env("RATCH_XXL_DEFAULT_ACCESS_TOKEN", &token).spawn()?;
    let ask =
        async |path: &str| http.get(format!("{URL}{path}")).send().await?.json::<Value>().await;
    wait::until("ratch-job to lead", async || {
        Ok(ask("/ratch/v1/raft/metrics").await.ok().filter(|raft| raft["state"] == "Leader"))
    })
    .await?;
    let _fleet =
        Fleet::start(EXECUTORS, (&[format!("{URL}/xxl-job-admin")], pause), &token, &arrivals)
            .await?;

    eprintln!("ratch-job: creating {} jobs", options.jobs);
    let job = json!({
        "appName": GROUP, "namespace": "xxl", "handleName": "nothing", "scheduleType": "CRON",
        "cronValue": EVERY_SECOND.replace('?', "*"), "blockingStrategy": "SERIAL_EXECUTION",
    });
    let create = async |_| {
        let reply: Value =
            http.post(format!("{URL}/ratch/v1/job/create")).json(&job).send().await?.json().await?;
        ensure!(reply["code"] == 200, "ratch-job refused a job: {reply}");
        Ok(())
    };
    stream::iter(0..options.jobs)
        .map(create)
        .buffer_unordered(CREATED_AT_ONCE)
        .try_collect::<()>()
        .await?;

    let window = window(options);
    let usage = watch(&[process.id()], &window).await?;
    let tally =
        counted(&window, || Tally::of_dates(options.jobs, window.clone(), &arrivals.lock()))
            .await?;
    process.hide_output();
    Ok(Report { tally, usage, bytes_per_run: None })
}
