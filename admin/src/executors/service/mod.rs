//! Looking after a group's executors: their load, their rotation, and the token that they use.

pub mod groups;
pub mod outbound;
mod reach;
pub mod registry;
pub mod sweeper;

use std::collections::HashMap;

use self::groups::{lock_directory, not_found, publish_group};
use super::group::{Group, MAX_EXECUTORS, clean_token};
use crate::access::Actor;
use crate::access::accounts::new_secret;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::time::HOUR;
use crate::base::{GroupId, Invalid, Millis};
use crate::db::Tx;
use crate::error::{Error, Result};
use crate::node::Node;
use crate::runs::run::State;
use crate::texts;

const MAX_OVERLAP_HOURS: u32 = 90 * 24;
/// Counting more live runs than this would slow the page that shows the load.
const MAX_COUNTED_RUNS: usize = 10_000;

/// The attempts that one executor holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Load {
    pub running: usize,
    pub queued: usize,
}

#[derive(Debug, Default)]
pub struct Loads {
    by_executor: HashMap<(GroupId, String), Load>,
    /// There were too many live runs to count them all.
    pub is_partial: bool,
}

impl Loads {
    pub fn of(&self, group: GroupId, address: &str) -> Load {
        self.by_executor.get(&(group, address.to_owned())).copied().unwrap_or_default()
    }
}

pub async fn loads(node: &Node, actor: &Actor, groups: &[GroupId]) -> Result<Loads> {
    let seen: Vec<_> = groups.iter().copied().filter(|&group| actor.sees(group)).collect();
    let mut conn = node.store.read().await?;
    let ids = conn.live_run_ids_of_groups(&seen, MAX_COUNTED_RUNS).await?;
    let mut loads = Loads { is_partial: ids.len() == MAX_COUNTED_RUNS, ..Loads::default() };
    for run in conn.runs(&ids).await? {
        for attempt in run.attempts.into_iter().filter(|attempt| !attempt.state.has_ended()) {
            let Some(delivery) = attempt.delivery else { continue };
            let load = loads.by_executor.entry((run.group_id, delivery.executor)).or_default();
            match attempt.state {
                State::Running => load.running += 1,
                _ => load.queued += 1,
            }
        }
    }
    Ok(loads)
}

/// Out of rotation, an executor gets no new runs but those sent to it by name. Its runs go on.
pub async fn set_resting(
    node: &Node,
    actor: &Actor,
    app: &str,
    address: &str,
    resting: bool,
) -> Result<()> {
    let (tx, mut group) = lock_group(node, actor, app).await?;
    actor.require(Need::Operate, group.id, &group.app)?;
    let address = input::trim(address).to_owned();
    let was_resting = group.resting.contains(&address);
    if !was_resting && group.executor(&address).is_none() {
        let cause = texts::not_in_group(quote(&address), &group.app);
        return Err(Invalid::new("address", cause).into());
    }
    if was_resting == resting {
        return Ok(());
    }
    if resting && group.resting.len() >= MAX_EXECUTORS {
        let cause = texts::too_many_out_of_rotation(MAX_EXECUTORS);
        return Err(Invalid::new("address", cause).into());
    }
    let action = if resting { Action::ExecutorOut } else { Action::ExecutorIn };
    let audit_event = AuditEvent::on_group(action, &group).noting(&address);
    group.resting.retain(|other| *other != address);
    group.resting.extend(resting.then_some(address));
    save(node, actor, tx, &group, audit_event).await
}

/// Replaces the labels that an administrator has given to the executor at that address.
pub async fn set_labels(
    node: &Node,
    actor: &Actor,
    app: &str,
    address: &str,
    labels: &[String],
) -> Result<()> {
    actor.require_administrator()?;
    let (labels, address) = (super::labels::cleaned("labels", labels)?, input::trim(address));
    let (tx, mut group) = lock_group(node, actor, app).await?;
    let before = group.labels.remove(address);
    if before.is_none() && group.executor(address).is_none() {
        return Err(Invalid::new("address", texts::not_in_group(quote(address), &group.app)).into());
    } else if group.labels.len() >= MAX_EXECUTORS {
        return Err(Invalid::new("address", texts::too_many_entries(MAX_EXECUTORS)).into());
    }
    let audit_event = AuditEvent::on_group(Action::ExecutorLabels, &group)
        .noting(address)
        .changing("labels", format!("{:?}", before.unwrap_or_default()), format!("{labels:?}"));
    group.labels.extend((!labels.is_empty()).then(|| (address.to_owned(), labels)));
    save(node, actor, tx, &group, audit_event).await
}

/// The present token goes on working for `overlap_hours`. Without `token` one is generated.
pub async fn rotate_token(
    node: &Node,
    actor: &Actor,
    app: &str,
    token: Option<&str>,
    overlap_hours: u32,
) -> Result<()> {
    actor.require_administrator()?;
    input::within("overlap_hours", overlap_hours, 0..=MAX_OVERLAP_HOURS)?;
    let token = token.map_or_else(|| Ok(new_secret()), clean_token)?;
    let (tx, mut group) = lock_group(node, actor, app).await?;
    let now = node.common_now();
    if token == group.token {
        return Err(Invalid::new("token", texts::same_token()).into());
    }
    let behind = group.executors.iter().filter(|executor| group.has_old_token(executor)).count();
    let overlaps = group.former_token.as_ref().is_some_and(|former| now < former.until);
    if overlap_hours > 0 && overlaps && behind > 0 {
        let cause = texts::token_overlap_under_way(behind);
        return Err(Error::Conflict(Invalid::new("overlap_hours", cause)));
    }
    let until = (overlap_hours > 0).then(|| now + Millis::from(overlap_hours) * HOUR);
    group.replace_token(token, until);
    let audit_event = AuditEvent::on_group(Action::GroupTokenChange, &group)
        .noting(until.map_or(texts::no_overlap(), |_| texts::overlap(overlap_hours)));
    save(node, actor, tx, &group, audit_event).await
}

/// The former token stops working now.
pub async fn end_overlap(node: &Node, actor: &Actor, app: &str) -> Result<()> {
    actor.require_administrator()?;
    let (tx, mut group) = lock_group(node, actor, app).await?;
    if group.former_token.is_none() {
        return Ok(());
    }
    group.end_overlap();
    let audit_event =
        AuditEvent::on_group(Action::GroupTokenChange, &group).noting(texts::overlap_ended());
    save(node, actor, tx, &group, audit_event).await
}

async fn lock_group(node: &Node, actor: &Actor, app: &str) -> Result<(Tx, Group)> {
    let mut tx = lock_directory(node).await?;
    let group = tx.group_named(app).await?.filter(|group| actor.sees(group.id));
    Ok((tx, group.ok_or_else(|| not_found(app))?))
}

async fn save(
    node: &Node,
    actor: &Actor,
    mut tx: Tx,
    group: &Group,
    audit_event: AuditEvent,
) -> Result<()> {
    tx.save_group(group).await?;
    actor.record(&mut tx, node.common_now(), audit_event).await?;
    publish_group(node, tx, group.id).await
}
