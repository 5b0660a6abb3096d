//! Copies the logs of ended attempts into the database, so that they outlive their executors.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::excerpt::Excerpt;
use super::original::{from_executor, was_refused};
use super::turns::Turns;
use super::{CopyOrder, LogCopy};
use crate::base::time::{MINUTE, SECOND};
use crate::base::{AttemptId, Millis};
use crate::db::Result;
use crate::jobs::job::CopyLogs;
use crate::node::Node;
use crate::runs::attempt::Attempt;

use crate::runs::run::{Run, State};
use crate::runs::scheduler::POLL;
use crate::runs::transaction::{Entry, RunTransaction};
use crate::texts;

/// Orders in hand. Most of them may only be waiting for their executor's turn.
const AT_ONCE: usize = 128;
/// So that an executor that hangs takes few of the places, and memory for few replies.
const PER_EXECUTOR: usize = 2;
const WAIT_FOR_TURN: Duration = Duration::from_millis(500);
/// While many logs are being fetched, they gather for this long and then share one commit.
const GATHER_FOR: Duration = Duration::from_millis(25);
const MANY: usize = 16;
const PUT_OFF_FOR: Millis = 15 * SECOND;
/// With the backoff below, about an hour: time for a restart, or for a network to heal.
const MAX_TRIES: i64 = 12;
/// Reaching the end of a stock executor's log means reading all of it.
const READING_TIME: Duration = Duration::from_secs(60);
const LEASE: Millis = 2 * MINUTE;

#[derive(Default)]
struct Fetched {
    /// `None` leaves an earlier copy as it is.
    copy: Option<LogCopy>,
    /// Another try would get no more.
    is_final: bool,
    /// Its executor was busy with other logs, so this was no try.
    is_put_off: bool,
}

type Finished = (CopyOrder, Fetched);

/// Each log is fetched in a task of its own, so that a slow executor holds up no other's.
pub struct Copier {
    under_way: usize,
    turns: Turns,
    finished: (mpsc::UnboundedSender<Finished>, mpsc::UnboundedReceiver<Finished>),
}

impl Default for Copier {
    fn default() -> Self {
        Self {
            under_way: 0,
            turns: Turns::new(PER_EXECUTOR, WAIT_FOR_TURN),
            finished: mpsc::unbounded_channel(),
        }
    }
}

impl Copier {
    /// Stores what has been fetched and starts on more. Returns how long to sleep.
    pub async fn pass(&mut self, node: &Arc<Node>) -> Result<Millis> {
        if self.under_way >= MANY {
            tokio::time::sleep(GATHER_FOR).await;
        }
        let now = node.now();
        let fetched: Vec<_> = std::iter::from_fn(|| self.finished.1.try_recv().ok()).collect();
        self.under_way -= fetched.len();
        let earliest = node.live_store.read().await?.earliest_copy_order_at().await?;
        if fetched.is_empty() && (self.under_way == AT_ONCE || earliest.is_none_or(|at| at > now)) {
            return Ok(POLL);
        }
        let mut tx = node.live_store.begin().await?;
        node.directory.current(&mut tx).await?;
        for (order, Fetched { copy, is_final, is_put_off }) in fetched {
            if is_put_off {
                tx.put_off_copy_order(&order, now + PUT_OFF_FOR).await?;
                continue;
            }
            let gets_another_try = !is_final && order.tries < MAX_TRIES;
            let next_try_at = gets_another_try.then(|| now + (SECOND << order.tries));
            tx.close_copy_order(&CopyOrder { next_try_at, ..order }, copy.as_ref()).await?;
        }
        let mut orders = tx.lock_due_copy_orders(now, AT_ONCE - self.under_way).await?;
        for order in &mut orders {
            (order.tries, order.next_try_at) = (order.tries + 1, Some(now + LEASE));
        }
        tx.save_copy_orders(&orders).await?;
        tx.commit().await?;
        for order in orders {
            self.under_way += 1;
            let (node, turns, finished) =
                (node.clone(), self.turns.clone(), self.finished.0.clone());
            tokio::spawn(async move {
                let fetched = fetch(&node, &turns, order).await.unwrap_or_default();
                let _admin_may_have_stopped = finished.send((order, fetched));
                node.hints.copy_logs.notify_one();
            });
        }
        Ok(POLL)
    }

    pub fn is_idle(&self) -> bool {
        self.under_way == 0
    }
}

/// It reads through the connections for people's queries, as it is no more urgent than those.
async fn fetch(node: &Node, turns: &Turns, order: CopyOrder) -> Option<Fetched> {
    let run =
        node.store.read().await.ok()?.run_with(order.run_id, order.attempt_id).await.ok()??;
    let attempt = run.attempts.iter().find(|attempt| attempt.id == order.attempt_id)?;
    if was_refused(attempt) {
        return Some(Fetched { is_final: true, ..Fetched::default() });
    }
    let Some(_turn) = turns.take(attempt.executor()?).await else {
        return Some(Fetched { is_put_off: true, ..Fetched::default() });
    };
    let (began, mut excerpt) = (Instant::now(), Excerpt::new(node.settings.log_copy_bytes));
    let (mut from_line, mut next_line) = (1, 1);
    let (obstacle, is_final) = loop {
        match from_executor(node, &run, attempt, from_line).await {
            Ok(page) if page.text.is_empty() => break (None, true),
            Ok(_) if began.elapsed() > READING_TIME => {
                break (Some(texts::log_too_long()), true);
            }
            Ok(page) => {
                excerpt.skip_lines((from_line - next_line) as usize);
                excerpt.push(&page.text);
                (from_line, next_line) = (page.next_line, page.next_line);
                let Some(lines) = page.lines else { continue };
                if next_line > lines {
                    break (None, true);
                }
                if let Some(wanted) = excerpt.last_lines_wanted(&page.text) {
                    from_line = next_line.max(lines - wanted as i64 + 1);
                }
            }
            Err(cause) => break (Some(cause), false),
        }
    };
    if next_line == 1 {
        return None;
    }
    if let Some(cause) = obstacle {
        let earlier = node.store.read().await.ok()?.log_copy(attempt.id).await.ok()?;
        if earlier.is_some_and(|earlier| earlier.next_line >= next_line) {
            return Some(Fetched { is_final, ..Fetched::default() });
        }
        excerpt.push(&format!(
            "[Belfry] this copy stops before the end of the log: {}\n",
            cause.english()
        ));
    }
    // PostgreSQL refuses NUL.
    let text = excerpt.finish().replace('\0', "\u{fffd}");
    Some(Fetched { copy: Some(LogCopy { text, next_line }), is_final, is_put_off: false })
}

/// Stores an order for each log that is to be copied. Returns whether there were any.
pub async fn order_copies(transaction: &mut RunTransaction<'_>) -> Result<bool> {
    let (mut orders, next_try_at) = (Vec::new(), Some(transaction.now));
    for entry in transaction.changes() {
        let order = |(attempt_id, sent_at)| CopyOrder {
            attempt_id,
            run_id: entry.run.id,
            sent_at,
            tries: 0,
            next_try_at,
        };
        orders.extend(logs_to_copy(entry).map(order));
    }
    transaction.tx.save_copy_orders(&orders).await?;
    Ok(!orders.is_empty())
}

/// The attempts whose logs this transaction has made worth copying. They do not wait for the
/// run's end, which their executor may not live to see.
fn logs_to_copy(entry: &Entry) -> impl Iterator<Item = (AttemptId, Millis)> {
    let is_wanted = |run: &Run, attempt: &Attempt| {
        let has_log = attempt.state.has_ended()
            && (attempt.state != State::Skipped || attempt.had_nothing_to_do())
            && attempt.delivery.is_some();
        has_log
            && match entry.job.spec.copy_logs {
                CopyLogs::Failed => attempt.state.is_failure() || run.state.is_failure(),
                CopyLogs::All => true,
                CopyLogs::None => false,
            }
    };
    let is_old_news = move |position: usize, attempt: &Attempt| {
        let before = entry.stored.as_ref().and_then(|run| Some((run, run.attempts.get(position)?)));
        before.is_some_and(|(run, before)| is_wanted(run, before) && before.state == attempt.state)
    };
    (entry.run.attempts.iter().enumerate())
        .filter(move |&(position, attempt)| {
            is_wanted(&entry.run, attempt) && !is_old_news(position, attempt)
        })
        .filter_map(|(_, attempt)| Some((attempt.id, attempt.delivery.as_ref()?.sent_at)))
}
