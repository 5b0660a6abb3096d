//! `belfry incident`.

use jiff::Span;
use reqwest::Method;
use serde_json::json;

use super::client::Call;
use super::columns::{self, Column};
use super::jobs;

pub const EXAMPLES: &str = "Examples:
  belfry incident list
  belfry incident silence 12 --for 8h";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List incidents, newest first
    List {
        /// open or closed
        #[arg(long, default_value = "open")]
        state: String,
        /// Only this group's
        #[arg(long, value_name = "APP")]
        group: Option<String>,
        /// Only this job's: GROUP/NAME, or an id
        #[arg(long)]
        job: Option<String>,
        /// How many at most, up to 100,000
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
        limit: u32,
    },
    /// Show an incident
    Show { id: i64 },
    /// List the messages that were sent about it
    Deliveries { id: i64 },
    /// Say that you are on it, which stops its reminders
    #[command(visible_alias = "ack")]
    Acknowledge { id: i64 },
    /// Send nothing about it for a while
    #[command(group(clap::ArgGroup::new("end").args(["until", "length"]).required(true)))]
    Silence {
        id: i64,
        /// Until this time; without an offset it is in the admin's zone
        #[arg(long, value_name = "TIME")]
        until: Option<String>,
        /// For this long, such as 8h
        #[arg(long = "for", value_name = "DURATION", value_parser = super::triggers::span)]
        length: Option<Span>,
    },
    /// End its silence
    Unsilence { id: i64 },
    /// Close it by hand
    Close { id: i64 },
}

pub const COLUMNS: [Column; 7] = [
    ("ID", "id"),
    ("STATE", "state"),
    ("KIND", "kind"),
    ("GROUP", "group"),
    ("JOB", "job"),
    ("SINCE", "opened_at"),
    ("REASON", "reason"),
];
pub const DELIVERIES: [Column; 6] = [
    ("AT", "created_at"),
    ("EVENT", "event"),
    ("CHANNEL", "channel"),
    ("ADDRESS", "address"),
    ("STATE", "state"),
    ("PROBLEM", "problem"),
];
const FACTS: &[Column] = &[
    ("Incident", "id"),
    ("State", "state"),
    ("Kind", "kind"),
    ("Group", "group"),
    ("Job", "job"),
    ("Owner", "owner"),
    ("Reason", "reason"),
    ("Latest run", "run_id"),
    ("Executor", "executor"),
    ("Failures", "failures"),
    ("Opened", "opened_at"),
    ("Acknowledged by", "acknowledged_by"),
    ("Silenced until", "silenced_until"),
    ("Closed", "closed_at"),
];
pub const MAX_DELIVERIES: usize = 100;

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let (id, method, action, body) = match command {
        Command::List { state, group, job, limit } => {
            let query = [
                ("state", Some(state)),
                ("group", group),
                ("job", jobs::id_of(client, job).await?),
            ];
            return columns::list(
                COLUMNS,
                &client.list("/incidents", &query, limit as usize).await?,
                json,
            );
        }
        Command::Deliveries { id } => {
            let sent =
                client.list(&format!("/incidents/{id}/deliveries"), &[], MAX_DELIVERIES).await?;
            return columns::list(DELIVERIES, &sent, json);
        }
        Command::Show { id } => (id, Method::GET, "", None),
        Command::Acknowledge { id } => (id, Method::POST, "/acknowledge", None),
        Command::Close { id } => (id, Method::POST, "/close", None),
        Command::Unsilence { id } => (id, Method::DELETE, "/silence", None),
        Command::Silence { id, until, length } => {
            let end =
                length.map(|length| super::triggers::from_now("--for", length)).transpose()?;
            (id, Method::POST, "/silence", Some(json!({"until": until.or(end)})))
        }
    };
    columns::one(
        FACTS,
        &client.exchange(method, &format!("/incidents/{id}{action}"), body).await?,
        json,
    )
}
