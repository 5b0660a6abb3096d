//! A long run, during which old runs expire as fast as new ones come.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use belfry_trials::api::http_client;
use belfry_trials::cluster::Admin;
use belfry_trials::database::Database;
use belfry_trials::usage;
use belfry_trials::wait::sleep_until;
use jiff::{SignedDuration, Timestamp};

use crate::belfry::{apply_jobs, runs_fired};
use crate::report::{MIB, millis};
use crate::stock::Arrivals;
use crate::tally::Tally;
use crate::{GRACE_SECONDS, Options, backdrop};

pub const FLAGS: [&str; 2] = ["--retention-days", "1"];
pub const PERIODS: i64 = 6;
/// More history than the measured seconds, for those before them.
const SPARE_SECONDS: u32 = 150;
const SUCCESSES: &str = r#"belfry_runs_ended_total{state="succeeded"} "#;

/// The end of a period, with the admin's resident size and the database's size then.
pub struct Sample {
    second: i64,
    memory: u64,
    stored: u64,
}

/// Restarts the admin on yesterday's runs of the same load.
pub async fn install(admin: &mut Admin, database: &Database, options: &Options) -> Result<()> {
    admin.server.process.terminate().await?;
    admin.server.process.hide_output();
    let jobs = i64::from(options.jobs);
    let runs = jobs * i64::from(options.seconds + options.seconds.min(SPARE_SECONDS));
    eprintln!("Belfry: seeding {runs} runs that are about to expire");
    let first = Timestamp::now().as_second() - 86_400;
    let due_at = format!("({first} + (id - 1) / {jobs}) * 1000");
    // As after a day of this load. SQLite stores small numbers in fewer bytes, so runs with the
    // first ids would free less room than new ones take.
    let last_id = jobs * 86_400;
    database.execute(backdrop::succeeded_runs(jobs, runs, last_id, &due_at)).await?;
    admin.server.restart().await
}

pub async fn sample(process: u32, database: &Database, window: &Range<i64>) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for period in 1..=PERIODS {
        let second = window.start + (window.end - window.start) * period / PERIODS;
        sleep_until(Timestamp::from_second(second)?).await;
        let (memory, stored) = (usage::memory(process)?, database.bytes_stored().await?);
        samples.push(Sample { second, memory, stored });
    }
    Ok(samples)
}

pub fn print_memory(samples: &[Sample]) {
    let sizes = Vec::from_iter(samples.iter().map(|one| format!("{:.0}", one.memory as f64 / MIB)));
    println!("memory after each sixth, MiB: {}", sizes.join(" "));
}

/// Prints each period's figures. There are too many runs to read back, so only those of the first
/// second are; a job's later triggers answer its due times in order.
pub async fn tally(
    admin: &Admin,
    arrivals: &Arrivals,
    jobs: u32,
    window: Range<i64>,
    samples: &[Sample],
) -> Result<Tally> {
    sleep_until(Timestamp::from_second(window.end + GRACE_SECONDS[0])?).await;
    apply_jobs(&admin.api, 0..jobs, false).await?;
    sleep_until(Timestamp::now() + SignedDuration::from_secs(GRACE_SECONDS[1])).await;
    let unrecorded = successes(admin).await?.abs_diff(arrivals.lock().len());
    let runs = runs_fired(&admin.api, window.start..window.start + GRACE_SECONDS[1]).await?;
    let first_runs = runs.iter().filter(|run| run.due_at.as_second() == window.start);
    let first_ids: HashMap<_, _> = first_runs.map(|run| (run.job_id, run.id)).collect();
    let mut arrivals = arrivals.lock().clone();
    arrivals.retain(|one| first_ids.get(&one.job).is_some_and(|&first| one.attempt >= first));

    println!("until second  lateness p99, ms  memory, MiB  stored, MiB");
    let mut start = window.start;
    for &Sample { second, memory, stored } in samples {
        let seconds = std::mem::replace(&mut start, second)..second;
        let p99 = millis(Tally::of_sequence(jobs, seconds, &arrivals, window.start).percentile(99));
        let (memory, stored) = (memory as f64 / MIB, stored as f64 / MIB);
        println!("{:>12} {p99:>17.1} {memory:>12.1} {stored:>12.1}", second - window.start);
    }
    let mut tally = Tally::of_sequence(jobs, window.clone(), &arrivals, window.start);
    tally.succeeded = Some((tally.due - tally.missed()).saturating_sub(unrecorded));
    Ok(tally)
}

/// How many the admin has committed since its start.
async fn successes(admin: &Admin) -> Result<usize> {
    let metrics = http_client()?.get(format!("{}/metrics", admin.server.url())).send().await?;
    let metrics = metrics.error_for_status()?.text().await?;
    let count = metrics.lines().find_map(|line| line.strip_prefix(SUCCESSES));
    Ok(count.context("/metrics counts no successes")?.parse()?)
}
