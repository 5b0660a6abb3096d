//! The routes that act on groups.

use super::params::{GROUP_TITLE, Params};
use super::reply::Answer;
use super::{Call, rows};
use crate::base::input::name_key;
use crate::base::{GroupId, Invalid};
use crate::error::{Error, Result};
use crate::executors::group::{Group, GroupSpec};
use crate::executors::groups;
use crate::xxl_job::spelling;

async fn visible(call: &Call) -> Result<impl Iterator<Item = Group>> {
    Ok(groups::list(&call.node, &call.actor).await?.into_iter().map(|view| view.group))
}

/// A refusal names `field`.
pub async fn find(call: &Call, field: &str, id: GroupId) -> Result<Group> {
    let group = visible(call).await?.find(|group| group.id == id);
    Ok(group.ok_or_else(|| Invalid::untranslated(field, format!("there is no group {id}")))?)
}

pub async fn list(call: Call) -> Result<Answer> {
    let params = &call.params;
    let [app, title] =
        ["appname", params.name_among(GROUP_TITLE)].map(|name| name_key(params.text(name)));
    let matches = |group: &Group| {
        name_key(&group.app).contains(&app) && name_key(&group.title).contains(&title)
    };
    let mut groups: Vec<_> = visible(&call).await?.filter(matches).collect();
    groups.sort_by_cached_key(|group| name_key(&group.app));
    let window = params.window()?;
    Ok(Answer::page(&call, window, window.cut(groups)?, rows::group))
}

pub async fn load(call: Call) -> Result<Answer> {
    Ok(Answer::Payload(rows::group(&find(&call, "id", call.params.target()?).await?, call.family)))
}

pub async fn add(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    actor.require_administrator()?;
    let mut spec = spec(params)?;
    // A starter's executor may register, and so create the group, before the starter saves it.
    let is_untitled_namesake = |group: &Group| {
        name_key(&group.app) == name_key(&spec.app)
            && group.title == group.app
            && !group.hand_entered
    };
    let namesake = visible(&call).await?.find(is_untitled_namesake);
    if let Some(group) = namesake.filter(|_| spec.addresses.is_empty() && spec.token.is_none()) {
        groups::update(node, actor, &group.app, GroupSpec { sort_order: group.sort_order, ..spec })
            .await?;
        return Ok(Answer::DONE);
    }
    // Hand-entered executors are called with their group's token, and these know only XXL-JOB's.
    if !spec.addresses.is_empty() {
        spec.token = spec.token.or_else(|| node.settings.shared_token.clone());
    }
    groups::create(node, actor, spec).await?;
    Ok(Answer::DONE)
}

pub async fn update(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    actor.require_administrator()?;
    let old = find(&call, "id", params.target()?).await?;
    let mut spec = GroupSpec { sort_order: old.sort_order, ..spec(params)? };
    if spec.title.is_empty() {
        spec.title = old.title;
    }
    groups::update(node, actor, &old.app, spec).await?;
    Ok(Answer::DONE)
}

/// A group that is gone already is no error.
pub async fn remove(call: Call) -> Result<Answer> {
    call.actor.require_administrator()?;
    match find(&call, "id", call.params.target()?).await {
        Err(Error::Invalid(_)) => {}
        group => groups::delete(&call.node, &call.actor, &group?.app).await?,
    }
    Ok(Answer::DONE)
}

fn spec(params: &Params) -> std::result::Result<GroupSpec, Invalid> {
    let listed: Vec<_> = spelling::items(params.text("addressList")).map(str::to_owned).collect();
    let addresses = match params.number("addressType")?.unwrap_or(0) {
        0 => Vec::new(),
        1 if listed.is_empty() => {
            return Err(Invalid::untranslated("addressList", "is required when addressType is 1"));
        }
        1 => listed,
        _ => {
            return Err(Invalid::untranslated(
                "addressType",
                "must be 0 (registered) or 1 (entered)",
            ));
        }
    };
    Ok(GroupSpec {
        job_api: None,
        app: params.text("appname").to_owned(),
        title: params.filled(params.name_among(GROUP_TITLE)).unwrap_or_default().to_owned(),
        sort_order: 0,
        addresses,
        token: params.filled("accessToken").map(str::to_owned),
        channels: None,
    })
}
