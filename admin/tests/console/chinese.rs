//! In Chinese, failures and refusals have no English but what users and executors wrote.

use anyhow::Result;
use belfry_admin::base::time::HOUR;
use belfry_common::wire::route::DEREGISTER;
use regex::Regex;
use serde_json::json;

use crate::rig::{GROUP, Rig, TOKEN, every, id, registration};
use crate::visitor::{Page, Visitor, signed_in};

async fn in_chinese() -> Result<(Rig, Visitor)> {
    let (rig, mut user) = signed_in().await?;
    user.post("/preferences", &[("language", "zh"), ("next", "/")]).await?;
    Ok((rig, user))
}

/// Two English words in a row. One alone is a name, such as a field's or a language's.
fn english(page: &Page) -> Result<Vec<String>> {
    assert!(page.html.contains(r#"<html lang="zh-CN""#), "{}", page.html);
    let markup = Regex::new(r"(?s)<script.*?</script>|<code.*?</code>|<pre.*?</pre>|<[^>]*>")?;
    let words = Regex::new(r"\b[A-Za-z][a-z]+ [a-z]{2,}\b")?;

    let text = markup.replace_all(&page.html, "|");
    Ok(words.find_iter(&text).map(|found| found.as_str().to_owned()).collect())
}

#[tokio::test]
async fn why_a_run_went_wrong_is_in_chinese() -> Result<()> {
    let (rig, mut user) = in_chinese().await?;
    let plain = rig.job("对账", json!({})).await?;
    let without_executor = rig.trigger(plain).await?;
    rig.run_for(31).await?;

    let [executor] = rig.executors().await?;
    let retry = json!({"retry": {"count": 1, "delay_seconds": 600}, "children": ["对账"]});
    let retried = rig.trigger(rig.job("重试", retry).await?).await?;
    rig.finish(retried, 500, "磁盘已满").await?;
    let timed_out = rig.trigger(plain).await?;
    rig.finish(timed_out, 502, "").await?;
    let killed = rig.trigger(plain).await?;
    rig.act(&format!("/runs/{killed}/kill")).await?;
    rig.finish(killed, 500, "").await?;

    let limited = rig.job("限流", json!({"max_concurrent": 1})).await?;
    let (lost, waiting) = (rig.trigger(limited).await?, rig.trigger(limited).await?);
    let often = rig.job("轮询", json!({"schedule": every(600), "misfire": "skip"})).await?;
    rig.jump(HOUR).await?;
    let address = executor.crash().await?;
    rig.xxl(DEREGISTER, TOKEN, registration(GROUP, &address)).await?;
    rig.watch_for(120).await?;
    rig.expect(lost, "lost", "").await?;
    let missed = id(&rig.runs_of(often).await?[0])?;
    rig.edit(often, json!({"routing": "last", "timeout_seconds": 5})).await?;

    let runs = [without_executor, retried, timed_out, killed, lost, waiting, missed];
    let paths = runs.map(|run| format!("/runs/{run}")).into_iter().chain([
        format!("/jobs/{often}"),
        format!("/jobs/{often}/answer?at=2027-01-01+00:20"),
        format!("/jobs/{often}/revisions/2"),
        format!("/groups/{GROUP}"),
        format!("/flows/{retried}"),
    ]);
    let lists = ["/", "/jobs", "/runs", "/errors", "/incidents", "/groups", "/audit"];
    for path in paths.chain(lists.map(str::to_owned)) {
        let page = user.get(&path).await?;
        assert_eq!(page.status, 200, "{path} leads to {}", page.header("location"));
        assert_eq!(english(&page)?, [""; 0], "{path}");
    }
    user.get(&format!("/runs/{retried}")).await?.shows(200, &["磁盘已满"]);
    user.get("/jobs/4/revisions/2").await?.shows(200, &["轮询", "最后一个"]);
    // A time inside a reason is written as the page's other times are.
    let page = user.get(&format!("/runs/{missed}")).await?;
    assert!(
        Regex::new(r"从 2027-01-01 \d\d:\d\d:\d\d UTC 到")?.is_match(&page.html),
        "{}",
        page.html
    );
    Ok(())
}

#[tokio::test]
async fn why_a_save_was_refused_is_in_chinese() -> Result<()> {
    let (rig, mut user) = in_chinese().await?;
    rig.job("已有", json!({})).await?;
    let job = [
        ("group", GROUP),
        ("name", "对账"),
        ("schedule.type", "cron"),
        ("schedule.expression", "0 0 2 * * ?"),
        ("task.type", "handler"),
        ("task.name", "work"),
    ];
    let faults = [
        ("name", ""),
        ("name", "已有"),
        ("schedule.expression", "0 0 25 * * ?"),
        ("schedule.expression", "0 0"),
        ("schedule.zone", "火星"),
        ("timeout_seconds", "很久"),
        ("children", "没有"),
        ("params", "${belfry.due_at:%!}"),
        ("params", "${belfry.due_at+9999y}"),
        ("alarm.emails", "无"),
    ];
    let jobs = faults.map(|fault| ("/jobs/new", [&job[..], &[fault]].concat()));
    let others = [
        ("/groups/_new", vec![("app", "新"), ("addresses", "worker:9999")]),
        ("/calendars/_new", vec![("name", "假期"), ("holidays", "2027-02-30")]),
        ("/channels/new", vec![("name", "值班"), ("type", "webhook"), ("url", "无")]),
        ("/channels/new", vec![("name", "值班"), ("type", "webhook"), ("url", "http://a:99999")]),
        ("/groups/_new", vec![("app", "新"), ("addresses", "http://[a")]),
        ("/users/new", vec![("name", "admin")]),
    ];
    for (path, fields) in jobs.into_iter().chain(others) {
        let page = user.post(path, &fields).await?;
        assert!([409, 422].contains(&page.status), "{} for {fields:?}", page.status);
        assert_eq!(english(&page)?, [""; 0], "{fields:?}");
    }
    Ok(())
}
