//! What an OIDC provider may send, right and wrong. The browser's tests have a real one.

use std::collections::HashMap;

use anyhow::Result;
use axum::http::StatusCode;
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use belfry_admin::access::sign_on::CONFIRMED_FOR;
use belfry_admin::access::sign_on::oidc::{Oidc, OidcSettings};
use belfry_admin::base::Secret;
use belfry_admin::base::time::SECOND;
use belfry_admin::node::Settings;
use belfry_trials::database::Engine::{self, Sqlite};
use belfry_trials::{on_each_database, on_each_server};
use jsonwebtoken::{EncodingKey, Header};
use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::provider::{Key, Provider};
use crate::rig::{GROUP, Rig, START, id, items};
use crate::visitor::{Page, Visitor};

const CLIENT_SECRET: &str = "the client's secret";

fn settings(issuer: &str) -> OidcSettings {
    OidcSettings {
        issuer: issuer.into(),
        client_id: "belfry".into(),
        client_secret: Some(Secret(CLIENT_SECRET.into())),
        groups_claim: "groups".into(),
        scopes: None,
    }
}

fn trusting(provider: &Provider) -> impl FnOnce(&mut Settings) {
    |all| all.sign_on.oidc = Oidc::new(settings(&provider.issuer), &all.authorities).ok()
}

struct Stage {
    rig: Rig,
    provider: Provider,
}

/// A browser that has been sent to the provider.
struct Begun {
    visitor: Visitor,
    query: HashMap<String, String>,
}

impl Begun {
    async fn come_back(&mut self) -> Result<Page> {
        self.visitor
            .get(&format!("/sign-in/oidc/callback?code=c&state={}", self.query["state"]))
            .await
    }
}

impl Stage {
    async fn set(engine: Engine) -> Result<Self> {
        let provider = Provider::start().await?;
        let rig = Rig::with_settings(engine, trusting(&provider)).await?;
        rig.map("ops", "operator").await?;
        Ok(Self { rig, provider })
    }

    async fn begin(&self) -> Result<Begun> {
        let mut visitor = Visitor::new(&self.rig).await?;
        let url = Url::parse(visitor.get("/sign-in/oidc?next=/runs").await?.header("location"))?;
        Ok(Begun { visitor, query: url.query_pairs().into_owned().collect() })
    }

    /// Sound ones, but for `changes`.
    fn claims(&self, nonce: &str, changes: Value) -> Value {
        let mut claims = json!({
            "iss": self.provider.issuer, "aud": "belfry", "sub": "u-1", "nonce": nonce,
            "exp": self.rig.node().now() / SECOND + 300, "preferred_username": "ann", "groups": ["OPS"],
        });
        changes
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, value)| claims[name] = value.clone());
        claims.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
        claims
    }

    fn hand_out(&self, nonce: &str, changes: Value, refresh_token: &str) -> Result<()> {
        self.provider.hand_out(&self.provider.sign(&self.claims(nonce, changes))?, refresh_token);
        Ok(())
    }

    async fn sign_in(&self, changes: Value) -> Result<(Visitor, Page)> {
        let mut begun = self.begin().await?;
        self.hand_out(&begun.query["nonce"], changes, "refresh-1")?;
        let page = begun.come_back().await?;
        Ok((begun.visitor, page))
    }

    /// With an API token of theirs.
    async fn signed_in(&self) -> Result<(Visitor, String)> {
        let (mut visitor, page) = self.sign_in(json!({})).await?;
        page.leads_to("/runs");
        visitor.learn_csrf().await?;
        let token = visitor.api_token("").await?;
        Ok((visitor, token))
    }

    async fn user(&self, name: &str) -> Result<Value> {
        let users = items(&self.rig.get("/users").await?);
        Ok(users.into_iter().find(|user| user["name"] == name).unwrap_or_default())
    }
}

on_each_server!(one_admin_finishes_the_sign_in_that_another_began);
async fn one_admin_finishes_the_sign_in_that_another_began(engine: Engine) -> Result<()> {
    let stage = Stage::set(engine).await?;
    let (rig, mut begun) = (&stage.rig, stage.begin().await?);
    let peer = Rig::on(rig.database.clone(), rig.clock.clone(), trusting(&stage.provider)).await?;
    stage.hand_out(&begun.query["nonce"], json!({}), "refresh-1")?;
    begun.visitor = begun.visitor.at(&peer);
    begun.come_back().await?.leads_to("/runs");
    assert!(begun.visitor.is_signed_in().await?);
    let verifier = stage.provider.script().grant["code_verifier"].clone();
    assert_eq!(URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)), begun.query["code_challenge"]);
    assert!(!rig.database.dump().await?.contains("refresh-1"));
    Ok(())
}

#[tokio::test]
async fn a_forged_token_is_refused() -> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    let encoded = |value: &Value| URL_SAFE_NO_PAD.encode(value.to_string());
    for forgery in ["another key", "changed claims", "no signature", "the client's secret"] {
        let mut begun = stage.begin().await?;
        let claims = stage.claims(&begun.query["nonce"], json!({}));
        let token = match forgery {
            "another key" => Key::new("first")?.sign(&claims)?,
            "changed claims" => {
                let honest = stage.claims(&begun.query["nonce"], json!({"groups": []}));
                let token = stage.provider.sign(&honest)?;
                token.replace(token.split('.').nth(1).unwrap_or_default(), &encoded(&claims))
            }
            "no signature" => format!("{}.{}.", encoded(&json!({"alg": "none"})), encoded(&claims)),
            _ => jsonwebtoken::encode(
                &Header::default(),
                &claims,
                &EncodingKey::from_secret(CLIENT_SECRET.as_bytes())?,
            )?,
        };
        stage.provider.hand_out(&token, "");
        begun.come_back().await?.shows(401, &["not signed with one of the provider"]);
        assert!(!begun.visitor.is_signed_in().await?, "{forgery}");
    }
    assert_eq!(stage.user("ann").await?, Value::Null);
    Ok(())
}

#[tokio::test]
async fn a_token_that_has_expired_or_is_for_another_audience_or_issuer_is_refused() -> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    for (changes, refusal) in [
        (json!({"exp": START / SECOND - 61}), "has expired"),
        (json!({"exp": null}), "has expired"),
        (json!({"nbf": START / SECOND + 61}), "not yet valid"),
        (json!({"aud": "wiki"}), "another application"),
        (json!({"aud": null}), "another application"),
        (json!({"aud": ["belfry", "wiki"]}), "another application"),
        (json!({"aud": ["belfry", "wiki"], "azp": "wiki"}), "another application"),
        (json!({"iss": "https://elsewhere.example"}), "another issuer"),
        (json!({"sub": ""}), "another issuer"),
        (json!({"groups": null, "_claim_names": {"groups": "src1"}}), "too many groups"),
    ] {
        let (mut visitor, page) = stage.sign_in(changes).await?;
        page.shows(401, &[refusal]);
        assert!(!visitor.is_signed_in().await?);
    }
    stage.sign_in(json!({"aud": ["belfry", "wiki"], "azp": "belfry"})).await?.1.leads_to("/runs");
    Ok(())
}

#[tokio::test]
async fn a_replayed_token_or_callback_is_refused() -> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    let (mut first, mut second) = (stage.begin().await?, stage.begin().await?);
    stage.hand_out(&first.query["nonce"], json!({}), "")?;
    first.come_back().await?.leads_to("/runs");
    second.come_back().await?.shows(401, &["belongs to another sign-in"]);
    stage.sign_in(json!({"nonce": null})).await?.1.shows(401, &["belongs to another sign-in"]);

    let mut other_browser = Begun { query: first.query.clone(), ..stage.begin().await? };
    other_browser.come_back().await?.shows(401, &["not begun in this browser"]);
    first.visitor.learn_csrf().await?;
    first.visitor.post("/sign-out", &[]).await?;
    first.come_back().await?.shows(401, &["finished already"]);
    Ok(())
}

#[tokio::test]
async fn a_rotated_signing_key_works_at_once_and_the_old_one_no_longer() -> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    stage.signed_in().await?;
    let old = std::mem::replace(&mut stage.provider.script().key, Key::new("second")?);
    stage.signed_in().await?;
    let mut begun = stage.begin().await?;
    stage.provider.hand_out(&old.sign(&stage.claims(&begun.query["nonce"], json!({})))?, "");
    begun.come_back().await?.shows(401, &["not signed with"]);
    Ok(())
}

on_each_database!(a_person_is_their_subject_and_never_takes_over_a_name);
async fn a_person_is_their_subject_and_never_takes_over_a_name(engine: Engine) -> Result<()> {
    let stage = Stage::set(engine).await?;
    let name_of = async |changes| {
        let (mut visitor, _) = stage.sign_in(changes).await?;
        assert_eq!(visitor.get("/users").await?.status, 403);
        visitor.get("/account").await?.between("<h1>", "<")
    };
    assert_eq!(name_of(json!({"preferred_username": "Admin"})).await?, "Admin-2");
    assert_eq!(name_of(json!({"preferred_username": "renamed"})).await?, "Admin-2");
    assert_eq!(name_of(json!({"preferred_username": "admin", "sub": "U-1"})).await?, "admin-3");
    assert_eq!(
        name_of(json!({"preferred_username": "张 三 (token x)", "sub": "3"})).await?,
        "张_三__token_x_"
    );
    let reset = format!("/users/{}/password", id(&stage.user("Admin-2").await?)?);
    assert_eq!(stage.rig.call(Method::POST, &reset, Value::Null).await?.0, 409);
    Ok(())
}

#[tokio::test]
async fn roles_follow_the_groups_apart_from_those_given_by_hand() -> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    let (rig, (mut stranger, page)) =
        (&stage.rig, stage.sign_in(json!({"groups": ["sales"]})).await?);
    page.shows(403, &["no role in Belfry", "Ask an administrator (admin)"]);
    assert!(!stranger.is_signed_in().await?);

    let (mut visitor, token) = stage.signed_in().await?;
    let path = format!("/users/{}", id(&stage.user("ann").await?)?);
    rig.must(Method::PUT, &path, json!({"grants": [{"group": GROUP, "role": "viewer"}]})).await?;
    assert_eq!(rig.role_of(&token).await?, "operator");
    stage.provider.script().user_info = json!({"sub": "u-1", "groups": "sales"});
    stage.sign_in(json!({"groups": null})).await?.1.leads_to("/runs");
    assert_eq!(rig.role_of(&token).await?, "viewer");

    let mapping = format!("/role-mappings/{}", id(&rig.map("sales", "editor").await?)?);
    assert_eq!(rig.role_of(&token).await?, "editor");
    rig.must(Method::PUT, &path, json!({})).await?;
    rig.must(Method::DELETE, &mapping, Value::Null).await?;
    assert_eq!(
        (rig.role_of(&token).await?, visitor.is_signed_in().await?),
        (json!("has_no_role_left"), false)
    );
    Ok(())
}

on_each_database!(someone_who_has_left_loses_sessions_and_tokens_at_the_next_check);
async fn someone_who_has_left_loses_sessions_and_tokens_at_the_next_check(
    engine: Engine,
) -> Result<()> {
    let stage = Stage::set(engine).await?;
    let (rig, (mut visitor, token)) = (&stage.rig, stage.signed_in().await?);
    rig.map("leads", "editor").await?;
    stage.hand_out("", json!({"groups": ["leads"], "exp": START}), "refresh-2")?;
    rig.ask_directory_again().await?;
    assert_eq!(rig.role_of(&token).await?, "editor");

    stage.provider.script().answer = (StatusCode::BAD_REQUEST, json!({"error": "invalid_grant"}));
    rig.ask_directory_again().await?;
    assert_eq!(stage.provider.script().grant["refresh_token"], "refresh-2");
    assert_eq!(
        (rig.role_of(&token).await?, visitor.is_signed_in().await?),
        (json!("not_confirmed"), false)
    );
    Ok(())
}

#[tokio::test]
async fn while_the_provider_is_down_its_word_lasts_twelve_hours_and_a_local_administrator_signs_in()
-> Result<()> {
    let stage = Stage::set(Sqlite).await?;
    let (mut visitor, token) = stage.signed_in().await?;
    let Stage { rig, provider } = stage;
    drop(provider);
    rig.ask_directory_again().await?;
    assert!(visitor.is_signed_in().await?);
    rig.clock.advance(CONFIRMED_FOR);
    assert_eq!(
        (rig.role_of(&token).await?, visitor.is_signed_in().await?),
        (json!("not_confirmed"), false)
    );
    visitor.sign_in("/users").await?.leads_to("/users");
    Ok(())
}

#[test]
fn plain_http_is_only_for_a_provider_on_loopback() {
    for (issuer, is_taken) in [
        ("http://sso.example", false),
        ("http://127.0.0.1.example", false),
        ("http://[::1]:8/", true),
        ("https://sso.example", true),
    ] {
        assert_eq!(Oidc::new(settings(issuer), &Default::default()).is_ok(), is_taken, "{issuer}");
    }
}
