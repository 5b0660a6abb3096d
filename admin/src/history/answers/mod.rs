//! Given a job and a time, what happened.

mod inquiry;
pub mod verdict;

use std::sync::Arc;

use jiff::tz::TimeZone;

use self::inquiry::{Finding, Inquiry};
use self::verdict::Verdict;
use crate::access::Actor;
use crate::backfills::due_time::Outcome;
use crate::base::moment::Edge;
use crate::base::time::{MINUTE, SECOND};
use crate::base::{JobId, Millis};
use crate::db::Conn;
use crate::error::Result;
use crate::jobs;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::{self, RunView};
use crate::schedules::agenda::{Interval, Timing, spread_of};
use crate::schedules::schedule::read_time;
use crate::texts::{self, Text};

/// How many of the scheduled jobs that lead to a job are asked about a time.
const MAX_LEADERS: usize = 20;

#[derive(Debug, Clone)]
pub struct Answer {
    pub at: Millis,
    pub verdict: Verdict,
    pub explanation: Text,
    /// The due time that the answer is about, which may be later in the same minute.
    pub timing: Option<Timing>,
    /// How that stands, after any repair or backfill.
    pub outcome: Option<Outcome>,
    /// Its record, and then any other run for the same due time.
    pub runs: Vec<RunView>,
}

/// A time without an offset is in the job's zone. A day or a minute gives its first due time.
/// A job without a schedule takes its zone and its due times from those that it follows.
pub async fn answer(node: &Node, actor: &Actor, id: JobId, time: &str) -> Result<Answer> {
    let mut conn = node.store.read().await?;
    let entry = jobs::existing(&mut conn, actor, id).await?;
    let current = node.jobs.get(&mut conn, id, entry.revision).await?;
    let leaders = leaders(node, &mut conn, &current).await?;
    let read = |edge| read_time("at", time, &zone_among(node, &current, &leaders), edge);
    let at = read(Edge::Start)?;
    // A time that was copied from a page has seconds, even if its author thinks of the minute.
    let least = if at % MINUTE == 0 { MINUTE } else { SECOND };
    let asked = (at, (read(Edge::End)? + SECOND).max(at + least) - 1);
    let inherited: Vec<_> = leaders.iter().map(|job| spread_of(&job.spec)).collect();
    let mut finding = inquire(node, actor, &mut conn, &current, asked, &inherited).await?;
    for leader in &leaders {
        if finding.verdict == Verdict::NotDue {
            finding = through(node, actor, &mut conn, id, leader, asked).await?.unwrap_or(finding);
        }
    }
    let Finding { verdict, explanation, timing, runs: found } = finding;
    let standing = conn.due_times(id, timing.as_slice(), true).await?.pop();
    // A run by hand is no due time of the schedule, and speaks for itself.
    let by_hand = found.first().filter(|run| Some(run.timing()) == timing);
    let outcome = standing.and_then(|time| time.outcome).or(by_hand.map(|run| run.state.into()));
    let runs = runs::views(node, actor, &mut conn, found).await?;
    Ok(Answer { at, verdict, explanation, timing, outcome, runs })
}

/// In which [`answer`] reads a time without an offset.
pub async fn zone(node: &Node, job: &Job) -> Result<TimeZone> {
    Ok(zone_among(node, job, &leaders(node, &mut node.store.read().await?, job).await?))
}

fn zone_among(node: &Node, job: &Job, leaders: &[Arc<Job>]) -> TimeZone {
    let zone = job.zone().or_else(|| leaders.iter().find_map(|leader| leader.zone()));
    zone.unwrap_or(&node.settings.default_zone).clone()
}

/// The scheduled jobs that lead to one that has no schedule.
async fn leaders(node: &Node, conn: &mut Conn, job: &Job) -> Result<Vec<Arc<Job>>> {
    if job.spec.schedule.is_some() {
        return Ok(Vec::new());
    }
    let above = Vec::from_iter(node.graph.current(conn).await?.ancestors(job.id));
    let mut leaders = Vec::from_iter(node.jobs.current(conn, &above).await?.into_values());
    leaders.retain(|job| job.spec.schedule.is_some());
    leaders.sort_by_key(|job| job.id);
    leaders.truncate(MAX_LEADERS);
    Ok(leaders)
}

async fn inquire(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    current: &Job,
    asked: Interval,
    inherited: &[Millis],
) -> Result<Finding> {
    let entry =
        conn.job_entries(&[current.id]).await?.pop().ok_or_else(|| jobs::not_found(current.id))?;
    let then = conn.revision_at(current.id, asked.0 + SECOND - 1).await?;
    let then = then.as_ref().unwrap_or(current);
    let calendars = node.calendars.current(conn).await?;
    let finding =
        Inquiry { node, conn, entry, current, calendars }.ask(asked, then, inherited).await?;
    let mut groups = finding.runs.iter().map(|run| run.group_id).chain([then.group_id]);
    if groups.any(|group| group != current.group_id && !actor.sees(group)) {
        return Ok(Finding::new(Verdict::Forgotten, texts::answer_other_group(), None));
    }
    Ok(finding)
}

/// Why `follower` has no run, if `leader` was due at the time.
async fn through(
    node: &Node,
    actor: &Actor,
    conn: &mut Conn,
    follower: JobId,
    leader: &Job,
    asked: Interval,
) -> Result<Option<Finding>> {
    let Finding { verdict, explanation, timing, runs } =
        inquire(node, actor, conn, leader, asked, &[]).await?;
    let roots: Vec<_> = runs.iter().map(|run| run.root_id).collect();
    let is_under_way = !conn.unfinished_roots(&roots).await?.is_empty();
    let flows = conn.flows(&roots).await?;
    let had_a_run = flows.values().flat_map(|flow| &flow.members).any(|one| one.job_id == follower);
    let (verdict, own) = match verdict {
        Verdict::NotDue => return Ok(None),
        _ if is_under_way => (Verdict::NotStarted, texts::waits_for_parents()),
        _ if had_a_run => (Verdict::Forgotten, texts::its_run_is_gone()),
        Verdict::Upcoming => (verdict, texts::still_to_come()),
        Verdict::Forgotten => (verdict, texts::nothing_known()),
        Verdict::Ran | Verdict::Late => (Verdict::NotDue, texts::not_in_that_flow()),
        Verdict::NotStarted if runs.is_empty() => (verdict, texts::waits_for_parents()),
        _ => (Verdict::SkippedForParent, texts::no_flow_began()),
    };
    let explanation = match actor.sees(leader.group_id) {
        true => texts::answer_follows(&own, leader.spec.path(), &explanation),
        false => texts::answer_follows_hidden(&own),
    };
    Ok(Some(Finding::new(verdict, explanation, timing)))
}
