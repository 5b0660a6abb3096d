//! The pages of holds.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::{get, post};
use belfry_web::Form;
use belfry_web::views::holds::{HoldEditor, HoldList, HoldNotice, HoldPage, HoldRow};
use belfry_web::widgets::Choice;

use super::forms::{self, Typed};
use super::problem::Reply;
use super::visit::{User, Visit, show, show_as};
use super::{Route, present};
use crate::access::rights::Need;
use crate::base::{Invalid, time};
use crate::error::{Error, Result};
use crate::executors::groups;
use crate::holds::hold::{Hold, HoldId};
use crate::holds::{self, HoldView, JobName, NewHold, Standing, Waiting};
use crate::{jobs, texts};

/// In the place of a group's name, which cannot be this.
const EVERYTHING: &str = "*";

pub fn routes() -> Vec<Route> {
    vec![
        ("/holds", get(list)),
        ("/holds/new", get(blank).post(create)),
        ("/holds/{id}", get(page)),
        ("/holds/{id}/release", post(async |user, id| release(user, id, Waiting::Run).await)),
        ("/holds/{id}/skip", post(async |user, id| release(user, id, Waiting::Skip).await)),
    ]
}

async fn list(user: User) -> Reply {
    let mut holds = Vec::new();
    for view in holds::list(user.node(), &user.actor).await? {
        holds.push(row(
            &user,
            &view,
            &holds::standing(user.node(), &user.actor, &view.hold).await?,
        ));
    }
    let may_add = user.actor.groups_for(Need::Operate).is_none_or(|groups| !groups.is_empty());
    show(HoldList { f: &user.f, holds, may_add })
}

async fn page(user: User, Path(id): Path<HoldId>) -> Reply {
    let (node, actor) = (user.node(), &user.actor);
    let view = match holds::get(node, actor, id).await {
        // It has ended while the page was open.
        Err(Error::NotFound(_)) if user.f.is_poll => {
            return Ok(axum::response::IntoResponse::into_response([(
                "hx-redirect",
                format!("{}/holds", user.f.base),
            )]));
        }
        found => found?,
    };
    let standing = holds::standing(node, actor, &view.hold).await?;
    let [under_way, waiting] = (standing.runs(node, actor).await?)
        .map(|runs| runs.iter().map(|run| user.run_row(run)).collect());
    let job = view.hold.target.job_id().map(|id| id.to_string()).unwrap_or_default();
    let group = view.group.as_ref().map_or(EVERYTHING, |group| &group.1);
    let same = [("job", &*job), ("group", group), ("reason", &view.hold.reason.english())];
    show(HoldPage {
        change_path: forms::with_query("/holds/new", same),
        f: &user.f,
        hold: row(&user, &view, &standing),
        may_release: view.may_be_released_by(actor),
        is_after_restore: view.hold.is_after_restore,
        under_way,
        waiting,
    })
}

async fn blank(user: User, Typed(form): Typed) -> Reply {
    editor(&user, StatusCode::OK, form).await
}

async fn editor(user: &User, status: StatusCode, form: Form) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let job = match forms::number(&form, "job", t)? {
        Some(id) => Some(present::job_link(&jobs::get(node, actor, id).await?.job)),
        None => None,
    };
    let mut groups = groups::list(node, actor).await?;
    groups.retain(|view| actor.may(Need::Operate, view.group.id));
    let mut targets = vec![Choice::new("", "")];
    targets.extend(present::group_choices(&groups));
    targets.extend(actor.is_administrator().then(|| Choice::new(EVERYTHING, t.hold_everything())));
    show_as(status, HoldEditor { f: &user.f, job, targets, form })
}

async fn create(user: User, Typed(mut form): Typed) -> Reply {
    match save(&user, &form).await {
        Ok(view) => Ok(user.redirect(&format!("/holds/{}", view.hold.id))),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            editor(&user, status, form).await
        }
    }
}

async fn save(user: &User, form: &Form) -> Result<HoldView> {
    let (job, group) = (forms::number(form, "job", user.f.t)?, forms::text(form, "group"));
    if job.is_none() && group.is_none() {
        return Err(Invalid::new("group", texts::required()).into());
    }
    let new = NewHold {
        group: group.filter(|app| app != EVERYTHING),
        job: job.map(JobName::Id),
        reason: form.value("reason").to_owned(),
        until: forms::text(form, "until"),
    };
    // The zone that the form has named, as its reader may have chosen another since.
    let zone = time::zone(form.value("zone")).unwrap_or_else(|_| user.zone.clone());
    holds::create(user.node(), &user.actor, new, &zone).await
}

async fn release(user: User, Path(id): Path<HoldId>, waiting: Waiting) -> Reply {
    holds::release(user.node(), &user.actor, id, Some(waiting)).await?;
    Ok(user.redirect("/holds"))
}

fn row(user: &User, view: &HoldView, standing: &Standing) -> HoldRow {
    HoldRow {
        notice: user.hold_notice(&view.hold, view.name()),
        job_id: view.hold.target.job_id(),
        since: user.time(view.hold.created_at),
        under_way: standing.under_way.len(),
        waiting: standing.waiting.len(),
    }
}

impl Visit {
    /// Without a `name`, it is said to hold everything.
    pub fn hold_notice(&self, hold: &Hold, name: Option<&str>) -> HoldNotice {
        HoldNotice {
            id: hold.id,
            target: name.unwrap_or(self.f.t.hold_everything()).to_owned(),
            reason: self.say(&hold.reason),
            author: self.f.t.actor(&hold.author),
            until: hold.until.map(|until| self.time(until)),
        }
    }
}
