//! A job's revisions: their list, the difference between two, and going back.

use axum::extract::Path;
use belfry_web::Form;
use belfry_web::views::revisions::{Comparison, RevisionList, RevisionRow, Versions};

use super::diff;
use crate::base::{Invalid, JobId};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::console::{PAGE_SIZE, present};
use crate::error::{self, Error};
use crate::jobs::job::{Job, JobSpec, Task};
use crate::jobs::{self, JobView, RevisionKind, RevisionNote, revisions};

/// `only=script` leaves out the revisions that did not change the task.
pub async fn list(user: User, Path(id): Path<JobId>, Typed(form): Typed) -> Reply {
    let view = jobs::get(user.node(), &user.actor, id).await?;
    let kind = if form.holds("only", "script") { RevisionKind::NewTask } else { RevisionKind::Any };
    let before = forms::number(&form, "before", user.f.t)?;
    let versions = versions(&user, &view, kind, before, PAGE_SIZE).await?;
    show(RevisionList {
        f: &user.f,
        job: present::job_link(&view.job),
        pager: forms::pager(
            &format!("/jobs/{id}/revisions"),
            &form,
            &["only"],
            "before",
            versions.next,
        ),
        versions,
    })
}

pub async fn versions(
    user: &User,
    view: &JobView,
    kind: RevisionKind,
    before: Option<i64>,
    limit: usize,
) -> error::Result<Versions> {
    let page = revisions::list(user.node(), &user.actor, view.job.id, kind, before, limit).await?;
    let may = user.may(view.job.group_id);
    let of_script = kind == RevisionKind::NewTask;
    Ok(Versions {
        job_id: view.job.id,
        current: view.job.revision,
        starts_with_current: before.is_none(),
        of_script,
        may_go_back: if of_script { may.script } else { may.edit },
        rows: page.items.into_iter().map(|note| row(user, note)).collect(),
        next: page.next,
    })
}

/// Without `from`, what revision `to` changed. `only=script` leaves out the other fields.
/// `to` in the query comes from the page's own form.
pub async fn compare(user: User, Path((id, to)): Path<(JobId, i64)>, Typed(form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    if let Some(to) = forms::number::<i64>(&form, "to", t)? {
        let path = format!("/jobs/{id}/revisions/{to}");
        return Ok(user.redirect(&forms::with_query(
            &path,
            ["from", "only"].map(|name| (name, form.value(name))),
        )));
    }
    let new = revisions::require(node, actor, id, to).await?;
    let old = match forms::number(&form, "from", t)? {
        Some(0) => None,
        Some(from) => Some(revisions::require(node, actor, id, from).await?),
        None => revisions::find(node, actor, id, to - 1).await?,
    };
    let current = match jobs::get(node, actor, id).await {
        Err(Error::NotFound(_)) => None,
        found => Some(found?.job),
    };
    let only_script = form.holds("only", "script");
    let before = old.as_ref().map(|old| match only_script {
        true => JobSpec { task: old.job.spec.task.clone(), ..new.job.spec.clone() },
        // This is a revert's preview, and that leaves a pause alone.
        false if current.as_ref().is_some_and(|job| job.revision == old.job.revision) => {
            JobSpec { enabled: new.job.spec.enabled, ..old.job.spec.clone() }
        }
        false => old.job.spec.clone(),
    });
    let is_script = |job: &Job| matches!(job.spec.task, Task::Script { .. });
    let may_go_back = current.as_deref().is_some_and(|job| {
        let may = user.may(job.group_id);
        let changes_script =
            job.spec.task != new.job.spec.task && (is_script(job) || is_script(&new.job));
        let has_effect = if only_script {
            changes_script && is_script(&new.job)
        } else {
            !job.spec.runs_like(&new.job.spec)
        };
        has_effect && if changes_script { may.script } else { may.edit }
    });
    show(Comparison {
        f: &user.f,
        job: present::job_link(current.as_deref().unwrap_or(&new.job)),
        current: current.as_ref().map(|job| job.revision),
        only_script,
        may_go_back,
        changes: diff::between(before.as_ref(), &new.job.spec, t),
        from: old.map(|old| row(&user, old.note)),
        to: row(&user, new.note),
    })
}

pub async fn revert(user: User, Path((id, to)): Path<(JobId, i64)>, Typed(form): Typed) -> Reply {
    revisions::revert(user.node(), &user.actor, id, to, based_on(&user, &form)?).await?;
    Ok(user.redirect(&format!("/jobs/{id}")))
}

pub async fn roll_back_script(
    user: User,
    Path((id, to)): Path<(JobId, i64)>,
    Typed(form): Typed,
) -> Reply {
    revisions::roll_back_script(user.node(), &user.actor, id, to, based_on(&user, &form)?).await?;
    Ok(user.redirect(&format!("/jobs/{id}/script")))
}

/// A form without its revision matches none, so it cannot overwrite unseen.
pub fn based_on(user: &User, form: &Form) -> Result<i64, Invalid> {
    Ok(forms::number(form, "revision", user.f.t)?.unwrap_or(0))
}

fn row(user: &User, note: RevisionNote) -> RevisionRow {
    let RevisionNote { revision, author, remark, saved_at } = note;
    RevisionRow {
        number: revision,
        author: user.f.t.actor(&author),
        remark: user.say(remark),
        saved: user.time(saved_at),
    }
}
