//! Failures grouped by their cause.

use belfry_web::chart::thousands;
use belfry_web::views::history::{ErrorRow, ErrorsPage, JobHit};
use belfry_web::widgets::Choice;

use super::{groups_for, in_group};
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::history::Hits;
use crate::history::errors::{self, ErrorQuery, ErrorView, MAX_ERRORS};
use crate::history::run_query::Period;
use crate::runs::RunView;

pub async fn page(user: User, Typed(mut form): Typed) -> Reply {
    let t = user.f.t;
    let groups = groups_for(&user, &mut form).await?;
    let period: Period = forms::word(&form, "period")?.unwrap_or_default();
    form.set("period", period);
    let only = forms::number(&form, "error", t)?;
    let query = ErrorQuery { group: forms::text(&form, "group"), period, only };
    let report = errors::report(user.node(), &user.actor, query).await?;

    let path = |period: Period, error: &str| {
        in_group(&form, "/errors", &[("period", period.as_str()), ("error", error)])
    };
    let hit = |(view, hits): &(RunView, Hits)| JobHit {
        run: user.run_row(view),
        count: thousands(hits.count),
        last: user.time(hits.last_at),
    };
    let row = |error: &ErrorView| {
        Some(ErrorRow {
            fingerprint: error.fingerprint,
            path: path(period, &error.fingerprint.to_string()),
            state: present::badge(error.jobs.first()?.0.run.state, t),
            pattern: user.say(&error.pattern),
            count: thousands(error.count),
            first: user.time(error.first_at),
            last: user.time(error.last_at),
            job_count: error.job_count,
            jobs: error.jobs.iter().map(hit).collect(),
        })
    };
    let mut summary = t.errors_summary(thousands(report.failures), report.error_count);
    if report.error_count > MAX_ERRORS {
        summary.push_str(&t.errors_only_top(MAX_ERRORS));
    }
    show(ErrorsPage {
        f: &user.f,
        groups: present::group_choices(&groups),
        periods: vec![
            Choice::new(Period::Hour, t.errors_last_hour()),
            Choice::new(Period::Day, t.errors_last_day()),
            Choice::new(Period::Week, t.errors_last_week()),
            Choice::new(Period::Month, t.errors_last_month()),
        ],
        summary,
        cut: report
            .counted_since
            .map(|at| (t.errors_cut(thousands(report.failures)), user.time(at))),
        errors: report.errors.iter().filter_map(row).collect(),
        all_path: only.map(|_| path(period, "")),
        longest_path: (period != Period::Month).then(|| path(Period::Month, form.value("error"))),
        form,
    })
}
