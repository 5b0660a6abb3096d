//! Sessions, users, API tokens and the audit log.

mod account;
mod audit;
mod mappings;
pub mod oidc;
pub mod session;
mod tokens;
mod users;

use axum::routing::{get, post};
use belfry_web::Messages;
use belfry_web::views::access::Grant;

use super::Route;
use super::present::Label;
use crate::access::rights::Rights;
use crate::executors::groups::GroupView;

pub fn routes() -> Vec<Route> {
    vec![
        ("/sign-out", post(session::sign_out)),
        ("/account", get(account::page).post(account::change_password)),
        ("/tokens", get(tokens::list).post(tokens::create)),
        ("/tokens/{id}/revoke", post(tokens::revoke)),
        ("/users", get(users::list)),
        ("/users/new", get(users::blank).post(users::create)),
        ("/users/{id}", get(users::open).post(users::update)),
        ("/users/{id}/password", post(users::reset_password)),
        ("/users/{id}/disable", post(users::set_disabled::<true>)),
        ("/users/{id}/enable", post(users::set_disabled::<false>)),
        ("/users/{id}/delete", post(users::delete)),
        ("/role-mappings", get(mappings::list)),
        ("/role-mappings/new", get(mappings::blank).post(mappings::create)),
        ("/role-mappings/{id}", get(mappings::open).post(mappings::update)),
        ("/role-mappings/{id}/delete", post(mappings::delete)),
        ("/audit", get(audit::list)),
    ]
}

/// In the order of `groups`.
fn shown_grants(rights: &Rights, groups: &[GroupView], t: &Messages) -> Vec<Grant> {
    let shown = |GroupView { group, .. }: &GroupView| {
        let grant = rights.grant(group.id)?;
        let role = grant.role.label(t);
        let role = if grant.scripts { t.with_scripts(role) } else { role.to_owned() };
        Some(Grant { app: group.app.clone(), role })
    };
    groups.iter().filter_map(shown).collect()
}
