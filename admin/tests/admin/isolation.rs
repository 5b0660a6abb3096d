//! One large batch, bad row, busy reader or hanging executor does not stop the rest.

use anyhow::Result;
use belfry_admin::base::time::{MINUTE, SECOND};
use belfry_admin::logs::copy::Copier;
use belfry_common::wire;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use belfry_trials::wait::until;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{Rig, SHARED_TOKEN, TOKEN, each, every, id, job_body, registration, text};

on_each_database!(many_large_params_and_messages_fit_any_packet);
async fn many_large_params_and_messages_fit_any_packet(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executor = rig.native_executor().await?;
    // Each quotation mark is two bytes once it is stored.
    let large = "\"".repeat(65_500);
    let fields = json!({"schedule": every(60), "params": format!("${{belfry.due_at}}{large}")});
    for number in 0..140 {
        rig.job(&format!("job {number}"), fields.clone()).await?;
    }
    rig.jump(MINUTE).await?;
    let sent = until("every trigger", async || {
        // On a slow machine some wait too long in the admin, and are sent at a later look.
        rig.jump(100).await?;
        Ok(Some(executor.received()).filter(|sent| sent.len() == 140))
    })
    .await?;
    let failure = |attempt| json!({"logId": attempt, "handleCode": 500, "handleMsg": large});
    let reply = rig.xxl(wire::route::CALLBACK, TOKEN, sent.iter().map(failure).collect()).await?;
    assert_eq!(reply["code"], 200, "{reply}");
    rig.expect_saying(sent[139], "failed", "\"\"").await.map(drop)
}

on_each_database!(a_job_that_cannot_be_read_fails_alone);
async fn a_job_that_cannot_be_read_fails_alone(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    let bad = rig.job("bad", json!({"schedule": every(60)})).await?;
    let good = rig.job("good", json!({"schedule": every(60)})).await?;
    let damage = format!("UPDATE job_revisions SET spec = 'damaged' WHERE job_id = {bad}");
    rig.database.execute(damage).await?;
    let rig = rig.restart().await?;
    rig.jump(MINUTE).await?;
    assert_eq!(executor.received(), [id(&rig.runs_of(good).await?[0])?]);
    assert_eq!(each(&rig.runs_of(bad).await?, "state"), json!(["failed"]));
    let warnings = rig.get(&format!("/jobs/{bad}")).await?["warnings"].to_string();
    assert!(warnings.contains("read"), "{warnings}");
    Ok(())
}

on_each_database!(a_run_that_cannot_be_read_holds_up_no_other_result);
async fn a_run_that_cannot_be_read_holds_up_no_other_result(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [_executor] = rig.executors().await?;
    let (job, other) = (rig.job("bad", json!({})).await?, rig.job("good", json!({})).await?);
    let (bad, good) = (rig.trigger(job).await?, rig.trigger(other).await?);
    rig.database.execute(format!("UPDATE runs SET details = 'damaged' WHERE id = {bad}")).await?;
    let results = [bad, good].map(|run| json!({"logId": run, "handleCode": 200}));
    rig.xxl(wire::route::CALLBACK, TOKEN, json!(results)).await?;
    rig.watch_for(30).await?;
    assert_eq!(rig.run(good).await?["state"], "succeeded");
    let warnings = rig.get(&format!("/jobs/{job}")).await?["warnings"].to_string();
    assert!(warnings.contains(&format!("run {bad}")), "{warnings}");
    Ok(())
}

on_each_database!(readers_that_hold_their_connections_keep_no_job_from_firing);
async fn readers_that_hold_their_connections_keep_no_job_from_firing(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.job("job", json!({"schedule": every(60)})).await?;
    let store = rig.node().store.clone();
    let holder = || {
        let store = store.clone();
        tokio::spawn(async move {
            let _held = store.read().await;
            std::future::pending::<()>().await;
        })
    };
    let readers = Vec::from_iter(std::iter::repeat_with(holder).take(48));
    tokio::task::yield_now().await;
    rig.jump(MINUTE).await?;
    assert_eq!(executor.received().len(), 1);
    readers.iter().for_each(tokio::task::JoinHandle::abort);
    Ok(())
}

#[tokio::test]
async fn a_body_that_would_swell_when_parsed_is_refused_first() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let zeros = format!("[{}0]", "0,".repeat(2_100_000));
    for (token, body, cause) in [("wrong", "[0]", "token"), (TOKEN, &*zeros, "JSON values")] {
        let url = format!("{}{}", rig.url, wire::route::CALLBACK);
        let request = rig.http.post(url).header(wire::TOKEN_HEADER, token).body(body.to_owned());
        let reply: Value = request.send().await?.json().await?;
        assert!(text(&reply["msg"]).contains(cause), "{reply}");
    }
    let jobs = format!("{{\"jobs\": [{}0]}}", "0,".repeat(200_000));
    let reply = rig.request(Method::POST, "/apply").body(jobs).send().await?.text().await?;
    assert!(reply.contains("has more than 20000 entries"), "{reply}");
    Ok(())
}

#[tokio::test]
async fn an_executor_whose_logs_hang_leaves_room_for_the_logs_of_others() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [hanging] = rig.executors().await?;
    let job = rig.job("job", json!({})).await?;
    for _ in 0..40 {
        rig.finish(rig.trigger(job).await?, 500, "").await?;
    }
    let sound = FakeExecutor::start().await?;
    sound.script().log = vec!["kept".into()];
    rig.xxl(wire::route::REGISTER, SHARED_TOKEN, registration("other", &sound.address)).await?;
    let other = id(&rig.post("/jobs", job_body("job", json!({"group": "other"}))).await?)?;
    rig.clock.advance(SECOND);
    let gate = hanging.script().gate.clone();
    let _shut = gate.write().await;
    let mut copier = Copier::default();
    // The hanging logs take all the places that they can get.
    copier.pass(rig.node()).await?;

    let run = rig.trigger(other).await?;
    let failure = json!([{"logId": run, "handleCode": 500}]);
    rig.xxl(wire::route::CALLBACK, SHARED_TOKEN, failure).await?;
    sound.script().pages_left = Some(100);
    // No pass follows this one, so the log cannot have waited for another to time out.
    copier.pass(rig.node()).await?;
    until("the log to be read", async || Ok(sound.script().pages_left.filter(|&left| left < 100)))
        .await
        .map(drop)
}
