//! Logging in, and what a session does and does not open.

use anyhow::Result;
use belfry_admin::access::throttle::TRIES_PER_MINUTE;
use belfry_admin::access::{Actor, accounts};
use belfry_admin::audit::event::Action;
use belfry_admin::audit::{self, AuditFilter};
use belfry_admin::base::time::DAY;
use belfry_trials::database::Engine;
use belfry_trials::on_each_database;
use reqwest::Method;
use serde_json::json;

use super::{Client, assert_has, logged_in};
use crate::rig::text;
use crate::visitor::{PASSWORD, Visitor};

const CLASSIC: &str = "XXL_JOB_LOGIN_IDENTITY";
const NEW: &str = "xxl_job_login_token";

async fn status(client: &Client) -> Result<u16> {
    client.post("/jobgroup/pageList", "").await?.meant_status()
}

fn pair(cookie: &str) -> (&str, &str) {
    cookie.split(';').next().and_then(|pair| pair.split_once('=')).unwrap_or_default()
}

#[tokio::test]
async fn each_login_has_its_own_cookie_and_replies() -> Result<()> {
    let (_rig, classic) = logged_in(Engine::Sqlite).await?;
    let mut new = classic.clone();
    let reply = new.log_in("/auth/doLogin", " Admin ").await?;
    assert_eq!((pair(&classic.cookie).0, pair(&new.cookie).0), (CLASSIC, NEW));
    assert!(
        reply
            .header("set-cookie")
            .ends_with("Thu, 01 Apr 2027 00:00:00 GMT; HttpOnly; SameSite=Strict")
    );
    assert_eq!(
        reply.body,
        json!({"code": 200, "msg": "Success", "success": true, "content": null, "data": null})
    );
    let reply = classic.post("/jobinfo/nextTriggerTime", "scheduleType=NONE").await?;
    assert_eq!(reply.body, json!({"code": 200, "msg": null, "content": []}));

    let old_page = json!({"recordsTotal": 1, "recordsFiltered": 1, "data": [{"id": 1}]});
    let new_page = json!({"code": 200, "data": {"total": 1, "data": [{"id": 1}]}});
    for (client, form, page) in [
        (&classic, "", &old_page),
        (&new, "", &new_page),
        (&new, "start=0", &old_page),
        (&classic, "pagesize=5", &new_page),
    ] {
        assert_has(&client.post("/jobgroup/pageList", form).await?.body, page.clone());
    }

    for (client, route) in [(&classic, "/logout"), (&new, "/auth/logout")] {
        assert_eq!(status(client).await?, 200);
        assert!(
            client.post(route, "").await?.header("set-cookie").contains("=; Path=/; Max-Age=0")
        );
        client.post(route, "").await?.done();
    }
    new.post("/jobgroup/pageList", "").await?.refused("not logged in");
    let reply = classic.post("/jobgroup/pageList", "").await?;
    assert_eq!((reply.status, reply.header("location")), (302, "../toLogin"));
    classic.send(Method::GET, "/toLogin", "").await?.refused("not logged in");
    Ok(())
}

#[tokio::test]
async fn neither_session_opens_what_the_other_does() -> Result<()> {
    let (rig, mut client) = logged_in(Engine::Sqlite).await?;
    let page = Visitor::new(&rig).await?.sign_in("").await?;
    let (console_name, console_secret) = pair(page.header("set-cookie"));
    let secret = pair(&client.cookie).1.to_owned();
    let opens = async |client: &Client| {
        let page = client.request(Method::GET, "/jobs").send().await?;
        let api = client.request(Method::GET, "/api/v1/jobs").bearer_auth(&secret).send().await?;
        anyhow::Ok((page.status().as_u16(), api.status().as_u16(), status(client).await?))
    };

    client.url.clone_from(&rig.url);
    client.cookie = format!("{CLASSIC}={secret}; {NEW}={secret}; {console_name}={secret}");
    assert_eq!(opens(&client).await?, (303, 401, 200));
    client
        .with_token("/api/stopJob", "billing", &secret, "{}")
        .await?
        .refused("XXL-JOB-ACCESS-TOKEN");
    client.cookie =
        [CLASSIC, NEW, console_name].map(|name| format!("{name}={console_secret}")).join("; ");
    client.post("/logout", "").await?.done();
    assert_eq!(opens(&client).await?, (200, 401, 401));

    // As Java's cookie stores send it, and beside one that has ended.
    client.cookie = format!(r#"$Version="1"; {CLASSIC}=ended; {NEW}="{secret}";$Path="/""#);
    assert_eq!(status(&client).await?, 200);
    Ok(())
}

on_each_database!(a_session_lasts_while_it_is_used_and_ends_with_the_password);
async fn a_session_lasts_while_it_is_used_and_ends_with_the_password(engine: Engine) -> Result<()> {
    let (rig, used) = logged_in(engine).await?;
    let mut idle = used.clone();
    idle.log_in("/login", "admin").await?.done();
    for _ in 0..2 {
        rig.clock.advance(89 * DAY);
        assert_eq!(status(&used).await?, 200);
    }
    assert_eq!(status(&idle).await?, 401);
    accounts::reset_password(&rig.node().store, "admin", rig.node().now()).await?;
    assert_eq!(status(&used).await?, 401);
    Ok(())
}

#[tokio::test]
async fn logins_share_the_consoles_throttle() -> Result<()> {
    let (rig, mut client) = logged_in(Engine::Sqlite).await?;
    client.post("/login", "username=admin&password=x").await?.refused("userName: is required");
    for route in ["/login", "/auth/doLogin"].iter().cycle().take(TRIES_PER_MINUTE as usize) {
        let reply = client.post(route, "userName=admin&password=wrong").await?;
        reply.refused("wrong user name or password");
        assert_eq!(reply.header("set-cookie"), "");
    }
    client.log_in("/login", "admin").await?.refused("too many attempts");
    let fields = [("name", "admin"), ("password", PASSWORD)];
    assert_eq!(Visitor::new(&rig).await?.post("/sign-in", &fields).await?.status, 429);
    Ok(())
}

#[tokio::test]
async fn what_a_session_does_is_audited_as_its_users() -> Result<()> {
    let (rig, client) = logged_in(Engine::Sqlite).await?;
    let job = client.add("").await?;
    client.send(Method::GET, "/jobinfo/trigger", &format!("id={job}")).await?.done();
    client.post("/logout", "").await?.done();

    let filter = AuditFilter { actor: Some("admin".into()), ..AuditFilter::default() };
    let entries =
        audit::list(rig.node(), &Actor::local("test"), filter, None, None, 10).await?.items;
    let actions: Vec<_> = entries.iter().rev().map(|entry| entry.audit_event.action).collect();
    assert_eq!(actions, [Action::SignIn, Action::JobCreate, Action::Trigger, Action::SignOut]);
    assert!(entries.iter().all(|entry| entry.actor == "admin (XXL-JOB routes)"));
    assert_eq!(text(&rig.runs_of(job).await?[0]["cause"]), "api");
    Ok(())
}
