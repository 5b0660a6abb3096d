//! Follows the logs of executors that do not send them, as stock ones do not. With a log store it
//! fetches all of each log. Without one it keeps the end, while the attempt runs.

mod store;

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use self::store::FetchOrder;
use super::archive::format::{Chunk, Head};
use super::original::{from_executor, was_refused};
use super::tails::Tail;
use super::turns::Turns;
use crate::base::time::SECOND;
use crate::base::{AttemptId, Millis};
use crate::db::Result;
use crate::jobs::job::CopyLogs;
use crate::node::Node;
use crate::runs::attempt::Attempt;
use crate::runs::run::{Run, State};
use crate::runs::scheduler::POLL;
use crate::runs::transaction::{Entry, RunTransaction};

/// Orders in hand. Most of them only wait for the store's next object.
const AT_ONCE: usize = 2_048;
const PER_EXECUTOR: usize = 4;
const WAIT_FOR_TURN: Duration = Duration::from_secs(5);
const READING_TIME: Duration = Duration::from_secs(5);
/// Before they are handed to the store.
const MAX_BYTES: usize = 8 << 20;
/// An executor gives at least this much at once, if it has it.
const FULL_PAGE_LINES: i64 = 100;
const WAIT_FOR_STORE: Duration = Duration::from_secs(20);
const LEASE: Millis = 45 * SECOND;
const PAUSE_WITH_STORE: Millis = SECOND;
const PAUSE_WITHOUT_STORE: Millis = 3 * SECOND;
/// Java reads its whole file for each call. It is left alone this many times as long as that took.
const REST_FACTOR: Millis = 10;
/// With the backoff below, about an hour.
const MAX_TRIES: i64 = 12;
/// Results are written together, at most this often.
const GATHER: Duration = Duration::from_millis(50);

/// An order as it is to be stored, with the end of its lease. Without a next try, it is done.
struct Fetched {
    order: FetchOrder,
    leased_until: Millis,
    tail: Option<Tail>,
}

pub struct Fetcher {
    under_way: usize,
    turns: Turns,
    finished: (mpsc::UnboundedSender<Fetched>, mpsc::UnboundedReceiver<Fetched>),
}

impl Default for Fetcher {
    fn default() -> Self {
        Self {
            under_way: 0,
            turns: Turns::new(PER_EXECUTOR, WAIT_FOR_TURN),
            finished: mpsc::unbounded_channel(),
        }
    }
}

impl Fetcher {
    /// Stores what has been fetched and starts on more. Returns how long to sleep.
    pub async fn pass(&mut self, node: &Arc<Node>) -> Result<Millis> {
        let now = node.now();
        let mut fetched: Vec<_> = std::iter::from_fn(|| self.finished.1.try_recv().ok()).collect();
        self.under_way -= fetched.len();
        // The executors keep the lines meanwhile.
        let is_refused =
            node.settings.log_store.as_ref().is_some_and(|store| store.writer.trouble().is_some());
        let room = if is_refused { 0 } else { AT_ONCE - self.under_way };
        let earliest = node.store.read().await?.earliest_fetch_at().await?;
        if fetched.is_empty() && (room == 0 || earliest.is_none_or(|at| at > now)) {
            return Ok(POLL);
        }

        fetched.sort_unstable_by_key(|one| one.order.attempt_id);
        let (mut tx, mut tails) = (node.store.begin().await?, Vec::new());
        for Fetched { order, leased_until, tail } in fetched {
            if tx.close_fetch_order(&order, leased_until).await? {
                tails.extend(tail);
            }
        }
        tx.commit().await?;
        if !tails.is_empty() {
            let mut tx = node.store.begin().await?;
            tx.save_log_tails(tails).await?;
            tx.commit().await?;
        }

        let mut tx = node.store.begin().await?;
        node.directory.current(&mut tx).await?;
        let orders = tx.lease_fetch_orders(now, now + LEASE, room).await?;
        tx.commit().await?;
        let run_ids: Vec<_> = orders.iter().map(|order| order.run_id).collect();
        let mut conn = node.store.read().await?;
        let mut runs = conn.runs(&run_ids).await?;
        conn.add_settled(&mut runs, &Vec::from_iter(orders.iter().map(|order| order.attempt_id)))
            .await?;
        drop(conn);
        let runs: Vec<_> = runs.into_iter().map(Arc::new).collect();
        for order in orders {
            self.under_way += 1;
            let run = runs
                .binary_search_by_key(&order.run_id, |run| run.id)
                .ok()
                .map(|at| runs[at].clone());
            let (node, turns, finished) =
                (node.clone(), self.turns.clone(), self.finished.0.clone());
            tokio::spawn(async move {
                let (order, tail) = fetch(&node, &turns, order, run.as_deref()).await;
                let _admin_may_have_stopped =
                    finished.send(Fetched { order, leased_until: now + LEASE, tail });
                node.hints.fetch_logs.notify_one();
            });
        }
        tokio::time::sleep(GATHER).await;
        Ok(POLL)
    }

    pub fn is_idle(&self) -> bool {
        self.under_way == 0
    }
}

async fn fetch(
    node: &Node,
    turns: &Turns,
    order: FetchOrder,
    run: Option<&Run>,
) -> (FetchOrder, Option<Tail>) {
    let done = (FetchOrder { next_try_at: None, ..order }, None);
    let after =
        |pause: Millis, order| FetchOrder { next_try_at: Some(node.now() + pause), ..order };
    let found = run
        .and_then(|run| Some((run, run.attempts.iter().find(|one| one.id == order.attempt_id)?)));
    let log_store = node.settings.log_store.as_deref();
    let Some((run, attempt)) =
        found.filter(|(_, attempt)| log_store.is_some() || !attempt.state.has_ended())
    else {
        return done;
    };
    let Some(executor) = attempt.executor() else { return done };
    let Some(turn) = turns.take(executor).await else {
        return (after(PAUSE_WITHOUT_STORE, order), None);
    };
    let began = Instant::now();
    let (chunks, progress, end) = read(node, run, attempt, order).await;
    let rest = began.elapsed().as_millis() as Millis * REST_FACTOR;
    drop(turn);

    let mut tail = None;
    match log_store {
        _ if chunks.is_empty() => {}
        Some(log_store) => {
            let stored =
                async { log_store.writer.stored(log_store.writer.add(chunks).ok()?).await };
            if tokio::time::timeout(WAIT_FOR_STORE, stored).await.ok().flatten().is_none() {
                return (after(PAUSE_WITHOUT_STORE, order), None);
            }
        }
        None => match extended_tail(node, chunks).await {
            Ok(extended) => tail = extended,
            Err(_) => return (after(PAUSE_WITHOUT_STORE, order), None),
        },
    }
    let usual = if log_store.is_some() { PAUSE_WITH_STORE } else { PAUSE_WITHOUT_STORE };
    let next = match end {
        End::HasMore => after(0, progress),
        End::Read | End::Failed if !attempt.state.has_ended() => {
            after(usual.max(rest).min(LEASE), progress)
        }
        End::Failed if progress.tries < MAX_TRIES => {
            after(SECOND << progress.tries, FetchOrder { tries: progress.tries + 1, ..progress })
        }
        End::Read | End::Failed => return done,
    };
    (next, tail)
}

enum End {
    Read,
    HasMore,
    Failed,
}

async fn read(
    node: &Node,
    run: &Run,
    attempt: &Attempt,
    mut order: FetchOrder,
) -> (Vec<Chunk>, FetchOrder, End) {
    let (began, mut chunks, mut bytes) = (Instant::now(), Vec::new(), 0);
    while began.elapsed() < READING_TIME && bytes < MAX_BYTES {
        let page = match from_executor(node, run, attempt, order.next_line).await {
            Ok(page) if page.text.is_empty() => return (chunks, order, End::Read),
            Ok(page) => page,
            Err(_) => return (chunks, order, End::Failed),
        };
        let head = Head::new(run, attempt, order.next_line..page.next_line, order.lines_shown + 1);
        order.next_line = page.next_line;
        order.lines_shown += page.text.matches('\n').count() as i64;
        bytes += page.text.len();
        chunks.push(Chunk { head, text: page.text });
        if !attempt.state.has_ended() && head.next_line - head.first_line < FULL_PAGE_LINES {
            return (chunks, order, End::Read);
        }
    }
    (chunks, order, End::HasMore)
}

async fn extended_tail(node: &Node, chunks: Vec<Chunk>) -> Result<Option<Tail>> {
    let (Some(first), Some(last)) =
        (chunks.first().map(|one| one.head), chunks.last().map(|one| one.head))
    else {
        return Ok(None);
    };
    let before = node.store.read().await?.log_tail(first.attempt_id).await?;
    let before = before.filter(|tail| tail.next_line == first.first_line);
    let (first_line, mut text) =
        before.map_or((first.first_shown, String::new()), |tail| (tail.first_line, tail.text));
    text.extend(chunks.into_iter().map(|chunk| chunk.text));
    let Head { attempt_id, run_id, sent_at, next_line, .. } = last;
    Ok(Some(Tail { attempt_id, run_id, sent_at, first_line, next_line, text }.storable()))
}

/// Stores an order for each log that is to be fetched now. Returns whether there were any.
pub async fn order_fetches(
    transaction: &mut RunTransaction<'_>,
    has_log_store: bool,
) -> Result<bool> {
    let mut attempts = Vec::new();
    for entry in transaction.changes() {
        attempts.extend(
            logs_to_fetch(entry, has_log_store).map(|attempt_id| (attempt_id, entry.run.id)),
        );
    }
    let (now, has_any) = (transaction.now, !attempts.is_empty());
    transaction.tx.order_fetches(attempts, now).await?;
    Ok(has_any)
}

fn logs_to_fetch(entry: &Entry, has_log_store: bool) -> impl Iterator<Item = AttemptId> {
    let is_wanted = move |&(position, attempt): &(usize, &Attempt)| {
        let is_worth_it = match attempt.state {
            State::Running => has_log_store || entry.job.spec.copy_logs != CopyLogs::None,
            state => has_log_store && state.has_ended() && !was_refused(attempt),
        };
        let before = || entry.stored.as_ref().and_then(|run| run.attempts.get(position));
        is_worth_it
            && attempt.delivery.as_ref().is_some_and(|sent| !sent.sends_its_log())
            && before().is_none_or(|before| before.state != attempt.state)
    };
    entry.run.attempts.iter().enumerate().filter(is_wanted).map(|(_, attempt)| attempt.id)
}
