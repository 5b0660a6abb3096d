//! `belfry secret`.

use std::io::{self, IsTerminal};
use std::path::Path;

use jiff::Timestamp;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Call, Client, part};
use super::{hidden_input, job_file, output};
use crate::base::Invalid;
use crate::executors::group::clean_app;
use crate::secrets::secret::{MAX_PER_GROUP, clean_name};

/// Well past what the admin takes, which then says its limit.
const MAX_INPUT_BYTES: usize = 1 << 20;

pub const EXAMPLES: &str = "Examples:
  belfry secret set billing/db              asks for the value, without showing it
  belfry secret set billing/ssh < id_ed25519
  belfry secret list billing";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List a group's secrets, and the jobs that use them
    List { group: String },
    /// Set or replace a secret. The value comes from stdin, so that no shell history has it
    Set {
        #[arg(value_name = "GROUP/NAME")]
        secret: String,
    },
    /// Delete a secret that no job uses
    Delete {
        #[arg(value_name = "GROUP/NAME")]
        secret: String,
    },
}

#[derive(Deserialize)]
pub struct Listed {
    pub name: String,
    readable: bool,
    set_by: String,
    set_at: Timestamp,
    pub jobs: Vec<String>,
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    match command {
        Command::List { group } => {
            let all = list(client, &clean_app("group", &group)?).await?;
            if json {
                return Ok(output::json(&all)?);
            }
            let row = |one: Listed| {
                [
                    one.name + if one.readable { "" } else { " (cannot be read)" },
                    output::time(one.set_at),
                    one.set_by,
                    one.jobs.join(", "),
                ]
            };
            let rows: anyhow::Result<Vec<_>> = all.iter().map(|one| part(one).map(row)).collect();
            output::table(["NAME", "SET", "BY", "USED BY"], rows?)?;
        }
        Command::Set { secret } => {
            let request = request(client, Method::PUT, &secret)?;
            let saved: Value = client.call(request.json(&json!({"value": read_value()?}))).await?;
            if json { output::json(&saved)? } else { output::note(format_args!("Set {secret}.")) }
        }
        Command::Delete { secret } => {
            client.send(request(client, Method::DELETE, &secret)?).await?;
            output::note(format_args!("Deleted {secret}."));
        }
    }
    Ok(())
}

/// Each is a [`Listed`].
pub async fn list(client: &Client, app: &str) -> anyhow::Result<Vec<Value>> {
    Ok(client.list(&format!("/groups/{app}/secrets"), &[], MAX_PER_GROUP).await?)
}

/// `secret` is `group/name`.
pub fn request(client: &Client, method: Method, secret: &str) -> Result<RequestBuilder, Invalid> {
    let (group, name) = secret
        .split_once('/')
        .ok_or_else(|| Invalid::untranslated("secret", "must be GROUP/NAME, such as billing/db"))?;
    let path = format!("/groups/{}/secrets/{}", clean_app("group", group)?, clean_name(name)?);
    Ok(client.request(method, &path, &[]))
}

fn read_value() -> anyhow::Result<String> {
    if !io::stdin().is_terminal() {
        return Ok(job_file::read_text(Path::new("-"), MAX_INPUT_BYTES)?.1);
    }
    hidden_input::ask("Type or paste the value (it is not shown): ", MAX_INPUT_BYTES)
}
