//! The life of an attempt that has a slot.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use belfry_common::native::{self, Ending};
use futures_util::FutureExt;
use tokio::time::{sleep, timeout};
use tracing::{Instrument, Level};

use super::{Attempt, Engine, Stop, clip, lifecycle, note_ending};
use crate::handler::{describe_error, describe_panic};
use crate::journal::Ticket;
use crate::{Context, HandlerResult, Outcome, Report, clock, layer, markup};

pub async fn run(engine: Arc<Engine>, attempt: Arc<Attempt>, start_recorded: Ticket) {
    if engine.storage.journal.durable(start_recorded).await.is_err() {
        return;
    }
    let _turn = match attempt.work.lock() {
        Some(lock) => attempt.cancel.run_until_cancelled(lock.lock_owned()).await,
        None => None,
    };
    let (outcome, message) = match attempt.stopped().filter(|_| !attempt.is_resumed) {
        None => {
            let report = execute(&engine, &attempt).instrument(layer::attempt_span(&attempt)).await;
            match (attempt.live.lock().ending.take(), attempt.stopped()) {
                (
                    Some((native::Outcome::Returned, _)),
                    Some(Stop { outcome: Outcome::Killed, reason }),
                ) => (native::Outcome::Killed, reason.to_string()),
                (Some(ending), _) => ending,
                (None, _) => (report.outcome.into(), report.message),
            }
        }
        Some(Stop { outcome: Outcome::Interrupted, .. }) => {
            (native::Outcome::Returned, lifecycle::RETURNED_BY_DRAIN.into())
        }
        Some(stop) => (stop.outcome.into(), stop.reason.to_string()),
    };
    let started_at = attempt.live.lock().started_at;
    let finished_at = clock::now().max(started_at.unwrap_or(0));
    let ending = Ending { outcome, started_at, finished_at };
    attempt.log.write_tail();
    note_ending(&attempt.log, &ending, clip(&message));
    // Before the journal calls it finished, so that a finished attempt's log is whole.
    engine.storage.logs.flush().await;
    let message = match attempt.log.loss() {
        Some((lines, cause)) => format!("({lines} log lines were lost: {cause}) {message}"),
        None => message,
    };
    let message = if attempt.is_stock { markup::message(message.trim_end()) } else { message };

    let mut locked = engine.lock();
    locked.end(attempt.key, attempt.log.clone(), ending, clip(message.trim_end()).into());
    if let Some(next) = locked.queues.release(attempt.lane()) {
        locked.start(next);
    }
}

async fn execute(engine: &Engine, attempt: &Arc<Attempt>) -> Report {
    let context = Context(attempt.clone());
    let began = Instant::now();
    attempt.live.lock().started_at.get_or_insert_with(clock::now);
    attempt.log.note(Level::INFO, &describe_start(attempt));
    engine.metrics.started(&context);
    engine.listeners.tell(|listener| listener.before(&context));

    // Around all of it, since a handler can also panic when it is dropped or its error is shown.
    let judged = async { judge(attempt, supervise(&context, engine.limits.stop_grace).await) };
    let (outcome, message) = match AssertUnwindSafe(judged).catch_unwind().await {
        Ok(judgement) => judgement,
        Err(panic) => judge(attempt, Ended::after_panic(attempt, describe_panic(&*panic))),
    };
    let message = attempt.log.masked(&message).into_owned();
    let report = Report { outcome, message, duration: began.elapsed() };
    engine.metrics.ended(&report);
    engine.listeners.tell(|listener| listener.after(&context, &report));
    report
}

enum Ended {
    ByItself(HandlerResult),
    /// After it was told to stop. There is no result if it had to be dropped.
    Stopped(Stop, Option<HandlerResult>),
}

impl Ended {
    /// A handler that has returned without ever asking about cancellation was not stopped, so its
    /// own result is the true one. But a timeout that has passed has passed.
    fn after_stop(attempt: &Attempt, stop: Stop, result: Option<HandlerResult>) -> Self {
        let is_unaffected =
            stop.outcome != Outcome::TimedOut && !attempt.watched.load(Ordering::Relaxed);
        match result {
            Some(result) if is_unaffected => {
                attempt.log.note(
                    Level::WARN,
                    "the handler came to its own end before it could be stopped",
                );
                Self::ByItself(result)
            }
            result => Self::Stopped(stop, result),
        }
    }

    fn after_panic(attempt: &Attempt, text: String) -> Self {
        match attempt.stopped() {
            Some(stop) => Self::Stopped(stop.clone(), Some(Err(text.into()))),
            None => Self::ByItself(Err(text.into())),
        }
    }
}

/// Returns once the work has really stopped.
async fn supervise(context: &Context, grace: Duration) -> Ended {
    let attempt = &context.0;
    let mut work = attempt.work.run(context.clone());
    let time_out = pin!(async {
        if let Some(limit) = attempt.timeout {
            let started_at = attempt.live.lock().started_at.filter(|_| attempt.is_resumed);
            let used = started_at.map_or(0, |at| (clock::now() - at).max(0));
            sleep(limit.saturating_sub(Duration::from_millis(used.unsigned_abs()))).await;
            let reason = format!("it outlasted its timeout of {} s", limit.as_secs()).into();
            attempt.stop(Stop { outcome: Outcome::TimedOut, reason });
        }
        std::future::pending().await
    });
    let returned = tokio::select! {
        biased;
        result = &mut work => Some(result),
        () = attempt.cancel.cancelled() => None,
        () = time_out => None,
    };
    let Some(stop) = attempt.stopped().cloned() else {
        return Ended::ByItself(returned.expect("only a stop ends the wait without a result"));
    };
    if returned.is_some() {
        return Ended::after_stop(attempt, stop, returned);
    }
    attempt.log.note(Level::WARN, &format!("stopping: {}", stop.reason));
    let result = if !attempt.work.stops_when_dropped() {
        Some(work.await)
    } else if attempt.watched.load(Ordering::Relaxed) {
        timeout(grace, work).await.ok()
    } else {
        None
    };
    Ended::after_stop(attempt, stop, result)
}

fn judge(attempt: &Attempt, ended: Ended) -> (Outcome, String) {
    match ended {
        Ended::ByItself(Ok(())) => {
            (Outcome::Succeeded, std::mem::take(&mut attempt.live.lock().message))
        }
        Ended::ByItself(Err(error)) => (Outcome::Failed, describe_error(&error)),
        Ended::Stopped(stop, Some(Ok(()))) if !attempt.watched.load(Ordering::Relaxed) => {
            let remark = "the handler did not check for cancellation and finished its work";
            (stop.outcome, format!("{}; {remark}", stop.reason))
        }
        Ended::Stopped(stop, result) => {
            if let Some(Err(error)) = result {
                attempt.log.note(Level::WARN, clip(&attempt.log.masked(&describe_error(&error))));
            }
            (stop.outcome, stop.reason.to_string())
        }
    }
}

fn describe_start(attempt: &Attempt) -> String {
    if attempt.is_resumed {
        return "the bridge has restarted, and awaits the result again".into();
    }
    let mut text = format!("started run {}", attempt.run.run_id);
    if attempt.run.attempt > 1 {
        text += &format!(", try {}", attempt.run.attempt);
    }
    if let Some(item) = attempt.env.get(native::ITEM_VARIABLE) {
        text += &format!(", item {item}");
    } else if attempt.shard.total > 1 {
        text += &format!(", shard {} of {}", attempt.shard.index, attempt.shard.total);
    }
    text
}
