//! Handing calls to the executors that fetch them.

use belfry_common::outbound::{Call, MAX_CALLS, Poll};

use super::registry::check_token;
use crate::base::Invalid;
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
