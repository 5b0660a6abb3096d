//! `/role-mappings`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::users::Groups;
use super::{Answer, App, List, Routes, Versioned};
use crate::access::Actor;
use crate::access::rights::NamedGrant;
use crate::access::sign_on::mappings::{self, RoleMapping, RoleMappingSpec};
use crate::base::version::Version;
use crate::node::Node;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list, create)).routes(routes!(get, update, delete))
}

#[derive(Serialize, ToSchema)]
#[schema(as = RoleMapping)]
struct MappingBody {
    id: i64,
    directory_group: String,
    administrator: bool,
    grants: Vec<NamedGrant>,
}

fn shown(groups: &Groups, mapping: RoleMapping) -> Versioned<MappingBody> {
    let (version, RoleMapping { id, directory_group, rights }) = (mapping.version(), mapping);
    Versioned(
        version,
        MappingBody {
            id,
            directory_group,
            administrator: rights.administrator,
            grants: groups.named(&rights),
        },
    )
}

async fn save(
    node: &Node,
    actor: &Actor,
    id: Option<i64>,
    body: Body,
) -> Answer<Versioned<MappingBody>> {
    actor.require_administrator()?;
    let (spec, groups): (RoleMappingSpec, _) =
        (body.parse(&["id"])?, Groups::seen_by(node, actor).await?);
    let rights = groups.rights(spec.administrator, &spec.grants)?;
    Ok(shown(&groups, mappings::save(node, actor, id, &spec.directory_group, rights).await?))
}

/// List which roles the directory's groups get
#[utoipa::path(get, path = "/role-mappings", responses((status = 200, body = List<MappingBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<MappingBody>>> {
    let (all, groups) =
        (mappings::list(&node, &actor).await?, Groups::seen_by(&node, &actor).await?);
    Ok(Json(List::whole(all.into_iter().map(|mapping| shown(&groups, mapping).1))))
}

/// Read a role mapping
#[utoipa::path(get, path = "/role-mappings/{id}", responses((status = 200, body = MappingBody)))]
async fn get(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<i64>,
) -> Answer<Versioned<MappingBody>> {
    let mapping = mappings::get(&node, &actor, id).await?;
    Ok(shown(&Groups::seen_by(&node, &actor).await?, mapping))
}

/// Give a directory's group roles
#[utoipa::path(post, path = "/role-mappings", request_body = RoleMappingSpec,
    responses((status = 201, body = MappingBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<MappingBody>)> {
    Ok((StatusCode::CREATED, save(&node, &actor, None, body).await?))
}

/// Replace a role mapping
#[utoipa::path(put, path = "/role-mappings/{id}", request_body = RoleMappingSpec,
    responses((status = 200, body = MappingBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Key<i64>,
    body: Body,
) -> Answer<Versioned<MappingBody>> {
    save(&node, &actor, Some(id), body).await
}

/// Delete a role mapping
#[utoipa::path(delete, path = "/role-mappings/{id}", responses((status = 204)))]
async fn delete(State(node): App, Caller(actor): Caller, Key(id): Key<i64>) -> Answer<StatusCode> {
    mappings::delete(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
