//! An XXL-JOB database as a [`Source`]. What Belfry cannot hold is replaced and noted, not dropped.

mod cron;
mod jobs;
mod runs;
mod tables;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::tz::TimeZone;

use self::runs::MAX_RUNS;
use self::tables::{Row, Tables};
use super::import::model::{DayTotal, OldPassword, Source, SourceGroup, SourceUser};
use super::spelling;
use crate::base::time::HOUR;
use crate::base::{GroupId, Millis, input};
use crate::executors::group::{self, GroupSpec};

/// What a new installation has, and so anyone knows.
const STOCK_PASSWORD: &str = "123456";

pub struct Options {
    /// That of the admin's JVM, in which cron expressions are read.
    pub cron_zone: TimeZone,
    /// That of the `datetime` columns.
    pub db_zone: TimeZone,
    /// Clean. For the groups that have none of their own in the database.
    pub token: Option<String>,
    /// Without it, no run is read.
    pub runs_since: Option<Millis>,
    /// For a cut-over: from when on to look for each job's last firing.
    pub fired_since: Option<Millis>,
    pub now: Millis,
}

pub async fn read(url: &str, options: &Options, progress: impl Fn(String)) -> Result<Source> {
    let tables = &mut Tables::open(url, options.db_zone.clone()).await?;
    progress(format!("reading a database of XXL-JOB {}", layout(tables)));
    let columns = "id app_name title|name address_type address_list access_token?";
    let rows = tables.select("xxl_job_group", columns, "").await?;
    let mut groups: BTreeMap<_, _> =
        rows.iter().map(|row| (row.int("id"), group(row, options))).collect();
    // Only 3.5 has that API, so only its users can depend on it.
    let has_job_api = tables.has("xxl_job_group", "access_token");
    groups.values_mut().for_each(|group| group.spec.job_api = Some(has_job_api));

    let mut versions = HashMap::<_, Vec<_>>::new();
    for row in tables.select("xxl_job_logglue", jobs::VERSION_COLUMNS, "ORDER BY t.id").await? {
        versions.entry(row.int("job_id")).or_default().extend(jobs::version(&row));
    }
    let mut jobs = Vec::new();
    for row in tables.select("xxl_job_info", jobs::COLUMNS, "ORDER BY t.id").await? {
        let group_id = row.int("job_group");
        let group = groups.entry(group_id).or_insert_with(|| orphanage(group_id, options));
        let versions = versions.remove(&row.int("id")).unwrap_or_default();
        jobs.push(jobs::job(&row, &group.spec.app, versions, options)?);
    }
    if let Some(since) = options.fired_since {
        let fired = runs::last_firings(tables, since, options).await?;
        jobs.iter_mut().for_each(|job| job.last_fired_at = fired.get(&job.id).copied());
    }
    progress(format!("read {} groups and {} jobs", groups.len(), jobs.len()));

    let users =
        tables.select("xxl_job_user", "username password role permission", "ORDER BY t.id").await?;
    let days = tables.select("xxl_job_log_report", "trigger_day suc_count fail_count", "").await?;
    let runs = match options.runs_since {
        Some(since) => runs::read(tables, since, options).await?,
        None => Vec::new(),
    };
    if runs.len() == MAX_RUNS {
        progress(format!("only the newest {MAX_RUNS} runs are imported"));
    }
    Ok(Source {
        groups: groups.into_values().collect(),
        jobs,
        users: users.iter().map(user).collect(),
        days: days.iter().filter_map(day).collect(),
        runs,
        last_run_id: tables.last_run_id().await?,
        cron_zone: options.cron_zone.iana_name().unwrap_or("UTC").to_owned(),
        read_at: options.now,
    })
}

fn layout(tables: &Tables) -> &'static str {
    if tables.has("xxl_job_group", "access_token") {
        "3.5"
    } else if tables.has("xxl_job_user", "token") {
        "3.2 to 3.4"
    } else if tables.has("xxl_job_info", "schedule_type") {
        "2.3 to 3.1"
    } else {
        "2.2"
    }
}

/// One line of at most `max_chars`, whatever was stored.
fn one_line(text: &str, max_chars: usize) -> String {
    let line: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let line = input::trim(&line);
    if line.chars().count() > max_chars {
        input::shorten(line, max_chars - 1)
    } else {
        line.to_owned()
    }
}

fn group(row: &Row, options: &Options) -> SourceGroup {
    let (id, mut notes) = (row.int("id"), Vec::new());
    let app = group::clean_app("its app name", row.text("app_name")).unwrap_or_else(|invalid| {
        notes.push(format!("{invalid}; its executors must register under the new one"));
        stand_in_app(id)
    });
    let mut spec = GroupSpec { token: options.token.clone(), ..GroupSpec::default() };
    if !row.text("access_token").is_empty() {
        let own = group::clean_token(row.text("access_token"));
        spec.token = own.map_err(|invalid| notes.push(invalid.to_string())).ok();
    }
    for address in
        spelling::items(row.text("address_list")).filter(|_| row.int("address_type") == 1)
    {
        match group::clean_address("an address was left out", address) {
            Ok(address) => spec.addresses.push(address),
            Err(invalid) => notes.push(invalid.to_string()),
        }
    }
    spec.addresses.truncate(group::MAX_EXECUTORS);
    let spec =
        GroupSpec { app, title: one_line(row.text("title"), group::MAX_TITLE_CHARS), ..spec };
    SourceGroup { id, spec: spec.clone().cleaned().unwrap_or(spec), notes }
}

fn stand_in_app(id: GroupId) -> String {
    format!("xxl-job-group-{id}")
}

/// For the jobs of a group that was deleted.
fn orphanage(id: GroupId, options: &Options) -> SourceGroup {
    let (app, token) = (stand_in_app(id), options.token.clone());
    SourceGroup {
        id,
        spec: GroupSpec { title: app.clone(), app, token, ..GroupSpec::default() },
        notes: vec![format!(
            "XXL-JOB has jobs of group {id}, but not the group; it holds them here"
        )],
    }
}

fn user(row: &Row) -> SourceUser {
    let digest = input::trim(row.text("password")).to_ascii_lowercase();
    let is_stock = |password: &OldPassword| {
        [OldPassword::md5(STOCK_PASSWORD), OldPassword::sha256(STOCK_PASSWORD)].contains(password)
    };
    let password = match hex::decode(&digest).map(|bytes| bytes.len()) {
        Ok(16) => Ok(OldPassword::Md5(digest)),
        Ok(32) => Ok(OldPassword::Sha256(digest)),
        _ => Err("is in a form that XXL-JOB does not write"),
    };
    let password =
        password.and_then(|own| if is_stock(&own) { Err("is XXL-JOB's default") } else { Ok(own) });
    let note = |cause: &&str| {
        format!("its password {cause}, so it is disabled; set one with belfry user reset-password")
    };
    SourceUser {
        name: input::trim(row.text("username")).to_owned(),
        notes: password.as_ref().err().map(note).into_iter().collect(),
        password: password.ok(),
        is_administrator: row.int("role") == 1,
        group_ids: spelling::items(row.text("permission"))
            .filter_map(|id| id.parse().ok())
            .collect(),
    }
}

fn day(row: &Row) -> Option<DayTotal> {
    let (succeeded, failed) = (row.int("suc_count"), row.int("fail_count"));
    Some(DayTotal { noon: row.time("trigger_day")? + 12 * HOUR, succeeded, failed })
}
