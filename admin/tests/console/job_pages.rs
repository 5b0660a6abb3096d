//! A job's page, its revisions and its script.

use anyhow::Result;
use belfry_admin::base::time::SECOND;
use serde_json::{Value, json};

use crate::rig::every;
use crate::visitor::signed_in;

const MARKUP: &str = r#""></textarea><blink>x</blink>"#;

fn shell(source: &str) -> Value {
    json!({"task": {"type": "script", "language": "shell", "source": source}})
}

#[tokio::test]
async fn the_page_gives_the_rate_and_the_durations_of_the_latest_runs() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    rig.job("nightly", json!({"schedule": every(60)})).await?;
    user.get("/jobs/1").await?.shows(200, &["Every 1 min", "To try a job"]);
    rig.jump(60 * SECOND).await?;
    for (index, (seconds, code)) in [(2, 200), (4, 200), (9, 200), (1, 500)].into_iter().enumerate()
    {
        if index > 0 {
            rig.trigger(1).await?;
        }
        rig.clock.advance(seconds * SECOND);
        rig.finish(executor.received()[index], code, "").await?;
    }
    let page = user.get("/jobs/1").await?;
    page.shows(200, &["75%", "3 succeeded, 1 failed", "median 4.0 s · p95 9.0 s", "the last 4"]);
    page.shows(200, &["counts from sending", "Failed: 1.0 s"]);
    assert!(page.between("Previous fire", "</dd>")?.contains("2027-01-01 00:01:00"));
    assert!(page.between("Next fire", "</dd>")?.contains("2027-01-01 00:02:00"));
    Ok(())
}

#[tokio::test]
async fn the_preview_has_words_and_marks_the_first_time_after_a_clock_change() -> Result<()> {
    let (_rig, mut user) = signed_in().await?;
    let path = "/jobs/schedule-preview?schedule.type=cron&schedule.expression=0+30+2+14+*+%3F&schedule.zone=";
    let page = user.get(&format!("{path}America/New_York")).await?;
    page.shows(200, &["The 14th of each month at 02:30", "Next clock change: 2027-03-14"]);
    let times = page.between("<ol>", "</ol>")?;
    let marked: Vec<_> = times.split("<li>").filter(|time| time.contains("forward 1 h")).collect();
    assert!(matches!(marked[..], [time] if time.contains("2027-03-14 03:00:00")), "{times}");
    assert!(!user.get(&format!("{path}Asia/Shanghai")).await?.html.contains("clock"));
    Ok(())
}

#[tokio::test]
async fn two_revisions_are_compared_and_one_is_reverted_to() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("nightly", json!({"params": "one\ntwo", "routing": "first"})).await?;
    rig.edit(1, json!({"params": "one\n二"})).await?;
    rig.edit(1, json!({"routing": "lru"})).await?;
    let last = user.get("/jobs/1/revisions/3").await?;
    last.shows(200, &["<del>First</del>", "<ins>Least recently used</ins>", "token ann"]);
    assert!(!last.html.contains("二") && !last.html.contains("/revert"));
    user.get("/jobs/1/revisions/3?from=1&to=2").await?.leads_to("/jobs/1/revisions/2?from=1");
    user.get("/jobs/1/revisions/1").await?.shows(200, &["<ins>nightly</ins>"]);
    user.get("/jobs/1/revisions/2?from=2").await?.shows(200, &["are the same"]);
    user.get("/jobs/1/revisions/4").await?.shows(404, &["no revision 4"]);

    let back = user
        .get(&user.clone().get("/jobs/1").await?.between(r#"class="back" href=""#, "\"")?)
        .await?;
    back.shows(200, &["<ins>First</ins>", "/jobs/1/revisions/2/revert"]);
    let both = user.get("/jobs/1/revisions/1?from=3").await?;
    both.shows(200, &["<b>−</b><code>二</code>", "<b>+</b><code>two</code>"]);
    let revert = "/jobs/1/revisions/1/revert";
    user.post(revert, &[("revision", "2")]).await?.shows(409, &["has saved revision 3"]);
    user.post(revert, &[("revision", "3")]).await?.leads_to("/jobs/1");
    let job = rig.get("/jobs/1").await?;
    assert_eq!((&job["revision"], &job["params"]), (&json!(4), &json!("one\ntwo")));
    user.get("/audit?action=job_update&user=admin").await?.shows(200, &["Reverted to revision 1"]);
    user.get("/jobs/1/revisions").await?.shows(200, &["Reverted to revision 1", "admin ·"]);

    user.post("/jobs/1/delete", &[]).await?;
    user.get("/jobs/1/revisions/3")
        .await?
        .shows(200, &["has been deleted", "<ins>Least recently used</ins>"]);
    Ok(())
}

#[tokio::test]
async fn a_script_is_saved_run_and_kept_through_a_conflict() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("nightly", shell("echo 1")).await?;
    let save = |source, revision, extra| {
        [("task.language", "groovy"), ("task.source", source), ("revision", revision), extra]
    };
    let path = "/jobs/1/script";
    user.post(path, &save("println 2\r\n", "1", ("run", "true")))
        .await?
        .leads_to("/jobs/1/script?saved=2&run=1");
    assert_eq!(rig.run(1).await?["revision"], 2);
    user.get("/jobs/1/script?run=1")
        .await?
        .shows(200, &["/runs/1/live", r#"value="groovy" selected"#]);

    let conflict = user.post(path, &save("println 3", "1", ("remark", "mine"))).await?;
    conflict.shows(409, &["println 3</textarea>", "<code>println 2</code>", r#"value="mine""#]);
    conflict.shows(409, &[r#"name="overwrite" value="2""#]);
    user.post(path, &save("println 3", "1", ("overwrite", "2")))
        .await?
        .leads_to("/jobs/1/script?saved=3");
    let unchanged = user.post(path, &save("println 3", "3", ("remark", "late"))).await?;
    user.get(unchanged.header("location")).await?.shows(200, &["had not changed"]);
    let long = "长".repeat(201);
    let refused = user.post(path, &save("println 4", "3", ("remark", &long))).await?;
    refused.shows(422, &["println 4</textarea>", "longer than 200"]);
    user.post(path, &save(" ", "3", ("remark", ""))).await?.shows(422, &["is required"]);

    rig.edit(1, json!({"owner": "stays"})).await?;
    let preview = user.get("/jobs/1/revisions/1?from=4&only=script").await?;
    preview.shows(200, &["<code>echo 1</code>", "/roll-back-script"]);
    preview.hides(&["stays", "/revert"]);
    user.post("/jobs/1/revisions/1/roll-back-script", &[("revision", "3")]).await?.leads_to(path);
    assert_eq!(rig.get("/jobs/1").await?["task"], shell("echo 1")["task"]);
    for number in 0..30 {
        rig.edit(1, shell(&format!("echo {number}"))).await?;
    }
    assert_eq!(user.get(path).await?.html.matches("Roll back…").count(), 33);
    Ok(())
}

#[tokio::test]
async fn markup_in_names_scripts_and_remarks_shows_as_text() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job(MARKUP, shell("true")).await?;
    rig.edit(1, json!({"owner": MARKUP, "tags": [MARKUP]})).await?;
    let script = [("task.source", MARKUP), ("remark", MARKUP), ("revision", "2")];
    user.post("/jobs/1/script", &script).await?.leads_to("/jobs/1/script?saved=3");
    let mut pages = Vec::new();
    for path in ["", "/1", "/1/script", "/1/clone", "/1/revisions", "/1/revisions/3?from=1"] {
        pages.push(user.get(&format!("/jobs{path}")).await?);
    }
    let back = format!("/jobs?{MARKUP}");
    for action in ["run", "delete", "clone"] {
        let fields = [("job.1", "on"), ("next", &back)];
        pages.push(user.post(&format!("/jobs/bulk/{action}"), &fields).await?);
    }
    for page in pages {
        page.shows(200, &["&#60;blink&#62;"]);
        assert!(!page.html.contains("<blink"), "{}", page.html);
    }
    Ok(())
}

#[tokio::test]
async fn a_failing_job_says_why_while_a_newer_run_is_live() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("nightly", json!({})).await?;
    let failed = rig.trigger(job).await?;
    rig.finish(failed, 500, "disk full").await?;
    let live = rig.trigger(job).await?;
    user.get("/jobs").await?.shows(200, &[r#"href="/runs/1" title="disk full""#]);
    user.get("/jobs/1").await?.shows(200, &["job-failure"]);
    rig.finish(live, 200, "").await?;
    user.get("/jobs/1").await?.hides(&["job-failure"]);
    Ok(())
}

#[tokio::test]
async fn a_pause_alone_is_nothing_to_revert() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.job("nightly", json!({})).await?;
    user.post("/jobs/1/pause", &[]).await?;
    user.get("/jobs/1/revisions/1?from=2").await?.hides(&["/revert", "<ins>"]);
    user.get("/jobs/1/revisions/2").await?.shows(200, &["<ins>"]);
    Ok(())
}
