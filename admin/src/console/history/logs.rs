//! Searching the logs of all runs.

use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::history::{FoundLine, FoundLines, LogSearchPage};

use super::groups_for;
use crate::base::moment::Moment;
use crate::base::time::timestamp;
use crate::base::version::digest;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::run::ansi;
use crate::console::visit::{User, show, show_as};
use crate::console::{PAGE_SIZE, present};
use crate::error::Result;
use crate::jobs;
use crate::logs::search::{self, LogMatch, LogQuery};

const FILTERS: [&str; 6] = ["q", "group", "job", "from", "until", "zone"];

pub async fn page(user: User, Typed(mut form): Typed) -> Reply {
    let groups = groups_for(&user, &mut form).await?;
    let (mut status, mut found) = (StatusCode::OK, None);
    if forms::text(&form, "q").is_some() {
        match find(&user, &form).await {
            Ok(lines) => found = Some(lines),
            Err(error) => status = forms::refuse(&mut form, user.f.t, error)?,
        }
    }
    if let Ok(Some(id)) = forms::word(&form, "job")
        && let Ok(view) = jobs::get(user.node(), &user.actor, id).await
    {
        form.set("job", view.job.spec.path());
    }
    for field in ["from", "until"] {
        super::respell_time(&user, &mut form, field);
    }
    show_as(
        status,
        LogSearchPage { f: &user.f, groups: present::group_choices(&groups), found, form },
    )
}

/// The next lines, in the place of the element that asked for them.
pub async fn more(user: User, Typed(form): Typed) -> Reply {
    show(find(&user, &form).await?)
}

async fn find<'a>(user: &'a User, form: &Form) -> Result<FoundLines<'a>> {
    let moment = |field| {
        forms::moment(form, field, &user.zone).map(|at| at.map(|at| Moment::from(timestamp(at))))
    };
    let text = forms::text(form, "q").unwrap_or_default();
    let (group, job) = (forms::text(form, "group"), forms::text(form, "job"));
    let query =
        LogQuery { text: text.clone(), group, job, from: moment("from")?, until: moment("until")? };
    let before: usize = forms::number(form, "shown", user.f.t)?.unwrap_or_default();
    let room = PAGE_SIZE - before % PAGE_SIZE;
    let found =
        search::search(user.node(), &user.actor, query, forms::word(form, "cursor")?, room).await?;

    let shown = before.saturating_add(found.items.len());
    // Each piece would otherwise say the same again.
    let told = digest(&found.unreached);
    let unreached =
        if form.holds("told", &told) { Vec::new() } else { user.say_all(found.unreached) };
    let next_path = found.next.map(|cursor| {
        let (cursor, shown) = (cursor.to_string(), shown.to_string());
        let filters = FILTERS.into_iter().map(|name| (name, form.value(name)));
        forms::with_query(
            "/logs/more",
            filters.chain([("cursor", &*cursor), ("shown", &*shown), ("told", &*told)]),
        )
    });
    let line = |LogMatch { position, run_id, job, text: line, has_run, .. }| {
        let attempt = position.log_id.to_string();
        let path = match has_run {
            true => {
                forms::with_query(
                    &format!("/runs/{run_id}"),
                    [("attempt", &*attempt), ("find", &*text)],
                ) + "#log-card"
            }
            false => format!("/runs/{run_id}/log?attempt={attempt}"),
        };
        let (sent, spans) = (user.time(position.log_date_time), ansi::spans(&line, &text));
        FoundLine { path, job, run_id, has_run, sent, number: position.line, spans }
    };
    Ok(FoundLines {
        f: &user.f,
        is_full: found.items.len() == room,
        lines: found.items.into_iter().map(line).collect(),
        unreached,
        next: next_path.zip(found.next.map(|cursor| user.time(cursor.0.log_date_time))),
        shown,
    })
}
