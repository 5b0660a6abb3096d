//! `belfry webhook`.

use jiff::Timestamp;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Call, part};
use super::{jobs, output};

pub const EXAMPLES: &str = "Examples:
  belfry webhook set ops/deploy --signature github
  belfry webhook rotate ops/deploy --overlap-hours 24";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show a job's webhook, without its URL
    Show { job: String },
    /// Give a job a webhook and print its URL, or change the one that it has
    Set {
        job: String,
        /// none, github or standard
        #[arg(long, value_name = "KIND")]
        signature: Option<String>,
        /// The sender's secret for signing [default: as it is, or else generated]
        #[arg(long, value_name = "SECRET", hide_env_values = true)]
        signing_secret: Option<String>,
        /// The most deliveries in a minute [default: as it is, or else 600]
        #[arg(long, value_name = "N")]
        per_minute: Option<u32>,
    },
    /// Give it a new URL, and print that
    Rotate {
        job: String,
        /// How long the present URL goes on working
        #[arg(long, value_name = "N", default_value_t = 0)]
        overlap_hours: u32,
    },
    /// Delete it
    Delete { job: String },
}

#[derive(Deserialize)]
struct Webhook {
    url: Option<String>,
    signature: String,
    secret: Option<String>,
    per_minute: u32,
    issued_by: String,
    issued_at: Timestamp,
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let (job, method, action, body) = match command {
        Command::Show { job } => (job, Method::GET, "", None),
        Command::Delete { job } => (job, Method::DELETE, "", None),
        Command::Rotate { job, overlap_hours } => {
            (job, Method::POST, "/rotate", Some(json!({"overlap_hours": overlap_hours})))
        }
        Command::Set { job, signature, signing_secret, per_minute } => {
            let spec =
                json!({"signature": signature, "secret": signing_secret, "per_minute": per_minute});
            (job, Method::PUT, "", Some(spec))
        }
    };
    let path = format!("/jobs/{}/webhook{action}", jobs::find(client, &job).await?.0.id);
    let request = body
        .iter()
        .fold(client.request(method.clone(), &path, &[]), |request, body| request.json(body));
    if method == Method::DELETE {
        client.send(request).await?;
        output::note(format_args!("Deleted the webhook of {job}."));
        return Ok(());
    }
    let reply: Value = client.call(request).await?;
    if json {
        return Ok(output::json(&reply)?);
    }
    let webhook: Webhook = part(&reply)?;
    match (&webhook.url, &webhook.secret) {
        (Some(_), Some(_)) => {
            output::note("Copy the URL and the secret now. They are not shown again.")
        }
        (Some(_), None) => output::note("Copy the URL now. It is not shown again."),
        (None, Some(_)) => output::note("Copy the secret now. It is not shown again."),
        (None, None) => {}
    }
    Ok(output::facts([
        ("URL", webhook.url),
        ("Signature", Some(webhook.signature)),
        ("Secret", webhook.secret),
        ("Per minute", Some(webhook.per_minute.to_string())),
        ("URL made", Some(format!("{} by {}", output::time(webhook.issued_at), webhook.issued_by))),
    ])?)
}
