//! A wrong clock damages no schedule.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::Result;
use belfry_admin::base::Millis;
use belfry_admin::base::clock::{Clock, SystemClock};
use belfry_admin::base::time::{DAY, HOUR, SECOND};
use belfry_admin::history::prune::Pruner;
use belfry_admin::runs::duties::clock::ClockMonitor;
use belfry_admin::runs::duties::schedule;
use belfry_trials::database::{Database, Engine};
use belfry_trials::on_each_database;
use serde_json::json;

use crate::rig::{GROUP, Rig, START, TOKEN, each, every, id};

const MONTH: Millis = 31 * DAY;

#[derive(Default)]
struct FaultyClock(AtomicI64);

impl Clock for FaultyClock {
    fn now(&self) -> Millis {
        SystemClock.now() + self.0.load(Ordering::SeqCst)
    }
}

on_each_database!(an_admin_whose_clock_is_a_month_off_changes_nothing_and_says_so);
async fn an_admin_whose_clock_is_a_month_off_changes_nothing_and_says_so(
    engine: Engine,
) -> Result<()> {
    let clock = Arc::new(FaultyClock::default());
    let rig = Rig::with_clock(Arc::new(Database::fresh(engine).await?), clock.clone()).await?;
    rig.post("/groups", json!({"app": GROUP, "token": TOKEN})).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let job = rig
        .job("job", json!({"schedule": every(3_600), "retry": {"count": 1, "delay_seconds": 900}}))
        .await?;
    let (old, live) = (rig.trigger(job).await?, rig.trigger(job).await?);
    rig.finish(old, 200, "").await?;
    let before = rig.get(&format!("/jobs/{job}")).await?;

    for (error, direction) in [(MONTH, "ahead of"), (-MONTH, "behind")] {
        clock.0.store(error, Ordering::SeqCst);
        assert!(!matches!(schedule::pass(rig.node()).await, Ok(0)));
        assert!(Pruner::default().pass(rig.node()).await.is_err());
        ClockMonitor::default().pass(rig.node()).await?;
        assert_eq!(rig.edit(job, json!({"schedule": every(60)})).await?.0, 503);
        let (status, reason) = rig.readiness().await?;
        assert!(
            status == 503 && reason.contains(&format!("{direction} the database's")),
            "{reason}"
        );
    }
    rig.xxl("/api/callback", TOKEN, json!([{"logId": live, "handleCode": 500}])).await?;

    clock.0.store(0, Ordering::SeqCst);
    assert_eq!(rig.readiness().await?.0, 200);
    assert_eq!(rig.get(&format!("/jobs/{job}")).await?, before);
    rig.settle().await?;
    let states = each(&rig.runs_of(job).await?, "state");
    assert_eq!(states, json!(["succeeded", "waiting"]), "the retry keeps its delay");
    Ok(())
}

on_each_database!(what_a_clock_that_ran_ahead_unnoticed_did_is_mended);
async fn what_a_clock_that_ran_ahead_unnoticed_did_is_mended(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let cron = |expression| json!({"type": "cron", "expression": expression, "zone": "UTC"});
    let daily = rig.job("daily", json!({"schedule": cron("0 2 * * *"), "misfire": "skip"})).await?;
    let often =
        rig.job("often", json!({"schedule": cron("*/25 * * * *"), "misfire": "skip"})).await?;
    let retried = rig.trigger(rig.job("retried", json!({"retry": {"count": 1}})).await?).await?;
    let mut clock_monitor = ClockMonitor::default();
    clock_monitor.pass(rig.node()).await?;
    rig.jump(MONTH + 10 * SECOND).await?;
    rig.finish(retried, 500, "").await?;

    rig.clock.advance(-MONTH + HOUR);
    clock_monitor.pass(rig.node()).await?;
    rig.settle().await?;
    assert_eq!(executor.received().len(), 2, "the retry does not wait for a month");
    rig.expect(id(&rig.runs_of(often).await?[0])?, "skipped", "missed_until_clock_step").await?;
    rig.jump(HOUR - 10 * SECOND).await?;
    let runs = rig.runs_of(daily).await?;
    rig.expect(id(&runs[0])?, "skipped", "clock_was_ahead").await?;
    assert_eq!(
        (&runs[1]["due_at"], &runs[1]["state"]),
        (&json!("2027-01-01T02:00:00Z"), &json!("queued"))
    );
    Ok(())
}

on_each_database!(a_start_looks_only_at_jobs_that_were_planned_on_a_later_clock);
async fn a_start_looks_only_at_jobs_that_were_planned_on_a_later_clock(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let cron = |expression| json!({"type": "cron", "expression": expression, "zone": "UTC"});
    let sound = rig.job("sound", json!({"schedule": cron("0 2 1 6 *")})).await?;
    let fired = rig.job("fired", json!({"schedule": cron("0 2 * * *")})).await?;
    let paused = json!({"schedule": cron("0 2 * * *"), "enabled": false});
    let resumed = rig.job("resumed", paused).await?;
    rig.jump(MONTH).await?;
    rig.act(&format!("/jobs/{resumed}/resume")).await?;
    let created = rig.job("created", json!({"schedule": cron("0 2 * * *")})).await?;
    rig.clock.advance(-MONTH);

    let rig = rig.restart().await?;
    let mut suspects = rig.node().store.read().await?.jobs_planned_beyond(START + HOUR).await?;
    suspects.sort_unstable();
    assert_eq!(suspects, [fired, resumed, created]);
    ClockMonitor::default().pass(rig.node()).await?;
    let due = async |job| anyhow::Ok(rig.get(&format!("/jobs/{job}")).await?["next_due_at"].take());
    assert_eq!(due(sound).await?, "2027-06-01T02:00:00Z");
    for job in suspects {
        assert_eq!(due(job).await?, "2027-01-01T02:00:00Z");
    }
    Ok(())
}
