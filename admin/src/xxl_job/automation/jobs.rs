//! The routes that act on jobs.

use std::iter::successors;

use serde_json::json;

use super::params::{self, JOB_NAME};
use super::reply::Answer;
use super::{Call, groups, job_form, rows};
use crate::base::input::quote;
use crate::base::time::timestamp;
use crate::base::window::Window;
use crate::base::{Invalid, JobId};
use crate::calendars;
use crate::error::{Error, Result};
use crate::executors::routing::Routing;
use crate::jobs::job::{JobSpec, Task, limits};
use crate::jobs::{self, JobParts, numbered, revisions};
use crate::runs::{self, Overrides};
use crate::schedules::agenda::Agenda;
use crate::xxl_job::spelling;

const TIMES_SHOWN: usize = 5;

pub async fn list(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let parts = JobParts {
        name: params.text(params.name_among(JOB_NAME)).to_owned(),
        owner: params.text("author").to_owned(),
        handler: params.text("executorHandler").to_owned(),
        is_scheduled: match params.number("triggerStatus")? {
            None | Some(..0) => None,
            Some(status @ (0 | 1)) => Some(status == 1),
            Some(_) => {
                return Err(Invalid::untranslated("triggerStatus", "must be -1, 0 or 1").into());
            }
        },
    };
    let (group, window) = (params.narrowing_id("jobGroup")?, params.window()?);
    let page = numbered::list(node, actor, group, parts, window).await?;
    Ok(Answer::page(&call, window, page, rows::job))
}

pub async fn of_group(call: Call) -> Result<Answer> {
    let group = Some(call.params.required_number("jobGroup")?);
    let page =
        numbered::list(&call.node, &call.actor, group, JobParts::default(), Window::ALL).await?;
    Ok(Answer::Payload(page.items.iter().rev().map(|job| rows::job(job, call.family)).collect()))
}

pub async fn add(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let group = groups::find(&call, "jobGroup", params.required_number("jobGroup")?).await?;
    let spec = job_form::new_job(params, group.app)?;
    let spec = JobSpec { children: children(&call).await?, ..spec };
    let view = jobs::create_namesake(node, actor, spec, params.text("glueRemark")).await?;
    Ok(Answer::Payload(view.job.id.to_string().into()))
}

pub async fn update(call: Call) -> Result<Answer> {
    amend(&call, Some(children(&call).await?)).await
}

/// 3.5's job API has no word for children.
pub async fn update_but_children(call: Call) -> Result<Answer> {
    amend(&call, None).await
}

async fn amend(call: &Call, children: Option<Vec<String>>) -> Result<Answer> {
    let Call { node, actor, params, .. } = call;
    let app = match params.narrowing_id("jobGroup")? {
        Some(id) => Some(groups::find(call, "jobGroup", id).await?.app),
        None => None,
    };
    let calendars = calendars::all(node).await?;
    jobs::amend(node, actor, params.target()?, |old, spec| {
        let mut spec = job_form::changed(params, spec)?;
        spec.group = app.unwrap_or(spec.group);
        spec.children = children.unwrap_or(spec.children);
        let spec = spec.cleaned(&node.settings.default_zone)?;
        // A job with no next time reads as stopped, so a new schedule must not start it.
        let would_start = spec.schedule.is_some()
            && spec.schedule != old.spec.schedule
            && old.first_due_after(node.now(), &calendars).is_none();
        Ok(JobSpec { enabled: spec.enabled && !would_start, ..spec })
    })
    .await?;
    Ok(Answer::DONE)
}

/// As `group/name`.
async fn children(call: &Call) -> Result<Vec<String>> {
    const FIELD: &str = "childJobId";
    let mut paths = Vec::new();
    for item in spelling::items(call.params.text(FIELD)) {
        if paths.len() == limits::CHILDREN {
            let cause = format!("has more than {} entries", limits::CHILDREN);
            return Err(Invalid::untranslated(FIELD, cause).into());
        }
        match jobs::get(&call.node, &call.actor, params::number(FIELD, item)?).await {
            Err(Error::NotFound(cause)) => return Err(Invalid::new(FIELD, cause).into()),
            child => paths.push(child?.spec.path()),
        }
    }
    Ok(paths)
}

pub async fn remove(call: Call) -> Result<Answer> {
    jobs::ensure_deleted(&call.node, &call.actor, call.params.target()?).await?;
    Ok(Answer::DONE)
}

pub async fn start(call: Call) -> Result<Answer> {
    let (node, id) = (&call.node, call.params.target()?);
    let (job, calendars) =
        (jobs::get(node, &call.actor, id).await?.job, calendars::all(node).await?);
    let obstacle = match job.try_agenda(&calendars) {
        None => Some("has no schedule; trigger it instead"),
        Some(Ok(times)) if times.first_after(node.now()).is_none() => {
            Some("has no further due time")
        }
        Some(_) => None,
    };
    if let Some(obstacle) = obstacle {
        return Err(Error::Conflict(Invalid::untranslated("id", format!("job {id} {obstacle}"))));
    }
    jobs::set_enabled(node, &call.actor, id, true).await?;
    Ok(Answer::DONE)
}

pub async fn stop(call: Call) -> Result<Answer> {
    jobs::set_enabled(&call.node, &call.actor, call.params.target()?, false).await?;
    Ok(Answer::DONE)
}

pub async fn trigger(call: Call) -> Result<Answer> {
    let id = call.params.target()?;
    let overrides = Overrides {
        items: None,
        // Missing means empty in XXL-JOB, and not the job's own.
        params: Some(call.params.text("executorParam").to_owned()),
        executor: chosen_executor(&call, id).await?,
    };
    runs::trigger(&call.node, &call.actor, id, overrides).await?;
    Ok(Answer::DONE)
}

/// A run goes to one named executor or is routed over all, so of some the first is taken.
async fn chosen_executor(call: &Call, id: JobId) -> Result<Option<String>> {
    const FIELD: &str = "addressList";
    let listed: Vec<_> = spelling::items(call.params.text(FIELD)).collect();
    if listed.len() < 2 {
        return Ok(listed.first().map(|&address| address.to_owned()));
    }
    let job = jobs::get(&call.node, &call.actor, id).await?.job;
    let group = groups::find(call, "jobGroup", job.group_id).await?;
    let same = |a: &str, b: &str| a.trim_end_matches('/') == b.trim_end_matches('/');
    let is_member = |address: &str| group.executors.iter().any(|e| same(&e.address, address));
    if let Some(stranger) = listed.iter().find(|address| !is_member(address)) {
        let cause = format!("{} is not an executor of group {}", quote(stranger), group.app);
        return Err(Invalid::untranslated(FIELD, cause).into());
    }
    if group.in_rotation().all(|e| listed.iter().any(|address| same(&e.address, address))) {
        return Ok(None);
    }
    if job.spec.routing == Routing::Broadcast {
        return Err(
            Invalid::untranslated(FIELD, "a broadcast goes to one executor or to all").into()
        );
    }
    Ok(Some(listed[0].to_owned()))
}

pub async fn next_times(call: Call) -> Result<Answer> {
    let zone = &call.node.settings.default_zone;
    let Some(schedule) = job_form::schedule(&call.params, "")? else {
        return Ok(Answer::Payload(json!([])));
    };
    let timetable = schedule.cleaned(zone)?.timetable()?;
    let agenda = Agenda::from(&timetable);
    let times = successors(agenda.first_after(call.node.now()), |&due| agenda.following(due));
    let written = |at| zone.to_datetime(timestamp(at)).strftime("%Y-%m-%d %H:%M:%S").to_string();
    Ok(Answer::Payload(times.take(TIMES_SHOWN).map(written).collect()))
}

pub async fn save_script(call: Call) -> Result<Answer> {
    let Call { node, actor, params, .. } = &call;
    let job = jobs::get(node, actor, params.target()?).await?.job;
    let Task::Script { language, .. } = job.spec.task else {
        return Err(Invalid::untranslated(
            "id",
            format!("job {} runs a handler, not a script", job.id),
        )
        .into());
    };
    let script = Task::Script { language, source: params.text("glueSource").to_owned() };
    revisions::save_script(
        node,
        actor,
        job.id,
        script,
        job.revision,
        jobs::clean_remark(params.text("glueRemark"))?,
    )
    .await?;
    Ok(Answer::DONE)
}
