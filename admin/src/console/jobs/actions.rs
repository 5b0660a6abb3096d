//! What one job's buttons do.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::jobs::TriggerPage;
use belfry_web::widgets::Choice;

use crate::access::rights::Need;
use crate::base::{JobId, RunId};
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::error;
use crate::executors::groups;
use crate::jobs;
use crate::runs::{self, Overrides};

pub async fn set_enabled<const ENABLED: bool>(
    user: User,
    Path(id): Path<JobId>,
    Typed(form): Typed,
) -> Reply {
    jobs::set_enabled(user.node(), &user.actor, id, ENABLED).await?;
    Ok(user.return_to(form.value("next"), &format!("/jobs/{id}")))
}

pub async fn delete(user: User, Path(id): Path<JobId>) -> Reply {
    jobs::delete(user.node(), &user.actor, id).await?;
    Ok(user.redirect("/jobs"))
}

pub async fn kill(user: User, Path(id): Path<JobId>) -> Reply {
    runs::kill_all(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/jobs/{id}")))
}

pub async fn trigger_page(user: User, Path(id): Path<JobId>, Typed(query): Typed) -> Reply {
    let mut form = Form::default();
    form.set("later", query.value("later"));
    trigger_form(&user, id, None, form, StatusCode::OK).await
}

/// Without a `params` field, as from a list's button, the job's own are used.
pub async fn trigger(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    let params = form.values.get("params").cloned();
    let items = forms::text(&form, "items").map(|_| forms::lines(&form, "items").into());
    let overrides = Overrides { params, executor: forms::text(&form, "executor"), items };
    let (node, actor) = (user.node(), &user.actor);
    let started = async {
        match forms::moment(&form, "at", &user.zone)? {
            None if form.holds("later", "true") => {
                Err(crate::base::Invalid::new("at", crate::texts::required()).into())
            }
            None => runs::trigger(node, actor, id, overrides)
                .await
                .map(|view| format!("/runs/{}", view.run.id)),
            Some(at) => crate::triggers::create(node, actor, id, (at, overrides), None)
                .await
                .map(|_| super::triggers::path_of(id)),
        }
    };
    match started.await {
        Ok(path) => Ok(user.redirect(&path)),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            trigger_form(&user, id, None, form, status).await
        }
    }
}

/// With `again`, it only chooses the executor on which that run is run again.
pub async fn trigger_form(
    user: &User,
    id: JobId,
    again: Option<RunId>,
    mut form: Form,
    status: StatusCode,
) -> Reply {
    let job = jobs::get(user.node(), &user.actor, id).await?.job;
    user.actor.require_on(Need::Operate, &job)?;
    form.values.entry("params".into()).or_insert_with(|| job.spec.params.clone());
    let page = TriggerPage {
        f: &user.f,
        job: present::job_link(&job),
        again,
        has_items: job.spec.for_each.is_some(),
        form,
        executors: executor_choices(user, &job.spec.group).await?,
    };
    show_as(status, page)
}

pub async fn executor_choices(user: &User, app: &str) -> error::Result<Vec<Choice>> {
    let group = groups::get(user.node(), &user.actor, app).await?.group;
    let listed =
        group.executors.iter().map(|executor| Choice::new(&executor.address, &executor.address));
    Ok([Choice::new("", user.f.t.as_routed())].into_iter().chain(listed).collect())
}
