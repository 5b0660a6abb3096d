//! The logs of runs: from their executors, or else from the admin's copies.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, stream};

use super::duty::from_executor;
use crate::access::Actor;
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
    let run = runs::get(node, actor, run_id).await?.run;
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
) -> Result<impl Stream<Item = String> + Send + use<>> {
    let run = Arc::new(runs::get(node, actor, run_id).await?.run);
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
    Ok(stream::iter(each).flat_map(move |(attempt, start)| {
        let rest = rest_of(node.clone(), run.clone(), attempt, start.next_line);
        stream::iter([start.text]).chain(rest)
    }))
}

fn rest_of(
    node: Arc<Node>,
    run: Arc<Run>,
    attempt: Attempt,
    from_line: i64,
) -> impl Stream<Item = String> {
    let source = Arc::new((node, run, attempt));
    stream::unfold(Some((from_line, 0)), move |place| {
        let source = source.clone();
        async move {
            let ((line, bytes), (node, run, attempt)) = (place?, &*source);
            if bytes > MAX_LOG_BYTES {
                return Some(("[Belfry] cut here, at the limit for one log\n".to_owned(), None));
            }
            match read(node, run, attempt, line).await {
                Ok(page) if page.text.is_empty() => None,
                Ok(page) => {
                    let place = (page.next_line, bytes + page.text.len().max(MIN_PAGE_COST));
                    Some((page.text, Some(place)))
                }
                Err(error) => Some((format!("[Belfry] {error}\n"), None)),
            }
        }
    })
}

fn heading(run: &Run, attempt: &Attempt) -> String {
    let shard =
        if run.shards() > 1 { format!(" of shard {}", attempt.shard) } else { String::new() };
    let executor = attempt.executor().unwrap_or_default();
    format!("=== attempt {}{shard} on {executor}: {} ===\n", attempt.number, attempt.state)
}

fn find_attempt(run: &Run, id: AttemptId) -> Result<&Attempt> {
    let attempt = run.attempts.iter().find(|attempt| attempt.id == id);
    attempt.ok_or_else(|| Error::NotFound(texts::no_such_attempt(run.id, id)))
}

/// Prefers the executor, which has all of the log, for as long as it is in its group.
async fn read(node: &Node, run: &Run, attempt: &Attempt, from_line: i64) -> Result<LogText> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let copy = if attempt.state.has_ended() { conn.log_copy(attempt.id).await? } else { None };
    drop(conn);
    let original = from_executor(node, run, attempt, from_line);
    let Some(copy) = copy else { return original.await.map_err(Error::Executor) };

    let is_there =
        (directory.get(run.group_id).zip(attempt.executor())).is_some_and(|(group, address)| {
            group.executor(address).is_some() && !node.dispatcher.is_unresponsive(address)
        });
    if is_there
        && let Ok(page) = original.await
        && !page.text.is_empty()
        && !page.has_gaps
    {
        return Ok(page);
    }
    if from_line >= copy.next_line {
        return Ok(LogText::nothing_from(from_line));
    }
    let notice = match from_line {
        1 => "",
        _ => {
            "[Belfry] the executor no longer gives this log; the admin's copy follows, from its start\n"
        }
    };
    Ok(LogText { text: format!("{notice}{}", copy.text), ..LogText::nothing_from(copy.next_line) })
}
