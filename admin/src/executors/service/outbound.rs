//! Handing calls to the executors that fetch them.

use std::collections::HashMap;

use belfry_common::outbound::{Call, MAX_CALLS, Poll};
use parking_lot::Mutex;

use super::registry::check_token;
use crate::base::{GroupId, Invalid, Millis};
use crate::db::Store;
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

/// Waits for calls. The executor need not be in its group, as one that drains has left.
pub async fn poll(node: &Node, token: &str, poll: &Poll) -> Result<Vec<Call>> {
    if poll.in_hand.len() > MAX_CALLS {
        return Err(Invalid::new("inHand", texts::too_many_entries(MAX_CALLS)).into());
    }
    let check = || check_token(node, node.directory.last_known().named(&poll.app), token);
    check()?;
    let calls =
        node.mailboxes.poll(poll).await.ok_or(Error::Unavailable(texts::admin_is_stopping()))?;
    // The token may have been withdrawn during the wait.
    check().map(|_| calls)
}

/// Outbound executors may be thousands, so their heartbeats are stored together.
#[derive(Default)]
pub struct Heartbeats(Mutex<HashMap<GroupId, HashMap<String, Millis>>>);

impl Heartbeats {
    pub(super) fn note(&self, group: GroupId, address: &str, now: Millis) {
        self.0.lock().entry(group).or_default().insert(address.to_owned(), now);
    }

    /// Each gets the time of its group's earliest, so that none is dated later than it came.
    pub(super) async fn store(&self, store: &Store) -> crate::db::Result<()> {
        let heard = std::mem::take(&mut *self.0.lock());
        for (group, times) in heard {
            let addresses = Vec::from_iter(times.keys().map(String::as_str));
            let mut tx = store.begin().await?;
            tx.touch_executors(group, &addresses, times.values().copied().min().unwrap_or(0))
                .await?;
            tx.commit().await?;
        }
        Ok(())
    }
}
