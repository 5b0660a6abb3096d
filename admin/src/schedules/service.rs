//! The coming due times of a job, as the scheduler will answer them.

use super::agenda::{Agenda, Timing};
use crate::access::Actor;
use crate::base::{JobId, Millis};
use crate::calendars;
use crate::error::{Result, check_page_size};
use crate::jobs;
use crate::jobs::job::JobSpec;
use crate::node::Node;
use crate::texts::Text;

/// One time that runs, or a stretch that is skipped.
#[derive(Debug, Clone)]
pub struct Coming {
    pub first: Timing,
    pub last: Timing,
    pub count: u64,
    /// Why it is skipped.
    pub reason: Option<Text>,
}

/// From the own time `first` on.
pub fn coming(agenda: Agenda, first: Option<Millis>) -> impl Iterator<Item = Coming> {
    agenda.outlook(first).map(move |stretch| Coming {
        first: agenda.timing(stretch.first),
        last: agenda.timing(stretch.last),
        count: stretch.count,
        reason: stretch.closure.map(|_| agenda.why_closed(stretch)),
    })
}

/// Empty for a paused job.
pub async fn preview(node: &Node, actor: &Actor, id: JobId, limit: usize) -> Result<Vec<Coming>> {
    check_page_size(limit)?;
    let mut conn = node.store.read().await?;
    let entry = jobs::existing(&mut conn, actor, id).await?;
    let job = node.jobs.get(&mut conn, id, entry.revision).await?;
    let calendars = node.calendars.current(&mut conn).await?;
    let all = entry
        .agenda(&job, &calendars)
        .into_iter()
        .flat_map(|agenda| coming(agenda, entry.next_scheduled_for));
    Ok(all.take(limit).collect())
}

/// As [`preview`], for a job that has not been saved.
pub async fn preview_draft(node: &Node, spec: JobSpec, limit: usize) -> Result<Vec<Coming>> {
    check_page_size(limit)?;
    let spec = spec.cleaned(&node.settings.default_zone)?;
    let Some(schedule) = &spec.schedule else { return Ok(Vec::new()) };
    let (timetable, calendars) = (schedule.timetable()?, calendars::all(node).await?);
    let agenda = Agenda::new(&timetable, &spec, &calendars)?;
    Ok(coming(agenda, agenda.first_after(node.now())).take(limit).collect())
}
