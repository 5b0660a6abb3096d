//! What executors tell the admin: that they join or leave, and how their attempts fare.

use std::sync::atomic::Ordering;
use std::time::Duration;

use belfry_common::native::Announcement;
use belfry_common::native::Welcome;
use belfry_common::outbound::is_outbound;
use belfry_common::token;

use super::groups::new_group;
use crate::access::Actor;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::quote;
use crate::base::time::SECOND;
use crate::base::{GroupId, Invalid, Millis};
use crate::db::{Counter, Tx};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::executors::group::Reach;
use crate::executors::group::{self, Executor, Group, GroupSpec, MAX_EXECUTORS};
use crate::node::Node;
use crate::runs::attempt::Notice;
use crate::runs::dispatch::Sender;
use crate::runs::duties::complete;
use crate::texts;
use crate::texts::Text;

/// Java's executor gives up after 3 s and sends again; a repeat changes nothing.
const WAIT_LIMIT: Duration = Duration::from_secs(5);
/// A refused executor tries every second, and anyone can pose as one.
const REFUSAL_LOG_INTERVAL: Millis = 10 * SECOND;

/// An executor as it names itself.
pub struct Member<'a> {
    pub token: &'a str,
    pub app: String,
    pub address: String,
    pub native: Option<Announcement>,
}

/// Joins, or is a heartbeat. With the shared token, a first registration creates the group.
pub async fn register(node: &Node, member: Member<'_>) -> Result<Option<Welcome>> {
    let outcome = admit(node, &member).await;
    if let Err(refusal @ (Error::Unauthenticated(_) | Error::Invalid(_))) = &outcome {
        log_refusal(
            node,
            &format!("{} of group {}", quote(&member.address), quote(&member.app)),
            refusal,
        );
    }
    outcome?;
    let directory = node.directory.last_known();
    let listed = directory.named(&member.app).and_then(|group| group.executor(&member.address));
    let warning = listed.and_then(Executor::why_unreachable).map(Text::english);
    Ok(member.native.map(|_| Welcome {
        log_tails: true,
        log_store: node.settings.log_store.is_some(),
        warning,
    }))
}

pub fn log_refusal(node: &Node, executor: &str, refusal: &Error) {
    let (now, last) = (node.now(), node.last_refusal_at.load(Ordering::Relaxed));
    if (now - last).abs() >= REFUSAL_LOG_INTERVAL {
        node.last_refusal_at.store(now, Ordering::Relaxed);
        tracing::warn!("refused the executor {executor}: {refusal}");
    }
}

async fn admit(node: &Node, member: &Member<'_>) -> Result<()> {
    let directory = node.directory.current(&mut node.live_store.read().await?).await?;
    let known = directory.named(&member.app);
    let token_number = check_token(node, known, member.token)?;
    let app = group::clean_app("registryKey", &member.app)?;
    let executor = Executor {
        address: group::clean_registered_address(&member.address, member.native.is_some())?,
        reach: Reach::Unchecked,
        native: member.native.clone().map(group::clean_announcement).transpose()?,
        shared_token: token_number.is_none(),
        token_number: token_number.unwrap_or_default(),
        last_seen_at: Some(node.common_now()),
    };
    if is_outbound(&executor.address) && known.is_some_and(|group| group.hand_entered) {
        return Err(Invalid::new("registryKey", texts::outbound_needs_registration(&app)).into());
    }
    if let Some(group) = known
        && (group.hand_entered || is_heartbeat(node, group, &executor).await?)
    {
        return Ok(());
    }

    let mut tx = node.live_store.begin().await?;
    let version = tx.advance(Counter::Directory).await?;
    let stored = tx.group_named(&app).await?;
    check_token(node, stored.as_ref(), member.token)?;
    let group = match stored {
        Some(group) => group,
        None => {
            let spec = GroupSpec { app, ..GroupSpec::default() }.cleaned()?;
            let group = new_group(&mut tx, spec).await?;
            tx.save_group(&group).await?;
            let audit_event = AuditEvent::on_group(Action::GroupCreate, &group)
                .noting(texts::created_by_registration(&executor.address));
            Actor::local("(shared token)").record(&mut tx, node.common_now(), audit_event).await?;
            group
        }
    };
    if group.hand_entered {
        return Ok(());
    }
    if group.executors.len() >= MAX_EXECUTORS && group.executor(&executor.address).is_none() {
        let cause = texts::executors_at_limit(&group.app, MAX_EXECUTORS);
        return Err(Invalid::new("registryValue", cause).into());
    }
    tx.save_executor(group.id, &executor, 0).await?;
    publish(node, tx, version, group.id).await?;
    tracing::info!(group = group.app, executor = executor.address, "an executor joined");
    let has_moved = || {
        group
            .executors
            .iter()
            .any(|other| other.journal().is_some() && other.journal() == executor.journal())
    };
    if !is_outbound(&executor.address) || has_moved() {
        node.hints.registry.notify_one();
    }
    Ok(())
}

/// Commits a change to that group alone, and lets this admin see it at once.
async fn publish(node: &Node, mut tx: Tx, version: i64, group: GroupId) -> Result<()> {
    tx.note_only_change(version, group).await?;
    tx.commit().await?;
    node.directory.current(&mut node.live_store.read().await?).await?;
    Ok(())
}

/// Records the sign of life, if the group already lists the executor just as it is.
async fn is_heartbeat(node: &Node, group: &Group, executor: &Executor) -> Result<bool> {
    let unchanged = |listed: &Executor| {
        listed.native == executor.native
            && (listed.shared_token, listed.token_number)
                == (executor.shared_token, executor.token_number)
    };
    if !group.executor(&executor.address).is_some_and(unchanged) {
        return Ok(false);
    }
    if belfry_common::outbound::is_outbound(&executor.address) {
        node.heartbeats.note(group.id, &executor.address, node.common_now());
        return Ok(true);
    }
    let mut tx = node.live_store.begin().await?;
    let touched = tx.touch_executor(group.id, &executor.address, node.common_now()).await?;
    tx.commit().await?;
    Ok(touched)
}

/// Stops routing to the executor. Its attempts in flight go on.
pub async fn deregister(node: &Node, member: Member<'_>) -> Result<()> {
    let directory = node.directory.current(&mut node.live_store.read().await?).await?;
    let group = directory.named(&member.app);
    check_token(node, group, member.token)?;
    let address = group::clean_registered_address(&member.address, member.native.is_some())?;
    let Some(group) = group else { return Ok(()) };
    let mut tx = node.live_store.begin().await?;
    let version = tx.advance(Counter::Directory).await?;
    let stored = tx.groups_by_id(&[group.id]).await?.pop();
    let listed = stored.as_ref().and_then(|stored| stored.executor(&address));
    // A late farewell must not remove the process that has taken over the address.
    let has_successor = (listed.and_then(|listed| listed.native.as_ref()).zip(member.native))
        .is_some_and(|(listed, leaving)| listed.incarnation != leaving.incarnation);
    if !has_successor && tx.remove_executor(group.id, &address, (Millis::MAX, node.now())).await? {
        publish(node, tx, version, group.id).await?;
        tracing::info!(group = group.app, executor = address, "an executor left");
    }
    Ok(())
}

/// Returns once the notices are stored. Those about other groups' attempts are ignored.
pub async fn report(node: &Node, sender: Option<Sender>, notices: Vec<Notice>) -> Result<()> {
    // Native executors send again and again, and the copies would fill the inbox in an outage.
    let comes_again = notices.iter().all(|notice| notice.sent_at.is_some());
    let is_put_off = comes_again && node.duty_health.is_stalled(complete::DUTY, node.now());
    if notices.is_empty()
        || (!is_put_off && node.dispatcher.record(notices, sender, WAIT_LIMIT).await)
    {
        return Ok(());
    }
    Err(Error::Unavailable(texts::results_not_stored()))
}

/// For before a request's body is read. `None` for the shared token, which speaks for all groups.
pub async fn authenticate(node: &Node, token: &str) -> Result<Option<Sender>> {
    if is_shared_token(node, token) {
        return Ok(None);
    }
    Ok(Some(Sender { groups: covered_groups(node, token).await?, token: token.to_owned() }))
}

async fn covered_groups(node: &Node, presented: &str) -> Result<Vec<GroupId>> {
    let now = node.common_now();
    let covered = |directory: &Directory| {
        let groups =
            directory.groups().filter(|group| group.number_of_token(presented, now).is_some());
        Some(groups.map(|group| group.id).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
    };
    match covered(&node.directory.last_known()) {
        Some(groups) => Ok(groups),
        None => covered(&*node.directory.current(&mut node.live_store.read().await?).await?)
            .ok_or_else(|| refusal(node)),
    }
}

/// An admin that lacks a key cannot tell a wrong token from one that it cannot read.
fn refusal(node: &Node) -> Error {
    match node.directory.last_known().groups().any(|group| group.unreadable.is_some()) {
        true => {
            Error::Unauthenticated(texts::token_wrong_or_unreadable(texts::wrong_access_token()))
        }
        false => Error::Unauthenticated(texts::wrong_access_token()),
    }
}

fn is_shared_token(node: &Node, presented: &str) -> bool {
    node.settings.shared_token.as_ref().is_some_and(|shared| token::matches(shared, presented))
}

/// The number of the group's token that was presented, or `None` for the shared one.
pub(super) fn check_token(
    node: &Node,
    group: Option<&Group>,
    presented: &str,
) -> Result<Option<i64>> {
    match group.and_then(|group| group.number_of_token(presented, node.common_now())) {
        None if !is_shared_token(node, presented) => Err(refusal(node)),
        number => Ok(number),
    }
}
