//! Fixed delay, once, dates and spread.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Office, assert_holds, cron, millis};
use crate::rig::{START, each, every, id, text};

fn delay(seconds: u32) -> Value {
    json!({"type": "fixed_delay", "seconds": seconds})
}

on_each_database!(a_fixed_delay_counts_from_each_end_across_a_loss_and_a_restart);
async fn a_fixed_delay_counts_from_each_end_across_a_loss_and_a_restart(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    let job = office.job("poll", json!({"schedule": delay(600)})).await?;
    let path = format!("/jobs/{job}");
    office.jump(600 * SECOND).await?;
    office.clock.advance(2_500);
    office.work(&[job]).await?;
    assert_eq!(millis(text(&office.get(&path).await?["next_due_at"]))?, START + 1_203 * SECOND);

    office.jump(600_500).await?;
    let office = office.restart().await?;
    let waiting = office.get(&path).await?;
    assert_eq!((&waiting["next_due_at"], &waiting["warnings"]), (&Value::Null, &json!([])));
    office.watch_for(180).await?;
    let lost = office.expect(id(&office.runs_of(job).await?[1])?, "lost", "").await?;
    let next = millis(text(&lost["finished_at"]))? + 600 * SECOND;

    // Its late result starts no second count.
    office.work(&[]).await?;
    let office = office.restart().await?;
    office.jump(next - office.node().now() - 1).await?;
    assert_eq!(office.runs_of(job).await?.len(), 2);
    office.jump(1).await?;
    assert_eq!(
        each(&office.runs_of(job).await?, "state"),
        json!(["failed", "succeeded", "queued"])
    );
    Ok(())
}

#[tokio::test]
async fn a_fixed_delay_never_overlaps_itself_and_goes_on_after_a_skip_but_not_a_deletion()
-> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("poll", json!({"schedule": delay(10), "misfire": "skip"})).await?;
    office.jump(HOUR).await?;
    office.run_for(10).await?;
    for action in ["pause", "resume"] {
        office.act(&format!("/jobs/{job}/{action}")).await?;
    }
    office.run_for(20).await?;
    assert_eq!(each(&office.runs_of(job).await?, "state"), json!(["skipped", "running"]));
    office.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?;
    office.work(&[]).await?;
    assert_eq!(office.node().store.read().await?.earliest_due_at().await?, None);
    Ok(())
}

#[tokio::test]
async fn once_and_a_start_and_an_end_date() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let once =
        json!({"schedule": {"type": "once", "at": "2027-01-02 08:00+08:00"}, "params": "once"});
    let once = office.job("once", once).await?;
    let params = "${belfry.due_at}";
    office.job("dated", json!({"schedule": cron("0 0 23 * * ?", "Asia/Shanghai"), "starts_at": "2027-01-03", "ends_at": "2027-01-04", "params": params})).await?;
    office.job("rate", json!({"schedule": every(7_200), "starts_at": "2027-01-05 01:30", "ends_at": "2027-01-05 03:30", "params": params})).await?;
    assert_eq!(
        office.work_until("2027-02-01T00:00Z").await?,
        [
            "once",
            "2027-01-03T23:00:00+08:00",
            "2027-01-04T23:00:00+08:00",
            "2027-01-05T01:30:00+00:00",
            "2027-01-05T03:30:00+00:00"
        ]
    );
    assert_holds(office.edit(once, json!({"owner": "bo"})).await?.1, "no further due time");
    Ok(())
}

#[tokio::test]
async fn a_spread_gives_each_job_the_same_place_every_day() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    office.jump(HOUR).await?;
    for number in 0..5 {
        let fields = json!({"schedule": cron("0 0 0 * * ?", "UTC"), "spread_seconds": 600, "params": "${belfry.due_at:%T}"});
        office.job(&format!("job {number}"), fields).await?;
    }
    let due_times = async |office: &Office, day: &str| {
        assert_eq!(office.work_until(&format!("{day}T00:09:59Z")).await?, ["00:00:00"; 5]);
        let runs = crate::rig::items(&office.get("/runs?limit=5").await?);
        anyhow::Ok(
            runs.iter().map(|run| run["due_at"].to_string().replace(day, "")).collect::<Vec<_>>(),
        )
    };
    let first = due_times(&office, "2027-01-02").await?;
    assert!(first.is_sorted_by(|one, next| one > next), "{first:?}");
    assert_eq!(due_times(&office.restart().await?, "2027-01-03").await?, first);
    Ok(())
}
