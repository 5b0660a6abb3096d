//! What the pages show.

use anyhow::Result;
use belfry_admin::texts;
use reqwest::Method;
use serde_json::json;

use crate::rig::GROUP;
use crate::visitor::signed_in;

const MARKUP: &str = r#""><blink>x</blink>"#;

#[tokio::test]
async fn markup_in_fields_messages_and_logs_shows_as_text() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec![MARKUP.into()];
    user.save("/groups/billing/edit", &[("title", MARKUP)]).await?;
    user.post("/tokens", &[("name", MARKUP)]).await?.hides(&["<blink"]);
    let fields = json!({
        "description": MARKUP, "owner": MARKUP, "tags": [MARKUP], "params": MARKUP,
        "task": {"type": "script", "language": "shell", "source": MARKUP},
    });
    let run = rig.trigger(rig.job(MARKUP, fields).await?).await?;
    rig.finish(run, 500, MARKUP).await?;
    let typed = [
        "/jobs?q=",
        "/jobs?group=",
        "/runs?state=",
        "/groups/",
        "/users?q=",
        "/audit?user=",
        "/runs/1?find=",
    ]
    .map(|path| format!("{path}%22%3E%3Cblink%3E"));
    let stored = [
        "/jobs",
        "/jobs/1",
        "/jobs/1/edit",
        "/jobs/1/trigger",
        "/runs",
        "/runs?job=1",
        "/runs/1",
        "/runs/1/log/more?attempt=1&line=1&follow=true",
        "/runs/1/log/find?attempt=1&line=1&find=x",
        "/runs/1/log/from?attempt=1&line=1",
        "/runs/1/live",
        "/audit",
        "/tokens",
        "/users/new",
        "/groups",
        "/groups/billing",
        "/groups/billing/edit",
    ];
    for path in stored.into_iter().chain(typed.iter().map(String::as_str)) {
        let page = user.get(path).await?;
        assert!(
            page.html.contains("&#60;blink&#62;") && !page.html.contains("<blink"),
            "{path}: {}",
            page.html
        );
        let policy = page.header("content-security-policy");
        assert!(policy.contains("script-src 'self';") && !policy.contains("unsafe"));
    }
    let download = user.get("/runs/1/log").await?;
    assert_eq!(
        (download.html.trim(), download.header("x-content-type-options")),
        (MARKUP, "nosniff")
    );
    assert!(download.header("content-disposition").starts_with("attachment"));
    Ok(())
}

#[tokio::test]
async fn the_language_follows_the_browser_until_one_is_chosen() -> Result<()> {
    let (_rig, mut user) = signed_in().await?;
    user.get("/jobs").await?.shows(200, &[r#"lang="en" data-theme="system""#, "No jobs yet"]);
    let chinese = [("accept-language", "zh-CN,zh;q=0.9,en;q=0.8")];
    user.send(Method::GET, "/jobs", &[], &chinese)
        .await?
        .shows(200, &[r#"<html lang="zh-CN""#, "还没有任务"]);
    user.send(Method::GET, "/nowhere", &[], &chinese).await?.shows(404, &["页面不存在"]);
    user.post("/preferences", &[("language", "en"), ("theme", "dark"), ("next", "/runs")])
        .await?
        .leads_to("/runs");
    user.send(Method::GET, "/runs", &[], &chinese)
        .await?
        .shows(200, &[r#"data-theme="dark""#, "No runs yet"]);
    Ok(())
}

#[tokio::test]
async fn lists_page_by_key_and_keep_their_filters() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let other = rig.job("other", json!({})).await?;
    for number in 1..=51 {
        rig.job(&format!("对账 {number}"), json!({})).await?;
        rig.post(&format!("/jobs/{other}/trigger"), json!({})).await?;
    }
    for list in
        [format!("/jobs?q=%E5%AF%B9%E8%B4%A6&group={GROUP}"), "/runs?job=1&state=waiting".into()]
    {
        let first = user.get(&list).await?;
        let next = first.between(r#"rel="next" href=""#, "\"")?;
        assert!(next.starts_with(&list), "{next}");
        let second = user.get(&next).await?;
        assert_eq!([&first, &second].map(|page| page.html.matches("<tr id=").count()), [50, 1]);
    }
    user.get("/jobs?state=paused").await?.shows(200, &["No job matches"]);
    user.get("/runs?state=killed").await?.shows(200, &["No run matches"]);
    Ok(())
}

#[tokio::test]
async fn a_bad_address_gets_a_page_and_assets_are_kept_by_checksum() -> Result<()> {
    let (_rig, mut user) = signed_in().await?;
    user.get("/runs/99").await?.shows(404, &["old runs are pruned", "Go to the jobs"]);
    user.get("/runs/latest").await?.shows(400, &["latest", "Go to the jobs"]);
    user.get("/runs?before=x").await?.shows(422, &["before: must be a whole number"]);
    let script = user.get("/jobs").await?.between(r#"type="module" src=""#, "\"")?;
    let asset = user.get(&script).await?;
    assert!(asset.header("content-type").contains("javascript"));
    assert!(asset.header("cache-control").contains("immutable"));
    assert_eq!(user.get("/assets/0/console.js").await?.header("cache-control"), "no-store");
    Ok(())
}

#[tokio::test]
async fn a_stalled_duty_shows_a_banner() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    rig.node().duty_health.begin(
        belfry_admin::base::duty_health::Duty::urgent(texts::duty_scheduling),
        rig.node().now(),
    );
    assert!(!user.get("/jobs").await?.html.contains("stalled"));
    rig.clock.advance(10_000);
    user.get("/jobs").await?.shows(200, &["scheduling has been stalled for 10 s"]);
    Ok(())
}

#[tokio::test]
async fn a_jobs_page_kills_all_its_runs_and_an_ended_session_says_that_nothing_changed()
-> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let run = rig.trigger(rig.job("job", json!({})).await?).await?;
    user.get("/jobs/1").await?.shows(200, &["/jobs/1/kill"]);
    user.post("/jobs/1/kill", &[]).await?.leads_to("/jobs/1");
    rig.expect(run, "killed", "killed_with_all").await?;

    rig.clock.advance(belfry_admin::access::accounts::SESSION_LIFETIME);
    let refused = user.post("/jobs/1/pause", &[]).await?;
    user.get(refused.header("location")).await?.shows(200, &["nothing was changed"]);
    Ok(())
}
