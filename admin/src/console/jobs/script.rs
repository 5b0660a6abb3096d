//! The script editor.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::revisions::ScriptEditor;

use super::editor::refuse;
use super::revisions::{based_on, versions};
use super::{diff, form as job_form};
use crate::base::{JobId, RunId};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::console::{PAGE_SIZE, present};
use crate::error::{self, Error};

use crate::jobs::job::{JobSpec, Language, Task};
use crate::jobs::{self, JobView, RevisionKind, revisions};
use crate::runs::{self, Overrides};

/// `run` is the run whose log to show, and `saved` the revision that was just saved, or 0.
pub async fn open(user: User, Path(id): Path<JobId>, Typed(query): Typed) -> Reply {
    let stored = jobs::get(user.node(), &user.actor, id).await?;
    if !matches!(stored.spec.task, Task::Script { .. }) {
        return Ok(user.redirect(&format!("/jobs/{id}")));
    }
    let run = match forms::number(&query, "run", user.f.t)? {
        Some(run) => match runs::get(user.node(), &user.actor, run).await {
            // It may have been pruned since the address was kept.
            Err(Error::NotFound(_)) => None,
            found => (found?.run.job_id == id).then_some(run),
        },
        None => None,
    };
    let mut form = job_form::write(&stored.spec);
    form.set("revision", stored.job.revision);
    form.set("saved", query.value("saved"));
    editor(&user, &stored, form, run, StatusCode::OK).await
}

/// With `run=true`, also starts the job.
pub async fn save(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    job_form::accept_overwrite(&mut form);
    let before = jobs::get(user.node(), &user.actor, id).await?;
    let saved = match store(&user, id, &form).await {
        Ok(view) if view.job.revision == before.job.revision => 0,
        Ok(view) => view.job.revision,
        Err(error) => {
            let status = refuse(&mut form, user.f.t, error, "task.source")?;
            return editor(&user, &before, form, None, status).await;
        }
    };
    let path = format!("/jobs/{id}/script?saved={saved}");
    if !form.holds("run", "true") {
        return Ok(user.redirect(&path));
    }
    match runs::trigger(user.node(), &user.actor, id, Overrides::default()).await {
        Ok(view) => Ok(user.redirect(&format!("{path}&run={}", view.run.id))),
        // A copy is saved but not run, and its page says why.
        Err(Error::Conflict(_)) => Ok(user.redirect(&path)),
        Err(error) => Err(error.into()),
    }
}

async fn store(user: &User, id: JobId, form: &Form) -> error::Result<JobView> {
    let (script, base) = (job_form::script(form)?, based_on(user, form)?);
    revisions::save_script(
        user.node(),
        &user.actor,
        id,
        script,
        base,
        jobs::clean_remark(form.value("remark"))?,
    )
    .await
}

async fn editor(
    user: &User,
    stored: &JobView,
    form: Form,
    run: Option<RunId>,
    status: StatusCode,
) -> Reply {
    let t = user.f.t;
    let typed = job_form::script(&form).ok().filter(|_| form.error_of("revision").is_some());
    let conflict = typed.map(|mut task| {
        if let Task::Script { source, .. } = &mut task {
            *source = source.replace("\r\n", "\n");
        }
        diff::between(Some(&stored.spec), &JobSpec { task, ..stored.spec.clone() }, t)
    });
    let page = ScriptEditor {
        is_from_file: stored.enabled_in_file.is_some(),
        f: &user.f,
        job: present::job_link(&stored.job),
        may: user.may(stored.job.group_id),
        saved: forms::number(&form, "saved", t)?,
        form,
        languages: present::choices(Language::ALL, t),
        conflict,
        versions: versions(user, stored, RevisionKind::NewTask, None, PAGE_SIZE).await?,
        warnings: user.say_all(&stored.warnings),
        run,
    };
    show_as(status, page)
}
