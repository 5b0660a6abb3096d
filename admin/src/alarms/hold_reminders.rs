//! Reminding people of a hold without an end, which would otherwise stop their jobs in silence.

use super::incident::Event;
use super::outbox::{Delivery, HeldSubject, Notice};
use super::transaction::recipients;
use crate::base::Millis;
use crate::base::time::{DAY, timestamp};
use crate::db::versioned::Counted;
use crate::db::{Counter, Result};
use crate::holds::HoldView;
use crate::holds::hold::{Hold, Holds, Target};
use crate::node::Node;

/// Each wait is as long as the hold had lasted at the last reminder, and at most a day.
fn is_due(hold: &Hold, first_wait: Millis, now: Millis) -> bool {
    let wait = (hold.reminded_at - hold.created_at).min(DAY).max(first_wait);
    hold.until.is_none() && now >= hold.reminded_at + wait
}

pub async fn send_those_due(node: &Node, holds: &[HoldView]) -> Result<()> {
    let (now, Some(first_wait)) = (node.now(), node.settings.remind_after) else { return Ok(()) };
    for view in holds.iter().filter(|view| is_due(&view.hold, first_wait, now)) {
        let (hold, mut tx) = (&view.hold, node.live_store.begin().await?);
        tx.advance(Counter::Holds).await?;
        // Another admin may have been quicker.
        if !Holds::load(&mut tx).await?.0.contains(hold) {
            continue;
        }
        tx.save_hold(&Hold { reminded_at: now, ..hold.clone() }).await?;
        let jobs = match hold.target {
            Target::Everything => Vec::new(),
            Target::Group(id) => tx.enabled_jobs_of(id).await?,
            Target::Job(id) => vec![id],
        };
        let jobs = node.jobs.current(&mut tx, &jobs).await?;
        let emails = jobs.values().flat_map(|job| job.spec.alarm.emails.clone()).collect();
        let (directory, mut channels) =
            (node.directory.current(&mut tx).await?, tx.channels().await?);
        let group = view.group.as_ref().and_then(|group| directory.get(group.0));
        channels.retain(|channel| group.is_none_or(|group| channel.serves(group)));
        let notice = Notice {
            hold: Some(HeldSubject {
                id: hold.id,
                name: view.name().map(str::to_owned),
                author: hold.author.clone(),
                since: timestamp(hold.created_at),
            }),
            reason: Some(hold.reason.clone()),
            ..Notice::new(Event::Held)
        };
        let delivery = |recipient| Delivery::new(recipient, notice.clone(), now);
        tx.add_deliveries(&Vec::from_iter(recipients(channels.iter(), emails).map(delivery)))
            .await?;
        tx.commit().await?;
        node.hints.alarm.notify_one();
    }
    Ok(())
}
