//! Cutting a group over, and moving it back.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Source, Started};
use super::{Moved, Report, Request, groups, jobs};
use crate::base::input::{name_key, quote};
use crate::base::{GroupId, Invalid, JobId, Millis};
use crate::db::Conn;
use crate::error::{Error, Result};
use crate::texts;

const CUT_OVER: &str = "--cut-over";
const MOVE_BACK: &str = "--move-back";

pub struct Moves {
    over: BTreeSet<GroupId>,
    back: BTreeSet<GroupId>,
}

impl Moves {
    pub fn check(groups: &groups::GroupsPlan, source: &Source, request: &Request) -> Result<Self> {
        let find = |flag, app: &String| {
            let found =
                groups.former_memos.keys().find(|&&id| name_key(groups.app(id)) == name_key(app));
            let cause = || {
                format!(
                    "no group {} has been imported; import first, while its jobs are started",
                    quote(app)
                )
            };
            found.copied().ok_or_else(|| Invalid::untranslated(flag, cause()))
        };
        let moves = Self {
            over: request
                .cut_over
                .iter()
                .map(|app| find(CUT_OVER, app))
                .collect::<std::result::Result<_, _>>()?,
            back: request
                .move_back
                .iter()
                .map(|app| find(MOVE_BACK, app))
                .collect::<std::result::Result<_, _>>()?,
        };
        if let Some(&id) = moves
            .back
            .iter()
            .find(|&&id| !groups.has_moved(id) && !groups.former_memos[&id].has_moved_back)
        {
            return Err(Error::Conflict(Invalid::untranslated(
                MOVE_BACK,
                format!("{} has not been cut over", groups.app(id)),
            )));
        }
        match moves.over.iter().find_map(|&id| obstacle(groups, source, id)) {
            Some(cause) => Err(refusal(cause)),
            None => Ok(moves),
        }
    }

    pub async fn add_to(
        &self,
        conn: &mut Conn,
        source: &Source,
        groups: &mut groups::GroupsPlan,
        jobs: &mut jobs::JobsPlan,
        now: Millis,
        report: &mut Report,
    ) -> Result<()> {
        for &id in self.over.union(&self.back) {
            let is_back = self.back.contains(&id);
            let mut moved = Moved {
                group_id: id,
                app: groups.app(id).to_owned(),
                is_back,
                is_repeat: is_back && !groups.has_moved(id),
                jobs: Vec::new(),
                held: Vec::new(),
                their_ids: members(jobs, id)
                    .into_iter()
                    .filter_map(|id| Some((id, jobs.memos.get(&id)?.their_id?)))
                    .collect(),
            };
            if moved.is_repeat {
                let stopped = members(jobs, id)
                    .into_iter()
                    .filter(|&id| source.job(id).is_some_and(|job| job.started.is_none()));
                let from = |id| Some((id, Some(jobs.memos.get(&id)?.handed_back_from?)));
                moved.held = stopped
                    .clone()
                    .filter(|id| jobs.memos.get(id).is_some_and(|memo| memo.was_held))
                    .collect();
                moved.jobs = stopped.filter_map(from).collect();
            } else if is_back {
                pause(conn, source, jobs, &mut moved, now, report).await?;
            } else {
                resume(source, jobs, &mut moved, now, report)?;
            }
            let memo = groups.memos.entry(id).or_default();
            (memo.has_moved, memo.has_moved_back) = (!is_back, is_back);
            report.moved.push(moved);
        }
        note_stopped_groups(source, groups, jobs, report);
        self.check_children(groups, jobs, report)
    }

    /// Each scheduler starts a child itself, but only one of them has the child's executors.
    fn check_children(
        &self,
        groups: &groups::GroupsPlan,
        jobs: &jobs::JobsPlan,
        report: &mut Report,
    ) -> Result<()> {
        let is_here = |group| groups.memos.get(&group).is_none_or(|memo| memo.has_moved);
        let links: BTreeSet<_> = jobs.child_links.links().collect();
        for (parent, child) in links {
            let Some((from, to)) = jobs.group_of(parent).zip(jobs.group_of(child)) else {
                continue;
            };
            if from == to || (is_here(from) && is_here(to)) {
                continue;
            }
            let consequence = match is_here(from) == is_here(to) {
                true => "cut the two groups over together",
                false => "only one of the two groups has moved, so the child finds no executor",
            };
            let text = format!("its child {child} is in group {}; {consequence}", groups.app(to));
            let name = jobs
                .current
                .get(&parent)
                .map(|job| &job.spec.name)
                .or(jobs.entries.get(&parent).map(|entry| &entry.name));
            let subject =
                format!("job {parent} {}/{}", groups.app(from), name.map_or("", String::as_str));
            if self.over.contains(&from) || self.over.contains(&to) {
                return Err(refusal(format!(
                    "{subject} starts job {child} of group {}, which would find no executor. Cut \
                     both groups over together, or take the child off in XXL-JOB",
                    groups.app(to)
                )));
            }
            report.note(&subject, text);
        }
        Ok(())
    }
}

fn refusal(cause: String) -> Error {
    Error::Conflict(Invalid::untranslated(CUT_OVER, cause))
}

/// Nothing tells a group that was stopped for its cut-over from one that was stopped for good.
fn note_stopped_groups(
    source: &Source,
    groups: &groups::GroupsPlan,
    jobs: &jobs::JobsPlan,
    report: &mut Report,
) {
    let mut remembered: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for job in jobs.current.values() {
        let was_started = jobs.memos.get(&job.id).is_some_and(|memo| memo.started.is_some());
        let is_stopped = source.job(job.id).is_some_and(|job| job.started.is_none());
        if was_started
            && is_stopped
            && !groups.memos.get(&job.group_id).is_some_and(|memo| memo.has_moved)
        {
            remembered.entry(job.group_id).or_default().push(job.id.to_string());
        }
    }
    for (group, ids) in remembered {
        let text = format!(
            "none of its jobs is started, so the cut-over will resume those seen started before: {}",
            ids.join(", ")
        );
        report.note(&format!("group {}", groups.app(group)), text);
    }
}

fn obstacle(groups: &groups::GroupsPlan, source: &Source, id: GroupId) -> Option<String> {
    let (app, zone) = (groups.app(id), &groups.former_memos[&id].cron_zone);
    if groups.has_moved(id) {
        return Some(format!("{app} has been cut over already"));
    }
    if !groups.own_ids.values().any(|&own| own == id) {
        return Some(format!(
            "XXL-JOB no longer has the app name {app}; if it was renamed, give the new one"
        ));
    }
    if *zone != source.cron_zone {
        return Some(format!(
            "{app} was imported with --cron-zone {zone}; give the same, or import again first"
        ));
    }
    let started: Vec<_> = source
        .jobs
        .iter()
        .filter(|job| job.started.is_some() && groups.own_ids[&job.group_id] == id)
        .collect();
    let their_ids: BTreeSet<_> = started.iter().map(|job| job.group_id).collect();
    let their_ids: Vec<_> = their_ids.iter().map(GroupId::to_string).collect();
    let example = started.first()?;
    Some(format!(
        "XXL-JOB still has jobs of {app} started ({}, such as {} {}), and they would fire twice. \
         Stop them in its console, or with:\n\
         UPDATE xxl_job_info SET trigger_status = 0, trigger_last_time = 0, trigger_next_time = 0 WHERE job_group IN ({});",
        started.len(),
        example.their_id,
        quote(&example.spec.name),
        their_ids.join(", ")
    ))
}

/// Its jobs as they will be. A job may be in another group here than in XXL-JOB.
fn members(jobs: &jobs::JobsPlan, group: GroupId) -> Vec<JobId> {
    let ids: BTreeSet<_> = jobs.entries.keys().chain(jobs.current.keys()).copied().collect();
    ids.into_iter().filter(|&id| jobs.group_of(id) == Some(group)).collect()
}

fn resume(
    source: &Source,
    jobs: &mut jobs::JobsPlan,
    moved: &mut Moved,
    now: Millis,
    report: &Report,
) -> Result<()> {
    if let Some(offset) = report.likelier_offset {
        return Err(refusal(format!(
            "the next times that XXL-JOB stored fit UTC{offset} better than --cron-zone {}; import \
             again with the zone of its JVM",
            source.cron_zone
        )));
    }
    for id in members(jobs, moved.group_id) {
        let Some(memo) = jobs.memos.get_mut(&id) else { continue };
        // Since the way back, XXL-JOB has either never started it, or fired it from that time on.
        let handed_back = memo.handed_back_from.take().filter(|_| !memo.was_stopped);
        memo.started = memo
            .started
            .or(handed_back.map(|from| Started { seen_at: from, next_due_at: Some(from) }));
        let was_held = std::mem::take(&mut memo.was_held);
        if let Some(theirs) = source.job(id).filter(|theirs| theirs.started.is_some()) {
            return Err(refusal(format!(
                "job {id} is in {} here, and still started in XXL-JOB's {}; stop it there, or \
                 put it back into that group here",
                moved.app, theirs.spec.group
            )));
        }
        match jobs.current.get(&id).cloned() {
            Some(job) if job.spec.enabled => {}
            Some(job) if memo.started.is_some() && !jobs.in_doubt.contains(&id) => {
                let job = jobs.set_enabled(&job, true, texts::cut_over(), now);
                jobs.cut_over.insert(id, source.job(id).and_then(|theirs| theirs.last_fired_at));
                moved.jobs.push((id, jobs.first_due(&job, now).map(|first| first.due_at)));
            }
            _ if memo.started.is_some() || memo.was_stopped || was_held => {
                memo.was_held = true;
                moved.held.push(id);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Only the jobs that XXL-JOB has can go back to it.
async fn pause(
    conn: &mut Conn,
    source: &Source,
    jobs: &mut jobs::JobsPlan,
    moved: &mut Moved,
    now: Millis,
    report: &mut Report,
) -> Result<()> {
    let mut current = conn.current_revisions(&members(jobs, moved.group_id)).await?;
    current.sort_by_key(|job| job.id);
    for job in current {
        let next_due_at = jobs.entries[&job.id].next_due_at;
        let is_theirs = jobs.memos.contains_key(&job.id) && source.job(job.id).is_some();
        if !is_theirs && next_due_at.is_some() {
            report.note(
                &format!("job {} {}", job.id, job.spec.path()),
                "XXL-JOB does not have it, so it goes on firing here",
            );
        }
        if is_theirs && job.spec.enabled {
            jobs.set_enabled(&job, false, texts::moved_back(), now);
            moved.jobs.push((job.id, next_due_at));
        }
        if let Some(memo) = jobs.memos.get_mut(&job.id) {
            moved.held.extend((is_theirs && memo.was_held && !job.spec.enabled).then_some(job.id));

            (memo.started, memo.was_stopped) = (None, false);
            memo.was_held &= !job.spec.enabled;
        }
    }
    Ok(())
}
