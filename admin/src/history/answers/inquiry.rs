//! What one job's records, its schedule and its revisions say about a time.

use std::sync::Arc;

use super::verdict::Verdict;
use crate::base::Millis;
use crate::base::time::{SECOND, rfc3339, timestamp};
use crate::calendars::calendar::Calendars;
use crate::db::Conn;
use crate::error::Result;
use crate::jobs::JobEntry;
use crate::jobs::job::Job;
use crate::node::Node;
use crate::runs::forgotten::SCHEDULE;
use crate::runs::run::Run;
use crate::schedules::agenda::{Agenda, Interval, Timing, USUAL_MOVE, spread_of};
use crate::schedules::schedule::Timetable;
use crate::texts::{self, Text};

/// How many revisions are searched for the pause or the edit that kept a time from being due.
const REVISIONS_SEARCHED: usize = 100;

pub struct Finding {
    pub verdict: Verdict,
    pub explanation: Text,
    /// The due time that it is about.
    pub timing: Option<Timing>,
    pub runs: Vec<Run>,
}

impl Finding {
    pub fn new(verdict: Verdict, explanation: Text, timing: Option<Timing>) -> Self {
        Self { verdict, explanation, timing, runs: Vec::new() }
    }

    /// `runs` are for one due time, and there is at least one.
    fn of_runs(runs: Vec<Run>) -> Self {
        // A child that was held and then ran after all is answered by its run.
        let last_tried = runs.iter().rev().find(|run| !run.attempts.is_empty());
        let (first, latest) = (&runs[0], &runs[runs.len() - 1]);
        let telling = if first.cause.is_scheduled() { first } else { last_tried.unwrap_or(latest) };
        let (verdict, mut explanation) = Verdict::of_record(telling);
        if latest.id != telling.id {
            explanation = texts::answer_later(explanation, Verdict::of_record(latest).1);
        }
        Self { verdict, explanation, timing: Some(first.timing()), runs }
    }

    /// The schedule had no due time, so another reading of the question may do better.
    fn is_empty(&self) -> bool {
        self.verdict == Verdict::NotDue || self.verdict == Verdict::Paused && self.timing.is_none()
    }
}

pub struct Inquiry<'a> {
    pub node: &'a Node,
    pub conn: &'a mut Conn,
    pub entry: JobEntry,
    pub current: &'a Job,
    pub calendars: Arc<Calendars>,
}

impl Inquiry<'_> {
    /// `asked` is taken as own times, or else as the instants at which they fire.
    /// `inherited` has the spreads of the scheduled jobs that this one follows.
    pub async fn ask(
        &mut self,
        asked: Interval,
        then: &Job,
        inherited: &[Millis],
    ) -> Result<Finding> {
        let mut finding = self.about(asked).await?;
        let mut readings = vec![asked];
        if finding.is_empty() {
            for range in self.own_times_firing_in(asked, then, inherited).await? {
                let other = self.about(range).await?;
                if !other.is_empty() {
                    (finding, readings) = (other, vec![asked]);
                    break;
                }
                readings.push(range);
            }
        }
        let time = finding.timing.map(|timing| (timing.scheduled_for, timing.scheduled_for));
        let mut by_someone = self.first_runs(time.unwrap_or(asked), true).await?;
        let is_for_the_same_time = time.is_some() && !by_someone.is_empty();
        for range in readings {
            if by_someone.is_empty() {
                by_someone = self.first_runs(range, true).await?;
                // A run by hand has no spread, and is not moved.
                by_someone.retain(|run| range == asked || !run.is_by_hand());
            }
        }
        let Some(last) = by_someone.last() else { return Ok(finding) };
        match finding.verdict {
            Verdict::NotDue => return Ok(Finding::of_runs(by_someone)),
            Verdict::Forgotten if is_for_the_same_time => return Ok(Finding::of_runs(by_someone)),
            _ if finding.runs.iter().any(|run| run.id == last.id) => {}
            // What someone did in the same minute does not answer for the schedule.
            _ => {
                finding.explanation =
                    texts::answer_besides(finding.explanation, Verdict::of_record(last).1);
                finding.timing = finding.timing.or((!last.is_by_hand()).then(|| last.timing()));
                finding.runs.extend(by_someone);
            }
        }
        Ok(finding)
    }

    /// A moved time is also found by the working day's time without the spread.
    async fn own_times_firing_in(
        &mut self,
        (from, to): Interval,
        then: &Job,
        inherited: &[Millis],
    ) -> Result<Vec<Interval>> {
        let mut spreads = [&[0, spread_of(&then.spec)], inherited].concat();
        // It may have been edited within the time that is asked about.
        let edited = self.conn.revisions_during(then.id, (from - 1, to)).await?;
        spreads.extend(edited.iter().map(|job| spread_of(&job.spec)));
        spreads.sort_unstable();
        spreads.dedup();
        let mut ranges: Vec<_> = spreads[1..].iter().map(|by| (from - by, to - by)).collect();
        for &by in &spreads {
            let recorded = self.conn.time_moved_into(then.id, (from + by, to + by)).await?;
            ranges.extend(recorded.map(|time| (time, time)));
            if let Some(agenda) = then.agenda(&self.calendars).filter(Agenda::moves) {
                ranges.push((agenda.due_through(from + by - 1) + 1, agenda.due_through(to + by)));
            }
        }
        ranges.retain(|(first, last)| first <= last);
        Ok(ranges)
    }

    /// The job's first due time among these own times.
    async fn about(&mut self, range: Interval) -> Result<Finding> {
        let found =
            [self.recorded(range).await?, self.forgotten(range, true).await?, self.coming(range)];
        let time = |finding: &Finding| finding.timing.map(|timing| timing.scheduled_for);
        match found.into_iter().flatten().min_by_key(time) {
            Some(mut finding) => {
                if let Some(moved) = finding.timing.filter(Timing::is_moved) {
                    let (own, to) = (self.text(moved.scheduled_for), self.text(moved.due_at));
                    finding.explanation = texts::answer_moved(finding.explanation, own, to);
                }
                Ok(finding)
            }
            None => match self.never_due(range).await? {
                finding if finding.verdict == Verdict::Paused => Ok(finding),
                finding => Ok(self.forgotten(range, false).await?.unwrap_or(finding)),
            },
        }
    }

    async fn first_runs(&mut self, range: Interval, by_someone: bool) -> Result<Vec<Run>> {
        let time = self.conn.first_time_with_run(self.entry.id, range, by_someone).await?;
        self.runs_for(time).await
    }

    /// Without the skipped stretches that have given up that time to a run.
    async fn runs_for(&mut self, time: Option<Millis>) -> Result<Vec<Run>> {
        let mut runs = self.conn.runs_scheduled_for(self.entry.id, time.as_slice()).await?;
        let has_run =
            runs.iter().any(|run| run.cause.is_scheduled() && run.details.missed.is_none());
        runs.retain(|run| run.details.missed.is_none_or(|missed| missed.count > 0 && !has_run));
        Ok(runs)
    }

    /// What its schedule or a parent has recorded.
    async fn recorded(&mut self, range: Interval) -> Result<Option<Finding>> {
        let runs = self.first_runs(range, false).await?;
        let mut finding = (!runs.is_empty()).then(|| Finding::of_runs(runs));
        for (id, _, times) in self.conn.skipped_stretches(&[self.entry.id], range).await? {
            let Some(record) = self.conn.run(id).await? else { continue };
            let Some(timing) = self.first_among(record.revision, times, range).await? else {
                continue;
            };
            let is_earlier = |found: Timing| timing.scheduled_for < found.scheduled_for;
            if finding.as_ref().and_then(|found| found.timing).is_none_or(is_earlier) {
                let mut runs = self.runs_for(Some(timing.scheduled_for)).await?;
                runs.retain(|run| run.id != id);
                runs.insert(0, record);
                finding = Some(Finding { timing: Some(timing), ..Finding::of_runs(runs) });
            }
        }
        Ok(finding)
    }

    /// A time whose record is gone: one of the schedule's, or else one of a backfill's.
    async fn forgotten(&mut self, range: Interval, of_schedule: bool) -> Result<Option<Finding>> {
        let mut times = Vec::new();
        for span in self.conn.forgotten_spans(&[self.entry.id], range).await? {
            if (span.source == SCHEDULE) == of_schedule {
                times
                    .extend(self.first_among(span.revision, (span.first, span.last), range).await?);
            }
        }
        Ok(times.into_iter().min_by_key(|timing| timing.scheduled_for).map(|timing| {
            let what = if of_schedule { texts::was_due_at() } else { texts::was_backfilled_for() };
            let time = self.text(timing.scheduled_for);
            let explanation = texts::answer_forgotten(&what, &time);
            Finding::new(Verdict::Forgotten, explanation, Some(timing))
        }))
    }

    /// The first time in the range that is one of a revision's times from `first` to `last`.
    async fn first_among(
        &mut self,
        revision: i64,
        (first, last): Interval,
        (from, to): Interval,
    ) -> Result<Option<Timing>> {
        let job = self.node.jobs.get(self.conn, self.entry.id, revision).await?;
        let Some(agenda) = job.agenda(&self.calendars) else {
            return Ok(Some(first).filter(|first| (from..=to).contains(first)).map(Timing::from));
        };
        let time = match agenda.timetable {
            _ if first >= from => Some(first),
            // Its times in between were not kept.
            Timetable::Delay(_) => Some(from),
            _ => agenda.any_after(first, from - 1),
        };
        Ok(time.filter(|&time| time <= last.min(to)).map(|time| agenda.timing(time)))
    }

    /// A time that the scheduler has yet to answer.
    fn coming(&self, (from, to): Interval) -> Option<Finding> {
        let agenda = self.entry.agenda(self.current, &self.calendars)?;
        let next = self.entry.next_scheduled_for?;
        let time = if next >= from { next } else { agenda.after(next, from - 1)? };
        let timing = agenda.timing(Some(time).filter(|&time| time <= to)?);
        let (verdict, explanation) = match agenda.closure(time).0 {
            Some(_) => {
                let why = agenda.why_closed(agenda.stretch(time, time));
                (Verdict::SkippedForCalendar, texts::answer_will_skip(&why))
            }
            None if timing.due_at > self.node.now() => {
                (Verdict::Upcoming, texts::answer_upcoming(self.text(timing.due_at)))
            }
            None => (Verdict::NotStarted, texts::answer_unfired()),
        };
        Some(Finding::new(verdict, explanation, Some(timing)))
    }

    /// Why no time in the range has, had or will have a record.
    async fn never_due(&mut self, (from, to): Interval) -> Result<Finding> {
        let not_due = |explanation| Ok(Finding::new(Verdict::NotDue, explanation, None));
        let Some(then) = self.conn.revision_at(self.entry.id, to).await? else {
            return not_due(texts::answer_no_job_yet());
        };
        let calendars = self.calendars.clone();
        let Some(agenda) = then.agenda(&calendars) else {
            return not_due(texts::answer_no_schedule());
        };
        let has_fixed_times = matches!(agenda.timetable, Timetable::Cron(..) | Timetable::Once(_));
        let next = agenda.any_after(from, from - 1).filter(|_| has_fixed_times);
        let timing = next.filter(|&time| time <= to).map(|time| agenda.timing(time));
        let Some(timing) = timing else {
            let at_firing = self.conn.revision_at(then.id, from + SECOND - 1).await?;
            let paused = [Some(then.clone()), at_firing].into_iter().flatten().find(is_paused);
            if let Some(paused) = paused {
                return self.paused(paused, None).await;
            }
            let hint = next.map(|next| texts::next_due_time(self.text(next)));
            return not_due(texts::answer_not_due(hint.unwrap_or_default()));
        };
        // Its schedule has the time, so a pause or an edit came between that and its firing.
        let at_own_time = self.conn.revision_at(then.id, timing.scheduled_for).await?;
        let spread = at_own_time.map_or(0, |job| spread_of(&job.spec));
        let latest = timing.due_at.max(timing.scheduled_for + spread) + SECOND - 1;
        let earliest =
            timing.due_at.min(timing.scheduled_for) - if agenda.moves() { USUAL_MOVE } else { 0 };
        let mut revision = self.conn.revision_at(then.id, latest).await?;
        for _ in 0..REVISIONS_SEARCHED {
            let Some(job) = revision else { return not_due(texts::answer_no_job_yet()) };
            if is_paused(&job) {
                return self.paused(job, Some(timing)).await;
            } else if !job.spec.is_scheduled_like(&then.spec)
                || job.spec.ends_at != then.spec.ends_at
            {
                return not_due(texts::answer_other_schedule());
            }
            if job.saved_at < earliest {
                break;
            }
            revision = self.conn.revision(job.id, job.revision - 1).await?;
        }
        Ok(Finding::new(Verdict::Forgotten, texts::answer_unknown(), Some(timing)))
    }

    /// Edits during a pause make revisions too.
    async fn paused(&mut self, mut pausing: Job, timing: Option<Timing>) -> Result<Finding> {
        while let Some(before) = self.conn.revision(pausing.id, pausing.revision - 1).await?
            && !before.spec.enabled
        {
            pausing = before;
        }
        let audit_event =
            if pausing.revision == 1 { texts::created_paused() } else { texts::paused_it() };
        let explanation =
            texts::answer_paused(&pausing.author, &audit_event, self.text(pausing.saved_at));
        Ok(Finding::new(Verdict::Paused, explanation, timing))
    }

    fn text(&self, at: Millis) -> Text {
        let zone = self.current.zone().unwrap_or(&self.node.settings.default_zone);
        texts::instant(rfc3339(timestamp(at), zone))
    }
}

fn is_paused(job: &Job) -> bool {
    !job.spec.enabled && job.spec.schedule.is_some()
}
