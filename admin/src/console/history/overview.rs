//! The first page: what is broken, what is running, and what comes next.

use belfry_web::chart::thousands;
use belfry_web::views::history::{FailingJob, LiveRun, OverviewPage, Tile};
use belfry_web::widgets::Choice;
use belfry_web::{Form, Messages};

use super::charts::Charts;
use super::{groups_for, in_group, zone_name};
use crate::alarms::incidents::{self, Query};
use crate::calendars;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::console::{alarms, present};
use crate::executors::groups::GroupView;
use crate::history::overview::{self, Overview, executors_online};
use crate::history::run_query::{Grain, States};
use crate::history::streak::Streak;
use crate::history::trends::{self, Bucket};
use crate::runs::RunView;
use crate::runs::run::State;

const UNSERVED_NAMED: usize = 10;

pub async fn page(user: User, Typed(mut form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let grain: Grain = forms::word(&form, "by")?.unwrap_or_default();
    form.set("by", grain);
    let groups = groups_for(&user, &mut form).await?;
    let app = forms::text(&form, "group");
    let now = overview::get(node, actor, app.as_deref()).await?;
    let buckets = trends::buckets_in(node, actor, app.as_deref(), grain, &user.zone).await?;

    let is_chosen = |view: &&GroupView| app.as_ref().is_none_or(|app| *app == view.group.app);
    let online: Vec<_> =
        groups.iter().filter(is_chosen).map(|view| (view, executors_online(node, view))).collect();
    let job_count = online.iter().map(|(view, _)| view.job_count).sum();
    let unserved = online.iter().filter(|(view, online)| view.job_count > 0 && *online == 0);
    let mut unserved: Vec<_> = unserved.map(|(view, _)| view.group.app.clone()).collect();
    let unnamed = unserved.len().saturating_sub(UNSERVED_NAMED);
    unserved.truncate(UNSERVED_NAMED);

    let failing = |(view, streak): &(RunView, Streak)| FailingJob {
        run: user.run_row(view),
        since: user.time(streak.since),
        failures: thousands(streak.failures),
    };
    let live = |view: &RunView| LiveRun {
        run: user.run_row(view),
        age: t.duration(node.common_now() - view.run.created_at),
    };
    let period = if grain == Grain::Hour { t.errors_last_day() } else { t.errors_last_month() };
    let charts = Charts { user: &user, form: &form, grain, buckets: &buckets };
    show(OverviewPage {
        f: &user.f,
        groups: present::group_choices(&groups),
        grains: vec![
            Choice::new(Grain::Hour, t.overview_by_hour()),
            Choice::new(Grain::Day, t.overview_by_day()),
        ],
        has_jobs: job_count > 0,
        failing_tile: Tile {
            figure: thousands(now.failing_count),
            note: t.overview_of_jobs(thousands(job_count)),
            path: in_group(&form, "/jobs", &[("state", "failing")]),
            is_alarming: now.failing_count > 0,
        },
        live_tile: live_tile(&now, &form, t),
        success_tile: success_tile(&buckets, &form, t),
        executors_tile: Tile {
            figure: online.iter().map(|(_, online)| online).sum::<usize>().to_string(),
            note: t.overview_groups_served(online.iter().filter(|g| g.1 > 0).count(), online.len()),
            path: "/groups".to_owned(),
            is_alarming: job_count > 0 && online.iter().all(|(_, online)| *online == 0),
        },
        unserved: (unserved, unnamed),
        failing: now.failing.iter().map(failing).collect(),
        open_incidents: incidents::count(node, actor, Query { group: app, ..Query::open() })
            .await?,
        has_breaks: alarms::incidents::has_breaks(&user).await?,
        calendar_warnings: user.say_all(calendars::warnings(node, actor).await?),
        incidents_path: in_group(&form, "/incidents", &[]),
        errors_path: in_group(&form, "/errors", &[]),
        live: now.live.iter().map(live).collect(),
        next_due: now
            .next_due
            .iter()
            .map(|(job, at)| (present::job_link(job), user.job_time(job, *at)))
            .collect(),
        span: t.overview_span(period, zone_name(&user)),
        outcomes: charts.outcomes(),
        lateness: charts.lateness(),
        form,
    })
}

fn live_tile(now: &Overview, form: &Form, t: &Messages) -> Tile {
    let count = |state| {
        thousands(now.live_counts.iter().find(|count| count.0 == state).map_or(0, |count| count.1))
    };
    Tile {
        figure: count(State::Running),
        note: t.overview_live_note(count(State::Queued), count(State::Waiting)),
        path: in_group(form, "/runs", &[("state", States::LIVE)]),
        is_alarming: false,
    }
}

/// Of the runs that succeeded or failed. Rounded down, so that only no failure reads 100%.
fn success_tile(buckets: &[Bucket], form: &Form, t: &Messages) -> Tile {
    let sum = |such: fn(State) -> bool| buckets.iter().map(|b| b.totals.count(such)).sum::<i64>();
    let (successes, failures) = (sum(|state| state == State::Succeeded), sum(State::is_failure));
    let runs = successes + failures;
    Tile {
        figure: match (successes * 1_000).checked_div(runs) {
            None => "–".to_owned(),
            Some(1_000) => "100%".to_owned(),
            Some(share) => format!("{}.{}%", share / 10, share % 10),
        },
        note: t.overview_success_note(thousands(failures), thousands(runs)),
        path: in_group(form, "/runs", &[("state", States::FAILURE)]),
        is_alarming: false,
    }
}
