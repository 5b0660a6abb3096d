//! Gives each due time that has come its answer: a run, or a place in a skipped stretch.

use super::agenda::{Agenda, Stretch};
use crate::base::Millis;
use crate::base::time::SECOND;
use crate::jobs::job::Misfire;

/// A due time up to this old is merely late.
pub const LATE_LIMIT: Millis = 5 * SECOND;
/// `fire_all` catches up on at most this many due times, the latest ones.
pub const FIRE_ALL_CAP: u64 = 100;

/// Its times are the schedule's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    OnTime(Millis),
    /// It was missed, and runs after all.
    CaughtUp(Millis),
    /// They were missed, unless the calendar has closed them.
    Skipped(Stretch),
}

/// Answers every time from `first` that is due by `now`, in their order. Also gives the next one.
pub fn answer(
    agenda: &Agenda,
    policy: Misfire,
    first: Millis,
    now: Millis,
) -> (Vec<Answer>, Option<Millis>) {
    let last_missed_instant = now - LATE_LIMIT - 1;
    let (mut answers, mut next) = match agenda.due_at(first) <= last_missed_instant {
        true => answer_missed(agenda, policy, first, agenda.due_through(last_missed_instant), now),
        false => (Vec::new(), Some(first)),
    };
    while let Some(time) = next.filter(|&time| agenda.due_at(time) <= now) {
        match (agenda.closure(time).0, answers.last_mut()) {
            (None, _) => answers.push(Answer::OnTime(time)),
            (closure, Some(Answer::Skipped(before)))
                if before.closure == closure
                    && agenda.any_after(time, before.last) == Some(time) =>
            {
                (before.last, before.count) = (time, before.count + 1);
            }
            (closure, _) => answers.push(Answer::Skipped(Stretch {
                first: time,
                last: time,
                count: 1,
                closure,
            })),
        }
        next = agenda.following(time);
    }
    (answers, next)
}

/// As [`answer`], with all times from `first` to `last` taken as missed.
pub fn answer_missed(
    agenda: &Agenda,
    policy: Misfire,
    first: Millis,
    last: Millis,
    now: Millis,
) -> (Vec<Answer>, Option<Millis>) {
    let (mut missed, mut next) = (Vec::new(), Some(first));
    while let Some(first) = next.filter(|&time| time <= last) {
        let stretch = agenda.stretch(first, last);
        next = agenda.following(stretch.last);
        missed.push(stretch);
    }
    (catch_up(agenda, missed, to_catch_up(agenda, policy, now)), next)
}

/// How many of the latest missed times run after all.
pub fn to_catch_up(agenda: &Agenda, policy: Misfire, now: Millis) -> u64 {
    match policy {
        Misfire::Skip => 0,
        _ if agenda.is_blacked_out(now) => 0,
        Misfire::FireOnce => 1,
        Misfire::FireAll => FIRE_ALL_CAP,
    }
}

/// Runs the latest `room` of the missed times that the calendar would have let through.
fn catch_up(agenda: &Agenda, missed: Vec<Stretch>, mut room: u64) -> Vec<Answer> {
    let mut answers = Vec::new();
    for mut stretch in missed.into_iter().rev() {
        let taken = if stretch.closure.is_none() { room.min(stretch.count) } else { 0 };
        if taken > 0 {
            (room, stretch.count) = (room - taken, stretch.count - taken);
            let first_taken = agenda.nth(stretch.first, stretch.count + 1, stretch.last);
            let times = std::iter::successors(Some(first_taken), |&due| agenda.following(due));
            let times: Vec<_> = times.take(taken as usize).map(Answer::CaughtUp).collect();
            answers.extend(times.into_iter().rev());
            stretch.last = agenda.nth(stretch.first, stretch.count, stretch.last);
        }
        answers.extend((stretch.count > 0).then_some(Answer::Skipped(stretch)));
    }
    answers.reverse();
    answers
}

#[cfg(test)]
mod tests {
    use super::Answer::{CaughtUp, OnTime, Skipped};
    use super::*;
    use crate::base::time::{DAY, HOUR, MINUTE};
    use crate::schedules::schedule::Timetable;

    const START: Millis = 1_825_545_600_000;

    fn missed(last: Millis, count: u64) -> Answer {
        Skipped(Stretch { first: START, last, count, closure: None })
    }

    fn after_outage(period: Millis, policy: Misfire, outage: Millis) -> Vec<Answer> {
        answer(&(&Timetable::Every(period)).into(), policy, START, START + outage).0
    }

    #[test]
    fn a_due_time_five_seconds_old_is_merely_late() {
        assert_eq!(after_outage(HOUR, Misfire::Skip, 5_000), [OnTime(START)]);
        assert_eq!(after_outage(HOUR, Misfire::Skip, 5_001), [missed(START, 1)]);
    }

    #[test]
    fn fire_once_runs_the_latest_missed_time() {
        assert_eq!(
            after_outage(MINUTE, Misfire::FireOnce, 210 * SECOND),
            [missed(START + 2 * MINUTE, 3), CaughtUp(START + 3 * MINUTE)]
        );
    }

    #[test]
    fn a_month_of_seconds_is_one_stretch_and_a_capped_catch_up() {
        let answers = after_outage(SECOND, Misfire::FireAll, 30 * DAY);
        assert_eq!(answers[0], missed(START + 30 * DAY - 106 * SECOND, 30 * 86_400 - 5 - 100));
        assert_eq!(answers.iter().filter(|answer| matches!(answer, CaughtUp(_))).count(), 100);
        assert_eq!(answers.len(), 1 + 100 + 6);
    }
}
