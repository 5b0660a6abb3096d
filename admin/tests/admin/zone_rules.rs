//! A due time keeps its reading of the clock when its zone's rules change.

use anyhow::Result;
use belfry_admin::base::Millis;
use belfry_admin::base::time::{HOUR, MINUTE, SECOND};
use belfry_admin::zones::duty::Watcher;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::rig::{Rig, START, each, items, text};

/// A job in UTC whose next time other rules have planned: at `first` hours after the start, with an
/// offset of so many hours. Format 1 kept no offset.
async fn planned_elsewhere(
    rig: &Rig,
    expression: &str,
    first: i64,
    offset: Option<i64>,
) -> Result<i64> {
    let schedule = json!({"type": "cron", "expression": expression, "zone": "Etc/UTC"});
    let job = rig.job(expression, json!({"schedule": schedule, "misfire": "skip"})).await?;
    let offset = offset.map_or("NULL".into(), |hours| (hours * HOUR / SECOND).to_string());
    let next = START + first * HOUR;
    rig.database
        .execute(format!("UPDATE job_cursors SET next_due_at = {next}, planned_offset = {offset} WHERE job_id = {job}"))
        .await?;
    Ok(job)
}

/// The hours since the start at which the job was due. None may have been missed.
async fn hours(rig: &Rig, job: i64) -> Result<Vec<Millis>> {
    let mut hours = Vec::new();
    for run in rig.runs_of(job).await? {
        assert_eq!(run["cause"], "schedule", "{run}");
        hours.push((text(&run["due_at"]).parse::<Timestamp>()?.as_millisecond() - START) / HOUR);
    }
    Ok(hours)
}

on_each_database!(a_change_of_rules_neither_repeats_nor_drops_a_due_time);
async fn a_change_of_rules_neither_repeats_nor_drops_a_due_time(engine: Engine) -> Result<()> {
    let cases: [(_, _, _, &[Millis]); 7] = [
        // The clock is put back, so 10:00 would have come twice.
        ("0 10 * * *", 2, Some(8), &[10, 34]),
        ("0 0 10 * * ?", 2, None, &[10, 34]),
        // It is put forward, past the job's first time of the day.
        ("0 0,1,2 * * *", 1, Some(-1), &[1, 2, 3, 24, 25, 26]),
        ("0 12 * * *", 17, Some(-5), &[12, 36]),
        // A stretch of hours is finished as it was begun.
        ("0 9-11 * * *", 1, Some(8), &[9, 10, 11, 33, 34, 35]),
        // Without a pause that is longer than the change, it goes on by the new clock.
        ("0 */6 * * *", 4, Some(8), &[4, 6, 12, 18, 24, 30, 36]),
        ("0 0 */6 * * ?", 8, Some(-8), &[8, 12, 18, 24, 30, 36]),
    ];
    let rig = Rig::start(engine).await?;
    let mut jobs = Vec::new();
    for (expression, first, offset, _) in cases {
        jobs.push(planned_elsewhere(&rig, expression, first, offset).await?);
    }
    Watcher::default().pass(rig.node()).await?;
    for _ in 0..36 {
        rig.jump(HOUR).await?;
    }
    for (job, (expression, .., expected)) in jobs.into_iter().zip(cases) {
        assert_eq!(hours(&rig, job).await?, expected, "{expression}");
    }
    Ok(())
}

on_each_database!(a_time_that_another_admins_rules_planned_is_answered_once);
async fn a_time_that_another_admins_rules_planned_is_answered_once(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let early = planned_elsewhere(&rig, "0 10 * * *", 2, Some(8)).await?;
    let late = planned_elsewhere(&rig, "0 3 * * *", 5, Some(-2)).await?;
    for _ in 0..36 {
        rig.jump(HOUR).await?;
    }
    assert_eq!([hours(&rig, early).await?, hours(&rig, late).await?], [[10, 34], [5, 27]]);
    // 03:00 of the first day ran at 05:00 by this admin's rules, and is not offered to a backfill.
    let plan = rig.get(&format!("/jobs/{late}/due-times?from=2027-01-01&to=2027-01-02")).await?;
    let times = each(&items(&plan), "scheduled_for");
    assert_eq!(times, json!(["2027-01-01T05:00:00Z", "2027-01-02T03:00:00Z"]));
    Ok(())
}

belfry_trials::on_each_server!(admins_whose_zones_differ_say_so_until_one_has_gone);
async fn admins_whose_zones_differ_say_so_until_one_has_gone(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let tokyo = TimeZone::get("Asia/Tokyo")?;
    let other =
        Rig::on(rig.database.clone(), rig.clock.clone(), |settings| settings.default_zone = tokyo)
            .await?;
    let mut watcher = Watcher::default();
    Watcher::default().pass(other.node()).await?;
    watcher.pass(rig.node()).await?;
    let (status, said) = rig.readiness().await?;
    assert!(status == 200 && said.contains("another has") && said.contains("Asia/Tokyo"), "{said}");
    rig.clock.advance(MINUTE);
    watcher.pass(rig.node()).await?;
    assert_eq!(rig.readiness().await?.1, "ready\n");
    Ok(())
}
