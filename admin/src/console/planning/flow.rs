//! A flow's page.

use std::collections::HashMap;

use axum::extract::Path;
use belfry_web::views::flows::{FlowJob, FlowPage};
use belfry_web::views::jobs::JobLink;
use belfry_web::widgets::Badge;

use crate::base::RunId;
use crate::console::present::{Label, outcome_badge};
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::flows;

pub async fn page(user: User, Path(id): Path<RunId>) -> Reply {
    let (t, view) = (user.f.t, flows::get(user.node(), &user.actor, id).await?);
    let whens: HashMap<_, _> =
        view.links.iter().filter_map(|link| Some((link.child, link.when?))).collect();
    let job = |flows::FlowJob { id, path, depth, state, run, run_ids }| FlowJob {
        job: JobLink { id, path },
        depth,
        state: state.map_or(Badge { word: "pending", label: t.flow_pending() }, |state| {
            outcome_badge(state, t)
        }),
        when: whens.get(&id).map(|when| when.label(t)),
        run_id: run.as_ref().map(|run| run.id),
        run_ids,
        duration: run.as_ref().and_then(|run| user.duration(run.started_at(), run.finished_at())),
        reason: user.say(run.and_then(|run| run.reason).unwrap_or_default()),
    };
    show(FlowPage {
        f: &user.f,
        id,
        state: outcome_badge(view.state, t),
        due: user.time(view.timing.due_at),
        may_resume: view.may_resume,
        to_redo: view.to_redo,
        jobs: view.jobs.into_iter().map(job).collect(),
        links: view.links.iter().map(|link| (link.parent, link.child)).collect(),
    })
}

pub async fn resume(user: User, Path(id): Path<RunId>) -> Reply {
    flows::resume(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/flows/{id}")))
}
