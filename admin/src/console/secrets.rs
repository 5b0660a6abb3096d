//! A group's secrets.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::{get, post};
use belfry_web::Form;
use belfry_web::views::groups::{SecretList, SecretRow};

use super::Route;
use super::forms::{self, Typed};
use super::groups::path_of;
use super::problem::Reply;
use super::visit::{User, show_as};
use crate::base::input::quote;
use crate::base::version::Version;
use crate::base::{Invalid, Secret};
use crate::error::Error;
use crate::executors::groups;
use crate::secrets::{self, SecretView};
use crate::texts;

/// The form's name for the API's `value`. No page ever holds what was typed there.
pub const VALUE_FIELD: &str = "secret_value";

pub fn routes() -> Vec<Route> {
    vec![
        ("/groups/{app}/secrets", get(list).post(set)),
        ("/groups/{app}/secrets/{name}/delete", post(delete)),
    ]
}

/// With `name` in the query, the form is ready to replace that one.
async fn list(user: User, Path(app): Path<String>, Typed(form): Typed) -> Reply {
    show_list(&user, &app, StatusCode::OK, form).await
}

async fn set(user: User, Path(app): Path<String>, Typed(mut form): Typed) -> Reply {
    let value = Secret(form.values.remove(VALUE_FIELD).unwrap_or_default());
    let seen = forms::text(&form, "version").unwrap_or_else(|| None.version());
    let (user, name) = (user.expecting(seen), form.value("name"));
    let refusal = match secrets::set(user.node(), &user.actor, &app, name, &value).await {
        Ok(saved) => {
            return Ok(user.redirect(&format!(
                "{}/secrets?saved={}",
                path_of(&app),
                saved.entry.id
            )));
        }
        Err(Error::Stale) => {
            Error::Conflict(Invalid::new("name", texts::secret_exists(quote(name))))
        }
        Err(error) => error,
    };
    let status = forms::refuse(&mut form, user.f.t, refusal)?;
    for error in form.errors.iter_mut().filter(|error| error.field == "value") {
        error.field = VALUE_FIELD.into();
    }
    show_list(&user, &app, status, form).await
}

async fn delete(user: User, Path((app, name)): Path<(String, String)>) -> Reply {
    secrets::delete(user.node(), &user.actor, &app, &name).await?;
    Ok(user.redirect(&format!("{}/secrets", path_of(&app))))
}

async fn show_list(user: &User, app: &str, status: StatusCode, mut form: Form) -> Reply {
    let group = groups::get(user.node(), &user.actor, app).await?.group;
    let all = secrets::list(user.node(), &user.actor, app).await?;
    let replaced =
        all.iter().map(|view| &view.entry).find(|entry| entry.is_named(form.value("name")));
    form.set("version", replaced.version());
    let is_replacing = replaced.is_some();
    let saved = all.iter().find(|view| form.holds("saved", &view.entry.id.to_string()));
    let saved = saved.map(|view| view.entry.name.clone());
    let row = |SecretView { entry, is_readable, jobs }| SecretRow {
        is_readable,
        id: entry.id,
        set_by: user.f.t.actor(&entry.set_by),
        set: user.time(entry.set_at),
        name: entry.name,
        jobs: jobs.iter().map(|job| (job.id, job.spec.name.clone())).collect(),
    };
    let page = SecretList {
        f: &user.f,
        may_change: user.may(group.id).script,
        app: group.app,
        secrets: all.into_iter().map(row).collect(),
        obstacle: secrets::obstacle(user.node()).await?.map(|cause| user.say(cause)),
        missing: secrets::missing(user.node(), &user.actor, app).await?,
        saved,
        is_replacing,
        form,
    };
    show_as(status, page)
}
