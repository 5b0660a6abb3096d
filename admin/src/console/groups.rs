//! The pages of groups and their executors.

use std::future::ready;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use belfry_web::views::Question;
use belfry_web::views::groups::LabelEditor;
use belfry_web::views::groups::{
    Executor, Group, GroupEditor, GroupList, GroupPage, Native, Overlap,
};
use belfry_web::widgets::Choice;
use belfry_web::{Form, Messages};
use url::form_urlencoded::byte_serialize;

use super::forms::{self, Typed};
use super::present::Label;
use super::problem::Reply;
use super::visit::{User, show, show_as};
use super::{Route, conflict};
use crate::alarms::channels::{self, ChannelView};
use crate::base::time::HOUR;
use crate::base::version::Version;
use crate::base::{ChannelId, Invalid, Millis};
use crate::error;
use crate::executors::group::GroupSpec;
use crate::executors::groups::{self, GroupView};
use crate::executors::{self, Loads, group as model};

/// For each executor in the list. A group's own page shows all.
const LISTED_HANDLERS: usize = 8;
const OVERLAP_HOURS: [u32; 4] = [1, 24, 7 * 24, 30 * 24];
const USUAL_OVERLAP_HOURS: u32 = 24;

pub fn routes() -> Vec<Route> {
    vec![
        ("/groups", get(list)),
        // No app name starts with an underscore, and one may well be `new`.
        ("/groups/_new", get(blank).post(create)),
        ("/groups/{app}", get(page)),
        ("/groups/{app}/edit", get(open).post(update)),
        ("/groups/{app}/delete", post(delete)),
        ("/groups/{app}/rotation", post(set_rotation)),
        ("/groups/{app}/labels", get(open_labels).post(set_labels)),
        ("/groups/{app}/token", post(rotate_token)),
        ("/groups/{app}/token/end-overlap", post(end_overlap)),
    ]
}

pub async fn list(user: User) -> Reply {
    let groups = groups::list(user.node(), &user.actor).await?;
    let ids: Vec<_> = groups.iter().map(|view| view.group.id).collect();
    let loads = executors::loads(user.node(), &user.actor, &ids).await?;
    let groups = groups.iter().map(|view| shown(&user, view, &loads, LISTED_HANDLERS)).collect();
    show(GroupList { f: &user.f, groups })
}

pub async fn page(user: User, Path(app): Path<String>) -> Reply {
    let mut form = Form::default();
    form.set("overlap_hours", USUAL_OVERLAP_HOURS);
    show_page(&user, &app, StatusCode::OK, form).await
}

async fn show_page(user: &User, app: &str, status: StatusCode, form: Form) -> Reply {
    let view = groups::get(user.node(), &user.actor, app).await?;
    let loads = executors::loads(user.node(), &user.actor, &[view.group.id]).await?;
    let t = user.f.t;
    let overlaps =
        OVERLAP_HOURS.map(|hours| Choice::new(hours, t.duration(Millis::from(hours) * HOUR)));
    let page = GroupPage {
        f: &user.f,
        group: shown(user, &view, &loads, usize::MAX),
        token: view
            .group
            .why_token_is_unreadable()
            .map_or(view.group.token, |cause| user.say(cause)),
        channels: view.all_channels.join(", "),
        public_url: &user.node().settings.public_url,
        form,
        overlaps: overlaps.into_iter().chain([Choice::new(0, t.no_overlap())]).collect(),
    };
    show_as(status, page)
}

pub async fn blank(user: User) -> Reply {
    show_editor(&user, None, StatusCode::OK, Form::default()).await
}

pub async fn open(user: User, Path(app): Path<String>) -> Reply {
    user.actor.require_administrator()?;
    let group = groups::get(user.node(), &user.actor, &app).await?.group;
    let form = conflict::opened(write(&group), &group.version());
    show_editor(&user, Some(group.app), StatusCode::OK, form).await
}

fn write(group: &model::Group) -> Form {
    let mut form = Form::default();
    form.set("title", &group.title);
    form.set("job_api", group.job_api);
    form.set("sort_order", group.sort_order);
    for &id in &group.channel_ids {
        form.set(&channel_box(id), true);
    }
    if group.hand_entered {
        let addresses: Vec<_> =
            group.executors.iter().map(|executor| executor.address.as_str()).collect();
        form.set("addresses", addresses.join("\n"));
    }
    form
}

async fn show_editor(user: &User, app: Option<String>, status: StatusCode, form: Form) -> Reply {
    let choice = |view: ChannelView| {
        let (t, name) = (user.f.t, &view.spec.name);
        let reach =
            if view.spec.all_groups { format!(", {}", t.all_groups()) } else { String::new() };
        Choice::new(channel_box(view.id), format!("{name} ({}{reach})", view.spec.kind.label(t)))
    };
    let channels =
        channels::list(user.node(), &user.actor).await?.into_iter().map(choice).collect();
    show_as(status, GroupEditor { f: &user.f, app, form, channels })
}

fn channel_box(id: ChannelId) -> String {
    format!("channel-{id}")
}

pub async fn create(user: User, Typed(form): Typed) -> Reply {
    submit(&user, None, form).await
}

pub async fn update(user: User, Path(app): Path<String>, Typed(mut form): Typed) -> Reply {
    user.actor.require_administrator()?;
    let stored = groups::get(user.node(), &user.actor, &app).await?.group;
    if conflict::arose(&mut form, write(&stored), &stored.version(), user.f.t) {
        return show_editor(&user, Some(app), StatusCode::CONFLICT, form).await;
    }
    submit(&user.expecting(stored.version()), Some(app), form).await
}

pub async fn delete(user: User, Path(app): Path<String>) -> Reply {
    groups::delete(user.node(), &user.actor, &app).await?;
    Ok(user.redirect("/groups"))
}

pub async fn set_rotation(user: User, Path(app): Path<String>, Typed(form): Typed) -> Reply {
    // The button that was pressed gives its name, and the executor's address as its value.
    let resting = form.values.contains_key("out");
    let address = form.value(if resting { "out" } else { "in" });
    executors::set_resting(user.node(), &user.actor, &app, address, resting).await?;
    Ok(user.return_to(&user.f.here, "/groups"))
}

async fn open_labels(user: User, Path(app): Path<String>, Typed(mut form): Typed) -> Reply {
    user.actor.require_administrator()?;
    let group = groups::get(user.node(), &user.actor, &app).await?.group;
    form.set(
        "labels",
        group.labels.get(form.value("address")).map(|labels| labels.join(", ")).unwrap_or_default(),
    );
    show(LabelEditor { f: &user.f, app: group.app, form })
}

async fn set_labels(user: User, Path(app): Path<String>, Typed(mut form): Typed) -> Reply {
    let labels = forms::items(&form, "labels");
    match executors::set_labels(user.node(), &user.actor, &app, form.value("address"), &labels)
        .await
    {
        Ok(()) => Ok(to_group(&user, &app)),
        Err(error) => show_as(
            forms::refuse(&mut form, user.f.t, error)?,
            LabelEditor { f: &user.f, app, form },
        ),
    }
}

pub async fn rotate_token(user: User, Path(app): Path<String>, Typed(mut form): Typed) -> Reply {
    let rotated = async {
        let hours = forms::number(&form, "overlap_hours", user.f.t)?.unwrap_or(USUAL_OVERLAP_HOURS);
        let token = forms::text(&form, "token");
        if hours == 0 && !form.holds("confirmed", "true") {
            token.as_deref().map(model::clean_token).transpose()?;
            return Ok(false);
        }
        executors::rotate_token(user.node(), &user.actor, &app, token.as_deref(), hours)
            .await
            .map(|()| true)
    };
    match rotated.await {
        Ok(true) => Ok(to_group(&user, &app)),
        Ok(false) => ask_before_locking_out(&user, &app, &form).await,
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_page(&user, &app, status, form).await
        }
    }
}

async fn ask_before_locking_out(user: &User, app: &str, form: &Form) -> Reply {
    user.actor.require_administrator()?;
    let (t, group) = (user.f.t, groups::get(user.node(), &user.actor, app).await?.group);
    let count = group.executors.iter().filter(|executor| !executor.shared_token).count();
    let fields = [("token", form.value("token")), ("overlap_hours", "0"), ("confirmed", "true")];
    show(Question {
        f: &user.f,
        title: t.rotate_now_question().to_owned(),
        lines: vec![t.rotate_now_effect(count)],
        typed: Vec::new(),
        path: format!("{}/token", path_of(app)),
        fields: fields.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
        passwords: Vec::new(),
        action: t.rotate_token().to_owned(),
        is_destructive: true,
        back: path_of(app),
    })
}

pub async fn end_overlap(user: User, Path(app): Path<String>) -> Reply {
    executors::end_overlap(user.node(), &user.actor, &app).await?;
    Ok(to_group(&user, &app))
}

fn to_group(user: &User, app: &str) -> Response {
    user.redirect(&path_of(app))
}

pub fn path_of(app: &str) -> String {
    format!("/groups/{}", byte_serialize(app.as_bytes()).collect::<String>())
}

async fn submit(user: &User, app: Option<String>, mut form: Form) -> Reply {
    match save(user, app.as_deref(), &form).await {
        Ok(saved) => Ok(to_group(user, &saved.group.app)),
        Err(error) => {
            let any = forms::sound([("app", "any")]);
            let check = |form: Form| {
                let cleaned = read(&form, user.f.t).and_then(|spec| {
                    GroupSpec { app: app.clone().unwrap_or(spec.app), ..spec }.cleaned()
                });
                ready(cleaned.map(drop).map_err(Into::into))
            };
            let status = forms::refuse_all(&mut form, user.f.t, error, &any, check).await?;
            show_editor(user, app, status, form).await
        }
    }
}

async fn save(user: &User, app: Option<&str>, form: &Form) -> error::Result<GroupView> {
    let channels = channels::list(user.node(), &user.actor).await?.into_iter();
    let chosen = channels.filter(|view| form.holds(&channel_box(view.id), "true"));
    let channels = Some(chosen.map(|view| view.spec.name).collect());
    let spec = GroupSpec { channels, ..read(form, user.f.t)? };
    match app {
        Some(app) => groups::update(user.node(), &user.actor, app, spec).await,
        None => groups::create(user.node(), &user.actor, spec).await,
    }
}

/// All but the channels.
fn read(form: &Form, t: &Messages) -> Result<GroupSpec, Invalid> {
    Ok(GroupSpec {
        app: form.value("app").to_owned(),
        title: form.value("title").to_owned(),
        sort_order: forms::number(form, "sort_order", t)?.unwrap_or_default(),
        addresses: forms::items(form, "addresses"),
        token: forms::text(form, "token"),
        channels: None,
        job_api: Some(form.holds("job_api", "true")),
    })
}

fn shown(user: &User, view: &GroupView, loads: &Loads, max_handlers: usize) -> Group {
    let group = &view.group;
    let executor = |executor: &model::Executor| {
        let load = loads.of(group.id, &executor.address);
        Executor {
            address: executor.address.clone(),
            last_seen: executor.last_seen_at.map(|at| user.time(at)),
            is_resting: group.is_resting(executor),
            labels: group.labels_of(executor),
            is_unresponsive: user.node().dispatcher.is_unresponsive(&executor.address),
            unreachable: executor.why_unreachable().map(|advice| user.say(advice)),
            has_old_token: group.has_old_token(executor),
            running: load.running,
            queued: load.queued,
            native: executor.native.as_ref().map(|announced| Native {
                version: announced.version.clone(),
                more_handlers: announced.handlers.len().saturating_sub(max_handlers),
                handlers: announced.handlers.iter().take(max_handlers).cloned().collect(),
                scripts: announced.scripts,
                is_bridge: announced.bridge,
            }),
        }
    };
    let executors: Vec<_> = group.executors.iter().map(executor).collect();
    let is_absent = |address: &&String| group.executor(address).is_none();
    Group {
        app: group.app.clone(),
        title: group.title.clone(),
        hand_entered: group.hand_entered,
        job_count: view.job_count,
        may: user.may(group.id),
        load_is_partial: loads.is_partial,
        absent: group.resting.iter().filter(is_absent).cloned().collect(),
        overlap: group.former_token.as_ref().map(|former| Overlap {
            until: user.time(former.until),
            behind: executors.iter().filter(|executor| executor.has_old_token).count(),
        }),
        executors,
    }
}
