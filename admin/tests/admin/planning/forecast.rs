//! A group's next 24 hours.

use anyhow::Result;
use belfry_admin::base::time::SECOND;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::json;

use super::{Office, cron};
use crate::rig::every;

on_each_database!(crowded_minutes_and_jobs_that_outlast_their_period_are_named);
async fn crowded_minutes_and_jobs_that_outlast_their_period_are_named(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    office.post("/calendars", json!({"name": "closed", "holidays": ["2027-01-01"]})).await?;
    let slow = office.job("slow", json!({})).await?;
    let long = office.job("long", json!({"schedule": cron("0 0 6 * * ?", "UTC")})).await?;
    for job in [slow, long] {
        office.trigger(job).await?;
    }
    office.clock.advance(90 * SECOND);
    office.work(&[]).await?;
    office.edit(slow, json!({"schedule": every(30)})).await?;
    for number in 0..12 {
        let at_two = cron("0 0 2 * * ?", "UTC");
        office.job(&format!("crowd {number}"), json!({"schedule": at_two})).await?;
        office
            .job(
                &format!("closed {number}"),
                json!({"schedule": at_two, "calendar": {"name": "closed"}}),
            )
            .await?;
        office
            .job(
                &format!("spread {number}"),
                json!({"schedule": cron("0 0 3 * * ?", "UTC"), "spread_seconds": 3_600}),
            )
            .await?;
    }
    let forecast = office.get("/groups/billing/forecast").await?;
    assert_eq!(
        forecast["overrunning"],
        json!([{"job_id": slow, "job": "billing/slow", "usual_ms": 90_000, "period_ms": 30_000}])
    );
    let crowded = &forecast["crowded"];
    assert_eq!(
        (&crowded[0]["at"], &crowded[0]["jobs"], &crowded[1]),
        (&json!("2027-01-01T02:00:00Z"), &json!(13), &json!(null))
    );
    let minute = |at: &str, starts, running| json!({"at": format!("2027-01-01T{at}:00Z"), "jobs": starts - 1, "starts": starts, "running": running});
    assert_eq!(
        [&forecast["minutes"][359], &forecast["minutes"][360]],
        [&minute("06:00", 3, 2.0), &minute("06:01", 2, 1.5)]
    );
    Ok(())
}

#[tokio::test]
async fn a_queue_does_not_hide_how_long_a_job_takes() -> Result<()> {
    let office = Office::start(Engine::Sqlite).await?;
    let job = office.job("slow", json!({})).await?;
    office.trigger(job).await?;
    office.clock.advance(20 * SECOND);
    office.work(&[]).await?;
    office.edit(job, json!({"schedule": every(1)})).await?;
    office.run_for(10).await?;
    assert_eq!(office.get("/groups/billing/forecast").await?["overrunning"][0]["usual_ms"], 20_000);
    Ok(())
}
