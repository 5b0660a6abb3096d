//! `belfry pool`.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{Call, Client, Failure, part};
use super::{output, print};
use crate::base::{AttemptId, RunId};
use crate::jobs::job::clean_pool_name;
use crate::pools::pool::MAX_POOLS;

pub const EXAMPLES: &str = "Examples:
  belfry pool set warehouse --slots 2 --groups billing,shop
  belfry pool show warehouse";

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the pools
    List,
    /// Show who holds a pool, and who waits for it
    Show { name: String },
    /// Create a pool, or change one
    Set {
        name: String,
        /// How many attempts may use it at once
        #[arg(long, value_name = "N")]
        slots: u32,
        /// The groups that may use it [default: as it has them; for a new pool, all]
        #[arg(long, value_name = "APP", value_delimiter = ',')]
        groups: Option<Vec<String>>,
        /// Let every group use it
        #[arg(long, conflicts_with = "groups")]
        all_groups: bool,
    },
    /// Free the slots that a lost run keeps, once you know that it is over
    Free {
        /// The run's id
        run: RunId,
        /// Only those of this attempt
        #[arg(long, value_name = "ID")]
        attempt_id: Option<AttemptId>,
    },
    /// Delete a pool that no job uses
    Delete { name: String },
}

#[derive(Deserialize)]
struct Pool {
    name: String,
    slots: u32,
    groups: Option<Vec<String>>,
    held: usize,
    lost: usize,
    waiting: usize,
    #[serde(default)]
    holders: Vec<Claimant>,
    #[serde(default)]
    waiters: Vec<Claimant>,
}

#[derive(Deserialize)]
pub struct Claimant {
    pub pool: String,
    run_id: Option<RunId>,
    attempt_id: Option<AttemptId>,
    job: Option<String>,
    priority: i64,
    lost: bool,
}

impl Claimant {
    pub fn name(&self) -> String {
        let name = match (self.run_id, &self.job) {
            (Some(id), Some(job)) => format!("run {id} of {job}"),
            _ => "a run of another group".into(),
        };
        if self.lost { name + ", which is lost and may still be running" } else { name }
    }
}

impl Pool {
    fn row(&self) -> [String; 5] {
        let groups = self.groups.as_ref().map_or("all".into(), |groups| groups.join(", "));
        [
            self.name.clone(),
            self.slots.to_string(),
            if self.lost > 0 {
                format!("{} ({} lost)", self.held, self.lost)
            } else {
                self.held.to_string()
            },
            self.waiting.to_string(),
            groups,
        ]
    }
}

const HEADING: [&str; 5] = ["POOL", "SLOTS", "HELD", "WAITING", "GROUPS"];

pub async fn run(Call { command, json, connection }: Call<Command>) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let path = |name: &str| clean_pool_name("name", name).map(|name| format!("/pools/{name}"));
    let reply = match command {
        Command::List => {
            let all = client.list("/pools", &[], MAX_POOLS).await?;
            let pools = all.iter().map(part).collect::<anyhow::Result<Vec<Pool>>>()?;
            return Ok(if json {
                output::json(&all)
            } else {
                output::table(HEADING, pools.iter().map(Pool::row))
            }?);
        }
        Command::Delete { name } => {
            client.send(client.request(Method::DELETE, &path(&name)?, &[])).await?;
            output::note(format_args!("Deleted {name}."));
            return Ok(());
        }
        Command::Free { run, attempt_id } => {
            let (path, only) =
                (format!("/runs/{run}/free-slots"), attempt_id.map(|id| id.to_string()));
            let reply: Value =
                client.call(client.request(Method::POST, &path, &[("attempt", only)])).await?;
            return Ok(if json {
                output::json(&reply)
            } else if reply["freed"] == 0 {
                print(format_args!("Run {run} has no lost attempt that keeps a slot."))
            } else {
                print(format_args!(
                    "Attempts of run {run} whose slots were freed: {}.",
                    reply["freed"]
                ))
            }?);
        }
        Command::Show { name } => client.get(&path(&name)?, &[]).await?,
        Command::Set { name, slots, groups, all_groups } => {
            let (method, path, kept) = match existing(client, &path(&name)?).await? {
                Some(pool) => (Method::PUT, path(&name)?, pool.groups.filter(|_| !all_groups)),
                None => (Method::POST, "/pools".to_owned(), None),
            };
            let spec = json!({"name": name, "slots": slots, "groups": groups.or(kept)});
            client.call::<Value>(client.request(method, &path, &[]).json(&spec)).await?
        }
    };
    Ok(if json { output::json(&reply) } else { show(&part(&reply)?) }?)
}

async fn existing(client: &Client, path: &str) -> Result<Option<Pool>, Failure> {
    match client.get(path, &[]).await {
        Err(Failure::Refused(problem)) if problem.status == 404 => Ok(None),
        found => found.map(Some),
    }
}

fn show(pool: &Pool) -> std::io::Result<()> {
    output::table(HEADING, [pool.row()])?;
    if pool.holders.is_empty() && pool.waiters.is_empty() {
        return Ok(());
    }
    print("")?;
    let all = pool
        .holders
        .iter()
        .map(|one| ("holds", one))
        .chain(pool.waiters.iter().map(|one| ("waits", one)));
    output::table(
        ["STATE", "RUN", "PRIORITY", "ATTEMPT"],
        all.map(|(state, one)| {
            [
                state.into(),
                one.name(),
                one.priority.to_string(),
                one.attempt_id.map(|id| id.to_string()).unwrap_or_default(),
            ]
        }),
    )
}
