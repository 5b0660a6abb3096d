//! Every due time gets one answer.

use anyhow::Result;
use belfry_admin::base::time::{DAY, HOUR, MINUTE, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use serde_json::json;

use crate::rig::{Rig, each, every, id, text};

on_each_database!(a_cron_job_fires_once_at_each_time_in_its_zone);
async fn a_cron_job_fires_once_at_each_time_in_its_zone(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let schedule = json!({"type": "cron", "expression": "0 0 9 * * ?", "zone": "Asia/Shanghai"});
    let job = rig.job("job", json!({"schedule": schedule})).await?;
    rig.jump(HOUR - 1).await?;
    assert!(executor.received().is_empty());
    rig.jump(1).await?;
    rig.jump(DAY).await?;
    let runs = rig.runs_of(job).await?;
    assert_eq!(each(&runs, "due_at"), json!(["2027-01-01T01:00:00Z", "2027-01-02T01:00:00Z"]));
    assert_eq!(json!(executor.received()), each(&runs, "id"));
    Ok(())
}

#[tokio::test]
async fn the_default_zone_is_written_into_the_job() -> Result<()> {
    let zone = jiff::tz::TimeZone::get("Europe/Berlin")?;
    let rig = Rig::with_settings(Sqlite, |settings| settings.default_zone = zone).await?;
    let job =
        rig.job("job", json!({"schedule": {"type": "cron", "expression": "0 2 * * *"}})).await?;
    let job = rig.restart().await?.get(&format!("/jobs/{job}")).await?;
    assert_eq!(job["schedule"]["zone"], "Europe/Berlin");
    assert_eq!(job["next_due_at"], "2027-01-01T01:00:00Z");
    Ok(())
}

on_each_database!(an_outage_follows_each_misfire_policy_with_one_skipped_record);
async fn an_outage_follows_each_misfire_policy_with_one_skipped_record(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let _executors: [_; 1] = rig.executors().await?;
    let mut jobs = Vec::new();
    for (misfire, caught_up) in [("skip", 0), ("fire_once", 1), ("fire_all", 100)] {
        jobs.push((
            rig.job(misfire, json!({"schedule": every(1), "misfire": misfire})).await?,
            caught_up,
        ));
    }
    rig.jump(DAY).await?;
    for (job, caught_up) in jobs {
        let runs = rig.runs_of(job).await?;
        let skipped = 86_400 - 6 - caught_up;
        assert_eq!(
            (&runs[0]["state"], &runs[0]["missed"]["count"]),
            (&json!("skipped"), &json!(skipped))
        );
        assert!(
            text(&runs[0]["reason"])
                .contains(&format!("{skipped} due times from 2027-01-01T00:00:01Z"))
        );
        let with_cause = |cause| runs[1..].iter().filter(|run| run["cause"] == cause).count();
        assert_eq!((with_cause("misfire"), with_cause("schedule")), (caught_up, 6));
    }
    Ok(())
}

#[tokio::test]
async fn a_paused_job_does_not_fire_or_catch_up_but_can_be_started() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(10)})).await?;
    let paused = rig.act(&format!("/jobs/{job}/pause")).await?;
    assert_eq!((&paused["enabled"], &paused["next_due_at"]), (&json!(false), &json!(null)));
    rig.jump(HOUR).await?;
    let by_hand = rig.trigger(job).await?;
    rig.act(&format!("/jobs/{job}/resume")).await?;
    assert_eq!(executor.received(), [by_hand]);
    rig.run_for(10).await?;
    assert_eq!(each(&rig.runs_of(job).await?, "cause"), json!(["api", "schedule"]));
    Ok(())
}

#[tokio::test]
async fn a_due_time_that_a_pause_overtakes_is_recorded_as_skipped() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(10)})).await?;
    rig.clock.advance(10 * SECOND);
    rig.act(&format!("/jobs/{job}/pause")).await?;
    rig.expect(id(&rig.runs_of(job).await?[0])?, "skipped", "paused_by").await?;
    assert!(executor.received().is_empty());
    Ok(())
}

#[tokio::test]
async fn an_edit_keeps_the_beat_unless_it_changes_the_schedule() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let job = rig.job("job", json!({"schedule": every(3_600)})).await?;
    rig.jump(10 * MINUTE).await?;
    let (_, edited) = rig.edit(job, json!({"params": "x"})).await?;
    assert_eq!(edited["next_due_at"], "2027-01-01T01:00:00Z");
    let (_, edited) = rig.edit(job, json!({"schedule": every(60)})).await?;
    assert_eq!(edited["next_due_at"], "2027-01-01T00:11:00Z");
    let (_, edited) = rig.edit(job, json!({"schedule": null})).await?;
    assert_eq!((&edited["next_due_at"], &edited["revision"]), (&json!(null), &json!(4)));
    Ok(())
}

on_each_database!(a_clock_that_goes_back_fires_no_due_time_twice);
async fn a_clock_that_goes_back_fires_no_due_time_twice(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let job = rig.job("job", json!({"schedule": every(1)})).await?;
    rig.run_for(3).await?;
    rig.act(&format!("/jobs/{job}/pause")).await?;
    rig.clock.advance(-3 * SECOND);
    rig.act(&format!("/jobs/{job}/resume")).await?;
    rig.run_for(4).await?;
    assert_eq!(executor.received().len(), 4);
    Ok(())
}

#[tokio::test]
async fn a_long_catch_up_is_claimed_in_several_transactions() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let mut jobs = Vec::new();
    for number in 0..12 {
        jobs.push(
            rig.job(&format!("job-{number}"), json!({"schedule": every(1), "misfire": "fire_all"}))
                .await?,
        );
    }
    rig.clock.advance(HOUR);
    for runs_of_the_last in [0, 107] {
        belfry_admin::runs::duties::schedule::pass(rig.node()).await?;
        assert_eq!(rig.runs_of(jobs[11]).await?.len(), runs_of_the_last);
    }
    Ok(())
}

#[tokio::test]
async fn an_admin_that_cannot_keep_up_leaves_no_job_out() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let job = |n| crate::rig::job_body(&format!("job {n}"), json!({"schedule": every(1)}));
    rig.post("/apply", json!({"jobs": Vec::from_iter((1..=256).map(job))})).await?;
    // Each time, more runs are due than one claim takes.
    for _ in 0..2 {
        rig.clock.advance(5 * SECOND);
        belfry_admin::runs::duties::schedule::pass(rig.node()).await?;
    }
    assert!(!rig.runs_of(256).await?.is_empty());
    Ok(())
}
