//! Fires per-second jobs from a release admin, and from its peers, at four executors.
//! See `docs/internals/performance.md`.

mod backdrop;
mod belfry;
mod native;
mod neighbours;
mod operator;
mod ratch;
mod records;
mod relief;
mod report;
mod server_load;
mod soak;
mod stock;
mod tally;

mod xxl_job;

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use belfry_trials::process::build_release;
use belfry_trials::usage::{self, Usage};
use belfry_trials::wait::sleep_until;
use clap::{Parser, value_parser};
use jiff::Timestamp;

use report::Report;
use tally::Tally;

const EXECUTORS: usize = 4;
const EVERY_SECOND: &str = "* * * * * ?";
/// Between the last job's creation and the first measured due time.
const WARM_UP_SECONDS: i64 = 3;
/// After the last due time, the count is made again at each of these until it is complete.
const GRACE_SECONDS: [i64; 4] = [2, 5, 15, 30];

/// Measures how punctually and cheaply one admin fires jobs that are due every second.
#[derive(Parser)]
struct Options {
    /// How many jobs
    #[arg(long, default_value_t = 1_000, value_parser = value_parser!(u32).range(1..=100_000))]
    jobs: u32,
    /// How long to measure
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=3_600))]
    seconds: u32,
    /// How often to measure each product, in turn
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=20))]
    rounds: u32,
    /// Where to create a database, which is removed afterwards: a server's postgres:// or
    /// mysql:// URL, or sqlite://FOLDER [default: SQLite in the build folder]
    #[arg(long, value_name = "URL")]
    database_url: Option<String>,
    /// The mocks send their results this often; 0 is as soon as they can, as Java's executor does.
    /// Each is measured in turn [default: 0, and beside another product 0,50]
    #[arg(long, value_name = "MS[,MS]", value_delimiter = ',', value_parser = value_parser!(u64).range(..=1_000))]
    results_every: Vec<u64>,
    /// How many admins share a PostgreSQL, whose CPU and waits for locks are then printed too
    #[arg(long, value_name = "N", requires = "database_url", value_parser = value_parser!(u8).range(1..=16))]
    admins: Option<u8>,
    /// Also run this many jobs that each start a child
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with_all = ["daily_jobs", "soak"])]
    #[arg(value_parser = value_parser!(u32).range(..=5_000))]
    flows: u32,
    /// Also run this many jobs that fail
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with_all = ["daily_jobs", "soak", "native"])]
    #[arg(value_parser = value_parser!(u32).range(..=10_000))]
    failing: u32,
    /// Give Belfry its own executors, with a handler that does nothing, instead of stock mocks
    #[arg(long)]
    native: bool,
    /// Have those fetch their work
    #[arg(long, requires = "native")]
    outbound: bool,
    /// Where those keep their journals and logs, such as on another disk [default: the build folder]
    #[arg(long, value_name = "FOLDER", requires = "native")]
    executor_data: Option<PathBuf>,
    /// Keep all logs in a log store, and count the objects that are written
    #[arg(long, conflicts_with = "soak")]
    log_store: bool,
    /// Also measure this ratch-job program. It listens on all interfaces, so there must be no network
    #[arg(long, value_name = "PROGRAM")]
    ratch_job: Option<PathBuf>,
    /// Instead of that, also measure this stock XXL-JOB admin, on the MySQL of --database-url
    #[arg(long, value_name = "JAR", requires = "xxl_job_tables", conflicts_with = "ratch_job")]
    xxl_job: Option<PathBuf>,
    /// Its tables_xxl_job.sql
    #[arg(long, value_name = "FILE")]
    xxl_job_tables: Option<PathBuf>,
    /// First give Belfry this many daily jobs, due all through the day. SQLite only
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "database_url")]
    #[arg(value_parser = value_parser!(i64).range(0..=5_000_000))]
    daily_jobs: i64,
    /// How many days of runs those have behind them
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(i64).range(1..=29))]
    history_days: i64,
    /// Have old runs expire as fast as new ones come, and use the console. SQLite only
    #[arg(long, conflicts_with_all = ["database_url", "daily_jobs", "recover_to"])]
    soak: bool,
    /// For an overload: use the console, then pause all but this many jobs and time the recovery
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    recover_to: Option<u32>,
    /// Measure the admin that lies beside this program, without building it
    #[arg(long)]
    no_build: bool,
}

// One thread, to leave the admin as much of the machine as possible.
#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(options.recover_to < Some(options.jobs), "--recover-to must be less than --jobs");
    let is_long_enough = !options.soak || i64::from(options.seconds) >= soak::PERIODS;
    ensure!(is_long_enough, "--soak needs at least {} --seconds", soak::PERIODS);
    if !options.no_build {
        build_release()?;
    }
    let has_peer = options.ratch_job.is_some() || options.xxl_job.is_some();
    let usual: &[u64] = if has_peer { &[0, 50] } else { &[0] };
    let (ways, mut all) =
        (if options.results_every.is_empty() { usual } else { &options.results_every }, Vec::new());
    for &millis in ways {
        let (pause, mut ours, mut theirs) = (Duration::from_millis(millis), Vec::new(), Vec::new());
        for _ in 0..options.rounds {
            ours.push(belfry::measure(&options, pause).await?);
            if let Some(program) = &options.ratch_job {
                theirs.push(ratch::measure(&options, pause, program).await?);
            }
            if let (Some(jar), Some(tables)) = (&options.xxl_job, &options.xxl_job_tables) {
                theirs.push(xxl_job::measure(&options, pause, jar, tables).await?);
            }
        }
        if ways.len() > 1 {
            println!("results every {millis} ms");
        }
        let peer = if options.xxl_job.is_some() { "XXL-JOB" } else { "ratch-job" };
        print!("{}", report::table(&ours, peer, &theirs));
        all.push((ours, theirs));
    }
    if has_peer && all.len() > 1 {
        print!("{}", report::worst_ratios(&all));
    }
    for Report { tally, .. } in all.iter().flat_map(|(ours, _)| ours) {
        match options.recover_to {
            Some(_) => ensure!(tally.is_accounted_for(), "a due time was repeated or not recorded"),
            None => ensure!(tally.is_clean(), "not every due time was delivered once and recorded"),
        }
    }
    Ok(())
}

/// The seconds to measure, once the jobs exist.
fn window(options: &Options) -> Range<i64> {
    eprintln!("measuring for {} s", options.seconds);
    let first = Timestamp::now().as_second() + 1 + WARM_UP_SECONDS;
    first..first + i64::from(options.seconds)
}

/// Waits through them, and returns what the processes used in them together.
async fn watch(processes: &[u32], window: &Range<i64>) -> Result<Usage> {
    let cpu_time = || processes.iter().map(|&id| usage::cpu_time(id)).sum::<Result<Duration>>();
    // Read just before a burst, so that each burst's work falls between the two readings.
    let lead = Duration::from_millis(20);
    sleep_until(Timestamp::from_second(window.start)? - lead).await;
    let cpu_before = cpu_time()?;
    sleep_until(Timestamp::from_second(window.end)? - lead).await;
    let peak_memory = processes.iter().map(|&id| usage::peak_memory(id)).sum::<Result<_>>()?;
    Ok(Usage { cpu: cpu_time()? - cpu_before, peak_memory })
}

/// Counts again and again, until nothing is missing or the grace is over.
async fn counted(window: &Range<i64>, count: impl Fn() -> Tally) -> Result<Tally> {
    let mut tally = Tally::default();
    for grace in GRACE_SECONDS {
        sleep_until(Timestamp::from_second(window.end + grace)?).await;
        tally = count();
        if tally.missed() == 0 {
            break;
        }
    }
    Ok(tally)
}
