//! What happened at a given time.

use anyhow::Result;
use belfry_admin::base::time::DAY;
use belfry_admin::runs::dispatch::Target;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use serde_json::json;

use super::{Office, assert_holds, cron};
use crate::rig::{GROUP, every, text};

async fn check(office: &Office, job: i64, cases: &[(&str, &str, &str)]) -> Result<()> {
    for (time, verdict, explanation) in cases {
        let answer = office.get(&format!("/jobs/{job}/answer?at={time}")).await?;
        assert_eq!(answer["verdict"], *verdict, "{time}: {answer}");
        assert_holds(text(&answer["explanation"]), explanation);
    }
    Ok(())
}

on_each_database!(every_time_has_an_answer);
async fn every_time_has_an_answer(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    office.post("/calendars", json!({"name": "week"})).await?;
    let fields = json!({"schedule": cron("0 0 * * * ?", "UTC"), "calendar": {"name": "week"}, "blocking": "discard_later", "max_concurrent": 1});
    let job = office.job("hourly", fields).await?;
    office.work_until("2027-01-01T01:30Z").await?;
    office.jump_to("2027-01-01T05:20Z").await?;
    office.jump_to("2027-01-01T06:00Z").await?;
    office.work(&[job]).await?;
    office.act(&format!("/jobs/{job}/pause")).await?;
    office.jump_to("2027-01-01T07:30Z").await?;
    office.edit(job, json!({"owner": "bo"})).await?;
    office.jump_to("2027-01-01T23:30Z").await?;
    office.act(&format!("/jobs/{job}/resume")).await?;
    office.work_until("2027-01-02T05:30Z").await?;
    office
        .post(
            &format!("/jobs/{job}/backfills"),
            json!({"from": "2027-01-01 03:00", "to": "2027-01-01 03:00"}),
        )
        .await?;
    office.work(&[]).await?;
    let cases = [
        ("2026-12-31 01:00", "not_due", "did not exist yet"),
        ("2027-01-01 09:00+08:00", "ran", "on time; run 1 succeeded"),
        ("2027-01-01 01:30", "not_due", "next due time after that is 2027-01-01T02:00"),
        ("2027-01-01 02:00", "skipped_for_outage", "3 due times"),
        ("2027-01-01 02:30", "not_due", "no due time then"),
        ("2027-01-01 03:00", "skipped_for_outage", "Later, token ann started it"),
        ("2027-01-01 04:00", "skipped_for_outage", "no admin could fire"),
        ("2027-01-01 05:00", "late", "1200 s late"),
        ("2027-01-01 06:00", "skipped_for_overlap", "max_concurrent"),
        ("2027-01-01 12:00", "paused", "token ann paused it at 2027-01-01T06:00:00"),
        ("2027-01-02 03:00", "skipped_for_calendar", "Saturday"),
        ("2027-01-03 03:00", "skipped_for_calendar", "will be skipped"),
        ("2027-01-04 03:00", "upcoming", "due at"),
    ];
    check(&office, job, &cases).await?;
    office.clock.advance(40 * DAY);
    office.prune_all().await?;
    check(&office, job, &[("2027-01-01 01:00", "forgotten", "pruned")]).await
}

#[tokio::test]
async fn a_spread_a_beat_and_a_parent_are_taken_into_account() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let child = office.job("child", json!({})).await?;
    let fields = json!({"schedule": cron("0 0 2 * * ?", "UTC"), "spread_seconds": 3_000, "children": ["child"]});
    let job = office.job("spread", fields).await?;
    let due = office.get(&format!("/jobs/{job}")).await?["next_due_at"].clone();
    office.jump(17_000).await?;
    let rate = office.job("rate", json!({"schedule": every(600), "misfire": "skip"})).await?;
    office.jump_to(text(&due)).await?;
    office.work(&[job]).await?;
    check(
        &office,
        job,
        &[("2027-01-01 02:00", "ran", "ended failed"), (text(&due), "ran", "on time")],
    )
    .await?;
    check(
        &office,
        child,
        &[
            (text(&due), "skipped_for_parent", "billing/spread failed"),
            ("2027-01-01 01:00", "not_due", "no schedule"),
        ],
    )
    .await?;
    let cases = [
        ("2027-01-01 00:10", "skipped_for_outage", ""),
        ("2027-01-01 00:30", "skipped_for_outage", ""),
        ("2027-01-01 00:31", "not_due", ""),
    ];
    check(&office, rate, &cases).await
}

on_each_database!(a_run_by_hand_does_not_answer_for_the_schedule);
async fn a_run_by_hand_does_not_answer_for_the_schedule(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let job = office.job("minutely", json!({"schedule": cron("20 * * * * ?", "UTC")})).await?;
    office.jump_to("2027-01-01T00:00:05Z").await?;
    office.trigger(job).await?;
    office.work(&[]).await?;
    office.jump_to("2027-01-01T00:00:20Z").await?;
    office.work(&[job]).await?;
    office.jump_to("2027-01-01T00:01:05Z").await?;
    office.act(&format!("/jobs/{job}/pause")).await?;
    office.jump_to("2027-01-01T00:02:05Z").await?;
    office.trigger(job).await?;
    office.work(&[]).await?;
    let cases = [
        ("2027-01-01 00:00", "ran", "it ran on time; run 2 ended failed"),
        ("2027-01-01 00:00", "ran", "Besides, token ann started it; run 1 succeeded"),
        ("2027-01-01 00:00:05", "ran", "token ann started it"),
        ("2027-01-01 00:01", "paused", "token ann paused it"),
        ("2027-01-01 00:02", "paused", "Besides, token ann started it"),
    ];
    check(&office, job, &cases).await
}

#[tokio::test]
async fn a_follower_is_answered_for_through_the_job_that_it_follows() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    office.post("/calendars", json!({"name": "week"})).await?;
    let fields = json!({"schedule": cron("0 0 10 * * ?", "Asia/Shanghai"), "spread_seconds": 3_600, "calendar": {"name": "week"}});
    let root = office.job("root", fields).await?;
    let last = office.job("last", json!({"after": {"parents": ["root"]}})).await?;
    office.work_until("2027-01-04T00:00Z").await?;
    office.jump_to("2027-01-04T03:00Z").await?;
    let cases = [
        ("2027-01-01 10:00", "ran", "it ran after its parent"),
        ("2027-01-01 12:00", "not_due", "no schedule"),
        (
            "2027-01-02 10:00",
            "skipped_for_parent",
            "It follows billing/root, and as for that, it was skipped",
        ),
        ("2027-01-04 10:00", "not_started", "it waits for its parents"),
        ("2027-01-05 10:00", "upcoming", "it is due at 2027-01-05T10:"),
    ];
    check(&office, last, &cases).await?;
    office.act(&format!("/jobs/{root}/pause")).await?;
    check(&office, last, &[("2027-01-05 10:00", "skipped_for_parent", "token ann paused it")]).await
}

#[tokio::test]
async fn a_run_that_a_slow_executor_had_no_room_for_is_no_overlap() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("hourly", json!({"schedule": cron("0 0 * * * ?", "UTC")})).await?;
    let (node, directory) = (office.node(), office.node().directory.last_known());
    let group = directory.require(GROUP)?;
    let target = Target::of_executor(group, &group.executors[0], None);
    let _all_its_room = Vec::from_iter(std::iter::from_fn(|| node.dispatcher.reserve(&target)));
    office.jump_to("2027-01-01T01:00Z").await?;
    office.run_for(45).await?;
    check(&office, job, &[("2027-01-01 01:00", "skipped_for_executor", "fast enough")]).await
}
