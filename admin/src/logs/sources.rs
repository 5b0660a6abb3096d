//! Reading an attempt's log from wherever it still is.

use super::archive::reader::{self, Wanted};
use super::original::from_executor;
use super::tails::Tail;
use crate::error::{Error, Result};
use crate::node::Node;
use crate::runs::attempt::Attempt;
use crate::runs::dispatch::LogText;
use crate::runs::run::Run;

/// Prefers the executor, which has all of the log and has it first.
pub async fn read(node: &Node, run: &Run, attempt: &Attempt, from_line: i64) -> Result<LogText> {
    let directory = node.directory.current(&mut node.store.read().await?).await?;
    let has_ended = attempt.state.has_ended();
    // One that drains has left its group.
    let is_there = attempt.executor().is_some_and(|address| {
        let is_listed =
            directory.get(run.group_id).is_some_and(|group| group.executor(address).is_some());
        (is_listed || !has_ended) && !node.dispatcher.is_unresponsive(address)
    });
    let mut original = None;
    if is_there {
        match from_executor(node, run, attempt, from_line).await {
            Ok(page) if !page.has_gaps && (!page.text.is_empty() || !has_ended) => return Ok(page),
            other => original = Some(other),
        }
    }
    let kept = match kept(node, run, attempt, from_line).await {
        Ok(Some(page)) if !page.text.is_empty() || has_ended => return Ok(page),
        other => other,
    };
    let original = match original {
        Some(original) => original,
        None => from_executor(node, run, attempt, from_line).await,
    };
    original.or_else(|cause| kept.and(Err(Error::Executor(cause))))
}

/// From the log store, the admin's copy or the end that it has, in that order. `None` if none of
/// them has any of this log.
async fn kept(
    node: &Node,
    run: &Run,
    attempt: &Attempt,
    from_line: i64,
) -> Result<Option<LogText>> {
    let Some(delivery) = &attempt.delivery else { return Ok(None) };
    let wanted = Wanted {
        attempt_id: attempt.id,
        delivery: Some((run.job_id, delivery.sent_at)),
        from_line,
    };
    let stored = match reader::page(node, wanted).await {
        Ok(Some((_, page))) if !page.text.is_empty() => return Ok(Some(page)),
        other => other,
    };
    let mut conn = node.store.read().await?;
    let copy = if attempt.state.has_ended() { conn.log_copy(attempt.id).await? } else { None };
    let tail = conn.log_tail(attempt.id).await?;
    let has_some = copy.is_some() || tail.is_some();
    if let Some(copy) = copy.filter(|copy| from_line < copy.next_line) {
        let notice = match from_line {
            1 => "",
            _ => {
                "[Belfry] the executor no longer gives this log; the admin's copy follows, from its start\n"
            }
        };
        return Ok(Some(LogText {
            text: format!("{notice}{}", copy.text),
            ..LogText::nothing_from(copy.next_line)
        }));
    }
    if let Some(tail) = tail.filter(|tail| from_line < tail.next_line) {
        return Ok(Some(rest_of(&tail, from_line)));
    }
    Ok((has_some || stored?.is_some()).then(|| LogText::nothing_from(from_line)))
}

fn rest_of(tail: &Tail, from_line: i64) -> LogText {
    let text = match tail.first_line - from_line {
        missing @ 1.. => format!(
            "[Belfry] {missing} lines are left out: the executor is gone, and only the end of this log was kept\n{}",
            tail.text
        ),
        seen => tail.text.split_inclusive('\n').skip(seen.unsigned_abs() as usize).collect(),
    };
    LogText { text, ..LogText::nothing_from(tail.next_line) }
}
