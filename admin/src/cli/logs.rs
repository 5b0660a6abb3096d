//! `belfry log`.

use anyhow::bail;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Call, Client, part};
use super::{output, print};
use crate::base::{AttemptId, RunId};
use crate::error::MAX_PAGE_SIZE;

pub const EXAMPLES: &str = "Examples:
  belfry log search 'order 4711' --from 2027-01-25
  belfry log search timeout --job billing/invoice --limit 5";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the lines that hold a text, the latest run first; exit with 1 if there is none
    Search(Search),
}

#[derive(clap::Args)]
pub struct Search {
    /// In any letter case. It is no pattern
    text: String,
    /// Only this job's: GROUP/NAME, or an id
    #[arg(long)]
    job: Option<String>,
    /// Only this group's
    #[arg(long, value_name = "APP")]
    group: Option<String>,
    /// Sent at or after this time or date; without an offset it is in the admin's zone
    #[arg(long, value_name = "TIME")]
    from: Option<String>,
    /// Sent up to the end of this day or minute, or before this second
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// How many lines at most, up to 100,000
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    limit: u32,
    /// Go on where an earlier search has stopped
    #[arg(long)]
    cursor: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    items: Vec<Value>,
    next: Option<String>,
    unreached: Vec<String>,
}

#[derive(Deserialize)]
struct Line {
    run_id: RunId,
    attempt_id: AttemptId,
    job: String,
    sent_at: Timestamp,
    line: u32,
    text: String,
}

pub async fn run(
    Call { command: Command::Search(search), json, connection }: Call<Command>,
) -> anyhow::Result<()> {
    let client = &connection.open()?;
    let (mut found, mut unreached, mut cursor) = (Vec::new(), Vec::new(), search.cursor.clone());
    loop {
        let wanted = (search.limit as usize - found.len()).min(MAX_PAGE_SIZE);
        let page = output::working("searching", page(client, &search, cursor, wanted)).await?;
        for cause in page.unreached {
            if !unreached.contains(&cause) {
                output::note(format_args!("warning: {cause}"));
                unreached.push(cause);
            }
        }
        if !json {
            page.items.iter().try_for_each(show)?;
        }
        found.extend(page.items);
        cursor = page.next;
        if cursor.is_none() || found.len() >= search.limit as usize {
            break;
        }
    }
    if json {
        output::json(&found)?;
    }
    match cursor {
        Some(cursor) => {
            output::note(format_args!("There may be more. To go on, add --cursor {cursor}"))
        }
        None if found.is_empty() => bail!("no line holds that text"),
        None => {}
    }
    Ok(())
}

async fn page(
    client: &Client,
    search: &Search,
    cursor: Option<String>,
    limit: usize,
) -> anyhow::Result<Page> {
    let query = [
        ("q", Some(search.text.clone())),
        ("job", search.job.clone()),
        ("group", search.group.clone()),
        ("from", search.from.clone()),
        ("until", search.until.clone()),
        ("cursor", cursor),
        ("limit", Some(limit.to_string())),
    ];
    Ok(client.get("/logs/search", &query).await?)
}

fn show(item: &Value) -> anyhow::Result<()> {
    let Line { run_id, attempt_id, job, sent_at, line, text } = part(item)?;
    let attempt =
        if attempt_id == run_id { String::new() } else { format!(" attempt {attempt_id}") };
    let sent = output::time(sent_at);
    Ok(print(output::printable(&format!(
        "{sent} {job} run {run_id}{attempt} line {line}: {text}"
    )))?)
}
