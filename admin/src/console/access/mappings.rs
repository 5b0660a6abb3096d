//! Role mappings, for administrators.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::access::{MappingEditor, MappingList, MappingRow};

use super::shown_grants;
use super::users::{grant_fields, rights_form, typed_rights};
use crate::access::rights::Role;
use crate::access::sign_on::mappings::{self, RoleMapping};
use crate::base::version::Version;
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::console::{conflict, present};
use crate::executors::groups;

pub async fn list(user: User) -> Reply {
    let all = mappings::list(user.node(), &user.actor).await?;
    let groups = groups::list(user.node(), &user.actor).await?;
    let row = |RoleMapping { id, directory_group, rights }| MappingRow {
        id,
        directory_group,
        is_administrator: rights.administrator,
        grants: shown_grants(&rights, &groups, user.f.t),
    };
    show(MappingList {
        f: &user.f,
        has_directory: user.node().settings.sign_on.is_on(),
        mappings: all.into_iter().map(row).collect(),
    })
}

/// The query may name the directory's group.
pub async fn blank(user: User, Typed(form): Typed) -> Reply {
    user.actor.require_administrator()?;
    show_editor(&user, StatusCode::OK, None, form).await
}

pub async fn open(user: User, Path(id): Path<i64>) -> Reply {
    let stored = mappings::get(user.node(), &user.actor, id).await?;
    show_editor(
        &user,
        StatusCode::OK,
        Some(id),
        conflict::opened(write(&stored), &stored.version()),
    )
    .await
}

fn write(mapping: &RoleMapping) -> Form {
    let mut form = rights_form(&mapping.rights);
    form.set("directory_group", &mapping.directory_group);
    form
}

pub async fn create(user: User, Typed(form): Typed) -> Reply {
    user.actor.require_administrator()?;
    submit(&user, None, form).await
}

pub async fn update(user: User, Path(id): Path<i64>, Typed(mut form): Typed) -> Reply {
    let stored = mappings::get(user.node(), &user.actor, id).await?;
    if conflict::arose(&mut form, write(&stored), &stored.version(), user.f.t) {
        return show_editor(&user, StatusCode::CONFLICT, Some(id), form).await;
    }
    submit(&user.expecting(stored.version()), Some(id), form).await
}

pub async fn delete(user: User, Path(id): Path<i64>) -> Reply {
    mappings::delete(user.node(), &user.actor, id).await?;
    Ok(user.redirect("/role-mappings"))
}

async fn submit(user: &User, id: Option<i64>, mut form: Form) -> Reply {
    let saved = async {
        let rights = typed_rights(user, &form).await?;
        mappings::save(user.node(), &user.actor, id, form.value("directory_group"), rights).await
    };
    match saved.await {
        Ok(_) => Ok(user.redirect("/role-mappings")),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_editor(user, status, id, form).await
        }
    }
}

async fn show_editor(user: &User, status: StatusCode, id: Option<i64>, form: Form) -> Reply {
    let groups = grant_fields(&groups::list(user.node(), &user.actor).await?);
    show_as(
        status,
        MappingEditor {
            f: &user.f,
            id,
            form,
            groups,
            roles: present::choices(Role::ALL, user.f.t),
        },
    )
}
