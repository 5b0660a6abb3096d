//! Finds out whether the admins can connect to an executor that has registered, before a run does.

use belfry_common::client::CallError;
use belfry_common::outbound::is_outbound;
use futures_util::StreamExt;

use crate::db::{Counter, Result};
use crate::executors::group::{Executor, Group, Reach};
use crate::executors::transport::Target;
use crate::node::Node;
use crate::texts::{self, ToText};

const PROBES_AT_ONCE: usize = 256;

/// Asks those that are new, and those that could not be reached before.
pub async fn check(node: &Node, registered: &[(&Group, &Executor)]) -> Result<()> {
    let mut probes = Vec::new();
    for &(group, executor) in registered {
        if executor.reach != Reach::Reached && !is_outbound(&executor.address) {
            let target = Target::of_executor(group, executor, node.shared_token.as_deref());
            probes.push(async move { (group, executor, node.dispatcher.beat(&target).await) });
        }
    }
    let mut answers = futures_util::stream::iter(probes).buffer_unordered(PROBES_AT_ONCE);
    while let Some((group, executor, answer)) = answers.next().await {
        let was_unreachable = executor.why_unreachable().is_some();
        let reach = match answer {
            Ok(_) => Reach::Reached,
            Err(CallError::Shortage(_)) => continue,
            Err(_) if was_unreachable => continue,
            Err(error) if executor.native.is_some() => {
                Reach::Failed(texts::executor_unreachable(error.to_text()))
            }
            Err(error) => Reach::Failed(texts::stock_executor_unreachable(error.to_text())),
        };
        let mut tx = node.live_store.begin().await?;
        if was_unreachable || reach != Reach::Reached {
            let version = tx.advance(Counter::Directory).await?;
            tx.note_only_change(version, group.id).await?;
        }
        tx.save_reach(group.id, &executor.address, &reach).await?;
        tx.commit().await?;
        if let Reach::Failed(advice) = reach {
            tracing::warn!(group = group.app, executor = executor.address, "{}", advice.english());
        }
    }
    Ok(())
}
