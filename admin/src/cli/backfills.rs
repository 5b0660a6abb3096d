//! `belfry backfill`.

use std::time::Duration;

use anyhow::ensure;
use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Client};
use super::columns::{self, Column};
use super::{jobs, output};

pub const EXAMPLES: &str = "Examples:
  belfry backfill start billing/invoice --from 2027-01-01 --to 2027-01-07 --dry-run
  belfry backfill start billing/invoice --from 2027-01-01 --to 2027-01-07 --wait";

const MAX_LISTED: usize = 100;
const PAUSE: Duration = Duration::from_millis(500);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a job's past due times that have not succeeded
    Start(Start),
    /// List a job's latest backfills
    List {
        /// GROUP/NAME, or an id
        job: String,
    },
    /// Show how far a backfill has come
    Show { id: i64 },
    /// List its due times, each with its run
    Times { id: i64 },
    /// Start no more of its runs
    Cancel { id: i64 },
}

#[derive(clap::Args)]
pub struct Start {
    /// GROUP/NAME, or an id
    job: String,
    /// The first day or time
    #[arg(long, value_name = "TIME")]
    from: String,
    /// The last day or time
    #[arg(long, value_name = "TIME")]
    to: String,
    /// How many due times run at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    concurrency: u32,
    /// Do not start the jobs that follow it
    #[arg(long)]
    no_followers: bool,
    /// Also run the times that have succeeded
    #[arg(long)]
    repeat_succeeded: bool,
    /// Also run the times whose records were deleted, and which may have succeeded
    #[arg(long)]
    run_forgotten: bool,
    /// Take the times of the present schedule, also where the job had another
    #[arg(long)]
    present_schedule: bool,
    /// Only list the due times, each with its state
    #[arg(long)]
    dry_run: bool,
    /// Wait for its end, and exit with 0 only if all have succeeded
    #[arg(long, conflicts_with = "dry_run")]
    wait: bool,
}

const TIMES: [Column; 3] =
    [("SCHEDULED FOR", "scheduled_for"), ("STATE", "state"), ("RUN", "run_id")];
const COLUMNS: [Column; 7] = [
    ("ID", "id"),
    ("STATE", "state"),
    ("FROM", "from"),
    ("TO", "to"),
    ("TOTAL", "total"),
    ("SUCCEEDED", "succeeded"),
    ("UNSUCCESSFUL", "failed"),
];
const FACTS: &[Column] = &[
    ("Backfill", "id"),
    ("Job", "job"),
    ("State", "state"),
    ("Reason", "reason"),
    ("From", "from"),
    ("To", "to"),
    ("Due times", "total"),
    ("Succeeded", "succeeded"),
    ("Unsuccessful", "failed"),
    ("Running", "running"),
    ("Not started", "not_started"),
];

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    match command {
        Command::Start(request) => start(client, request, json).await,
        Command::List { job } => {
            let path = format!("/jobs/{}/backfills", jobs::find(client, &job).await?.0.id);
            columns::list(COLUMNS, &client.list(&path, &[], MAX_LISTED).await?, json)
        }
        Command::Times { id } => columns::list(
            TIMES,
            &client.list(&format!("/backfills/{id}/due-times"), &[], usize::MAX).await?,
            json,
        ),
        Command::Show { id } => {
            columns::one(FACTS, &client.get(&format!("/backfills/{id}"), &[]).await?, json)
        }
        Command::Cancel { id } => {
            columns::one(FACTS, &client.post(&format!("/backfills/{id}/cancel")).await?, json)
        }
    }
}

async fn start(client: &Client, start: Start, json: bool) -> anyhow::Result<()> {
    let job = jobs::find(client, &start.job).await?.0.id;
    if start.dry_run {
        let query = [
            ("from", start.from),
            ("to", start.to),
            ("present_schedule", start.present_schedule.to_string()),
        ];
        let query = query.map(|(name, value)| (name, Some(value)));
        let plan: Value = client.get(&format!("/jobs/{job}/due-times"), &query).await?;
        return columns::list(TIMES, columns::rows(&plan, "items"), json);
    }
    let request = json!({
        "from": start.from,
        "to": start.to,
        "concurrency": start.concurrency,
        "with_followers": !start.no_followers,
        "repeat_succeeded": start.repeat_succeeded,
        "run_forgotten": start.run_forgotten,
        "present_schedule": start.present_schedule,
    });
    let mut backfill =
        client.exchange(Method::POST, &format!("/jobs/{job}/backfills"), Some(request)).await?;
    let path = format!("/backfills/{}", backfill["id"]);
    if start.wait {
        output::note(format_args!(
            "Started backfill {} of {} due times.",
            backfill["id"], backfill["total"]
        ));
    }
    while start.wait && backfill["state"] == "running" {
        tokio::time::sleep(PAUSE).await;
        backfill = client.patiently(|| client.request(Method::GET, &path, &[])).await?;
    }
    let printed = columns::one(FACTS, &backfill, json);
    ensure!(
        !start.wait || backfill["succeeded"] == backfill["total"],
        "not all of its due times have succeeded"
    );
    printed
}
