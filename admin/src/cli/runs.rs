//! `belfry run`.

use std::io::{self, Write};

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Call, Client, part};
use super::output::{self, optional};
use super::{follow, jobs, print};
use crate::base::{AttemptId, Millis, RunId};
use crate::runs::run::{ItemCounts, State};

pub const EXAMPLES: &str = "Examples:
  belfry run list --state failure --from 2027-01-31
  belfry run logs 4711 --follow";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List runs, newest first
    List(Filter),
    /// Show a run and its attempts
    Show {
        /// The run's id
        run: RunId,
    },
    /// Print a run's log
    Logs {
        /// The run's id
        run: RunId,
        /// Only this attempt's
        #[arg(long, value_name = "ID", conflicts_with = "follow")]
        attempt_id: Option<AttemptId>,
        /// Go on until the run ends, and exit with 0 only if it succeeded
        #[arg(long, short)]
        follow: bool,
    },
    /// Run its due time again, which repairs it if it has failed
    Again {
        /// The run's id
        run: RunId,
        /// The address of the executor that is to run it
        #[arg(long, value_name = "URL")]
        executor: Option<String>,
        /// Follow the log, and exit with 0 only if the run succeeds
        #[arg(long)]
        wait: bool,
    },
    /// Let a run through its hold, or else start it without the jobs that it waits for
    Release {
        /// The run's id
        run: RunId,
    },
    /// Kill a run, and cancel its retries
    Kill {
        /// The run's id
        run: RunId,
    },
}

#[derive(clap::Args)]
pub struct Filter {
    /// Only this job's: GROUP/NAME, or an id
    #[arg(long)]
    job: Option<String>,
    /// Only this group's
    #[arg(long, value_name = "APP")]
    group: Option<String>,
    /// waiting, queued, running, succeeded, failed, timed_out, killed, lost or skipped; or live, or failure
    #[arg(long)]
    state: Option<String>,
    /// schedule, misfire, calendar, manual, api, parent, backfill, resume, repair, delayed or webhook
    #[arg(long)]
    cause: Option<String>,
    /// Fired at or after this time or date; without an offset it is in the admin's zone
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// Fired up to the end of this day or minute, or before this second
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// How many at most, up to 100,000
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    limit: u32,
}

#[derive(Deserialize)]
pub struct Run {
    pub id: RunId,
    pub job: String,
    pub state: State,
    pub reason: Option<String>,
    pub reason_code: Option<String>,
    pub shards: u32,
    items: Option<ItemCounts>,
    #[serde(default)]
    waits_behind: Vec<super::pools::Claimant>,
    pub due_at: Timestamp,
    pub attempts: Vec<Attempt>,
    revision: i64,
    cause: String,
    started_by: Option<String>,
    params: String,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
    lateness_ms: Option<Millis>,
}

#[derive(Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    pub number: u32,
    pub shard: u32,
    pub item: Option<String>,
    pub executor: Option<String>,
    pub state: State,
    message: String,
    sent_at: Option<Timestamp>,
    run_ms: Option<Millis>,
    may_still_run: bool,
}

impl Run {
    /// Such as `run 7 failed: exit code 1`.
    pub fn outcome(&self) -> String {
        let is = if self.state.has_ended() { "" } else { "is " };
        let reason = optional(self.reason.as_ref().map(|reason| format!(": {reason}")));
        format!("run {} {is}{}{reason}", self.id, self.state)
    }

    /// A stock executor reports no start, so then it counts from the sending.
    fn took(&self) -> Option<String> {
        let sent_at = self.attempts.iter().filter_map(|attempt| attempt.sent_at).min();
        let (start, end) = self.started_at.or(sent_at).zip(self.finished_at)?;
        Some(output::duration(end.as_millisecond() - start.as_millisecond()))
    }

    fn row(self) -> [String; 7] {
        let (took, reason) = (optional(self.took()), output::brief(&optional(self.reason)));
        let (id, state, due) =
            (self.id.to_string(), self.state.to_string(), output::time(self.due_at));
        [id, self.job, state, self.cause, due, took, reason]
    }
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    match command {
        Command::List(filter) => list(client, filter, json).await,
        Command::Show { run } => {
            let reply = client.get(&format!("/runs/{run}"), &[]).await?;
            Ok(if json { output::json(&reply) } else { show(part(&reply)?) }?)
        }
        Command::Logs { run, follow: true, .. } => {
            // Here a wrong address is refused at once; later it is waited for.
            client.get::<Run>(&format!("/runs/{run}"), &[]).await?;
            follow::to_its_outcome(client, run, json).await
        }
        Command::Logs { run, attempt_id, .. } => logs(client, run, attempt_id, json).await,
        Command::Again { run, executor, wait } => {
            // With a key, a call that got no reply can be repeated.
            let (path, key) = (format!("/runs/{run}/again"), crate::access::accounts::new_secret());
            let body = serde_json::json!({"executor": executor});
            let request = || {
                client.request(Method::POST, &path, &[]).header("idempotency-key", &key).json(&body)
            };
            // Here a wrong address is refused at once; later it is waited for.
            client.get::<Run>(&format!("/runs/{run}"), &[]).await?;
            follow::started(client, &client.patiently(request).await?, wait, json).await
        }
        Command::Release { run } => {
            let reply: Value = client.post(&format!("/runs/{run}/release")).await?;
            Ok(if json {
                output::json(&reply)
            } else {
                print(format_args!("Released run {run}."))
            }?)
        }
        Command::Kill { run } => {
            let reply: Value = client.post(&format!("/runs/{run}/kill")).await?;
            let has_ended = part::<Run>(&reply)?.state.has_ended();
            let said = if has_ended { "has ended" } else { "was told to stop" };
            Ok(if json { output::json(&reply) } else { print(format_args!("Run {run} {said}.")) }?)
        }
    }
}

async fn list(client: &Client, filter: Filter, json: bool) -> anyhow::Result<()> {
    let Filter { job, group, state, cause, from, until, limit } = filter;
    let job = jobs::id_of(client, job).await?;
    let query = [
        ("job", job),
        ("group", group),
        ("state", state),
        ("cause", cause),
        ("from", from),
        ("until", until),
    ];
    let runs =
        output::working("reading runs", client.list("/runs", &query, limit as usize)).await?;
    if json {
        return Ok(output::json(&runs)?);
    }
    let rows = runs.iter().map(|run| part(run).map(Run::row)).collect::<Result<Vec<_>, _>>()?;
    Ok(output::table(["ID", "JOB", "STATE", "CAUSE", "DUE", "TOOK", "REASON"], rows)?)
}

fn show(run: Run) -> io::Result<()> {
    let took = run.took();
    let holders =
        Vec::from_iter(run.waits_behind.iter().map(|one| format!("{}: {}", one.pool, one.name())));
    let items = run.items.map(|ItemCounts { total, succeeded, failed, under_way, not_begun, .. }| {
        format!("{total}: {succeeded} succeeded, {failed} failed, {under_way} under way, {not_begun} not begun")
    });
    let unsure = run.attempts.iter().filter(|attempt| attempt.may_still_run);
    let unsure = Vec::from_iter(unsure.map(|attempt| format!("attempt {}", attempt.id)));
    output::facts([
        ("Run", Some(run.id.to_string())),
        ("Job", Some(format!("{}, revision {}", run.job, run.revision))),
        ("State", Some(run.state.to_string())),
        ("Reason", run.reason),
        ("May still run", Some(unsure.join(", "))),
        ("Pools held by", Some(holders.join("\n"))),
        ("Items", items),
        ("Cause", Some(run.cause)),
        ("Started by", run.started_by),
        ("Params", Some(run.params)),
        ("Due", Some(output::time(run.due_at))),
        ("Late by", run.lateness_ms.map(output::duration)),
        ("Started", run.started_at.map(output::time)),
        ("Ended", run.finished_at.map(output::time)),
        ("Took", took),
    ])?;
    if run.attempts.is_empty() {
        return Ok(());
    }
    let row = |attempt: Attempt| {
        [
            attempt.id.to_string(),
            attempt.number.to_string(),
            attempt.item.unwrap_or_else(|| attempt.shard.to_string()),
            optional(attempt.executor),
            attempt.state.to_string(),
            optional(attempt.run_ms.map(output::duration)),
            output::brief(&attempt.message),
        ]
    };
    print("")?;
    let share = if run.items.is_some() { "ITEM" } else { "SHARD" };
    let heading = ["ATTEMPT ID", "NUMBER", share, "EXECUTOR", "STATE", "TOOK", "MESSAGE"];
    output::table(heading, run.attempts.into_iter().map(row))
}

async fn logs(
    client: &Client,
    run: RunId,
    attempt: Option<AttemptId>,
    json: bool,
) -> anyhow::Result<()> {
    let query = [("attempt", attempt.map(|id| id.to_string()))];
    let request = client.request(Method::GET, &format!("/runs/{run}/log"), &query);
    let mut response = client.send(request).await?;
    if json {
        let log = response.text().await.map_err(|error| client.unreachable(error))?;
        return Ok(output::json(&serde_json::json!({"run_id": run, "log": log}))?);
    }
    while let Some(chunk) = response.chunk().await.map_err(|error| client.unreachable(error))? {
        io::stdout().write_all(&chunk)?;
    }
    Ok(io::stdout().flush()?)
}
