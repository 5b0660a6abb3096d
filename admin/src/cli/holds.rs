//! `belfry hold`.

use std::time::Duration;

use jiff::Span;
use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Client};
use super::columns::{self, Column, rows, text};
use super::{jobs, output, print, triggers};
use crate::base::Invalid;
use crate::holds::hold::{HoldId, MAX_HOLDS};

pub const EXAMPLES: &str = "Examples:
  belfry hold add --group billing --reason 'database upgrade' --for 2h --wait
  belfry hold show 3
  belfry hold release 3";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Keep a job, a group or everything from starting
    #[command(group(clap::ArgGroup::new("target").args(["job", "group", "all"]).required(true)))]
    Add {
        /// This job: GROUP/NAME, or an id
        #[arg(long)]
        job: Option<String>,
        /// All jobs of this group, also new ones
        #[arg(long, value_name = "APP")]
        group: Option<String>,
        /// Everything
        #[arg(long)]
        all: bool,
        /// Why, for whoever finds it. A hold with the same target and reason gets the new end
        #[arg(long, value_name = "TEXT")]
        reason: String,
        /// End it at this time; without an offset it is in the admin's zone
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
        /// End it after this long, such as 30m or 2h
        #[arg(long = "for", value_name = "DURATION", conflicts_with = "until", value_parser = triggers::span)]
        length: Option<Span>,
        /// Return only when no run of it is under way
        #[arg(long)]
        wait: bool,
    },
    /// List the holds that are on
    List,
    /// Show a hold, with the runs that are under way and those that wait
    Show { id: HoldId },
    /// End a hold
    Release {
        id: HoldId,
        /// Start the runs that wait. This is the default, except after a restore
        #[arg(long)]
        run: bool,
        /// Record them as skipped instead
        #[arg(long, conflicts_with = "run")]
        skip: bool,
    },
}

pub const COLUMNS: [Column; 7] = [
    ("ID", "id"),
    ("HOLDS", "target"),
    ("UNTIL", "until"),
    ("UNDER WAY", "under_way"),
    ("WAITING", "waiting"),
    ("BY", "author"),
    ("REASON", "reason"),
];
const FACTS: [Column; 8] = [
    ("Hold", "id"),
    ("Holds", "target"),
    ("Reason", "reason"),
    ("By", "author"),
    ("Since", "created_at"),
    ("Until", "until"),
    ("Drained", "drained"),
    ("Waiting", "waiting"),
];
const RUNS: [Column; 4] = [("RUN", "id"), ("JOB", "job"), ("DUE", "due_at"), ("CAUSE", "cause")];

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let path = |id: &dyn std::fmt::Display| format!("/holds/{id}");
    match command {
        Command::List if json => Ok(output::json(&all(client).await?)?),
        Command::List => Ok(columns::table(COLUMNS, &named(all(client).await?))?),
        Command::Show { id } => show(client.get(&path(&id), &[]).await?, json),
        Command::Add { job, group, reason, until, length, wait, .. } => {
            let job = match job {
                Some(typed) => Some(jobs::find(client, &typed).await?.0.id),
                None => None,
            };
            let until =
                until.or(length.map(|length| triggers::from_now("--for", length)).transpose()?);
            let new = json!({"job": job, "group": group, "reason": reason, "until": until});
            let mut hold: Value =
                client.call(client.request(Method::POST, "/holds", &[]).json(&new)).await?;
            let (path, mut told) = (path(&hold["id"]), Value::Null);
            while wait && hold["drained"] == false {
                if hold["under_way"] != told {
                    told = hold["under_way"].clone();
                    output::note(format_args!(
                        "Hold {} is on. Runs still under way: {told}.",
                        hold["id"]
                    ));
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
                hold = client.patiently(|| client.request(Method::GET, &path, &[])).await?;
            }
            show(hold, json)
        }
        Command::Release { id, run, skip } => {
            let hold: Value = client.get(&path(&id), &[]).await?;
            if hold["after_restore"] == true && !run && !skip {
                let cause = format!(
                    "the runs that wait may have run before the restore; see them with \
                     `belfry hold show {id}`, and then give --skip or --run"
                );
                return Err(Invalid::untranslated(format!("hold {id}"), cause).into());
            }
            let query = [("waiting", Some(if skip { "skip" } else { "run" }.to_owned()))];
            client.send(client.request(Method::DELETE, &path(&id), &query)).await?;
            let fate = if skip { "are skipped" } else { "go on" };
            output::note(format_args!(
                "Released hold {id}. The runs that waited {fate}, unless another hold is on them."
            ));
            Ok(())
        }
    }
}

pub async fn all(client: &Client) -> anyhow::Result<Vec<Value>> {
    Ok(client.list("/holds", &[], MAX_HOLDS).await?)
}

/// Each with a `target` for people to read.
pub fn named(mut holds: Vec<Value>) -> Vec<Value> {
    for hold in &mut holds {
        hold["target"] = match (hold["job"].as_str(), hold["group"].as_str()) {
            (Some(job), _) => format!("job {job}"),
            (_, Some(group)) => format!("group {group}"),
            _ => "everything".to_owned(),
        }
        .into();
    }
    holds
}

fn show(hold: Value, json: bool) -> anyhow::Result<()> {
    if json {
        return Ok(output::json(&hold)?);
    }
    let hold = &named(vec![hold])[0];
    columns::facts(&FACTS, hold)?;
    for (title, field, count) in
        [("Under way", "runs_under_way", "under_way"), ("Waiting", "waiting_runs", "waiting")]
    {
        let runs = rows(hold, field);
        if !runs.is_empty() {
            print(format_args!("\n{title}: {} of {}", runs.len(), text(hold, count)))?;
            columns::table(RUNS, runs)?;
        }
    }
    Ok(())
}
