//! Users and their rights, which only administrators see and change.

use std::collections::BTreeMap;

use super::accounts::{COMMAND_LINE, give_new_password};
use super::rights::{Grant, Rights, Role};
use super::{Actor, User, passwords};
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, name_key, quote};
use crate::base::{Invalid, Millis, UserId};
use crate::db::{Counter, Store, Tx};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::node::Node;
use crate::texts::{self, Text};

pub const MAX_USERS: usize = 10_000;
pub(crate) const MAX_NAME_CHARS: usize = 200;

/// By name.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<User>> {
    actor.require_administrator()?;
    Ok(node.store.read().await?.users().await?)
}

pub async fn get(node: &Node, actor: &Actor, id: UserId) -> Result<User> {
    actor.require_administrator()?;
    node.store.read().await?.user(id).await?.ok_or_else(|| not_found(id))
}

/// Without a password one is generated, and returned.
pub async fn create(
    node: &Node,
    actor: &Actor,
    name: &str,
    password: Option<&str>,
    rights: Rights,
) -> Result<(User, Option<String>)> {
    actor.require_administrator()?;
    let name = clean_name(name)?;
    let generated = password.is_none().then(passwords::generate);
    let password_hash =
        passwords::hash("password", password.or(generated.as_deref()).unwrap_or_default()).await?;
    let (mut tx, id, users) = lock_users(&node.store).await?;
    if let Some(other) = users.iter().find(|user| name_key(&user.name) == name_key(&name)) {
        let cause = texts::user_exists(quote(&other.name));
        return Err(Error::Conflict(Invalid::new("name", cause)));
    }
    if users.len() >= MAX_USERS {
        return Err(Invalid::new("name", texts::users_at_limit(MAX_USERS)).into());
    }
    let user = User::local(id, name, password_hash, Rights::default());
    let user = grant(node, &mut tx, actor, Action::UserCreate, user, rights).await?;
    tx.commit().await?;
    Ok((user, generated))
}

/// Takes effect with the user's next request, by session or token.
/// With `seen`, applies only what differs from that, so that a stale form gives no revoked right back.
pub async fn set_rights(
    node: &Node,
    actor: &Actor,
    id: UserId,
    seen: Option<&Rights>,
    wanted: &Rights,
) -> Result<()> {
    actor.require_administrator()?;
    let (mut tx, _, users) = lock_users(&node.store).await?;
    let user = users.iter().find(|user| user.id == id).ok_or_else(|| not_found(id))?;
    actor.require_expected(&user.rights)?;
    let rights = seen.map_or(wanted.clone(), |seen| user.rights.edited(seen, wanted));
    if !rights.administrator {
        keep_an_administrator(&users, id)?;
    }
    grant(node, &mut tx, actor, Action::UserUpdate, user.clone(), rights).await?;
    Ok(tx.commit().await?)
}

/// Returns the generated password. The user's sessions end, and the tokens stay.
pub async fn reset_password(node: &Node, actor: &Actor, id: UserId) -> Result<String> {
    let user = get(node, actor, id).await?;
    give_new_password(&node.store, actor, &user, node.common_now()).await
}

/// Disabling ends the user's sessions, and has their tokens refused until it is undone.
pub async fn set_disabled(
    store: &Store,
    actor: &Actor,
    id: UserId,
    disabled: bool,
    now: Millis,
) -> Result<()> {
    actor.require_administrator()?;
    let (mut tx, _, users) = lock_users(store).await?;
    let user = users.iter().find(|user| user.id == id).ok_or_else(|| not_found(id))?;
    if user.disabled == disabled {
        return Ok(());
    }
    if disabled && user.rights.administrator {
        keep_an_administrator(&users, id)?;
    }
    tx.set_disabled(id, disabled).await?;
    let audit_event =
        AuditEvent::new(Action::UserUpdate, &user.name).changing("disabled", !disabled, disabled);
    actor.record(&mut tx, now, audit_event).await?;
    Ok(tx.commit().await?)
}

/// For the command line.
pub async fn set_disabled_by_name(
    store: &Store,
    name: &str,
    disabled: bool,
    now: Millis,
) -> Result<()> {
    let user = store.read().await?.user_named(name).await?;
    let user = user.ok_or_else(|| Error::NotFound(texts::no_such_user(quote(name))))?;
    set_disabled(store, &Actor::local(COMMAND_LINE), user.id, disabled, now).await
}

/// All that [`create`] asks of the name and the password by themselves.
pub fn check(name: &str, password: Option<&str>) -> Result<()> {
    clean_name(name)?;
    password.map_or(Ok(()), |password| passwords::clean("password", password).map(drop))
}

/// The user's sessions and tokens end with it.
pub async fn delete(node: &Node, actor: &Actor, id: UserId) -> Result<()> {
    actor.require_administrator()?;
    let (mut tx, _, users) = lock_users(&node.store).await?;
    let user = users.iter().find(|user| user.id == id).ok_or_else(|| not_found(id))?;
    actor.require_expected(&user.rights)?;
    keep_an_administrator(&users, id)?;
    tx.delete_user(id).await?;
    actor
        .record(&mut tx, node.common_now(), AuditEvent::new(Action::UserDelete, &user.name))
        .await?;
    Ok(tx.commit().await?)
}

/// Spaces and brackets are kept for names such as `ann (token deploy)`, so no user can pose as one.
pub(crate) fn clean_name(text: &str) -> Result<String> {
    let name = input::required_line("name", text, MAX_NAME_CHARS)?;
    if name.chars().all(|c| c.is_alphanumeric() || "-_.@+".contains(c)) {
        return Ok(name);
    }
    Err(Invalid::new("name", texts::bad_user_name()).into())
}

/// Begins the one transaction that may change users. Gives an unused id, and all users.
async fn lock_users(store: &Store) -> Result<(Tx, UserId, Vec<User>)> {
    let mut tx = store.begin().await?;
    let id = tx.advance(Counter::UserId).await?;
    let users = tx.users().await?;
    Ok((tx, id, users))
}

/// A local one, who can sign in while the directory is down.
fn keep_an_administrator(users: &[User], leaving: UserId) -> Result<()> {
    if users.iter().any(|user| {
        user.id != leaving
            && user.rights.administrator
            && !user.disabled
            && user.membership.is_none()
    }) {
        return Ok(());
    }
    let cause = texts::last_administrator();
    Err(Error::Conflict(Invalid::new("administrator", cause)))
}

async fn grant(
    node: &Node,
    tx: &mut Tx,
    actor: &Actor,
    action: Action,
    user: User,
    rights: Rights,
) -> Result<User> {
    let directory = node.directory.current(tx).await?;
    let rights = clean_rights(&directory, rights)?;
    let audit_event =
        noting_rights(AuditEvent::new(action, &user.name), &directory, &user.rights, &rights);
    let user = User { rights, ..user };
    tx.save_user(&user).await?;
    if action == Action::UserCreate || !audit_event.detail.is_empty() {
        actor.record(tx, node.common_now(), audit_event).await?;
    }
    Ok(user)
}

pub(super) fn noting_rights(
    audit_event: AuditEvent,
    directory: &Directory,
    before: &Rights,
    after: &Rights,
) -> AuditEvent {
    let audit_event =
        audit_event.changing("administrator", before.administrator, after.administrator);
    directory.groups().fold(audit_event, |audit_event, group| {
        audit_event.changing(
            &group.app,
            spell(before.grant(group.id)),
            spell(after.grant(group.id)),
        )
    })
}

pub(super) fn clean_rights(directory: &Directory, rights: Rights) -> Result<Rights> {
    if rights.administrator {
        return Ok(Rights::ADMINISTRATOR);
    }
    let mut grants = BTreeMap::new();
    for grant in rights.grants {
        let unknown = || Invalid::new("grants", texts::no_such_group(grant.group_id));
        let app = &directory.get(grant.group_id).ok_or_else(unknown)?.app;
        if grant.scripts && grant.role != Role::Editor {
            return Err(Invalid::new("grants", texts::scripts_need_editor(app)).into());
        }
        grants.insert(grant.group_id, grant);
    }
    Ok(Rights { administrator: false, grants: grants.into_values().collect() })
}

fn spell(grant: Option<Grant>) -> Text {
    match grant {
        Some(Grant { scripts: true, .. }) => texts::editor_with_scripts(),
        Some(Grant { role: Role::Editor, .. }) => texts::role_editor(),
        Some(Grant { role: Role::Operator, .. }) => texts::role_operator(),
        Some(Grant { role: Role::Viewer, .. }) => texts::role_viewer(),
        None => texts::role_none(),
    }
}

fn not_found(id: UserId) -> Error {
    Error::NotFound(texts::no_such_user(id))
}
