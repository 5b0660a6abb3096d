//! The source's jobs, which keep their ids.

mod draft;
mod review;
mod zone;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use self::draft::Draft;
use super::children::ChildLinks;
use super::model::{JobMemo, READ_AHEAD, Source, SourceJob};
use super::{Report, groups, history};
use crate::base::input::name_key;

use crate::base::{GroupId, Invalid, JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::{Conn, Counter, Tx};
use crate::error::{Error, Result};
use crate::jobs::JobEntry;
use crate::jobs::job::{Job, distinct_name};
use crate::runs::Cursor;
use crate::schedules::agenda::Timing;
use crate::texts::Text;

/// Left free for the jobs that the source gets until the last group has moved.
pub const ID_GAP: JobId = 100_000;
const CLASHES_NAMED: usize = 10;

pub struct JobsPlan {
    /// All of Belfry's jobs, as they were read.
    pub entries: BTreeMap<JobId, JobEntry>,
    /// The jobs that this import looks after, as they will be.
    pub current: BTreeMap<JobId, Job>,
    pub memos: BTreeMap<JobId, JobMemo>,
    pub in_doubt: HashSet<JobId>,
    /// Those that a cut-over resumes, each with when the source last fired it.
    pub cut_over: HashMap<JobId, Option<Millis>>,
    pub child_links: ChildLinks,
    revisions: Vec<(Job, Text)>,
    deleted: BTreeSet<JobId>,
    highest_id: JobId,
    calendars: Calendars,
}

impl JobsPlan {
    pub async fn new(
        conn: &mut Conn,
        source: &Source,
        groups: &groups::GroupsPlan,
        now: Millis,
        report: &mut Report,
    ) -> Result<Self> {
        let (entries, memos) = (conn.all_job_entries().await?, conn.memos::<JobMemo>().await?);
        let links = conn.job_links().await?.into_iter().map(|link| (link.parent, link.child));
        let mut plan = Self {
            child_links: ChildLinks::new(links.collect()),
            calendars: conn.calendars().await?,
            entries,
            memos,
            current: BTreeMap::new(),
            in_doubt: HashSet::new(),
            cut_over: HashMap::new(),
            revisions: Vec::new(),
            deleted: BTreeSet::new(),
            highest_id: source.jobs.iter().map(|job| job.their_id).max().unwrap_or(0),
        };
        plan.refuse_clashes(source, groups)?;
        plan.delete_vanished(source, groups, report)?;
        let wanted: Vec<_> =
            source.jobs.iter().filter(|job| plan.looks_after(job, groups, report)).collect();
        let ids: Vec<_> = wanted.iter().map(|job| job.id).collect();
        let mut stored: HashMap<_, _> =
            conn.current_revisions(&ids).await?.into_iter().map(|job| (job.id, job)).collect();
        let mut drafts = Vec::new();
        for job in wanted {
            let memo = plan.memos.get(&job.id).cloned().unwrap_or_default();
            let mut draft =
                Draft::new(job, stored.remove(&job.id), memo, groups.own_ids[&job.group_id]);
            groups.app(draft.group_id).clone_into(&mut draft.spec.group);
            drafts.push(draft);
        }
        plan.give_names(&mut drafts);
        plan.give_children(&mut drafts, groups, report);
        let at_work: HashSet<_> = (source.jobs.iter().filter(|job| job.started.is_some()))
            .map(|job| groups.own_ids[&job.group_id])
            .collect();
        let is_own_and_due =
            |entry: &&JobEntry| !plan.memos.contains_key(&entry.id) && entry.next_due_at.is_some();
        let own = plan.entries.values().filter(is_own_and_due);
        let own = HashMap::<_, _>::from_iter(
            own.map(|entry| ((entry.group_id, name_key(&entry.name)), entry.id)),
        );
        let mut evidence = zone::Evidence::default();
        for mut draft in drafts {
            let (id, is_at_work) =
                (draft.theirs.id, at_work.contains(&groups.own_ids[&draft.theirs.group_id]));
            let is_late =
                draft.stored.is_none() && groups.former_memos.contains_key(&draft.group_id);
            review::note_start(&mut draft, is_at_work, is_late, report);
            let namesake = own.get(&(draft.group_id, name_key(&draft.theirs.spec.name))).copied();
            if review::review(&draft, namesake, &mut evidence, report) {
                plan.in_doubt.insert(id);
            }
            let (revisions, versions) = draft.revisions(now);
            report.script_versions += versions;
            report.jobs.count(draft.stored.is_none(), !revisions.is_empty());
            plan.current.extend(
                revisions.last().map(|(job, _)| job.clone()).or(draft.stored).map(|job| (id, job)),
            );
            plan.revisions.extend(revisions);
            plan.memos.insert(id, draft.memo);
        }
        report.likelier_offset = evidence.likelier_offset();
        Ok(plan)
    }

    pub fn revision_count(&self) -> usize {
        self.revisions.len()
    }

    pub fn is_live(&self, id: JobId) -> bool {
        self.entries.get(&id).is_some_and(|entry| !entry.deleted) && !self.deleted.contains(&id)
    }

    /// Its group as it will be.
    pub fn group_of(&self, id: JobId) -> Option<GroupId> {
        let stored = self.entries.get(&id).filter(|_| self.is_live(id));
        self.current.get(&id).map(|job| job.group_id).or(stored.map(|entry| entry.group_id))
    }

    /// Adds a revision that pauses or resumes `job`, which is the latest one so far.
    pub fn set_enabled(&mut self, job: &Job, enabled: bool, remark: Text, now: Millis) -> Job {
        let author = crate::access::accounts::COMMAND_LINE.to_owned();
        let mut job = Job { revision: job.revision + 1, author, saved_at: now, ..job.clone() };
        job.spec.enabled = enabled;
        self.revisions.push((job.clone(), remark));
        job
    }

    /// The job's first due time if it is resumed at `now`. At a cut-over that is the first that the
    /// source has not fired, which may be past. The admin then records it as missed, or catches it up.
    pub fn first_due(&self, job: &Job, now: Millis) -> Option<Timing> {
        let agenda = job.agenda(&self.calendars)?;
        match self.memos.get(&job.id).and_then(|memo| memo.started) {
            Some(started) if job.spec.enabled => {
                let through =
                    self.cut_over.get(&job.id).map(|&last| started.fired_through(&agenda, last));
                started
                    .due_after(agenda, through.unwrap_or(now + READ_AHEAD))
                    .map(|time| agenda.timing(time))
            }
            _ => job.first_due_after(now, &self.calendars),
        }
    }

    fn refuse_clashes(&self, source: &Source, groups: &groups::GroupsPlan) -> Result<()> {
        let clash = |job: &SourceJob| {
            let is_another =
                self.memos.get(&job.id).is_some_and(|memo| memo.created_at != job.created_at);
            let own = self
                .entries
                .get(&job.id)
                .map(|own| format!(" ({}/{})", groups.app(own.group_id), own.name));
            is_another.then(|| format!("{}{}", job.id, own.unwrap_or_default()))
        };
        let clashes: Vec<_> = source.jobs.iter().filter_map(clash).collect();
        if clashes.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "Belfry has imported other jobs with {} of XXL-JOB's ids, such as {}, so this looks like \
             another installation's database. If these are the same jobs, give the --db-zone of the \
             first import",
            clashes.len(),
            clashes[..clashes.len().min(CLASHES_NAMED)].join(", ")
        );
        Err(Error::Conflict(Invalid::untranslated("job ids", cause)))
    }

    /// A deletion cannot be undone, so one that looks like the wrong database is refused.
    fn delete_vanished(
        &mut self,
        source: &Source,
        groups: &groups::GroupsPlan,
        report: &mut Report,
    ) -> Result<()> {
        let is_unmoved = |entry: &&JobEntry| {
            !entry.deleted
                && groups.former_memos.get(&entry.group_id).is_some_and(|memo| !memo.has_moved)
        };
        let imported = self.memos.keys().filter_map(|id| self.entries.get(id)).filter(is_unmoved);
        let (present, vanished): (Vec<_>, Vec<_>) =
            imported.partition(|entry| source.job(entry.id).is_some());
        if vanished.len() > present.len() {
            let cause = format!(
                "it lacks {} of the {} jobs that were imported and have not moved, such as job {}. \
                 If this is the right database, delete them in Belfry first",
                vanished.len(),
                vanished.len() + present.len(),
                vanished[0].id
            );
            return Err(Error::Conflict(Invalid::untranslated("MYSQL_URL", cause)));
        }
        for entry in vanished {
            let subject = format!("job {} {}/{}", entry.id, groups.app(entry.group_id), entry.name);
            report.note(&subject, "XXL-JOB no longer has it, so it is deleted here too");
            report.jobs.deleted += 1;
            self.deleted.insert(entry.id);
            self.child_links.forget_children(entry.id);
        }
        Ok(())
    }

    /// False for a job that has moved, or that someone has deleted here.
    fn looks_after(
        &self,
        job: &SourceJob,
        groups: &groups::GroupsPlan,
        report: &mut Report,
    ) -> bool {
        let was_imported = self.memos.contains_key(&job.id);
        let has_moved = [Some(groups.own_ids[&job.group_id]), self.group_of(job.id)]
            .into_iter()
            .flatten()
            .any(|group| groups.has_moved(group));
        if !has_moved && (self.is_live(job.id) || !was_imported) {
            return true;
        }
        report.jobs.left_alone += 1;
        let trouble = match (was_imported, job.started) {
            (false, _) => {
                "it was added to XXL-JOB after its group had moved, so it is not imported"
            }
            (true, Some(_)) if has_moved => {
                "its group has moved, but it is started in XXL-JOB, and may fire twice"
            }
            (true, Some(_)) => {
                "it is deleted here, and is started in XXL-JOB; the cut-over ends it"
            }
            (true, None) => return false,
        };
        report.note(&format!("job {} {}", job.id, job.spec.path()), trouble);
        false
    }

    /// A job keeps the name that it has here. Among newcomers, the lowest id gets the plain one.
    fn give_names(&self, drafts: &mut [Draft]) {
        let renamed: HashSet<_> =
            drafts.iter().filter(|draft| draft.needs_name).map(|draft| draft.theirs.id).collect();
        let staying = self
            .entries
            .values()
            .filter(|entry| self.is_live(entry.id) && !renamed.contains(&entry.id));
        let mut taken: HashSet<_> =
            staying.map(|entry| (entry.group_id, name_key(&entry.name))).collect();
        for draft in drafts.iter_mut().filter(|draft| draft.needs_name) {
            draft.spec.name.clone_from(&draft.theirs.spec.name);
            while !taken.insert((draft.group_id, name_key(&draft.spec.name))) {
                draft.spec.name = distinct_name(&draft.spec.name, draft.theirs.id);
            }
        }
    }

    fn give_children(
        &mut self,
        drafts: &mut [Draft],
        groups: &groups::GroupsPlan,
        report: &mut Report,
    ) {
        let staying = self.entries.values().filter(|entry| self.is_live(entry.id));
        let mut paths: HashMap<_, _> = staying
            .map(|entry| (entry.id, format!("{}/{}", groups.app(entry.group_id), entry.name)))
            .collect();
        paths.extend(drafts.iter().map(|draft| (draft.theirs.id, draft.spec.path())));
        // An id that only Belfry has given out is not the child that was meant.
        let imported: HashSet<_> =
            drafts.iter().map(|draft| draft.theirs.id).chain(self.memos.keys().copied()).collect();
        let exists = |id: &JobId| paths.contains_key(id) && imported.contains(id);
        let mut changed = Vec::new();
        for (position, draft) in drafts.iter_mut().enumerate() {
            let wanted: Vec<_> = draft.theirs.child_ids.iter().copied().filter(exists).collect();
            if draft.memo.prints.update("children", &wanted) {
                self.child_links.forget_children(draft.theirs.id);
                changed.push((position, wanted));
            }
        }
        for (position, mut wanted) in changed {
            wanted.retain(|&child| self.child_links.add_link(drafts[position].theirs.id, child));
            drafts[position].child_ids = wanted;
        }
        for draft in drafts {
            draft.child_ids.retain(|id| paths.contains_key(id));
            draft.spec.children = draft.child_ids.iter().map(|id| paths[id].clone()).collect();
            for child in draft.theirs.child_ids.iter().filter(|id| !draft.child_ids.contains(id)) {
                if !exists(child) {
                    report.note(
                        &draft.subject(),
                        format!("its child {child} does not exist, and is left out"),
                    );
                } else if self.child_links.leads(*child, draft.theirs.id) {
                    report.note(
                        &draft.subject(),
                        format!("its child {child} would close a cycle, and is left out"),
                    );
                }
            }
        }
    }

    /// Gives the next due time that each changed job had until now, as it may have fired since the
    /// plan was made. `None` if a job that gets runs has had one of its own meanwhile.
    pub async fn apply(
        &self,
        tx: &mut Tx,
        runs: &history::HistoryPlan,
        now: impl Fn() -> Millis,
    ) -> Result<Option<HashMap<JobId, Option<Millis>>>> {
        for &id in &self.deleted {
            tx.mark_job_deleted(id, now()).await?;
        }
        let revisions: Vec<_> = self.revisions.iter().map(|(job, remark)| (job, remark)).collect();
        tx.save_revisions(&revisions).await?;
        tx.save_memos(&self.memos).await?;
        if tx.counter(Counter::JobId).await? < self.highest_id + ID_GAP / 2 {
            tx.raise(Counter::JobId, self.highest_id + ID_GAP).await?;
        }

        tx.raise(Counter::JobId, self.memos.keys().last().copied().unwrap_or(0)).await?;

        let latest: BTreeMap<_, _> = revisions.iter().map(|&(job, _)| (job.id, job)).collect();
        let touched: BTreeSet<_> =
            latest.keys().chain(&self.deleted).chain(runs.last_ids.keys()).copied().collect();
        let held = tx.lock_jobs(&Vec::from_iter(touched.iter().copied())).await?;
        let were_due = held.iter().map(|cursor| (cursor.job_id, cursor.next_due_at)).collect();
        let mut held: HashMap<_, _> =
            held.into_iter().map(|cursor| (cursor.job_id, cursor)).collect();
        let (mut cursors, now) = (Vec::new(), now());
        for job_id in touched {
            let mut cursor = held.remove(&job_id).unwrap_or(Cursor { job_id, ..Cursor::default() });
            if let Some(&last) = runs.last_ids.get(&job_id)
                && cursor.last_run_id.replace(last)
                    != self.entries.get(&job_id).and_then(|entry| entry.last_run_id)
            {
                return Ok(None);
            }
            if let Some(job) = latest.get(&job_id) {
                cursor.needs_live_runs |= cursor.revision > 0;
                (cursor.revision, cursor.planned_at) = (job.revision, now);
                let first = self.first_due(job, now);
                cursor.answered_ahead.clear();
                cursor.set_next(first.map(|first| (first.scheduled_for, first.due_at)));
            }
            if self.deleted.contains(&job_id) {
                cursor.set_next(None);
            }
            cursor
                .awaited_run_id
                .take_if(|_| latest.contains_key(&job_id) || self.deleted.contains(&job_id));
            cursors.push(cursor);
        }
        tx.save_cursors(&Vec::from_iter(&cursors)).await?;
        Ok(Some(were_due))
    }
}
