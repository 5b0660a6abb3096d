//! One action on many jobs. Each job succeeds or is refused on its own, and the answer says which.

use std::collections::BTreeMap;
use std::future::ready;

use axum::http::StatusCode;
use belfry_web::views::jobs::{BulkOutcome, BulkQuestion, BulkReport, JobLink};
use belfry_web::{Form, Messages};
use url::form_urlencoded;

use super::actions::executor_choices;
use super::bulk_edit::Edit;
use super::list;
use crate::access::rights::Need;
use crate::base::{Invalid, JobId};
use crate::console::forms::{self, Typed};
use crate::console::present;
use crate::console::problem::{Reply, status_of};
use crate::console::visit::{User, show_as};
use crate::error::{self, Error};
use crate::jobs::job::Job;
use crate::jobs::{self, JobView};
use crate::runs::{self, Overrides};
use crate::texts::{self, Text};

const MAX_JOBS: usize = 10_000;
const USUAL_SPREAD_SECONDS: u32 = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Run,
    Pause,
    Resume,
    Edit,
    Clone,
    Delete,
}

impl Action {
    fn label(self, t: &Messages) -> &'static str {
        match self {
            Self::Run => t.run_now(),
            Self::Pause => t.pause(),
            Self::Resume => t.resume(),
            Self::Edit => t.edit(),
            Self::Clone => t.job_clone(),
            Self::Delete => t.delete(),
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Edit => "edit",
            Self::Clone => "clone",
            Self::Delete => "delete",
        }
    }

    fn need(self) -> Need {
        match self {
            Self::Run | Self::Pause | Self::Resume => Need::Operate,
            Self::Edit | Self::Clone | Self::Delete => Need::Edit,
        }
    }
}

/// What was done, and the path of what it made.
type Done = (String, Option<String>);

/// Opens the edit with a spread filled in, for the ids in `jobs`.
pub async fn spread(user: User, Typed(mut form): Typed) -> Reply {
    for id in forms::items(&form, "jobs") {
        form.set(&format!("job.{id}"), "on");
    }
    form.set("spread_seconds", USUAL_SPREAD_SECONDS);
    act(Action::Edit, user, Typed(form)).await
}

/// The jobs are the fields named `job.ID` or, with `all`, those that the list matches. It asks first
/// if they are not all in sight, or if the action cannot be undone.
pub async fn act(action: Action, user: User, Typed(mut form): Typed) -> Reply {
    let t = user.f.t;
    let (mut allowed, mut names, mut results) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    let ids = chosen(&user, &form).await?;
    let views = jobs::get_many(user.node(), &user.actor, &ids).await?;
    let mut views = BTreeMap::from_iter(views.into_iter().map(|view| (view.job.id, view)));
    for id in ids {
        let found = views.remove(&id).ok_or_else(|| jobs::not_found(id)).and_then(|view| {
            names.insert(id, view.spec.path());
            user.actor.require_on(action.need(), &view.job).map(|()| view)
        });
        match found {
            Ok(view) => allowed.push(view),
            Err(error) => drop(results.insert(id, Err(error))),
        }
    }
    let link =
        |id| JobLink { id, path: names.get(&id).cloned().unwrap_or_else(|| t.job_number(id)) };
    let is_weighty = matches!(action, Action::Run | Action::Edit | Action::Delete);
    let mut must_ask = form.holds("all", "true") || is_weighty && !form.holds("confirmed", "true");
    if let Some(invalid) = Edit::read(&form, t).err().filter(|_| action == Action::Edit) {
        let check = |form| ready(Edit::read(&form, t).map(drop).map_err(Error::from));
        forms::refuse_all(&mut form, user.f.t, invalid.into(), &Form::default(), check).await?;
        must_ask = true;
    }
    if must_ask && !allowed.is_empty() {
        let left_out =
            results.iter().map(|(&id, result)| outcome(&user, link(id), result, false)).collect();
        return ask(action, &user, form, &allowed, left_out).await;
    }
    let mut pending: Vec<_> = allowed.iter().map(|view| view.job.id).collect();
    loop {
        for &id in &pending {
            results.insert(id, apply(action, &user, id, &form).await);
        }
        // A child can be deleted once its parent has been.
        let tried = pending.len();
        pending.retain(|id| matches!(results.get(id), Some(Err(Error::Conflict(_)))));
        if action != Action::Delete || pending.len() == tried {
            break;
        }
    }
    let done = results.values().filter(|result| result.is_ok()).count();
    let refusal = results.values().find_map(|result| result.as_ref().err()).filter(|_| done == 0);
    let row = |(&id, result): (&JobId, &error::Result<Done>)| {
        let is_gone = action == Action::Delete && result.is_ok() || !names.contains_key(&id);
        outcome(&user, link(id), result, !is_gone)
    };
    let report = BulkReport {
        f: &user.f,
        action: action.label(t),
        done,
        outcomes: results.iter().map(row).collect(),
        back: way_back(&user, &form),
    };
    show_as(refusal.map_or(StatusCode::OK, status_of), report)
}

async fn chosen(user: &User, form: &Form) -> error::Result<Vec<JobId>> {
    let t = user.f.t;
    let ids = form.values.keys().filter_map(|field| field.strip_prefix("job."));
    let ids: Result<Vec<JobId>, _> = ids.map(str::parse).collect();
    let mut ids = ids.map_err(|_| Invalid::new("job", texts::not_a_number()))?;
    if form.holds("all", "true") {
        let back = way_back(user, form);
        let filters = form_urlencoded::parse(back.split_once('?').unwrap_or_default().1.as_bytes());
        let query = list::query(&Form::new(filters.into_owned().collect()))?;
        ids = jobs::ids(user.node(), &user.actor, query, MAX_JOBS + 1).await?;
    }
    ids.sort_unstable();
    ids.dedup();
    if !(1..=MAX_JOBS).contains(&ids.len()) {
        return Err(Invalid::new("job", Text::plain(t.bulk_choose(MAX_JOBS))).into());
    }
    Ok(ids)
}

async fn ask(
    action: Action,
    user: &User,
    form: Form,
    jobs: &[JobView],
    left_out: Vec<BulkOutcome>,
) -> Reply {
    let executors = match jobs {
        [first, rest @ ..]
            if action == Action::Run
                && rest.iter().all(|view| view.job.group_id == first.job.group_id) =>
        {
            executor_choices(user, &first.spec.group).await?
        }
        _ => Vec::new(),
    };
    let status =
        if form.errors.is_empty() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
    show_as(
        status,
        BulkQuestion {
            f: &user.f,
            verb: action.verb(),
            action: action.label(user.f.t),
            jobs: jobs.iter().map(|view| present::job_link(&view.job)).collect(),
            left_out,
            executors,
            back: way_back(user, &form),
            form,
        },
    )
}

async fn apply(action: Action, user: &User, id: JobId, form: &Form) -> error::Result<Done> {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    Ok(match action {
        Action::Run => {
            let params = forms::text(form, "params").map(|_| form.value("params").to_owned());
            let overrides =
                Overrides { params, executor: forms::text(form, "executor"), items: None };
            let run = runs::trigger(node, actor, id, overrides).await?.run.id;
            (t.run_number(run), Some(format!("/runs/{run}")))
        }
        Action::Pause | Action::Resume => {
            let is_enabled = action == Action::Resume;
            jobs::set_enabled(node, actor, id, is_enabled).await?;
            (if is_enabled { t.active() } else { t.paused() }.to_owned(), None)
        }
        Action::Edit => {
            let (edit, mut before) = (Edit::read(form, t)?, 0);
            let change = |old: &Job, spec| {
                before = old.revision;
                Ok(edit.apply(spec))
            };
            let revision = jobs::amend(node, actor, id, change).await?.job.revision;
            match revision == before {
                true => (t.bulk_unchanged().to_owned(), None),
                false => {
                    (t.bulk_edited().to_owned(), Some(format!("/jobs/{id}/revisions/{revision}")))
                }
            }
        }
        Action::Clone => {
            let copy = jobs::copy(node, actor, id).await?;
            (t.bulk_copied(&copy.spec.name), Some(format!("/jobs/{}", copy.job.id)))
        }
        Action::Delete => {
            jobs::delete(node, actor, id).await?;
            (t.bulk_deleted().to_owned(), None)
        }
    })
}

fn outcome(
    user: &User,
    job: JobLink,
    result: &error::Result<Done>,
    is_linked: bool,
) -> BulkOutcome {
    let (text, path) = match result {
        Ok(done) => done.clone(),
        Err(error) => (user.say(crate::console::problem::shown(error)), None),
    };
    BulkOutcome { job, is_linked, is_done: result.is_ok(), text, path }
}

/// The list that the jobs were chosen from, with its filters.
fn way_back(user: &User, form: &Form) -> String {
    let list =
        [form.value("next"), &user.f.here].into_iter().find(|path| path.starts_with("/jobs?"));
    list.unwrap_or("/jobs").to_owned()
}
