//! Users, their passwords and API tokens, and the audit log.

use anyhow::Result;
use belfry_admin::base::time::DAY;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;

use crate::rig::{GROUP, Rig};
use crate::visitor::{PASSWORD, Visitor, signed_in, signed_in_on};

async fn status_with(rig: &Rig, token: &str, method: Method, path: &str) -> Result<u16> {
    let request = rig.http.request(method, format!("{}/api/v1{path}", rig.url));
    Ok(request.bearer_auth(token).send().await?.status().as_u16())
}

on_each_database!(a_users_rights_hold_at_once_for_sessions_and_tokens);
async fn a_users_rights_hold_at_once_for_sessions_and_tokens(engine: Engine) -> Result<()> {
    let (rig, mut admin) = signed_in_on(engine).await?;
    rig.job("nightly", json!({})).await?;
    let password =
        admin.post("/users/new", &[("name", " 李雷 "), ("role.1", "viewer")]).await?.secret()?;
    let mut user = Visitor::new(&rig).await?;
    user.sign_in_as("李雷", &password, "").await?;
    let token = user.api_token("").await?;
    let mut may_pause = async || {
        let by_token = status_with(&rig, &token, Method::POST, "/jobs/1/pause").await?;
        anyhow::Ok((user.post("/jobs/1/pause", &[]).await?.status, by_token))
    };
    assert_eq!(may_pause().await?, (403, 403));

    let page = admin.get("/users?q=%E6%9D%8E").await?.between(r#"line clip" href=""#, "\"")?;
    admin.post(&page, &[("role.1", "operator"), ("scripts.1", "true")]).await?.leads_to("/users");
    admin.get("/users").await?.shows(200, &["<b>billing</b> Operator<"]);
    assert_eq!(may_pause().await?, (303, 200));
    admin.post(&page, &[]).await?;
    assert_eq!(may_pause().await?, (404, 404));

    admin.post(&format!("{page}/delete"), &[]).await?.leads_to("/users");
    assert_eq!(status_with(&rig, &token, Method::GET, "/jobs").await?, 401);
    user.get("/jobs").await?.leads_to("/sign-in?next=%2Fjobs");
    admin.get("/audit").await?.shows(200, &["billing: viewer → operator", "李雷 (token deploy)"]);
    Ok(())
}

#[tokio::test]
async fn a_stale_form_gives_no_revoked_right_back() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    rig.post("/groups", json!({"app": "shop"})).await?;
    admin.post("/users/new", &[("name", "ann"), ("role.1", "operator")]).await?;
    let page = admin.get("/users?q=ann").await?.between(r#"line clip" href=""#, "\"")?;
    let seen = admin.get(&page).await?.between(r#"name="seen" value=""#, "\"")?;
    let seen = seen.replace("&#34;", "\"");
    admin.post(&page, &[("seen", &seen)]).await?.leads_to("/users");
    admin.post(&page, &[("seen", &seen), ("role.1", "operator"), ("role.2", "viewer")]).await?;
    let users = admin.get("/users").await?;
    users.shows(200, &["<b>shop</b> Viewer<"]);
    users.hides(&["<b>billing</b>"]);
    Ok(())
}

#[tokio::test]
async fn a_bad_user_is_refused_beside_the_field_and_the_last_administrator_stays() -> Result<()> {
    let (_rig, mut admin) = signed_in().await?;
    for (name, password, status, cause) in [
        ("ADMIN", "", 409, "already exists"),
        ("ann (token x)", "", 422, "may hold only"),
        ("ann", "2short", 422, "at least 8 characters"),
    ] {
        let fields = [("name", name), ("password", password), ("role.1", "editor")];
        let page = admin.post("/users/new", &fields).await?;
        page.shows(status, &[cause, &format!(r#"value="{name}""#), r#"value="editor" selected"#]);
        page.hides(&["2short"]);
    }
    admin.post("/users/1", &[]).await?.shows(409, &["the last administrator"]);
    admin.post("/users/1/delete", &[]).await?.shows(409, &["the last administrator"]);
    Ok(())
}

#[tokio::test]
async fn a_new_password_ends_the_users_other_sessions() -> Result<()> {
    const NEW: &str = "a new one 密码";
    let (rig, mut admin) = signed_in().await?;
    let mut user = Visitor::with_roles(&rig, "ann", &[]).await?;
    user.get("/groups").await?.shows(200, &["Ask an administrator"]);
    let mut elsewhere = user.clone();
    let fields = |current, repeated| {
        [("current_password", current), ("new_password", NEW), ("repeated_password", repeated)]
    };
    user.post("/account", &fields("wrong", NEW)).await?.shows(422, &["is not your password"]);
    user.post("/account", &fields(PASSWORD, "other")).await?.shows(422, &["not the same"]);
    user.post("/account", &fields(PASSWORD, NEW)).await?.leads_to("/account?changed=true");
    user.get("/account?changed=true").await?.shows(200, &["was changed"]);
    assert_eq!(elsewhere.get("/account").await?.status, 303);
    elsewhere.sign_in_as("ann", NEW, "").await?;

    let page = admin.get("/users?q=ann").await?.between(r#"line clip" href=""#, "\"")?;
    let generated = admin.post(&format!("{page}/password"), &[]).await?.secret()?;
    assert_eq!(user.get("/account").await?.status, 303);
    user.sign_in_as("ann", &generated, "").await?.leads_to("/");
    Ok(())
}

on_each_database!(a_token_expires_or_is_revoked_and_only_its_user_or_an_administrator_sees_it);
async fn a_token_expires_or_is_revoked_and_only_its_user_or_an_administrator_sees_it(
    engine: Engine,
) -> Result<()> {
    let (rig, mut admin) = signed_in_on(engine).await?;
    let mut ann = Visitor::with_roles(&rig, "ann", &[(GROUP, "viewer")]).await?;
    let mut bob = Visitor::with_roles(&rig, "bob", &[(GROUP, "scripter")]).await?;
    let (brief, lasting) = (ann.api_token("1").await?, ann.api_token("").await?);
    ann.post("/tokens", &[("name", "x"), ("days", "0")]).await?.shows(422, &["must be from 1 to"]);
    let works =
        async |token| anyhow::Ok(status_with(&rig, token, Method::GET, "/jobs").await? == 200);
    assert!(works(&brief).await? && works(&lasting).await?);
    rig.clock.advance(DAY);
    assert!(!works(&brief).await? && works(&lasting).await?);

    let list = ann.get("/tokens").await?;
    list.shows(200, &["Expired"]);
    list.hides(&[&brief, &lasting]);
    let revoke = format!("/tokens/{}/revoke", list.between(r#"<tr id="token-"#, "\"")?);
    bob.get("/tokens").await?.shows(200, &["No tokens yet"]);
    bob.post(&revoke, &[]).await?.shows(404, &[]);
    admin.get("/tokens").await?.shows(200, &["<small>ann</small>", "Command line"]);
    admin.post(&revoke, &[]).await?.leads_to("/tokens");
    assert!(!works(&lasting).await?);
    Ok(())
}

on_each_database!(the_audit_log_has_every_change_trigger_kill_and_sign_in);
async fn the_audit_log_has_every_change_trigger_kill_and_sign_in(engine: Engine) -> Result<()> {
    let (rig, mut admin) = signed_in_on(engine).await?;
    let job = rig.job("nightly", json!({"params": "a"})).await?;
    rig.edit(job, json!({"params": "b"})).await?;
    let run = rig.trigger(job).await?;
    admin.post(&format!("/runs/{run}/kill"), &[]).await?;
    admin.save("/groups/billing/edit", &[("title", "账单")]).await?;
    Visitor::new(&rig)
        .await?
        .post("/sign-in", &[("name", "my password"), ("password", "x")])
        .await?;

    let mut entries = async |query: &str| {
        let page = admin.get(&format!("/audit?{query}")).await?;
        anyhow::Ok((page.html.matches(r#"<tr id="entry-"#).count(), page))
    };
    let (_, all) = entries("").await?;
    all.shows(
        200,
        &["/jobs/1/revisions/2", "/runs/1", "→ &#34;账单&#34;", "from 127.0.0.1", "(unknown user)"],
    );
    all.hides(&["my password"]);
    for (query, count) in [
        ("job=1", 4),
        ("group=Billing", 6),
        ("user=+ADMIN", 3),
        ("user=admin&action=kill", 1),
        ("action=sign_in_refused", 1),
        ("user=nobody", 0),
    ] {
        assert_eq!(entries(query).await?.0, count, "{query}");
    }
    Ok(())
}

#[tokio::test]
async fn a_disabled_user_is_locked_out_at_once_and_can_be_let_in_again() -> Result<()> {
    let (rig, mut admin) = signed_in().await?;
    let mut bo = Visitor::with_roles(&rig, "bo", &[(crate::rig::GROUP, "viewer")]).await?;
    let token = bo.api_token("").await?;
    let status = async || {
        let request = rig.http.get(format!("{}/api/v1/jobs", rig.url)).bearer_auth(&token);
        anyhow::Ok(request.send().await?.status().as_u16())
    };
    let login = [("name", "bo"), ("password", PASSWORD)];
    admin.post("/users/2/disable", &[]).await?;
    assert_eq!((bo.get("/jobs").await?.status, status().await?), (303, 401));
    assert_eq!(bo.clone().post("/sign-in", &login).await?.status, 403);
    assert!(admin.post("/users/1/disable", &[]).await?.status >= 400, "the last administrator");

    admin.post("/users/2/enable", &[]).await?;
    assert_eq!((bo.get("/jobs").await?.status, status().await?), (303, 200));
    bo.post("/sign-in", &login).await?.leads_to("/");
    Ok(())
}
