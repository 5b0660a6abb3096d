//! A job's page.

use axum::extract::Path;
use belfry_web::Messages;
use belfry_web::chart::{Chart, Scale, Series, Slot, Tone};
use belfry_web::views::jobs::{JobLink, JobPage, Record};
use belfry_web::widgets::Fact;

use super::list::shown;
use super::revisions::versions;
use crate::alarms::{channels, incidents};
use crate::base::JobId;
use crate::base::input::shorten;
use crate::base::time::{DAY, MINUTE, SECOND, timestamp};
use crate::console::alarms;
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::history::track_record::{TrackRecord, duration};

use crate::jobs::job::{JobSpec, Task};
use crate::jobs::{self, RevisionKind};
use crate::runs::run::{Run, State};
use crate::{flows, runs as run_service};

/// The figures and the chart are of this many of the latest runs.
const WINDOW: usize = 100;
const LISTED_RUNS: usize = 10;
const SHOWN_ITEMS_CHARS: usize = 5_000;
const LISTED_REVISIONS: usize = 5;

pub async fn show_job(user: User, Path(id): Path<JobId>) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let view = jobs::get(node, actor, id).await?;
    let recent = jobs::latest_runs(node, actor, &view, WINDOW).await?;
    let runs: Vec<_> = recent.iter().map(|view| &view.run).collect();
    let marks: Vec<_> = runs.iter().take(1).map(|&run| run.into()).collect();
    let failures = jobs::failures(node, actor, std::slice::from_ref(&view)).await?;
    let fired = runs.iter().find(|run| run.cause.is_scheduled() && !run.attempts.is_empty());
    let incident = incidents::of_job(node, actor, &view.job).await?;
    let [parents, children] = jobs::neighbours(node, actor, id).await?;
    let link = |(id, path)| JobLink { id, path };
    let source = match &view.spec.task {
        Task::Script { source, .. } => Some(source.clone()),
        Task::Handler { .. } => None,
    };
    show(JobPage {
        f: &user.f,
        is_from_file: view.enabled_in_file.is_some(),
        job: shown(&user, &view, &marks, failures.get(&id)),
        previous_fire: fired.map(|run| user.job_time(&view.job, run.due_at)),
        record: record(&user, &runs),
        facts: definition(&view.spec, &channels::serving(node, &view.job).await?, t),
        incident: incident.map(|incident| alarms::incidents::row(&user, &incident)),
        texts: present::facts([
            (t.params(), Some(view.spec.params.clone())),
            (t.env(), Some(crate::jobs::env::to_lines(&view.spec.env))),
            (t.script(), source),
            (
                t.items(),
                view.spec
                    .for_each
                    .as_ref()
                    .map(|for_each| shorten(&for_each.items.join("\n"), SHOWN_ITEMS_CHARS)),
            ),
        ]),
        versions: versions(&user, &view, RevisionKind::Any, None, LISTED_REVISIONS).await?,
        calendar: view.spec.calendar.as_ref().map(|used| used.name.clone()),
        has_fixed_times: view.spec.schedule.is_some() && !view.job.has_fixed_delay(),
        pools: view.spec.pools.clone(),
        has_webhook: crate::webhooks::find(node, actor, id).await?.is_some(),
        pending_triggers: crate::triggers::count(node, actor, id).await?,
        live_runs: run_service::count_live(node, actor, id).await?,
        flow_id: match runs.first() {
            Some(latest) => flows::of_run(node, latest).await?,
            None => None,
        },
        parents: parents.into_iter().map(link).collect(),
        children: children.into_iter().map(link).collect(),
        runs: recent.iter().take(LISTED_RUNS).map(|run| user.run_row(run)).collect(),
    })
}

/// `runs` are newest first.
fn record(user: &User, runs: &[&Run]) -> Record {
    let t = user.f.t;
    let outcomes: Vec<_> = runs.iter().map(|run| (run.state, duration(run))).collect();
    let record = TrackRecord::of(&outcomes);
    let spell = |millis: Option<i64>| millis.map(|millis| t.duration(millis));
    Record {
        window: runs.len(),
        percent: record.success_percent(),
        succeeded: record.succeeded,
        failed: record.failed,
        last: spell(record.last_duration),
        median: spell(record.median),
        p95: spell(record.p95),
        counts_from_sending: runs
            .iter()
            .any(|run| duration(run).is_some() && run.started_at().is_none()),
        chart: chart(user, runs),
    }
}

fn chart(user: &User, runs: &[&Run]) -> Option<Chart> {
    let t = user.f.t;
    let timed: Vec<_> = runs.iter().rev().filter(|run| duration(run).is_some()).collect();
    let tick_format = match timed.last()?.due_at - timed[0].due_at {
        span if span > 3 * DAY => "%m-%d",
        span if span > 10 * MINUTE => "%H:%M",
        _ => "%H:%M:%S",
    };
    let slot = |run: &&&Run| {
        let due = user.time(run.due_at);
        let local = timestamp(run.due_at).to_zoned_datetime(user.zone.clone());
        Slot {
            tick: local.strftime(tick_format).to_string(),
            title: format!("{} · {} {}", t.run_number(run.id), due.text, due.zone),
            link: Some(format!("/runs/{}", run.id)),
        }
    };
    let bars = |label, tone, holds: fn(State) -> bool| {
        let values = timed.iter().map(|run| duration(run).filter(|_| holds(run.state)));
        timed.iter().any(|run| holds(run.state)).then(|| Series::bars(label, tone, values))
    };
    let series = [
        bars(t.succeeded(), Tone::Good, |state| state == State::Succeeded),
        bars(t.failed(), Tone::Bad, State::is_failure),
        bars(t.killed(), Tone::Warn, |state| state == State::Killed),
    ];
    let series: Vec<_> = series.into_iter().flatten().collect();
    let slots = timed.iter().map(slot).collect();
    Some(Chart::new(&user.f, t.duration_label(), Scale::Duration, slots, &series))
}

fn definition(spec: &JobSpec, channels: &[String], t: &Messages) -> Vec<Fact> {
    let alarm = &spec.alarm;
    let number = |number: Option<u32>| number.map(|number| number.to_string());
    let yes = |is_on: bool| is_on.then(|| t.alarm_yes().to_owned());
    let label = |value: &dyn Label| Some(value.label(t).to_owned());
    let retry = Some(spec.retry).filter(|retry| retry.count > 0);
    present::facts([
        match &spec.task {
            Task::Handler { name } => (t.handler(), Some(name.clone())),
            Task::Script { language, .. } => (t.script(), label(language)),
        },
        (t.days_off(), spec.calendar.as_ref().and_then(|used| label(&used.days_off))),
        (t.starts_at(), spec.starts_at.clone()),
        (t.ends_at(), spec.ends_at.clone()),
        (t.spread_seconds(), number(spec.spread_seconds)),
        (t.after_when(), spec.after.as_ref().and_then(|after| label(&after.when))),
        (t.owner(), Some(spec.owner.clone())),
        (t.routing(), label(&spec.routing)),
        (t.requires(), Some(spec.requires.join(", "))),
        (t.priority(), (spec.priority != 0).then(|| spec.priority.to_string())),
        (
            t.for_each(),
            spec.for_each.as_ref().map(|for_each| match for_each.from {
                Some(_) => t.for_each_parent().to_owned(),
                None => t.items_listed(for_each.items.len()),
            }),
        ),
        (
            t.items_concurrency(),
            spec.for_each.as_ref().map(|for_each| for_each.concurrency.unwrap_or(1).to_string()),
        ),
        (t.wait_for(), Some(spec.awaited().join("\n"))),
        (
            t.wait_for_timeout(),
            spec.wait_for.as_ref().map(|wait_for| (wait_for.timeout() / SECOND).to_string()),
        ),
        (t.blocking(), label(&spec.blocking)),
        (t.misfire(), spec.schedule.as_ref().and(label(&spec.misfire))),
        (t.max_concurrent(), number(spec.max_concurrent)),
        (t.timeout(), spec.timeout_seconds.map(|seconds| t.period(seconds))),
        (
            t.retries(),
            retry.map(|retry| t.retry_policy(retry.count, t.period(retry.delay_seconds))),
        ),
        (
            t.longest_delay(),
            retry.and_then(|retry| retry.max_delay_seconds).map(|seconds| t.period(seconds)),
        ),
        (t.copy_logs(), label(&spec.copy_logs)),
        (t.channels(), Some(channels.join("\n"))),
        (t.alarm_emails(), Some(alarm.emails.join("\n"))),
        (t.alarm_after_failures(), number(alarm.after_failures)),
        (t.alarm_every_failure(), yes(alarm.every_failure)),
        (t.alarm_remind(), number(alarm.remind_seconds)),
        (t.alarm_deadline(), number(alarm.deadline_seconds)),
        (t.alarm_expected(), number(alarm.expected_seconds)),
        (t.alarm_ignore_missed(), yes(alarm.ignore_missed)),
    ])
}
