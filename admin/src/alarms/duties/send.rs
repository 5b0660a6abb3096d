//! Empties the outbox. Each recipient is served in a task of its own, so none holds up another.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::task::TaskTracker;

use super::log_tail;
use crate::alarms::channel::{Channel, ChannelKind};
use crate::alarms::outbox::{Delivery, DeliveryState, LEASE, Recipient, SHELF_LIFE};
use crate::alarms::senders::Failure;
use crate::alarms::senders::wording::Wording;
use crate::base::Millis;
use crate::db::{Result, Tx};
use crate::node::Node;
use crate::runs::scheduler::POLL;
use crate::texts::{self, Text};

/// What a mail server is asked to take together.
const MAILS_AT_ONCE: usize = 8;
/// A mail that has taken this long hangs, and leaves its place to the next.
const HANGING_AFTER: Duration = Duration::from_secs(2);
/// Of posts, and as many of mails with those that hang.
const MAX_UNDER_WAY: usize = 256;
const MAX_DIGESTED: usize = 10_000;

/// Each with when its message left.
type UnderWay = Arc<Mutex<HashMap<Recipient, Instant>>>;
/// For a message that arrived only in part, what was left out and why.
type Outcome = std::result::Result<Option<Text>, Failure>;

pub struct Sender {
    tasks: TaskTracker,
    under_way: UnderWay,
}

/// Frees its recipient even if the task panics.
struct Turn(Recipient, UnderWay);

impl Drop for Turn {
    fn drop(&mut self) {
        self.1.lock().remove(&self.0);
    }
}

impl Sender {
    /// A shutdown waits for `tasks`, so that what was sent is not sent again.
    pub fn new(tasks: TaskTracker) -> Self {
        Self { tasks, under_way: Arc::default() }
    }

    /// Starts on every recipient that is ready. Returns how long to sleep.
    pub async fn pass(&self, node: &Arc<Node>) -> Result<Millis> {
        let ready = node.live_store.read().await?.ready_recipients(node.now()).await?;
        let mut under_way = self.under_way.lock();
        let mails = Vec::from_iter(under_way.iter().filter(|(to, _)| to.address.is_some()));
        let fresh = mails.iter().filter(|(_, since)| since.elapsed() < HANGING_AFTER).count();
        let mut room = [
            MAX_UNDER_WAY - (under_way.len() - mails.len()),
            (MAILS_AT_ONCE - fresh).min(MAX_UNDER_WAY - mails.len()),
        ];
        let mut turns = Vec::new();
        for recipient in in_fair_order(ready, &under_way) {
            let room = &mut room[usize::from(recipient.address.is_some())];
            if *room > 0 {
                under_way.insert(recipient.clone(), Instant::now());
                *room -= 1;
                turns.push(Turn(recipient, self.under_way.clone()));
            }
        }
        drop(under_way);
        for turn in turns {
            let node = node.clone();
            self.tasks.spawn(async move {
                let served = serve(&node, &turn.0).await;
                drop(turn);
                match served {
                    Ok(()) => node.hints.alarm.notify_one(),
                    Err(error) => tracing::error!(%error, "an alarm will be tried again"),
                }
            });
        }
        Ok(POLL)
    }
}

/// Those that are not being served, with each channel's first address before any second one.
fn in_fair_order(
    mut ready: Vec<Recipient>,
    under_way: &HashMap<Recipient, Instant>,
) -> Vec<Recipient> {
    ready.retain(|recipient| !under_way.contains_key(recipient));
    let mut counts = HashMap::new();
    let mut rank = |recipient: &Recipient| {
        // The jobs' own addresses have no channel, and those of one domain tend to hang together.
        let own = recipient.address.as_deref().filter(|_| recipient.channel_id.is_none());
        let domain = own.and_then(|address| address.rsplit('@').next()).map(str::to_lowercase);
        *counts.entry((recipient.channel_id, domain)).and_modify(|count| *count += 1).or_insert(0)
    };
    under_way.keys().for_each(|recipient| _ = rank(recipient));
    ready.sort_by_cached_key(rank);
    ready
}

async fn serve(node: &Node, recipient: &Recipient) -> Result<()> {
    let mut tx = node.live_store.begin().await?;
    let mut pace = tx.lock_recipient(recipient).await?;
    let now = node.now();
    if pace.not_before() > now {
        return Ok(());
    }
    let channel =
        tx.channels().await?.into_iter().find(|channel| Some(channel.id) == recipient.channel_id);
    let is_listed =
        channel.as_ref().is_some_and(|channel| Recipient::all_of(channel).contains(recipient));
    if recipient.channel_id.is_some() && !is_listed {
        tx.forget_recipient(recipient).await?;
        return tx.commit().await;
    }
    let mut batch = tx.waiting_for(recipient, MAX_DIGESTED).await?;
    batch.truncate(pace.batch(batch.len()));
    if batch.is_empty() {
        return Ok(());
    }
    pace.leased_until = now + LEASE;
    tx.save_pace(recipient, &pace).await?;
    tx.commit().await?;

    let outcome = transmit(node, channel.as_ref(), &batch).await;
    let mut tx = node.live_store.begin().await?;
    settle(&mut tx, recipient, &batch, &outcome, node.now()).await?;
    tx.commit().await
}

/// Sends one message, or a digest of several, to their one recipient.
pub async fn transmit(node: &Node, channel: Option<&Channel>, batch: &[Delivery]) -> Outcome {
    let settings = &node.settings;
    let language =
        channel.and_then(|channel| channel.spec.language).unwrap_or(settings.alarm_language);
    let wording = Wording::new(language, &settings.public_url, &settings.default_zone);
    let (recipient, message) = match batch {
        [] => return Ok(None),
        [one] => (&one.recipient, wording.single(one, log_tail::of(node, &one.notice).await)),
        [first, ..] => (&first.recipient, wording.digest(batch)),
    };
    let url = channel.and_then(|channel| Some((&channel.spec, channel.spec.url.as_ref()?)));
    let unreadable = channel.and_then(|channel| channel.unreadable.as_ref());
    let outcome = match (url, &recipient.address, &settings.mailer) {
        (Some((spec, url)), ..) => {
            let secret = spec.secret.as_ref().map(|secret| secret.0.as_str());
            let post = async |message| {
                node.poster.post(spec.kind, &url.0, secret, &message, node.now()).await
            };
            match post(message.clone()).await {
                // Every later digest would hold the same words, and be refused for them.
                Err(refusal) if refusal.is_about_text => {
                    let remark = texts::only_link_sent(&refusal.cause);
                    post(wording.bare(message)).await.map(|()| Some(remark)).map_err(|_| refusal)
                }
                outcome => outcome.map(|()| None),
            }
        }
        (None, Some(address), Some(mailer)) => mailer.send(address, &message).await.map(|()| None),
        _ => Err(Failure::passing(
            unreadable
                .map_or_else(texts::no_mail_server, |url| texts::channel_unreadable(&url.cause)),
        )),
    };
    node.metrics.alarm_tried(
        channel.map_or(ChannelKind::Mail, |channel| channel.spec.kind),
        outcome.is_ok(),
    );
    if let Err(Failure { cause, .. }) = &outcome {
        let channel = channel.map(|channel| channel.spec.name.as_str());
        tracing::warn!(
            channel,
            address = recipient.address,
            cause = cause.english(),
            "an alarm could not be sent"
        );
    }
    outcome
}

async fn settle(
    tx: &mut Tx,
    recipient: &Recipient,
    batch: &[Delivery],
    outcome: &Outcome,
    now: Millis,
) -> Result<()> {
    let mut pace = tx.lock_recipient(recipient).await?;
    pace.leased_until = 0;
    match outcome {
        Ok(_) => pace.succeed(batch.len() > 1, now),
        Err(failure) => pace.fail(&failure.cause, failure.is_lasting, failure.retry_after, now),
    }
    tx.save_pace(recipient, &pace).await?;
    let latest: HashMap<_, _> = batch.iter().map(|one| (one.notice.subject(), one.id)).collect();
    let mut fates = HashMap::<_, Vec<_>>::new();
    for delivery in batch {
        let fate = match outcome {
            Ok(_) if batch.len() > 1 => DeliveryState::Digested,
            Ok(_) => DeliveryState::Sent,
            // This bounds a backlog by the number of incidents.
            Err(_) if latest[&delivery.notice.subject()] != delivery.id => {
                DeliveryState::Superseded
            }
            Err(_) if now - delivery.created_at >= SHELF_LIFE => DeliveryState::Dropped,
            Err(_) => DeliveryState::Waiting,
        };
        fates.entry(fate).or_default().push(delivery.id);
    }
    let problem = outcome.as_ref().map_or(pace.problem.as_ref(), Option::as_ref);
    for (fate, ids) in fates {
        tx.note_try(&ids, fate, problem, now).await?;
    }
    Ok(())
}
