//! The list of channels, and a channel's page.

use axum::extract::Path;
use belfry_web::views::alarms::{Break, Channel, ChannelList, ChannelPage};

use super::delivery_rows;
use crate::alarms::channels::{self, ChannelView};
use crate::base::ChannelId;
use crate::console::PAGE_SIZE;
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};

pub async fn list(user: User) -> Reply {
    let (node, actor) = (user.node(), &user.actor);
    let mut breaks = channels::breaks(node, actor).await?;
    breaks.retain(|one| one.recipient.channel_id.is_none());
    let channels =
        channels::list(node, actor).await?.into_iter().map(|view| shown(&user, view)).collect();
    show(ChannelList { f: &user.f, channels, breaks: shown_breaks(&user, breaks) })
}

pub async fn page(user: User, Path(id): Path<ChannelId>, Typed(form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let view = channels::get(node, actor, id).await?;
    let sent = channels::deliveries(node, actor, id, forms::number(&form, "before", t)?, PAGE_SIZE)
        .await?;
    show(ChannelPage {
        f: &user.f,
        facts: present::facts([
            (t.channel_to(), Some(view.place())),
            (t.channel_signed(), view.has_secret.then(|| t.alarm_yes().to_owned())),
            (
                t.language(),
                Some(
                    view.spec.language.unwrap_or(node.settings.alarm_language).label(t).to_owned(),
                ),
            ),
        ]),
        has_passed_test: form.holds("tested", "true") && view.breaks.is_empty(),
        reach: match view.spec.all_groups {
            true => t.channel_delete_count(t.all_groups(), view.waiting),
            false => t.channel_delete_count(view.groups.len(), view.waiting),
        },
        channel: shown(&user, view),
        pager: forms::pager(&format!("/channels/{id}"), &form, &[], "before", sent.next),
        deliveries: delivery_rows(&user, sent.items),
    })
}

/// A test that fails leaves the channel broken, and its page says why.
pub async fn test(user: User, Path(id): Path<ChannelId>) -> Reply {
    let tests = channels::test(user.node(), &user.actor, id).await?;
    let has_passed = tests.iter().all(|test| test.delivery.problem.is_none());
    Ok(user.redirect(&format!("/channels/{id}{}", if has_passed { "?tested=true" } else { "" })))
}

pub async fn delete(user: User, Path(id): Path<ChannelId>) -> Reply {
    channels::delete(user.node(), &user.actor, id).await?;
    Ok(user.redirect("/channels"))
}

fn shown(user: &User, view: ChannelView) -> Channel {
    Channel {
        id: view.id,
        place: view.place(),
        name: view.spec.name,
        kind: view.spec.kind.label(user.f.t),
        all_groups: view.spec.all_groups,
        groups: view.groups,
        breaks: shown_breaks(user, view.breaks),
        warning: view.warning.map(|warning| user.say(warning)),
    }
}

fn shown_breaks(user: &User, breaks: Vec<channels::Break>) -> Vec<Break> {
    let shown = |one: channels::Break| Break {
        address: one.recipient.address,
        since: user.time(one.since),
        problem: user.say(one.problem),
        waiting: one.waiting,
        next_try: one.next_try_at.map(|at| user.time(at)),
    };
    breaks.into_iter().map(shown).collect()
}
