//! Records what is learned about attempts, in batches, and acknowledges it after the commit.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use belfry_common::mask::Mask;
use futures_util::FutureExt;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::base::duty_health::Duty;
use crate::base::hashing::QuickMap;
use crate::base::{AttemptId, GroupId, JobId, Millis, RunId};
use crate::db::{Result, StoreError};
use crate::jobs::job::Job;
use crate::runs::attempt::{Attempt, Event, Notice};
use crate::runs::dispatch::Inbound;
use crate::runs::masking::unmasked_since;
use crate::runs::scheduler::Scheduler;
use crate::runs::set_aside::{self, Work};
use crate::runs::transaction::{Entry, RunTransaction};
use crate::texts::{self, Text};

pub const DUTY: Duty = Duty::urgent(texts::duty_recording);
/// In attempts. On a database server, a batch of any size waits for the locks of nearly all jobs.
/// So only large batches can work off a backlog.
const BATCH: usize = 4_096;
/// SQLite has one writer at a time, so a large batch would delay all other writes.
const BATCH_ON_SQLITE: usize = 512;
/// While a burst of triggers is leaving, results give way to it for this long, or until there are
/// this many.
const WAIT_FOR_BURST: Duration = Duration::from_millis(500);
const MAX_GATHERED: usize = 16_384;
/// An admin cannot see another's burst, but gets its results in a stream of small batches. It lets
/// the next ones gather.
const SMALL_BATCH: Range<usize> = 8..512;
const WAIT_FOR_OTHERS_BURST: Duration = Duration::from_millis(60);
/// A short run's result follows its acceptance closely, and the two then cost one write. So
/// acceptances are kept until nothing has come for the first time, or for the second at most.
/// The first outlasts the pause of an executor that sends its results every 50 ms.
const QUIET: Duration = Duration::from_millis(100);
const WAIT_FOR_RESULTS: Duration = Duration::from_secs(1);
/// A trigger that left later than this after it was stored is worth a write for that alone.
const PROMPT_DEPARTURE: Millis = 50;
const LOOK_AGAIN: Duration = Duration::from_millis(2);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(250);

/// Runs until `stop`, and then until the inbox is empty.
pub async fn run(
    scheduler: &Scheduler,
    mut inbox: mpsc::Receiver<Inbound>,
    stop: &CancellationToken,
) {
    let mut accepted = Accepted::default();
    loop {
        let first = tokio::select! {
            biased;
            Some(first) = inbox.recv() => Some(first),
            () = tokio::time::sleep(QUIET), if !accepted.0.is_empty() => None,
            () = stop.cancelled(), if accepted.0.is_empty() => return,
        };
        let gathered = gather(scheduler, first, &mut inbox, &mut accepted).await;
        let results = gathered.iter().map(count_results).sum();
        for batch in into_batches(gathered, batch_size(scheduler)) {
            record_and_acknowledge(scheduler, batch, stop).await;
        }
        if scheduler.stands_by.load(Ordering::Relaxed) && SMALL_BATCH.contains(&results) {
            tokio::time::sleep(WAIT_FOR_OTHERS_BURST).await;
        }
    }
}

fn batch_size(scheduler: &Scheduler) -> usize {
    if scheduler.live_store.file().is_some() { BATCH_ON_SQLITE } else { BATCH }
}

/// Keeps the order, and each inbound whole, as it is acknowledged whole.
fn into_batches(gathered: Vec<Inbound>, size: usize) -> Vec<Vec<Inbound>> {
    let (mut batches, mut batch, mut count) = (Vec::new(), Vec::new(), 0);
    for inbound in gathered {
        count += count_results(&inbound);
        batch.push(inbound);
        if count >= size {
            batches.push(std::mem::take(&mut batch));
            count = 0;
        }
    }
    // A short rest is not worth a commit of its own.
    match batches.last_mut() {
        Some(last) if count < size / 2 => last.extend(batch),
        _ => batches.push(batch),
    }
    batches
}

fn count_results(inbound: &Inbound) -> usize {
    inbound.notices.iter().filter(|notice| notice.event != Event::Accepted).count()
}

async fn record_and_acknowledge(
    scheduler: &Scheduler,
    batch: Vec<Inbound>,
    stop: &CancellationToken,
) {
    match record_until_stored(scheduler, &batch, stop).await {
        Ok(unrecorded) => {
            let is_whole = |inbound: &Inbound| {
                !inbound.notices.iter().any(|notice| unrecorded.contains(&notice.attempt_id))
            };
            for stored in batch.into_iter().filter(is_whole).filter_map(|inbound| inbound.stored) {
                let _sender_may_have_left = stored.send(());
            }
        }
        Err(error) => tracing::error!(%error, "results were not recorded, nor acknowledged"),
    }
}

/// Keeps the batch through an outage, because some executors never send a result twice.
async fn record_until_stored(
    scheduler: &Scheduler,
    batch: &[Inbound],
    stop: &CancellationToken,
) -> Result<HashSet<AttemptId>> {
    scheduler.duty_health.begin(DUTY, scheduler.now());
    loop {
        match set_aside::guarded(record(scheduler, batch)).await {
            Err(StoreError::Database(error)) if !stop.is_cancelled() => {
                scheduler.duty_health.fail(DUTY, Text::plain(error.to_string()));
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
            outcome => {
                scheduler.duty_health.succeed(DUTY);
                return outcome;
            }
        }
    }
}

/// Acceptances that are not stored yet, each with when it came. Nobody has been told of them, and
/// one that a crash loses leaves its attempt in doubt, as a reply that never came does.
#[derive(Default)]
struct Accepted(QuickMap<AttemptId, (Notice, Instant)>);

impl Accepted {
    /// Keeps the inbound's acceptances, and puts a kept one before any other news of its attempt.
    fn sift(&mut self, inbound: Inbound, batch: &mut Vec<Inbound>) {
        if inbound.notices.is_empty() {
            // Its sender waits for everything before it, and it may end up in an early batch.
            batch.push(self.take_older_than(Duration::ZERO));
        }
        let (mut earlier, mut news, now) = (Vec::new(), Vec::new(), Instant::now());
        for notice in inbound.notices {
            earlier.extend(self.0.remove(&notice.attempt_id).map(|kept| kept.0));
            match notice.event {
                Event::Accepted if inbound.stored.is_none() => {
                    drop(self.0.insert(notice.attempt_id, (notice, now)))
                }
                _ => news.push(notice),
            }
        }
        batch.extend((!earlier.is_empty()).then(|| Inbound::unawaited(earlier)));
        if !news.is_empty() || inbound.stored.is_some() {
            batch.push(Inbound { notices: news, ..inbound });
        }
    }

    fn take_older_than(&mut self, age: Duration) -> Inbound {
        let now = Instant::now();
        let old = self.0.extract_if(|_, (_, since)| now - *since >= age);
        Inbound::unawaited(old.map(|(_, (notice, _))| notice).collect())
    }
}

/// Collects what to record next. `first` is `None` if nothing has come for [`QUIET`].
async fn gather(
    scheduler: &Scheduler,
    first: Option<Inbound>,
    inbox: &mut mpsc::Receiver<Inbound>,
    accepted: &mut Accepted,
) -> Vec<Inbound> {
    let enough = || {
        if scheduler.dispatcher.is_in_burst() { MAX_GATHERED } else { batch_size(scheduler) }
    };
    let deadline = Instant::now() + WAIT_FOR_BURST;
    let (mut batch, mut count, mut wants_all, mut next) = (Vec::new(), 0, first.is_none(), first);
    loop {
        if let Some(inbound) = next {
            wants_all |= inbound.notices.is_empty();
            count += count_results(&inbound);
            accepted.sift(inbound, &mut batch);
        }
        if count >= enough() || Instant::now() >= deadline {
            break;
        }
        next = match inbox.try_recv() {
            Ok(inbound) => Some(inbound),
            Err(_) if wants_all || (count > 0 && !scheduler.dispatcher.is_in_burst()) => break,
            Err(_) if count > 0 => {
                timeout_at(Instant::now() + LOOK_AGAIN, inbox.recv()).await.ok().flatten()
            }
            Err(_) => {
                let next = timeout_at(Instant::now() + QUIET, inbox.recv()).await.ok().flatten();
                wants_all = next.is_none();
                next
            }
        };
    }
    batch.push(accepted.take_older_than(if wants_all { Duration::ZERO } else { WAIT_FOR_RESULTS }));
    batch
}

/// For each attempt, its run and that run's job.
type Places = QuickMap<AttemptId, (RunId, JobId)>;

/// Returns the attempts whose jobs are set aside, which must not be acknowledged.
pub async fn record(scheduler: &Scheduler, batch: &[Inbound]) -> Result<HashSet<AttemptId>> {
    let ids = with_news(scheduler, batch).await?;
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let places = scheduler.live_store.read().await?.locate_attempts(&ids).await?;
    let set_aside = || scheduler.set_aside.jobs(Work::Recording, scheduler.now());
    let mut left_out = set_aside();
    let jobs = places.values().map(|place| place.1).filter(|job| !left_out.contains(job));
    let part = |jobs| record_for(scheduler, batch, &places, jobs).boxed();
    set_aside::isolate(scheduler, Work::Recording, jobs.collect(), part).await?;
    left_out.extend(set_aside());
    Ok(places.iter().filter(|(_, place)| left_out.contains(&place.1)).map(|(&id, _)| id).collect())
}

/// The attempts that the batch has news of. Where executors send their results to another admin,
/// a short run has often succeeded before its acceptance is stored, which then costs no write.
async fn with_news(scheduler: &Scheduler, batch: &[Inbound]) -> Result<Vec<AttemptId>> {
    let is_only_accepted = |notice: &&Notice| {
        let departure = notice.left_at.zip(notice.sent_at).map(|(left, sent)| left - sent);
        notice.event == Event::Accepted && departure.is_some_and(|time| time < PROMPT_DEPARTURE)
    };
    let notices = || batch.iter().flat_map(|inbound| &inbound.notices);
    let id = |notice: &Notice| notice.attempt_id;
    if scheduler.live_store.file().is_some() {
        return Ok(notices().map(id).collect());
    }
    let mut news = HashSet::<_>::from_iter(notices().filter(|one| !is_only_accepted(one)).map(id));
    let accepted = Vec::from_iter(notices().map(id).filter(|id| !news.contains(id)));
    if !accepted.is_empty() {
        let done = scheduler.live_store.read().await?.succeeded_among(&accepted).await?;
        news.extend(accepted.into_iter().filter(|id| done.binary_search(id).is_err()));
    }
    Ok(Vec::from_iter(news))
}

/// One transaction for the notices about `jobs`, and all that follows from them.
async fn record_for(
    scheduler: &Scheduler,
    batch: &[Inbound],
    places: &Places,
    jobs: Vec<JobId>,
) -> Result<()> {
    if jobs.is_empty() {
        return Ok(());
    }
    let own = places.values().filter(|place| jobs.binary_search(&place.1).is_ok());
    let runs: Vec<_> = own.map(|place| place.0).collect();
    let mut transaction = RunTransaction::lock(scheduler, &jobs).await?;
    transaction.load(&runs).await?;
    let (now, directory) = (transaction.now, transaction.directory.clone());
    let heartbeats = heartbeats(&mut transaction, batch, places).await?;
    let masks = masks(&mut transaction).await?;
    for Inbound { notices, sender, .. } in batch {
        for notice in notices {
            let Some(&(run_id, job_id)) = places.get(&notice.attempt_id) else {
                continue;
            };
            let held = transaction
                .locked_job(job_id)
                .and_then(|locked_job| locked_job.run_with_job(run_id));
            let Some((run, job)) = held else { continue };
            let group_id = run.group_id;
            if sender.as_ref().is_some_and(|sender| !sender.speaks_for(group_id, &directory, now)) {
                tracing::warn!(run_id, "ignored a result sent with another group's token");
            } else if let Some(index) = run.attempts.iter().position(|a| a.id == notice.attempt_id)
            {
                let sent_at =
                    run.attempts[index].delivery.as_ref().map(|delivery| delivery.sent_at);
                if matches!(notice.event, Event::Running { .. }) && notice.sent_at == sent_at {
                    run.note_running(index, now);
                }
                let attempt = &mut run.attempts[index];
                warn_of_other_delivery(run_id, attempt, notice);
                let mut event = notice.event.clone();
                if let Some(mask) = masks.get(&(job.id, job.revision))
                    && unmasked_since(job, attempt).is_some()
                {
                    event.mask(mask);
                }
                match &mut event {
                    Event::Finished(report) if report.quirk.is_some() => {
                        attempt.correct_quirk(report, &job.spec);
                    }
                    Event::Silent(_) => {
                        let journal =
                            attempt.delivery.as_ref().and_then(|sent| sent.journal.clone());
                        let last = journal.and_then(|journal| heartbeats.get(&(group_id, journal)));
                        attempt.note_heartbeat(last.copied());
                    }
                    _ => {}
                }
                attempt.note_departure(notice);
                attempt.apply(event, notice.sent_at, now);
            }
        }
    }
    transaction.commit().await
}

/// For each revision with secrets that an executor of the loaded runs does not mask.
async fn masks(
    transaction: &mut RunTransaction<'_>,
) -> Result<QuickMap<(JobId, i64), std::result::Result<Mask, Text>>> {
    let mut spans = QuickMap::<_, (Arc<Job>, Millis, Millis)>::default();
    for Entry { run, job, .. } in transaction.changes() {
        for sent_at in run.attempts.iter().filter_map(|attempt| unmasked_since(job, attempt)) {
            let span =
                spans.entry((job.id, job.revision)).or_insert((job.clone(), sent_at, sent_at));
            (span.1, span.2) = (span.1.min(sent_at), span.2.max(sent_at));
        }
    }
    let mut masks = QuickMap::default();
    for (key, (job, first, last)) in spans {
        masks.insert(key, transaction.tx.mask_for(&job, (first, last)).await?);
    }
    Ok(masks)
}

/// When any admin last heard from each journal, in the groups of the attempts that met silence.
async fn heartbeats(
    transaction: &mut RunTransaction<'_>,
    batch: &[Inbound],
    places: &Places,
) -> Result<QuickMap<(GroupId, String), Millis>> {
    let notices = batch.iter().flat_map(|inbound| &inbound.notices);
    let silent = notices.filter(|notice| matches!(notice.event, Event::Silent(_)));
    let groups: Vec<_> = (silent.filter_map(|notice| places.get(&notice.attempt_id)))
        .filter_map(|&(run, job)| Some(transaction.locked_job(job)?.run(run)?.group_id))
        .collect();
    let mut latest = QuickMap::<_, Millis>::default();
    for group in transaction.tx.groups_by_id(&groups).await? {
        for executor in group.executors {
            if let Some((native, at)) = executor.native.zip(executor.last_seen_at) {
                let known = latest.entry((group.id, native.journal)).or_insert(at);
                *known = at.max(*known);
            }
        }
    }
    Ok(latest)
}

fn warn_of_other_delivery(run_id: RunId, attempt: &Attempt, notice: &Notice) {
    let sent_at = attempt.delivery.as_ref().map(|delivery| delivery.sent_at);
    let date = match &notice.event {
        Event::Finished(report) if attempt.is_later_than(report) => report.triggered_at,
        Event::Finished(_) | Event::Returned(_) => notice.sent_at,
        _ => None,
    };
    if let Some(date) = date
        && Some(date) != sent_at
        && date != attempt.pending.returned_delivery
    {
        tracing::warn!(
            run_id,
            attempt_id = attempt.id,
            date,
            sent_at,
            "ignored a result whose logDateTime is not that of the attempt's delivery"
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_for_everything_is_not_acknowledged_before_a_kept_acceptance() {
        let news = |attempt_id, event| {
            Inbound::unawaited(vec![Notice { attempt_id, sent_at: None, event, left_at: None }])
        };
        let stored = Some(tokio::sync::oneshot::channel().0);
        let (mut accepted, mut gathered) = (Accepted::default(), Vec::new());
        for inbound in [
            news(1, Event::Accepted),
            Inbound { notices: Vec::new(), sender: None, stored },
            news(2, Event::Withdrawn),
            news(3, Event::Withdrawn),
            news(4, Event::Withdrawn),
        ] {
            accepted.sift(inbound, &mut gathered);
        }
        let ids = |batch: &Vec<Inbound>| {
            Vec::from_iter(batch.iter().flat_map(|one| &one.notices).map(|one| one.attempt_id))
        };
        let batches = into_batches(gathered, 2);
        assert_eq!(Vec::from_iter(batches.iter().map(ids)), [vec![1, 2, 3], vec![4]]);
        assert!(batches[0].iter().any(|inbound| inbound.stored.is_some()));
    }
}
