//! `belfry flow`.

use serde_json::Value;

use super::client::{Call, Client, Failure};
use super::{columns, output, print};
use crate::base::{Invalid, RunId};

pub const EXAMPLES: &str = "Examples:
  belfry flow show 4711
  belfry flow resume 4711";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show how each job of a flow stands
    Show {
        /// The id of any of its runs
        run: RunId,
    },
    /// Run again what did not succeed, and go on from there
    Resume {
        /// The id of any of its runs
        run: RunId,
    },
}

async fn path(client: &Client, run: RunId) -> anyhow::Result<String> {
    let found: Value = client.get(&format!("/runs/{run}"), &[]).await.unwrap_or_default();
    // A flow's first run may have been cleared.
    let path = format!("/flows/{}", found["root_id"].as_i64().unwrap_or(run));
    match client.get::<Value>(&path, &[]).await {
        Err(Failure::Refused(problem)) if problem.status == 404 && !found.is_null() => {
            Err(Invalid::untranslated(
                "run",
                format!("{run} is not part of a flow; `belfry run again {run}` repeats it"),
            )
            .into())
        }
        _ => Ok(path),
    }
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let flow: Value = match command {
        Command::Show { run } => client.get(&path(client, run).await?, &[]).await?,
        Command::Resume { run } => client.post(&(path(client, run).await? + "/resume")).await?,
    };
    if json {
        return Ok(output::json(&flow)?);
    }
    columns::facts(&[("Flow", "id"), ("State", "state"), ("Due", "due_at")], &flow)?;
    print("")?;
    let jobs = [("JOB", "job"), ("STATE", "state"), ("RUN", "run_id"), ("REASON", "reason")];
    Ok(columns::table(jobs, columns::rows(&flow, "jobs"))?)
}
