//! The background work of an admin. Every admin does all of it, so there is no
//! leader to fail over. Each duty has a single pass that a test can call.

pub mod alarms;
pub mod backfill;
pub mod clear;
pub mod clock;
pub mod complete;
pub mod copy_logs;
pub mod flows;
pub mod prune;
pub mod registry;
pub mod rescue;
pub mod schedule;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::model::Millis;
use crate::model::time::SECOND;
use crate::node::{Node, POLL};
use crate::store::Result;
use crate::texts::{self, Text};
use crate::vitals::Duty;

const PAUSE_AFTER_ERROR: Millis = SECOND;
/// Work is due, but another transaction holds its job.
const PAUSE_WHEN_HELD: Millis = 5;

const CLOCK: Duty = Duty::patient(texts::duty_clock);

/// Starts every duty but [`complete`], which must outlive them.
pub fn spawn(node: &Arc<Node>, tasks: &TaskTracker, stop: &CancellationToken) {
    macro_rules! duty {
        ($duty:expr, |$node:ident| $hint:expr, $pass:expr) => {{
            let ($node, stop) = (node.clone(), stop.clone());
            tasks.spawn(async move {
                while !stop.is_cancelled() {
                    let pause = watched(&$node, $duty, $pass).await;
                    rest(pause, $hint, &stop).await;
                }
            });
        }};
    }
    let mut timekeeper = clock::Timekeeper::default();
    let mut roll_call = registry::RollCall::default();
    let mut copier = copy_logs::Copier::default();
    let mut pruner = prune::Pruner::default();
    let mut deadlines = alarms::deadlines::Checker::default();
    let mut lookout = alarms::outages::Lookout::default();
    let sender = alarms::send::Sender::new(tasks.clone());
    let mut heartbeat = alarms::heartbeat::Heartbeat::default();
    let mut zones = crate::zones::watch::Watcher::default();
    duty!(CLOCK, |node| &Notify::new(), timekeeper.pass(&node));
    duty!(Duty::urgent(texts::duty_scheduling), |node| &node.hints.schedule, schedule::pass(&node));
    duty!(Duty::urgent(texts::duty_rescuing), |node| &node.hints.rescue, rescue::pass(&node));
    duty!(Duty::urgent(texts::duty_flows), |node| &node.hints.flows, flows::pass(&node));
    duty!(
        Duty::patient(texts::duty_backfilling),
        |node| &node.hints.backfill,
        backfill::pass(&node)
    );
    duty!(Duty::patient(texts::duty_incidents), |node| &Notify::new(), alarms::fold::pass(&node));
    duty!(Duty::patient(texts::duty_deadlines), |node| &Notify::new(), deadlines.pass(&node));
    duty!(Duty::patient(texts::duty_outages), |node| &Notify::new(), lookout.pass(&node));
    duty!(Duty::patient(texts::duty_sending), |node| &node.hints.alarm, sender.pass(&node));
    duty!(Duty::patient(texts::duty_heartbeat), |node| &Notify::new(), heartbeat.pass(&node));
    duty!(Duty::patient(texts::duty_registry), |node| &node.hints.registry, roll_call.pass(&node));
    duty!(Duty::patient(texts::duty_copying), |node| &node.hints.copy_logs, copier.pass(&node));
    duty!(Duty::patient(texts::duty_zones), |node| &Notify::new(), zones.pass(&node));
    duty!(Duty::patient(texts::duty_pruning), |node| &Notify::new(), pruner.pass(&node));
    duty!(Duty::patient(texts::duty_clearing), |node| &node.hints.clear, clear::pass(&node));
}

/// Makes a pass, and returns how long to sleep. On a doubtful clock or a newer schema, leaves the
/// work to the others.
async fn watched(node: &Node, duty: Duty, pass: impl Future<Output = Result<Millis>>) -> Millis {
    let is_unfit = node.clock_check.skew() != 0 || node.schema_check.complaint().is_some();
    if duty != CLOCK && is_unfit {
        node.vitals.succeed(duty);
        return POLL;
    }
    node.vitals.begin(duty, node.now());
    let error = match AssertUnwindSafe(pass).catch_unwind().await {
        Ok(Ok(pause)) => {
            node.vitals.succeed(duty);
            return pause;
        }
        Ok(Err(error)) => Text::plain(error.to_string()),
        Err(_) => texts::panicked(),
    };
    node.vitals.fail(duty, error);
    PAUSE_AFTER_ERROR
}

/// Sleeps for as long as a pass asked, or until a hint or the end.
async fn rest(pause: Millis, hint: &Notify, stop: &CancellationToken) {
    if pause > 0 {
        tokio::select! {
            () = tokio::time::sleep(Duration::from_millis(pause.unsigned_abs())) => {}
            () = hint.notified() => {}
            () = stop.cancelled() => {}
        }
    }
}

/// How long to sleep when the earliest work is at `next` and none could be taken at `tried_at`.
fn pause_until(node: &Node, next: Option<Millis>, tried_at: Millis) -> Millis {
    match next {
        Some(next) if next <= tried_at => PAUSE_WHEN_HELD,
        Some(next) => (next - node.now()).min(POLL),
        None => POLL,
    }
}
