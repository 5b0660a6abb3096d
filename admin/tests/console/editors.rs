//! The forms that change jobs and groups, and start runs.

use anyhow::Result;
use serde_json::json;

use crate::rig::{GROUP, TOKEN};
use crate::visitor::{Pairs, signed_in};

/// The later of two values for a field counts.
fn job<'a>(changes: &Pairs<'a>) -> Vec<(&'a str, &'a str)> {
    let plain = [
        ("group", GROUP),
        ("name", "nightly"),
        ("enabled", "true"),
        ("schedule.type", "cron"),
        ("schedule.expression", "0 0 2 * * ?"),
        ("task.type", "handler"),
        ("task.name", "work"),
    ];
    [&plain, changes].concat()
}

#[tokio::test]
async fn every_field_reaches_the_job_and_comes_back_in_the_editor() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("send, then file", json!({})).await?;
    let fields = job(&[
        ("name", " 每日对账 "),
        ("description", "Line one\r\nLine two"),
        ("owner", "payments"),
        ("tags", "finance，nightly"),
        ("schedule.zone", "asia/shanghai"),
        ("task.type", "script"),
        ("task.language", "python"),
        ("task.source", "\r\nprint(1)\r\n"),
        ("params", "--full"),
        ("routing", "lru"),
        ("blocking", "cover_early"),
        ("max_concurrent", "2"),
        ("misfire", "skip"),
        ("timeout_seconds", " 600"),
        ("retry.count", "3"),
        ("retry.delay_seconds", "5"),
        ("retry.max_delay_seconds", "50"),
        ("children", "send, then file\r\n"),
        ("alarm.emails", "a@example.com; b@example.com"),
        ("alarm.after_failures", "2"),
        ("alarm.every_failure", "true"),
        ("alarm.remind_seconds", "0"),
        ("alarm.deadline_seconds", "900"),
        ("alarm.expected_seconds", "300"),
        ("alarm.ignore_missed", "true"),
        ("alarm.log_lines", "5"),
    ]);
    user.post("/jobs/new", &fields).await?.leads_to("/jobs/2");
    let stored = rig.get("/jobs/2").await?;
    let expected = json!({
        "name": "每日对账", "description": "Line one\nLine two", "owner": "payments",
        "tags": ["finance", "nightly"], "enabled": true, "params": "--full",
        "schedule": {"type": "cron", "expression": "0 0 2 * * ?", "zone": "Asia/Shanghai"},
        "task": {"type": "script", "language": "python", "source": "\nprint(1)\n"},
        "routing": "lru", "blocking": "cover_early", "max_concurrent": 2, "misfire": "skip",
        "timeout_seconds": 600, "retry": {"count": 3, "delay_seconds": 5, "max_delay_seconds": 50},
        "children": ["billing/send, then file"],
        "alarm": {
            "emails": ["a@example.com", "b@example.com"], "after_failures": 2, "every_failure": true,
            "remind_seconds": 0, "deadline_seconds": 900, "expected_seconds": 300,
            "ignore_missed": true, "log_lines": 5,
        },
    });
    for (field, value) in expected.as_object().into_iter().flatten() {
        assert_eq!(&stored[field], value, "{field}");
    }
    let kept = [
        ">\n\nprint(1)\n</textarea>",
        r#"value="lru" selected"#,
        r#"value="finance, nightly""#,
        r#"value="50""#,
    ];
    user.get("/jobs/2/edit").await?.shows(200, &kept);
    user.get("/jobs/1").await?.shows(200, &["Parents", "billing/每日对账"]);
    user.post("/jobs/1/delete", &[]).await?.shows(409, &["is a child of billing/每日对账"]);
    user.post("/jobs/2/delete", &[]).await?.leads_to("/jobs");
    user.get("/jobs/2").await?.shows(404, &["there is no job 2"]);
    Ok(())
}

#[tokio::test]
async fn an_error_stands_beside_its_field_and_the_input_is_kept() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("taken", json!({})).await?;
    for (field, typed, status, cause) in [
        ("name", "Taken", 409, "already has a job"),
        ("schedule.expression", "0 0 25 * * ?", 422, "hour"),
        ("schedule.zone", "Mars/Base", 422, "not a time zone"),
        ("timeout_seconds", "ten", 422, "whole number"),
        ("retry.count", "101", 422, "from 0 to 100"),
        ("children", "nobody", 422, "there is no job"),
        ("alarm.emails", "oncall", 422, "not a mail address"),
    ] {
        let page = user
            .post("/jobs/new", &job(&[("params", "took an hour to type"), (field, typed)]))
            .await?;
        page.shows(status, &["took an hour to type", typed]);
        let note = page.between(&format!(r#"id="{field}-notes""#), "</div>")?;
        assert!(note.contains(cause), "{field}: {note}");
    }
    assert_eq!(crate::rig::items(&rig.get("/jobs").await?).len(), 1);
    Ok(())
}

#[tokio::test]
async fn an_edit_that_crosses_another_is_a_conflict_until_it_overwrites() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let id = rig.job("nightly", json!({"tags": ["a,b"]})).await?;
    rig.edit(id, json!({"params": "theirs"})).await?;
    let mine = job(&[("revision", "1"), ("params", "mine"), ("tags", "a,b")]);
    let conflict = user.post("/jobs/1/edit", &mine).await?;
    conflict.shows(409, &["mine</textarea>", "<pre>theirs</pre>", r#"name="overwrite" value="2""#]);
    assert_eq!(rig.get("/jobs/1").await?["params"], "theirs");
    user.post("/jobs/1/edit", &[&mine[..], &[("overwrite", "2")]].concat())
        .await?
        .leads_to("/jobs/1");
    let stored = rig.get("/jobs/1").await?;
    assert_eq!((&stored["params"], &stored["tags"]), (&json!("mine"), &json!(["a,b"])));
    Ok(())
}

#[tokio::test]
async fn a_conflict_takes_over_their_changes_to_fields_that_were_left_alone() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let mine = job(&[("schedule.zone", "UTC"), ("revision", "1"), ("owner", "mine")]);
    user.post("/jobs/new", &job(&[("schedule.zone", "UTC")])).await?.leads_to("/jobs/1");
    let schedule = json!({"type": "fixed_rate", "seconds": 77});
    rig.edit(1, json!({"params": "theirs", "enabled": false, "schedule": schedule})).await?;
    let conflict = user.post("/jobs/1/edit", &mine).await?;
    conflict.shows(409, &["theirs</textarea>", r#"value="mine""#, r#"value="77""#]);
    conflict.shows(409, &[r#"value="fixed_rate" checked"#, "<ins>77</ins>"]);
    conflict.hides(&["Now stored", r#"value="true" checked"#]);
    Ok(())
}

#[tokio::test]
async fn the_preview_shows_five_times_in_the_schedules_zone_or_the_error() -> Result<()> {
    let (_rig, mut user) = signed_in().await?;
    let cron = "/jobs/schedule-preview?schedule.type=cron&schedule.zone=Asia/Shanghai&schedule.expression=";
    let page = user.get(&format!("{cron}0+0+2+*+*+%3F")).await?;
    page.shows(200, &["Sat", "2027-01-02 02:00:00", "2027-01-06 02:00:00", "UTC+8"]);
    assert_eq!(page.html.matches("<li>").count(), 5);
    user.get(&format!("{cron}0+0+25+*+*+%3F")).await?.shows(200, &["hour"]);
    user.get(&format!("{cron}0+0+2+*+*+%3F+2020")).await?.shows(200, &["never fires again"]);
    user.get(cron).await?.shows(200, &["as you type"]);
    Ok(())
}

#[tokio::test]
async fn a_run_can_have_other_params_and_a_chosen_executor_also_when_run_again() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [first, second] = rig.executors().await?;
    rig.job("nightly", json!({"params": "usual", "routing": "first"})).await?;
    user.post("/jobs/1/pause", &[("next", "/jobs?group=billing")])
        .await?
        .leads_to("/jobs?group=billing");
    assert_eq!(rig.get("/jobs/1").await?["enabled"], false);
    user.get("/jobs/1/trigger").await?.shows(200, &["usual</textarea>", &second.address]);

    let unlisted = [("params", "other"), ("executor", "not-in-the-group")];
    user.post("/jobs/1/trigger", &unlisted)
        .await?
        .shows(422, &["is not an executor", "other</textarea>"]);
    let started =
        user.post("/jobs/1/trigger", &[("params", "other"), ("executor", &second.address)]).await?;
    rig.settle().await?;
    rig.finish(1, 500, "").await?;
    let again = user.post(&format!("{}/again", started.header("location")), &[]).await?;
    user.get(again.header("location")).await?.shows(200, &["<dd>other</dd>"]);
    let plain = user.post("/jobs/1/trigger", &[]).await?;
    user.get(plain.header("location")).await?.shows(200, &["<dd>usual</dd>"]);
    rig.settle().await?;
    assert_eq!((first.received().len(), second.received().len()), (1, 2));
    Ok(())
}

#[tokio::test]
async fn a_group_is_created_edited_and_deleted() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let wrong = [("app", "订单"), ("addresses", "not a url")];
    user.post("/groups/_new", &wrong).await?.shows(422, &["not a url</textarea>", "aria-invalid"]);
    let [executor] = rig.executors().await?;
    let path = "/groups/%E8%AE%A2%E5%8D%95";
    let addresses = format!("{}\r\n", executor.address);
    user.post("/groups/_new", &[("app", "订单"), ("addresses", &addresses)]).await?.leads_to(path);
    user.get(path).await?.shows(200, &["entered by address", &executor.address, "--app 订单"]);
    user.post(&format!("{path}/delete"), &[]).await?.leads_to("/groups");
    user.get(path).await?.shows(404, &["there is no group"]);

    user.save("/groups/billing/edit", &[("title", "Billing"), ("token", "")]).await?;
    user.get("/groups/billing").await?.shows(200, &["<h1>Billing</h1>", TOKEN, &executor.address]);
    let question = user.post("/groups/billing/token", &[("overlap_hours", "0")]).await?;
    question.shows(200, &[r#"id="question""#]);
    user.get("/groups/billing").await?.shows(200, &[TOKEN]);
    user.submit(&question, "/groups/billing/token", &[]).await?.leads_to("/groups/billing");
    assert!(!user.get("/groups/billing").await?.html.contains(TOKEN));
    Ok(())
}

#[tokio::test]
async fn a_calendar_shows_the_runs_that_change_before_it_is_saved() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.post("/calendars", json!({"name": "office"})).await?;
    let schedule = json!({"type": "cron", "expression": "0 0 18 L 3 ?", "zone": "UTC"});
    let calendar = json!({"name": "office", "days_off": "previous"});
    rig.job("quarter", json!({"schedule": schedule, "calendar": calendar})).await?;
    let mut form = Vec::from(["mon", "tue", "wed", "thu", "fri"].map(|day| (day, "true")));
    form.push(("holidays", "2027-03-31"));
    let asked = user.save("/calendars/office/edit", &form).await?;
    asked.shows(
        200,
        &["billing/quarter", "Will run at 2027-03-30 18:00:00 instead of 2027-03-31 18:00:00"],
    );
    assert_eq!(rig.get("/calendars/office").await?["holidays"], json!([]));

    let seen = asked.between(r#"name="seen" value=""#, "\"")?;
    form.push(("seen", &seen));
    let other = [form.as_slice(), &[("holidays", "2027-03-30..2027-03-31")]].concat();
    user.save("/calendars/office/edit", &other).await?.shows(200, &["Will run at 2027-03-29"]);
    user.save("/calendars/office/edit", &form).await?.leads_to("/calendars/office");
    assert_eq!(rig.get("/calendars/office").await?["holidays"], json!(["2027-03-31"]));
    Ok(())
}
