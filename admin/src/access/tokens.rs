//! API tokens. A user's carries that user's rights as they are at the time of the call. A program's
//! belongs to nobody, and has a [`Scope`](super::scope::Scope).

use super::accounts::{COMMAND_LINE, new_secret, secret_hash};
use super::scope::ScopeSpec;
use super::{Actor, ApiToken};
use crate::audit::event::{Action, AuditEvent};
use crate::base::time::{DAY, MINUTE};
use crate::base::{Invalid, Millis, input};
use crate::db::{Conn, Store};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

pub const MAX_PER_USER: usize = 100;
const MAX_DAYS: u32 = 3_650;
const MAX_NAME_CHARS: usize = 200;
/// Lets a secret scanner recognise a leaked token.
pub(crate) const PREFIX: &str = "belfry_";
/// How exactly a token's last use is known. Noting each would make every call a write.
const USE_PRECISION: Millis = 10 * MINUTE;

#[derive(Debug, Clone)]
pub struct TokenView {
    pub token: ApiToken,
    /// `None` for a program's, and for one from the command line.
    pub owner: Option<String>,
    pub scope: Option<ScopeSpec>,
}

/// For the command line: an administrator's token that belongs to no user and does not expire.
pub async fn create_local(
    store: &Store,
    name: &str,
    scope: Option<&ScopeSpec>,
    now: Millis,
) -> Result<String> {
    create(store, &Actor::local(COMMAND_LINE), name, None, scope, now).await
}

/// Returns the token, which cannot be shown again.
///
/// With `scope` it is a program's, which only an administrator can make.
pub async fn create(
    store: &Store,
    actor: &Actor,
    name: &str,
    days: Option<u32>,
    scope: Option<&ScopeSpec>,
    now: Millis,
) -> Result<String> {
    refuse_program(actor)?;
    scope.map_or(Ok(()), |_| actor.require_administrator())?;
    let name = input::required_line("name", name, MAX_NAME_CHARS)?;
    days.map_or(Ok(()), |days| input::within("days", days, 1..=MAX_DAYS))?;
    let (secret, user_id) =
        (format!("{PREFIX}{}", new_secret()), actor.user_id().filter(|_| scope.is_none()));
    let mut tx = store.begin().await?;
    if user_id.is_some() && tx.api_tokens(user_id).await?.len() >= MAX_PER_USER {
        let cause = texts::tokens_at_limit(MAX_PER_USER);
        return Err(Error::Conflict(Invalid::new("name", cause)));
    }
    let audit_event = AuditEvent::new(Action::TokenCreate, &name)
        .noting(days.map_or(texts::never_expires(), texts::expires_in))
        .noting(scope.map(ScopeSpec::describe).unwrap_or_default());
    let expires_at = days.map(|days| now + Millis::from(days) * DAY);
    if actor.expires_at.is_some_and(|own_end| expires_at.is_none_or(|end| end > own_end)) {
        return Err(Invalid::new("days", texts::token_outlasts_maker()).into());
    }
    let scope = match scope {
        Some(spec) => Some(spec.resolve(&mut tx).await?),
        None => None,
    };
    let token =
        ApiToken { scope, user_id, name, created_at: now, expires_at, ..ApiToken::default() };
    tx.add_api_token(&secret_hash(&secret), &token).await?;
    actor.record(&mut tx, now, audit_event).await?;
    tx.commit().await?;
    Ok(secret)
}

/// What is stored of the token that [`create`] has returned.
pub async fn describe(node: &Node, actor: &Actor, secret: &str) -> Result<TokenView> {
    let mut conn = node.store.read().await?;
    let token = conn
        .api_token(&secret_hash(secret))
        .await?
        .ok_or_else(|| Error::NotFound(texts::token_revoked()))?;
    let owner = token.user_id.and(actor.user_name()).map(str::to_owned);
    view(node, &mut conn, token, owner).await
}

async fn view(
    node: &Node,
    conn: &mut Conn,
    token: ApiToken,
    owner: Option<String>,
) -> Result<TokenView> {
    let scope = match &token.scope {
        Some(scope) => {
            let directory = node.directory.current(conn).await?;
            Some(scope.named(conn, &directory).await?)
        }
        None => None,
    };
    Ok(TokenView { token, owner, scope })
}

fn refuse_program(actor: &Actor) -> Result<()> {
    if actor.is_program() { Err(Error::Forbidden(texts::program_has_no_tokens())) } else { Ok(()) }
}

/// The actor's own or, for an administrator, everyone's. Newest first.
pub async fn list(node: &Node, actor: &Actor) -> Result<Vec<TokenView>> {
    refuse_program(actor)?;
    let mut conn = node.store.read().await?;
    let tokens = conn.api_tokens(actor.user_id().filter(|_| !actor.is_administrator())).await?;
    let users = conn.users().await?;
    let mut views = Vec::new();
    for token in tokens {
        let owner =
            users.iter().find(|user| Some(user.id) == token.user_id).map(|user| user.name.clone());
        views.push(view(node, &mut conn, token, owner).await?);
    }
    Ok(views)
}

pub async fn revoke(node: &Node, actor: &Actor, id: i64) -> Result<()> {
    let found = list(node, actor).await?.into_iter().find(|view| view.token.id == id);
    let TokenView { token, owner, scope } =
        found.ok_or_else(|| Error::NotFound(texts::no_such_token(id)))?;
    let audit_event = AuditEvent::new(Action::TokenRevoke, token.name).noting(scope.map_or_else(
        || texts::of_user(owner.as_deref().unwrap_or(COMMAND_LINE)),
        |scope| scope.describe(),
    ));
    let mut tx = node.store.begin().await?;
    tx.delete_api_token(id).await?;
    actor.record(&mut tx, node.common_now(), audit_event).await?;
    Ok(tx.commit().await?)
}

pub async fn actor(node: &Node, secret: &str) -> Result<Actor> {
    let (mut conn, now) = (node.store.read().await?, node.common_now());
    let token = conn
        .api_token(&secret_hash(input::trim(secret)))
        .await?
        .ok_or(Error::Unauthenticated(texts::token_invalid()))?;
    if token.expires_at.is_some_and(|end| end <= now) {
        return Err(Error::Unauthenticated(texts::token_expired()));
    }
    let owner = match token.user_id {
        Some(id) => {
            Some(conn.user(id).await?.ok_or(Error::Unauthenticated(texts::token_invalid()))?)
        }
        None => None,
    };
    drop(conn);
    if let Some(cause) = owner.as_ref().and_then(|user| user.why_shut_out(now)) {
        return Err(Error::Unauthenticated(cause));
    }
    if token.used_at.is_none_or(|at| now - at >= USE_PRECISION) {
        // In the background, so that a read never waits for a busy writer.
        let (store, id) = (node.store.clone(), token.id);
        tokio::spawn(async move {
            if let Err(error) = note_use(&store, id, now).await {
                tracing::debug!("cannot note a token's use: {error}");
            }
        });
    }
    Ok(Actor::of_token(&token, owner.as_ref()))
}

async fn note_use(store: &Store, id: i64, now: Millis) -> Result<()> {
    let mut tx = store.begin().await?;
    tx.note_token_use(id, now).await?;
    Ok(tx.commit().await?)
}
