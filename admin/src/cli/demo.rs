//! The jobs of `standalone --demo`, and their handlers.

use std::time::Duration;

use belfry_executor::{Builder, Context, HandlerResult};
use jiff::ToSpan;
use jiff::civil::Weekday;

use super::standalone::GROUP;
use crate::access::Actor;
use crate::access::accounts::new_secret;
use crate::base::Secret;
use crate::base::time::{date_of, zone_name};
use crate::calendars::calendar::{CalendarSpec, CalendarUse, DaysOff};
use crate::db::Counter;
use crate::error::Result;
use crate::jobs::for_each::ForEach;
use crate::jobs::job::{After, Blocking, JobSpec, Language, Retry, Task, When};
use crate::node::Node;
use crate::pools::pool::PoolSpec;
use crate::runs::{self, Overrides};
use crate::schedules::schedule::Schedule;
use crate::{calendars, jobs, secrets};

const CALENDAR: &str = "office";
const POOL: &str = "warehouse";

/// Always present, so that the demo jobs still run after a start without `--demo`.
pub fn with_handlers(builder: Builder) -> Builder {
    builder.handler("demo.echo", echo).handler("demo.flaky", flaky).handler("demo.slow", slow)
}

async fn echo(context: Context) -> HandlerResult {
    context.log(context.params());
    Ok(())
}

async fn flaky(context: Context) -> HandlerResult {
    context.log(format!("calling the partner, attempt {}", context.attempt()));
    if context.attempt() < 3 {
        return Err("the partner answered 503 Service Unavailable".into());
    }
    context.log("received 128 orders");
    Ok(())
}

async fn slow(context: Context) -> HandlerResult {
    const PARTS: u64 = 45;
    for part in 1..=PARTS {
        context.log(format!("rebuilding part {part} of {PARTS}"));
        context.progress(part - 1, PARTS, "parts");
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    context.progress(PARTS, PARTS, "parts");
    Ok(())
}

/// Does nothing if the database has ever had a job, so a deleted demo job stays deleted.
pub async fn seed(node: &Node, actor: &Actor) -> Result<()> {
    if node.store.read().await?.counter(Counter::JobId).await? > 0 {
        return Ok(());
    }
    calendars::create(node, actor, office_calendar(node)).await?;
    secrets::set(node, actor, GROUP, "demo-db", &Secret(new_secret())).await?;
    let pool = PoolSpec { name: POOL.into(), slots: 2, groups: None };
    crate::pools::create(node, actor, pool).await?;
    let mut scheduled = Vec::new();
    for mut spec in specs().into_iter().chain(diamond()).chain(pooled()) {
        if let Some(Schedule::Cron { zone, .. }) = spec.schedule.as_mut()
            && zone.is_empty()
        {
            *zone = zone_name(&node.settings.default_zone);
        }
        let view = jobs::create(node, actor, spec).await?;
        scheduled.extend(view.next_due_at.map(|_| view.job.id));
    }
    // There is something to look at from the first second.
    for job in scheduled {
        runs::trigger(node, actor, job, Overrides::default()).await?;
    }
    Ok(())
}

/// Its dates are counted from today, so that they are always in sight.
fn office_calendar(node: &Node) -> CalendarSpec {
    let today = date_of(node.now(), &node.settings.default_zone);
    let monday = today.saturating_add((7 + today.weekday().until(Weekday::Monday)).days());
    let day = |after: i16| monday.saturating_add(after.days());
    CalendarSpec {
        name: CALENDAR.into(),
        // UTC if the admin has no default zone.
        zone: zone_name(&node.settings.default_zone),
        description: "A made-up office, with a long weekend and a Saturday that makes up for it."
            .into(),
        holidays: vec![format!("{}..{} Long weekend", day(0), day(1))],
        working_days: vec![format!("{} Makes up for the Tuesday", day(5))],
        blackouts: vec!["sun 02:00..04:00 Maintenance".into()],
        known_until: Some(day(365).to_string()),
        ..CalendarSpec::default()
    }
}

fn job(name: &str, description: &str, task: Task) -> JobSpec {
    JobSpec {
        description: description.into(),
        tags: vec!["demo".into()],
        ..JobSpec::new(GROUP, name, task)
    }
}

fn shell(source: &str) -> Task {
    Task::Script { language: Language::Shell, source: source.into() }
}

fn cron(expression: &str) -> Option<Schedule> {
    Some(Schedule::Cron { expression: expression.into(), zone: String::new() })
}

/// Two jobs that share a pool. One of them works through a list.
fn pooled() -> [JobSpec; 2] {
    let tenants = Vec::from_iter((1..=12).map(|number| format!("tenant-{number}")));
    let billing = "sleep 3\n\
        if [ \"$BELFRY_ITEM\" = tenant-7 ] && [ \"$BELFRY_ATTEMPT\" = 1 ]; then echo 'card declined' >&2; exit 1; fi\n\
        echo \"belfry-result: billed $BELFRY_ITEM\"\n";
    [
        JobSpec {
            schedule: cron("0 0/2 * * * ?"),
            for_each: Some(ForEach { items: tenants.into(), from: None, concurrency: Some(4) }),
            pools: vec![POOL.into()],
            retry: Retry { count: 1, delay_seconds: 5, max_delay_seconds: None },
            ..job(
                "bill-tenants",
                "Bills twelve tenants, each by itself. One needs a retry.",
                shell(billing),
            )
        },
        JobSpec {
            schedule: cron("5 0/2 * * * ?"),
            pools: vec![POOL.into()],
            priority: 10,
            ..job(
                "refresh-dashboards",
                "Needs the warehouse too, and goes before the tenants.",
                shell("sleep 4\n"),
            )
        },
    ]
}

/// One job leads to two, and a fourth waits for both.
fn diamond() -> [JobSpec; 4] {
    let after = |parents: &[&str]| {
        Some(After {
            parents: parents.iter().map(|&name| name.into()).collect(),
            when: When::AllSucceeded,
        })
    };
    let count = |name, source| JobSpec {
        after: after(&["close-month"]),
        ..job(name, "One side of a diamond.", shell(source))
    };
    [
        JobSpec {
            schedule: cron("0 0 18 L * ?"),
            calendar: Some(CalendarUse { name: CALENDAR.into(), days_off: DaysOff::Previous }),
            params: "${belfry.due_at:%Y-%m}".into(),
            ..job(
                "close-month",
                "Due on the last working day of the month, and starts a flow.",
                shell("echo \"closing $1\"\n"),
            )
        },
        count("count-sales", "sleep 2\necho 'belfry-result: 128 sales'\n"),
        count("count-refunds", "sleep 1\necho 'belfry-result: 3 refunds'\n"),
        JobSpec {
            after: after(&["count-sales", "count-refunds"]),
            params: "${belfry.parent_message}".into(),
            ..job(
                "publish-totals",
                "Waits for both counts, and gets their results.",
                shell("echo \"$1\"\n"),
            )
        },
    ]
}

/// A child comes before its parent.
fn specs() -> [JobSpec; 6] {
    let handler = |name: &str| Task::Handler { name: name.into() };
    [
        JobSpec {
            schedule: Some(Schedule::FixedRate { seconds: 5 }),
            params: "all is well".into(),
            ..job("heartbeat", "Runs every five seconds.", handler("demo.echo"))
        },
        JobSpec {
            schedule: cron("15 * * * * ?"),
            retry: Retry { count: 3, delay_seconds: 2, max_delay_seconds: None },
            ..job(
                "sync-orders",
                "Fails twice, and succeeds on its second retry.",
                handler("demo.flaky"),
            )
        },
        JobSpec {
            schedule: Some(Schedule::FixedRate { seconds: 60 }),
            blocking: Blocking::DiscardLater,
            timeout_seconds: Some(120),
            ..job(
                "rebuild-index",
                "Takes 45 seconds. Watch its log grow, or kill it.",
                handler("demo.slow"),
            )
        },
        JobSpec {
            schedule: cron("0 0 * * * ?"),
            env: [("PGPASSWORD".into(), "${belfry.secret.demo-db}".into())].into(),
            ..job(
                "back-up-orders",
                "Gets a password from a secret, and prints it by mistake. Its log has *** instead.",
                shell("echo \"connecting with $PGPASSWORD\"\n"),
            )
        },
        job(
            "send-report",
            "Starts when build-report has succeeded.",
            shell("echo \"sending the report for $BELFRY_DUE_AT\"\n"),
        ),
        JobSpec {
            schedule: cron("30 * * * * ?"),
            children: vec!["send-report".into()],
            ..job(
                "build-report",
                "A shell script with a child job.",
                shell("echo \"building the report for $BELFRY_DUE_AT\"\nsleep 1\necho done\n"),
            )
        },
    ]
}
