//! Alarm channels, which only administrators see and change.

use std::collections::HashMap;

use futures_util::future::join_all;

use super::DeliveriesOf;
use super::channel::{Channel, ChannelKind, ChannelSpec, MAX_CHANNELS};
use super::duties::send::transmit;
use super::incident::Event;
use super::outbox::{Delivery, DeliveryState, Notice, Recipient};
use super::senders::webhook;
use crate::access::Actor;
use crate::audit::event::{Action, AuditEvent};
use crate::base::Secret;
use crate::base::input::{name_key, quote};
use crate::base::version::Version;
use crate::base::{ChannelId, Invalid, Millis};
use crate::db::{Counter, Page, Tx};
use crate::error::{Error, Result, check_page_size};
use crate::executors::groups::{lock_directory, publish};
use crate::jobs::job::Job;
use crate::node::Node;
use crate::texts::{self, Text};

#[derive(Debug, Clone)]
pub struct ChannelView {
    pub id: ChannelId,
    /// Without its URL and secret.
    pub spec: ChannelSpec,
    pub version: String,
    pub host: Option<String>,
    pub has_secret: bool,
    /// The groups that name it.
    pub groups: Vec<String>,
    pub waiting: i64,
    pub breaks: Vec<Break>,
    pub warning: Option<Text>,
}

impl ChannelView {
    /// The host, or the mail addresses.
    pub fn place(&self) -> String {
        self.host.clone().unwrap_or_else(|| self.spec.emails.join(", "))
    }
}

/// A recipient whose last try failed.
#[derive(Debug, Clone)]
pub struct Break {
    pub recipient: Recipient,
    pub since: Millis,
    pub problem: Text,
    pub waiting: i64,
    pub next_try_at: Option<Millis>,
}

#[derive(Debug, Clone)]
pub struct DeliveryView {
    pub delivery: Delivery,
    /// `None` for a job's own address, and for a channel that is gone.
    pub channel: Option<String>,
}

/// By name.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<ChannelView>> {
    let breaks = breaks(node, actor).await?;
    let mut conn = node.store.read().await?;
    let (directory, waiting) =
        (node.directory.current(&mut conn).await?, conn.waiting_counts().await?);
    let view = |Channel { id, spec, unreadable }| {
        let is_own = |recipient: &Recipient| recipient.channel_id == Some(id);
        let groups = directory.groups().filter(|group| group.channel_ids.contains(&id));
        let mut groups: Vec<_> = groups.map(|group| group.app.clone()).collect();
        groups.sort();
        ChannelView {
            id,
            version: spec.version(),
            host: spec.host(),
            has_secret: spec.secret.is_some(),
            groups,
            waiting: waiting.iter().filter(|(to, _)| is_own(to)).map(|(_, count)| count).sum(),
            breaks: breaks.iter().filter(|one| is_own(&one.recipient)).cloned().collect(),
            warning: (spec.kind == ChannelKind::Mail && node.settings.mailer.is_none())
                .then(texts::no_mail_server)
                .or(unreadable.map(|url| texts::channel_unreadable(url.cause))),
            spec: ChannelSpec { url: None, secret: None, ..spec },
        }
    };
    Ok(conn.channels().await?.into_iter().map(view).collect())
}

/// Of channels, and of the jobs' own addresses for which something waits. The oldest first.
pub async fn breaks(node: &Node, actor: &Actor) -> Result<Vec<Break>> {
    actor.require_administrator()?;
    let mut conn = node.store.read().await?;
    let waiting: HashMap<_, _> = conn.waiting_counts().await?.into_iter().collect();
    let broken = conn.broken_recipients().await?.into_iter().filter_map(|(recipient, pace)| {
        let waiting = waiting.get(&recipient).copied().unwrap_or(0);
        let next_try_at = (waiting > 0).then(|| pace.not_before());
        Some(Break {
            recipient,
            since: pace.broken_since?,
            problem: pace.problem?,
            waiting,
            next_try_at,
        })
    });
    Ok(broken.filter(|one| one.recipient.channel_id.is_some() || one.waiting > 0).collect())
}

pub async fn get(node: &Node, actor: &Actor, id: ChannelId) -> Result<ChannelView> {
    list(node, actor).await?.into_iter().find(|view| view.id == id).ok_or_else(|| not_found(id))
}

/// The names of those that get the job's alarms. Whoever sees the job may know them.
pub async fn serving(node: &Node, job: &Job) -> Result<Vec<String>> {
    let mut conn = node.store.read().await?;
    let directory = node.directory.current(&mut conn).await?;
    let serves =
        |channel: &Channel| directory.get(job.group_id).is_some_and(|group| channel.serves(group));
    Ok(conn.channels().await?.into_iter().filter(serves).map(|channel| channel.spec.name).collect())
}

/// Creates one, or with `id` replaces one. A webhook without a secret gets a new one, which is
/// returned this once.
pub async fn save(
    node: &Node,
    actor: &Actor,
    id: Option<ChannelId>,
    spec: ChannelSpec,
) -> Result<(ChannelView, Option<Secret>)> {
    actor.require_administrator()?;
    let mut tx = lock_directory(node).await?;
    let channels = tx.channels().await?;
    let old = id.map(|id| find(&channels, id)).transpose()?;
    old.map_or(Ok(()), |old| actor.require_expected(&old.spec))?;
    let mut spec = checked(&channels, old, spec)?;
    let needs_secret = spec.kind == ChannelKind::Webhook && spec.secret.is_none();
    let generated = needs_secret.then(|| Secret(webhook::new_secret()));
    spec.secret = spec.secret.or(generated.clone());
    let id = match id {
        Some(id) => id,
        None => tx.advance(Counter::ChannelId).await?,
    };
    store(node, actor, &mut tx, old, &Channel { id, spec, unreadable: None }).await?;
    publish(node, tx).await?;
    node.hints.alarm.notify_one();
    Ok((get(node, actor, id).await?, generated))
}

/// The clean form of what is to replace `old`, or to be added to `channels`.
pub(crate) fn checked(
    channels: &[Channel],
    old: Option<&Channel>,
    spec: ChannelSpec,
) -> Result<ChannelSpec> {
    let spec = spec.cleaned(old.map(|old| &old.spec))?;
    let namesake = |other: &&Channel| {
        old.is_none_or(|old| old.id != other.id)
            && name_key(&other.spec.name) == name_key(&spec.name)
    };
    if let Some(other) = channels.iter().find(namesake) {
        let cause = texts::channel_exists(quote(&other.spec.name));
        return Err(Error::Conflict(Invalid::new("name", cause)));
    }
    if old.is_none() && channels.len() >= MAX_CHANNELS {
        return Err(Invalid::new("name", texts::channels_at_limit(MAX_CHANNELS)).into());
    }
    if let Some(secret) = spec.secret.as_ref().filter(|_| spec.kind == ChannelKind::Webhook) {
        webhook::check_secret(&secret.0).map_err(|cause| Invalid::new("secret", cause))?;
    }
    Ok(spec)
}

/// The caller has locked the directory.
pub(crate) async fn store(
    node: &Node,
    actor: &Actor,
    tx: &mut Tx,
    old: Option<&Channel>,
    channel: &Channel,
) -> Result<()> {
    tx.save_channel(channel).await?;
    if let Some(old) = old {
        review_recipients(tx, old, &Recipient::all_of(channel)).await?;
    }
    let audit_event = audit_event(old.map(|old| &old.spec), &channel.spec);
    if !audit_event.detail.is_empty() {
        actor.record(tx, node.common_now(), audit_event).await?;
    }
    Ok(())
}

/// Takes it from its groups, and drops what waits for it.
pub async fn delete(node: &Node, actor: &Actor, id: ChannelId) -> Result<()> {
    actor.require_administrator()?;
    let mut tx = lock_directory(node).await?;
    let groups = tx.groups().await?;
    let channels = tx.channels().await?;
    let channel = find(&channels, id)?;
    actor.require_expected(&channel.spec)?;
    for mut group in groups.into_iter().filter(|group| group.channel_ids.contains(&id)) {
        group.channel_ids.retain(|&other| other != id);
        tx.save_group(&group).await?;
    }
    review_recipients(&mut tx, channel, &[]).await?;
    tx.delete_channel(id).await?;
    actor
        .record(
            &mut tx,
            node.common_now(),
            AuditEvent::new(Action::ChannelDelete, &channel.spec.name),
        )
        .await?;
    publish(node, tx).await
}

/// Sends a message at once, past the outbox, and returns how that went for each recipient.
pub async fn test(node: &Node, actor: &Actor, id: ChannelId) -> Result<Vec<DeliveryView>> {
    actor.require_administrator()?;
    let mut tx = node.store.begin().await?;
    let channel = find(&tx.channels().await?, id)?.clone();
    let notice = Notice::new(Event::Test);
    let mut tests = Vec::new();
    for recipient in Recipient::all_of(&channel) {
        // A service would answer more with a ban, which real alarms would then wait for.
        if tx.lock_recipient(&recipient).await?.is_spent(node.now()) {
            let cause = texts::channel_rate_spent();
            return Err(Error::Conflict(Invalid::new("channel", cause)));
        }
        tests.push(Delivery::new(recipient, notice.clone(), node.now()));
    }
    tx.commit().await?;

    let outcomes = join_all(tests.chunks(1).map(|test| transmit(node, Some(&channel), test))).await;
    let (mut tx, now) = (node.store.begin().await?, node.now());
    for (test, outcome) in tests.iter_mut().zip(outcomes) {
        let mut pace = tx.lock_recipient(&test.recipient).await?;
        test.problem = outcome.err().map(|failure| failure.cause);
        match &test.problem {
            None => pace.succeed(false, now),
            Some(cause) => pace.mark_broken(cause, now),
        }
        tx.save_pace(&test.recipient, &pace).await?;
        test.state =
            if test.problem.is_none() { DeliveryState::Sent } else { DeliveryState::Dropped };
        (test.tries, test.tried_at) = (1, Some(now));
    }
    tx.add_deliveries(&tests).await?;
    tx.commit().await?;
    Ok(tests
        .into_iter()
        .map(|delivery| DeliveryView { delivery, channel: Some(channel.spec.name.clone()) })
        .collect())
}

/// Newest first, from the one before `before`.
pub async fn deliveries(
    node: &Node,
    actor: &Actor,
    id: ChannelId,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<DeliveryView>> {
    actor.require_administrator()?;
    find(&node.store.read().await?.channels().await?, id)?;
    delivery_views(node, DeliveriesOf::Channel(id), before, limit).await
}

pub(crate) async fn delivery_views(
    node: &Node,
    of: DeliveriesOf,
    before: Option<i64>,
    limit: usize,
) -> Result<Page<DeliveryView>> {
    check_page_size(limit)?;
    let mut conn = node.store.read().await?;
    let names: HashMap<_, _> =
        conn.channels().await?.into_iter().map(|one| (one.id, one.spec.name)).collect();
    let Page { items, next } = conn.deliveries(of, before, limit).await?;
    let view = |delivery: Delivery| DeliveryView {
        channel: delivery.recipient.channel_id.and_then(|id| names.get(&id).cloned()),
        delivery,
    };
    Ok(Page { items: items.into_iter().map(view).collect(), next })
}

/// Those of `old` that are `kept` get another try at once, and the others are forgotten.
async fn review_recipients(tx: &mut Tx, old: &Channel, kept: &[Recipient]) -> Result<()> {
    for recipient in Recipient::all_of(old) {
        let mut pace = tx.lock_recipient(&recipient).await?;
        if kept.contains(&recipient) {
            pace.hurry();
            tx.save_pace(&recipient, &pace).await?;
        } else {
            tx.forget_recipient(&recipient).await?;
        }
    }
    Ok(())
}

fn audit_event(old: Option<&ChannelSpec>, new: &ChannelSpec) -> AuditEvent {
    let place = |spec: &ChannelSpec| spec.host().unwrap_or_else(|| spec.emails.join(", "));
    let Some(old) = old else {
        return AuditEvent::new(Action::ChannelCreate, &new.name)
            .noting(texts::about(new.kind, place(new)));
    };
    let language =
        |spec: &ChannelSpec| spec.language.map_or("default", |language| language.as_str());
    let audit_event = AuditEvent::new(Action::ChannelUpdate, &new.name)
        .changing("name", quote(&old.name), quote(&new.name))
        .changing(
            if new.kind == ChannelKind::Mail { "emails" } else { "url" },
            place(old),
            place(new),
        )
        .changing("language", language(old), language(new))
        .changing("all_groups", old.all_groups, new.all_groups);
    let hidden = [("url", old.url != new.url), ("secret", old.secret != new.secret)];
    let changed = hidden.into_iter().filter(|&(_, has_changed)| has_changed);
    changed.fold(audit_event, |audit_event, (field, _)| {
        audit_event.noting(texts::secret_changed(field))
    })
}

fn find(channels: &[Channel], id: ChannelId) -> Result<&Channel> {
    channels.iter().find(|channel| channel.id == id).ok_or_else(|| not_found(id))
}

fn not_found(id: ChannelId) -> Error {
    Error::NotFound(texts::no_such_channel(id))
}
