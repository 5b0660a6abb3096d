//! What is kept of due times whose records have been pruned or cleared: that they had one.
//!
//! A job's schedule leaves one span for each revision, however many runs are deleted. A pause
//! makes a revision too, so no span takes in a time that was not due.

use super::run::{Cause, Run, State};
use crate::base::time::DAY;
use crate::base::{JobId, Millis, RunId};

/// The [`Span::source`] of the schedule's own records.
pub const SCHEDULE: i64 = 0;
/// That of a run which succeeded in place of another.
const REPAIR: i64 = -1;

/// Own times from `first` to `last`, each of which had a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub job_id: JobId,
    pub revision: i64,
    /// [`SCHEDULE`], [`REPAIR`], or the id of a backfill.
    pub source: i64,
    pub first: Millis,
    pub last: Millis,
    /// They were recorded as missed in an outage, which a clock that ran ahead may have made up.
    pub was_missed: bool,
    pub newest_run_id: RunId,
}

impl Span {
    /// What deleting `run` must leave behind.
    pub fn of(run: &Run) -> Option<Self> {
        let own_time = (run.scheduled_for, run.scheduled_for);
        let (source, (first, last)) = match run.cause {
            Cause::Backfill => (run.details.backfill_id?, own_time),
            Cause::Repair | Cause::Resume if run.state == State::Succeeded => (REPAIR, own_time),
            _ => (SCHEDULE, run.answers()?),
        };
        let (job_id, revision, was_missed) = (run.job_id, run.revision, run.is_missed_in_outage());
        Some(Self { job_id, revision, source, first, last, was_missed, newest_run_id: run.id })
    }

    pub fn key(&self) -> (JobId, i64, i64, Millis) {
        (self.job_id, self.revision, self.source, self.first)
    }

    pub fn holds(&self, time: Millis) -> bool {
        (self.first..=self.last).contains(&time)
    }

    /// A gap next to a span may hold times that are yet to be answered: if the span lies ahead,
    /// or if it is missed times that a correction of the clock could still take back.
    fn may_be_joined(&self, now: Millis) -> bool {
        let doubted_for = if self.was_missed { (self.last - self.first).max(DAY) } else { 0 };
        self.source != REPAIR && self.last + doubted_for <= now
    }
}

/// As few spans as tell the same.
pub fn joined(mut spans: Vec<Span>, now: Millis) -> Vec<Span> {
    spans.sort_unstable_by_key(Span::key);
    spans.dedup_by(|next, before| {
        let series = |span: &Span| (span.job_id, span.revision, span.source);
        let joins = series(next) == series(before)
            && (next.first <= before.last || next.may_be_joined(now) && before.may_be_joined(now));
        if joins {
            before.last = before.last.max(next.last);
            before.was_missed = false;
            before.newest_run_id = before.newest_run_id.max(next.newest_run_id);
        }
        joins
    });
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::time::HOUR;

    #[test]
    fn only_the_settled_past_of_one_revision_is_joined() {
        let span = |revision, hours: (Millis, Millis), was_missed| Span {
            job_id: 1,
            revision,
            source: SCHEDULE,
            first: hours.0 * HOUR,
            last: hours.1 * HOUR,
            was_missed,
            newest_run_id: 0,
        };
        let [ran, missed] = [false, true].map(|was_missed| move |r, h| span(r, h, was_missed));
        let spans =
            vec![ran(1, (2, 2)), ran(1, (1, 1)), ran(2, (4, 4)), missed(2, (5, 7)), ran(2, (8, 8))];
        let ahead = ran(2, (900, 900));
        let with_ahead = [spans, vec![ahead]].concat();
        assert_eq!(
            joined(with_ahead.clone(), 9 * HOUR),
            [ran(1, (1, 2)), ran(2, (4, 4)), missed(2, (5, 7)), ran(2, (8, 8)), ahead]
        );
        assert_eq!(joined(with_ahead, 40 * HOUR), [ran(1, (1, 2)), ran(2, (4, 8)), ahead]);
    }
}
