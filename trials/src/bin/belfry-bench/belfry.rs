//! Measuring Belfry.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use belfry_trials::api::Api;
use belfry_trials::cluster::{Admin, GROUP, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::build_folder;
use belfry_trials::usage::Usage;
use belfry_trials::wait::sleep_until;
use jiff::Timestamp;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::operator::Operator;
use crate::report::{Report, millis};
use crate::stock::{Arrivals, Fleet};
use crate::tally::Tally;
use crate::{
    EVERY_SECOND, EXECUTORS, GRACE_SECONDS, Options, backdrop, native, neighbours, records, relief,
    server_load, soak, watch, window,
};

const CREATED_AT_ONCE: usize = 250;
const MOST_READ_THROUGH_API: u32 = 1_000_000;

pub async fn measure(options: &Options, pause: Duration) -> Result<Report> {
    // Not the temporary folder, which may be in memory and so sync for free.
    let on_disk = format!("sqlite://{}", build_folder()?.display());
    let database = Database::create_at(options.database_url.as_ref().unwrap_or(&on_disk)).await?;
    let log_store = TempDir::new_in(build_folder()?)?;
    let store_flags = ["--log-store", &format!("file://{}", log_store.path().display())];
    let flags: &[&str] = if options.soak {
        &soak::FLAGS
    } else if options.log_store {
        &store_flags
    } else {
        &[]
    };
    let mut admin = Admin::start(&database, flags).await?;
    let (token, arrivals, url) =
        (new_secret(), Arrivals::default(), &admin.server.url().to_owned());
    admin.api.create_group(GROUP, &token).await?;
    let (mut others, mut urls) = (Vec::new(), vec![url.clone()]);
    for _ in 1..options.admins.unwrap_or(1) {
        let other = Admin::start(&database, flags).await?;
        urls.push(other.server.url().to_owned());
        others.push(other);
    }
    let (mocks, natives) = if options.native { (0, EXECUTORS) } else { (EXECUTORS, 0) };
    let mut fleet = Fleet::start(mocks, (&urls, pause), &token, &arrivals).await?;
    let natives = native::Fleet::start(natives, options, url, &token, &arrivals).await?;
    admin.api.executors(GROUP, EXECUTORS).await?;
    if options.daily_jobs > 0 {
        backdrop::install(&mut admin, &database, options.daily_jobs, options.history_days).await?;
    }
    if options.soak {
        soak::install(&mut admin, &database, options).await?;
    }
    neighbours::install(&admin.api, options).await?;
    eprintln!("Belfry: creating {} jobs", options.jobs);
    apply_jobs(&admin.api, 0..options.jobs, true).await?;

    let began = Instant::now();
    let (tally, usage) = observe(&admin, &others, &database, &arrivals, options).await?;
    if options.log_store {
        // Those that were merged are still there, for some minutes.
        let days = std::fs::read_dir(&log_store)?.flatten();
        let objects: usize =
            days.flat_map(|day| std::fs::read_dir(day.path())).map(Iterator::count).sum();
        println!("objects written a second: {:.2}", objects as f64 / began.elapsed().as_secs_f64());
    }
    fleet.fall_silent().await;
    for mut other in others {
        other.server.process.terminate().await?;
        other.server.process.hide_output();
    }
    ensure!(admin.server.process.terminate().await?.success(), "the admin did not end cleanly");
    admin.server.process.hide_output();
    natives.stop().await;
    let bytes = database.bytes_stored().await?;
    let runs =
        arrivals.lock().len() as u64 + (options.daily_jobs * options.history_days).unsigned_abs();
    Ok(Report { tally, usage, bytes_per_run: bytes.checked_div(runs).filter(|_| !options.soak) })
}

async fn observe(
    admin: &Admin,
    others: &[Admin],
    database: &Database,
    arrivals: &Arrivals,
    options: &Options,
) -> Result<(Tally, Usage)> {
    let (api, process) = (&admin.api, admin.server.process.id());
    let is_attended = options.soak || options.recover_to.is_some();
    let operator = if is_attended { Some(Operator::sign_in(admin).await?) } else { None };
    let window = window(options);
    let watching = async {
        let all =
            Vec::from_iter(others.iter().map(|other| other.server.process.id()).chain([process]));
        let sampling = async {
            if options.admins.is_some() {
                server_load::watch(database.url(), options.jobs, &window).await?;
            }
            if is_attended { soak::sample(process, database, &window).await } else { Ok(vec![]) }
        };
        tokio::try_join!(watch(&all, &window), sampling)
    };
    let (usage, samples) = match &operator {
        Some(operator) => operator.browse_during(watching).await?,
        None => watching.await?,
    };
    if let Some(kept) = options.recover_to {
        soak::print_memory(&samples);
        relief::relieve(api, arrivals, options.jobs, kept).await?;
    }
    let tally = settled_tally(api, database, arrivals, options, window, &samples).await?;
    Ok((tally, usage))
}

pub fn job(name: &str) -> Value {
    json!({
        "group": GROUP,
        "name": name,
        "schedule": {"type": "cron", "expression": EVERY_SECOND, "zone": "UTC"},
        "task": {"type": "handler", "name": "nothing"},
    })
}

pub async fn apply_jobs(api: &Api, numbers: Range<u32>, enabled: bool) -> Result<()> {
    let job = |number: &u32| {
        let mut job = job(&format!("job-{number}"));
        job["enabled"] = enabled.into();
        job
    };
    for numbers in Vec::from_iter(numbers).chunks(CREATED_AT_ONCE) {
        let jobs: Value = numbers.iter().map(job).collect();
        api.post::<Value>("/apply", &json!({"jobs": jobs})).await?;
    }
    Ok(())
}

async fn settled_tally(
    api: &Api,
    database: &Database,
    arrivals: &Arrivals,
    options: &Options,
    window: Range<i64>,
    samples: &[soak::Sample],
) -> Result<Tally> {
    let (mut tally, is_long) =
        (Tally::default(), options.jobs * options.seconds > MOST_READ_THROUGH_API);
    if is_long {
        // Counting takes this program's only thread, and the mocks would not answer meanwhile.
        sleep_until(Timestamp::from_second(window.end + GRACE_SECONDS[0])?).await;
        apply_jobs(api, 0..options.recover_to.unwrap_or(options.jobs), false).await?;
    }
    for grace in GRACE_SECONDS {
        sleep_until(Timestamp::from_second(window.end + grace)?).await;
        let mut runs = match is_long {
            true => records::from_database(database, window.clone()).await?,
            false => records::from_api(api, window.start..window.end + grace).await?,
        };
        let count = neighbours::count(options);
        let others = Vec::from_iter(
            runs.extract_if(.., |run| run.job <= options.daily_jobs + i64::from(count)),
        );
        if count > 0 {
            let theirs = Tally::of_runs(count, window.clone(), &others, &arrivals.lock());
            println!(
                "the jobs in flows, or failing: {} missed, p99 {:.1} ms",
                theirs.missed(),
                millis(theirs.percentile(99))
            );
        }
        tally = Tally::of_runs(options.jobs, window.clone(), &runs, &arrivals.lock());
        if options.soak {
            soak::print_periods(samples, window.start, |seconds| {
                Tally::of_runs(options.jobs, seconds, &runs, &arrivals.lock())
            });
        }
        if tally.is_clean() || options.recover_to.is_some() && tally.is_accounted_for() {
            break;
        }
    }
    Ok(tally)
}
