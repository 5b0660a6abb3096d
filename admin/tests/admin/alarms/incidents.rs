//! When a job's failures are worth a message, and what people do about them.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, MINUTE, SECOND};
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use super::Watch;
use crate::rig::{each, every, items, text};

#[tokio::test]
async fn a_thousand_failures_give_one_opening_the_reminders_and_one_recovery() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let [executor] = watch.executors().await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": "disk full"}));
    let job = watch.job("job", json!({"schedule": every(10)})).await?;
    for _ in 0..1_000 {
        watch.pass(10 * SECOND).await?;
    }
    executor.script().refusal = None;
    watch.outcome(job, "").await?;
    assert_eq!(watch.events(), json!(["opened", "reminder", "reminder", "recovered"]));
    let failures: Vec<_> =
        watch.messages().iter().map(|one| one["incident"]["failures"].clone()).collect();
    assert_eq!(failures, [1, 361, 721, 1_000]);
    assert!(watch.open_incidents().await?.is_empty());
    Ok(())
}

on_each_database!(only_the_final_failure_is_told_and_with_enough_to_act_on);
async fn only_the_final_failure_is_told_and_with_enough_to_act_on(engine: Engine) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let [executor] = watch.executors().await?;
    executor.script().log = (1..=50).map(|number| format!("\u{1b}[31mline {number}")).collect();
    let fields = json!({"owner": "支付组", "retry": {"count": 1, "delay_seconds": 0}, "alarm": {"log_lines": 2}});
    let job = watch.job("对账", fields).await?;
    watch.trigger(job).await?;
    for events in [json!([]), json!(["opened"]), json!(["opened"])] {
        watch.finish(executor.last_trigger()?.log_id, 500, "disk full").await?;
        watch.pass(SECOND).await?;
        assert_eq!(watch.events(), events);
    }
    let message = watch.latest()?;
    assert_eq!(
        (&message["title"], &message["log"]),
        (&json!("billing/对账 failed"), &json!("line 49\nline 50"))
    );
    let (place, link) =
        (format!("Executor: {}", executor.address), format!("{}/incidents/1", watch.url));
    for part in ["disk full", "Owner: 支付组", "Attempts: 2", "| line 50", &place, &link] {
        assert!(text(&message["text"]).contains(part), "{part} is not in {message:#}");
    }

    watch
        .must(
            Method::PUT,
            "/channels/1",
            json!({"name": "hook", "type": "webhook", "language": "ZH", "all_groups": true}),
        )
        .await?;
    watch.outcome(job, "").await?;
    assert_eq!(watch.latest()?["title"], "已恢复：billing/对账");
    let told = items(&watch.get("/incidents/1/deliveries").await?);
    assert_eq!(
        (each(&told, "event"), each(&told, "state")),
        (json!(["recovered", "opened"]), json!(["sent", "sent"]))
    );
    Ok(())
}

#[tokio::test]
async fn a_job_may_ask_for_several_failures_first_or_for_every_one() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job =
        watch.job("job", json!({"alarm": {"after_failures": 3, "every_failure": true}})).await?;
    for error in ["no", "no", "", "no", "no"] {
        watch.outcome(job, error).await?;
    }
    assert_eq!(watch.events(), json!([]));
    for error in ["no", "no", "no", ""] {
        watch.outcome(job, error).await?;
    }
    assert_eq!(watch.events(), json!(["opened", "failed_again", "failed_again", "recovered"]));
    assert_eq!(watch.latest()?["incident"]["failures"], 5);
    Ok(())
}

#[tokio::test]
async fn a_flapping_job_is_one_incident_until_it_has_been_calm_for_an_hour() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job = watch.job("job", json!({})).await?;
    for error in ["no", ""].repeat(30) {
        watch.outcome(job, error).await?;
    }
    watch.pass(59 * MINUTE).await?;
    assert_eq!(watch.events(), json!(["opened", "recovered", "flapping"]));
    assert_eq!(each(&watch.open_incidents().await?, "state"), json!(["recovering"]));
    watch.pass(MINUTE).await?;
    assert_eq!(
        (&watch.latest()?["event"], &watch.latest()?["incident"]["failures"]),
        (&json!("recovered"), &json!(30))
    );
    Ok(())
}

on_each_database!(acknowledging_stops_reminders_and_a_silence_all_bad_news);
async fn acknowledging_stops_reminders_and_a_silence_all_bad_news(engine: Engine) -> Result<()> {
    let mut watch = Watch::start(engine).await?;
    let _executors = watch.executors::<1>().await?;
    let (seen, hushed) =
        (watch.job("seen", json!({})).await?, watch.job("hushed", json!({})).await?);
    watch.outcome(seen, "no").await?;
    watch.outcome(hushed, "no").await?;
    assert_eq!(watch.act("/incidents/1/acknowledge").await?["acknowledged_by"], "token ann");
    for until in [json!("2026-01-01"), json!("2030-01-01"), json!("soon"), Value::Null] {
        let (status, reply) =
            watch.call(Method::POST, "/incidents/2/silence", json!({"until": until})).await?;
        assert_eq!((status, text(&reply["field"])), (422, "until"), "{reply}");
    }
    assert_eq!(
        watch.post("/incidents/2/silence", json!({"until": " 2027/1/1 4:59 "})).await?["state"],
        "silenced"
    );
    for error in ["", "no", "", "no"] {
        watch.outcome(hushed, error).await?;
        watch.pass(HOUR).await?;
    }
    assert_eq!(watch.events(), json!(["opened", "opened", "recovered"]));
    watch.pass(HOUR).await?;
    watch.outcome(seen, "").await?;
    assert_eq!(watch.events(), json!(["opened", "opened", "recovered", "worsened", "recovered"]));
    assert_eq!(watch.call(Method::POST, "/incidents/1/acknowledge", Value::Null).await?.0, 409);
    assert_eq!(
        each(&items(&watch.get("/incidents?state=closed&group=Billing").await?), "id"),
        json!([1])
    );
    assert_eq!(
        each(&items(&watch.get(&format!("/incidents?job={hushed}")).await?), "id"),
        json!([2])
    );
    Ok(())
}

#[tokio::test]
async fn closing_by_hand_and_deleting_the_job_are_no_recovery() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job = watch.job("job", json!({})).await?;
    watch.outcome(job, "no").await?;
    watch.act("/incidents/1/close").await?;
    watch.pass(SECOND).await?;
    watch.outcome(job, "no").await?;
    watch.must(Method::DELETE, &format!("/jobs/{job}"), Value::Null).await?;
    watch.pass(SECOND).await?;
    watch.pass(2 * HOUR).await?;
    assert_eq!(watch.events(), json!(["opened", "closed", "opened", "closed"]));
    let endings = each(&items(&watch.get("/incidents").await?), "ending");
    assert_eq!(endings, json!([{"type": "deleted"}, {"type": "by_hand", "by": "token ann"}]));
    Ok(())
}

#[tokio::test]
async fn a_late_success_of_a_lost_run_puts_its_incident_right() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _forgetful = watch.executors::<1>().await?;
    let run = watch.trigger(watch.job("job", json!({})).await?).await?;
    watch.watch_for(180).await?;
    watch.expect(run, "lost", "").await?;
    watch.pass(SECOND).await?;
    watch.finish(run, 200, "").await?;
    watch.pass(SECOND).await?;
    assert_eq!(
        each(&watch.messages(), "title"),
        json!(["billing/job was lost", "Recovered: billing/job"])
    );
    let incident = &watch.latest()?["incident"];
    assert_eq!(
        (&incident["ending"]["type"], &incident["failures"]),
        (&json!("corrected"), &json!(0))
    );
    Ok(())
}

#[tokio::test]
async fn an_incident_stays_with_the_group_that_its_job_has_left() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job = watch.job("job", json!({})).await?;
    watch.outcome(job, "no").await?;
    watch.post("/groups", json!({"app": "sales"})).await?;
    watch.edit(job, json!({"group": "sales", "name": "moved", "owner": "bo"})).await?;
    watch.pass(SECOND).await?;
    assert!(items(&watch.get("/incidents?group=sales").await?).is_empty());
    let left = items(&watch.get("/incidents?group=billing").await?);
    assert_eq!(
        (each(&left, "job"), each(&left, "ending")),
        (json!(["billing/job"]), json!([{"type": "moved"}]))
    );
    Ok(())
}

#[tokio::test]
async fn a_second_outage_of_the_admins_is_no_flapping() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job = watch.job("job", json!({"schedule": every(60), "misfire": "skip"})).await?;
    for _ in 0..2 {
        watch.pass(70 * SECOND).await?;
        watch.outcome(job, "").await?;
    }
    assert_eq!(watch.events(), json!(["opened", "opened"]));
    assert!(watch.open_incidents().await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_flapping_job_tells_of_a_new_cause_at_once_and_of_trouble_that_lasts() -> Result<()> {
    let mut watch = Watch::start(Sqlite).await?;
    let _executors = watch.executors::<1>().await?;
    let job = watch.job("job", json!({})).await?;
    for error in ["no", "", "no", "", "no", "disk full", "", "no"] {
        watch.outcome(job, error).await?;
    }
    assert_eq!(watch.events(), json!(["opened", "recovered", "flapping", "worsened"]));
    assert_eq!(watch.latest()?["incident"]["reason"], "disk full");
    watch.pass(5 * MINUTE).await?;
    assert_eq!((watch.messages().len(), &watch.latest()?["event"]), (5, &json!("worsened")));

    watch.post("/incidents/1/silence", json!({"until": "2027-01-08"})).await?;
    watch.act("/incidents/1/close").await?;
    watch.pass(SECOND).await?;
    assert_eq!(watch.latest()?["event"], "closed");
    Ok(())
}
