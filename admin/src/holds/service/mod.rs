//! Beginning, reading and releasing holds.

pub mod duty;
mod restore;
mod skip;
mod view;

use serde::Deserialize;
use utoipa::ToSchema;

pub use self::restore::hold_after_restore;
pub use self::view::{HoldView, MAX_LISTED, Standing, get, list, standing};
use super::hold::{Hold, HoldId, Holds, MAX_HOLDS, MAX_REASON_CHARS, Target};
use crate::access::Actor;
use crate::access::rights::Need;
use crate::audit::event::{Action, AuditEvent};
use crate::base::input::{self, quote};
use crate::base::moment::{Edge, Moment};
use crate::base::time::timestamp;
use crate::base::words::word_enum;
use crate::base::{Invalid, JobId, Millis};
use crate::db::versioned::Counted;
use crate::db::{Conn, Counter};
use crate::error::{Error, Result};
use crate::executors::directory::Directory;
use crate::node::Node;
use crate::texts::{self, Text};

const JOBS_LOCKED_AT_ONCE: usize = 256;

/// With neither a group nor a job, it is for everything.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewHold {
    pub group: Option<String>,
    pub job: Option<JobName>,
    pub reason: String,
    /// When it ends by itself. Without an offset it is in the admin's zone.
    pub until: Option<String>,
}

/// An id, `group/name`, or a name in `group`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a job's id or its group/name")]
pub enum JobName {
    Id(JobId),
    Path(String),
}

word_enum!(
    /// What becomes of the runs that wait when a hold is released.
    #[schema(as = WaitingRuns)]
    Waiting {
        Run = "run",
        Skip = "skip",
    }
);

/// A second hold with the same target and reason gives the first one its end instead.
pub async fn create(
    node: &Node,
    actor: &Actor,
    new: NewHold,
    zone: &jiff::tz::TimeZone,
) -> Result<HoldView> {
    let mut tx = node.store.begin().await?;
    let id = tx.advance(Counter::Holds).await?;
    let (now, directory) = (node.common_now(), node.directory.current(&mut tx).await?);
    let target = find_target(&mut tx, actor, &directory, &new).await?;
    let mut hold = Hold {
        id,
        target,
        reason: Text::plain(input::required_line("reason", &new.reason, MAX_REASON_CHARS)?),
        author: actor.name().to_owned(),
        created_at: now,
        until: new.until.map(|typed| read_end(&typed, zone, now)).transpose()?,
        is_after_restore: false,
        reminded_at: now,
    };
    let holds = Holds::load(&mut tx).await?;
    match holds.on(now).find(|other| other.target == target && other.reason == hold.reason) {
        Some(same) => hold = Hold { until: hold.until, ..same.clone() },
        None if holds.0.len() >= MAX_HOLDS => {
            return Err(Invalid::new("reason", texts::too_many_holds(MAX_HOLDS)).into());
        }
        None => {}
    }
    let view =
        view::of(node, actor, &mut tx, vec![hold]).await?.pop().ok_or_else(|| not_found(id))?;
    require_operator(actor, &view)?;
    tx.save_hold(&view.hold).await?;
    let end = view.hold.until.map(|until| texts::until(timestamp(until))).unwrap_or_default();
    actor.record(&mut tx, now, audit_event(Action::HoldBegin, &view).noting(end)).await?;
    let jobs = tx.jobs_under(target).await?;
    tx.commit().await?;
    node.hints.holds.notify_one();
    // A transaction that has not seen the hold may be about to send a run. This waits for it.
    for jobs in jobs.chunks(JOBS_LOCKED_AT_ONCE) {
        node.store.begin().await?.lock_jobs(jobs).await?;
    }
    Ok(view)
}

pub async fn release(
    node: &Node,
    actor: &Actor,
    id: HoldId,
    waiting: Option<Waiting>,
) -> Result<()> {
    let view = get(node, actor, id).await?;
    require_operator(actor, &view)?;
    if waiting.is_none() && view.hold.is_after_restore {
        return Err(Invalid::new("waiting", texts::choose_after_restore()).into());
    }
    let mut audit_event = audit_event(Action::HoldRelease, &view);
    if waiting == Some(Waiting::Skip) {
        let count = skip::all_that_wait(node, actor, &view.hold).await?;
        audit_event = audit_event.noting(texts::held_runs_skipped(count));
    }
    let mut tx = node.store.begin().await?;
    tx.advance(Counter::Holds).await?;
    tx.delete_holds(&[id]).await?;
    actor.record(&mut tx, node.common_now(), audit_event).await?;
    tx.commit().await?;
    node.hints.holds.notify_one();
    Ok(())
}

/// A blank group or job is refused, as from a variable that is not set. It must not hold everything.
async fn find_target(
    conn: &mut Conn,
    actor: &Actor,
    directory: &Directory,
    new: &NewHold,
) -> Result<Target> {
    let group = new.group.as_deref().map(|app| actor.group(directory, app)).transpose()?;
    let (id, typed) = match &new.job {
        None => {
            return match group {
                Some(group) => Ok(Target::Group(group.id)),
                None => actor.require_administrator().map(|()| Target::Everything),
            };
        }
        Some(JobName::Id(id)) => (Some(*id), id.to_string()),
        Some(JobName::Path(path)) => {
            let path = input::trim(path);
            let whole =
                path.split_once('/').and_then(|(app, name)| Some((directory.named(app)?, name)));
            let named = match whole.or(group.map(|group| (group, path))) {
                Some((group, name)) => conn.job_named(group.id, name).await?,
                None => None,
            };
            (named.or(path.parse().ok()), quote(path))
        }
    };
    let job = conn.job_entries(id.as_slice()).await?.pop().filter(|job| {
        !job.deleted
            && actor.sees(job.group_id)
            && group.is_none_or(|group| group.id == job.group_id)
    });
    Ok(Target::Job(job.ok_or_else(|| Invalid::new("job", texts::no_such_job(typed)))?.id))
}

fn read_end(typed: &str, zone: &jiff::tz::TimeZone, now: Millis) -> Result<Millis> {
    match typed.parse().and_then(|at: Moment| at.resolve(zone, Edge::Start)) {
        Ok(until) if until > now => Ok(until),
        Ok(until) => Err(Invalid::new("until", texts::hold_end_is_past(timestamp(until))).into()),
        Err(cause) => Err(Invalid::new("until", cause).into()),
    }
}

fn require_operator(actor: &Actor, view: &HoldView) -> Result<()> {
    match &view.group {
        Some((id, app)) => actor.require(Need::Operate, *id, app),
        None => actor.require_administrator(),
    }
}

fn audit_event(action: Action, view: &HoldView) -> AuditEvent {
    let audit_event = AuditEvent {
        group_id: view.group.as_ref().map(|group| group.0),
        job_id: view.hold.target.job_id(),
        ..AuditEvent::new(action, view.name().unwrap_or("*"))
    };
    audit_event.noting(&view.hold.reason)
}

fn not_found(id: HoldId) -> Error {
    Error::NotFound(texts::no_such_hold(id))
}
