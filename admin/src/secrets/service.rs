//! Listing, setting and deleting secrets. Nothing here gives a value back.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::secret::{self, MAX_PER_GROUP, SecretEntry};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::{GroupId, Invalid, Secret};
use crate::db::keys::KeyId;
use crate::db::{Conn, Counter, SealedTable, Tx};
use crate::error::{Error, Result};
use crate::executors::group::Group;
use crate::executors::groups;
use crate::jobs::job::Job;
use crate::jobs::lock_definitions;
use crate::node::Node;
use crate::texts::{self, Text};

#[derive(Debug, Clone)]
pub struct SecretView {
    pub entry: SecretEntry,
    /// `false` if this admin lacks its key.
    pub is_readable: bool,
    /// Those that name it, by their names.
    pub jobs: Vec<Arc<Job>>,
}

/// By name.
pub async fn list(node: &Node, actor: &Actor, app: &str) -> Result<Vec<SecretView>> {
    let mut conn = node.store.read().await?;
    let group = group(node, &mut conn, actor, app, Need::View).await?;
    views(node, &mut conn, group.id).await
}

/// The names that the group's jobs use, and that no secret has.
pub async fn missing(node: &Node, actor: &Actor, app: &str) -> Result<Vec<String>> {
    let mut conn = node.store.read().await?;
    let group = group(node, &mut conn, actor, app, Need::View).await?;
    let uses = users_of_secrets(node, &mut conn, group.id).await?;
    let names = uses.iter().flat_map(|(_, job)| job.spec.secret_names());
    let mut missing =
        BTreeMap::from_iter(names.map(|name| (input::name_key(name), name.to_owned())));
    for entry in conn.secrets_of(&[group.id]).await? {
        missing.remove(&input::name_key(&entry.name));
    }
    Ok(missing.into_values().collect())
}

/// Why no secret can be saved, if that is so.
pub async fn obstacle(node: &Node) -> Result<Option<Text>> {
    Ok((node.store.read().await?.current_key().await? == KeyId::NONE).then(|| why_no_key(node)))
}

/// Creates or replaces it. Attempts that are sent from now on get the new value.
pub async fn set(
    node: &Node,
    actor: &Actor,
    app: &str,
    name: &str,
    value: &Secret,
) -> Result<SecretView> {
    let mut tx = lock_definitions(node).await?;
    let group = group(node, &mut tx, actor, app, Need::Script).await?;
    let (name, value) = (secret::clean_name(name)?, secret::clean_value(value)?);
    let all = tx.secrets_of(&[group.id]).await?;
    let old = all.iter().find(|entry| entry.is_named(&name));
    actor.require_expected(&old)?;
    if old.is_none() && all.len() >= MAX_PER_GROUP {
        return Err(Invalid::new("name", texts::secrets_at_limit(MAX_PER_GROUP)).into());
    }
    let entry = SecretEntry {
        id: tx.advance(Counter::SecretId).await?,
        group_id: group.id,
        name: old.map_or(name, |old| old.name.clone()),
        set_by: actor.name().to_owned(),
        set_at: node.common_now(),
    };
    let sealed = tx.seal(SealedTable::Secrets, entry.id, &value.0).await?;
    let sealed = sealed.ok_or_else(|| Error::Conflict(Invalid::new("value", why_no_key(node))))?;
    if let Some(old) = old {
        retire(node, &mut tx, old).await?;
    }
    tx.add_secret(&entry, &sealed).await?;
    let action = if old.is_some() { Action::SecretReplace } else { Action::SecretCreate };
    actor.record(&mut tx, entry.set_at, audit_event(action, &group, &entry)).await?;
    let jobs = using(&users_of_secrets(node, &mut tx, group.id).await?, &entry);
    tx.commit().await?;
    Ok(SecretView { entry, is_readable: true, jobs })
}

pub async fn delete(node: &Node, actor: &Actor, app: &str, name: &str) -> Result<()> {
    let mut tx = lock_definitions(node).await?;
    let group = group(node, &mut tx, actor, app, Need::Script).await?;
    let found = tx.secrets_of(&[group.id]).await?.into_iter().find(|entry| entry.is_named(name));
    let entry =
        found.ok_or_else(|| Error::NotFound(texts::no_such_secret(&group.app, quote(name))))?;
    actor.require_expected(&Some(&entry))?;
    let jobs = using(&users_of_secrets(node, &mut tx, group.id).await?, &entry);
    if !jobs.is_empty() {
        let names = Vec::from_iter(jobs.iter().map(|job| job.spec.name.as_str())).join(", ");
        return Err(Error::Conflict(Invalid::new(
            "name",
            texts::secret_in_use(input::shorten(&names, 500)),
        )));
    }
    retire(node, &mut tx, &entry).await?;
    actor
        .record(&mut tx, node.common_now(), audit_event(Action::SecretDelete, &group, &entry))
        .await?;
    Ok(tx.commit().await?)
}

async fn retire(node: &Node, tx: &mut Tx, entry: &SecretEntry) -> Result<()> {
    match tx.unreadable_secrets(std::slice::from_ref(entry)).await?.is_empty() {
        true => Ok(tx.retire_secret(entry.id, node.common_now()).await?),
        false => Ok(tx.delete_secret(entry.id).await?),
    }
}

async fn group(
    node: &Node,
    conn: &mut Conn,
    actor: &Actor,
    app: &str,
    need: Need,
) -> Result<Group> {
    let directory = node.directory.current(conn).await?;
    let group = actor.group(&directory, app).map_err(|_| groups::not_found(app))?;
    actor.require(need, group.id, &group.app)?;
    Ok(group.clone())
}

async fn views(node: &Node, conn: &mut Conn, group: GroupId) -> Result<Vec<SecretView>> {
    let jobs = users_of_secrets(node, conn, group).await?;
    let entries = conn.secrets_of(&[group]).await?;
    let unreadable = conn.unreadable_secrets(&entries).await?;
    let view = |entry: SecretEntry| SecretView {
        is_readable: !unreadable.contains(&input::name_key(&entry.name)),
        jobs: using(&jobs, &entry),
        entry,
    };
    Ok(entries.into_iter().map(view).collect())
}

/// Each job, once for each secret that it names, with the key of that name.
async fn users_of_secrets(
    node: &Node,
    conn: &mut Conn,
    group: GroupId,
) -> Result<Vec<(String, Arc<Job>)>> {
    let ids = conn.jobs_mentioning_secrets(group).await?;
    let mut uses = Vec::new();
    for job in node.jobs.current(conn, &ids).await?.values() {
        uses.extend(job.spec.secret_names().map(|name| (input::name_key(name), job.clone())));
    }
    uses.sort_by(|a, b| (&a.1.spec.name, &a.0).cmp(&(&b.1.spec.name, &b.0)));
    uses.dedup_by(|a, b| (a.1.id, &a.0) == (b.1.id, &b.0));
    Ok(uses)
}

fn using(uses: &[(String, Arc<Job>)], entry: &SecretEntry) -> Vec<Arc<Job>> {
    let key = input::name_key(&entry.name);
    uses.iter().filter(|(name, _)| *name == key).map(|(_, job)| job.clone()).collect()
}

pub(crate) fn why_no_key(node: &Node) -> Text {
    match node.store.keys().first() {
        KeyId::NONE => texts::secrets_need_key(),
        _ => texts::key_not_agreed(),
    }
}

fn audit_event(action: Action, group: &Group, entry: &SecretEntry) -> AuditEvent {
    AuditEvent {
        group_id: Some(group.id),
        ..AuditEvent::new(action, format!("{}/{}", group.app, entry.name))
    }
}
