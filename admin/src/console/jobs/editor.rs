//! Creating and editing a job, and the help that the editor gives as one types.

use std::collections::BTreeSet;

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::jobs::{JobEditor, Suggestions};
use belfry_web::widgets::Choice;

use super::revisions::based_on;
use super::{diff, form as job_form};
use crate::access::rights::Need;
use crate::base::JobId;
use crate::calendars;
use crate::calendars::calendar::DaysOff;
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::problem::{Problem, Reply};
use crate::console::visit::{User, show, show_as};
use crate::error::{self, Error};
use crate::executors::groups;
use crate::executors::routing::Routing;

use crate::jobs::job::{Blocking, CopyLogs, JobSpec, Language, Misfire, Task, When};
use crate::jobs::{self, JobView, revisions};
use crate::texts;

pub async fn blank(user: User, Typed(query): Typed) -> Reply {
    let spec = JobSpec::new(query.value("group"), "", Task::Handler { name: String::new() });
    let mut form = job_form::write(&spec);
    form.set("schedule.type", "cron");
    editor(&user, None, form, StatusCode::OK).await
}

pub async fn clone(user: User, Path(id): Path<JobId>) -> Reply {
    let draft = jobs::draft_copy(user.node(), &user.actor, id).await?;
    editor(&user, None, job_form::write(&draft), StatusCode::OK).await
}

pub async fn open(user: User, Path(id): Path<JobId>) -> Reply {
    let stored = jobs::get(user.node(), &user.actor, id).await?;
    let mut form = job_form::write(&stored.spec);
    form.set("revision", stored.job.revision);
    editor(&user, Some(&stored), form, StatusCode::OK).await
}

pub async fn create(user: User, Typed(form): Typed) -> Reply {
    submit(&user, None, form).await
}

pub async fn update(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    let (node, actor) = (user.node(), &user.actor);
    match jobs::get(node, actor, id).await {
        Err(Error::NotFound(_)) if jobs::was_deleted(node, actor, id).await? => {
            form.refuse("revision", user.f.t.job_was_deleted());
            editor(&user, None, form, StatusCode::NOT_FOUND).await
        }
        stored => submit(&user, Some(&stored?), form).await,
    }
}

async fn submit(user: &User, stored: Option<&JobView>, mut form: Form) -> Reply {
    job_form::accept_overwrite(&mut form);
    match save(user, stored, &form).await {
        Ok(saved) => Ok(user.redirect(&format!("/jobs/{}", saved.job.id))),
        Err(error) => {
            let status = match error.field() {
                None | Some("revision") => refuse(&mut form, user.f.t, error, "group")?,
                Some(_) => refuse_all(user, stored, &mut form, error).await?,
            };
            editor(user, stored, form, status).await
        }
    }
}

async fn refuse_all(
    user: &User,
    stored: Option<&JobView>,
    form: &mut Form,
    first: Error,
) -> Result<StatusCode, Problem> {
    let sound = forms::sound([
        ("name", user.f.form_id.as_str()),
        ("schedule.expression", "@daily"),
        ("schedule.seconds", "1"),
        ("schedule.at", "2999-01-01 00:00"),
        ("task.name", "any"),
        ("for_each.items", "any"),
        ("task.source", "any"),
        ("retry.delay_seconds", "0"),
    ]);
    let check = |form| async move {
        let spec = job_form::read(&form, stored.map(|view| &view.spec), user.f.t)?;
        jobs::check(user.node(), &user.actor, stored.map(|view| &*view.job), spec).await
    };
    forms::refuse_all(form, user.f.t, first, &sound, check).await
}

/// Also keeps the input when a right is lacking, which may be so for only one of its fields.
pub fn refuse(
    form: &mut Form,
    t: &belfry_web::Messages,
    error: Error,
    field: &str,
) -> Result<StatusCode, Problem> {
    let Error::Forbidden(cause) = error else { return forms::refuse(form, t, error) };
    form.refuse(field, cause.render(t.locale));
    Ok(StatusCode::FORBIDDEN)
}

async fn save(user: &User, stored: Option<&JobView>, form: &Form) -> error::Result<JobView> {
    let spec = job_form::read(form, stored.map(|view| &view.spec), user.f.t)?;
    let Some(stored) = stored else {
        return jobs::create(user.node(), &user.actor, spec).await;
    };
    let (id, base) = (stored.job.id, Some(based_on(user, form)?));
    jobs::update_with_remark(user.node(), &user.actor, id, spec, base, form.value("remark")).await
}

async fn editor(
    user: &User,
    stored: Option<&JobView>,
    mut form: Form,
    status: StatusCode,
) -> Reply {
    let (node, t) = (user.node(), user.f.t);
    stored.map_or(Ok(()), |view| user.actor.require_on(Need::Edit, &view.job))?;
    let mut groups = groups::list(node, &user.actor).await?;
    groups.retain(|view| user.may(view.group.id).edit);
    if groups.is_empty() && !user.actor.is_administrator() {
        return Err(Error::Forbidden(texts::needs_role_somewhere(Need::Edit.words())).into());
    }
    for (field, value) in &mut form.theirs {
        *value = job_form::value_label(field, value, t).to_owned();
    }
    let may_script = match stored {
        Some(view) => user.may(view.job.group_id).script,
        None => groups.iter().any(|view| user.may(view.group.id).script),
    };
    let mut task_types = vec![Choice::new("handler", t.handler())];
    if may_script || form.holds("task.type", "script") {
        task_types.push(Choice::new("script", t.script()));
    }
    let newer = stored.filter(|_| form.error_of("revision").is_some());
    let mut their_changes = None;
    if let Some(newer) = newer {
        let base = revisions::find(node, &user.actor, newer.job.id, based_on(user, &form)?).await?;
        let base = base.map(|base| base.job.spec);
        job_form::merge(&mut form, base.as_ref(), &newer.spec);
        their_changes = base.map(|base| diff::between(Some(&base), &newer.spec, t));
    }
    if forms::text(&form, "schedule.zone").is_none() {
        form.set("schedule.zone", node.settings.default_zone.iana_name().unwrap_or_default());
    }
    let calendars = calendars::list(node).await?;
    let page = JobEditor {
        f: &user.f,
        is_from_file: stored.is_some_and(|view| view.enabled_in_file.is_some()),
        job: stored.map(|view| present::job_link(&view.job)),
        form,
        newer_revision: newer.map(|view| view.job.revision),
        their_changes,
        groups: present::group_choices(&groups),
        schedule_types: vec![
            Choice::new("cron", t.cron()),
            Choice::new("fixed_rate", t.fixed_rate()),
            Choice::new("fixed_delay", t.fixed_delay()),
            Choice::new("once", t.once()),
            Choice::new("manual", t.manual()),
        ],
        calendars: std::iter::once(Choice::new("", t.calendar_none()))
            .chain(calendars.iter().map(|one| Choice::new(&one.spec.name, &one.spec.name)))
            .collect(),
        days_off: present::choices(DaysOff::ALL, t),
        whens: present::choices(When::ALL, t),
        task_types,
        item_sources: vec![
            Choice::new("", t.for_each_off()),
            Choice::new("list", t.for_each_listed()),
            Choice::new("parent", t.for_each_parent()),
        ],
        may_script,
        has_script: stored.is_some_and(|view| matches!(view.spec.task, Task::Script { .. })),
        languages: present::choices(Language::ALL, t),
        routings: present::choices(Routing::ALL, t),
        blockings: present::choices(Blocking::ALL, t),
        misfires: present::choices(Misfire::ALL, t),
        log_copies: present::choices(CopyLogs::ALL, t),
        zones: crate::base::zones::names(),
    };
    show_as(status, page)
}

/// How many of the group's executors have the labels that are typed.
pub async fn matches(user: User, Typed(form): Typed) -> Reply {
    let group = groups::get(user.node(), &user.actor, form.value("group")).await?.group;
    let (text, is_warning) =
        match crate::executors::labels::cleaned("requires", &forms::items(&form, "requires")) {
            Err(invalid) => (user.say(invalid.cause), true),
            Ok(required) if required.is_empty() => (String::new(), false),
            Ok(required) => match group.matching(&required).count() {
                0 => (
                    user.say(
                        group.why_none_matches(&required).unwrap_or_else(|| group.why_empty()),
                    ),
                    true,
                ),
                count => (user.f.t.labels_match(count, group.in_rotation().count()), false),
            },
        };
    show(belfry_web::views::jobs::Hint { text, is_warning })
}

pub async fn handlers(user: User, Typed(form): Typed) -> Reply {
    let group = groups::get(user.node(), &user.actor, form.value("group")).await?.group;
    let announced = group.executors.into_iter().filter_map(|executor| executor.native);
    let names: BTreeSet<_> = announced.flat_map(|announced| announced.handlers).collect();
    show(Suggestions { names: names.into_iter().collect() })
}
