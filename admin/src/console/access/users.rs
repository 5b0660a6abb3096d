//! Users and their rights, for administrators.

use std::future::ready;

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::access::{GrantFields, Member, SecretPage, UserEditor, UserList, UserRow};
use serde_json::json;

use super::shown_grants;
use crate::access::rights::{Grant, Rights, Role};
use crate::access::sign_on::Membership;
use crate::access::{tokens, users};
use crate::base::input::name_key;
use crate::base::{GroupId, Invalid, UserId};
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::console::{PAGE_SIZE, conflict};
use crate::error;
use crate::executors::groups::{self, GroupView};
use crate::texts::{self, Text};

pub async fn list(user: User, Typed(form): Typed) -> Reply {
    let all = users::list(user.node(), &user.actor).await?;
    let groups = groups::list(user.node(), &user.actor).await?;
    let (sought, first) = (name_key(form.value("q")), forms::number(&form, "from", user.f.t)?);
    let mut rest = (all.into_iter().filter(|other| name_key(&other.name).contains(&sought)))
        .skip_while(|other| first.is_some_and(|first: UserId| other.id != first));
    let row = |other: crate::access::User| UserRow {
        id: other.id,
        is_disabled: other.disabled,
        is_from_directory: other.membership.is_some(),
        is_administrator: other.all_rights().administrator,
        grants: shown_grants(&other.all_rights(), &groups, user.f.t),
        signed_in: other.signed_in_at.map(|at| user.time(at)),
        name: other.name,
    };
    let users = rest.by_ref().take(PAGE_SIZE).map(row).collect();
    let pager = forms::pager("/users", &form, &["q"], "from", rest.next().map(|next| next.id));
    show(UserList { f: &user.f, form, users, pager })
}

pub async fn blank(user: User) -> Reply {
    user.actor.require_administrator()?;
    show_editor(&user, StatusCode::OK, None, Form::default()).await
}

pub async fn open(user: User, Path(id): Path<UserId>) -> Reply {
    let edited = users::get(user.node(), &user.actor, id).await?;
    let form = form_of(&edited.rights);
    show_editor(&user, StatusCode::OK, Some(edited), form).await
}

fn form_of(rights: &Rights) -> Form {
    let mut form = rights_form(rights);
    form.set("seen", json!(rights));
    form
}

pub fn rights_form(rights: &Rights) -> Form {
    let mut form = Form::default();
    form.set("administrator", rights.administrator);
    for grant in &rights.grants {
        let (role, scripts) = field_names(grant.group_id);
        form.set(&role, grant.role);
        form.set(&scripts, grant.scripts);
    }
    form
}

/// Changes to different groups are simply both kept. Two to the same group need a person's eye.
fn check_for_clash(
    user: &User,
    form: &mut Form,
    seen: &Rights,
    stored: &Rights,
) -> error::Result<()> {
    let mut merged = form.clone();
    conflict::merge(&mut merged, Some(&form_of(seen)), &form_of(stored), |field| field);
    if merged.theirs.is_empty() {
        return Ok(());
    }
    for value in merged.theirs.values_mut() {
        if let Ok(role) = value.parse::<Role>() {
            *value = role.label(user.f.t).to_owned();
        }
    }
    merged.set("seen", json!(stored));
    *form = merged;
    Err(error::Error::Conflict(Invalid::new("seen", Text::plain(user.f.t.changed_meanwhile()))))
}

pub async fn create(user: User, Typed(mut form): Typed) -> Reply {
    user.actor.require_administrator()?;
    let created = async {
        let (rights, password) =
            (typed_rights(&user, &form).await?, forms::text(&form, "password"));
        users::create(user.node(), &user.actor, form.value("name"), password.as_deref(), rights)
            .await
    };
    match created.await {
        Ok((created, Some(password))) => show_password(&user, &created.name, password),
        Ok((_, None)) => Ok(user.redirect("/users")),
        Err(error) => {
            let check = |form: Form| {
                ready(users::check(form.value("name"), forms::text(&form, "password").as_deref()))
            };
            let status = forms::refuse_all(
                &mut form,
                user.f.t,
                error,
                &forms::sound([("name", "any")]),
                check,
            )
            .await?;
            show_editor(&user, status, None, form).await
        }
    }
}

pub async fn update(user: User, Path(id): Path<UserId>, Typed(mut form): Typed) -> Reply {
    let edited = users::get(user.node(), &user.actor, id).await?;
    let saved = async {
        let seen = match form.value("seen") {
            "" => edited.rights.clone(),
            seen => serde_json::from_str(seen)
                .map_err(|cause| Invalid::new("seen", texts::malformed(cause.to_string())))?,
        };
        check_for_clash(&user, &mut form, &seen, &edited.rights)?;
        let wanted = typed_rights(&user, &form).await?;
        users::set_rights(user.node(), &user.actor, id, Some(&seen), &wanted).await
    };
    match saved.await {
        // Who has given up being an administrator may not see the list.
        Ok(()) if user.actor.user_id() == Some(id) => Ok(user.redirect("/account")),
        Ok(()) => Ok(user.redirect("/users")),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_editor(&user, status, Some(edited), form).await
        }
    }
}

pub async fn reset_password(user: User, Path(id): Path<UserId>) -> Reply {
    let name = users::get(user.node(), &user.actor, id).await?.name;
    let password = users::reset_password(user.node(), &user.actor, id).await?;
    show_password(&user, &name, password)
}

pub async fn set_disabled<const DISABLED: bool>(user: User, Path(id): Path<UserId>) -> Reply {
    let node = user.node();
    users::set_disabled(&node.store, &user.actor, id, DISABLED, node.common_now()).await?;
    Ok(user.redirect(&format!("/users/{id}")))
}

pub async fn delete(user: User, Path(id): Path<UserId>) -> Reply {
    users::delete(user.node(), &user.actor, id).await?;
    Ok(user.redirect("/users"))
}

fn show_password(user: &User, name: &str, secret: String) -> Reply {
    let (title, advice) = (user.f.t.password_of(name), user.f.t.password_shown_once());
    show(SecretPage { f: &user.f, title, advice, secret, next_path: "/users" })
}

async fn show_editor(
    user: &User,
    status: StatusCode,
    edited: Option<crate::access::User>,
    form: Form,
) -> Reply {
    let groups = groups::list(user.node(), &user.actor).await?;
    let member = edited.as_ref().and_then(|edited| {
        let Membership { person, rights } = edited.membership.clone()?;
        Some(Member {
            issuer: person.issuer,
            groups: person.groups,
            is_administrator: rights.administrator,
            grants: shown_grants(&rights, &groups, user.f.t),
            has_lapsed: edited.has_lapsed(user.node().common_now()),
        })
    });
    let tokens = tokens::list(user.node(), &user.actor).await?;
    let editor = UserEditor {
        f: &user.f,
        is_disabled: edited.as_ref().is_some_and(|edited| edited.disabled),
        tokens: edited.as_ref().map_or(0, |edited| {
            tokens.iter().filter(|view| view.token.user_id == Some(edited.id)).count()
        }),
        user: edited.map(|edited| (edited.id, edited.name)),
        form,
        member,
        groups: grant_fields(&groups),
        roles: present::choices(Role::ALL, user.f.t),
    };
    show_as(status, editor)
}

pub fn grant_fields(groups: &[GroupView]) -> Vec<GrantFields> {
    let titles = present::group_choices(groups).into_iter().map(|choice| choice.label);
    let fields = groups.iter().zip(titles).map(|(view, title)| {
        let (role, scripts) = field_names(view.group.id);
        GrantFields { title, role, scripts }
    });
    fields.collect()
}

pub async fn typed_rights(user: &User, form: &Form) -> error::Result<Rights> {
    let mut grants = Vec::new();
    for view in groups::list(user.node(), &user.actor).await? {
        let (group_id, (role, scripts)) = (view.group.id, field_names(view.group.id));
        if let Some(role) = forms::word(form, &role)? {
            // The box is hidden for the other roles, and may still be ticked.
            let scripts = role == Role::Editor && form.holds(&scripts, "true");
            grants.push(Grant { group_id, role, scripts });
        }
    }
    Ok(Rights { administrator: form.holds("administrator", "true"), grants })
}

fn field_names(group: GroupId) -> (String, String) {
    (format!("role.{group}"), format!("scripts.{group}"))
}
