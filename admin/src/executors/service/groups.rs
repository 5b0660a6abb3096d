//! Groups.

use std::collections::{BTreeSet, HashMap};

use crate::access::Actor;
use crate::access::accounts::new_secret;
use crate::alarms::channel::{Channel, MAX_CHANNELS};
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, name_key, quote};
use crate::base::{ChannelId, GroupId, Invalid};
use crate::db::{Conn, Counter, Tx};
use crate::error::{Error, Result};
use crate::executors::group::{Executor, FormerToken, Group, GroupSpec};
use crate::node::Node;
use crate::texts;

pub const MAX_GROUPS: usize = 10_000;

#[derive(Debug, Clone)]
pub struct GroupView {
    pub group: Group,
    pub job_count: i64,
    /// The names of the channels that it names.
    pub channels: Vec<String>,
    /// The same with those that serve all groups.
    pub all_channels: Vec<String>,
}

/// Those that the actor sees, in their sort order. Only an administrator gets their tokens.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<GroupView>> {
    let mut conn = node.store.read().await?;
    let groups = conn.groups().await?;
    views(&mut conn, actor, groups).await
}

async fn views(conn: &mut Conn, actor: &Actor, groups: Vec<Group>) -> Result<Vec<GroupView>> {
    let counts: HashMap<_, _> = conn.job_counts().await?.into_iter().collect();
    let channels = conn.channels().await?;
    let names = |is_wanted: &dyn Fn(&Channel) -> bool| {
        channels.iter().filter(|&one| is_wanted(one)).map(|one| one.spec.name.clone()).collect()
    };
    let view = |group: Group| GroupView {
        channels: names(&|channel| group.channel_ids.contains(&channel.id)),
        all_channels: names(&|channel| channel.serves(&group)),
        job_count: counts.get(&group.id).copied().unwrap_or_default(),
        group: if actor.is_administrator() { group } else { without_secrets(group) },
    };
    Ok(groups.into_iter().filter(|group| actor.sees(group.id)).map(view).collect())
}

fn without_secrets(group: Group) -> Group {
    let former_token =
        group.former_token.map(|former| FormerToken { token: String::new(), ..former });
    Group { token: String::new(), former_token, ..group }
}

pub async fn get(node: &Node, actor: &Actor, app: &str) -> Result<GroupView> {
    let mut conn = node.store.read().await?;
    let group = conn.group_named(app).await?;
    views(&mut conn, actor, Vec::from_iter(group)).await?.pop().ok_or_else(|| not_found(app))
}

pub async fn create(node: &Node, actor: &Actor, spec: GroupSpec) -> Result<GroupView> {
    actor.require_administrator()?;
    let spec = spec.cleaned()?;
    let mut tx = lock_directory(node).await?;
    if let Some(other) = tx.group_named(&spec.app).await? {
        let cause = texts::group_exists(quote(&other.app));
        return Err(Error::Conflict(Invalid::new("app", cause)));
    }
    let channels = tx.channels().await?;
    let channel_ids = channel_ids(&channels, &spec)?.unwrap_or_default();
    let group = Group { channel_ids, ..new_group(&mut tx, spec).await? };
    save(node, actor, &mut tx, None, &group, &channels).await?;
    publish_group(node, tx, group.id).await?;
    get(node, actor, &group.app).await
}

/// An empty `spec.app` means the group's own, which cannot change: executors register under it.
pub async fn update(
    node: &Node,
    actor: &Actor,
    app: &str,
    mut spec: GroupSpec,
) -> Result<GroupView> {
    actor.require_administrator()?;
    let mut tx = lock_directory(node).await?;
    let old = &tx.group_named(app).await?.ok_or_else(|| not_found(app))?;
    actor.require_expected(old)?;
    if !name_key(&spec.app).is_empty() && !is_named(old, &spec.app) {
        let cause = texts::app_name_is_fixed();
        return Err(Invalid::new("app", cause).into());
    }
    spec.app.clone_from(&old.app);
    let channels = tx.channels().await?;
    let channel_ids = channel_ids(&channels, &spec)?.unwrap_or_else(|| old.channel_ids.clone());
    let group = Group { channel_ids, ..changed(old, spec.cleaned()?) };
    save(node, actor, &mut tx, Some(old), &group, &channels).await?;
    if group.token != old.token {
        let audit_event =
            AuditEvent::on_group(Action::GroupTokenChange, &group).noting(texts::no_overlap());
        actor.record(&mut tx, node.common_now(), audit_event).await?;
    }
    publish_group(node, tx, group.id).await?;
    get(node, actor, app).await
}

pub async fn delete(node: &Node, actor: &Actor, app: &str) -> Result<()> {
    actor.require_administrator()?;
    let mut tx = node.store.begin().await?;
    // Keeps a job from being saved into the group meanwhile.
    tx.advance(Counter::JobEdits).await?;
    tx.advance(Counter::Directory).await?;
    let group = &tx.group_named(app).await?.ok_or_else(|| not_found(app))?;
    actor.require_expected(group)?;
    if let Some((_, count)) = tx.job_counts().await?.iter().find(|(id, _)| *id == group.id) {
        let cause = texts::group_has_jobs(&group.app, count);
        return Err(Error::Conflict(Invalid::new("app", cause)));
    }
    tx.delete_group(group.id).await?;
    tx.delete_secrets_of(group.id).await?;
    actor
        .record(&mut tx, node.common_now(), AuditEvent::on_group(Action::GroupDelete, group))
        .await?;
    publish(node, tx).await
}

/// The caller has locked the directory.
pub(crate) async fn save(
    node: &Node,
    actor: &Actor,
    tx: &mut Tx,
    old: Option<&Group>,
    group: &Group,
    channels: &[Channel],
) -> Result<()> {
    tx.save_group(group).await?;
    let action = if old.is_some() { Action::GroupUpdate } else { Action::GroupCreate };
    let blank = Group::default();
    let audit_event =
        noting_changes(AuditEvent::on_group(action, group), old.unwrap_or(&blank), group, channels);
    if !audit_event.detail.is_empty() {
        actor.record(tx, node.common_now(), audit_event).await?;
    }
    Ok(())
}

pub(crate) fn is_named(group: &Group, app: &str) -> bool {
    name_key(&group.app) == name_key(app)
}

pub(crate) fn not_found(app: &str) -> Error {
    Error::NotFound(texts::no_such_group(quote(app)))
}

/// Begins the one transaction that may change groups and executors.
pub(crate) async fn lock_directory(node: &Node) -> Result<Tx> {
    let mut tx = node.store.begin().await?;
    tx.advance(Counter::Directory).await?;
    Ok(tx)
}

/// As [`publish`], for a change to that group alone, which spares the admins reading the others.
pub(crate) async fn publish_group(node: &Node, mut tx: Tx, group: GroupId) -> Result<()> {
    let version = tx.counter(Counter::Directory).await?;
    tx.note_only_change(version, group).await?;
    publish(node, tx).await
}

/// Commits, and makes this admin check tokens against the new directory at once.
pub(crate) async fn publish(node: &Node, tx: Tx) -> Result<()> {
    tx.commit().await?;
    node.directory.current(&mut node.store.read().await?).await?;
    node.hints.registry.notify_one();
    Ok(())
}

pub(crate) async fn new_group(tx: &mut Tx, spec: GroupSpec) -> Result<Group> {
    if tx.group_count().await? >= MAX_GROUPS {
        return Err(Invalid::new("app", texts::groups_at_limit(MAX_GROUPS)).into());
    }
    let blank = Group {
        id: tx.advance(Counter::GroupId).await?,
        app: spec.app.clone(),
        token: spec.token.clone().unwrap_or_else(new_secret),
        ..Group::default()
    };
    Ok(changed(&blank, spec))
}

pub(crate) fn changed(old: &Group, spec: GroupSpec) -> Group {
    let hand_entered = !spec.addresses.is_empty();
    let mut group =
        Group { title: spec.title, sort_order: spec.sort_order, hand_entered, ..old.clone() };
    group.job_api = spec.job_api.unwrap_or(old.job_api);
    if let Some(token) = spec.token.filter(|token| *token != old.token) {
        group.replace_token(token, None);
    }
    let entered = |address: String| match old.executor(&address) {
        Some(known) if !known.shared_token => known.clone(),
        known => Executor {
            address,
            shared_token: false,
            token_number: group.token_number,
            ..known.cloned().unwrap_or_default()
        },
    };
    if hand_entered || old.hand_entered {
        group.executors = spec.addresses.into_iter().map(entered).collect();
    }
    group
}

pub(crate) fn channel_ids(
    channels: &[Channel],
    spec: &GroupSpec,
) -> Result<Option<Vec<ChannelId>>> {
    let Some(typed) = &spec.channels else { return Ok(None) };
    let id = |name: &String| {
        let found = channels.iter().find(|channel| name_key(&channel.spec.name) == name_key(name));
        let unknown = || Invalid::new("channels", texts::no_such_channel(quote(name)));
        found.map(|channel| channel.id).ok_or_else(unknown)
    };
    let names = input::list("channels", typed, MAX_CHANNELS, |name| Ok(name.to_owned()))?;
    let ids: std::result::Result<BTreeSet<_>, _> = names.iter().map(id).collect();
    Ok(Some(ids?.into_iter().collect()))
}

fn noting_changes(
    audit_event: AuditEvent,
    old: &Group,
    new: &Group,
    channels: &[Channel],
) -> AuditEvent {
    let named = |group: &Group| {
        let own = channels.iter().filter(|channel| group.channel_ids.contains(&channel.id));
        format!("[{}]", own.map(|one| one.spec.name.as_str()).collect::<Vec<_>>().join(", "))
    };
    let addresses = |group: &Group| {
        let entered = group.executors.iter().filter(|_| group.hand_entered);
        format!("[{}]", entered.map(|e| e.address.as_str()).collect::<Vec<_>>().join(", "))
    };
    audit_event
        .changing("title", quote(&old.title), quote(&new.title))
        .changing("sort_order", old.sort_order, new.sort_order)
        .changing("addresses", addresses(old), addresses(new))
        .changing("channels", named(old), named(new))
        .changing("job_api", old.job_api, new.job_api)
}
