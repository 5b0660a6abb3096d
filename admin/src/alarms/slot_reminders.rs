//! Telling people that work waits behind a lost attempt, of which only they can learn more.

use super::channel::Channel;
use super::incident::Event;
use super::outbox::{Delivery, KeptSlot, LostRun, Notice};
use super::transaction::recipients;
use crate::base::Millis;
use crate::base::time::{DAY, MINUTE, timestamp};
use crate::db::Result;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::pools::lost::{LostHolder, TIME_TO_RETURN, Waiters};

/// A slot that comes free by itself has done so by then.
const FIRST_WAIT: Millis = TIME_TO_RETURN + MINUTE;

/// Each further wait is as long as the attempt had been lost at the last message, and at most a day.
pub fn is_due(node: &Node, holder: &LostHolder) -> bool {
    let (now, lost_at, told_at) = (node.now(), holder.lost_at(), holder.told_at);
    if told_at < lost_at {
        return now >= lost_at + FIRST_WAIT;
    }
    let wait = |least: Millis| (told_at - lost_at).min(DAY).max(least);
    node.settings.remind_after.is_some_and(|least| now >= told_at + wait(least))
}

/// To the people of the holder, and to those of the jobs that wait.
pub async fn send(node: &Node, holder: &LostHolder, waiters: &Waiters) -> Result<()> {
    if waiters.jobs.is_empty() {
        return Ok(());
    }
    let (now, mut tx) = (node.now(), node.live_store.begin().await?);
    let (directory, channels) = (node.directory.current(&mut tx).await?, tx.channels().await?);
    let people_of = |job: &Job| {
        let group = directory.get(job.group_id);
        let serves = |channel: &&Channel| group.is_none_or(|group| channel.serves(group));
        Vec::from_iter(recipients(channels.iter().filter(serves), job.spec.alarm.emails.clone()))
    };
    let waiting = node.jobs.current(&mut tx, &waiters.jobs).await?;
    let mut deliveries = Vec::<Delivery>::new();
    let mut jobs = Vec::from_iter([&holder.job].into_iter().chain(waiting.values()));
    jobs.sort_by_key(|job| job.group_id != holder.job.group_id);
    for job in jobs {
        let run = (job.group_id == holder.job.group_id).then(|| LostRun {
            id: holder.claim.run_id,
            job: holder.job.spec.path(),
            executor: holder.attempt.executor().unwrap_or_default().to_owned(),
        });
        let (pools, lost_at) = (Vec::from_iter(waiters.pools.clone()), timestamp(holder.lost_at()));
        let slot = KeptSlot { pools, waiting: waiters.attempts, lost_at, run };
        let notice = Notice { slot: Some(slot), ..Notice::new(Event::SlotKept) };
        for recipient in people_of(job) {
            if deliveries.iter().all(|earlier| earlier.recipient != recipient) {
                deliveries.push(Delivery::new(recipient, notice.clone(), now));
            }
        }
    }
    let told = (holder.told_at, now);
    if !deliveries.is_empty() && tx.note_told_of_claim(holder.attempt.id, told).await? {
        tx.add_deliveries(&deliveries).await?;
        tx.commit().await?;
        node.hints.alarm.notify_one();
    }
    Ok(())
}
