//! What a group's next 24 hours will be like.

use std::collections::HashMap;
use std::sync::Arc;

use super::minutes::Forecast;
use crate::access::Actor;
use crate::base::{Invalid, JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::history::track_record::{TrackRecord, duration};
use crate::jobs::JobEntry;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::RunSearch;
use crate::runs::run::State;
use crate::texts;

pub const MAX_JOBS: usize = 20_000;
/// A usual duration is the median of the successes among this many of a job's latest runs.
const RUNS_READ: usize = 8;
/// For how many jobs without a success among those, earlier ones are sought.
const MAX_SEARCHES: usize = 200;
const JOBS_AT_ONCE: usize = 500;

#[derive(Debug, Clone)]
pub struct ForecastView {
    pub forecast: Forecast,
    /// The group's enabled jobs that have a schedule.
    pub jobs: HashMap<JobId, Arc<Job>>,
    /// How many of them have no recent success to give a duration.
    pub unmeasured: usize,
}

pub async fn of_group(node: &Node, actor: &Actor, app: &str) -> Result<ForecastView> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let group = actor.group(&directory, app).map_err(|invalid| Error::NotFound(invalid.cause))?;
    let ids = conn.enabled_jobs_of(group.id).await?;
    if ids.len() > MAX_JOBS {
        return Err(Error::Conflict(Invalid::new("group", texts::too_many_to_forecast(MAX_JOBS))));
    }
    let mut jobs = node.jobs.current(&mut conn, &ids).await?;
    jobs.retain(|_, job| job.spec.schedule.is_some());
    let entries = conn.job_entries(&Vec::from_iter(jobs.keys().copied())).await?;
    let durations = usual_durations(&mut conn, &entries).await?;
    let (calendars, now) = (node.calendars.current(&mut conn).await?, node.now());
    drop(conn);
    let work = move || {
        let forecast = forecast(&jobs, &entries, &durations, &calendars, now);
        ForecastView { forecast, unmeasured: jobs.len() - durations.len(), jobs }
    };
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| Error::Unavailable(texts::internal_error(error.to_string())))
}

fn forecast(
    jobs: &HashMap<JobId, Arc<Job>>,
    entries: &[JobEntry],
    durations: &HashMap<JobId, Millis>,
    calendars: &Calendars,
    now: Millis,
) -> Forecast {
    // Jobs with one schedule are many, and share the work.
    let (mut forecast, mut patterns) = (Forecast::new(now), HashMap::new());
    for entry in entries {
        let (job, duration) = (&jobs[&entry.id], durations.get(&entry.id).copied().unwrap_or(0));
        let Some(agenda) = entry.agenda(job, calendars) else { continue };
        let Some(first) = entry.next_scheduled_for.or_else(|| agenda.first_after(now)) else {
            continue;
        };
        let (spec, own_duration) = (&job.spec, if job.has_fixed_delay() { duration } else { 0 });
        let key = (
            &spec.schedule,
            &spec.calendar,
            &spec.ends_at,
            &entry.answered_ahead,
            agenda.offset,
            first,
            own_duration,
        );
        let pattern =
            patterns.entry(key).or_insert_with(|| forecast.pattern(agenda, first, duration));
        forecast.add(entry.id, pattern, duration);
    }
    forecast
}

async fn usual_durations(conn: &mut Conn, entries: &[JobEntry]) -> Result<HashMap<JobId, Millis>> {
    let mut outcomes = HashMap::<_, Vec<_>>::new();
    for some in entries.chunks(JOBS_AT_ONCE) {
        let latest: Vec<_> = some.iter().filter_map(|entry| entry.last_run_id).collect();
        let ids: Vec<_> =
            conn.links_from(&latest, RUNS_READ).await?.iter().map(|link| link.id).collect();
        for run in conn.runs(&ids).await? {
            outcomes.entry(run.job_id).or_default().push((run.state, duration(&run)));
        }
    }
    // The jobs that overrun most have a queue, or discards, where their successes would be.
    let buried = outcomes
        .iter_mut()
        .filter(|(_, runs)| runs.len() == RUNS_READ && TrackRecord::of(runs).median.is_none());
    for (&job, runs) in buried.take(MAX_SEARCHES) {
        let search =
            RunSearch { job_id: Some(job), states: vec![State::Succeeded], ..RunSearch::default() };
        let successes = conn.search_runs(&search, None, RUNS_READ).await?.page.items;
        *runs = successes.iter().map(|run| (run.state, duration(run))).collect();
    }
    Ok(outcomes
        .into_iter()
        .filter_map(|(job, runs)| Some((job, TrackRecord::of(&runs).median?)))
        .collect())
}
