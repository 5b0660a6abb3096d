//! Printing a run's log as it grows, until the run ends.

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::ensure;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::client::{Client, Failure, part};
use super::output;
use super::runs::{Attempt, Run};
use crate::base::{AttemptId, RunId};
use crate::runs::run::State;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

#[derive(Deserialize)]
struct Lines {
    text: String,
    next_line: i64,
}

/// How far one attempt's log has been read.
struct Place {
    next_line: i64,
    is_done: bool,
    has_complained: bool,
}

/// Says that the run in `reply` has started, and follows it if it is to `wait`.
pub async fn started(client: &Client, reply: &Value, wait: bool, json: bool) -> anyhow::Result<()> {
    let run: Run = part(reply)?;
    let started = output::printable(&format!("Started run {} of {}.", run.id, run.job));
    if wait {
        output::note(started);
        return to_its_outcome(client, run.id, json).await;
    }
    if run.reason_code.as_deref() == Some("held") && !json {
        let (id, reason) = (run.id, run.reason.unwrap_or_default());
        let told = format!(
            "Run {id} of {} waits, {reason}\n`belfry run release {id}` lets it through.",
            run.job
        );
        return Ok(super::print(output::printable(&told))?);
    }
    Ok(if json { output::json(reply) } else { super::print(started) }?)
}

/// Fails unless the run succeeds, or has nothing to do. With `json`, the log goes to stderr and the run to stdout.
pub async fn to_its_outcome(client: &Client, id: RunId, json: bool) -> anyhow::Result<()> {
    let mut places = HashMap::<AttemptId, Place>::new();
    let (mut pause, mut told) = (FIRST_PAUSE, None);
    let path = format!("/runs/{id}");
    let (run, reply) = loop {
        let reply: Value = client.patiently(|| client.request(Method::GET, &path, &[])).await?;
        let run: Run = part(&reply)?;
        for attempt in run.attempts.iter().filter(|attempt| attempt.executor.is_some()) {
            let place = places.entry(attempt.id).or_insert_with(|| begin(&run, attempt));
            catch_up(client, &run, attempt, place, json).await?;
        }
        if run.state.has_ended() {
            break (run, reply);
        }
        if run.reason.is_some() && run.reason != told {
            output::note(run.outcome());
        }
        told = run.reason;
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    };
    let printed = if json { output::json(&reply) } else { Ok(()) };
    let had_nothing_to_do = run.reason_code.as_deref() == Some("nothing_to_do");
    ensure!(run.state == State::Succeeded || had_nothing_to_do, "{}", run.outcome());
    output::note(run.outcome());
    Ok(printed?)
}

fn begin(run: &Run, attempt: &Attempt) -> Place {
    if attempt.number > 1 {
        let executor = attempt.executor.as_deref().unwrap_or_default();
        output::note(format_args!(
            "{}attempt {} on {executor}",
            prefix(run, attempt),
            attempt.number
        ));
    }
    Place { next_line: 1, is_done: false, has_complained: false }
}

/// Shards write at the same time, so each line says whose it is.
fn prefix(run: &Run, attempt: &Attempt) -> String {
    match &attempt.item {
        Some(item) => format!("[{}] ", output::brief(item)),
        None if run.shards > 1 => format!("[shard {}] ", attempt.shard),
        None => String::new(),
    }
}

async fn catch_up(
    client: &Client,
    run: &Run,
    attempt: &Attempt,
    place: &mut Place,
    to_stderr: bool,
) -> Result<(), Failure> {
    let path = format!("/runs/{}/log/lines", run.id);
    while !place.is_done {
        let query = [("attempt", attempt.id), ("from_line", place.next_line)]
            .map(|(name, number)| (name, Some(number.to_string())));
        match client.patiently(|| client.request(Method::GET, &path, &query)).await {
            Ok(Lines { text, next_line }) if !text.is_empty() => {
                let prefix = prefix(run, attempt);
                let text: String = text.lines().flat_map(|line| [&prefix, line, "\n"]).collect();
                let out: &mut dyn Write =
                    if to_stderr { &mut io::stderr() } else { &mut io::stdout() };
                // With the pipe closed, the exit code must still be the run's.
                place.is_done =
                    out.write_all(text.as_bytes()).is_err() || next_line <= place.next_line;
                place.next_line = next_line;
                continue;
            }
            Ok(_) => {}
            Err(Failure::Refused(problem)) if problem.status == 502 => {
                // An executor may not have begun the log of an attempt that waits.
                if !place.has_complained && !matches!(attempt.state, State::Waiting | State::Queued)
                {
                    output::note(format_args!("{}", problem.detail));
                    place.has_complained = true;
                }
            }
            Err(failure) => return Err(failure),
        }
        place.is_done = attempt.state.has_ended();
        break;
    }
    Ok(())
}
