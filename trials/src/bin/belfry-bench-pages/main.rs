//! Times every page of the console over a long history. See `docs/internals/performance.md`.

mod company;
mod executors;
mod pages;
mod seed;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use belfry_executor::Executor;
use belfry_trials::cluster::{Admin, new_secret};
use belfry_trials::database::Database;
use belfry_trials::process::{build_folder, build_release};
use belfry_trials::visitor::{Timing, Visitor};
use clap::{Parser, value_parser};
use serde_json::{Value, json};
use tempfile::TempDir;

use company::{Company, ZONE};

const TARGET: Duration = Duration::from_millis(200);

/// Seeds a database with jobs and a month of runs, and times the console's pages on it.
#[derive(Parser)]
struct Options {
    /// How many jobs
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(i64).range(10..=100_000))]
    jobs: i64,
    /// How many runs, at least one for each job
    #[arg(long, default_value_t = 10_000_000, value_parser = value_parser!(i64).range(10..=100_000_000))]
    runs: i64,
    /// How often each page is asked for
    #[arg(long, default_value_t = 9, value_parser = value_parser!(u32).range(1..=1_000))]
    requests: u32,
    /// Where to create a database, which is removed afterwards: a server's postgres:// URL, or
    /// sqlite://FOLDER [default: SQLite in the build folder]
    #[arg(long, value_name = "URL")]
    database_url: Option<String>,
    /// Time nothing, but leave the admin running until Ctrl-C or SIGTERM
    #[arg(long)]
    serve: bool,
    /// Use the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

/// Dropped in this order: the processes end before their files go.
struct Installation {
    _executors: Vec<Executor>,
    admin: Admin,
    _executor_data: TempDir,
    _database: Database,
    history_end: i64,
}

// One thread, to leave the admin as much of the machine as possible.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(options.runs >= options.jobs, "--runs must be at least --jobs");
    if !options.no_build {
        build_release()?;
    }
    let stop = belfry_common::shutdown::signal()?;
    // Being stopped drops the work, which ends the admin and removes the database.
    tokio::select! {
        outcome = work(&options) => outcome,
        _ = stop => Ok(()),
    }
}

async fn work(options: &Options) -> Result<()> {
    let company = Company::new(options.jobs, options.runs);
    let installation = install(options, &company).await?;
    let Admin { server, password, .. } = &installation.admin;
    if options.serve {
        println!("Serving on {}", server.url());
        println!("Sign in as admin or {} with the password {password}", seed::VIEWER);
        return std::future::pending().await;
    }
    measure(options, &company, &installation).await
}

async fn install(options: &Options, company: &Company) -> Result<Installation> {
    // Not the temporary folder, which may be in memory.
    let on_disk = format!("sqlite://{}", build_folder()?.display());
    let database = Database::create_at(options.database_url.as_ref().unwrap_or(&on_disk)).await?;
    let mut admin =
        Admin::start(&database, &["--default-zone", ZONE, "--retention-days", "0"]).await?;
    let (token, executor_data, mut executors) = (new_secret(), TempDir::new()?, Vec::new());
    for group in &company.groups {
        let body =
            json!({"app": group.app, "title": group.title, "sort_order": group.id, "token": token});
        admin.api.post::<Value>("/groups", &body).await?;
        // One group is left without, as on a bad night.
        if group.id != company.small_group().id {
            executors.push(
                executors::start(admin.server.url(), &group.app, &token, executor_data.path())
                    .await?,
            );
            admin.api.executors(&group.app, 1).await?;
        }
    }
    admin.server.process.terminate().await?;
    admin.server.process.hide_output();

    eprintln!("seeding {} jobs and {} runs", options.jobs, options.runs);
    let addresses = executors.iter().map(|executor| executor.address().to_owned());
    let addresses: Vec<_> = addresses.cycle().take(company.groups.len()).collect();
    let start = Instant::now();
    let history_end = seed::fill(database.url(), company, &addresses, options.runs).await?;
    let mebibytes = database.bytes_stored().await? >> 20;
    eprintln!("seeded {mebibytes} MiB in {} s", start.elapsed().as_secs());
    admin.server.restart().await?;
    Ok(Installation {
        _executors: executors,
        admin,
        _executor_data: executor_data,
        _database: database,
        history_end,
    })
}

async fn measure(options: &Options, company: &Company, installation: &Installation) -> Result<()> {
    let Installation { admin, history_end, .. } = installation;
    let (mut timed, mut over, mut slowest) = (0, 0, Duration::ZERO);
    println!("{:<7} {:>9} {:>9}  page", "user", "median", "worst");
    for (user, job) in [("admin", company.busiest_job()), (seed::VIEWER, 1)] {
        let visitor = Visitor::sign_in(admin.server.url(), user, &admin.password).await?;
        let app =
            &if user == seed::VIEWER { company.small_group() } else { &company.groups[0] }.app;
        let run = telling_run(admin, job).await?;
        let mut paths = pages::common(app, job, run, *history_end)?;
        if user != seed::VIEWER {
            paths.extend(pages::for_administrators(company, job));
        }
        for path in paths {
            let Timing { median, worst } = visitor.time(&path, options.requests).await?;
            let [median_ms, worst_ms] = [median, worst].map(|time| time.as_secs_f64() * 1_000.0);
            let mark = if worst > TARGET { "  OVER" } else { "" };
            println!("{user:<7} {median_ms:>6.1} ms {worst_ms:>6.1} ms  {path}{mark}");
            (timed, over, slowest) =
                (timed + 1, over + usize::from(worst > TARGET), slowest.max(worst));
        }
    }
    let (target, slowest) = (TARGET.as_millis(), slowest.as_millis());
    println!(
        "{timed} pages, {over} of them over {target} ms; the slowest answer took {slowest} ms"
    );
    Ok(())
}

/// The job's latest failure, whose page does the most work, or else its latest run.
async fn telling_run(admin: &Admin, job: i64) -> Result<i64> {
    let mut found = None;
    for state in ["", "failure"] {
        let page: Value = admin.api.get(&format!("/runs?job={job}&state={state}&limit=1")).await?;
        found = page["items"][0]["id"].as_i64().or(found);
    }
    found.with_context(|| format!("job {job} has no run"))
}
