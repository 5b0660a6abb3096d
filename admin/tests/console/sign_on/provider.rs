//! An OIDC provider that hands out whatever token the test wants. A real one would not.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Form, Json, Router};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

pub struct Key {
    id: &'static str,
    private: EncodingKey,
}

impl Key {
    pub fn new(id: &'static str) -> Result<Self> {
        Ok(Self {
            id,
            private: EncodingKey::from_ec_der(
                &rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?.serialize_der(),
            ),
        })
    }

    pub fn sign(&self, claims: &Value) -> Result<String> {
        let header = Header { kid: Some(self.id.into()), ..Header::new(Algorithm::ES256) };
        Ok(jsonwebtoken::encode(&header, claims, &self.private)?)
    }

    fn public(&self) -> Option<Jwk> {
        let mut public = Jwk::from_encoding_key(&self.private, Algorithm::ES256).ok()?;
        public.common.key_id = Some(self.id.into());
        Some(public)
    }
}

pub struct Script {
    pub key: Key,
    /// The token endpoint's answer.
    pub answer: (StatusCode, Value),
    pub user_info: Value,
    /// What the token endpoint was last sent.
    pub grant: HashMap<String, String>,
}

pub struct Provider {
    pub issuer: String,
    script: Arc<Mutex<Script>>,
    _serving: AbortOnDropHandle<std::io::Result<()>>,
}

impl Provider {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let issuer = format!("http://{}", listener.local_addr()?);
        let script = Script {
            key: Key::new("first")?,
            answer: Default::default(),
            user_info: Value::Null,
            grant: HashMap::new(),
        };
        let script = Arc::new(Mutex::new(script));
        let discovery = json!({
            "issuer": issuer, "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"), "jwks_uri": format!("{issuer}/keys"),
            "userinfo_endpoint": format!("{issuer}/me"),
        });
        let [keys, token, me] = [(); 3].map(|()| script.clone());
        let routes = Router::new()
            .route("/.well-known/openid-configuration", get(async move || Json(discovery)))
            .route(
                "/keys",
                get(async move || {
                    Json(json!({"keys": [{"kty": "new"}, keys.lock().key.public()]}))
                }),
            )
            .route("/me", get(async move || Json(me.lock().user_info.clone())))
            .route(
                "/token",
                post(async move |Form(grant)| {
                    let mut script = token.lock();
                    script.grant = grant;
                    (script.answer.0, Json(script.answer.1.clone()))
                }),
            );
        let serving = tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { issuer, script, _serving: AbortOnDropHandle::new(serving) })
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock()
    }

    pub fn sign(&self, claims: &Value) -> Result<String> {
        self.script().key.sign(claims)
    }

    pub fn hand_out(&self, id_token: &str, refresh_token: &str) {
        let tokens =
            json!({"id_token": id_token, "access_token": "a", "refresh_token": refresh_token});
        self.script().answer = (StatusCode::OK, tokens);
    }
}
