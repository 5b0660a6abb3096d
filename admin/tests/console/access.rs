//! Sessions, forged requests, and serving under a prefix.

use anyhow::Result;
use belfry_admin::access::accounts::SESSION_LIFETIME;
use belfry_admin::access::throttle::TRIES_PER_MINUTE;
use belfry_admin::base::proxies::TrustedProxies;
use belfry_admin::base::time::MINUTE;
use belfry_admin::console::private_paths;
use belfry_trials::database::Engine;
use reqwest::Method;
use serde_json::json;

use crate::rig::{GROUP, Rig};
use crate::visitor::{PASSWORD, Visitor, signed_in};

/// Every private route, aimed at job 1, run 1 and the rig's group.
fn every_path() -> Vec<String> {
    private_paths().iter().map(|path| path.replace("{id}", "1").replace("{app}", GROUP)).collect()
}

#[tokio::test]
async fn every_route_sends_a_visitor_without_a_session_to_sign_in() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let mut signed_out = user.clone();
    user.post("/sign-out", &[]).await?.leads_to("/sign-in");
    for visitor in [&mut Visitor::new(&rig).await?, &mut signed_out] {
        for path in every_path() {
            for method in [Method::GET, Method::POST] {
                let page = visitor.send(method, &path, &[], &[]).await?;
                assert!(page.header("location").starts_with("/sign-in?next="), "{path}");
                assert_eq!((page.status, page.html.as_str()), (303, ""));
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn neither_a_get_nor_a_post_without_the_token_changes_anything() -> Result<()> {
    let (rig, mut user) = signed_in().await?;
    let run = rig.trigger(rig.job("nightly", json!({})).await?).await?;
    assert_eq!(run, 1);
    let state = async || {
        anyhow::Ok([rig.get("/jobs").await?, rig.get("/runs").await?, rig.get("/groups").await?])
    };
    let before = state().await?;
    let mut other_session = Visitor::new(&rig).await?;
    other_session.sign_in("").await?;
    for path in every_path() {
        assert!(user.get(&path).await?.status < 500, "{path}");
        for token in ["", &other_session.csrf] {
            user.csrf = token.to_owned();
            user.post(&path, &[]).await?.shows(403, &["That request was refused"]);
        }
    }
    assert_eq!(state().await?, before);
    user.get("/jobs").await?.shows(200, &["nightly"]);
    Ok(())
}

#[tokio::test]
async fn a_form_from_another_site_is_refused_even_at_sign_in() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let mut visitor = Visitor::new(&rig).await?;
    let fields = [("name", "admin"), ("password", PASSWORD)];
    for (header, status) in [
        (("sec-fetch-site", "cross-site"), 403),
        (("sec-fetch-site", "same-site"), 403),
        (("origin", "https://elsewhere.example"), 403),
        (("origin", "null"), 403),
        (("origin", &rig.url), 303),
        (("sec-fetch-site", "same-origin"), 303),
    ] {
        assert_eq!(
            visitor.send(Method::POST, "/sign-in", &fields, &[header]).await?.status,
            status,
            "{header:?}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn signing_in_returns_to_the_page_that_was_asked_for_and_to_no_other_site() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let mut visitor = Visitor::new(&rig).await?;
    let sign_in = visitor.get("/runs/7?attempt=8").await?;
    let next = visitor
        .get(sign_in.header("location"))
        .await?
        .between(r#"name="next" value="/runs"#, "\"")?;
    let reply = visitor.sign_in(&format!("/runs{next}")).await?;
    reply.leads_to("/runs/7?attempt=8");
    assert!(
        reply.header("set-cookie").ends_with("; Path=/; Max-Age=604800; HttpOnly; SameSite=Lax")
    );
    for next in [
        "//elsewhere.example",
        "/\\elsewhere.example",
        "/\t/elsewhere.example",
        "https://elsewhere.example",
    ] {
        visitor.sign_in(next).await?.leads_to("/");
    }
    visitor.get("/").await?.shows(200, &["Overview"]);
    Ok(())
}

#[tokio::test]
async fn wrong_passwords_are_throttled_for_a_minute() -> Result<()> {
    let rig = Rig::start(Engine::Sqlite).await?;
    let mut visitor = Visitor::new(&rig).await?;
    for _ in 0..TRIES_PER_MINUTE {
        let page = visitor.post("/sign-in", &[("name", "admin"), ("password", "mistyped")]).await?;
        page.shows(401, &["Wrong user name or password", r#"value="admin""#]);
        assert!(!page.html.contains("mistyped"));
    }
    let right = [("name", " Admin "), ("password", PASSWORD)];
    visitor.post("/sign-in", &right).await?.shows(429, &["Too many attempts"]);
    rig.clock.advance(MINUTE);
    visitor.post("/sign-in", &right).await?.leads_to("/");
    Ok(())
}

#[tokio::test]
async fn behind_a_trusted_proxy_one_client_cannot_lock_another_out() -> Result<()> {
    let proxies = TrustedProxies::parse("127.0.0.1").map_err(anyhow::Error::msg)?;
    let rig = Rig::with_settings(Engine::Sqlite, |it| it.trusted_proxies = proxies).await?;
    let mut visitor = Visitor::new(&rig).await?;
    let mut sign_in = async |client, password| {
        let (login, via) =
            ([("name", "admin"), ("password", password)], ("x-forwarded-for", client));
        anyhow::Ok(visitor.send(Method::POST, "/sign-in", &login, &[via]).await?.status)
    };
    for _ in 0..TRIES_PER_MINUTE {
        assert_eq!(sign_in("192.0.2.1", "mistyped").await?, 401);
    }
    assert_eq!(sign_in("192.0.2.1", PASSWORD).await?, 429);
    assert_eq!(sign_in("192.0.2.2", PASSWORD).await?, 303);
    Ok(())
}

#[tokio::test]
async fn behind_a_proxy_every_link_cookie_and_redirect_has_the_prefix() -> Result<()> {
    const PUBLIC_URL: &str = "https://ops.example/cron";
    let rig =
        Rig::with_settings(Engine::Sqlite, |settings| settings.public_url = PUBLIC_URL.into())
            .await?;
    rig.trigger(rig.job("nightly", json!({})).await?).await?;
    let mut visitor = Visitor::new(&rig).await?;
    let reply = visitor.sign_in("/runs/1").await?;
    reply.leads_to("/cron/runs/1");
    let cookie = reply.header("set-cookie");
    assert!(cookie.contains("; Path=/cron;") && cookie.ends_with("; Secure"), "{cookie}");

    let (_neighbour, mut other) = signed_in().await?;
    assert_ne!(
        other.sign_in("").await?.header("set-cookie").split('=').next(),
        cookie.split('=').next()
    );

    let mut links = 0;
    for path in every_path() {
        let html = visitor.get(&path).await?.html;
        for attribute in [" href=\"", " src=\"", " action=\"", " formaction=\"", " hx-get=\""] {
            for link in html.split(attribute).skip(1) {
                assert!(link.starts_with("/cron/") || link.starts_with('#'), "{path}: {link}");
                links += 1;
            }
        }
    }
    assert!(links > 100);

    rig.clock.advance(SESSION_LIFETIME + 1);
    let polling = [("hx-request", "true"), ("hx-current-url", "https://ops.example/cron/runs/1")];
    let expired = visitor.send(Method::GET, "/runs/1/log/more", &[], &polling).await?;
    assert_eq!(
        (expired.status, expired.header("hx-redirect")),
        (401, "/cron/sign-in?next=%2Fruns%2F1")
    );
    Ok(())
}
