//! Executors that fetch their work, played by hand from the protocol's description.

use anyhow::{Context, Result, ensure};
use belfry_admin::executors::sweeper::RegistrySweeper;
use belfry_common::outbound::route::{ANSWER, POLL};
use belfry_common::wire::route::REGISTER;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::wait::until;
use belfry_trials::{on_each_database, on_each_server};
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig, TOKEN, id, registration, text};

const ADDRESS: &str = "outbound://branch-1";

fn joining(incarnation: &str) -> Value {
    let mut body = registration(GROUP, ADDRESS);
    body["belfry"] = json!({"protocol": 1, "version": "1", "incarnation": incarnation, "journal": "j", "env": true});
    body
}

impl Rig {
    async fn poll(
        &self,
        incarnation: &str,
        in_hand: &[&Value],
        seconds: u32,
    ) -> Result<Vec<Value>> {
        let ids = Vec::from_iter(in_hand.iter().map(|call| &call["id"]));
        let poll = json!({"app": GROUP, "address": ADDRESS, "incarnation": incarnation, "inHand": ids, "waitSeconds": seconds});
        let reply = self.xxl(POLL, TOKEN, poll).await?;
        reply["data"].as_array().cloned().with_context(|| reply.to_string())
    }

    async fn next_call(&self, in_hand: &[&Value]) -> Result<Value> {
        self.poll("i", in_hand, 15).await?.pop().context("no call came")
    }

    async fn answer(&self, call: &Value, data: Value) -> Result<()> {
        let reply = self
            .xxl(ANSWER, TOKEN, json!({"id": call["id"], "reply": {"code": 200, "data": data}}))
            .await?;
        ensure!(reply["code"] == 200, "{reply}");
        Ok(())
    }

    /// Does not wait for the trigger's answer.
    async fn start_run(&self, job: i64) -> Result<i64> {
        id(&self.post(&format!("/jobs/{job}/trigger"), Value::Null).await?)
    }

    async fn reaches(&self, run: i64, state: &str) -> Result<()> {
        until(state, async || Ok((self.run(run).await?["state"] == state).then_some(()))).await
    }
}

fn accepted() -> Value {
    json!([{"verdict": "accepted"}])
}

on_each_database!(a_call_is_offered_until_it_is_in_hand_and_a_kill_passes_a_trigger);
async fn a_call_is_offered_until_it_is_in_hand_and_a_kill_passes_a_trigger(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.xxl(REGISTER, TOKEN, joining("i")).await?;
    let job = rig.job("job", json!({"params": "${belfry.run_id}/${belfry.attempt}"})).await?;
    let run = rig.start_run(job).await?;

    // The reply to the first poll never arrives.
    let (lost, trigger) = (rig.next_call(&[]).await?, rig.next_call(&[]).await?);
    assert_eq!(lost, trigger);
    assert_eq!(trigger["body"]["triggers"][0]["executorParams"], format!("{run}/1"));
    assert_eq!(rig.poll("i", &[&trigger], 0).await?, Vec::<Value>::new());
    assert_eq!(rig.poll("restarted", &[], 0).await?.len(), 0);

    rig.post(&format!("/runs/{run}/kill"), Value::Null).await?;
    let kill = rig.next_call(&[&trigger]).await?;
    assert_eq!((text(&kill["route"]), &kill["body"]["logId"]), ("/belfry/kill", &json!(run)));
    rig.answer(&kill, Value::Null).await?;
    rig.answer(&trigger, accepted()).await?;
    rig.reaches(run, "queued").await
}

on_each_database!(a_trigger_that_nobody_fetches_goes_to_another_executor);
async fn a_trigger_that_nobody_fetches_goes_to_another_executor(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    rig.xxl(REGISTER, TOKEN, joining("i")).await?;
    let [listening] = rig.executors().await?;
    let run = rig.trigger(rig.job("job", json!({"routing": "last"})).await?).await?;
    assert_eq!(listening.received(), [run]);
    assert_eq!(rig.poll("i", &[], 1).await?.len(), 0);
    Ok(())
}

on_each_server!(one_admin_calls_another_is_polled_and_a_third_is_answered);
async fn one_admin_calls_another_is_polled_and_a_third_is_answered(engine: Engine) -> Result<()> {
    let caller = Rig::start(engine).await?;
    let (polled, answered) = (caller.peer().await?, caller.peer().await?);
    polled.xxl(REGISTER, TOKEN, joining("i")).await?;
    caller.set_secret("db", "correct-horse").await?;
    let job = caller.job("job", json!({"env": {"PASSWORD": "${belfry.secret.db}"}})).await?;

    let run = caller.start_run(job).await?;
    let trigger = polled.next_call(&[]).await?;
    assert_eq!(
        trigger["body"]["triggers"][0]["belfryEnv"]["variables"]["PASSWORD"],
        "correct-horse"
    );
    let dump = caller.database.dump().await?;
    assert!(dump.contains(ADDRESS) && !dump.contains("correct-horse"));
    answered.answer(&trigger, accepted()).await?;
    caller.reaches(run, "queued").await?;

    // The caller's own poll is cancelled, and the next goes elsewhere.
    let in_hand = [&trigger];
    let (lost, run) = tokio::try_join!(caller.next_call(&in_hand), caller.start_run(job))?;
    assert_eq!(answered.next_call(&[&trigger]).await?, lost);
    polled.answer(&lost, accepted()).await?;
    caller.reaches(run, "queued").await
}

#[tokio::test]
async fn only_its_own_group_gets_an_executors_calls() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    rig.post("/groups", json!({"app": "shop", "token": "token-of-shop"})).await?;
    rig.xxl(REGISTER, TOKEN, joining("i")).await?;
    rig.start_run(rig.job("job", json!({})).await?).await?;
    for (app, code, data) in [(GROUP, 500, Value::Null), ("shop", 200, json!([]))] {
        let poll = json!({"app": app, "address": ADDRESS, "incarnation": "i", "waitSeconds": 0});
        let reply = rig.xxl(POLL, "token-of-shop", poll).await?;
        assert_eq!((&reply["code"], &reply["data"]), (&json!(code), &data));
    }
    assert_eq!(rig.next_call(&[]).await?["route"], "/belfry/run");
    Ok(())
}

#[tokio::test]
async fn an_outbound_name_is_refused_where_it_could_not_work() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    rig.post(
        "/groups",
        json!({"app": "listed", "token": TOKEN, "addresses": ["http://127.0.0.1:1"]}),
    )
    .await?;
    let changed = |field: &str, value: &str| {
        let mut body = joining("i");
        body[field] = value.into();
        body
    };
    for (body, words) in [
        (registration(GROUP, ADDRESS), "must start with http"),
        (changed("registryValue", "outbound://"), "1 to 200"),
        (changed("registryKey", "listed"), "lists its executors by address"),
    ] {
        let reply = rig.xxl(REGISTER, TOKEN, body).await?;
        assert!(text(&reply["msg"]).contains(words), "{reply}");
    }
    Ok(())
}

on_each_database!(an_executor_that_cannot_be_reached_is_shown_and_told_until_it_can);
async fn an_executor_that_cannot_be_reached_is_shown_and_told_until_it_can(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let executor = rig.native_executor().await?;
    let mut heartbeat = registration(GROUP, &executor.address);
    heartbeat["belfry"] =
        json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": executor.address});
    let advice = async || {
        RegistrySweeper::default().pass(rig.node()).await?;
        let shown =
            rig.get(&format!("/groups/{GROUP}")).await?["executors"][0]["unreachable"].clone();
        assert_eq!(rig.xxl(REGISTER, TOKEN, heartbeat.clone()).await?["data"]["warning"], shown);
        anyhow::Ok(shown)
    };

    let gate = executor.script().gate.clone();
    let firewall = gate.write().await;
    assert!(text(&advice().await?).contains("--outbound"));
    drop(firewall);
    assert_eq!(advice().await?, Value::Null);
    Ok(())
}
