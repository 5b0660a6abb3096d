//! The hold with which an admin begins on a database that may have been restored.

use crate::access::Actor;
use crate::audit::event::{Action, AuditEvent};
use crate::db::versioned::Counted;
use crate::db::{Counter, IDS_SKIPPED};
use crate::error::Result;
use crate::holds::hold::{Hold, Holds, Target};
use crate::node::Node;
use crate::texts;

/// Holds everything if that `is_wanted`, or if the database is a copy from `belfry backup`.
pub async fn hold_after_restore(node: &Node, is_wanted: bool) -> Result<()> {
    let is_backup = node.store.read().await?.is_fresh_backup().await?;
    if !is_wanted && !is_backup {
        return Ok(());
    }
    let mut tx = node.store.begin().await?;
    let (id, now) = (tx.advance(Counter::Holds).await?, node.now());
    if !Holds::load(&mut tx).await?.0.iter().any(|hold| hold.is_after_restore) {
        let actor = Actor::local("Belfry");
        let hold = Hold {
            id,
            target: Target::Everything,
            reason: texts::hold_after_restore(),
            author: actor.name().to_owned(),
            created_at: now,
            until: None,
            is_after_restore: true,
            reminded_at: now,
        };
        tx.save_hold(&hold).await?;
        actor
            .record(&mut tx, now, AuditEvent::new(Action::HoldBegin, "*").noting(&hold.reason))
            .await?;
        // `belfry backup` has seen to that in its copy.
        if !is_backup {
            let past_the_lost = tx.next_run_ids(1).await?[0] + IDS_SKIPPED;
            tx.skip_run_ids(past_the_lost, past_the_lost).await?;
        }
    }
    tx.unmark_backup().await?;
    tx.commit().await?;
    tracing::warn!(
        "everything is held, as after a restore; see Holds in the console, or `belfry hold list`"
    );
    Ok(())
}
