//! The overview, the filters of runs, errors, and clearing history.

use anyhow::Result;
use belfry_admin::base::time::{HOUR, SECOND};
use belfry_admin::runs::run::{Cause, Run, State};
use belfry_admin::texts::Text;
use reqwest::Method;
use serde_json::json;

use crate::rig::{GROUP, START, every};
use crate::visitor::{Visitor, signed_in};

const MARKUP: &str = r#""><blink>x</blink>"#;

#[tokio::test]
async fn the_overview_leads_from_what_is_failing_to_why() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    user.get("/").await?.shows(200, &["No jobs yet"]);
    let job = rig.job("对账", json!({"schedule": every(60)})).await?;
    user.get("/")
        .await?
        .shows(200, &["Jobs but no executor online", "No job is failing", "in 1 min"]);

    let [executor] = rig.executors().await?;
    rig.jump(62 * SECOND).await?;
    rig.finish(executor.last_trigger()?.log_id, 500, "ledger 7 is locked").await?;
    let live = rig.trigger(job).await?;
    let page = user.get("/?group=BILLING").await?;
    let tooltips = ["00:00 UTC\nFailed, timed out or lost: 1<", "Worst: 2.0 s\nTypical: 2.0 s<"];
    page.shows(200, &tooltips);
    page.shows(200, &[&format!("live-{live}"), "0.0%", "/jobs?group=billing&#38;state=failing"]);
    page.hides(&["no executor online"]);
    let run = page.between(r#"<a class="clip line" href=""#, "\"")?;
    user.get(&run).await?.shows(200, &["ledger 7 is locked"]);
    let last_bar = page.html.rsplit(r#"<a href="/runs?group=billing&#38;from="#).next();
    let hour = last_bar.and_then(|rest| rest.split('"').next()).unwrap_or_default();
    let runs = user.get(&format!("/runs?from={}", hour.replace("&#38;", "&"))).await?;
    runs.shows(200, &["ledger 7 is locked", r#"name="until" value="2027-01-01T00:59""#]);
    user.get("/?by=day").await?.shows(200, &["2027-01-01 UTC\nFailed", "Last 30 days"]);
    Ok(())
}

#[tokio::test]
async fn markup_in_names_messages_and_filters_shows_as_text() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    rig.complete(rig.job(MARKUP, json!({"schedule": every(60)})).await?, MARKUP).await?;
    user.post(
        "/runs/clear",
        &[("job", "1"), ("rule", "age"), ("days", "9"), ("confirmed", "true")],
    )
    .await?;
    let one_error = user.get("/errors").await?.between(r#"pattern brief" href=""#, "\"")?;
    let typed = ["/?by=", "/errors?period=", "/runs?from=", "/runs?cause=", "/runs/clear?group="]
        .map(|path| format!("{path}%22%3E%3Cblink%3E"));
    for path in
        ["/", "/errors", &one_error, "/runs/clear"].into_iter().chain(typed.iter().map(|p| &**p))
    {
        let html = user.get(path).await?.html;
        assert!(html.contains("&#60;blink&#62;") && !html.contains("<blink"), "{path}: {html}");
    }
    Ok(())
}

#[tokio::test]
async fn a_viewer_sees_only_own_groups_and_is_offered_no_clearing() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let secret = rig.job("secret", json!({"schedule": every(7_200)})).await?;
    rig.complete(secret, "secret error").await?;
    rig.trigger(secret).await?;
    rig.post("/groups", json!({"app": "ops"})).await?;
    rig.job("backup", json!({"group": "ops"})).await?;
    let mut viewer = Visitor::with_roles(&rig, "vera", &[("ops", "viewer")]).await?;
    for path in ["/", "/runs", "/runs?job=1", "/runs?state=live", "/errors"] {
        admin.get(path).await?.shows(200, &["secret"]);
        let page = viewer.get(path).await?;
        page.shows(200, &[]);
        page.hides(&["secret", GROUP, "/runs/clear"]);
    }
    viewer.get("/runs/clear").await?.shows(403, &["the editor role"]);
    Ok(())
}

#[tokio::test]
async fn a_refused_filter_is_named_and_kept() -> Result<()> {
    let (_rig, mut user) = signed_in().await?;
    let backwards = "/runs?state=LOST&from=2027-01-02&until=2027-01-01";
    let said =
        ["Until</a>: must be later than from", r#"value="lost" selected"#, "2027-01-02T00:00"];
    user.get(backwards).await?.shows(422, &said);
    user.send(Method::GET, backwards, &[], &[("hx-request", "true")]).await?.shows(200, &said);
    user.get("/runs?from=noon").await?.shows(422, &[r#"type="text" name="from" value="noon""#]);
    Ok(())
}

#[tokio::test]
async fn an_error_lists_its_jobs_until_the_period_has_passed() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    for number in 1..=7 {
        let job = rig.job(&format!("job {number}"), json!({})).await?;
        rig.complete(job, &format!("no route to 10.0.0.{number}")).await?;
    }
    let page = user.get("/errors").await?;
    page.shows(200, &["no route to #<", "Failures: 7 · Distinct errors: 1", "and 4 more"]);
    let one = user.get(&page.between(r#"pattern brief" href=""#, "\"")?).await?;
    one.shows(200, &[">job 1<", "no route to 10.0.0.1<"]);
    rig.clock.advance(2 * HOUR);
    user.get("/errors?period=1h").await?.shows(200, &["No failures in this period", "period=30d"]);
    Ok(())
}

#[tokio::test]
async fn clearing_keeps_refused_input_and_shows_its_progress_and_outcome() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("job", json!({})).await?;
    for _ in 0..3 {
        rig.complete(job, "").await?;
    }
    let order = |keep| [("group", GROUP), ("rule", "newest"), ("keep", keep)];
    let kept = [r#"value="billing" selected"#, r#"value="newest" checked"#];
    user.post("/runs/clear", &order("")).await?.shows(422, &[kept[0], kept[1], "is required"]);
    user.post("/runs/clear", &order("十")).await?.shows(422, &[r#"value="十""#, "whole number"]);
    let question = user.post("/runs/clear", &order(" 1 ")).await?;
    question.shows(200, &["Runs to delete: 2. Jobs affected: 1."]);
    user.submit(&question, "/runs/clear", &[]).await?.leads_to("/runs/clear?group=billing");
    user.get("/runs/clear").await?.shows(200, &["0 of 1 jobs", "every 1s"]);
    rig.clear_all_ordered().await?;
    user.get("/runs/clear").await?.shows(200, &["Finished", r#"data-label="Runs deleted">2<"#]);
    Ok(())
}

#[tokio::test]
async fn a_search_that_stops_early_says_so_and_offers_to_go_on() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let job_id = rig.job("job", json!({})).await?;
    let success = rig.complete(job_id, "").await?;
    let mut tx = rig.node().store.begin().await?;
    let job = rig.node().jobs.get(&mut tx, job_id, 1).await?;
    let skipped = Run::new(&job, Cause::Manual, START, START)
        .never_tried(State::Skipped, Text::plain("busy"));
    let ids = tx.next_run_ids(7_000).await?;
    let runs: Vec<_> = ids.into_iter().map(|id| Run { id, ..skipped.clone() }).collect();
    tx.save_runs(&runs.iter().map(|run| (None, run)).collect::<Vec<_>>()).await?;
    tx.commit().await?;

    let first = user.get("/runs?state=succeeded").await?;
    first.shows(200, &["It has searched back to", "Search further back"]);
    first.hides(&["No run matches", "every 3s"]);
    let further = user.get(&first.between(r#"· <a href=""#, "\"")?).await?;
    further.shows(200, &[&format!(r#"id="run-{success}""#)]);
    Ok(())
}

#[tokio::test]
async fn clearing_from_a_filtered_list_deletes_only_what_it_showed() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let _executors = rig.executors::<1>().await?;
    let job = rig.job("nightly", json!({})).await?;
    for error in ["no", "", "no"] {
        rig.complete(job, error).await?;
    }
    rig.jump(1_000).await?;
    let list = user.get("/runs?state=failed").await?;
    let filters = list.between(r#"href="/runs/clear"#, "\"")?;
    let form = user.get(&format!("/runs/clear{filters}")).await?;
    let question = user.submit(&form, "/runs/clear", &[("rule", "age"), ("days", "0")]).await?;
    question.shows(200, &["Runs to delete: 2. Jobs affected: 1.", "Failed"]);
    rig.jump(1_000).await?;
    rig.complete(job, "after the question").await?;
    rig.jump(1_000).await?;
    user.submit(&question, "/runs/clear", &[]).await?;
    rig.clear_all_ordered().await?;
    assert_eq!(crate::rig::each(&rig.runs_of(job).await?, "state"), json!(["succeeded", "failed"]));
    Ok(())
}

#[tokio::test]
async fn a_filters_times_mean_the_same_to_a_reader_in_another_zone() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.trigger(rig.job("nightly", json!({})).await?).await?;
    let shared = "/runs?due_from=2027-01-01T08:00&due_until=2027-01-01T09:00&zone=Asia/Shanghai";
    let in_utc = [r#"value="2027-01-01T00:00""#, r#"name="zone" value="UTC""#, r#"/runs/1""#];
    user.get(shared).await?.shows(200, &in_utc);
    Ok(())
}
