//! The logs of runs: a page at a time, or whole.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, stream};

use super::archive::reader::{self, Wanted};
use super::sources::read;
use crate::access::Actor;
use crate::access::scope::TokenRole;
use crate::base::{AttemptId, Invalid, RunId};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::runs;
use crate::runs::attempt::Attempt;
use crate::runs::dispatch::LogText;
use crate::runs::run::Run;
use crate::texts;

/// A whole log stops here, in case an executor never stops sending.
const MAX_LOG_BYTES: usize = 1 << 30;
/// However short its pages are, a log stops after 16,384 of them.
const MIN_PAGE_COST: usize = 64 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogPage {
    /// Whole lines. Empty when there is nothing new.
    pub text: String,
    pub next_line: i64,
    /// How many lines the log has so far, if its executor says.
    pub lines: Option<i64>,
    /// The attempt has ended, and there was nothing more to read.
    pub is_last: bool,
}

/// Some lines of one attempt's log. Lines count from 1.
pub async fn page(
    node: &Node,
    actor: &Actor,
    run_id: RunId,
    attempt_id: AttemptId,
    from_line: i64,
) -> Result<LogPage> {
    if from_line < 1 {
        return Err(Invalid::new("from_line", texts::not_positive()).into());
    }
    let run = runs::get_with(node, actor, run_id, attempt_id).await?.run;
    let attempt = find_attempt(&run, attempt_id)?;
    let LogText { text, next_line, lines, .. } = read(node, &run, attempt, from_line).await?;
    Ok(LogPage { is_last: text.is_empty() && attempt.state.has_ended(), text, next_line, lines })
}

/// All that is logged so far, of one attempt or of each in turn under a heading.
/// Fails only if there is one log and it cannot be read; other trouble is told in the text.
pub async fn whole(
    node: &Arc<Node>,
    actor: &Actor,
    run_id: RunId,
    attempt_id: Option<AttemptId>,
) -> Result<BoxStream<'static, String>> {
    let found = match attempt_id {
        Some(attempt) => runs::get_with(node, actor, run_id, attempt).await,
        None => runs::get_whole(node, actor, run_id).await,
    };
    let run = match found {
        Err(Error::NotFound(_)) => {
            return without_run(node, actor, run_id, attempt_id.unwrap_or(run_id)).await;
        }
        found => Arc::new(found?.run),
    };
    let attempts: Vec<Attempt> = match attempt_id {
        Some(id) => vec![find_attempt(&run, id)?.clone()],
        None => run.attempts.iter().filter(|attempt| attempt.delivery.is_some()).cloned().collect(),
    };
    let mut starts = Vec::new();
    for attempt in &attempts {
        starts.push(match attempts.len() {
            1 => read(node, &run, attempt, 1).await?,
            _ => LogText { text: heading(&run, attempt), ..LogText::nothing_from(1) },
        });
    }
    let node = node.clone();
    let each = attempts.into_iter().zip(starts);
    Ok(stream::iter(each)
        .flat_map(move |(attempt, start)| {
            let (node, run, attempt) = (node.clone(), run.clone(), Arc::new(attempt));
            with_rest(start, move |line| {
                let (node, run, attempt) = (node.clone(), run.clone(), attempt.clone());
                async move { read(&node, &run, &attempt, line).await }
            })
        })
        .boxed())
}

/// The log store may keep a log for longer than the database keeps its run.
async fn without_run(
    node: &Arc<Node>,
    actor: &Actor,
    run_id: RunId,
    attempt_id: AttemptId,
) -> Result<BoxStream<'static, String>> {
    let first = reader::page(node, Wanted { attempt_id, delivery: None, from_line: 1 }).await?;
    let (head, start) = first.ok_or_else(|| runs::not_found(run_id))?;
    if head.run_id != run_id
        || !actor
            .for_jobs(&node.store, TokenRole::Viewer, &[head.job_id])
            .await?
            .sees(head.group_id)
    {
        return Err(runs::not_found(run_id));
    }
    let node = node.clone();
    let read = move |from_line| {
        let (node, wanted) = (
            node.clone(),
            Wanted { attempt_id, delivery: Some((head.job_id, head.sent_at)), from_line },
        );
        async move {
            Ok(reader::page(&node, wanted)
                .await?
                .map_or(LogText::nothing_from(from_line), |(_, page)| page))
        }
    };
    Ok(with_rest(start, read).boxed())
}

fn with_rest<F: Future<Output = Result<LogText>>>(
    start: LogText,
    read: impl Fn(i64) -> F,
) -> impl Stream<Item = String> {
    let rest = stream::unfold(Some((start.next_line, 0)), move |place| {
        let reading = place.map(|(line, bytes)| (read(line), bytes));
        async move {
            let (reading, bytes) = reading?;
            if bytes > MAX_LOG_BYTES {
                return Some(("[Belfry] cut here, at the limit for one log\n".to_owned(), None));
            }
            match reading.await {
                Ok(page) if page.text.is_empty() => None,
                Ok(page) => {
                    let place = (page.next_line, bytes + page.text.len().max(MIN_PAGE_COST));
                    Some((page.text, Some(place)))
                }
                Err(error) => Some((format!("[Belfry] {error}\n"), None)),
            }
        }
    });
    stream::iter([start.text]).chain(rest)
}

fn heading(run: &Run, attempt: &Attempt) -> String {
    let shard = match &attempt.item {
        Some(item) => format!(" of item {item}"),
        None if run.shards() > 1 => format!(" of shard {}", attempt.shard),
        None => String::new(),
    };
    let executor = attempt.executor().unwrap_or_default();
    format!("=== attempt {}{shard} on {executor}: {} ===\n", attempt.number, attempt.state)
}

fn find_attempt(run: &Run, id: AttemptId) -> Result<&Attempt> {
    let attempt = run.attempts.iter().find(|attempt| attempt.id == id);
    attempt.ok_or_else(|| Error::NotFound(texts::no_such_attempt(run.id, id)))
}
