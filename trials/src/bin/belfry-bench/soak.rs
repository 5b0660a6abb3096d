//! A long run, during which old runs expire as fast as new ones come.

use std::ops::Range;

use anyhow::Result;
use belfry_trials::cluster::Admin;
use belfry_trials::database::Database;
use belfry_trials::usage;
use belfry_trials::wait::sleep_until;
use jiff::Timestamp;

use crate::report::{MIB, millis};
use crate::tally::Tally;
use crate::{Options, backdrop};

pub const FLAGS: [&str; 2] = ["--retention-days", "1"];
pub const PERIODS: i64 = 6;
/// More history than the measured seconds, for those before them.
const SPARE_SECONDS: u32 = 150;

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

pub fn print_periods(samples: &[Sample], first_second: i64, tally: impl Fn(Range<i64>) -> Tally) {
    println!("until second  lateness p99, ms  memory, MiB  stored, MiB");
    let mut start = first_second;
    for &Sample { second, memory, stored } in samples {
        let p99 = millis(tally(std::mem::replace(&mut start, second)..second).percentile(99));
        let (memory, stored) = (memory as f64 / MIB, stored as f64 / MIB);
        println!("{:>12} {p99:>17.1} {memory:>12.1} {stored:>12.1}", second - first_second);
    }
}
