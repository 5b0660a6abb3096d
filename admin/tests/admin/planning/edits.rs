//! No edit runs a due time twice or drops it. The clock starts on Friday, 2027-01-01.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, MINUTE, SECOND};
use belfry_admin::runs::duties::clock::ClockMonitor;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Office, assert_holds, cron};
use crate::rig::{each, every, items, text};

const DAY_PARAM: &str = "${belfry.due_at:%m-%d}";

fn at_midnight(mut fields: Value) -> Value {
    fields["schedule"] = cron("0 0 0 * * ?", "UTC");
    fields["params"] = DAY_PARAM.into();
    fields
}

impl Office {
    async fn save(&self, job: i64, fields: Value) -> Result<Value> {
        let (status, saved) = self.edit(job, fields).await?;
        assert_eq!(status, 200, "{saved}");
        Ok(saved)
    }

    async fn set_holidays(&self, holidays: Value) -> Result<Value> {
        self.must(Method::PUT, "/calendars/office", json!({"holidays": holidays})).await
    }

    /// Due on Wednesday, 31 March, at 18:00.
    async fn month_end_job(&self, holidays: Value, misfire: &str) -> Result<i64> {
        self.jump_to("2027-03-20T00:00Z").await?;
        self.post("/calendars", json!({"name": "office", "holidays": holidays})).await?;
        let calendar = json!({"name": "office", "days_off": "previous"});
        let schedule = cron("0 0 18 L * ?", "UTC");
        let fields = json!({"schedule": schedule, "calendar": calendar, "params": DAY_PARAM, "misfire": misfire});
        self.job("month-end", fields).await
    }
}

on_each_database!(a_spread_or_a_rename_neither_repeats_nor_drops_a_day);
async fn a_spread_or_a_rename_neither_repeats_nor_drops_a_day(engine: Engine) -> Result<()> {
    let office = Office::start(engine).await?;
    let job = office.job("nightly", at_midnight(json!({}))).await?;
    assert_eq!(office.work_until("2027-01-02T00:00:01Z").await?, ["01-02"]);
    office.save(job, json!({"spread_seconds": 86_400})).await?;
    assert!(office.work_until("2027-01-03T00:00:30Z").await?.is_empty());
    office.save(job, json!({"spread_seconds": null})).await?;
    assert_eq!(office.work_until("2027-01-03T12:00Z").await?, ["01-03"]);
    let answer = office.get(&format!("/jobs/{job}/answer?at=2027-01-03 00:00")).await?;
    assert_holds(&answer["explanation"], "30 s late, as an edit put its time into the past");

    office.save(job, json!({"spread_seconds": 40_000})).await?;
    let mut ran = Vec::new();
    for hour in 0..20 {
        ran.extend(office.work_until(&format!("2027-01-04T{hour:02}:30Z")).await?);
        office.save(job, json!({"name": format!("renamed {hour}")})).await?;
    }
    assert_eq!(ran, ["01-04"]);
    let all_well = json!(["succeeded", "succeeded", "succeeded"]);
    assert_eq!(office.due_states(job, "2027-01-02", "2027-01-04").await?, all_well);
    Ok(())
}

#[tokio::test]
async fn a_fixed_rate_keeps_its_beat_through_a_spread() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office
        .job("hourly", json!({"schedule": every(3_600), "params": "${belfry.due_at:%R}"}))
        .await?;
    office.work_until("2027-01-01T01:20Z").await?;
    office.save(job, json!({"spread_seconds": 600})).await?;
    assert_eq!(office.work_until("2027-01-01T03:30Z").await?, ["02:00", "03:00"]);
    Ok(())
}

on_each_database!(a_moved_time_that_has_run_stays_answered_when_its_holiday_goes);
async fn a_moved_time_that_has_run_stays_answered_when_its_holiday_goes(
    engine: Engine,
) -> Result<()> {
    let office = Office::start(engine).await?;
    let job = office.month_end_job(json!(["2027-03-31"]), "fire_once").await?;
    assert_eq!(office.work_until("2027-03-30T19:00Z").await?, ["03-30"]);
    office.set_holidays(json!([])).await?;
    office.act(&format!("/jobs/{job}/pause")).await?;
    let resumed = office.act(&format!("/jobs/{job}/resume")).await?;
    assert_eq!(resumed["next_due_at"], "2027-04-30T18:00:00Z");
    assert!(office.work_until("2027-04-02T00:00Z").await?.is_empty());
    let runs = office.runs_of(job).await?;
    assert_eq!(each(&runs, "scheduled_for"), json!(["2027-03-31T18:00:00Z"]));
    for time in ["2027-03-31 18:00", "2027-03-30 18:00"] {
        assert_eq!(office.answer(job, time).await?, json!(["ran", "succeeded"]));
    }
    assert_eq!(office.due_states(job, "2027-03-01", "2027-03-31").await?, json!(["succeeded"]));
    Ok(())
}

#[tokio::test]
async fn a_time_that_a_new_holiday_moves_into_the_past_follows_the_misfire_policy() -> Result<()> {
    for (policy, ran, answer) in [
        ("fire_once", vec!["03-30"], json!(["late", "succeeded"])),
        ("skip", vec![], json!(["skipped_for_edit", "skipped"])),
    ] {
        let office = Office::start(Sqlite).await?;
        let job = office.month_end_job(json!([]), policy).await?;
        office.jump_to("2027-03-31T08:00Z").await?;
        let edit = json!({"holidays": ["2027-03-31"]});
        let changed = items(&office.post("/calendars/office/preview", edit).await?);
        let change = json!({"scheduled_for": "2027-03-31T18:00:00Z", "count": 1,
                            "before": "2027-03-31T18:00:00Z", "after": "2027-03-30T18:00:00Z"});
        assert_eq!(each(&changed, "changes"), json!([[change]]));
        office.set_holidays(json!(["2027-03-31"])).await?;
        assert_eq!(office.work_until("2027-04-02T00:00Z").await?, ran);
        assert_eq!(office.answer(job, "2027-03-31 18:00").await?, answer);
        assert_eq!(office.runs_of(job).await?.len(), 1);
    }
    Ok(())
}

#[tokio::test]
async fn another_schedule_answers_the_time_that_was_waiting_and_rewrites_no_past() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("nightly", at_midnight(json!({"spread_seconds": 86_400}))).await?;
    assert_eq!(office.work_until("2027-01-03T00:00:01Z").await?, ["01-01", "01-02"]);
    office
        .save(job, json!({"schedule": cron("0 0 23 * * ?", "UTC"), "spread_seconds": null}))
        .await?;
    assert_eq!(
        office.answer(job, "2027-01-03 00:00").await?,
        json!(["skipped_for_edit", "skipped"])
    );
    assert_eq!(office.work_until("2027-01-04T00:00Z").await?, ["01-03"]);
    let states = office.due_states(job, "2027-01-02", "2027-01-03").await?;
    assert_eq!(states, json!(["succeeded", "skipped", "succeeded"]));
    let path = format!("/jobs/{job}/due-times?from=2027-01-02&to=2027-01-03&present_schedule=true");
    assert_eq!(each(&items(&office.get(&path).await?), "state"), json!([null, "succeeded"]));
    Ok(())
}

#[tokio::test]
async fn a_job_that_is_due_once_and_saved_late_has_a_record() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    office.jump(MINUTE).await?;
    for (second, state) in [(59, "succeeded"), (55, "succeeded"), (54, "skipped")] {
        let schedule = json!({"type": "once", "at": format!("2027-01-01T00:00:{second}Z")});
        let job = office.job(&second.to_string(), json!({"schedule": schedule})).await?;
        office.work(&[]).await?;
        office.save(job, json!({"spread_seconds": 3_600})).await?;
        assert_eq!(office.get(&format!("/jobs/{job}")).await?["next_due_at"], Value::Null);
        assert_eq!(each(&office.runs_of(job).await?, "state"), json!([state]));
    }
    Ok(())
}

on_each_database!(a_step_back_that_is_soon_set_right_leaves_each_time_one_record);
async fn a_step_back_that_is_soon_set_right_leaves_each_time_one_record(
    engine: Engine,
) -> Result<()> {
    for step in [80 * SECOND, HOUR] {
        let office = Office::start(engine).await?;
        let fields = json!({"schedule": cron("0/10 * * * * ?", "UTC"), "misfire": "skip"});
        let job = office.job("often", fields).await?;
        let mut clock_monitor = ClockMonitor::default();
        office.work_until("2027-01-01T00:00:30Z").await?;
        office.jump_to("2027-01-01T00:01:40Z").await?;
        office.work_until("2027-01-01T00:02:00Z").await?;
        for by in [0, -step, 5 * SECOND, 10 * SECOND, step] {
            office.clock.advance(by);
            clock_monitor.pass(office.node()).await?;
            office.work(&[]).await?;
        }
        let mut answered = Vec::new();
        for run in office.runs_of(job).await? {
            let first = super::millis(text(&run["scheduled_for"]))?;
            let count = run["missed"]["count"].as_i64().unwrap_or(1);
            answered.extend((0..count).map(|n| (first - crate::rig::START) / (10 * SECOND) + n));
        }
        answered.sort_unstable();
        assert_eq!(answered, Vec::from_iter(1..=13), "after a step of {step} ms");
    }
    Ok(())
}

#[tokio::test]
async fn next_to_fire_leaves_out_what_the_calendar_will_skip() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    office.post("/calendars", json!({"name": "week"})).await?;
    for number in 0..10 {
        let fields = at_midnight(json!({"calendar": {"name": "week"}}));
        office.job(&format!("weekdays {number}"), fields).await?;
    }
    office.job("sunday", json!({"schedule": cron("0 0 9 ? * SUN", "UTC")})).await?;
    let next = office.get("/overview").await?["next_due"].take();
    assert_eq!(
        [&next[0]["due_at"], &next[1]["due_at"], &next[7]["due_at"]],
        ["2027-01-03T09:00:00Z", "2027-01-04T00:00:00Z", "2027-01-04T00:00:00Z"]
    );
    Ok(())
}

#[tokio::test]
async fn an_edit_during_a_short_pause_drops_no_day() -> Result<()> {
    let office = Office::start(Sqlite).await?;
    let job = office.job("nightly", at_midnight(json!({"spread_seconds": 86_400}))).await?;
    office.work_until("2027-01-02T00:00:01Z").await?;
    office.save(job, json!({"enabled": false})).await?;
    office.save(job, json!({"spread_seconds": null})).await?;
    assert!(office.work_until("2027-01-02T00:00:30Z").await?.is_empty());
    office.save(job, json!({"enabled": true})).await?;
    assert_eq!(office.work_until("2027-01-02T23:59Z").await?, ["01-02"]);
    Ok(())
}

#[tokio::test]
async fn runs_are_found_by_their_time_after_a_clock_has_been_ahead() -> Result<()> {
    let (office, mut clock_monitor) = (Office::start(Sqlite).await?, ClockMonitor::default());
    let job = office.job("by hand", json!({})).await?;
    let mut runs = Vec::new();
    for (step, count) in [(0, 2), (5 * HOUR, 8), (-4 * HOUR, 1)] {
        office.clock.advance(step);
        clock_monitor.pass(office.node()).await?;
        for _ in 0..count {
            runs.insert(0, office.trigger(job).await?);
        }
    }
    let found = office.get("/runs?until=2027-01-01T02:00Z").await?;
    assert_eq!(each(&items(&found), "id"), json!([runs[0], runs[9], runs[10]]));
    Ok(())
}
