//! Signing in and out, and passwords.

use std::net::IpAddr;

use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

use super::rights::Rights;
use super::users::MAX_NAME_CHARS;
use super::{Actor, User, automation, passwords, sign_on};
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::time::DAY;
use crate::base::{Invalid, Millis};
use crate::db::{Counter, Store, Tx};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

pub const FIRST_USER: &str = "admin";
pub const SESSION_LIFETIME: Millis = 7 * DAY;
pub(crate) const COMMAND_LINE: &str = "(command line)";
const SECRET_CHARS: usize = 40;

/// Where a session was opened. It is good nowhere else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SessionKind {
    Console,
    Automation,
}

impl SessionKind {
    /// Under which a session is stored.
    pub(crate) fn key(self, secret: &str) -> String {
        match self {
            Self::Console => secret_hash(secret),
            // No text holds this byte, so nothing that is shown at the console has this hash.
            Self::Automation => hex::encode(Sha256::digest([&[0xff], secret.as_bytes()].concat())),
        }
    }

    fn lifetime(self) -> Millis {
        match self {
            Self::Console => SESSION_LIFETIME,
            Self::Automation => automation::IDLE_LIFETIME,
        }
    }

    pub(crate) fn actor(self, user: &User) -> Actor {
        match self {
            Self::Console => Actor::of_user(user),
            Self::Automation => Actor::of_automation(user),
        }
    }
}

/// 238 random bits that are safe in a header, a cookie and a shell.
pub fn new_secret() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), SECRET_CHARS)
}

/// A fast hash is enough for secrets that we generated.
pub(crate) fn secret_hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret.as_bytes()))
}

/// Creates the user `admin` if there is no user. Returns its password if that was generated.
pub async fn ensure_first_user(store: &Store, password: Option<&str>) -> Result<Option<String>> {
    if store.read().await?.has_users().await? {
        return Ok(None);
    }
    let generated = password.is_none().then(passwords::generate);
    let chosen = password.or(generated.as_deref()).unwrap_or_default();
    let password_hash = passwords::hash("--admin-password", chosen).await?;
    let mut tx = store.begin().await?;
    let id = tx.advance(Counter::UserId).await?;
    // Another admin may have started at the same moment.
    if tx.has_users().await? {
        return Ok(None);
    }
    tx.save_user(&User::local(id, FIRST_USER.into(), password_hash, Rights::ADMINISTRATOR)).await?;
    tx.commit().await?;
    Ok(generated)
}

/// For the command line: gives the user a generated password, and ends the user's sessions.
pub async fn reset_password(store: &Store, name: &str, now: Millis) -> Result<String> {
    let name = input::required_line("name", name, MAX_NAME_CHARS)?;
    let user = store.read().await?.user_named(&name).await?;
    let user = user.ok_or_else(|| Error::NotFound(texts::no_such_user(quote(&name))))?;
    give_new_password(store, &Actor::local(COMMAND_LINE), &user, now).await
}

pub(crate) async fn give_new_password(
    store: &Store,
    actor: &Actor,
    user: &User,
    now: Millis,
) -> Result<String> {
    if user.membership.is_some() {
        return Err(Error::Conflict(Invalid::new("password", texts::password_is_the_directorys())));
    }
    let password = passwords::generate();
    let password_hash = passwords::hash("password", &password).await?;
    let mut tx = store.begin().await?;
    tx.set_password(user.id, &password_hash).await?;
    actor.record(&mut tx, now, AuditEvent::new(Action::PasswordChange, &user.name)).await?;
    tx.commit().await?;
    Ok(password)
}

pub async fn is_from_directory(node: &Node, actor: &Actor) -> Result<bool> {
    let user = node.store.read().await?.user(actor.user_id().unwrap_or_default()).await?;
    Ok(user.is_some_and(|user| user.membership.is_some()))
}

/// Ends all the user's sessions, and returns the secret of a new one.
pub async fn change_password(
    node: &Node,
    actor: &Actor,
    current: &str,
    new: &str,
    client: IpAddr,
) -> Result<String> {
    let name = actor.user_name().ok_or_else(|| Error::Forbidden(texts::token_without_user()))?;
    let (Some(user), true) = passwords::check(node, name, current, client).await? else {
        return Err(Invalid::new("current_password", texts::not_your_password()).into());
    };
    let user = User { password_hash: passwords::hash("new_password", new).await?, ..user };
    let mut tx = node.store.begin().await?;
    tx.set_password(user.id, &user.password_hash).await?;
    open_session(
        node,
        tx,
        SessionKind::Console,
        &user,
        AuditEvent::new(Action::PasswordChange, &user.name),
    )
    .await
}

/// Returns the secret of a new session. `client` is where the request came from.
pub async fn sign_in(node: &Node, name: &str, password: &str, client: IpAddr) -> Result<String> {
    sign_in_at(node, SessionKind::Console, name, password, client).await
}

pub(crate) async fn sign_in_at(
    node: &Node,
    session_kind: SessionKind,
    name: &str,
    password: &str,
    client: IpAddr,
) -> Result<String> {
    let name = input::line("name", name, MAX_NAME_CHARS)
        .map_err(|_| Error::Unauthenticated(texts::wrong_password()))?;
    let (user, matches) = passwords::check(node, &name, password, client).await?;
    // A local user comes first, and so needs no directory. One of the same name there is another person.
    let in_directory = match node.settings.sign_on.ldap.as_ref().filter(|_| !matches) {
        Some(ldap) => ldap.sign_in(&name, password).await,
        None => Ok(None),
    };
    let outage = match in_directory {
        Ok(Some(confirmation)) => {
            node.sign_ins.forgive(&(client, input::name_key(&name)));
            return sign_on::admit(node, session_kind, confirmation, client).await;
        }
        Ok(None) => None,
        Err(cause) => Some(Error::Unavailable(cause)),
    };
    // A name that is nobody's is not recorded: it may be a password typed into the wrong field.
    let name = user.as_ref().map_or("(unknown user)", |user| &user.name);
    let audit_event = |action| AuditEvent::new(action, name).noting(texts::from_client(client));
    let mut tx = node.store.begin().await?;
    if let Some(user) = user.as_ref().filter(|user| matches && !user.disabled) {
        return open_session(node, tx, session_kind, user, audit_event(Action::SignIn)).await;
    }
    tx.add_audit_entry(node.common_now(), name, name, &audit_event(Action::SignInRefused)).await?;
    tx.commit().await?;
    // Only one who knows the password learns this.
    Err(if matches {
        Error::Forbidden(texts::user_disabled())
    } else {
        outage.unwrap_or(Error::Unauthenticated(texts::wrong_password()))
    })
}

pub(super) async fn open_session(
    node: &Node,
    mut tx: Tx,
    session_kind: SessionKind,
    user: &User,
    audit_event: AuditEvent,
) -> Result<String> {
    let (secret, now) = (new_secret(), node.common_now());
    if !tx.add_session(&session_kind.key(&secret), user, now, now + session_kind.lifetime()).await?
    {
        return Err(Error::Unauthenticated(texts::wrong_password()));
    }
    session_kind.actor(user).record(&mut tx, now, audit_event).await?;
    tx.commit().await?;
    Ok(secret)
}

pub async fn sign_out(node: &Node, actor: &Actor, secret: &str) -> Result<()> {
    sign_out_at(node, SessionKind::Console, actor, secret).await
}

pub(crate) async fn sign_out_at(
    node: &Node,
    session_kind: SessionKind,
    actor: &Actor,
    secret: &str,
) -> Result<()> {
    let mut tx = node.store.begin().await?;
    tx.delete_session(&session_kind.key(secret)).await?;
    actor
        .record(&mut tx, node.common_now(), AuditEvent::new(Action::SignOut, actor.name()))
        .await?;
    Ok(tx.commit().await?)
}

/// With the user's rights as they are now.
pub async fn session_actor(node: &Node, secret: &str) -> Result<Actor> {
    let user = node
        .store
        .read()
        .await?
        .session_user(&SessionKind::Console.key(secret), node.common_now())
        .await?;
    let user = user.ok_or(Error::Unauthenticated(texts::session_ended()))?;
    Ok(Actor::of_user(&user))
}
