//! `belfry trigger`.

use jiff::{Span, Timestamp};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Call, part};
use super::{jobs, output, print};
use crate::base::{Invalid, RunId};

pub const EXAMPLES: &str = "Examples:
  belfry job run shop/cancel-order --in 30m --params 4711 --idempotency-key order-4711
  belfry trigger list shop/cancel-order --key order-4711
  belfry trigger move 812 --at '2027-01-31 18:00'";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List a job's pending triggers, soonest first
    List {
        /// GROUP/NAME, or an id
        job: String,
        /// Only the one with this idempotency key, even if it has fired or was cancelled
        #[arg(long)]
        key: Option<String>,
        /// How many at most, up to 100,000
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
        limit: u32,
    },
    /// Give a pending trigger another time
    #[command(group(clap::ArgGroup::new("time").args(["at", "delay"]).required(true)))]
    Move {
        id: i64,
        #[command(flatten)]
        when: When,
    },
    /// Cancel a pending trigger
    Cancel { id: i64 },
}

#[derive(clap::Args)]
pub struct When {
    /// At this time; without an offset it is in the admin's zone
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// After this long, such as 30m, 2h or 7d
    #[arg(long = "in", value_name = "DURATION", conflicts_with = "at", value_parser = span)]
    delay: Option<Span>,
}

impl When {
    pub fn time(self) -> anyhow::Result<Option<String>> {
        Ok(self.at.or(self.delay.map(|delay| from_now("--in", delay)).transpose()?))
    }
}

pub fn span(typed: &str) -> Result<Span, &'static str> {
    typed.trim().parse().map_err(|_| "give a number with its unit, such as 30m, 2h or 7d")
}

pub fn from_now(flag: &str, span: Span) -> Result<String, Invalid> {
    let later = jiff::ZonedDateTime::now()
        .checked_add(span)
        .map_err(|error| Invalid::untranslated(flag, error))?;
    Ok(format!("{:.3}", later.timestamp()))
}

#[derive(Deserialize)]
struct Trigger {
    id: i64,
    at: Timestamp,
    state: String,
    run_id: Option<RunId>,
    key: Option<String>,
    params: Option<String>,
}

/// Of one that was just made or moved.
pub fn report(reply: &Value, json: bool) -> anyhow::Result<()> {
    let Trigger { id, at, state, .. } = part(reply)?;
    Ok(if json {
        output::json(reply)
    } else {
        print(format_args!("Trigger {id}, for {}, is {state}.", output::time(at)))
    }?)
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let request = |method, id: i64| client.request(method, &format!("/triggers/{id}"), &[]);
    match command {
        Command::List { job, key, limit } => {
            let path = format!("/jobs/{}/triggers", jobs::find(client, &job).await?.0.id);
            let all = client.list(&path, &[("key", key)], limit as usize).await?;
            if json {
                return Ok(output::json(&all)?);
            }
            let row = |Trigger { id, at, state, run_id, key, params }| {
                let params = output::brief(&output::optional(params));
                [
                    id.to_string(),
                    output::time(at),
                    state,
                    output::optional(run_id),
                    output::optional(key),
                    params,
                ]
            };
            let rows =
                all.iter().map(|one| part(one).map(row)).collect::<anyhow::Result<Vec<_>>>()?;
            Ok(output::table(["ID", "AT", "STATE", "RUN", "KEY", "PARAMS"], rows)?)
        }
        Command::Move { id, when } => report(
            &client.call(request(Method::PATCH, id).json(&json!({"at": when.time()?}))).await?,
            json,
        ),
        Command::Cancel { id } => {
            client.send(request(Method::DELETE, id)).await?;
            report(&client.call(request(Method::GET, id)).await?, json)
        }
    }
}
