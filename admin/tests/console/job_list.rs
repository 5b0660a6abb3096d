//! The list of jobs, and acting on many at once.

use anyhow::Result;
use serde_json::json;

use crate::rig::{each, items};
use crate::visitor::signed_in;

#[tokio::test]
async fn a_row_has_its_schedule_in_words_its_last_twenty_runs_and_why_it_failed() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let schedule = json!({"type": "cron", "expression": "0 30 2 ? * 2-6", "zone": "UTC"});
    let id =
        rig.job("nightly", json!({"schedule": schedule, "owner": "Ann", "tags": ["a&b"]})).await?;
    rig.job("other", json!({})).await?;
    for _ in 0..21 {
        rig.finish(rig.trigger(id).await?, 200, "").await?;
    }
    let last = rig.trigger(id).await?;
    rig.finish(last, 500, "disk full").await?;
    let page = user.get("/jobs").await?;
    page.shows(200, &["Mon–Fri at 02:30", "2027-01-01 02:30:00", "disk full", "2 in all"]);
    let strip = page.between(r#"<div class="strip">"#, "</div>")?;
    let marks: Vec<_> = strip.split_terminator("</a>").collect();
    assert_eq!(marks.len(), 20);
    assert!(marks[19].contains(&format!(r#"href="/runs/{last}" title="Failed"#)), "{strip}");

    let by_tag = page.between(r#"class="tag" href=""#, "\"")?;
    for path in [&by_tag, "/jobs?owner=ann&state=ENABLED&handler=work&q=night&group=billing"] {
        user.get(path).await?.shows(200, &["nightly", "1 in all"]);
    }
    user.get("/jobs?state=odd").await?.shows(422, &["enabled, paused, failing"]);
    Ok(())
}

#[tokio::test]
async fn many_jobs_are_paused_cloned_and_run_and_each_outcome_is_told() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [_, second] = rig.executors().await?;
    rig.job("a", json!({"routing": "first"})).await?;
    rig.job("b", json!({"routing": "first"})).await?;
    let both = [("job.1", "on"), ("job.2", "on"), ("next", "/jobs?tag=x")];
    let paused = user.post("/jobs/bulk/pause", &[&both[..], &[("job.9", "on")]].concat()).await?;
    paused.shows(200, &["Done for 2 of 3", "there is no job 9", r#"href="/jobs?tag=x""#]);
    user.post("/jobs/bulk/resume", &both[..1]).await?.shows(200, &["Done for 1 of 1"]);
    user.post("/jobs/bulk/clone", &both).await?.shows(200, &["a-copy, a draft"]);
    user.post("/jobs/bulk/clone", &both[..1]).await?.shows(200, &["a-copy-2, a draft"]);
    let jobs = items(&rig.get("/jobs").await?);
    assert_eq!(each(&jobs, "enabled"), json!([true, false, false, false, false]));
    user.get("/jobs/1/clone").await?.shows(200, &[r#"value="a-copy-3""#, "/jobs/new"]);

    user.post("/jobs/bulk/run", &both).await?.shows(200, &["Run now · jobs: 2", &second.address]);
    assert!(items(&rig.get("/runs").await?).is_empty());
    let chosen = [("confirmed", "true"), ("params", "--dry"), ("executor", &second.address)];
    user.post("/jobs/bulk/run", &[&both[..], &chosen].concat()).await?.shows(200, &["2 of 2"]);
    rig.settle().await?;
    assert_eq!(each(&items(&rig.get("/runs").await?), "params"), json!(["--dry", "--dry"]));
    assert_eq!(second.received().len(), 2);

    user.post("/jobs/bulk/pause", &[]).await?.shows(422, &["select from 1 to 10000 jobs"]);
    user.post("/jobs/bulk/pause", &[("job.x", "on")]).await?.shows(422, &["whole number"]);
    Ok(())
}

#[tokio::test]
async fn deleting_many_asks_first_and_takes_a_child_with_its_parent() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("child", json!({})).await?;
    rig.job("needed", json!({})).await?;
    rig.job("parent", json!({"children": ["child"]})).await?;
    rig.job("kept", json!({"children": ["needed"]})).await?;
    let fields = [("job.1", "on"), ("job.2", "on"), ("job.3", "on"), ("confirmed", "true")];
    let question = user.post("/jobs/bulk/delete", &fields[..3]).await?;
    question.shows(200, &["Delete · jobs: 3", "billing/parent"]);
    assert_eq!(items(&rig.get("/jobs").await?).len(), 4);
    let report = user.post("/jobs/bulk/delete", &fields).await?;
    report.shows(200, &["Done for 2 of 3", "is a child of billing/kept"]);
    assert_eq!(each(&items(&rig.get("/jobs").await?), "name"), json!(["needed", "kept"]));
    Ok(())
}

#[tokio::test]
async fn a_bulk_edit_reaches_every_match_and_no_other_job() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    for number in 0..120 {
        let fields = json!({"owner": "Team Payments", "tags": ["old", "kept"]});
        rig.job(&format!("job {number}"), fields).await?;
    }
    let other = rig.job("other", json!({"owner": "Sales", "tags": ["old"]})).await?;
    let all = [("all", "true"), ("next", "/jobs?owner=payment")];
    let question = user.post("/jobs/bulk/edit", &all).await?;
    question.shows(200, &["Edit · jobs: 120"]);
    let ids = Vec::from_iter((1..=120).map(|id| format!("job.{id}")));
    let mut edit = Vec::from_iter(ids.iter().map(|id| (id.as_str(), "on")));
    question.shows(200, &ids.iter().map(String::as_str).collect::<Vec<_>>());
    edit.extend([("owner", "Ops"), ("add_tags", "new"), ("remove_tags", "OLD")]);
    edit.extend([("add_emails", "ops@example.com"), ("confirmed", "true")]);
    user.submit(&question, "/jobs/bulk/edit", &edit).await?.shows(200, &["Done for 120 of 120"]);
    let job = rig.get("/jobs/120").await?;
    assert_eq!(
        json!([job["owner"], job["tags"], job["alarm"]["emails"]]),
        json!(["Ops", ["kept", "new"], ["ops@example.com"]])
    );
    assert_eq!(rig.get(&format!("/jobs/{other}")).await?["tags"], json!(["old"]));
    Ok(())
}

#[tokio::test]
async fn a_copy_runs_by_no_route_until_it_is_resumed() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let parent = rig.job("parent", json!({})).await?;
    rig.job("child", json!({"after": {"parents": ["parent"]}})).await?;
    user.post("/jobs/bulk/clone", &[("job.2", "on")]).await?;
    let sent = async || {
        rig.complete(parent, "").await?;
        let runs = rig.runs_of(3).await?;
        anyhow::Ok(runs.iter().filter(|run| run["state"] != "skipped").count())
    };
    assert_eq!(sent().await?, 0);
    user.post("/jobs/3/trigger", &[]).await?.shows(409, &["draft"]);
    user.post("/jobs/3/resume", &[]).await?;
    assert_eq!(sent().await?, 1);
    user.get("/jobs?q=child").await?.hides(&[">Manual<"]);
    Ok(())
}

#[tokio::test]
async fn times_are_in_the_zone_that_the_reader_chooses() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let schedule = json!({"type": "cron", "expression": "0 0 2 * * ?", "zone": "Europe/Berlin"});
    rig.job("nightly", json!({"schedule": schedule})).await?;
    user.post("/preferences", &[("time_zone", " asia/shanghai ")]).await?;
    user.get("/jobs/1").await?.shows(200, &["2027-01-01 09:00:00", "02:00:00 Europe/Berlin"]);
    user.post("/preferences", &[("time_zone", "Mars/Base")]).await?.shows(422, &["Mars/Base"]);
    Ok(())
}
