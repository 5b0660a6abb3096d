//! Asks the directory again about those who have a session or a token, so that someone who has
//! left it, or one of its groups, loses access without anybody thinking of Belfry.

use super::{Confirmation, Person, Provider, confirm};
use crate::audit::event::{Action, AuditEvent};
use crate::base::time::{HOUR, MINUTE, SECOND};
use crate::base::{Millis, UserId};
use crate::db::{self, Counter};
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

pub const CHECK_EVERY: Millis = 10 * MINUTE;
const PAUSE: Millis = 30 * SECOND;

enum Answer {
    Confirmed(Confirmation),
    Gone,
    /// There is no way to ask, so the last confirmation runs out.
    NotAsked,
}

/// Checks one person, and returns how long to sleep.
pub async fn pass(node: &Node) -> db::Result<Millis> {
    if !node.settings.sign_on.is_on() {
        return Ok(HOUR);
    }
    let now = node.common_now();
    let due = node.store.read().await?.users_to_check(now - CHECK_EVERY, now, 1).await?;
    let Some(&(user, last)) = due.first() else { return Ok(PAUSE) };
    // A refresh token may be good for one use, so only one admin must ask.
    let mut tx = node.store.begin().await?;
    let is_claimed = tx.claim_check(user, last, now).await?;
    tx.commit().await?;
    match if is_claimed { check(node, user, now).await } else { Ok(()) } {
        Ok(()) => Ok(0),
        Err(Error::Store(error)) => Err(error),
        Err(error) => {
            tracing::warn!(user, "cannot ask the directory about a user: {error}");
            Ok(SECOND)
        }
    }
}

async fn check(node: &Node, id: UserId, claimed_at: Millis) -> Result<()> {
    let membership = node.store.read().await?.user(id).await?.and_then(|user| user.membership);
    let Some(membership) = membership else { return Ok(()) };
    let answer = ask(node, id, &membership.person).await?;
    let mut tx = node.store.begin().await?;
    tx.advance(Counter::UserId).await?;
    // What a sign-in has stored meanwhile is newer.
    let is_current = tx.claim_check(id, claimed_at, claimed_at).await?;
    match (tx.user(id).await?.filter(|_| is_current), answer) {
        (Some(user), Answer::Confirmed(confirmation)) => {
            drop(confirm(node, &mut tx, user, confirmation).await?)
        }
        (Some(user), Answer::Gone) => {
            tx.withdraw_confirmation(id).await?;
            let audit_event =
                AuditEvent::new(Action::SignOut, &user.name).noting(texts::directory_said_no());
            tx.add_audit_entry(node.common_now(), &user.name, &user.name, &audit_event).await?;
        }
        (None, _) | (_, Answer::NotAsked) => {}
    }
    Ok(tx.commit().await?)
}

async fn ask(node: &Node, id: UserId, person: &Person) -> Result<Answer> {
    let sign_on = &node.settings.sign_on;
    let refresh_token = node.store.read().await?.refresh_token(id).await?;
    let found = match (person.provider, &sign_on.ldap, sign_on.oidc.as_ref().zip(refresh_token)) {
        (Provider::Ldap, Some(ldap), _) => ldap.look_up(person).await,
        (Provider::Oidc, _, Some((oidc, token))) if oidc.has_issued(person) => {
            oidc.refresh(person, token, node.common_now()).await
        }
        _ => return Ok(Answer::NotAsked),
    };
    Ok(found.map_err(Error::Unavailable)?.map_or(Answer::Gone, Answer::Confirmed))
}
