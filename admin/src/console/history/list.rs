//! The list of runs.

use axum::http::StatusCode;
use belfry_web::views::history::RunList;
use belfry_web::widgets::Choice;
use belfry_web::{Form, Messages};

use super::{groups_for, job_link, zone_name};
use crate::base::moment::Moment;
use crate::base::time::timestamp;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::console::{PAGE_SIZE, present};
use crate::db::Page;
use crate::error::Result;
use crate::history::run_query::States;
use crate::history::{self, RunQuery, clearing};
use crate::runs::run::{Cause, State};
use crate::runs::{FoundRuns, RunView};

pub const FILTERS: [&str; 9] =
    ["job", "group", "state", "cause", "from", "until", "due_from", "due_until", "zone"];
const TIMES: [&str; 4] = ["from", "until", "due_from", "due_until"];

pub async fn page(user: User, Typed(mut form): Typed) -> Reply {
    let t = user.f.t;
    let groups = groups_for(&user, &mut form).await?;
    let has_times = TIMES.iter().any(|name| forms::text(&form, name).is_some());
    let zone = forms::text(&form, "zone").unwrap_or_else(|| user.f.zone.clone());
    form.set("zone", if has_times { zone.as_str() } else { "" });
    let (status, FoundRuns { page, searched_to }) = match search(&user, &form).await {
        Ok(found) => (StatusCode::OK, found),
        Err(error) => {
            let page = Page { items: Vec::new(), next: None };
            (forms::refuse(&mut form, user.f.t, error)?, FoundRuns { page, searched_to: None })
        }
    };
    let pager = forms::pager("/runs", &form, &FILTERS, "before", page.next);
    let clear_path = forms::with_query("/runs/clear", FILTERS.map(|name| (name, form.value(name))));
    respell(&user, &mut form);
    let view = RunList {
        f: &user.f,
        job: job_link(&user, forms::number(&form, "job", t).ok().flatten()).await?,
        is_filtered: pager.first.is_some()
            || FILTERS.iter().any(|name| forms::text(&form, name).is_some()),
        is_by_firing: ["from", "until"].iter().any(|name| forms::text(&form, name).is_some()),
        groups: present::group_choices(&groups),
        states: state_choices(t),
        causes: present::choices(Cause::ALL, t),
        zone: zone_name(&user).to_owned(),
        runs: page.items.iter().map(|view| user.run_row(view)).collect(),
        searched_to: searched_to.map(|at| user.time(at)),
        pager,
        clear_path: clearing::may_clear_any(&user.actor).then_some(clear_path),
        form,
    };
    // A script shows only a success, and the refusal must be seen.
    show_as(if user.f.is_poll { StatusCode::OK } else { status }, view)
}

async fn search(user: &User, form: &Form) -> Result<FoundRuns<RunView>> {
    let moment = |field| {
        forms::moment(form, field, &user.zone).map(|at| at.map(|at| Moment::from(timestamp(at))))
    };
    let query = RunQuery {
        group: forms::text(form, "group"),
        job_id: forms::number(form, "job", user.f.t)?,
        states: forms::word(form, "state")?,
        cause: forms::word(form, "cause")?,
        from: moment("from")?,
        until: moment("until")?,
        due_from: moment("due_from")?,
        due_until: moment("due_until")?,
    };
    let before = forms::number(form, "before", user.f.t)?;
    history::search(user.node(), &user.actor, query, before, PAGE_SIZE).await
}

/// Writes the values of an address as the form's controls need them.
fn respell(user: &User, form: &mut Form) {
    if let Ok(Some(states)) = forms::word::<States>(form, "state") {
        form.set("state", states.as_str());
    }
    if let Ok(Some(cause)) = forms::word::<Cause>(form, "cause") {
        form.set("cause", cause);
    }
    for field in TIMES {
        super::respell_time(user, form, field);
    }
}

fn state_choices(t: &Messages) -> Vec<Choice> {
    let families = [
        Choice::new(States::FAILURE, t.runs_any_failure()),
        Choice::new(States::LIVE, t.runs_any_live()),
    ];
    families.into_iter().chain(present::choices(State::ALL, t)).collect()
}
