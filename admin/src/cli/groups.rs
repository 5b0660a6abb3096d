//! `belfry group` and `belfry executor`.

use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Client, segment};
use super::columns::{self, Column};
use super::{output, print};
use crate::executors::groups::MAX_GROUPS;

pub const EXECUTOR_EXAMPLES: &str = "Examples:
  belfry executor list --group billing
  belfry executor take-out billing http://10.0.0.7:9999/";

#[derive(clap::Subcommand)]
pub enum GroupCommand {
    /// List the groups. Job files create and change them
    List,
    /// Show a group and its executors
    Show { app: String },
}

#[derive(clap::Subcommand)]
pub enum ExecutorCommand {
    /// List executors, with the attempts that each holds
    List {
        /// Only this group's
        #[arg(long, value_name = "APP")]
        group: Option<String>,
    },
    /// Send an executor no new runs
    TakeOut { app: String, address: String },
    /// Put it back into rotation
    PutBack { app: String, address: String },
    /// Replace the labels that it was given here. Its own stay
    Label { app: String, address: String, labels: Vec<String> },
}

const GROUPS: [Column; 4] =
    [("GROUP", "app"), ("TITLE", "title"), ("JOBS", "job_count"), ("EXECUTORS", "executor_count")];
const EXECUTORS: [Column; 9] = [
    ("GROUP", "group"),
    ("ADDRESS", "address"),
    ("KIND", "kind"),
    ("IN ROTATION", "in_rotation"),
    ("LAST SEEN", "last_seen_at"),
    ("RUNNING", "running"),
    ("QUEUED", "queued"),
    ("LABELS", "labels"),
    ("PROBLEM", "unreachable"),
];

fn path(app: &str) -> String {
    format!("/groups/{}", segment(app))
}

/// Without their tokens, which an administrator is given.
pub async fn groups(client: &Client, app: Option<&str>) -> anyhow::Result<Vec<Value>> {
    let mut groups = match app {
        Some(app) => vec![client.get(&path(app), &[]).await?],
        None => client.list("/groups", &[], MAX_GROUPS).await?,
    };
    for group in groups.iter_mut().filter_map(Value::as_object_mut) {
        group.remove("token");
        let count = group.get("executors").and_then(Value::as_array).map_or(0, Vec::len);
        group.insert("executor_count".into(), count.into());
    }
    Ok(groups)
}

async fn executors(client: &Client, groups: &[Value]) -> anyhow::Result<Vec<Value>> {
    let mut all = Vec::new();
    for group in groups.iter().filter(|group| group["executor_count"] != 0) {
        let loads: Value = client.get(&(path(&columns::text(group, "app")) + "/load"), &[]).await?;
        for mut executor in columns::rows(group, "executors").iter().cloned() {
            let load = columns::rows(&loads, "executors")
                .iter()
                .find(|load| load["address"] == executor["address"]);
            for count in ["running", "queued"] {
                executor[count] = load.map_or(0.into(), |load| load[count].clone());
            }
            executor["group"] = group["app"].clone();
            all.push(executor);
        }
    }
    Ok(all)
}

pub async fn run_group(
    Call { command, json, connection }: Call<GroupCommand>,
) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let GroupCommand::Show { app } = command else {
        return columns::list(GROUPS, &groups(client, None).await?, json);
    };
    let found = groups(client, Some(&app)).await?;
    if json {
        return Ok(output::json(&found[0])?);
    }
    columns::facts(
        &[("Group", "app"), ("Title", "title"), ("Jobs", "job_count"), ("Channels", "channels")],
        &found[0],
    )?;
    print("")?;
    Ok(columns::table(EXECUTORS, &executors(client, &found).await?)?)
}

pub async fn run_executor(
    Call { command, json, connection }: Call<ExecutorCommand>,
) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let change = async |app: String, action: &str, mut body: Value| {
        let bare = |executor: &Value| {
            columns::text(executor, "address").trim().trim_end_matches('/').to_owned()
        };
        let group: Value = client.get(&path(&app), &[]).await?;
        if let Some(listed) =
            columns::rows(&group, "executors").iter().find(|listed| bare(listed) == bare(&body))
        {
            body["address"] = listed["address"].clone();
        }
        client
            .send(client.request(Method::POST, &(path(&app) + action), &[]).json(&body))
            .await
            .map(|_| Some(app))
    };
    let app = match command {
        ExecutorCommand::List { group } => group,
        ExecutorCommand::TakeOut { app, address } => {
            change(app, "/rotation", json!({"address": address, "in_rotation": false})).await?
        }
        ExecutorCommand::PutBack { app, address } => {
            change(app, "/rotation", json!({"address": address, "in_rotation": true})).await?
        }
        ExecutorCommand::Label { app, address, labels } => {
            change(app, "/labels", json!({"address": address, "labels": labels})).await?
        }
    };
    columns::list(
        EXECUTORS,
        &executors(client, &groups(client, app.as_deref()).await?).await?,
        json,
    )
}
