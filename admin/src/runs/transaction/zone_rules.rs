//! Keeps each due time when the rules of its zone change, or differ between admins.
//!
//! A cron schedule's time is a reading of the clock, but is stored as an instant. If other rules
//! worked out the next one, 10:00 could come twice on that day, or not at all. So a cursor keeps
//! the offset with which its time was planned. If this admin's rules give another, the time moves
//! to where they put the same reading. Where that has passed, the job keeps the old offset until
//! its next long enough pause.

use jiff::tz::{Offset, TimeZone};

use super::{LockedJob, RunTransaction};
use crate::base::Millis;
use crate::base::time::{DAY, HOUR, MINUTE, SECOND, instant, timestamp};
use crate::base::zones::host;
use crate::calendars::calendar::Calendars;
use crate::db::Result;
use crate::schedules::cron::Cron;
use crate::schedules::schedule::Timetable;

/// Offsets from UTC differ by multiples of this.
const STEP: Millis = 15 * MINUTE;
/// Far enough to find the pause of a weekend.
const LOOK_AHEAD: Millis = 8 * DAY;

impl RunTransaction<'_> {
    pub fn follow_zone_rules(&mut self) -> Result<()> {
        let (now, calendars) = (self.trusted_now()?, self.calendars.clone());
        self.locked_jobs().for_each(|locked_job| locked_job.follow_zone_rules(&calendars, now));
        Ok(())
    }
}

impl LockedJob {
    /// Moves the next time to this admin's rules, if that can be done now.
    pub(super) fn follow_zone_rules(&mut self, calendars: &Calendars, now: Millis) {
        let job = self.job.clone();
        let (Some(Ok(Timetable::Cron(cron, zone))), Some(next)) =
            (&job.timetable, self.cursor.next_scheduled_for())
        else {
            return;
        };
        let own = zone.to_offset(timestamp(next));
        let stored =
            self.cursor.planned_offset.and_then(|seconds| Offset::from_seconds(seconds).ok());
        let planned = stored.unwrap_or_else(|| offset_of_format_1(cron, zone, next));
        self.cursor.planned_offset = Some(planned.seconds());
        let Some(agenda) =
            Some(&job).filter(|_| planned != own).and_then(|job| job.agenda(calendars))
        else {
            return;
        };
        let moved = instant(planned.to_datetime(timestamp(next)), zone);
        let shift = (moved - next).abs();
        // A job that runs all through some hours is not interrupted in the middle of them.
        let is_in_a_pause = !cron.follows_clock() || next - now > shift;
        if is_in_a_pause && moved > self.cursor.answered_through && agenda.due_at(moved) > now {
            self.cursor.answered_ahead.clear();
            self.plan(&agenda, agenda.unless_over(moved));
            self.cursor.planned_offset = Some(zone.to_offset(timestamp(moved)).seconds());
        } else if !has_pause(cron, zone, next, shift) {
            // It simply goes on by the new clock, as it does when daylight saving time begins.
            self.cursor.planned_offset = Some(own.seconds());
        }
    }

    /// The job's schedule with the offset of other rules, if it must still keep to those.
    pub(super) fn timetable_of_other_rules(&self) -> Option<Timetable> {
        let Some(Ok(Timetable::Cron(cron, zone))) = &self.job.timetable else { return None };
        let planned = Offset::from_seconds(self.cursor.planned_offset?).ok()?;
        (planned != zone.to_offset(timestamp(self.cursor.next_scheduled_for()?)))
            .then(|| Timetable::Cron(cron.clone(), TimeZone::fixed(planned)))
    }

    /// For a next time that this admin's rules have worked out.
    pub(super) fn note_planned_offset(&mut self) {
        let own = |(zone, next): (&TimeZone, Millis)| zone.to_offset(timestamp(next)).seconds();
        self.cursor.planned_offset = self.job.zone().zip(self.cursor.next_scheduled_for()).map(own);
    }
}

fn has_pause(cron: &Cron, zone: &TimeZone, from: Millis, length: Millis) -> bool {
    let is_quiet = |at| {
        cron.next_after(timestamp(at), zone).is_none_or(|next| next.as_millisecond() - at > length)
    };
    (from..from + LOOK_AHEAD).step_by(STEP as usize).any(is_quiet)
}

/// Format 1 kept no offset, and took its rules from the host's files. This finds one with which
/// the schedule has the time `next`.
fn offset_of_format_1(cron: &Cron, zone: &TimeZone, next: Millis) -> Offset {
    let fits =
        |zone: &TimeZone| cron.next_after(timestamp(next - SECOND), zone) == Some(timestamp(next));
    let own = zone.to_offset(timestamp(next));
    if fits(zone) {
        return own;
    }
    let of_host = host::zone_file(zone).map(|file| file.to_offset(timestamp(next)));
    let distances = (STEP..=14 * HOUR).step_by(STEP as usize).flat_map(|by| [by, -by]);
    let nearby =
        distances.filter_map(|by| Offset::from_seconds(own.seconds() + (by / SECOND) as i32).ok());
    of_host.into_iter().chain(nearby).find(|&offset| fits(&TimeZone::fixed(offset))).unwrap_or(own)
}
