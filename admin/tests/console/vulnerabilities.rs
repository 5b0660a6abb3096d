//! A test for each kind of vulnerability that has been published for XXL-JOB. The others are:
//!
//! | Kind | Test |
//! |---|---|
//! | Object not checked against the caller | `routes` |
//! | Stored XSS | `pages::markup_in_fields_messages_and_logs_shows_as_text` |
//! | CSRF | `access::neither_a_get_nor_a_post_without_the_token_changes_anything` |
//! | HTTP job fetches anything | The executor's `http_reaches_nothing_outside_its_allow_list` |

use anyhow::{Context, Result};
use belfry_admin::access::{Actor, accounts, users};
use belfry_common::wire::route::REGISTER;
use belfry_trials::database::Engine::Sqlite;
use reqwest::Method;
use serde_json::{Value, json};

use crate::fake_executor::FakeExecutor;
use crate::rig::{GROUP, Rig, job_body, registration, text};
use crate::visitor::{PASSWORD, Visitor, signed_in};

/// The API, as a user with those roles.
async fn api_as<'a>(
    rig: &'a Rig,
    name: &str,
    roles: &[(&str, &str)],
) -> Result<impl AsyncFn(Method, &str, Value) -> Result<u16> + use<'a>> {
    let token = Visitor::with_roles(rig, name, roles).await?.api_token("").await?;
    Ok(async move |method, path: &str, body| {
        let request = rig.http.request(method, format!("{}/api/v1{path}", rig.url));
        Ok(request.bearer_auth(&token).json(&body).send().await?.status().as_u16())
    })
}

#[tokio::test]
async fn no_secret_has_a_default_and_an_empty_one_turns_no_check_off() -> Result<()> {
    let (mut secrets, nowhere) = (Vec::new(), FakeExecutor::start().await?);
    for _ in 0..2 {
        let rig = Rig::with_settings(Sqlite, |settings| settings.shared_token = None).await?;
        secrets.push(accounts::ensure_first_user(&rig.node().store, None).await?.context("made")?);
        secrets.push(text(&rig.post("/groups", json!({"app": "new"})).await?["token"]).to_owned());
        assert_eq!(
            rig.call(Method::POST, "/groups", json!({"app": "x", "token": " "})).await?.0,
            422
        );
        for token in ["", "default_token"] {
            assert_eq!(
                rig.xxl(REGISTER, token, registration("new", &nowhere.address)).await?["code"],
                500
            );
        }
        for password in ["", "admin", "123456"] {
            let fields = [("name", "admin"), ("password", password)];
            Visitor::new(&rig).await?.post("/sign-in", &fields).await?.shows(401, &[]);
        }
    }
    secrets.sort();
    secrets.dedup();
    assert!(secrets.len() == 4 && secrets.iter().all(|secret| secret.len() >= 20));
    Ok(())
}

#[tokio::test]
async fn a_save_is_checked_on_the_stored_job_the_new_one_and_its_children() -> Result<()> {
    let (rig, _) = signed_in().await?;
    for app in ["watched", "hidden"] {
        rig.post("/groups", json!({"app": app})).await?;
        rig.job("theirs", json!({"group": app})).await?;
    }
    let own = format!("/jobs/{}", rig.job("own", json!({})).await?);
    let parent =
        format!("/jobs/{}", rig.job("parent", json!({"children": ["watched/theirs"]})).await?);
    let api = api_as(&rig, "ann", &[(GROUP, "editor"), ("watched", "viewer")]).await?;
    let before = rig.get("/jobs").await?;
    for (path, fields, status) in [
        ("/jobs/1", json!({}), 403),
        ("/jobs/2", json!({}), 404),
        (&own, json!({"group": "watched"}), 403),
        (&own, json!({"group": "hidden"}), 422),
        (&own, json!({"children": ["watched/theirs"]}), 403),
        (&own, json!({"children": ["hidden/theirs"]}), 422),
        (&parent, json!({"children": ["watched/theirs"]}), 403),
    ] {
        assert_eq!(
            api(Method::PUT, path, job_body("taken", fields.clone())).await?,
            status,
            "{path} {fields}"
        );
    }
    assert_eq!(rig.get("/jobs").await?, before);
    assert_eq!(api(Method::PUT, &own, job_body("renamed", json!({}))).await?, 200);
    Ok(())
}

#[tokio::test]
async fn a_token_goes_to_no_address_that_a_request_names() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let ([_member], stranger) = (rig.executors().await?, FakeExecutor::start().await?);
    rig.job("nightly", json!({})).await?;
    let chosen = json!({"executor": stranger.address});
    assert_eq!(rig.call(Method::POST, "/jobs/1/trigger", chosen).await?.0, 422);
    let refusal = ["is not an executor of group billing"];
    admin.post("/jobs/1/trigger", &[("executor", &stranger.address)]).await?.shows(422, &refusal);
    admin
        .post("/groups/billing/rotation", &[("in", &stranger.address)])
        .await?
        .shows(422, &refusal);
    let api = api_as(&rig, "ann", &[(GROUP, "scripter")]).await?;
    assert_eq!(
        api(Method::PUT, "/groups/billing", json!({"addresses": [stranger.address]})).await?,
        403
    );
    rig.settle().await?;
    assert_eq!(stranger.script().last_token, "");
    Ok(())
}

#[tokio::test]
async fn a_script_needs_its_own_permission_and_is_audited() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let script =
        |source| json!({"task": {"type": "script", "language": "shell", "source": source}});
    rig.job("script", script("date")).await?;
    rig.job("handler", json!({})).await?;
    let editor = api_as(&rig, "ann", &[(GROUP, "editor")]).await?;
    assert_eq!(editor(Method::POST, "/jobs", job_body("new", script("id"))).await?, 403);
    assert_eq!(editor(Method::PUT, "/jobs/1", job_body("script", script("id"))).await?, 403);
    assert_eq!(editor(Method::PUT, "/jobs/2", job_body("handler", script("id"))).await?, 403);
    assert_eq!(editor(Method::PUT, "/jobs/1", job_body("renamed", script("date"))).await?, 200);

    let scripter = api_as(&rig, "bob", &[(GROUP, "scripter")]).await?;
    assert_eq!(scripter(Method::PUT, "/jobs/1", job_body("renamed", script("id"))).await?, 200);
    admin.get("/audit?action=script_edit&user=bob").await?.shows(200, &["/jobs/1/revisions/3"]);
    Ok(())
}

#[tokio::test]
async fn the_database_holds_no_password_cookie_or_api_token() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let reply = admin.sign_in("").await?;
    let cookie = reply.header("set-cookie").split(['=', ';']).nth(1).context("a cookie")?;
    let token = admin.api_token("").await?;
    assert!(cookie.len() >= 40);
    let stored = users::get(rig.node(), &Actor::local("test"), 1).await?.password_hash;
    assert!(stored.starts_with("$argon2id$"));

    let file = rig.node().store.file().context("SQLite has a file")?;
    let mut bytes = std::fs::read(&file)?;
    bytes.extend(std::fs::read(format!("{}-wal", file.display()))?);
    let content = String::from_utf8_lossy(&bytes);
    assert!(content.contains(&stored));
    assert!([PASSWORD, cookie, &token].iter().all(|secret| !content.contains(secret)));
    Ok(())
}
