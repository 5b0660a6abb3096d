//! The background work of an admin. Every admin does all of it, so there is no
//! leader to fail over. Each duty has a single pass that a test can call.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::poller;
use crate::access::sign_on;
use crate::alarms::duties::{deadlines, heartbeat, incidents, outages, send};
use crate::base::Millis;
use crate::base::duty_health::Duty;
use crate::base::time::SECOND;
use crate::db::Result;
use crate::executors::sweeper;
use crate::history::{clearing, prune};
use crate::node::Node;
use crate::runs::duties::{clock, rescue, schedule};
use crate::runs::scheduler::POLL;
use crate::texts::{self, Text};
use crate::{backfills, encryption, flows, logs, zones};
use crate::{holds, pools, triggers};

const PAUSE_AFTER_ERROR: Millis = SECOND;
/// A duty that the [`poller`] wakes still looks for itself this often.
const PAUSE_WHEN_POLLED: Millis = 10 * SECOND;
const CLOCK: Duty = Duty::patient(texts::duty_clock);

/// Starts every duty but [`crate::runs::duties::complete`], which must outlive them.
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
    macro_rules! polled {
        ($duty:expr, |$node:ident| $hint:expr, $pass:expr) => {
            duty!($duty, |$node| $hint, $pass.map_ok(until_polled))
        };
    }
    let mut clock_monitor = clock::ClockMonitor::default();
    let mut sweeper = sweeper::RegistrySweeper::default();
    let mut copier = logs::copy::Copier::default();
    let mut fetcher = logs::fetch::Fetcher::default();
    let mut granter = pools::duty::Granter::default();
    let mut releaser = holds::duty::Releaser::default();
    let mut pruner = prune::Pruner::default();
    let mut deadlines = deadlines::Checker::default();
    let mut outage_monitor = outages::OutageMonitor::default();
    let sender = send::Sender::new(tasks.clone());
    let mut heartbeat = heartbeat::Heartbeat::default();
    let mut key_rotator = encryption::duty::KeyRotator::default();
    let mut zones = zones::duty::Watcher::default();
    duty!(CLOCK, |node| &Notify::new(), clock_monitor.pass(&node));
    duty!(Duty::urgent(texts::duty_scheduling), |node| &node.wake_schedule, schedule::pass(&node));
    duty!(Duty::urgent(texts::duty_polling), |node| &Notify::new(), poller::pass(&node));
    polled!(Duty::urgent(texts::duty_rescuing), |node| &node.wake_rescue, rescue::pass(&node));
    polled!(Duty::urgent(texts::duty_pools), |node| &node.hints.pools, granter.pass(&node));
    duty!(Duty::patient(texts::duty_lost_slots), |node| &Notify::new(), pools::lost::pass(&node));
    polled!(
        Duty::urgent(texts::duty_triggers),
        |node| &node.hints.triggers,
        triggers::duty::pass(&node)
    );
    duty!(Duty::patient(texts::duty_holds), |node| &node.hints.holds, releaser.pass(&node));
    polled!(Duty::urgent(texts::duty_flows), |node| &node.hints.flows, flows::duty::pass(&node));
    polled!(
        Duty::patient(texts::duty_backfilling),
        |node| &node.hints.backfill,
        backfills::duty::pass(&node)
    );
    polled!(
        Duty::patient(texts::duty_incidents),
        |node| &node.hints.incidents,
        incidents::pass(&node)
    );
    polled!(
        Duty::patient(texts::duty_deadlines),
        |node| &node.hints.deadlines,
        deadlines.pass(&node)
    );
    duty!(Duty::patient(texts::duty_outages), |node| &Notify::new(), outage_monitor.pass(&node));
    polled!(Duty::patient(texts::duty_sending), |node| &node.hints.alarm, sender.pass(&node));
    duty!(Duty::patient(texts::duty_heartbeat), |node| &Notify::new(), heartbeat.pass(&node));
    duty!(Duty::patient(texts::duty_registry), |node| &node.hints.registry, sweeper.pass(&node));
    polled!(Duty::patient(texts::duty_copying), |node| &node.hints.copy_logs, copier.pass(&node));
    polled!(
        Duty::patient(texts::duty_fetching_logs),
        |node| &node.hints.fetch_logs,
        fetcher.pass(&node)
    );
    duty!(
        Duty::patient(texts::duty_merging_logs),
        |node| &Notify::new(),
        logs::archive::upkeep::pass(&node)
    );
    duty!(Duty::patient(texts::duty_zones), |node| &Notify::new(), zones.pass(&node));
    duty!(Duty::patient(texts::duty_encrypting), |node| &Notify::new(), key_rotator.pass(&node));
    duty!(Duty::patient(texts::duty_directory), |node| &Notify::new(), sign_on::duty::pass(&node));
    duty!(Duty::patient(texts::duty_pruning), |node| &Notify::new(), pruner.pass(&node));
    duty!(
        Duty::patient(texts::duty_clearing),
        |node| &node.hints.clear,
        clearing::duty::pass(&node)
    );
}

/// A pass asks for the pause [`POLL`] when it knows of no work that is sooner.
fn until_polled(pause: Millis) -> Millis {
    if pause == POLL { PAUSE_WHEN_POLLED } else { pause }
}

/// Makes a pass, and returns how long to sleep. On a doubtful clock or a newer schema, leaves the
/// work to the others.
async fn watched(node: &Node, duty: Duty, pass: impl Future<Output = Result<Millis>>) -> Millis {
    let is_unfit = node.clock_check.skew() != 0 || node.schema_check.complaint().is_some();
    if duty != CLOCK && is_unfit {
        node.duty_health.succeed(duty);
        return POLL;
    }
    if !duty.is_urgent() {
        node.give_way_to_burst().await;
    }
    node.duty_health.begin(duty, node.now());
    let error = match AssertUnwindSafe(pass).catch_unwind().await {
        Ok(Ok(pause)) => {
            node.duty_health.succeed(duty);
            return pause;
        }
        Ok(Err(error)) => Text::plain(error.to_string()),
        Err(_) => texts::panicked(),
    };
    node.duty_health.fail(duty, error);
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
