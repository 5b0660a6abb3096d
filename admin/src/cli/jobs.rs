//! `belfry job`.

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Call, Client, part};
use super::options::given;
use super::runs::Run;
use super::{columns, follow, job_file, output, print, triggers};

use crate::base::input::{self, quote};
use crate::base::{Invalid, JobId, RunId};
use crate::schedules::schedule::Schedule;

const MAX_NAMESAKES: usize = 10;

pub const EXAMPLES: &str = "Examples:
  belfry job list --state failing
  belfry job run billing/nightly-invoice --params 2027-01-31 --wait";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List jobs
    List(Filter),
    /// Print a job as a job file has it, under comments on how it stands
    Show {
        /// GROUP/NAME, or an id
        job: String,
    },
    /// Run a job now or later, also if it is paused
    Run(Start),
    /// Stop the schedules and the pending retries of jobs
    Pause(Choice),
    /// Start the schedules of jobs again
    Resume(Choice),
    /// Kill all of a job's runs that have not ended
    Kill {
        /// GROUP/NAME, or an id
        job: String,
    },
    /// Say what happened to a job at a time
    Answer {
        /// GROUP/NAME, or an id
        job: String,
        /// A time or a date; without an offset it is in the job's zone
        #[arg(long, value_name = "TIME")]
        at: String,
    },
    /// Delete jobs. Their runs are kept
    Delete(Jobs),
}

#[derive(clap::Args)]
pub struct Filter {
    /// Part of the name, or a whole id or handler
    search: Option<String>,
    #[command(flatten)]
    conditions: Conditions,
}

#[derive(clap::Args)]
pub struct Conditions {
    /// Only this group's
    #[arg(long, value_name = "APP")]
    group: Option<String>,
    /// enabled, paused or failing
    #[arg(long)]
    state: Option<String>,
    /// Only this owner's
    #[arg(long)]
    owner: Option<String>,
    /// Only those with this tag
    #[arg(long)]
    tag: Option<String>,
}

#[derive(clap::Args)]
pub struct Start {
    /// GROUP/NAME, or an id
    job: String,
    /// For this run, instead of the job's
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    params: Option<String>,
    /// The address of the executor that is to run it
    #[arg(long, value_name = "URL")]
    executor: Option<String>,
    /// For a job with for_each: an item for this run, instead of its own. It can be repeated
    #[arg(long = "item", value_name = "ITEM", allow_hyphen_values = true)]
    items: Option<Vec<String>>,
    #[command(flatten)]
    when: triggers::When,
    /// Follow the log, and exit with 0 only if the run succeeds. Interrupting leaves the run going
    #[arg(long, conflicts_with_all = ["at", "delay"])]
    wait: bool,
    /// For 24 hours, the same key gives the same run instead of another
    #[arg(long, value_name = "KEY")]
    idempotency_key: Option<String>,
}

#[derive(clap::Args)]
pub struct Jobs {
    /// Each is GROUP/NAME, or an id
    #[arg(required = true, value_name = "JOB")]
    jobs: Vec<String>,
}

#[derive(clap::Args)]
pub struct Choice {
    /// Each is GROUP/NAME, or an id
    #[arg(value_name = "JOB")]
    jobs: Vec<String>,
    /// In place of names: all jobs, or all that the flags below let through
    #[arg(long, conflicts_with = "jobs")]
    all: bool,
    #[command(flatten)]
    conditions: Conditions,
}

#[derive(Deserialize)]
pub struct Job {
    pub id: JobId,
    group: String,
    name: String,
    enabled: bool,
    schedule: Option<Schedule>,
    revision: i64,
    updated_at: Timestamp,
    updated_by: String,
    next_due_at: Option<Timestamp>,
    last_run_id: Option<RunId>,
    hold_id: Option<i64>,
    enabled_in_file: Option<bool>,
    warnings: Vec<String>,
}

impl Job {
    fn path(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }

    fn row(self) -> [String; 6] {
        let schedule = self.schedule.as_ref().map(|schedule| match schedule {
            Schedule::Cron { expression, zone } => format!("{expression} ({zone})"),
            Schedule::FixedRate { seconds } => format!("every {seconds} s"),
            Schedule::FixedDelay { seconds } => format!("{seconds} s after each run"),
            Schedule::Once { at } => format!("once at {at}"),
        });
        [
            self.id.to_string(),
            self.path(),
            match (self.enabled, self.hold_id) {
                (false, _) => "paused",
                (true, Some(_)) => "held",
                (true, None) => "enabled",
            }
            .to_owned(),
            output::optional(schedule),
            output::optional(self.next_due_at.map(output::time)),
            output::optional(self.last_run_id),
        ]
    }
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    match command {
        Command::List(filter) => list(client, filter, json).await,
        Command::Show { job } => show(client, &job, json).await,
        Command::Run(start) => trigger(client, start, json).await,
        Command::Pause(choice) => {
            change(client, chosen(client, choice, true).await?, Some("pause"), "paused", json).await
        }
        Command::Resume(choice) => {
            change(client, chosen(client, choice, false).await?, Some("resume"), "resumed", json)
                .await
        }
        Command::Delete(Jobs { jobs }) => {
            change(client, find_all(client, &jobs).await?, None, "deleted", json).await
        }
        Command::Kill { job } => {
            let reply =
                client.post(&format!("/jobs/{}/kill", find(client, &job).await?.0.id)).await?;
            columns::one(&[("Runs told to stop", "runs")], &reply, json)
        }
        Command::Answer { job, at } => {
            let path = format!("/jobs/{}/answer", find(client, &job).await?.0.id);
            let mut reply: Value = client.get(&path, &[("at", Some(at))]).await?;
            reply["run_ids"] =
                columns::rows(&reply, "runs").iter().map(|run| run["id"].clone()).collect();
            columns::one(
                &[
                    ("Answer", "explanation"),
                    ("Due", "due_at"),
                    ("State", "state"),
                    ("Runs", "run_ids"),
                ],
                &reply,
                json,
            )
        }
    }
}

/// For a filter. A deleted job still has records, and only its id finds them.
pub async fn id_of(client: &Client, typed: Option<String>) -> anyhow::Result<Option<String>> {
    Ok(match typed {
        Some(typed) if typed.trim().parse::<u32>().is_err() => {
            Some(find(client, &typed).await?.0.id.to_string())
        }
        id => id,
    })
}

/// Before any is changed, so that a mistyped name changes nothing.
async fn find_all(client: &Client, names: &[String]) -> anyhow::Result<Vec<(Job, Value)>> {
    let mut found: Vec<(Job, Value)> = Vec::new();
    for typed in names {
        let (job, reply) = find(client, typed).await?;
        if found.iter().all(|(other, _)| other.id != job.id) {
            found.push((job, reply));
        }
    }
    Ok(found)
}

/// A filter takes only those that are `enabled` so far, and no drafts.
async fn chosen(
    client: &Client,
    choice: Choice,
    enabled: bool,
) -> anyhow::Result<Vec<(Job, Value)>> {
    if !choice.all && choice.jobs.is_empty() {
        return Err(Invalid::untranslated("JOB", "name the jobs, or give --all").into());
    }
    if !choice.all {
        return find_all(client, &choice.jobs).await;
    }
    let Conditions { group, state, owner, tag } = &choice.conditions;
    // As from a shell variable that is not set. It must not stand for every job.
    for (flag, value) in
        [("--group", group), ("--state", state), ("--owner", owner), ("--tag", tag)]
    {
        if value.is_some() && given(value).is_none() {
            return Err(Invalid::untranslated(flag, "is empty").into());
        }
    }
    let mut jobs = matching(client, Filter { search: None, conditions: choice.conditions }).await?;
    jobs.retain(|job| job["enabled"] == enabled && job["draft"] != true);
    for job in jobs.extract_if(.., |job| !enabled && job["enabled_in_file"] == false) {
        output::note(format_args!(
            "{} stays paused, as its job file says.",
            part::<Job>(&job)?.path()
        ));
    }
    if jobs.is_empty() {
        output::note("No job is to be changed.");
    }
    jobs.into_iter().map(|reply| Ok((part(&reply)?, reply))).collect()
}

/// By its id, by `group/name`, or by a name that only one group has.
pub async fn find(client: &Client, typed: &str) -> anyhow::Result<(Job, Value)> {
    let typed = input::trim(typed);
    let (group, name) = typed.split_once('/').unwrap_or(("", typed));
    let mut found = match typed.parse::<JobId>() {
        Ok(id) => vec![client.get(&format!("/jobs/{id}"), &[]).await?],
        // As a filter, it would match every job.
        Err(_) if input::trim(name).is_empty() => Vec::new(),
        Err(_) => {
            let filter = [("group", Some(group.into())), ("name", Some(name.into()))];
            client.list("/jobs", &filter, MAX_NAMESAKES).await?
        }
    };
    let paths = found.iter().map(|job| Ok(part::<Job>(job)?.path()));
    let cause = match paths.collect::<anyhow::Result<Vec<_>>>()?.as_slice() {
        [_] => return Ok((part(&found[0])?, found.remove(0))),
        [] => format!("there is no job {}; `belfry job list` shows them", quote(typed)),
        paths => format!("{} could be {}", quote(typed), paths.join(" or ")),
    };
    Err(Invalid::untranslated("job", cause).into())
}

async fn matching(client: &Client, filter: Filter) -> anyhow::Result<Vec<Value>> {
    let Filter { search, conditions: Conditions { group, state, owner, tag } } = filter;
    let query = [("q", search), ("group", group), ("state", state), ("owner", owner), ("tag", tag)];
    Ok(output::working("reading jobs", client.list("/jobs", &query, usize::MAX)).await?)
}

async fn list(client: &Client, filter: Filter, json: bool) -> anyhow::Result<()> {
    let jobs = matching(client, filter).await?;
    if json {
        return Ok(output::json(&jobs)?);
    }
    let rows = jobs.iter().map(|job| part(job).map(Job::row)).collect::<Result<Vec<_>, _>>()?;
    Ok(output::table(["ID", "JOB", "STATE", "SCHEDULE", "NEXT DUE", "LAST RUN"], rows)?)
}

async fn show(client: &Client, typed: &str, json: bool) -> anyhow::Result<()> {
    let (job, mut reply) = find(client, typed).await?;
    if json {
        return Ok(output::json(&reply)?);
    }
    let Job { id, revision, updated_by, .. } = &job;
    let saved_at = output::time(job.updated_at);
    let mut comments =
        vec![format!("Job {id}, revision {revision}, saved by {updated_by} at {saved_at}")];
    comments.extend(job.next_due_at.map(|at| format!("Next due at {}", output::time(at))));
    if let Some(id) = job.last_run_id
        && let Ok(run) = client.get::<Run>(&format!("/runs/{id}"), &[]).await
    {
        comments.push(format!("Last run, due at {}: {}", output::time(run.due_at), run.outcome()));
    }
    comments.extend(
        job.enabled_in_file
            .map(|_| "It comes from a job file, so the next apply undoes an edit.".to_owned()),
    );
    comments.extend(job.hold_id.map(|id| format!("It is held: see `belfry hold show {id}`.")));
    comments.extend(job.warnings.iter().map(|warning| format!("Warning: {warning}")));
    if let Some(fields) = reply.as_object_mut() {
        fields.retain(|name, _| !crate::api::JOB_READ_ONLY.contains(&name.as_str()));
    }
    let text = job_file::comments(&comments) + &job_file::job_text(&part(&reply)?)?;
    Ok(job_file::print(&text)?)
}

async fn trigger(client: &Client, start: Start, json: bool) -> anyhow::Result<()> {
    let (job, _) = find(client, &start.job).await?;
    // With a key, a call that got no reply can be repeated.
    let key = given(&start.idempotency_key)
        .map_or_else(|| format!("cli-{:016x}", rand::random::<u64>()), str::to_owned);
    input::line("--idempotency-key", &key, usize::MAX)?;
    let at = start.when.time()?;
    let overrides = serde_json::json!({"params": start.params, "executor": start.executor, "items": start.items, "at": at});
    let path = format!("/jobs/{}/trigger", job.id);
    let request =
        || client.request(Method::POST, &path, &[]).header("idempotency-key", key.as_bytes());
    let reply: Value = client.patiently(|| request().json(&overrides)).await?;
    if at.is_some() {
        triggers::report(&reply, json)?;
        anyhow::ensure!(reply["state"] != "cancelled", "nothing will run; use another key");
        return Ok(());
    }
    follow::started(client, &reply, start.wait, json).await
}

/// Without an `action`, deletes.
async fn change(
    client: &Client,
    mut found: Vec<(Job, Value)>,
    action: Option<&str>,
    done: &str,
    json: bool,
) -> anyhow::Result<()> {
    let (mut replies, mut refusal) = (Vec::new(), None);
    // A job that another names can be deleted only after that one, so go round while that helps.
    while !found.is_empty() {
        let waiting = std::mem::take(&mut found);
        let count = waiting.len();
        for (job, reply) in waiting {
            let path = format!("/jobs/{}", job.id);
            let outcome = match action {
                Some(action) => client.post(&format!("{path}/{action}")).await,
                None => client
                    .send(client.request(Method::DELETE, &path, &[]))
                    .await
                    .map(|_| reply.clone()),
            };
            match outcome {
                Ok(reply) if json => replies.push(reply),
                // A closed pipe must not leave the rest undone.
                Ok(_) => drop(print(output::printable(&format!("{done} {}", job.path())))),
                Err(failure) => {
                    refusal = Some(failure);
                    found.push((job, reply));
                }
            }
        }
        if found.len() == count {
            break;
        }
    }
    let printed = if json { output::json(&replies) } else { Ok(()) };
    let left: Vec<_> = found.iter().map(|(job, _)| job.path()).collect();
    match refusal.filter(|_| !left.is_empty()) {
        Some(failure) => {
            Err(anyhow::Error::from(failure).context(format!("not {done}: {}", left.join(", "))))
        }
        None => Ok(printed?),
    }
}
