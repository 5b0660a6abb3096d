//! `/users`, and one's own `/account`.

use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::extract::{Body, Caller, Key};
use super::query::{Paging, Params};
use super::{Answer, App, List, Routes, Versioned, optional_time};
use crate::access::rights::{NamedGrant, Rights};

use crate::access::sign_on::{Membership, Provider};
use crate::access::{Actor, User, accounts, users};
use crate::base::Secret;
use crate::base::input::name_key;
use crate::base::version::Version;
use crate::base::{Invalid, UserId};
use crate::executors::group::Group;
use crate::executors::groups;
use crate::node::Node;
use crate::texts;

const READ_ONLY: &[&str] = &["id", "signed_in_at", "directory"];

type Id = Key<UserId>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list, create))
        .routes(routes!(get, update, delete))
        .routes(routes!(reset_password))
        .routes(routes!(account))
        .routes(routes!(change_password))
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
struct UserSpec {
    /// It cannot be changed.
    name: String,
    /// Only for a new user. Without it, one is generated.
    password: Option<Secret>,
    administrator: bool,
    grants: Vec<NamedGrant>,
    /// Ends their sessions and stops their tokens. Without it, a user stays as they are.
    disabled: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Account {
    name: String,
    administrator: bool,
    grants: Vec<NamedGrant>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = User)]
struct UserBody {
    id: UserId,
    #[serde(flatten)]
    account: Account,
    disabled: bool,
    signed_in_at: Option<Timestamp>,
    /// Only for a user from a directory. `administrator` and `grants` are those given by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    directory: Option<DirectoryBody>,
    /// Only in the reply to the call that generated it.
    #[serde(skip_serializing_if = "Option::is_none")]
    password: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = DirectoryEntry)]
struct DirectoryBody {
    provider: Provider,
    issuer: String,
    subject: String,
    groups: Vec<String>,
    /// What the role mappings give.
    administrator: bool,
    grants: Vec<NamedGrant>,
    /// Sessions and tokens stop then, unless the directory confirms the person again.
    confirmed_until: Option<Timestamp>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PasswordChange {
    current_password: Secret,
    new_password: Secret,
}

/// The API names groups, where rights hold their ids.
pub struct Groups(Vec<Group>);

impl Groups {
    pub async fn seen_by(node: &Node, actor: &Actor) -> Answer<Self> {
        Ok(Self(groups::list(node, actor).await?.into_iter().map(|view| view.group).collect()))
    }

    pub fn named(&self, rights: &Rights) -> Vec<NamedGrant> {
        rights.named(|id| Some(&self.0.iter().find(|group| group.id == id)?.app))
    }

    fn account(&self, name: String, rights: &Rights) -> Account {
        Account { name, administrator: rights.administrator, grants: self.named(rights) }
    }

    fn user(&self, user: User, password: Option<String>) -> Versioned<UserBody> {
        let (account, signed_in_at) =
            (self.account(user.name, &user.rights), optional_time(user.signed_in_at));
        let directory = user.membership.map(|Membership { person, rights }| DirectoryBody {
            provider: person.provider,
            issuer: person.issuer,
            subject: person.subject,
            groups: person.groups,
            administrator: rights.administrator,
            grants: self.named(&rights),
            confirmed_until: optional_time(user.confirmed_until.filter(|&until| until > 0)),
        });
        Versioned(
            user.rights.version(),
            UserBody {
                directory,
                id: user.id,
                account,
                disabled: user.disabled,
                signed_in_at,
                password,
            },
        )
    }

    pub fn rights(&self, administrator: bool, grants: &[NamedGrant]) -> Result<Rights, Invalid> {
        let find = |app: &str| self.0.iter().find(|group| name_key(&group.app) == name_key(app));
        Rights::of_names(administrator, grants, |app| Some(find(app)?.id))
    }
}

/// List the users
#[utoipa::path(get, path = "/users", responses((status = 200, body = List<UserBody>)))]
async fn list(
    State(node): App,
    Caller(actor): Caller,
    _: Params<Paging>,
) -> Answer<Json<List<UserBody>>> {
    let (users, groups) =
        (users::list(&node, &actor).await?, Groups::seen_by(&node, &actor).await?);
    Ok(Json(List::whole(users.into_iter().map(|user| groups.user(user, None).1))))
}

/// Read a user
#[utoipa::path(get, path = "/users/{id}", responses((status = 200, body = UserBody)))]
async fn get(State(node): App, Caller(actor): Caller, Key(id): Id) -> Answer<Versioned<UserBody>> {
    let user = users::get(&node, &actor, id).await?;
    Ok(Groups::seen_by(&node, &actor).await?.user(user, None))
}

/// Create a user
#[utoipa::path(post, path = "/users", request_body = UserSpec,
    responses((status = 201, body = UserBody)))]
async fn create(
    State(node): App,
    Caller(actor): Caller,
    body: Body,
) -> Answer<(StatusCode, Versioned<UserBody>)> {
    actor.require_administrator()?;
    let (spec, groups): (UserSpec, _) =
        (body.parse(READ_ONLY)?, Groups::seen_by(&node, &actor).await?);
    let password = spec.password.as_ref().map(|password| password.0.as_str());
    let (user, generated) = users::create(
        &node,
        &actor,
        &spec.name,
        password,
        groups.rights(spec.administrator, &spec.grants)?,
    )
    .await?;
    let disabled = spec.disabled.unwrap_or_default();
    users::set_disabled(&node.store, &actor, user.id, disabled, node.common_now()).await?;
    Ok((StatusCode::CREATED, groups.user(User { disabled, ..user }, generated)))
}

/// Replace a user's rights
#[utoipa::path(put, path = "/users/{id}", request_body = UserSpec,
    responses((status = 200, body = UserBody)))]
async fn update(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
    body: Body,
) -> Answer<Versioned<UserBody>> {
    let stored = users::get(&node, &actor, id).await?;
    let (spec, groups): (UserSpec, _) =
        (body.parse(READ_ONLY)?, Groups::seen_by(&node, &actor).await?);
    if ![String::new(), name_key(&stored.name)].contains(&name_key(&spec.name)) {
        return Err(Invalid::new("name", texts::cannot_be_changed()).into());
    }
    if spec.password.is_some() {
        return Err(Invalid::new("password", texts::password_has_own_route(id)).into());
    }
    users::set_rights(&node, &actor, id, None, &groups.rights(spec.administrator, &spec.grants)?)
        .await?;
    if let Some(disabled) = spec.disabled {
        users::set_disabled(&node.store, &actor, id, disabled, node.common_now()).await?;
    }
    Ok(groups.user(users::get(&node, &actor, id).await?, None))
}

/// Delete a user, with their sessions and tokens
#[utoipa::path(delete, path = "/users/{id}", responses((status = 204)))]
async fn delete(State(node): App, Caller(actor): Caller, Key(id): Id) -> Answer<StatusCode> {
    users::delete(&node, &actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Generate a new password, and end the user's sessions
#[utoipa::path(post, path = "/users/{id}/password", responses((status = 200, body = UserBody)))]
async fn reset_password(
    State(node): App,
    Caller(actor): Caller,
    Key(id): Id,
) -> Answer<Versioned<UserBody>> {
    let (user, groups) =
        (users::get(&node, &actor, id).await?, Groups::seen_by(&node, &actor).await?);
    Ok(groups.user(user, Some(users::reset_password(&node, &actor, id).await?)))
}

/// Say whose token this is, and what it may do
#[utoipa::path(get, path = "/account", responses((status = 200, body = Account)))]
async fn account(State(node): App, Caller(actor): Caller) -> Answer<Json<Account>> {
    let name = actor.user_name().unwrap_or(actor.name()).to_owned();
    Ok(Json(Groups::seen_by(&node, &actor).await?.account(name, actor.rights())))
}

/// Change one's own password
#[utoipa::path(post, path = "/account/password", request_body = PasswordChange,
    responses((status = 204)))]
async fn change_password(
    State(node): App,
    Caller(actor): Caller,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    body: Body,
) -> Answer<StatusCode> {
    let PasswordChange { current_password: Secret(current), new_password: Secret(new) } =
        body.parse(&[])?;
    accounts::change_password(&node, &actor, &current, &new, client.ip()).await?;
    Ok(StatusCode::NO_CONTENT)
}
