//! A run's page, and what its buttons do.

pub(super) mod ansi;
mod explain;
mod items;
mod log;
mod search;

use axum::extract::Path;
use axum::routing::{get, post};
use belfry_web::views::runs::{Attempt, LiveRun, Progress, RunPage, Step};
use belfry_web::widgets::Fact;
use belfry_web::{Form, Messages};

use self::explain::SHOWN_PARAMS_CHARS;
use super::forms::{self, Typed};
use super::problem::Reply;
use super::visit::{User, show};
use super::{Route, alarms, jobs, present};
use crate::alarms::incidents;
use crate::base::input::shorten;
use crate::base::time::{SECOND, timestamp};
use crate::base::{Millis, RunId};
use crate::error::Error;
use crate::flows;
use crate::jobs as job_service;
use crate::runs::run::{Run, State};
use crate::runs::{self, RunView, attempt, repairs};

/// For this long after a run has gone wrong, its page waits for its incident to appear.
const INCIDENT_DELAY: Millis = 10 * SECOND;
const SHOWN_ITEM_CHARS: usize = 60;

pub fn routes() -> Vec<Route> {
    vec![
        ("/runs/{id}", get(page)),
        ("/runs/{id}/kill", post(kill)),
        ("/runs/{id}/release", post(release)),
        ("/runs/{id}/again", post(again)),
        ("/runs/{id}/log", get(log::download)),
        ("/runs/{id}/log/more", get(log::more)),
        ("/runs/{id}/log/find", get(search::find)),
        ("/runs/{id}/log/from", get(search::read_on)),
        ("/runs/{id}/live", get(live)),
    ]
}

pub async fn page(user: User, Path(id): Path<RunId>, Typed(query): Typed) -> Reply {
    let view = runs::get_whole(user.node(), &user.actor, id).await?;
    let (run, pinned) = (&view.run, forms::number(&query, "attempt", user.f.t)?);
    let in_flight = run.attempts.iter().filter(|attempt| attempt.is_in_flight());
    // A late result may still correct `lost`.
    let may_change = !run.state.has_ended() || run.state == State::Lost;
    let went_wrong = run.state.is_failure()
        || run.state == State::Skipped && !run.had_nothing_to_do()
        || run.details.overran;
    let incident =
        if went_wrong { incidents::of_run(user.node(), &user.actor, run).await? } else { None };
    let is_fresh = run.finished_at() > Some(user.node().common_now() - INCIDENT_DELAY);
    let job_is_there =
        !job_service::get_many(user.node(), &user.actor, &[run.job_id]).await?.is_empty();
    let (attempts, items) = items::listed(&user, run, &query)?;
    let pools = crate::pools::holders_before(user.node(), &user.actor, &view).await?.into_iter();
    show(RunPage {
        items,
        offers_release: runs::offers_release(user.node(), &user.actor, run).await?,
        is_held: run.is_held(),
        pools: pools
            .map(|(pool, holders)| {
                (pool.name, pool.slots, super::pools::claimant_rows(&user, holders))
            })
            .collect(),
        f: &user.f,
        run: user.run_row(&view),
        may: user.may(run.group_id),
        has_ended: run.state.has_ended(),
        may_run_again: job_is_there
            && run.state.has_ended()
            && !run.is_stretch()
            && view.repaired_by.is_none(),
        is_repeat_in_doubt: run.attempts.is_empty() && run.details.parent_id.is_some(),
        backfill_path: backfill_path(run).filter(|_| job_is_there),
        repairs: run.details.repairs,
        is_being_killed: run.details.kill.is_some() && !run.state.has_ended(),
        may_still_run: run.may_still_run(),
        kill_hits_others: in_flight
            .flat_map(|attempt| &attempt.delivery)
            .any(|sent| !sent.is_native()),
        is_live: may_change || went_wrong && incident.is_none() && is_fresh,
        timeline: timeline(&user, &view),
        facts: facts(&user, &view),
        parent_id: run.details.parent_id,
        flow_id: flows::of_run(user.node(), run).await?,
        backfill_id: run.details.backfill_id,
        missed: run.details.missed.map(|missed| (missed.count, user.time(missed.last_due_at))),
        incident: incident.map(|incident| alarms::incidents::row(&user, &incident)),
        attempts: attempts
            .into_iter()
            .map(|attempt| shown_attempt(&user, &view, attempt))
            .collect(),
        pinned,
        comparison: explain::comparison(&user, &view).await?,
        log: log::shown(&user, run, &query)?,
    })
}

/// Its state and log, for another page to hold.
pub async fn live(user: User, Path(id): Path<RunId>) -> Reply {
    let view = runs::get(user.node(), &user.actor, id).await?;
    show(LiveRun {
        f: &user.f,
        run: user.run_row(&view),
        has_ended: view.run.state.has_ended(),
        log: log::shown(&user, &view.run, &Form::default())?,
    })
}

pub async fn kill(user: User, Path(id): Path<RunId>) -> Reply {
    runs::kill(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/runs/{id}")))
}

pub async fn release(user: User, Path(id): Path<RunId>) -> Reply {
    runs::release(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/runs/{id}")))
}

/// If the run was tied to an executor that has left, it asks for another.
pub async fn again(user: User, Path(id): Path<RunId>, Typed(mut form): Typed) -> Reply {
    let request = repairs::Request { executor: form.values.get("executor").cloned() };
    match repairs::again(user.node(), &user.actor, id, request, None).await {
        Ok((repair, _)) => Ok(user.redirect(&format!("/runs/{}", repair.run.id))),
        Err(error @ Error::Invalid(_)) => {
            let status = forms::refuse(&mut form, user.f.t, error)?;
            let job_id = runs::get(user.node(), &user.actor, id).await?.run.job_id;
            jobs::trigger_form(&user, job_id, Some(id), form, status).await
        }
        Err(error) => Err(error.into()),
    }
}

/// The form for the times of a record that stands for several.
fn backfill_path(run: &Run) -> Option<String> {
    let (first, last) = run.answers().filter(|_| run.is_stretch())?;
    let [from, to] = [first, last].map(|time| timestamp(time).to_string());
    let fields = [("from", &*from), ("to", &*to), ("concurrency", "1"), ("with_followers", "true")];
    Some(forms::with_query(&format!("/jobs/{}/backfill", run.job_id), fields))
}

fn timeline(user: &User, RunView { run, job, .. }: &RunView) -> Vec<Step> {
    let t = user.f.t;
    let mut previous: Option<Millis> = None;
    let step = |(label, at): (_, Option<Millis>)| {
        let after = at.zip(previous).map(|(at, previous)| t.duration(at - previous));
        previous = at.or(previous);
        Step { label, at: at.map(|at| user.job_time(job, at)), after }
    };
    [
        (t.due(), Some(run.due_at)),
        (t.sent(), run.first_sent_at()),
        (t.started(), run.started_at()),
        (t.ended(), run.finished_at()),
    ]
    .map(step)
    .into()
}

fn facts(user: &User, view: &RunView) -> Vec<Fact> {
    let (t, run, details) = (user.f.t, &view.run, &view.run.details);
    let is_shifted = run.scheduled_for != run.due_at;
    let done_shards = Some(details.done_shards.len()).filter(|&count| count > 0);
    present::facts([
        (
            t.scheduled_for(),
            is_shifted
                .then(|| user.time(run.scheduled_for))
                .map(|time| format!("{} {}", time.text, time.zone)),
        ),
        (t.started_by(), details.started_by.as_ref().map(|name| t.actor(name))),
        (t.duration_label(), user.duration(run.started_at(), run.finished_at())),
        (t.revision(), Some(run.revision.to_string())),
        (
            t.shards(),
            details.shards.filter(|_| details.items.is_none()).map(|shards| shards.to_string()),
        ),
        (
            t.items_done_before(),
            details
                .items
                .as_ref()
                .filter(|items| items.done_before > 0)
                .map(|items| items.done_before.to_string()),
        ),
        (t.released_by(), details.released_by.as_ref().map(|name| t.actor(name))),
        (t.let_through_by(), details.let_through_by.as_ref().map(|name| t.actor(name))),
        (t.shards_done_before(), done_shards.map(|count| count.to_string())),
        (t.chosen_executor(), details.executor.clone()),
        (t.retries_stopped(), details.retries_stopped.as_ref().map(|why| user.say(why))),
        (t.params(), Some(shorten(view.params(), SHOWN_PARAMS_CHARS))),
        (
            t.webhook_event(),
            details
                .event
                .as_ref()
                .filter(|_| !crate::jobs::placeholders::read_event(&view.job.spec.params))
                .map(|event| shorten(event, SHOWN_PARAMS_CHARS)),
        ),
    ])
}

fn shown_attempt(user: &User, view: &RunView, attempt: &attempt::Attempt) -> Attempt {
    let progress = attempt.progress.clone().filter(|_| attempt.state != State::Succeeded);
    Attempt {
        id: attempt.id,
        name: attempt_name(&view.run, attempt, user.f.t),
        state: present::badge(attempt.state, user.f.t),
        executor: attempt.executor().map(str::to_owned),
        placement: attempt.delivery.as_ref().map(|sent| explain::placement(view, sent, user.f.t)),
        started: attempt.started_at.map(|at| user.time(at)),
        duration: user.duration(attempt.started_at, attempt.finished_at),
        message: ansi::plain(&user.say(&attempt.message)),
        was_lost: attempt.lost_at.is_some() && attempt.state != State::Lost,
        progress: progress.map(|told| Progress {
            done: told.done,
            total: told.total,
            note: told.note,
        }),
    }
}

pub fn attempt_name(run: &Run, attempt: &attempt::Attempt, t: &Messages) -> String {
    match (&attempt.item, run.shards()) {
        (Some(item), _) => t.item_attempt(shorten(item, SHOWN_ITEM_CHARS), attempt.number),
        (None, 1) => t.attempt_number(attempt.number),
        _ => t.shard_attempt(attempt.shard, attempt.number),
    }
}
