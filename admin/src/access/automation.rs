//! Who is calling, when it is a program that was written for XXL-JOB.

use std::net::IpAddr;

use super::accounts::{SessionKind, sign_in_at, sign_out_at};
use super::{Actor, tokens};
use crate::base::Millis;
use crate::base::time::DAY;
use crate::error::{Error, Result};
use crate::node::Node;
use crate::texts;

/// Counted from a session's last use: such programs often log in once, and never again.
pub const IDLE_LIFETIME: Millis = 90 * DAY;
/// How exactly the last use is known. Noting each would make every call a write.
const USE_PRECISION: Millis = DAY;

/// Returns the secret of a new session, which does not open the console.
pub async fn log_in(node: &Node, name: &str, password: &str, client: IpAddr) -> Result<String> {
    sign_in_at(node, SessionKind::Automation, name, password, client).await
}

/// A session that has ended already is no error.
pub async fn log_out(node: &Node, secret: &str) -> Result<()> {
    match session_actor(node, secret).await {
        Err(Error::Unauthenticated(_)) => Ok(()),
        actor => sign_out_at(node, SessionKind::Automation, &actor?, secret).await,
    }
}

/// With the user's rights as they are now.
pub async fn session_actor(node: &Node, secret: &str) -> Result<Actor> {
    let (key, now) = (SessionKind::Automation.key(secret), node.common_now());
    let mut conn = node.store.read().await?;
    let user = conn
        .session_user(&key, now)
        .await?
        .ok_or(Error::Unauthenticated(texts::not_logged_in()))?;
    let end =
        conn.session_end(&key).await?.ok_or(Error::Unauthenticated(texts::not_logged_in()))?;
    drop(conn);
    if now + IDLE_LIFETIME - end >= USE_PRECISION {
        let mut tx = node.store.begin().await?;
        tx.extend_session(&key, now + IDLE_LIFETIME).await?;
        tx.commit().await?;
    }
    Ok(SessionKind::Automation.actor(&user))
}

/// `token` is that of the group `app`, or an API token.
pub async fn token_actor(node: &Node, app: &str, token: &str) -> Result<Actor> {
    let directory = node.directory.current(&mut node.store.read().await?).await?;
    match directory.named(app) {
        Some(group) if group.number_of_token(token, node.common_now()).is_some() => {
            let cause = texts::job_api_is_off(&group.app);
            if group.job_api { Ok(Actor::of_group(group)) } else { Err(Error::Forbidden(cause)) }
        }
        _ if token.starts_with(tokens::PREFIX) => tokens::actor(node, token).await,
        _ => Err(Error::Unauthenticated(texts::bad_job_api_token())),
    }
}
