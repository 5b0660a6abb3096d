//! Removes registered executors that have moved or fallen silent, asks hand-entered ones what they
//! are, and forgets tokens whose overlap has ended.

use std::collections::HashSet;

use futures_util::StreamExt;

use crate::base::Millis;
use crate::base::time::SECOND;
use crate::db::{Counter, Result};
use crate::executors::group::{Executor, Group};
use crate::node::Node;
use crate::runs::dispatch::Target;

pub const SILENCE_LIMIT: Millis = 90 * SECOND;
const INTERVAL: Millis = 5 * SECOND;
/// After a longer gap between passes, this admin or its database was not listening.
const LONGEST_GAP: Millis = 30 * SECOND;
const PROBES_AT_ONCE: usize = 256;

#[derive(Default)]
pub struct RegistrySweeper {
    listening_since: Millis,
    last_pass_at: Option<Millis>,
}

impl RegistrySweeper {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        node.heartbeats.store(&node.live_store).await?;
        let mut conn = node.live_store.read().await?;
        node.directory.current(&mut conn).await?;
        let now = node.read_clock(&mut conn).await?.trusted()?;
        let groups = conn.groups().await?;
        drop(conn);
        if self
            .last_pass_at
            .replace(now)
            .is_none_or(|last| !(0..=LONGEST_GAP).contains(&(now - last)))
        {
            self.listening_since = now;
        }
        let listed =
            || groups.iter().flat_map(|group| group.executors.iter().map(move |e| (group, e)));
        let (hand_entered, registered): (Vec<_>, Vec<_>) =
            listed().partition(|(group, _)| group.hand_entered);
        remove_moved(node, &registered).await?;
        if now - self.listening_since >= SILENCE_LIMIT {
            remove_silent(node, &registered, now - SILENCE_LIMIT).await?;
        }
        if groups.iter().any(|group| has_outlived_overlap(group, now)) {
            forget_former_tokens(node, now).await?;
        }
        identify(node, &hand_entered).await?;
        super::reach::check(node, &registered).await?;
        recheck_unresponsive(node, &registered).await;
        let addresses: HashSet<_> =
            listed().map(|(_, executor)| executor.address.as_str()).collect();
        node.dispatcher.forget_queues(|address| addresses.contains(address));
        Ok(INTERVAL)
    }
}

async fn remove_silent(
    node: &Node,
    executors: &[(&Group, &Executor)],
    cutoff: Millis,
) -> Result<()> {
    for (group, executor) in executors.iter().filter(|(_, e)| e.last_seen_at <= Some(cutoff)) {
        if remove(node, group, executor).await? {
            tracing::warn!(
                group = group.app,
                executor = executor.address,
                "removed a silent executor"
            );
        }
    }
    Ok(())
}

/// The former address is asked first, as two executors with copies of one folder are both alive.
async fn remove_moved(node: &Node, executors: &[(&Group, &Executor)]) -> Result<()> {
    let mut probes = Vec::new();
    for &(group, executor) in executors.iter().filter(|(group, one)| group.seems_moved(one)) {
        let target = Target::of_executor(group, executor, node.shared_token.as_deref());
        probes.push(async move { (group, executor, node.dispatcher.identify(&target).await) });
    }
    let mut answers = futures_util::stream::iter(probes).buffer_unordered(PROBES_AT_ONCE);
    while let Some((group, executor, answer)) = answers.next().await {
        if answer.is_none() && remove(node, group, executor).await? {
            tracing::info!(
                group = group.app,
                executor = executor.address,
                "an executor has moved from this address"
            );
        }
    }
    Ok(())
}

/// False if it has been heard from since it was read.
async fn remove(node: &Node, group: &Group, executor: &Executor) -> Result<bool> {
    let mut tx = node.live_store.begin().await?;
    let version = tx.advance(Counter::Directory).await?;
    let last_seen_at = executor.last_seen_at.unwrap_or_default();
    if !tx.remove_executor(group.id, &executor.address, (last_seen_at, node.now())).await? {
        return Ok(false);
    }
    tx.note_only_change(version, group.id).await?;
    tx.commit().await.map(|()| true)
}

fn has_outlived_overlap(group: &Group, now: Millis) -> bool {
    group.former_token.as_ref().is_some_and(|former| former.until <= now)
}

async fn forget_former_tokens(node: &Node, now: Millis) -> Result<()> {
    let mut tx = node.live_store.begin().await?;
    tx.advance(Counter::Directory).await?;
    for group in tx.groups().await?.iter_mut().filter(|group| has_outlived_overlap(group, now)) {
        group.end_overlap();
        tx.save_group(group).await?;
    }
    tx.commit().await
}

async fn identify(node: &Node, executors: &[(&Group, &Executor)]) -> Result<()> {
    let mut probes = Vec::new();
    for &(group, listed) in executors {
        probes.push(async move { (group.id, listed, as_it_answers(node, group, listed).await) });
    }
    let mut answers = futures_util::stream::iter(probes).buffer_unordered(PROBES_AT_ONCE);
    while let Some((group_id, listed, answer)) = answers.next().await {
        let Some(found) = answer else { continue };
        let (now, changed) = (node.now(), found != *listed);
        let mut tx = node.live_store.begin().await?;
        if changed {
            let version = tx.advance(Counter::Directory).await?;
            tx.note_only_change(version, group_id).await?;
        }
        if tx.touch_executor(group_id, &found.address, now).await? && changed {
            tx.save_executor(group_id, &Executor { last_seen_at: Some(now), ..found }, 0).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

/// A hand-entered executor never says which token it has, so during an overlap both are tried.
async fn as_it_answers(node: &Node, group: &Group, listed: &Executor) -> Option<Executor> {
    let former = group.former_token.as_ref().map(|_| group.token_number - 1);
    for token_number in [group.token_number].into_iter().chain(former) {
        let executor = Executor { token_number, ..listed.clone() };
        let target = Target::of_executor(group, &executor, None).with_one_token();
        if let Some(native) = node.dispatcher.identify(&target).await {
            return Some(Executor { native, ..executor });
        }
    }
    None
}

/// Routing avoids these, so only a probe can find that they answer again.
async fn recheck_unresponsive(node: &Node, executors: &[(&Group, &Executor)]) {
    let shared_token = node.settings.shared_token.as_deref();
    let targets: Vec<_> = (executors.iter())
        .filter(|(_, executor)| {
            node.dispatcher.is_unresponsive(&executor.address)
                && executor.why_unreachable().is_none()
        })
        .map(|(group, executor)| Target::of_executor(group, executor, shared_token))
        .collect();
    futures_util::future::join_all(targets.iter().map(|target| node.dispatcher.beat(target))).await;
}
