//! Listing runs, reading their logs, killing and clearing them.

use anyhow::Result;
use belfry_admin::access::Actor;
use belfry_admin::base::time::{DAY, MINUTE};
use belfry_admin::jobs;
use belfry_admin::runs::run::{Cause, Run, State};
use belfry_admin::texts::Text;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use serde_json::json;

use super::{assert_has, logged_in};
use crate::rig::{START, each, text};

on_each_database!(runs_are_listed_by_job_outcome_and_time);
async fn runs_are_listed_by_job_outcome_and_time(engine: Engine) -> Result<()> {
    let (rig, client) = logged_in(engine).await?;
    let [executor] = rig.executors().await?;
    let (job, other) = (client.add("executorParam=p").await?, client.add("").await?);
    let succeeded = rig.trigger(job).await?;
    rig.clock.advance(1_500);
    rig.finish(succeeded, 200, r#"{"rows": 3}"#).await?;
    rig.clock.advance(MINUTE);
    let failed = rig.complete(job, "a < b").await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": "no such handler"}));
    let refused = rig.trigger(other).await?;
    executor.script().refusal = None;
    let live = rig.trigger(other).await?;

    for (form, ids) in [
        ("jobGroup=-1&jobId=0&logStatus=-1&filterTime=", json!([live, refused, failed, succeeded])),
        ("jobGroup=1&jobId=1", json!([failed, succeeded])),
        ("jobGroup=2", json!([])),
        ("logStatus=1", json!([succeeded])),
        ("logStatus=2", json!([refused, failed])),
        ("logStatus=3", json!([live])),
        ("filterTime=2026-12-31 00:00:00 - 2027-01-01 00:01:00", json!([succeeded])),
        ("filterTime=2027-01-01 00:01:01 - 2027-01-01 00:01:01&jobId=1", json!([failed])),
    ] {
        assert_eq!(each(&client.rows("joblog", form).await?, "id"), ids, "{form}");
    }
    let page = client.post("/joblog/pageList", "offset=1&pagesize=2").await?.body;
    assert_has(&page["data"], json!({"total": 4, "data": [{"id": refused}, {"id": failed}]}));

    let address = &executor.address;
    // The fields and their types are those of XXL-JOB 2.4.2.
    let row = json!({
        "id": succeeded, "jobGroup": 1, "jobId": job, "executorAddress": address,
        "executorHandler": "work", "executorParam": "p", "executorShardingParam": null,
        "executorFailRetryCount": 0, "alarmStatus": 0,
        "triggerTime": "2027-01-01T00:00:00.000+00:00", "triggerCode": 200,
        "triggerMsg": format!("cause: api<br>state: succeeded<br>logId {succeeded}: attempt 1 of shard 0 on {address}: succeeded"),
        "handleTime": "2027-01-01T00:00:01.500+00:00", "handleCode": 200, "handleMsg": r#"{"rows": 3}"#,
    });
    assert_eq!(client.row("joblog", succeeded).await?, row);
    let row = client.row("joblog", failed).await?;
    assert_has(&row, json!({"triggerCode": 200, "handleCode": 500, "handleMsg": "a < b"}));
    assert!(text(&row["triggerMsg"]).contains("a &lt; b"), "{row}");
    assert_has(
        &client.row("joblog", refused).await?,
        json!({"triggerCode": 500, "handleCode": 500}),
    );
    let running =
        json!({"triggerCode": 200, "handleCode": 0, "handleTime": null, "handleMsg": null});
    assert_has(&client.row("joblog", live).await?, running);
    Ok(())
}

#[tokio::test]
async fn a_list_covers_the_newest_ten_thousand_runs() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let job = jobs::get(rig.node(), &Actor::local("test"), client.add("").await?).await?.job;
    let skipped =
        Run::new(&job, Cause::Manual, START, START).never_tried(State::Skipped, Text::plain("no"));
    let runs: Vec<_> = (1..=10_100).map(|id| Run { id, root_id: id, ..skipped.clone() }).collect();
    let mut tx = rig.node().store.begin().await?;
    tx.save_runs(&runs.iter().map(|run| (None, run)).collect::<Vec<_>>()).await?;
    tx.commit().await?;

    for filter in ["", "jobGroup=1", "logStatus=2"] {
        let page =
            client.post("/joblog/pageList", &format!("start=9998&length=5&{filter}")).await?;
        assert_has(&page.body, json!({"recordsTotal": 10_000, "data": [{"id": 102}, {"id": 101}]}));
    }
    Ok(())
}

#[tokio::test]
async fn a_retry_is_part_of_its_run_and_has_a_log_of_its_own() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec!["<b>世界</b> & 'all'".into(), "two".into()];
    let run = rig.complete(client.add("executorFailRetryCount=2").await?, "locked").await?;
    rig.run_for(10).await?;
    let retry = executor.last_trigger()?.log_id;
    let rows = client.rows("joblog", "").await?;
    assert!(text(&rows[0]["triggerMsg"]).contains(&format!("logId {retry}: attempt 2")));
    assert_has(&rows.into(), json!([{"id": run, "handleCode": 0, "executorFailRetryCount": 1}]));

    let log = async |id: i64, line: i64| {
        let form = format!("logId={id}&fromLineNum={line}&executorAddress=ignored");
        anyhow::Ok(client.post("/joblog/logDetailCat", &form).await?.done())
    };
    let content = "&lt;b&gt;世界&lt;/b&gt; &amp; &#39;all&#39;\ntwo\n";
    assert_eq!(
        log(retry, 1).await?,
        json!({"fromLineNum": 1, "toLineNum": 2, "logContent": content, "end": false})
    );
    assert_has(&log(retry, 3).await?, json!({"toLineNum": 2, "logContent": "", "end": false}));
    assert_eq!(log(run, 3).await?["end"], true);

    client.post("/joblog/logKill", &format!("id={retry}")).await?.done();
    rig.settle().await?;
    assert_eq!(executor.script().kills, 1);
    rig.finish(retry, 500, "interrupted").await?;
    rig.expect_saying(run, "killed", "admin").await?;
    assert_eq!(log(retry, 3).await?["end"], true);
    assert_eq!(each(&client.rows("joblog", "logStatus=2").await?, "handleCode"), json!([500]));
    Ok(())
}

#[tokio::test]
async fn clearing_takes_only_the_runs_that_were_named() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let [_executor] = rig.executors().await?;
    let (job, other) = (client.add("").await?, client.add("").await?);
    let old = rig.complete(job, "").await?;
    rig.clock.advance(32 * DAY);
    let (recent, others) = (rig.complete(job, "").await?, rig.complete(other, "").await?);
    for (form, left) in [
        ("jobGroup=0&jobId=0&type=2", json!([others, recent, old])),
        ("jobGroup=0&jobId=0&type=5", json!([others, recent, old])),
        ("jobGroup=1&jobId=0&type=1", json!([others, recent])),
        ("jobGroup=1&jobId=1&type=9", json!([others])),
    ] {
        client.post("/joblog/clearLog", form).await?.done();
        rig.clear_all_ordered().await?;
        assert_eq!(each(&client.rows("joblog", "").await?, "id"), left, "{form}");
    }
    Ok(())
}
