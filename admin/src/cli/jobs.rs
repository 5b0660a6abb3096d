//! `belfry job`.

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Call, Client, part};
use super::options::given;
use super::runs::Run;
use super::{follow, job_file, output, print, triggers};
use crate::access::accounts::new_secret;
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
    Pause(Jobs),
    /// Start the schedules of jobs again
    Resume(Jobs),
    /// Delete jobs. Their runs are kept
    Delete(Jobs),
}

#[derive(clap::Args)]
pub struct Filter {
    /// Part of the name, or a whole id or handler
    search: Option<String>,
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
            if self.enabled { "enabled" } else { "paused" }.to_owned(),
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
        Command::Pause(jobs) => change(client, jobs, Some("pause"), "paused", json).await,
        Command::Resume(jobs) => change(client, jobs, Some("resume"), "resumed", json).await,
        Command::Delete(jobs) => change(client, jobs, None, "deleted", json).await,
    }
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

async fn list(client: &Client, filter: Filter, json: bool) -> anyhow::Result<()> {
    let Filter { search, group, state, owner, tag } = filter;
    let query = [("q", search), ("group", group), ("state", state), ("owner", owner), ("tag", tag)];
    let jobs = output::working("reading jobs", client.list("/jobs", &query, usize::MAX)).await?;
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
    let key = given(&start.idempotency_key).map_or_else(new_secret, str::to_owned);
    input::line("--idempotency-key", &key, usize::MAX)?;
    let at = start.when.time()?;
    let overrides = serde_json::json!({"params": start.params, "executor": start.executor, "items": start.items, "at": at});
    let path = format!("/jobs/{}/trigger", job.id);
    let request =
        || client.request(Method::POST, &path, &[]).header("idempotency-key", key.as_bytes());
    let reply: Value = client.patiently(|| request().json(&overrides)).await?;
    if at.is_some() {
        return triggers::report(&reply, json);
    }
    let run: Run = part(&reply)?;
    let started = output::printable(&format!("Started run {} of {}.", run.id, run.job));
    if start.wait {
        output::note(started);
        return follow::to_its_outcome(client, run.id, json).await;
    }
    Ok(if json { output::json(&reply) } else { print(started) }?)
}

/// Without an `action`, deletes.
async fn change(
    client: &Client,
    Jobs { jobs }: Jobs,
    action: Option<&str>,
    done: &str,
    json: bool,
) -> anyhow::Result<()> {
    // First all, so that a mistyped name changes nothing.
    let mut found: Vec<(Job, Value)> = Vec::new();
    for typed in &jobs {
        let (job, reply) = find(client, typed).await?;
        if found.iter().all(|(other, _)| other.id != job.id) {
            found.push((job, reply));
        }
    }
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
