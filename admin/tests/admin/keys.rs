//! The key that encrypts secrets and tokens: none, a new one, and a wrong one.

use std::sync::Arc;

use anyhow::Result;
use belfry_admin::base::clock::ManualClock;
use belfry_admin::base::time::SECOND;
use belfry_admin::db::keys::KeyId;
use belfry_admin::encryption::duty::KeyRotator;
use belfry_common::wire::route::REGISTER;
use belfry_trials::database::{Database, Engine};
use belfry_trials::{on_each_database, on_each_server};
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{GROUP, KEY, Rig, SHARED_TOKEN, START, TOKEN, id, registration, text};

const NEW_KEY: &str = "another key that is long enough to be one";
const HOOK: &str = "http://127.0.0.1:9/hook-path";

impl Rig {
    async fn current_key(&self) -> Result<KeyId> {
        Ok(self.node().store.read().await?.current_key().await?)
    }

    async fn peer_with(&self, keys: &str) -> Result<Self> {
        Self::with_keys(self.database.clone(), self.clock.clone(), keys).await
    }

    fn warning_codes(&self) -> Vec<&'static str> {
        self.node().warnings().iter().filter_map(|warning| warning.code()).collect()
    }
}

/// Lets half a minute pass, with these admins at work.
async fn compare_keys(admins: &[&Rig]) -> Result<()> {
    let mut rotators = Vec::from_iter(admins.iter().map(|_| KeyRotator::default()));
    for _ in 0..6 {
        admins[0].clock.advance(5 * SECOND);
        for (admin, rotator) in admins.iter().zip(&mut rotators) {
            rotator.catch_up(admin.node()).await?;
        }
    }
    Ok(())
}

async fn started_with(engine: Engine, keys: &str) -> Result<Rig> {
    let (database, clock) = (Arc::new(Database::fresh(engine).await?), ManualClock::new(START));
    let rig = Rig::with_keys(database, Arc::new(clock), keys).await?;
    rig.post("/groups", json!({"app": GROUP, "token": TOKEN})).await?;
    rig.post("/channels", json!({"name": "hook", "type": "webhook", "url": HOOK})).await?;
    Ok(rig)
}

on_each_server!(without_a_key_only_saving_a_secret_is_refused_until_all_admins_have_one);
async fn without_a_key_only_saving_a_secret_is_refused_until_all_admins_have_one(
    engine: Engine,
) -> Result<()> {
    let without = started_with(engine, "").await?;
    let save = async |rig: &Rig| {
        anyhow::Ok(
            rig.call(Method::PUT, "/groups/billing/secrets/db", json!({"value": "hunter2"}))
                .await?
                .1["code"]
                .take(),
        )
    };
    assert_eq!(save(&without).await?, "secrets_need_key");
    let with = without.peer_with(KEY).await?;
    compare_keys(&[&without, &with]).await?;
    assert_eq!(
        (save(&with).await?, with.warning_codes()),
        (json!("key_not_agreed"), vec!["keys_differ"])
    );
    let [_executor] = without.executors().await?;
    assert!(with.database.dump().await?.contains(TOKEN));

    compare_keys(&[&with]).await?;
    assert_eq!((save(&with).await?, with.warning_codes()), (Value::Null, vec![]));
    let dump = with.database.dump().await?;
    assert!([TOKEN, HOOK, "hunter2"].iter().all(|secret| !dump.contains(secret)), "{dump}");
    with.executors::<1>().await.map(drop)
}

on_each_server!(a_new_key_is_used_only_once_every_admin_has_it);
async fn a_new_key_is_used_only_once_every_admin_has_it(engine: Engine) -> Result<()> {
    let old = started_with(engine, KEY).await?;
    let [executor] = old.executors().await?;
    let job = old.job("load", json!({"params": "${belfry.secret.db}"})).await?;
    let (first_key, both) =
        (old.current_key().await?, old.peer_with(&format!("{NEW_KEY},{KEY}")).await?);
    compare_keys(&[&both, &old]).await?;
    both.set_secret("db", "hunter2").await?;
    old.trigger(job).await?;
    assert_eq!(
        (old.current_key().await?, &*executor.last_trigger()?.executor_params),
        (first_key, "hunter2")
    );

    compare_keys(&[&both]).await?;
    let new = both.peer_with(NEW_KEY).await?;
    assert_eq!(new.warning_codes(), [""; 0]);
    let run = new.trigger(job).await?;
    assert_eq!((executor.last_trigger()?.log_id, &*executor.script().last_token), (run, TOKEN));
    assert_eq!(new.get("/channels/1").await?["host"], "127.0.0.1");
    Ok(())
}

on_each_server!(an_admin_with_a_wrong_key_leaves_a_run_to_the_others);
async fn an_admin_with_a_wrong_key_leaves_a_run_to_the_others(engine: Engine) -> Result<()> {
    let right = started_with(engine, KEY).await?;
    let [executor] = right.executors().await?;
    let wrong = right.peer_with(NEW_KEY).await?;
    let run = wrong.trigger(right.job("load", json!({})).await?).await?;
    right.run_for(2).await?;
    assert_eq!(executor.received(), [run]);
    let (status, refusal) = wrong.call(Method::POST, "/groups", json!({"app": "new"})).await?;
    assert_eq!((status, text(&refusal["code"])), (503, "cannot_encrypt"));
    Ok(())
}

on_each_database!(a_wrong_key_is_named_fails_only_what_needs_it_and_destroys_nothing);
async fn a_wrong_key_is_named_fails_only_what_needs_it_and_destroys_nothing(
    engine: Engine,
) -> Result<()> {
    let rig = started_with(engine, KEY).await?;
    let ([executor], first_key) = (rig.executors().await?, rig.current_key().await?);
    rig.xxl(REGISTER, SHARED_TOKEN, registration("shared", &executor.address)).await?;
    rig.must(Method::PUT, "/groups/shared/secrets/db", json!({"value": "hunter2"})).await?;
    let needs_token = rig.job("a", json!({})).await?;
    let needs_secret =
        rig.job("b", json!({"group": "shared", "params": "${belfry.secret.db}"})).await?;
    let needs_nothing = rig.job("c", json!({"group": "shared"})).await?;

    let rig = rig.restart_with(NEW_KEY).await?;
    assert!(
        rig.node()
            .warnings()
            .iter()
            .any(|warning| warning.english().contains(&format!("need the key {first_key}")))
    );
    compare_keys(&[&rig]).await?;
    let runs = [
        rig.trigger(needs_token).await?,
        rig.trigger(needs_secret).await?,
        rig.trigger(needs_nothing).await?,
    ];
    rig.run_for(31).await?;
    rig.expect(runs[0], "failed", "token_unreadable").await?;
    rig.expect(runs[1], "failed", "secret_unreadable").await?;
    assert_eq!(executor.received(), [runs[2]]);
    assert_eq!(rig.xxl(REGISTER, "", registration(GROUP, &executor.address)).await?["code"], 500);
    assert!(text(&rig.get("/channels/1").await?["warnings"][0]).contains("cannot be read"));
    rig.must(Method::PUT, "/groups/billing", json!({"title": "edited meanwhile"})).await?;

    let rig = rig.restart_with(&format!("{NEW_KEY},{KEY}")).await?;
    assert_eq!(
        (rig.warning_codes(), text(&rig.get("/groups/billing").await?["token"])),
        (vec![], TOKEN)
    );
    rig.trigger(needs_secret).await?;
    assert_eq!(executor.last_trigger()?.executor_params, "hunter2");
    Ok(())
}

#[tokio::test]
async fn after_the_key_is_lost_everything_can_be_set_anew() -> Result<()> {
    let rig = started_with(Engine::Sqlite, "").await?;
    rig.set_secret("db", "hunter2").await?;
    let job = rig.job("load", json!({"params": "${belfry.secret.db}"})).await?;
    let key_file = format!("{}.key", rig.database.url().trim_start_matches("sqlite://"));
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&key_file)?) & 0o777, 0o600);
    std::fs::remove_file(key_file)?;

    let rig = rig.restart_with("").await?;
    assert_eq!(rig.warning_codes(), ["key_needed"]);
    rig.set_secret("db", "hunter3").await?;
    rig.post("/groups/billing/token", json!({"token": TOKEN, "overlap_hours": 24})).await?;
    rig.must(Method::PUT, "/channels/1", json!({"name": "hook", "type": "webhook", "url": HOOK}))
        .await?;
    compare_keys(&[&rig]).await?;
    assert_eq!(rig.warning_codes(), [""; 0]);
    let [executor] = rig.executors().await?;
    let run = id(&rig.act(&format!("/jobs/{job}/trigger")).await?)?;
    rig.finish(run, 500, "hunter3").await?;
    assert_eq!(executor.last_trigger()?.executor_params, "hunter3");
    rig.expect_saying(run, "failed", "***").await.map(drop)
}
