//! The parts of a request, each refused with a [`Problem`] that names the field.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use belfry_common::json;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Answer, Problem};
use crate::access::{Actor, tokens};
use crate::base::{Invalid, input};
use crate::error::{self, Error};
use crate::node::Node;
use crate::texts;

/// Room for the largest script and params, even with every character escaped.
const MAX_BODY_BYTES: usize = 4 << 20;

/// Whose token the request has, and what its `If-Match` expects.
pub struct Caller(pub Actor);

impl FromRequestParts<Arc<Node>> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, node: &Arc<Node>) -> Answer<Self> {
        let actor = bearer(node, &parts.headers).await?;
        let lines = parts.headers.get_all(header::IF_MATCH).into_iter();
        let tags = lines.flat_map(|line| line.to_str().unwrap_or_default().split(','));
        // A proxy that compresses replies marks their tags as weak.
        let versions: Vec<_> = tags
            .map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned())
            .collect();
        let takes_any = versions.is_empty() || versions == ["*"];
        Ok(Self(if takes_any { actor } else { actor.expecting(versions) }))
    }
}

pub async fn bearer(node: &Node, headers: &HeaderMap) -> error::Result<Actor> {
    let value = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let (_, token) = value
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .ok_or(Error::Unauthenticated(texts::token_missing()))?;
    tokens::actor(node, token).await
}

pub struct IdempotencyKey(pub Option<String>);

impl<S: Send + Sync> FromRequestParts<S> for IdempotencyKey {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let value = parts.headers.get("idempotency-key");
        let key = value.map(|value| str::from_utf8(value.as_bytes())).transpose();
        let key = key.map_err(|_| Invalid::new("Idempotency-Key", texts::not_utf8()))?;
        Ok(Self(key.map(str::to_owned)))
    }
}

/// The variables in the path.
pub struct Key<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Key<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Self> {
        match Path::from_request_parts(parts, state).await {
            Ok(Path(key)) => Ok(Self(key)),
            Err(_) => Err(Problem::new(StatusCode::NOT_FOUND, texts::bad_path())),
        }
    }
}

/// The body as it came.
pub struct Raw<const LIMIT: usize = MAX_BODY_BYTES>(pub Vec<u8>);

impl<S: Send + Sync, const LIMIT: usize> FromRequest<S> for Raw<LIMIT> {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> Answer<Self> {
        DefaultBodyLimit::max(LIMIT).apply(&mut request);
        let bytes = Bytes::from_request(request, state).await.map_err(|rejection| {
            let limit = LIMIT >> 20;
            Problem::new(rejection.status(), texts::body_unreadable(limit))
        })?;
        Ok(Self(bytes.into()))
    }
}

/// A body in UTF-8.
pub struct TextBody<const LIMIT: usize = MAX_BODY_BYTES>(pub String);

impl<S: Send + Sync, const LIMIT: usize> FromRequest<S> for TextBody<LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let Raw(bytes) = Raw::<LIMIT>::from_request(request, state).await?;
        String::from_utf8(bytes).map(Self).map_err(|error| {
            Problem::new(StatusCode::BAD_REQUEST, texts::body_not_utf8(error.to_string()))
        })
    }
}

/// A JSON object. No body counts as an empty one.
pub struct Body(Map<String, Value>);

impl<S: Send + Sync> FromRequest<S> for Body {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        let TextBody(text) = TextBody::<MAX_BODY_BYTES>::from_request(request, state).await?;
        Self::read(&text, json::USUAL_MAX_VALUES)
    }
}

impl Body {
    pub fn read(text: &str, max_values: usize) -> Answer<Self> {
        json::check_size(text.as_bytes(), max_values).map_err(|cause| {
            Problem::new(StatusCode::PAYLOAD_TOO_LARGE, texts::body_too_large(&cause))
        })?;
        match input::trim(text) {
            "" => Ok(Self(Map::new())),
            text => serde_json::from_str(text).map(Self).map_err(|error| {
                Problem::new(StatusCode::BAD_REQUEST, texts::body_not_json(error.to_string()))
            }),
        }
    }

    /// Ignores `read_only` fields, so that a reply can be edited and sent back.
    /// A null means the field's default.
    pub fn parse<T: DeserializeOwned>(mut self, read_only: &[&str]) -> Result<T, Invalid> {
        self.0.retain(|name, value| !value.is_null() && !read_only.contains(&name.as_str()));
        serde_path_to_error::deserialize(Value::Object(self.0)).map_err(|error| {
            Invalid::from_serde(&error.path().to_string(), &error.inner().to_string())
        })
    }
}
