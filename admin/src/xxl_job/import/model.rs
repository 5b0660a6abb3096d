//! Another scheduler's state in Belfry's words, and what is remembered of importing it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use crate::access::passwords::OldPassword;
use crate::base::time::{MINUTE, SECOND};
use crate::base::{GroupId, JobId, Millis, RunId, is_default};
use crate::executors::group::GroupSpec;
pub use crate::history::totals::DayTotal;
use crate::jobs::job::{JobSpec, Task};
use crate::runs::attempt::Attempt;
use crate::runs::run::Cause;
use crate::schedules::agenda::Agenda;
use crate::schedules::schedule::Timetable;

/// XXL-JOB reads this far ahead, so it may still fire a job this long after it was stopped.
pub const READ_AHEAD: Millis = 5 * SECOND;

/// Every list is in the order of its ids.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Each job's group is among them.
    pub groups: Vec<SourceGroup>,
    pub jobs: Vec<SourceJob>,
    pub users: Vec<SourceUser>,
    pub days: Vec<DayTotal>,
    pub runs: Vec<SourceRun>,
    /// The highest id that a run has had.
    pub last_run_id: RunId,
    pub cron_zone: String,
    pub read_at: Millis,
}

impl Source {
    pub fn job(&self, id: JobId) -> Option<&SourceJob> {
        self.jobs.binary_search_by_key(&id, |job| job.id).ok().map(|position| &self.jobs[position])
    }
}

#[derive(Debug, Clone)]
pub struct SourceGroup {
    pub id: GroupId,
    /// Clean. Several groups may have one app name.
    pub spec: GroupSpec,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct SourceJob {
    /// Its id in Belfry, which nearly always is `their_id`.
    pub id: JobId,
    pub their_id: JobId,
    pub group_id: GroupId,
    /// Clean, paused, and without children.
    pub spec: JobSpec,
    pub child_ids: Vec<JobId>,
    pub created_at: Option<Millis>,
    pub updated_at: Option<Millis>,
    pub task_changed_at: Option<Millis>,
    /// Of its script, oldest first.
    pub versions: Vec<Version>,
    /// `None` if it is stopped.
    pub started: Option<Started>,
    /// When its schedule last fired it, if that was asked for and is in the source's log.
    pub last_fired_at: Option<Millis>,
    pub notes: Vec<String>,
    /// Why it might not fire, or not run, as it did. It then stays paused at the cut-over.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Version {
    pub id: i64,
    pub task: Task,
    pub remark: String,
    pub saved_at: Option<Millis>,
}

/// A job as it was seen while it was started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Started {
    pub seen_at: Millis,
    /// `None` until the scheduler has worked it out.
    pub next_due_at: Option<Millis>,
}

impl Started {
    /// Belfry's next due time and the source's, if the two disagree.
    pub fn disagreement(self, timetable: &Timetable) -> Option<(Option<Millis>, Millis)> {
        let (Timetable::Cron(..), Some(theirs)) = (timetable, self.next_due_at) else {
            return None;
        };
        // The source reads some seconds ahead, and its clock may differ a little.
        let ours =
            Agenda::from(timetable).first_after((self.seen_at + MINUTE).min(theirs - SECOND));
        (ours != Some(theirs)).then_some((ours, theirs))
    }

    /// The instant up to which the source has seen to the job's due times.
    pub fn fired_through(self, agenda: &Agenda, last_fired_at: Option<Millis>) -> Millis {
        let seen = self.next_due_at.map_or(self.seen_at, |next| next - 1);
        let logged = last_fired_at.map(|at| {
            // The log has whole seconds, so a trigger that left a little early reads a second early.
            let has_due_time = agenda.first_after(at - READ_AHEAD).is_some_and(|due| due <= at);
            if has_due_time && matches!(agenda.timetable, Timetable::Cron(..)) {
                at
            } else {
                at + SECOND
            }
        });
        logged.map_or(seen, |logged| logged.max(seen))
    }

    /// The own time that is the first to fire after `after`. A fixed rate keeps the beat that it had.
    pub fn due_after(self, agenda: Agenda, after: Millis) -> Option<Millis> {
        match (agenda.timetable, self.next_due_at) {
            (Timetable::Every(_), Some(beat)) => {
                agenda.after(beat - beat.rem_euclid(SECOND), agenda.due_through(after))
            }
            _ => agenda.first_after(after),
        }
    }
}

#[derive(Debug, Clone)]
pub struct SourceUser {
    pub name: String,
    /// `None` if it must not be taken over.
    pub password: Option<OldPassword>,
    pub is_administrator: bool,
    pub group_ids: Vec<GroupId>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct SourceRun {
    pub job_id: JobId,
    pub cause: Cause,
    pub fired_at: Millis,
    pub params: String,
    /// It has the run's id, and has not ended if its result may still come.
    pub attempt: Attempt,
}

/// What the source last said, field by field. A field is imported again only when that changes,
/// so that an edit made here stays.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprints(BTreeMap<String, String>);

impl Fingerprints {
    /// Remembers the value, and says whether it is news.
    pub fn update(&mut self, field: &str, value: &impl Serialize) -> bool {
        let digest = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
        let print = hex::encode(&digest[..8]);
        self.0.insert(field.to_owned(), print.clone()) != Some(print)
    }

    /// Overwrites `own` with `theirs` if that is news.
    pub fn carry<T: Serialize + Clone>(&mut self, field: &str, theirs: &T, own: &mut T) -> bool {
        let is_news = self.update(field, theirs);
        if is_news {
            own.clone_from(theirs);
        }
        is_news
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GroupMemo {
    pub prints: Fingerprints,
    pub cron_zone: String,
    /// It was cut over, and imports leave it alone.
    pub has_moved: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub has_moved_back: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobMemo {
    pub prints: Fingerprints,
    /// Tells the job from one with the same id in another database.
    pub created_at: Option<Millis>,
    #[serde(skip_serializing_if = "is_default")]
    pub last_version: i64,
    #[serde(skip_serializing_if = "is_default")]
    pub started: Option<Started>,
    /// It was seen started, and later stopped while others of its group were not.
    #[serde(skip_serializing_if = "is_default")]
    pub was_stopped: bool,
    /// It was started, and the cut-over left it paused.
    #[serde(skip_serializing_if = "is_default")]
    pub was_held: bool,
    /// Its id in the source, if Belfry had used that.
    #[serde(skip_serializing_if = "is_default")]
    pub their_id: Option<JobId>,
    /// The due time from which the source is to fire it, since its group was moved back.
    #[serde(skip_serializing_if = "is_default")]
    pub handed_back_from: Option<Millis>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct UserMemo {
    pub name: String,
    pub prints: Fingerprints,
}

/// The group ids that are kept free for the source's groups.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reservation {
    pub group_ids: Vec<std::ops::RangeInclusive<GroupId>>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::time::{DAY, HOUR};
    use crate::schedules::schedule::Schedule;

    /// 2027-01-01T00:00:00Z.
    const NOW: Millis = 1_798_761_600_000;

    fn cron(expression: &str, zone: &str) -> Timetable {
        Schedule::Cron { expression: expression.into(), zone: zone.into() }.timetable().unwrap()
    }

    #[test]
    fn a_stored_next_time_must_be_the_first_one_here_too() {
        let disagrees = |expression, zone, next| {
            let started = Started { seen_at: NOW, next_due_at: Some(NOW + next) };
            started.disagreement(&cron(expression, zone)).is_some()
        };
        assert!(!disagrees("0 0 2 * * ?", "Asia/Shanghai", 18 * HOUR));
        assert!(disagrees("0 0 2 * * ?", "UTC", 18 * HOUR));
        assert!(disagrees("0 0 2 * * ?", "UTC", 2 * HOUR + 3 * DAY));
        assert!(!disagrees("* * * * * ?", "UTC", 6 * SECOND));
        // Its admins have been down since.
        assert!(!disagrees("0 0 2 * * ?", "UTC", 2 * HOUR - 3 * DAY));
    }

    #[test]
    fn a_fixed_rate_keeps_its_beat() {
        let started = Started { seen_at: NOW, next_due_at: Some(NOW + 3 * HOUR + 250) };
        let due_after =
            |time| started.due_after((&Timetable::Every(DAY)).into(), NOW + time).unwrap() - NOW;
        assert_eq!(
            [0, 3 * HOUR, 2 * DAY].map(due_after),
            [3 * HOUR, DAY + 3 * HOUR, 2 * DAY + 3 * HOUR]
        );
    }
}
