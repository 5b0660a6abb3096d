//! The pages that look across runs.

mod charts;
mod clear;
mod errors;
mod list;
mod logs;
mod overview;

use axum::routing::get;
use belfry_web::Form;
use belfry_web::views::jobs::JobLink;

use super::visit::User;
use super::{Route, forms, present};
use crate::base::JobId;
use crate::base::input::name_key;
use crate::base::time::timestamp;
use crate::error::{self, Error};
use crate::executors::groups::{self, GroupView};
use crate::jobs;

pub fn routes() -> Vec<Route> {
    vec![
        ("/", get(overview::page)),
        ("/runs", get(list::page)),
        ("/runs/clear", get(clear::page).post(clear::order)),
        ("/errors", get(errors::page)),
        ("/logs", get(logs::page)),
        ("/logs/more", get(logs::more)),
    ]
}

/// The visitor's groups. Respells the form's `group` as its group does, so that the select shows it.
pub async fn groups_for(user: &User, form: &mut Form) -> error::Result<Vec<GroupView>> {
    let groups = groups::list(user.node(), &user.actor).await?;
    let typed = name_key(form.value("group"));
    if let Some(view) = groups.iter().find(|view| name_key(&view.group.app) == typed) {
        form.set("group", &view.group.app);
    }
    Ok(groups)
}

/// A path that keeps the form's group.
fn in_group(form: &Form, path: &str, pairs: &[(&str, &str)]) -> String {
    forms::with_query(
        path,
        [("group", form.value("group"))].into_iter().chain(pairs.iter().copied()),
    )
}

/// A deleted job still has its runs.
async fn job_link(user: &User, id: Option<JobId>) -> error::Result<Option<JobLink>> {
    let Some(id) = id else { return Ok(None) };
    Ok(Some(match jobs::get(user.node(), &user.actor, id).await {
        Err(Error::NotFound(_)) => JobLink { id, path: user.f.t.job_number(id) },
        found => present::job_link(&found?.job),
    }))
}

/// Writes a time of an address as the form's control needs it.
fn respell_time(user: &User, form: &mut Form, field: &str) {
    if let Ok(Some(at)) = forms::moment(form, field, &user.zone) {
        // A range ends with the whole minute that its control shows.
        let at = at - i64::from(field.ends_with("until"));
        form.set(field, user.zone.to_datetime(timestamp(at)).strftime("%Y-%m-%dT%H:%M"));
    }
}

pub fn zone_name(user: &User) -> &str {
    &user.f.zone
}
