//! The hold with which an admin begins on a database that may have been restored.

use crate::access::Actor;
use crate::audit::event::{Action, AuditEvent};
use crate::base::Millis;
use crate::base::time::{HOUR, SECOND};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter, IDS_SKIPPED};
use crate::error::Result;
use crate::holds::hold::{Hold, Holds, Target};
use crate::node::Node;
use crate::texts;

const RUNS_MEASURED: i64 = 100_000;
const LEAST_IDS_A_SECOND: i64 = 10;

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
        // `belfry backup` has skipped the fixed number in its copy.
        let skipped =
            ids_since_the_backup(&mut tx, now).await? + if is_backup { 0 } else { IDS_SKIPPED };
        let past_the_lost = tx.next_run_ids(1).await?[0] + skipped;
        tx.skip_run_ids(past_the_lost, past_the_lost).await?;
    }
    tx.unmark_backup().await?;
    tx.commit().await?;
    tracing::warn!(
        "everything is held, as after a restore; see Holds in the console, or `belfry hold list`"
    );
    Ok(())
}

/// Twice what the database would have used since its last run. It grows with time, so that a second
/// restore of one backup also gets past the ids of the first.
async fn ids_since_the_backup(conn: &mut Conn, now: Millis) -> Result<i64> {
    let [Some((first_id, first_at)), Some((last_id, last_at))] =
        conn.ends_of_latest_runs(RUNS_MEASURED).await?
    else {
        return Ok(0);
    };
    let per_second = 2 * (last_id - first_id) * SECOND / (last_at - first_at).max(HOUR);
    Ok((now - last_at).max(0) * per_second.max(LEAST_IDS_A_SECOND) / SECOND)
}
