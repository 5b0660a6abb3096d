//! Looks for the work that other admins have left, in one query for all the duties that seldom have
//! any. A query of its own for each would be most of what a further admin costs the database.

use tokio::sync::Notify;

use crate::base::Millis;
use crate::db::Result;
use crate::db::sql::Row;
use crate::node::Node;
use crate::runs::scheduler::POLL;

/// A query for the earliest time at which a duty has work, with 0 for now, and what wakes the duty.
type Watched = (&'static str, fn(&Node) -> &Notify);

const DUTIES: [Watched; 11] = [
    ("wake_at FROM runs WHERE wake_at >= 0 ORDER BY wake_at", |node| &node.wake_rescue),
    ("held_until FROM pool_claims WHERE held_until = 0", |node| &node.hints.pools),
    ("look_at FROM trigger_queues WHERE look_at >= 0 ORDER BY look_at", |node| {
        &node.hints.triggers
    }),
    ("0 * id FROM flow_steps ORDER BY id", |node| &node.hints.flows),
    ("finished_at FROM backfills WHERE finished_at = 0", |node| &node.hints.backfill),
    ("0 * id FROM alarm_signals ORDER BY id", |node| &node.hints.incidents),
    ("wake_at FROM incidents WHERE wake_at >= 0 ORDER BY wake_at", |node| &node.hints.incidents),
    ("check_at FROM deadlines ORDER BY check_at", |node| &node.hints.deadlines),
    ("0 * id FROM deliveries WHERE state = 'waiting'", |node| &node.hints.alarm),
    ("next_try_at FROM log_copies WHERE next_try_at >= 0 ORDER BY next_try_at", |node| {
        &node.hints.copy_logs
    }),
    ("MIN(next_try_at) FROM log_fetches", |node| &node.hints.fetch_logs),
];

/// Wakes the duties that have work before the next pass may come. Returns how long to sleep.
pub async fn pass(node: &Node) -> Result<Millis> {
    let times = earliest_work(node).await;
    for (position, (_, hint)) in DUTIES.iter().enumerate() {
        // Without an answer each must look for itself, and so also notices that it cannot work.
        let time = times.as_ref().map_or(Some(0), |times| times[position]);
        if time.is_some_and(|time| time <= node.now() + 2 * POLL) {
            hint(node).notify_one();
        }
    }
    times.map(|_| POLL)
}

async fn earliest_work(node: &Node) -> Result<Vec<Option<Millis>>> {
    let each = DUTIES.map(|(query, _)| format!("(SELECT {query} LIMIT 1)")).join(", ");
    let read = |row: &Row| (0..DUTIES.len()).map(|column| row.optional_int(column)).collect();
    let found = node.live_store.read().await?.one(&format!("SELECT {each}"), &[], read).await?;
    Ok(found.unwrap_or_else(|| vec![None; DUTIES.len()]))
}
