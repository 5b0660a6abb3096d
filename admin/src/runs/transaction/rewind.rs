//! Undoing what a clock that ran ahead did to a job.
//!
//! When the clock steps back, either the old time or the new one is wrong. What is right in both
//! cases is done at once. The rest waits until the new time is believed.

use super::due_times::Lapse;
use super::{LockedJob, RunTransaction};
use crate::base::time::{DAY, SMALL_STEP, timestamp};
use crate::base::{JobId, Millis};
use crate::calendars::calendar::Calendars;
use crate::db::Result;
use crate::runs::attempt::PARKED;
use crate::runs::forgotten::Span;
use crate::runs::run::Missed;
use crate::schedules::schedule::Timetable;
use crate::texts;

/// A step back of more than this is a correction, as no clock is set that far back by a fault
/// that soon passes.
const BELIEVED_AT_ONCE: Millis = DAY;

impl RunTransaction<'_> {
    /// The clock stepped back to `stepped_to`. Returns how many jobs are now due sooner.
    pub async fn rewind(&mut self, stepped_to: Millis, has_lasted: bool) -> Result<usize> {
        let (now, calendars) = (self.trusted_now()?, self.calendars.clone());
        let jobs: Vec<JobId> = self.locked_jobs.keys().copied().collect();
        self.load_live(&jobs).await?;
        // A spread may put a time that has passed a day into the future.
        let ahead = (stepped_to - DAY, Millis::MAX);
        let stretches = self.tx.skipped_stretches(&jobs, ahead).await?;
        self.load(&stretches.iter().map(|stretch| stretch.0).collect::<Vec<_>>()).await?;
        let mut spans = self.tx.forgotten_spans(&jobs, (stepped_to + 1, Millis::MAX)).await?;
        spans.retain(|span| span.was_missed);

        let (mut rewound, mut cut_spans) = (0, Vec::new());
        for locked_job in self.locked_jobs.values_mut() {
            locked_job.rewind_wake_times(now);
            let is_believed = has_lasted || locked_job.cursor.planned_at > now + BELIEVED_AT_ONCE;
            let mut reopened = locked_job.cut_missed_stretches(&calendars, stepped_to, is_believed);
            for &span in
                spans.iter().filter(|span| is_believed && span.job_id == locked_job.job_id())
            {
                reopened = reopened.into_iter().chain([span.first.max(stepped_to + 1)]).min();
                cut_spans.push(span);
            }
            rewound += usize::from(locked_job.rewind_cursor(
                &calendars,
                stepped_to,
                reopened,
                is_believed,
            ));
        }
        let rests = cut_spans.iter().map(|&span| Span { last: stepped_to, ..span });
        let rests: Vec<_> = rests.filter(|span| span.first <= span.last).collect();
        self.tx.replace_spans(&cut_spans, &rests).await?;
        Ok(rewound)
    }
}

impl LockedJob {
    /// Brings back wake times that no true clock could have set.
    fn rewind_wake_times(&mut self, now: Millis) {
        for entry in &mut self.entries {
            for attempt in
                entry.run.attempts.iter_mut().filter(|attempt| !attempt.state.has_ended())
            {
                let longest_wait = 2 * entry.job.spec.retry.delay(attempt.number, 0) + SMALL_STEP;
                if (now + longest_wait + 1..PARKED).contains(&attempt.pending.wake_at) {
                    attempt.pending.wake_at = now;
                    attempt.pending.unrouted_since = None;
                }
            }
        }
    }

    /// Makes records of missed times claim only those that have really passed, and returns the
    /// first own time that is unanswered again. Before an edit there may have been a pause, which
    /// the cursor must not go back into on a doubtful clock.
    fn cut_missed_stretches(
        &mut self,
        calendars: &Calendars,
        at: Millis,
        is_believed: bool,
    ) -> Option<Millis> {
        let revision = self.job.revision;
        let cut = |entry: &mut super::locked_job::Entry| {
            let run = &mut entry.run;
            let reaches_ahead = run.details.missed?.last_due_at > at && run.is_missed_in_outage();
            let may_cut = is_believed || run.revision == revision;
            let agenda = entry.job.agenda(calendars).filter(|_| reaches_ahead && may_cut)?;
            let (first, passed) = (run.scheduled_for, agenda.due_through(at));
            let count = agenda.count(first, passed);
            let last = agenda.timing(agenda.nth(first, count, passed));
            run.details.missed = Some(Missed::new(count, last));
            run.reason = Some(match (count, timestamp(run.due_at), timestamp(last.due_at)) {
                (0, ..) => texts::clock_was_ahead(),
                (_, first, last) => texts::missed_until_clock_step(count, first, last),
            });
            Some(if count == 0 { first } else { last.scheduled_for + 1 })
        };
        self.entries.iter_mut().filter_map(cut).min()
    }

    /// Returns whether the job is now due sooner.
    fn rewind_cursor(
        &mut self,
        calendars: &Calendars,
        at: Millis,
        reopened: Option<Millis>,
        is_believed: bool,
    ) -> bool {
        let job = self.job.clone();
        let is_waiting = job.spec.enabled && self.cursor.awaited_run_id.is_none();
        let Some(agenda) = job.agenda(calendars).filter(|_| is_waiting) else { return false };
        let planned = self.cursor.next_scheduled_for();
        let from = |time: Millis| agenda.after(planned.unwrap_or(time), time - 1);
        let first_reopened = reopened.and_then(from);
        let target = match is_believed {
            true if job.has_fixed_delay() => agenda.first_after(at),
            // Its beat may have begun with this revision.
            true if matches!(agenda.timetable, Timetable::Every(_)) => {
                let coming = from(agenda.due_through(at).max(job.saved_at.min(at)) + 1);
                coming.into_iter().chain(first_reopened).min()
            }
            true => from(agenda.due_through(at) + 1),
            false => first_reopened,
        };
        let Some(target) = target.filter(|&time| planned.is_none_or(|next| time < next)) else {
            // What was cut may lie between times that the cursor passes over.
            self.cursor.answered_ahead.retain(|_| reopened.is_none());
            return false;
        };
        let was_due_from = [self.cursor.rewound_from, planned, first_reopened];
        self.replan(&agenda, Some(target), Lapse::Outage);
        self.cursor.rewound_from = was_due_from.into_iter().flatten().min();
        true
    }
}
