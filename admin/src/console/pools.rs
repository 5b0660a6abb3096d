//! The pages of pools.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::routing::{get, post};
use belfry_web::Form;
use belfry_web::views::jobs::JobLink;
use belfry_web::views::pools::{ClaimantRow, PoolEditor, PoolList, PoolPage, PoolRow};

use super::forms::{self, Typed};
use super::problem::Reply;
use super::visit::{User, show, show_as};
use super::{Route, conflict, present};
use crate::base::{AttemptId, Invalid, RunId};
use crate::pools::pool::PoolSpec;
use crate::pools::{self, Claimant, PoolUse, PoolView};
use crate::{runs, texts};

pub fn routes() -> Vec<Route> {
    vec![
        ("/pools", get(list)),
        ("/pools/_new", get(blank).post(create)),
        ("/pools/{name}", get(page)),
        ("/pools/{name}/edit", get(open).post(update)),
        ("/pools/{name}/delete", post(delete)),
        ("/runs/{id}/free-slots/{attempt}", post(free)),
    ]
}

async fn list(user: User) -> Reply {
    let pools = pools::list(user.node(), &user.actor).await?.into_iter().map(row).collect();
    show(PoolList { f: &user.f, pools })
}

async fn page(user: User, Path(name): Path<String>) -> Reply {
    let PoolUse { pool, holders, waiters, jobs } =
        pools::get(user.node(), &user.actor, &name).await?;
    show(PoolPage {
        f: &user.f,
        pool: row(pool),
        holders: claimant_rows(&user, holders),
        waiters: claimant_rows(&user, waiters),
        jobs: jobs.into_iter().map(|(id, path)| JobLink { id, path }).collect(),
    })
}

async fn blank(user: User) -> Reply {
    user.actor.require_administrator()?;
    let form = write(&PoolSpec { slots: 1, ..PoolSpec::default() });
    show(PoolEditor { f: &user.f, name: None, form })
}

async fn open(user: User, Path(name): Path<String>) -> Reply {
    user.actor.require_administrator()?;
    let PoolView { spec, version, .. } = pools::get(user.node(), &user.actor, &name).await?.pool;
    show(PoolEditor {
        f: &user.f,
        form: conflict::opened(write(&spec), &version),
        name: Some(spec.name),
    })
}

async fn create(user: User, Typed(form): Typed) -> Reply {
    user.actor.require_administrator()?;
    submit(&user, None, form).await
}

async fn update(user: User, Path(name): Path<String>, Typed(mut form): Typed) -> Reply {
    user.actor.require_administrator()?;
    let PoolView { spec, version, .. } = pools::get(user.node(), &user.actor, &name).await?.pool;
    if conflict::arose(&mut form, write(&spec), &version, user.f.t) {
        return show_as(
            StatusCode::CONFLICT,
            PoolEditor { f: &user.f, name: Some(spec.name), form },
        );
    }
    submit(&user.expecting(version), Some(spec.name), form).await
}

async fn delete(user: User, Path(name): Path<String>) -> Reply {
    pools::delete(user.node(), &user.actor, &name).await?;
    Ok(user.redirect("/pools"))
}

async fn free(user: User, Path((id, attempt)): Path<(RunId, AttemptId)>) -> Reply {
    pools::lost::free(user.node(), &user.actor, id, Some(attempt)).await?;
    let run = runs::get(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&run.job.spec.pools.first().map_or("/pools".into(), |name| path(name))))
}

fn path(name: &str) -> String {
    format!("/pools/{}", String::from_iter(url::form_urlencoded::byte_serialize(name.as_bytes())))
}

async fn submit(user: &User, name: Option<String>, mut form: Form) -> Reply {
    let saved = async {
        let slots = forms::number(&form, "slots", user.f.t)?
            .ok_or_else(|| Invalid::new("slots", texts::required()))?;
        let groups = forms::text(&form, "groups").map(|_| forms::items(&form, "groups"));
        let spec = PoolSpec { name: form.value("name").to_owned(), slots, groups };
        match &name {
            Some(name) => pools::update(user.node(), &user.actor, name, spec).await,
            None => pools::create(user.node(), &user.actor, spec).await,
        }
    };
    match saved.await {
        Ok(saved) => Ok(user.redirect(&path(&saved.pool.spec.name))),
        Err(error) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            show_as(status, PoolEditor { f: &user.f, name, form })
        }
    }
}

/// A pool that no group may use has a lone comma, which reads back as that.
fn write(spec: &PoolSpec) -> Form {
    let listed =
        |groups: &Vec<String>| if groups.is_empty() { ",".into() } else { groups.join(", ") };
    let mut form = Form::default();
    form.set("slots", spec.slots);
    form.set("groups", spec.groups.as_ref().map(listed).unwrap_or_default());
    form
}

fn row(PoolView { spec, held, waiting, lost, .. }: PoolView) -> PoolRow {
    PoolRow {
        name: spec.name,
        slots: spec.slots as usize,
        groups: spec.groups.map(|apps| apps.join(", ")),
        held,
        lost,
        waiting,
    }
}

pub fn claimant_rows(user: &User, claimants: Vec<Claimant>) -> Vec<ClaimantRow> {
    let row = |Claimant { attempt_id, priority, run, is_lost, lost_until }| {
        let attempts = || run.iter().flat_map(|view| &view.run.attempts);
        let attempt = attempts().find(|attempt| attempt.id == attempt_id);
        ClaimantRow {
            attempt_id,
            item: attempt.and_then(|attempt| attempt.item.clone()),
            state: attempt.map(|attempt| present::badge(attempt.state, user.f.t)),
            run: run.as_ref().map(|view| user.run_row(view)),
            priority,
            is_lost,
            executor: attempt.and_then(|attempt| attempt.executor()).unwrap_or_default().to_owned(),
            lost_until: lost_until.map(|at| user.time(at)),
            may_free: attempt.is_some_and(|attempt| attempt.is_unaccounted_for())
                && run.as_ref().is_some_and(|view| user.may(view.run.group_id).operate),
        }
    };
    claimants.into_iter().map(row).collect()
}
