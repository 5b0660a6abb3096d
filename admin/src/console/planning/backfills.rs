//! Choosing a backfill's range, and following it.

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::planning::{BackfillForm, BackfillPage, BackfillPlan, BackfillRow, SlotRow};
use belfry_web::widgets::{Badge, Time};

use crate::backfills::backfill::Phase;
use crate::backfills::due_time::{DueTime, Outcome};
use crate::backfills::{self, BackfillView, Request, due_times};
use crate::base::moment::Moment;
use crate::base::{BackfillId, Invalid, JobId, Millis};
use crate::console::PAGE_SIZE;
use crate::console::forms::{self, Typed};
use crate::console::present::{self, job_link, outcome_badge};
use crate::console::problem::Reply;
use crate::console::visit::{User, show, show_as};
use crate::error;
use crate::jobs;
use crate::jobs::job::Job;

const FIELDS: [&str; 7] = [
    "from",
    "to",
    "concurrency",
    "with_followers",
    "repeat_succeeded",
    "run_forgotten",
    "present_schedule",
];
const EARLIER: usize = 10;

pub async fn plan(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    if form.values.is_empty() {
        form.set("concurrency", 1);
        form.set("with_followers", true);
        return show_form(&user, id, StatusCode::OK, form, None).await;
    }
    match shown_plan(&user, id, &form).await {
        Ok(plan) => show_form(&user, id, StatusCode::OK, form, Some(plan)).await,
        Err(error) => {
            // A stand-in for one end of the range must not fault the other.
            let (mut sound, user) = (Form::default(), &user);
            let now = user.time(user.node().now()).rfc3339;
            sound.set(
                "from",
                Some(form.value("to")).filter(|to| to.parse::<Moment>().is_ok()).unwrap_or(&now),
            );
            sound.set(
                "to",
                Some(form.value("from"))
                    .filter(|from| from.parse::<Moment>().is_ok())
                    .unwrap_or(&now),
            );
            let check = |form| async move { shown_plan(user, id, &form).await.map(drop) };
            let status = forms::refuse_all(&mut form, user.f.t, error, &sound, check).await?;
            show_form(user, id, status, form, None).await
        }
    }
}

pub async fn start(user: User, Path(id): Path<JobId>, Typed(mut form): Typed) -> Reply {
    let started =
        async { backfills::start(user.node(), &user.actor, id, &request(&user, &form)?).await };
    match started.await {
        Ok(view) => Ok(user.redirect(&format!("/backfills/{}", view.backfill.id))),
        Err(error) => {
            show_form(&user, id, forms::refuse(&mut form, user.f.t, error)?, form, None).await
        }
    }
}

pub async fn page(user: User, Path(id): Path<BackfillId>, Typed(form): Typed) -> Reply {
    let (node, actor, t) = (user.node(), &user.actor, user.f.t);
    let view = backfills::get(node, actor, id).await?;
    let slots =
        backfills::slots(node, actor, id, forms::number(&form, "after", t)?, PAGE_SIZE).await?;
    let backfill = &view.backfill;
    show(BackfillPage {
        f: &user.f,
        job: job_link(&view.job),
        backfill: row(&user, &view),
        not_started: backfill.total - backfill.started,
        is_live: backfill.finished_at.is_none(),
        may_cancel: backfill.phase() == Phase::Running && user.may(backfill.group_id).operate,
        facts: present::facts([
            (t.reason(), backfill.cancelled.as_ref().map(|reason| user.say(reason))),
            (t.succeeded(), Some(view.succeeded.to_string())),
            (
                t.verdict_forgotten(),
                Some(view.forgotten.to_string()).filter(|_| view.forgotten > 0),
            ),
            (t.running(), Some(view.running.to_string())),
            (t.backfill_not_started(), Some((backfill.total - backfill.started).to_string())),
            (t.backfill_concurrency(), Some(backfill.concurrency.to_string())),
            (t.started_by(), Some(t.actor(&backfill.started_by))),
        ]),
        pager: forms::pager(&format!("/backfills/{id}"), &form, &[], "after", slots.next),
        slots: slots
            .items
            .into_iter()
            .map(|slot| slot_row(&user, &view.job, (slot, false)))
            .collect(),
    })
}

pub async fn cancel(user: User, Path(id): Path<BackfillId>) -> Reply {
    backfills::cancel(user.node(), &user.actor, id).await?;
    Ok(user.redirect(&format!("/backfills/{id}")))
}

fn request(user: &User, form: &Form) -> Result<Request, Invalid> {
    Ok(Request {
        from: form.value("from").to_owned(),
        to: form.value("to").to_owned(),
        concurrency: forms::number(form, "concurrency", user.f.t)?.unwrap_or(1),
        with_followers: form.holds("with_followers", "true"),
        repeat_succeeded: form.holds("repeat_succeeded", "true"),
        run_forgotten: form.holds("run_forgotten", "true"),
        present_schedule: form.holds("present_schedule", "true"),
    })
}

async fn shown_plan(user: &User, id: JobId, form: &Form) -> error::Result<BackfillPlan> {
    let t = user.f.t;
    let plan = due_times::plan(user.node(), &user.actor, id, &request(user, form)?).await?;
    let to_run = plan.slots.iter().filter(|slot| slot.1).count();
    let mut notes = vec![t.backfill_tally(plan.slots.len(), to_run)];
    notes.extend(
        (plan.skipped_by_calendar > 0).then(|| t.backfill_closed(plan.skipped_by_calendar)),
    );
    let is_left_out =
        |slot: &&(DueTime, bool)| slot.0.outcome == Some(Outcome::Forgotten) && !slot.1;
    let forgotten = plan.slots.iter().filter(is_left_out).count();
    notes.extend((forgotten > 0).then(|| t.backfill_forgotten(forgotten)));
    let after: Option<Millis> = forms::number(form, "after", t)?;
    let rest = &plan.slots
        [plan.slots.partition_point(|slot| Some(slot.0.timing.scheduled_for) <= after)..];
    let next = (rest.len() > PAGE_SIZE).then(|| rest[PAGE_SIZE - 1].0.timing.scheduled_for);
    Ok(BackfillPlan {
        notes,
        slots: rest.iter().take(PAGE_SIZE).map(|&slot| slot_row(user, &plan.job, slot)).collect(),
        pager: forms::pager(&format!("/jobs/{id}/backfill"), form, &FIELDS, "after", next),
        to_run,
    })
}

async fn show_form(
    user: &User,
    id: JobId,
    status: StatusCode,
    form: Form,
    plan: Option<BackfillPlan>,
) -> Reply {
    let job = jobs::get(user.node(), &user.actor, id).await?.job;
    let earlier = backfills::list(user.node(), &user.actor, id, None, EARLIER).await?.items;
    let earlier = earlier.iter().map(|view| row(user, view)).collect();
    let may_operate = user.may(job.group_id).operate;
    show_as(
        status,
        BackfillForm { f: &user.f, job: job_link(&job), form, may_operate, plan, earlier },
    )
}

fn row(
    user: &User,
    BackfillView { backfill, job, running, failed, .. }: &BackfillView,
) -> BackfillRow {
    let t = user.f.t;
    let (word, label) = match backfill.phase() {
        Phase::Running => ("running", t.running()),
        Phase::Finished => (if *failed > 0 { "bad" } else { "succeeded" }, t.backfill_finished()),
        Phase::Cancelled => ("warn", t.backfill_cancelled()),
    };
    BackfillRow {
        id: backfill.id,
        state: Badge { word, label },
        from: time(user, job, backfill.from),
        to: time(user, job, backfill.to),
        total: backfill.total,
        ended: backfill.started.saturating_sub(usize::try_from(*running).unwrap_or(0)),
        failed: *failed,
    }
}

fn slot_row(user: &User, job: &Job, (slot, will_run): (DueTime, bool)) -> SlotRow {
    let none = Badge { word: "", label: user.f.t.backfill_no_run() };
    SlotRow {
        due: time(user, job, slot.timing.scheduled_for),
        moved_to: slot.timing.is_moved().then(|| time(user, job, slot.timing.due_at)),
        run_id: slot.run_id,
        state: slot.outcome.map_or(none, |outcome| outcome_badge(outcome, user.f.t)),
        will_run,
    }
}

/// In the zone in which the range was typed.
fn time(user: &User, job: &Job, at: Millis) -> Time {
    job.zone().map_or_else(|| user.time(at), |zone| user.time_in(at, zone))
}
