//! API tokens: one's own or, for an administrator, everyone's.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::access::{SecretPage, TokenList, TokenRow};
use belfry_web::widgets::Choice;

use crate::access::scope::{ScopeSpec, TokenRole};
use crate::access::tokens::{self, TokenView};
use crate::base::time::DAY;
use crate::base::{Millis, input};
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};

const LIFETIME_DAYS: [u32; 4] = [7, 30, 90, 365];
const USUAL_LIFETIME_DAYS: u32 = 90;

pub async fn list(user: User) -> Reply {
    let mut form = Form::default();
    form.set("days", USUAL_LIFETIME_DAYS);
    show_list(&user, StatusCode::OK, form).await
}

pub async fn create(user: User, Typed(mut form): Typed) -> Reply {
    let (node, t, name) = (user.node(), user.f.t, input::trim(form.value("name")));
    let created = async {
        let days = forms::number(&form, "days", t)?;
        let (groups, jobs) = (forms::items(&form, "groups"), forms::lines(&form, "jobs"));
        let scope = ScopeSpec::of(
            forms::word(&form, "role")?,
            form.holds("scripts", "true"),
            &groups,
            &jobs,
        )?;
        tokens::create(&node.store, &user.actor, name, days, scope.as_ref(), node.common_now())
            .await
    };
    match created.await {
        Ok(secret) => show(SecretPage {
            f: &user.f,
            title: t.token_named(name),
            advice: t.token_shown_once(),
            secret,
            next_path: "/tokens",
        }),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_list(&user, status, form).await
        }
    }
}

pub async fn revoke(user: User, Path(id): Path<i64>) -> Reply {
    tokens::revoke(user.node(), &user.actor, id).await?;
    Ok(user.redirect("/tokens"))
}

async fn show_list(user: &User, status: StatusCode, form: Form) -> Reply {
    let (t, now) = (user.f.t, user.node().common_now());
    let row = |TokenView { token, owner, scope }| TokenRow {
        scope: scope.map(|scope| user.say(scope.describe())),
        id: token.id,
        name: token.name,
        owner,
        created: user.time(token.created_at),
        expires: token.expires_at.map(|at| user.time(at)),
        has_expired: token.expires_at.is_some_and(|at| at <= now),
        used: token.used_at.map(|at| user.time(at)),
    };
    let tokens = tokens::list(user.node(), &user.actor).await?.into_iter().map(row).collect();
    let limited = LIFETIME_DAYS.map(|days| Choice::new(days, t.duration(Millis::from(days) * DAY)));
    let lifetimes = limited.into_iter().chain([Choice::new("", t.token_never_expires())]).collect();
    let roles = [Choice::new("", t.token_own_rights())]
        .into_iter()
        .chain(present::choices(TokenRole::ALL, t))
        .collect();
    show_as(status, TokenList { f: &user.f, tokens, form, lifetimes, roles })
}
