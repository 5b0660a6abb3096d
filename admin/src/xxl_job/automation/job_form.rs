//! A job as XXL-JOB's parameters describe it. What they have no word for stays as it was.

use super::params::{JOB_NAME, Params, SCHEDULE};
use crate::base::{Invalid, input};
use crate::executors::routing::Routing;
use crate::jobs::job::{Alarm, Blocking, JobSpec, Language, Misfire, Retry, Task};
use crate::schedules::schedule::Schedule;
use crate::xxl_job::spelling::{self, Spelled};

type Result<T> = std::result::Result<T, Invalid>;

/// Stands in until `jobcode/save` brings the script. A run of it fails, as it is not code.
pub fn missing_script(language: Language) -> &'static str {
    match language {
        Language::Php => "<?php (belfry: no script has been saved yet)",
        _ => "(belfry: no script has been saved yet)",
    }
}

/// Without its children, and not yet cleaned.
pub fn new_job(params: &Params, app: String) -> Result<JobSpec> {
    let glue_type = params.filled("glueType").unwrap_or(spelling::BEAN);
    let mut task = spelling::task(glue_type, "", params.text("glueSource"))?;
    if let Task::Script { language, source } = &mut task
        && input::trim(source).is_empty()
    {
        *source = missing_script(*language).to_owned();
    }
    let plain = JobSpec {
        routing: Routing::First,
        blocking: Blocking::Serial,
        misfire: Misfire::Skip,
        ..JobSpec::new(app, "", task)
    };
    let spec = changed(params, plain)?;
    // A job without a schedule has nothing to pause.
    Ok(JobSpec {
        enabled: params.number("triggerStatus")? == Some(1) || spec.schedule.is_none(),
        ..spec
    })
}

/// As in XXL-JOB, an optional field that is left out is cleared, and a script never changes.
pub fn changed(params: &Params, old: JobSpec) -> Result<JobSpec> {
    let zone = match &old.schedule {
        Some(Schedule::Cron { zone, .. }) => zone,
        _ => "",
    };
    let (kind, conf) = spelling::schedule_words(old.schedule.as_ref());
    let is_same = (kind, conf.as_str())
        == (params.text("scheduleType"), params.text(params.name_among(SCHEDULE)));
    let retries = count(params, "executorFailRetryCount")?;
    Ok(JobSpec {
        name: params.text(params.name_among(JOB_NAME)).to_owned(),
        owner: params.get("author").map_or(old.owner, str::to_owned),
        schedule: if is_same { old.schedule } else { schedule(params, zone)? },
        task: match old.task {
            Task::Handler { .. } => Task::Handler { name: params.text("executorHandler").into() },
            script => script,
        },
        params: params.text("executorParam").to_owned(),
        routing: word(params, "executorRouteStrategy", old.routing)?,
        blocking: word(params, "executorBlockStrategy", old.blocking)?,
        misfire: word(params, "misfireStrategy", old.misfire)?,
        timeout_seconds: Some(count(params, "executorTimeout")?),
        retry: match old.retry {
            untouched if untouched == Retry::default() => spelling::retry(retries),
            backoff => Retry { count: retries, ..backoff },
        },
        alarm: Alarm {
            emails: spelling::items(params.text("alarmEmail")).map(str::to_owned).collect(),
            ..old.alarm
        },
        ..old
    })
}

/// Not yet cleaned.
pub fn schedule(params: &Params, zone: &str) -> Result<Option<Schedule>> {
    let conf = params.name_among(SCHEDULE);
    // 2.2 has only cron schedules, under names of its own.
    let kind = match params.filled("scheduleType") {
        None if conf != SCHEDULE[0] => "CRON",
        _ => params.required("scheduleType")?,
    };
    spelling::schedule(kind, params.text(conf), zone)
}

/// Keeps `old` if the word is missing or is its own: `fire_all` shares one with `fire_once`.
fn word<T: Spelled>(params: &Params, name: &str, old: T) -> Result<T> {
    let new = params.filled(name).map(|text| T::read(name, text)).transpose()?;
    Ok(new.filter(|new| new.word() != old.word()).unwrap_or(old))
}

/// XXL-JOB takes a negative number for none. The services refuse one that is too large.
fn count(params: &Params, name: &str) -> Result<u32> {
    Ok(params.number(name)?.unwrap_or(0).max(0).try_into().unwrap_or(u32::MAX))
}
