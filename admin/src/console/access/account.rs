//! One's own rights and password.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::access::AccountPage;

use super::{session, shown_grants};
use crate::access::{accounts, passwords};
use crate::base::{Invalid, input};
use crate::console::forms::{self, Typed};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::executors::groups;
use crate::texts::Text;

pub async fn page(user: User, Typed(query): Typed) -> Reply {
    show_page(&user, StatusCode::OK, query).await
}

pub async fn change_password(
    user: User,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    Typed(mut form): Typed,
) -> Reply {
    let (current, new) = (form.value("current_password"), form.value("new_password"));
    let changed = if input::trim(new) == input::trim(form.value("repeated_password")) {
        accounts::change_password(user.node(), &user.actor, current, new, client.ip()).await
    } else {
        Err(Invalid::new("repeated_password", Text::plain(user.f.t.passwords_differ())).into())
    };
    match changed {
        Ok(secret) => Ok(session::begin(&user, &secret, "/account?changed=true")),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            let weak = passwords::clean("new_password", form.value("new_password")).err();
            if let Some(error) = weak.filter(|_| form.error_of("new_password").is_none()) {
                forms::refuse(&mut form, user.f.t, error)?;
            }
            show_page(&user, status, form).await
        }
    }
}

async fn show_page(user: &User, status: StatusCode, form: Form) -> Reply {
    let groups = groups::list(user.node(), &user.actor).await?;
    let grants = shown_grants(user.actor.rights(), &groups, user.f.t);
    show_as(
        status,
        AccountPage {
            f: &user.f,
            name: user.actor.name(),
            is_from_directory: accounts::is_from_directory(user.node(), &user.actor).await?,
            grants,
            form,
        },
    )
}
