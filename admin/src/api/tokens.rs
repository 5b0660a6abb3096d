//! `/tokens`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, optional_time};
use crate::access::scope::{ScopeSpec, TokenRole};
use crate::access::tokens::{self, TokenView};
use crate::base::time::timestamp;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list, create)).routes(routes!(revoke))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenSpec {
    name: String,
    /// Without it, the token does not expire.
    days: Option<u32>,
    /// With it, the token is a program's: it belongs to nobody, and has only this role in `groups` or on `jobs`.
    role: Option<TokenRole>,
    #[serde(default)]
    groups: Vec<String>,
    /// As `group/name`.
    #[serde(default)]
    jobs: Vec<String>,
    /// Lets an editor edit scripts and use secrets.
    #[serde(default)]
    scripts: bool,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Token)]
struct TokenBody {
    id: i64,
    name: String,
    /// Null for one that belongs to no user.
    owner: Option<String>,
    created_at: Timestamp,
    expires_at: Option<Timestamp>,
    used_at: Option<Timestamp>,
    /// Null unless it is a program's.
    role: Option<TokenRole>,
    groups: Vec<String>,
    jobs: Vec<String>,
    scripts: bool,
    /// Only in the reply to the call that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

impl From<TokenView> for TokenBody {
    fn from(TokenView { token, owner, scope }: TokenView) -> Self {
        let (role, groups, jobs, scripts) = scope
            .map(|scope| (Some(scope.role), scope.groups, scope.jobs, scope.scripts))
            .unwrap_or_default();
        Self {
            role,
            groups,
            jobs,
            scripts,
            id: token.id,
            name: token.name,
            owner,
            created_at: timestamp(token.created_at),
            expires_at: optional_time(token.expires_at),
            used_at: optional_time(token.used_at),
            token: None,
        }
    }
}

/// List one's own API tokens or, as an administrator, all
#[utoipa::path(get, path = "/tokens", responses((status = 200, body = List<TokenBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<TokenBody>>> {
    Ok(Json(List::whole(tokens::list(&node, &actor).await?)))
}

/// Make an API token with the caller's rights, or one for a program
#[utoipa::path(post, path = "/tokens", request_body = TokenSpec,
    responses((status = 201, body = TokenBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Json<TokenBody>)> {
    let TokenSpec { name, days, role, groups, jobs, scripts } = body.parse(&[])?;
    let scope = ScopeSpec::of(role, scripts, &groups, &jobs)?;
    let secret =
        tokens::create(&node.store, &actor, &name, days, scope.as_ref(), node.common_now()).await?;
    let view = tokens::describe(&node, &actor, &secret).await?;
    Ok((StatusCode::CREATED, Json(TokenBody { token: Some(secret), ..view.into() })))
}

/// Revoke an API token
#[utoipa::path(delete, path = "/tokens/{id}", responses((status = 204)))]
async fn revoke(State(node): App, Caller(actor): Caller, Key(id): Key<i64>) -> Answer<StatusCode> {
    tokens::revoke(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
