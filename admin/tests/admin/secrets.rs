//! Secrets reach a job's executor, and nobody else.

use anyhow::Result;
use belfry_admin::access::Actor;
use belfry_admin::base::time::{DAY, HOUR, MINUTE};
use belfry_admin::history::prune::Pruner;
use belfry_common::wire::route::REGISTER;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, TOKEN, each, id, items, registration, text};

const PATH: &str = "/groups/billing/secrets";

impl Rig {
    pub async fn set_secret(&self, name: &str, value: &str) -> Result<Value> {
        self.must(Method::PUT, &format!("{PATH}/{name}"), json!({"value": value})).await
    }

    async fn executor_with_env(&self) -> Result<FakeExecutor> {
        let executor = FakeExecutor::start().await?;
        let mut body = registration(GROUP, &executor.address);
        body["belfry"] =
            json!({"protocol": 1, "version": "1", "incarnation": "i", "journal": "j", "env": true});
        self.xxl(REGISTER, TOKEN, body).await?;
        Ok(executor)
    }

    pub async fn log_of(&self, run: i64) -> Result<String> {
        Ok(self.request(Method::GET, &format!("/runs/{run}/log")).send().await?.text().await?)
    }
}

on_each_database!(a_secret_is_set_listed_replaced_and_deleted_once_unused);
async fn a_secret_is_set_listed_replaced_and_deleted_once_unused(engine: Engine) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.set_secret("库DB", "\u{feff} first value\r\n").await?;
    let job = rig.job("load", json!({"params": "-p ${belfry.secret.库db}."})).await?;
    let listed = items(&rig.get(PATH).await?);
    assert_eq!(
        json!([listed[0]["name"], listed[0]["set_by"], listed[0]["jobs"]]),
        json!(["库DB", "token ann", ["billing/load"]])
    );
    let run = rig.trigger(job).await?;
    assert_eq!(executor.last_trigger()?.executor_params, "-p first value.");
    assert_eq!(rig.run(run).await?["params"], "-p ${belfry.secret.库db}.");

    rig.set_secret("库db", "two\r\nlines\r\n").await?;
    rig.trigger(job).await?;
    assert_eq!(executor.last_trigger()?.executor_params, "-p two\nlines\n.");
    let stale = rig
        .request(Method::PUT, &format!("{PATH}/库db"))
        .header("if-match", text(&listed[0]["version"]));
    assert_eq!(stale.json(&json!({"value": "third"})).send().await?.status(), 412);

    let delete = async || rig.call(Method::DELETE, &format!("{PATH}/库db"), Value::Null).await;
    assert_eq!(delete().await?.1["code"], "secret_in_use");
    rig.edit(job, json!({"params": ""})).await?;
    assert_eq!((delete().await?.0, delete().await?.0), (204, 404));
    let actions = each(&items(&rig.get("/audit?limit=100").await?), "action").to_string();
    for action in ["secret_create", "secret_use", "secret_replace", "secret_delete"] {
        assert_eq!(actions.matches(action).count(), 1, "{actions}");
    }
    Ok(())
}

#[tokio::test]
async fn a_refusal_names_the_field_and_never_quotes_the_value() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    for (name, value, code) in [
        ("a b", json!("hunter2"), "bad_secret_name"),
        ("db", json!(" \n"), "required"),
        ("db", json!("a'b"), "too_short_to_mask"),
        ("db", json!("hunter2\0"), "contains_nul"),
        ("db", json!("hunter2".repeat(5_000)), "too_many_kib"),
        ("db", json!(["hunter2"]), "malformed"),
    ] {
        let (status, refusal) =
            rig.call(Method::PUT, &format!("{PATH}/{name}"), json!({"value": value})).await?;
        assert_eq!((status, text(&refusal["code"])), (422, code));
        assert!(!refusal.to_string().contains("hunter2"), "{refusal}");
    }
    Ok(())
}

#[tokio::test]
async fn a_job_whose_secret_is_missing_warns_and_fails_before_it_starts() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    rig.post("/groups", json!({"app": "other"})).await?;
    rig.must(Method::PUT, "/groups/other/secrets/db", json!({"value": "not billing's"})).await?;
    let job = rig.job("load", json!({"params": "${belfry.secret.db}"})).await?;
    let warnings = async || anyhow::Ok(rig.get(&format!("/jobs/{job}")).await?["warnings"].take());
    assert_eq!(warnings().await?, json!([r#"group billing has no secret "db""#]));
    rig.expect(rig.trigger(job).await?, "failed", "no_such_secret").await?;
    assert_eq!(executor.received(), [0; 0]);
    rig.set_secret("db", "hunter2").await?;
    assert_eq!(warnings().await?, json!([]));
    Ok(())
}

#[tokio::test]
async fn no_outside_text_can_ask_for_a_secret() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let [executor] = rig.executors().await?;
    rig.set_secret("own", "own value").await?;
    rig.set_secret("other", "other value").await?;
    let params = "${belfry.parent_message} ${belfry.secret.own}";
    let child = rig.job("child", json!({"params": params})).await?;
    let parent = rig.trigger(rig.job("parent", json!({"children": ["child"]})).await?).await?;
    rig.finish(parent, 200, "${belfry.secret.other}").await?;
    assert_eq!(executor.last_trigger()?.executor_params, "${belfry.secret.other} own value");

    let path = format!("/jobs/{child}/trigger");
    let (status, refusal) =
        rig.call(Method::POST, &path, json!({"params": "${belfry.secret.own}"})).await?;
    assert_eq!((status, text(&refusal["code"])), (422, "secret_only_when_saved"));
    rig.post(&path, json!({"params": "$${belfry.parent_message}{belfry.secret.own}"})).await?;
    rig.settle().await?;
    assert_eq!(executor.last_trigger()?.executor_params, "${belfry.secret.own}");
    Ok(())
}

#[tokio::test]
async fn variables_go_only_to_an_executor_that_takes_them() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let ([stock], older) = (rig.executors().await?, rig.native_executor().await?);
    rig.set_secret("db", "hunter2").await?;
    let env = json!({"URL": "pg://ann:${belfry.secret.db:url}@db", "PORT": 5432, "DAY": "${belfry.due_at:%F}"});
    let job = rig.job("load", json!({"env": env, "routing": "first"})).await?;
    let unplaced = rig.trigger(job).await?;
    rig.run_for(31).await?;
    rig.expect(unplaced, "failed", "env_needs_native").await?;

    let executor = rig.executor_with_env().await?;
    executor.script().loses_replies = true;
    rig.trigger(job).await?;
    executor.script().loses_replies = false;
    rig.run_for(3).await?;
    let triggers = executor.script().triggers.clone();
    let variables = json!({"URL": "pg://ann:hunter2@db", "PORT": "5432", "DAY": "2027-01-01"});
    assert_eq!(
        json!(triggers[0].belfry_env),
        json!({"variables": variables, "secrets": ["hunter2"]})
    );
    assert_eq!(triggers[0], triggers[1]);
    assert_eq!((stock.received(), older.received()), (vec![], vec![]));
    Ok(())
}

on_each_database!(what_a_stock_executor_says_is_masked_also_after_the_secret_is_replaced);
async fn what_a_stock_executor_says_is_masked_also_after_the_secret_is_replaced(
    engine: Engine,
) -> Result<()> {
    let rig = Rig::start(engine).await?;
    let [executor] = rig.executors().await?;
    rig.set_secret("db", "first-value").await?;
    let job = rig.job("load", json!({"params": "${belfry.secret.db}"})).await?;
    let run = rig.trigger(job).await?;
    executor.script().refusal = Some(json!({"code": 500, "msg": "bad params first-value"}));
    rig.expect_saying(rig.trigger(job).await?, "failed", "bad params ***").await?;

    rig.clock.advance(HOUR);
    rig.set_secret("db", "second-value").await?;
    executor.script().log = vec!["Param:first-value".into(), "Basic Zmlyc3QtdmFsdWU=".into()];
    rig.finish(run, 500, "denied for first-value").await?;
    rig.expect_saying(run, "failed", "denied for ***").await?;
    assert_eq!(rig.log_of(run).await?, "Param:***\nBasic ***=\n");

    let kept = async || {
        let mut pruner = Pruner::default();
        while pruner.pass(rig.node()).await? < MINUTE {}
        let job = belfry_admin::jobs::get(rig.node(), &Actor::local("test"), job).await?.job;
        let mask = rig.node().store.read().await?.mask_for(&job, (0, rig.node().now())).await?;
        anyhow::Ok(mask.is_ok_and(|mask| mask.text("first-value") == "***"))
    };
    assert!(kept().await?);
    for _ in 0..8 {
        rig.jump(5 * DAY).await?;
    }
    assert!(!kept().await?);
    Ok(())
}

#[tokio::test]
async fn using_a_secret_or_variables_takes_the_right_to_edit_scripts() -> Result<()> {
    let mut rig = Rig::start(Sqlite).await?;
    let with_secret =
        rig.job("load", json!({"params": "https://db/?p=${belfry.secret.db}"})).await?;
    let command = json!({"task": {"type": "handler", "name": "command"}, "env": {"P": "${belfry.secret.db}"}});
    let (command, plain) = (rig.job("dump", command).await?, rig.job("plain", json!({})).await?);
    let editor =
        rig.post("/tokens", json!({"name": "ci", "role": "editor", "groups": [GROUP]})).await?;
    rig.api_token = text(&editor["token"]).to_owned();
    for (job, change, status) in [
        (plain, json!({"params": "${belfry.secret.db}"}), 403),
        (plain, json!({"env": {"BASH_ENV": "/tmp/x"}}), 403),
        (with_secret, json!({"params": "https://elsewhere/?p=${belfry.secret.db}"}), 403),
        (with_secret, json!({"task": {"type": "handler", "name": "http"}}), 403),
        (command, json!({"params": "env"}), 403),
        (with_secret, json!({"timeout_seconds": 5}), 200),
    ] {
        assert_eq!(rig.edit(job, change.clone()).await?.0, status, "{change}");
    }
    let typed = rig
        .call(Method::POST, &format!("/jobs/{command}/trigger"), json!({"params": "env"}))
        .await?;
    assert_eq!(typed.0, 403);
    assert_eq!(
        rig.call(Method::POST, &format!("/jobs/{with_secret}/clone"), Value::Null).await?.0,
        403
    );
    id(&rig.act(&format!("/jobs/{command}/trigger")).await?).map(drop)
}

#[tokio::test]
async fn params_typed_before_a_command_had_secrets_are_not_run_again_with_them() -> Result<()> {
    let rig = Rig::start(Sqlite).await?;
    let executor = rig.executor_with_env().await?;
    rig.set_secret("db", "hunter2").await?;
    let job = rig.job("dump", json!({"task": {"type": "handler", "name": "command"}})).await?;
    let run = id(&rig.post(&format!("/jobs/{job}/trigger"), json!({"params": "env"})).await?)?;
    rig.settle().await?;
    rig.finish(run, 500, "").await?;
    rig.edit(job, json!({"env": {"P": "${belfry.secret.db}"}})).await?;
    let again = id(&rig.act(&format!("/runs/{run}/again")).await?)?;
    assert_eq!(executor.received(), [run]);
    rig.expect(again, "failed", "typed_params_outdated").await.map(drop)
}
