//! Telling a wrong `--cron-zone` from a few odd jobs.

use jiff::tz::{Offset, TimeZone};

use crate::schedules::schedule::Timetable;
use crate::xxl_job::import::model::Started;

const QUARTER_HOUR_SECONDS: i32 = 900;
/// From UTC−12 to UTC+14.
const QUARTER_HOURS: std::ops::RangeInclusive<i32> = -48..=56;

/// Cron jobs, each with the next time that the source has stored for it.
#[derive(Default)]
pub struct Evidence(pub Vec<(Started, Timetable)>);

impl Evidence {
    /// An offset that explains more of the stored times than the jobs' own zone does.
    pub fn likelier_offset(&self) -> Option<Offset> {
        let differing = |zone: Option<&TimeZone>, at_most: usize| {
            let differs = |(started, timetable): &&(Started, Timetable)| match (timetable, zone) {
                (Timetable::Cron(cron, _), Some(zone)) => {
                    started.disagreement(&Timetable::Cron(cron.clone(), zone.clone())).is_some()
                }
                _ => started.disagreement(timetable).is_some(),
            };
            self.0.iter().filter(differs).take(at_most).count()
        };
        let (mut fewest, mut best) = (differing(None, usize::MAX), None);
        for quarters in QUARTER_HOURS {
            let offset = Offset::from_seconds(quarters * QUARTER_HOUR_SECONDS).ok()?;
            let count = differing(Some(&TimeZone::fixed(offset)), fewest);
            if count < fewest {
                (fewest, best) = (count, Some(offset));
            }
        }
        best
    }
}
