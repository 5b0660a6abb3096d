//! `belfry channel`.

use anyhow::ensure;
use serde_json::Value;

use super::client::{Call, Client};
use super::columns::{self, Column};
use super::incidents::{DELIVERIES, MAX_DELIVERIES};
use crate::base::Invalid;
use crate::base::input::{name_key, quote};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the alarm channels
    List,
    /// Send a test message, and exit with 0 only if it was taken
    Test { name: String },
    /// List a channel's latest messages
    Deliveries { name: String },
}

pub const COLUMNS: [Column; 6] = [
    ("CHANNEL", "name"),
    ("TYPE", "type"),
    ("ALL GROUPS", "all_groups"),
    ("GROUPS", "groups"),
    ("WAITING", "waiting"),
    ("PROBLEM", "broken/0/problem"),
];

async fn path(client: &Client, name: &str) -> anyhow::Result<String> {
    let all = client.list("/channels", &[], usize::MAX).await?;
    let found =
        all.iter().find(|channel| name_key(&columns::text(channel, "name")) == name_key(name));
    let unknown = || {
        Invalid::untranslated(
            "name",
            format!("there is no channel {}; `belfry channel list` shows them", quote(name)),
        )
    };
    Ok(format!("/channels/{}", found.ok_or_else(unknown)?["id"]))
}

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    match command {
        Command::List => {
            columns::list(COLUMNS, &client.list("/channels", &[], usize::MAX).await?, json)
        }
        Command::Deliveries { name } => {
            let path = path(client, &name).await? + "/deliveries";
            columns::list(DELIVERIES, &client.list(&path, &[], MAX_DELIVERIES).await?, json)
        }
        Command::Test { name } => {
            let test: Value = client.post(&(path(client, &name).await? + "/test")).await?;
            let printed = columns::list(DELIVERIES, columns::rows(&test, "deliveries"), json);
            ensure!(test["sent"] == true, "the test message was not sent");
            printed
        }
    }
}
