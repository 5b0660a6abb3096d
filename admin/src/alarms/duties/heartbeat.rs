//! Calls an outside monitor for as long as this admin does its work, so that silence is the alarm.

use crate::base::Millis;
use crate::base::time::{HOUR, SECOND};
use crate::db::Result;
use crate::node::Node;

const RETRY: Millis = 10 * SECOND;

#[derive(Default)]
pub struct Heartbeat {
    is_failing: bool,
}

impl Heartbeat {
    /// Returns how long to sleep.
    pub async fn pass(&mut self, node: &Node) -> Result<Millis> {
        let Some((url, interval)) = &node.settings.heartbeat else { return Ok(HOUR) };
        node.live_store.read().await?.earliest_due_at().await?;
        if !node.troubles().is_empty() {
            return Ok(RETRY.min(*interval));
        }
        let failure = node.poster.ping(&url.0).await.err();
        let was_failing = std::mem::replace(&mut self.is_failing, failure.is_some());
        if let Some(failure) = failure.filter(|_| !was_failing) {
            tracing::warn!(
                cause = failure.cause.english(),
                "the heartbeat does not reach its monitor"
            );
        }
        Ok(if self.is_failing { RETRY.min(*interval) } else { *interval })
    }
}
