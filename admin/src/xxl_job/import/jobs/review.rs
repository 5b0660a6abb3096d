//! Whether a job was started, and whether it will fire here as it did there.

use jiff::tz::TimeZone;

use super::draft::Draft;
use super::zone::Evidence;
use crate::base::time::{rfc3339, timestamp};
use crate::base::{JobId, Millis};
use crate::schedules::schedule::Timetable;
use crate::xxl_job::import::Report;

/// A group in which nothing is started is taken to be stopped for its cut-over, so what was seen
/// of its jobs before stands. `is_late` for a job that an earlier import of its group did not see.
pub fn note_start(draft: &mut Draft, group_is_at_work: bool, is_late: bool, report: &mut Report) {
    if draft.spec.enabled && draft.theirs.started.is_some() {
        report.note(&draft.subject(), "it is active here and in XXL-JOB, and may fire twice");
    }
    if group_is_at_work {
        let memo = &mut draft.memo;
        memo.was_stopped =
            (memo.was_stopped || memo.started.is_some() || memo.handed_back_from.is_some())
                && draft.theirs.started.is_none();
        memo.started = draft.theirs.started;
        memo.was_held &= draft.theirs.started.is_none();
        memo.handed_back_from.take_if(|_| draft.theirs.started.is_some());
    } else if is_late && draft.spec.schedule.is_some() {
        report.note(
            &draft.subject(),
            "no import has seen it started, so the cut-over will not resume it",
        );
    }
    if draft.memo.was_stopped {
        let text =
            "it was stopped while others of its group ran, so the cut-over will not resume it";
        report.note(&draft.subject(), text);
    }
}

/// Reports all that needs a look. True if the job must stay paused.
pub fn review(
    draft: &Draft,
    own_namesake: Option<JobId>,
    evidence: &mut Evidence,
    report: &mut Report,
) -> bool {
    let (theirs, subject) = (draft.theirs, draft.subject());
    theirs.notes.iter().for_each(|note| report.note(&subject, note));
    if draft.spec.name != theirs.spec.name && draft.spec.name.starts_with(&theirs.spec.name) {
        report.note(&subject, "another job in its group has the same name, so its id is added");
    }
    let mut doubts = theirs.doubts.clone();
    doubts.extend(own_namesake.map(|own| format!("Belfry's own job {own} has its name and is enabled, so it may be a copy, and both would run")));
    if let Some(started) = draft.memo.started.filter(|started| started.next_due_at.is_some())
        && let Some(Ok(timetable)) =
            theirs.spec.schedule.as_ref().map(|schedule| schedule.timetable())
        && let Timetable::Cron(_, zone) = &timetable
    {
        report.times_checked += 1;
        if let Some((here, there)) = started.disagreement(&timetable) {
            report.times_differing += 1;
            let (here, there) = (time(here, zone), time(Some(there), zone));
            doubts.push(format!("its next time is {there} in XXL-JOB, and {here} here"));
        }
        if theirs.doubts.is_empty() {
            evidence.0.push((started, timetable.clone()));
        }
    }
    doubts.iter().for_each(|doubt| report.doubt(&subject, doubt));
    !doubts.is_empty()
}

fn time(at: Option<Millis>, zone: &TimeZone) -> String {
    at.map_or("never".to_owned(), |at| rfc3339(timestamp(at), zone))
}
