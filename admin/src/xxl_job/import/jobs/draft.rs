//! One job on its way in: what it becomes, and the revisions that say so.

use crate::base::time::SECOND;
use crate::base::{GroupId, JobId, Millis};
use crate::jobs::job::{Job, JobSpec, Task};
use crate::schedules::schedule::Schedule;
use crate::texts::{self, Text};
use crate::xxl_job::import::model::{JobMemo, SourceJob, Version};

pub const AUTHOR: &str = "XXL-JOB";

pub struct Draft<'a> {
    pub theirs: &'a SourceJob,
    /// Its current revision in Belfry.
    pub stored: Option<Job>,
    pub memo: JobMemo,
    pub group_id: GroupId,
    pub spec: JobSpec,
    pub child_ids: Vec<JobId>,
    /// It must be given a name that is free in its group.
    pub needs_name: bool,
}

impl<'a> Draft<'a> {
    /// Takes from the source each field that has changed there. `group_id` is its group's id here.
    pub fn new(
        theirs: &'a SourceJob,
        stored: Option<Job>,
        mut memo: JobMemo,
        group_id: GroupId,
    ) -> Self {
        let mut spec = stored.as_ref().map_or(&theirs.spec, |job| &job.spec).clone();
        let mut own_group = stored.as_ref().map_or(group_id, |job| job.group_id);
        let (prints, source) = (&mut memo.prints, &theirs.spec);
        let needs_name = prints.carry("group", &group_id, &mut own_group)
            | prints.carry("name", &source.name, &mut spec.name);
        prints.carry("description", &source.description, &mut spec.description);
        prints.carry("owner", &source.owner, &mut spec.owner);
        prints.carry("schedule", &source.schedule, &mut spec.schedule);
        prints.carry("task", &source.task, &mut spec.task);
        prints.carry("params", &source.params, &mut spec.params);
        prints.carry("routing", &source.routing, &mut spec.routing);
        prints.carry("blocking", &source.blocking, &mut spec.blocking);
        prints.carry("misfire", &source.misfire, &mut spec.misfire);
        prints.carry("timeout", &source.timeout_seconds, &mut spec.timeout_seconds);
        prints.carry("retries", &source.retry.count, &mut spec.retry.count);
        prints.carry("alarm", &source.alarm.emails, &mut spec.alarm.emails);
        memo.created_at = theirs.created_at;
        memo.their_id = Some(theirs.their_id).filter(|&id| id != theirs.id);
        let child_ids = stored.as_ref().map(|job| job.child_ids.clone()).unwrap_or_default();
        Self { theirs, stored, memo, group_id: own_group, spec, child_ids, needs_name }
    }

    pub fn subject(&self) -> String {
        format!("job {} {}", self.theirs.id, self.spec.path())
    }

    /// Those versions of its script that are not here yet, and then the job as it is now.
    /// Each has its remark. Also counts the versions among them.
    pub fn revisions(&mut self, now: Millis) -> (Vec<(Job, Text)>, usize) {
        let theirs = self.theirs;
        let is_unseen = |version: &&Version| version.id > self.memo.last_version;
        let has_new_task = self.stored.as_ref().is_none_or(|job| job.spec.task != self.spec.task);
        let mut versions: Vec<_> =
            theirs.versions.iter().filter(is_unseen).filter(|_| has_new_task).collect();
        self.memo.last_version =
            theirs.versions.last().map_or(self.memo.last_version, |last| last.id);
        let count = versions.len();
        let own_version = versions.pop_if(|last| last.task == self.spec.task);
        let is_same = |job: &Job| {
            let spec = JobSpec { children: job.spec.children.clone(), ..self.spec.clone() };
            job.spec == spec && job.child_ids == self.child_ids
        };
        if self.stored.as_ref().is_some_and(is_same) {
            return (Vec::new(), 0);
        }
        let mut revision = self.stored.as_ref().map_or(0, |job| job.revision);
        let mut next = |task: &Task, task_changed_at, saved_at| {
            revision += 1;
            Job {
                id: theirs.id,
                revision,
                group_id: self.group_id,
                spec: JobSpec { task: task.clone(), ..self.spec.clone() },
                child_ids: self.child_ids.clone(),
                parent_ids: self.stored.iter().flat_map(|job| job.parent_ids.clone()).collect(),
                awaited_ids: self.stored.iter().flat_map(|job| job.awaited_ids.clone()).collect(),
                task_changed_at,
                author: AUTHOR.to_owned(),
                saved_at,
                timetable: self.spec.schedule.as_ref().map(Schedule::timetable),
            }
        };
        let mut revisions = Vec::new();
        for version in versions {
            let at = version.saved_at.unwrap_or(now);
            revisions.push((next(&version.task, at, at), Text::plain(&version.remark)));
        }
        // A stock executor kills a running script when this changes, and runs the old one if not.
        let task_changed_at = match &self.stored {
            Some(job) if !has_new_task => job.task_changed_at,
            Some(job) => theirs.task_changed_at.unwrap_or(now).max(job.task_changed_at + SECOND),
            None => theirs.task_changed_at.unwrap_or(now),
        };
        let saved_at = theirs.updated_at.filter(|_| self.stored.is_none()).unwrap_or(now);
        let remark =
            own_version.map_or_else(texts::imported, |version| Text::plain(&version.remark));
        revisions.push((next(&self.spec.task, task_changed_at, saved_at), remark));
        (revisions, count)
    }
}
