//! OpenID Connect's authorisation code flow, with PKCE.
//!
//! The browser keeps one random secret from the start of a sign-in to its end. The state, the nonce
//! and the PKCE verifier all follow from it, so any admin can finish what another has begun.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use belfry_common::tls::Authorities;
use parking_lot::Mutex;
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Client, RequestBuilder};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use url::form_urlencoded::{Serializer, byte_serialize};
use url::{Host, Url};

use super::id_token::{self, Claims, Expected};
use super::{Confirmation, Person, Provider};
use crate::access::accounts::SessionKind;
use crate::base::{Invalid, Millis, Secret, input};
use crate::error::{self, Error};
use crate::node::Node;
use crate::texts::{self, Text};

pub const CALLBACK_PATH: &str = "/sign-in/oidc/callback";
const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REPLY_BYTES: usize = 1 << 20;
/// Anybody can begin a sign-in, and must not make us flood the provider.
const CALLS_AT_ONCE: usize = 16;
const DISCOVERY_KEPT: Duration = Duration::from_secs(30);
/// Asked for unless the provider lists its scopes without them.
const USUAL_SCOPES: [&str; 2] = ["profile", "email"];
/// Asked for only if the provider lists them.
const FURTHER_SCOPES: [&str; 2] = ["groups", "offline_access"];

#[derive(Clone)]
pub struct OidcSettings {
    pub issuer: String,
    pub client_id: String,
    /// `None` for a public client.
    pub client_secret: Option<Secret>,
    pub groups_claim: String,
    /// Instead of those that Belfry would choose.
    pub scopes: Option<String>,
}

pub struct Oidc {
    settings: OidcSettings,
    client: Client,
    calls: Semaphore,
    discovered: Mutex<Option<(Instant, Arc<Discovery>)>>,
}

#[derive(Deserialize)]
struct Discovery {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
    scopes_supported: Option<Vec<String>>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: Option<Secret>,
    access_token: Option<Secret>,
    refresh_token: Option<Secret>,
}

/// What a browser holds during one sign-in.
pub struct Pending<'a>(pub &'a str);

impl Pending<'_> {
    pub fn state(&self) -> String {
        self.derive("state")
    }

    fn derive(&self, purpose: &str) -> String {
        hashed(&format!("{purpose}:{}", self.0))
    }
}

/// Why a call to the provider gave nothing.
enum Failure {
    /// The code or the refresh token is not, or no longer, good.
    InvalidGrant(Text),
    Other(Text),
}

impl From<Failure> for Text {
    fn from((Failure::InvalidGrant(cause) | Failure::Other(cause)): Failure) -> Self {
        cause
    }
}

/// Where to send the browser.
pub async fn begin(node: &Node, pending: &Pending<'_>) -> error::Result<String> {
    let oidc = configured(node)?;
    let discovery = oidc.discover().await.map_err(Error::Unavailable)?;
    let mut url = safe_url(&discovery.authorization_endpoint).map_err(Error::Unavailable)?;
    url.query_pairs_mut().extend_pairs([
        ("response_type", "code"),
        ("client_id", &oidc.settings.client_id),
        ("redirect_uri", &callback_url(node)),
        ("scope", &oidc.scopes(&discovery)),
        ("state", &pending.state()),
        ("nonce", &pending.derive("nonce")),
        ("code_challenge", &hashed(&pending.derive("verifier"))),
        ("code_challenge_method", "S256"),
    ]);
    Ok(url.into())
}

/// Returns the secret of a new session, for the `code` with which the browser has come back.
pub async fn finish(
    node: &Node,
    pending: &Pending<'_>,
    code: &str,
    client: IpAddr,
) -> error::Result<String> {
    let oidc = configured(node)?;
    let (redirect_uri, verifier) = (callback_url(node), pending.derive("verifier"));
    let grant = [
        ("grant_type", "authorization_code"),
        ("code", code),
        ("redirect_uri", &redirect_uri),
        ("code_verifier", &verifier),
    ];
    let confirmed = async {
        let discovery = oidc.discover().await?;
        let tokens = oidc.exchange(&discovery, &grant).await?;
        let id_token = tokens.id_token.as_ref().ok_or_else(texts::no_id_token)?;
        let claims = oidc
            .verify(&discovery, id_token, Some(&pending.derive("nonce")), node.common_now())
            .await?;
        let person = oidc.describe(&discovery, claims, &tokens).await?;
        Ok::<_, Text>(Confirmation { person, refresh_token: tokens.refresh_token })
    };
    let confirmation = confirmed.await.map_err(|cause| {
        tracing::warn!(%client, "a sign-in through OIDC failed: {}", cause.english());
        Error::Unauthenticated(cause)
    })?;
    super::admit(node, SessionKind::Console, confirmation, client).await
}

fn configured(node: &Node) -> error::Result<&Oidc> {
    node.settings.sign_on.oidc.as_ref().ok_or_else(|| Error::NotFound(texts::oidc_is_off()))
}

fn callback_url(node: &Node) -> String {
    format!("{}{CALLBACK_PATH}", node.settings.public_url)
}

impl Oidc {
    /// Calls nobody, so an admin starts while its provider is down.
    pub fn new(settings: OidcSettings, authorities: &Authorities) -> Result<Self, Invalid> {
        let refuse = |cause| Invalid::new("--oidc-issuer", cause);
        let is_local = safe_url(&settings.issuer).map_err(refuse)?.scheme() == "http";
        let client = belfry_common::client::proxies::from_environment().and_then(|proxies| {
            belfry_common::client::strict_trusting(authorities, |builder| {
                let builder = builder.pool_max_idle_per_host(0).timeout(TIMEOUT);
                proxies
                    .into_iter()
                    .filter(|_| !is_local)
                    .fold(builder, |builder, proxy| builder.proxy(proxy))
            })
        });
        Ok(Self {
            settings: OidcSettings {
                issuer: settings.issuer.trim_end_matches('/').into(),
                ..settings
            },
            client: client.map_err(|error| refuse(Text::plain(error.to_string())))?,
            calls: Semaphore::new(CALLS_AT_ONCE),
            discovered: Mutex::default(),
        })
    }

    pub(super) fn has_issued(&self, person: &Person) -> bool {
        person.issuer == self.settings.issuer
    }

    /// `None` if the provider no longer vouches for the person.
    pub(super) async fn refresh(
        &self,
        known: &Person,
        token: Secret,
        now: Millis,
    ) -> Result<Option<Confirmation>, Text> {
        let discovery = self.discover().await?;
        let grant = [("grant_type", "refresh_token"), ("refresh_token", &token.0)];
        let tokens = match self.exchange(&discovery, &grant).await {
            Err(Failure::InvalidGrant(_)) => return Ok(None),
            tokens => tokens?,
        };
        let claims = match &tokens.id_token {
            Some(id_token) => self.verify(&discovery, id_token, None, now).await?,
            None => Claims::from_iter([("sub".into(), known.subject.as_str().into())]),
        };
        let person = self.describe(&discovery, claims, &tokens).await?;
        let refresh_token = tokens.refresh_token.or(Some(token));
        Ok((person.subject == known.subject).then_some(Confirmation { person, refresh_token }))
    }

    async fn discover(&self) -> Result<Arc<Discovery>, Text> {
        if let Some((_, known)) =
            self.discovered.lock().as_ref().filter(|(at, _)| at.elapsed() < DISCOVERY_KEPT)
        {
            return Ok(known.clone());
        }
        let url = format!("{}/.well-known/openid-configuration", self.settings.issuer);
        let found: Arc<Discovery> = self.call(self.client.get(url)).await?;
        if found.issuer.trim_end_matches('/') != self.settings.issuer {
            return Err(texts::issuer_differs(input::quote(&found.issuer)));
        }
        *self.discovered.lock() = Some((Instant::now(), found.clone()));
        Ok(found)
    }

    fn scopes(&self, discovery: &Discovery) -> String {
        let is_listed = |scope: &str| {
            discovery.scopes_supported.as_ref().map(|all| all.iter().any(|one| one == scope))
        };
        let usual = USUAL_SCOPES.into_iter().filter(|scope| is_listed(scope) != Some(false));
        let further = FURTHER_SCOPES.into_iter().filter(|scope| is_listed(scope) == Some(true));
        let chosen = match &self.settings.scopes {
            Some(given) => Vec::from_iter(
                given.split([' ', ',']).filter(|scope| !["", "openid"].contains(scope)),
            ),
            None => usual.chain(further).collect(),
        };
        [vec!["openid"], chosen].concat().join(" ")
    }

    async fn exchange(
        &self,
        discovery: &Discovery,
        grant: &[(&str, &str)],
    ) -> Result<Tokens, Failure> {
        let OidcSettings { client_id, client_secret, .. } = &self.settings;
        let methods = discovery.token_endpoint_auth_methods_supported.as_ref();
        let takes_basic =
            methods.is_none_or(|all| all.iter().any(|one| one == "client_secret_basic"));
        let mut request =
            self.client.post(safe_url(&discovery.token_endpoint).map_err(Failure::Other)?);
        let mut fields = grant.to_vec();
        match client_secret {
            Some(secret) if takes_basic => {
                let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
                request = request.basic_auth(encoded(client_id), Some(encoded(&secret.0)));
            }
            Some(secret) => {
                fields.extend([("client_id", client_id.as_str()), ("client_secret", &secret.0)])
            }
            None => fields.push(("client_id", client_id)),
        }
        let body = Serializer::new(String::new()).extend_pairs(fields).finish();
        self.call(request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body))
            .await
    }

    /// The keys are fetched each time, so a rotation needs no care.
    async fn verify(
        &self,
        discovery: &Discovery,
        token: &Secret,
        nonce: Option<&str>,
        now: Millis,
    ) -> Result<Claims, Text> {
        let set: Value = self.call(self.client.get(safe_url(&discovery.jwks_uri)?)).await?;
        let expected =
            Expected { issuer: &discovery.issuer, client_id: &self.settings.client_id, nonce, now };
        id_token::verify(&token.0, set["keys"].as_array().map_or(&[], Vec::as_slice), &expected)
    }

    /// Some providers give groups and names only at their UserInfo endpoint.
    async fn describe(
        &self,
        discovery: &Discovery,
        mut claims: Claims,
        tokens: &Tokens,
    ) -> Result<Person, Text> {
        let claim = &self.settings.groups_claim;
        if id_token::groups(&claims, claim)?.is_none()
            && let (Some(endpoint), Some(token)) =
                (&discovery.userinfo_endpoint, &tokens.access_token)
        {
            let more: Claims =
                self.call(self.client.get(safe_url(endpoint)?).bearer_auth(&token.0)).await?;
            if more.get("sub") != claims.get("sub") {
                return Err(texts::id_token_of_another_issuer());
            }
            claims.extend(more);
        }
        let text = |name: &str| {
            claims.get(name)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
        };
        Ok(Person {
            provider: Provider::Oidc,
            issuer: self.settings.issuer.clone(),
            subject: text("sub").unwrap_or_default(),
            name: ["preferred_username", "email", "name", "sub"]
                .into_iter()
                .find_map(text)
                .unwrap_or_default(),
            groups: id_token::groups(&claims, claim)?.unwrap_or_default(),
        })
    }

    async fn call<T: serde::de::DeserializeOwned>(
        &self,
        request: RequestBuilder,
    ) -> Result<T, Failure> {
        let _turn = self.calls.try_acquire().map_err(|_| Failure::Other(texts::throttled()))?;
        let unreachable = |error: reqwest::Error| {
            tracing::warn!(
                "cannot reach the OIDC provider: {:#}",
                anyhow::Error::new(error.without_url())
            );
            Failure::Other(texts::provider_unreachable())
        };
        let mut response =
            request.header(ACCEPT, "application/json").send().await.map_err(unreachable)?;
        let mut body = Vec::new();
        while body.len() <= MAX_REPLY_BYTES
            && let Some(chunk) = response.chunk().await.map_err(unreachable)?
        {
            body.extend_from_slice(&chunk);
        }
        if response.status().is_success() {
            // Not serde's own message, which could quote a token.
            return serde_json::from_slice(&body).map_err(|_| {
                Failure::Other(texts::provider_reply_unreadable(response.url().path()))
            });
        }
        let refusal: Value = serde_json::from_slice(&body).unwrap_or_default();
        let [code, description] =
            ["error", "error_description"].map(|name| refusal[name].as_str().unwrap_or_default());
        let said = input::shorten(
            format!("HTTP {} {code} {description}", response.status().as_u16()).trim(),
            300,
        );
        let cause = texts::provider_refused(said);
        Err(if code == "invalid_grant" {
            Failure::InvalidGrant(cause)
        } else {
            Failure::Other(cause)
        })
    }
}

fn hashed(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

/// Over plain HTTP, anybody on the way could sign in as anybody.
fn safe_url(text: &str) -> Result<Url, Text> {
    let url = Url::parse(text).map_err(|error| texts::ToText::to_text(&error))?;
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_loopback => Ok(url),
        _ => Err(texts::provider_needs_https(input::quote(text))),
    }
}
