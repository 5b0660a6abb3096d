//! The totals, which jobs are failing, and failures grouped by cause.

use anyhow::Result;
use belfry_admin::access::Actor;
use belfry_admin::access::rights::Role;
use belfry_admin::base::time::{DAY, HOUR, SECOND};
use belfry_admin::history::errors::{self, ErrorQuery};
use belfry_admin::history::run_query::{Grain, Period};
use belfry_admin::history::totals::Totals;
use belfry_admin::history::{overview, trends};
use belfry_admin::runs::run::State;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use futures_util::future::try_join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::history_rig::administrator;
use crate::rig::{GROUP, Rig, START, every, items};

async fn totals(rig: &Rig, actor: &Actor, app: Option<&str>) -> Result<Totals> {
    let mut sum = Totals::default();
    for bucket in trends::buckets(rig.node(), actor, app, Grain::Day).await? {
        sum += bucket.totals;
    }
    Ok(sum)
}

/// Successes and failures, in all groups.
async fn tally(rig: &Rig) -> Result<(i64, i64)> {
    let totals = totals(rig, &administrator(), None).await?;
    Ok((totals.count(|state| state == State::Succeeded), totals.count(State::is_failure)))
}

/// Each failing job's latest failure, and how many it has had in a row.
async fn failing(rig: &Rig) -> Result<Vec<(i64, i64)>> {
    let now = overview::get(rig.node(), &administrator(), None).await?;
    assert_eq!(now.failing_count, now.failing.len() as i64);
    Ok(now.failing.iter().map(|(view, streak)| (view.run.id, streak.failures)).collect())
}

/// Each error's pattern, count and number of jobs.
async fn grouped(rig: &Rig, actor: &Actor, period: Period) -> Result<Value> {
    let report = errors::report(rig.node(), actor, ErrorQuery { period, ..ErrorQuery::default() });
    Ok(report.await?.errors.iter().map(|e| json!([e.pattern, e.count, e.job_count])).collect())
}

on_each_database!(totals_outlive_pruning_which_ends_a_streak);
async fn totals_outlive_pruning_which_ends_a_streak(engine: Engine) -> Result<()> {
    let rig = Rig::with_settings(engine, |settings| settings.retention = Some(DAY)).await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("job", json!({})).await?;
    rig.complete(job, "").await?;
    let failed = rig.complete(job, "no").await?;
    rig.finish(failed, 500, "no").await?;
    assert_eq!((tally(&rig).await?, failing(&rig).await?), ((1, 1), vec![(failed, 1)]));
    rig.clock.advance(2 * DAY);
    rig.prune_all().await?;
    assert!(items(&rig.get("/runs").await?).is_empty());
    assert_eq!((tally(&rig).await?, failing(&rig).await?), ((1, 1), vec![]));
    assert_eq!(grouped(&rig, &administrator(), Period::Month).await?, json!([]));
    Ok(())
}

on_each_database!(a_late_result_puts_right_all_that_counted_the_run_as_lost);
async fn a_late_result_puts_right_all_that_counted_the_run_as_lost(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    let recovers = rig.trigger(rig.job("recovers", json!({})).await?).await?;
    let fails = rig.trigger(rig.job("fails", json!({})).await?).await?;
    rig.watch_for(120).await?;
    assert_eq!(totals(&rig, &administrator(), None).await?.count(|s| s == State::Lost), 2);
    assert_eq!(failing(&rig).await?, [(fails, 1), (recovers, 1)]);

    // In another hour, and through an admin that adds to other rows.
    rig.clock.advance(HOUR);
    let rig = rig.restart().await?;
    rig.finish(recovers, 200, "").await?;
    rig.finish(fails, 500, "disk 3 is full").await?;
    let hours = trends::buckets(rig.node(), &administrator(), Some(GROUP), Grain::Hour).await?;
    let busy = hours.iter().filter(|hour| hour.totals != Totals::default());
    assert!(busy.map(|hour| (hour.from, hour.totals.runs)).eq([(START, [1, 1, 0, 0, 0, 0])]));
    assert_eq!(failing(&rig).await?, [(fails, 1)]);
    assert_eq!(
        grouped(&rig, &administrator(), Period::Day).await?,
        json!([["disk # is full", 1, 1]])
    );
    Ok(())
}

on_each_database!(the_last_run_fired_decides_whether_a_job_is_failing);
async fn the_last_run_fired_decides_whether_a_job_is_failing(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("job", json!({})).await?;
    let mut runs = Vec::new();
    for _ in 0..15 {
        runs.push(rig.trigger(job).await?);
    }
    for (position, code, expected) in [
        (3, 500, Some((3, 1))),
        (1, 500, Some((3, 2))),
        (2, 200, Some((3, 1))),
        (0, 500, Some((3, 1))),
        (13, 200, None),
        (4, 500, None),
        (14, 500, Some((14, 1))),
    ] {
        rig.finish(runs[position], code, "").await?;
        let expected = expected.map(|(latest, count): (usize, i64)| (runs[latest], count));
        assert_eq!(failing(&rig).await?, Vec::from_iter(expected), "after run {position}");
    }
    rig.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?;
    assert_eq!(failing(&rig).await?, []);
    Ok(())
}

#[tokio::test]
async fn one_very_late_run_is_the_worst_but_not_typical() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(60)})).await?;
    rig.clock.advance(20);
    for wait in [60; 9].into_iter().chain([110]) {
        rig.jump(wait * SECOND).await?;
        rig.finish(executor.last_trigger()?.log_id, 200, "").await?;
    }
    rig.complete(job, "").await?;
    let totals = totals(&rig, &administrator(), None).await?;
    assert_eq!((totals.count(|_| true), totals.late_runs), (11, 10), "a manual run is never late");
    assert_eq!((totals.typical_lateness(), totals.worst_lateness()), (Some(45), Some(50_020)));
    Ok(())
}

on_each_database!(admins_that_record_at_once_count_every_run_once);
async fn admins_that_record_at_once_count_every_run_once(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors = rig.executors::<1>().await?;
    // SQLite takes only one admin.
    let peer_count = if engine == Engine::Sqlite { 0 } else { 2 };
    let peers = try_join_all((0..peer_count).map(|_| rig.peer())).await?;
    let admins: Vec<_> = peers.iter().chain([&rig]).collect();
    let mut jobs = Vec::new();
    for number in 0..12 {
        jobs.push(rig.job(&format!("job {number}"), json!({})).await?);
    }
    let mut runs = Vec::new();
    for &job in jobs.iter().cycle().take(48) {
        runs.push(rig.trigger(job).await?);
    }
    // Each result reaches two admins. Each job's first two runs succeed, and its last two fail.
    let results = runs.iter().enumerate().flat_map(|(number, &run)| {
        let code = if number < 24 { 200 } else { 500 };
        [number, number + 1].map(|admin| admins[admin % admins.len()].finish(run, code, ""))
    });
    try_join_all(results).await?;
    assert_eq!(tally(&rig).await?, (24, 24));
    let streaks = rig.node().store.read().await?.streaks(&jobs).await?;
    assert!(
        jobs.iter()
            .map(|job| (streaks[job].run_id, streaks[job].failures))
            .eq(runs[36..].iter().map(|&run| (run, 2)))
    );
    Ok(())
}

on_each_database!(failures_are_grouped_by_cause_within_a_period_and_ones_own_groups);
async fn failures_are_grouped_by_cause_within_a_period_and_ones_own_groups(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::with_settings(engine, |settings| settings.executor_wait = 0).await?;
    let _executors = rig.executors::<1>().await?;
    let jobs = [rig.job("a", json!({})).await?, rig.job("b", json!({})).await?];
    rig.complete(jobs[0], "订单 17 超时").await?;
    rig.clock.advance(2 * HOUR);
    rig.complete(jobs[0], "订单 20481 超时").await?;
    rig.complete(jobs[1], "订单 3 超时").await?;
    rig.complete(jobs[1], "bad password").await?;
    rig.post("/groups", json!({"app": "ops"})).await?;
    rig.trigger(rig.job("c", json!({"group": "ops", "schedule": every(3_600)})).await?).await?;

    let viewer = rig.member("vera", GROUP, Role::Viewer).await?;
    let day = json!([["订单 # 超时", 3, 2], ["bad password", 1, 1]]);
    assert_eq!(grouped(&rig, &viewer, Period::Day).await?, day);
    assert_eq!(grouped(&rig, &viewer, Period::Hour).await?[0], json!(["订单 # 超时", 2, 2]));
    let first = errors::report(rig.node(), &viewer, ErrorQuery::default()).await?.errors.remove(0);
    assert_eq!((first.first_at, first.last_at), (START, START + 2 * HOUR));

    for (actor, failures, failing, due) in [(&viewer, 4, 2, 0), (&administrator(), 5, 3, 1)] {
        assert_eq!(totals(&rig, actor, None).await?.count(State::is_failure), failures);
        let now = overview::get(rig.node(), actor, None).await?;
        assert_eq!((now.failing_count, now.next_due.len()), (failing, due));
    }
    let refusal = totals(&rig, &viewer, Some("ops")).await.map_err(|error| error.to_string());
    assert_eq!(refusal, Err("group: there is no group \"ops\"".to_owned()));
    Ok(())
}
