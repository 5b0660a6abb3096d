//! A job's delayed triggers.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::starts::{TriggerList, TriggerRow};
use belfry_web::widgets::Pager;

use crate::base::input::shorten;
use crate::base::time::SECOND;
use crate::base::{Invalid, JobId};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::console::{PAGE_SIZE, present};
use crate::triggers::{self, DelayedTrigger, TriggerState};
use crate::{jobs, texts};

const SHOWN_PARAMS_CHARS: usize = 300;

/// With `move` in the query, it has the form that moves that trigger.
pub async fn list(user: User, Path(id): Path<JobId>, Typed(form): Typed) -> Reply {
    show_list(&user, id, StatusCode::OK, form).await
}

pub async fn reschedule(user: User, Path(id): Path<i64>, Typed(mut form): Typed) -> Reply {
    let (node, actor) = (user.node(), &user.actor);
    let job_id = triggers::get(node, actor, id).await?.job_id;
    let moved = async {
        let at = forms::moment(&form, "at", &user.zone)?
            .ok_or_else(|| Invalid::new("at", texts::required()))?;
        triggers::reschedule(node, actor, id, at).await
    };
    match moved.await {
        Ok(_) => Ok(user.redirect(&path_of(job_id))),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            form.set("move", id);
            show_list(&user, job_id, status, form).await
        }
    }
}

pub async fn cancel(user: User, Path(id): Path<i64>) -> Reply {
    let trigger = triggers::cancel(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&path_of(trigger.job_id)))
}

pub fn path_of(job_id: JobId) -> String {
    format!("/jobs/{job_id}/triggers")
}

async fn show_list(user: &User, id: JobId, status: StatusCode, mut form: Form) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let (job, key, cursor) = (
        jobs::get(node, actor, id).await?.job,
        forms::text(&form, "key"),
        forms::word(&form, "cursor")?,
    );
    let (found, next) = triggers::list(node, actor, id, key.as_deref(), cursor, PAGE_SIZE).await?;
    let moved: Option<i64> = forms::number(&form, "move", t)?;
    if let Some(moved) = moved {
        let time = user.time(triggers::get(node, actor, moved).await?.due_at).text;
        form.values.entry("at".into()).or_insert(time);
    }
    let row = |trigger: DelayedTrigger| TriggerRow {
        id: trigger.id,
        at: user.time(trigger.due_at),
        is_pending: trigger.state() == TriggerState::Pending,
        is_overdue: trigger.due_at < node.common_now() - 5 * SECOND,
        run_id: trigger.run_id,
        key: trigger.details.key,
        params: trigger.details.overrides.params.map(|params| shorten(&params, SHOWN_PARAMS_CHARS)),
        created_by: t.actor(&trigger.details.created_by),
    };
    let page = TriggerList {
        f: &user.f,
        job: present::job_link(&job),
        may_operate: user.may(job.group_id).operate,
        pending: triggers::count(node, actor, id).await?,
        triggers: found.into_iter().map(row).collect(),
        pager: Pager {
            first: cursor.map(|_| path_of(id)),
            next: next.map(|next| format!("{}?cursor={next}", path_of(id))),
        },
        moved,
        form,
    };
    show_as(status, page)
}
