//! `/groups/{app}/secrets`.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, Versioned};
use crate::base::Secret;
use crate::base::time::timestamp;
use crate::base::version::Version;
use crate::secrets::{self, SecretView};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list)).routes(routes!(set, delete))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SecretValue {
    value: Secret,
}

#[derive(Serialize, ToSchema)]
#[schema(as = GroupSecret)]
struct SecretBody {
    name: String,
    /// For `If-Match`. A secret that has not been set has the version `0`.
    version: String,
    /// `false` if this admin lacks the key that it is encrypted with.
    readable: bool,
    set_by: String,
    set_at: Timestamp,
    /// Those that use it, as `group/name`.
    jobs: Vec<String>,
}

impl From<SecretView> for SecretBody {
    fn from(SecretView { entry, is_readable, jobs }: SecretView) -> Self {
        Self {
            version: Some(&entry).version(),
            name: entry.name,
            readable: is_readable,
            set_by: entry.set_by,
            set_at: timestamp(entry.set_at),
            jobs: jobs.iter().map(|job| job.spec.path()).collect(),
        }
    }
}

/// List a group's secrets, without their values
#[utoipa::path(get, path = "/groups/{app}/secrets", responses((status = 200, body = List<SecretBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    Key(app): Key<String>,
    _: Params<Paging>,
) -> Answer<Json<List<SecretBody>>> {
    Ok(Json(List::whole(secrets::list(&node, &actor, &app).await?)))
}

/// Set or replace a secret
#[utoipa::path(put, path = "/groups/{app}/secrets/{name}", request_body = SecretValue,
    responses((status = 200, body = SecretBody)))]
async fn set(
    State(node): App,
    Caller(actor): Caller,
    Key((app, name)): Key<(String, String)>,
    body: Body,
) -> Answer<Versioned<SecretBody>> {
    let SecretValue { value } = body.parse(&[])?;
    let saved = SecretBody::from(secrets::set(&node, &actor, &app, &name, &value).await?);
    Ok(Versioned(saved.version.clone(), saved))
}

/// Delete a secret that no job uses
#[utoipa::path(delete, path = "/groups/{app}/secrets/{name}", responses((status = 204)))]
async fn delete(
    State(node): App,
    Caller(actor): Caller,
    Key((app, name)): Key<(String, String)>,
) -> Answer<StatusCode> {
    secrets::delete(&node, &actor, &app, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
