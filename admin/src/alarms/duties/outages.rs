//! Finds out whether a group has any executor left, also while none of its jobs is due.

use std::collections::HashMap;

use belfry_common::client::CallError;
use futures_util::{StreamExt, future, stream};

use crate::alarms::incident::{Ending, IncidentEvent, Kind, Signal, Subject, Trouble};
use crate::base::time::{MINUTE, SECOND};
use crate::base::{GroupId, Millis, input};
use crate::db::Result;
use crate::executors::group::{Executor, Group};
use crate::node::Node;
use crate::runs::dispatch::Target;
use crate::texts::{self, Text, ToText};

const INTERVAL: Millis = 5 * SECOND;
/// An executor that has missed a heartbeat is asked.
const SUSPECT_AFTER: Millis = 40 * SECOND;
/// So that a deploy which stops all executors and starts them again wakes nobody.
pub const WAIT_LIMIT: Millis = MINUTE;
const PROBES_AT_ONCE: usize = 256;

/// Why none of the group's executors can be used, or `None` if one answers.
pub async fn probe(node: &Node, group: &Group) -> Option<Text> {
    let mut executors: Vec<_> = group.in_rotation().collect();
    executors.sort_by_key(|executor| node.dispatcher.is_unresponsive(&executor.address));
    let Some((likeliest, others)) = executors.split_first() else { return Some(group.why_empty()) };
    let cause = ask(node, group, likeliest).await?;
    let questions: Vec<_> = others.iter().map(|executor| ask(node, group, executor)).collect();
    let answers = stream::iter(questions).buffer_unordered(PROBES_AT_ONCE);
    let (app, count, address) = (&group.app, executors.len(), &likeliest.address);
    (answers.all(|cause| future::ready(cause.is_some())).await)
        .then(|| texts::no_executor_answers(app, count, address, &cause))
}

/// Why it cannot be used, if it cannot.
async fn ask(node: &Node, group: &Group, executor: &Executor) -> Option<Text> {
    let target = Target::of_executor(group, executor, node.settings.shared_token.as_deref());
    let cause = match node.dispatcher.beat(&target).await {
        // Some third parties' executors do not have the route.
        Ok(Ok(())) | Err(CallError::Status(404) | CallError::Unreadable(_)) => return None,
        // The admin could not ask, which says nothing about the executor.
        Err(CallError::Shortage(_)) => return None,
        Ok(Err(refusal)) => Text::plain(refusal),
        Err(error) => error.to_text(),
    };
    Some(cause.map_plain(&|said| input::shorten(&input::message(said), 300)))
}

#[derive(Default)]
pub struct OutageMonitor {
    /// Since when this admin has found each of these groups without executors.
    empty_since: HashMap<GroupId, Millis>,
}

impl OutageMonitor {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        // An error leaves it empty: silence counts only while an admin could have heard.
        let empty_before = std::mem::take(&mut self.empty_since);
        let mut conn = node.live_store.read().await?;
        let (now, groups) = (node.now(), conn.groups().await?);
        let outages = conn.open_outages().await?.into_iter();
        let mut is_down: HashMap<_, _> =
            outages.map(|outage| (outage.group_id, outage.calm.is_none())).collect();
        let (mut suspects, holds) = (Vec::new(), node.holds.current(&mut conn).await?);
        for group in &groups {
            let is_heard = group.in_rotation().any(|e| e.last_seen_at > Some(now - SUSPECT_AFTER));
            let is_down = is_down.remove(&group.id) == Some(true);
            // Executors are often stopped for the maintenance that their group is held for.
            let is_held = holds.stop_all_of(group.id, now);
            if is_down || !is_heard && !is_held && conn.has_enabled_job(group.id).await? {
                suspects.push(async move { (group.id, is_down, probe(node, group).await) });
            }
        }
        drop(conn);
        let mut changes: Vec<_> =
            is_down.into_keys().map(|gone| (gone, IncidentEvent::Deleted)).collect();
        for (id, is_down, finding) in future::join_all(suspects).await {
            match finding {
                None if is_down => {
                    changes.push((id, IncidentEvent::Recovery(Ending::ExecutorsBack)))
                }
                Some(cause) if !is_down => {
                    let since = empty_before.get(&id).map_or(now, |&since| since.min(now));
                    self.empty_since.insert(id, since);
                    if now - since >= WAIT_LIMIT {
                        changes.push((
                            id,
                            IncidentEvent::Trouble(Trouble::new(Kind::NoExecutors, cause, since)),
                        ));
                    }
                }
                _ => {}
            }
        }
        if !changes.is_empty() {
            let signal = |(id, change)| Signal { subject: Subject::Group(id), change };
            let mut tx = node.live_store.begin().await?;
            tx.add_signals(&changes.into_iter().map(signal).collect::<Vec<_>>()).await?;
            tx.commit().await?;
        }
        Ok(INTERVAL)
    }
}
