//! The end of an overload: most jobs are paused, and the others must be punctual again.

use anyhow::{Context, Result};
use belfry_trials::api::Api;
use belfry_trials::wait::sleep_until;
use jiff::{SignedDuration, Timestamp};

use crate::belfry::apply_jobs;
use crate::records;
use crate::stock::Arrivals;
use crate::tally::Tally;

const WATCHED_SECONDS: i64 = 45;
const PUNCTUAL: SignedDuration = SignedDuration::from_secs(1);

/// Prints how long the pausing took, and how long after that it took until every due time of the
/// `kept` jobs was delivered within a second and recorded as succeeded.
pub async fn relieve(api: &Api, arrivals: &Arrivals, jobs: u32, kept: u32) -> Result<()> {
    let began = Timestamp::now();
    apply_jobs(api, kept..jobs, false).await?;
    let paused = Timestamp::now();
    let window = paused.as_second() + 1..paused.as_second() + 1 + WATCHED_SECONDS;
    sleep_until(Timestamp::from_second(window.end + 2)?).await;
    let runs = records::from_api(api, window.start..window.end + 2).await?;
    let mut arrivals = arrivals.lock().clone();
    arrivals.retain(|arrival| arrival.at >= paused);
    let is_sound = |&second: &i64| {
        let tally = Tally::of_runs(kept, second..second + 1, &runs, &arrivals);
        tally.is_clean() && tally.percentile(100).is_some_and(|worst| worst < PUNCTUAL)
    };
    let sound_from = window.clone().rev().take_while(is_sound).last();
    let recovery = sound_from.context("the admin has not recovered")? - window.start;
    let pausing = paused.duration_since(began).as_secs_f64();
    println!("pausing took {pausing:.1} s, and the rest were punctual {recovery} s later");
    Ok(())
}
