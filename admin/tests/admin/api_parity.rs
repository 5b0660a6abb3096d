//! What the console can do, done through the API. `tests/console/routes.rs` checks who may.

use anyhow::Result;
use belfry_admin::access::accounts;
use belfry_admin::history::clearing::duty;
use belfry_trials::database::Engine;
use reqwest::Method;
use serde_json::{Value, json};

use crate::rig::{GROUP, Rig, each, every, id, items, job_body, text};

#[tokio::test]
async fn a_job_is_previewed_revised_reverted_and_cloned() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let draft = job_body("work", json!({"schedule": every(60), "params": "first"}));
    let coming = items(&rig.post("/preview?limit=2", draft.clone()).await?);
    assert_eq!(each(&coming, "due_at"), json!(["2027-01-01T00:01:00Z", "2027-01-01T00:02:00Z"]));

    let path = format!("/jobs/{}", id(&rig.post("/jobs", draft).await?)?);
    rig.must(Method::PUT, &format!("{path}?remark=试试"), job_body("work", json!({}))).await?;
    let revisions = items(&rig.get(&format!("{path}/revisions")).await?);
    assert_eq!(each(&revisions, "remark"), json!(["试试", ""]));
    assert_eq!(rig.get(&format!("{path}/revisions/1")).await?["job"]["params"], "first");

    let reverted = rig.act(&format!("{path}/revisions/1/revert")).await?;
    assert_eq!((&reverted["revision"], text(&reverted["params"])), (&json!(3), "first"));
    let copy = rig.act(&format!("{path}/clone")).await?;
    assert_eq!((text(&copy["name"]), &copy["enabled"]), ("work-copy", &json!(false)));
    assert_eq!(each(&items(&rig.get("/jobs?name=WORK").await?), "name"), json!(["work"]));
    Ok(())
}

#[tokio::test]
async fn a_failure_is_seen_read_repeated_and_cleared() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    executor.script().log = vec!["the only line".into()];
    let job = rig.job("work", json!({})).await?;
    let run = id(&rig.post(&format!("/jobs/{job}/trigger"), json!({"params": "own"})).await?)?;
    rig.settle().await?;
    assert_eq!(rig.get("/groups/billing/load").await?["executors"][0]["queued"], 1);
    rig.finish(run, 500, "the disk is full").await?;

    let overview = rig.get("/overview").await?;
    assert_eq!(
        (&overview["failing_jobs"], id(&overview["failing"][0]["latest"])?),
        (&json!(1), run)
    );
    assert_eq!(items(&rig.get("/trends").await?)[23]["failed"], 1);
    let error = &rig.get("/errors").await?["errors"][0];
    assert!(text(&error["pattern"]).contains("the disk is full"), "{error}");
    let only = rig.get(&format!("/errors?fingerprint={}", text(&error["fingerprint"]))).await?;
    assert_eq!(&only["errors"][0], error);
    let lines = rig.get(&format!("/runs/{run}/log/lines?attempt={run}")).await?;
    assert_eq!((text(&lines["text"]), &lines["next_line"]), ("the only line\n", &json!(2)));

    let again = rig.act(&format!("/runs/{run}/again")).await?;
    assert_eq!(again["params"], "own");
    rig.post("/clearings", json!({"job": job, "keep": 0})).await?;
    while rig.get("/clearings").await?["items"][0]["finished_at"].is_null() {
        duty::pass(rig.node()).await?;
    }
    assert_eq!(each(&rig.runs_of(job).await?, "id"), json!([again["id"]]));
    Ok(())
}

#[tokio::test]
async fn an_executor_is_taken_out_and_its_token_rotated() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let [executor] = rig.executors().await?;
    let out = json!({"address": executor.address, "in_rotation": false});
    assert_eq!(
        rig.post("/groups/billing/rotation", out).await?["executors"][0]["in_rotation"],
        false
    );
    let group =
        rig.post("/groups/billing/token", json!({"token": "next", "overlap_hours": 2})).await?;
    assert_eq!(
        (text(&group["token"]), text(&group["former_token_until"])),
        ("next", "2027-01-01T02:00:00Z")
    );
    assert_eq!(
        rig.act("/groups/billing/token/end-overlap").await?["former_token_until"],
        Value::Null
    );
    Ok(())
}

#[tokio::test]
async fn a_user_is_made_and_acts_through_tokens_of_their_own() -> Result<()> {
    let mut rig = Rig::start(Engine::Sqlite).await?;
    let grants = json!([{"group": GROUP, "role": "operator", "scripts": false}]);
    let user = rig.post("/users", json!({"name": "小王", "grants": grants})).await?;
    assert_eq!(rig.get(&format!("/users/{}", user["id"])).await?.get("password"), None);
    let (node, here) = (rig.node().clone(), [127, 0, 0, 1].into());
    let session = accounts::sign_in(&node, "小王", text(&user["password"]), here).await?;
    let actor = accounts::session_actor(&node, &session).await?;
    let own =
        belfry_admin::access::tokens::create(&node.store, &actor, "own", Some(7), None, node.now())
            .await?;
    let administrators = std::mem::replace(&mut rig.api_token, own);

    assert_eq!(
        rig.get("/account").await?,
        json!({"name": "小王", "administrator": false, "grants": grants})
    );
    let change = json!({"current_password": user["password"], "new_password": "a longer password"});
    rig.post("/account/password", change).await?;
    accounts::sign_in(&node, "小王", "a longer password", here).await?;
    let (status, refusal) = rig.call(Method::POST, "/tokens", json!({"name": "for ever"})).await?;
    assert_eq!((status, text(&refusal["field"])), (422, "days"));
    let brief = rig.post("/tokens", json!({"name": "brief", "days": 1})).await?;
    assert_eq!(each(&items(&rig.get("/tokens").await?), "token"), json!([null, null]));

    rig.api_token = text(&brief["token"]).to_owned();
    rig.must(Method::DELETE, &format!("/tokens/{}", brief["id"]), Value::Null).await?;
    assert_eq!(rig.call(Method::GET, "/account", Value::Null).await?.0, 401);
    rig.api_token = administrators;
    let entries = items(&rig.get("/audit?user=小王&limit=2").await?);
    assert_eq!(each(&entries, "action"), json!(["token_revoke", "token_create"]));
    Ok(())
}
