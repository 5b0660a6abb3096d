//! What an expression selects, however it was spelled, so that it can be put into words.

use jiff::civil::Weekday;

use super::calendar::Calendar;
use super::days::Weekdays;

/// Every list is ascending.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outline {
    pub seconds: Vec<u32>,
    pub minutes: Vec<u32>,
    pub hours: Vec<u32>,
    /// Days of the month, given by number.
    pub dates: Vec<u32>,
    pub moving_dates: Vec<MovingDate>,
    pub weekdays: WeekdayRule,
    /// A day need match only its date or its weekday.
    pub either: bool,
    pub months: Vec<u32>,
    /// `None` for every year.
    pub years: Option<Vec<u32>>,
}

/// A day whose number depends on the month.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MovingDate {
    /// `15W`.
    WorkdayNear(u32),
    /// `L-3`.
    BeforeLast(u32),
    /// `L-3W`.
    WorkdayNearBeforeLast(u32),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum WeekdayRule {
    /// Monday first.
    Every(Vec<Weekday>),
    Last(Weekday),
    Nth(u32, Weekday),
}

impl Calendar {
    pub(super) fn outline(&self) -> Outline {
        let of_month = self.days.of_month;
        let moving = |set: u32, kind: fn(u32) -> MovingDate| members(set).into_iter().map(kind);
        let weekday = |number: u8| Weekday::Saturday.wrapping_add(i64::from(number));
        let mut years: Vec<_> = (self.years.iter())
            .flat_map(|run| (run.first..=run.last).step_by(run.step as usize))
            .collect();
        years.sort_unstable();
        years.dedup();
        Outline {
            seconds: members(self.seconds),
            minutes: members(self.minutes),
            hours: members(self.hours),
            dates: members(of_month.plain),
            moving_dates: moving(of_month.weekday_near, MovingDate::WorkdayNear)
                .chain(moving(of_month.before_last, MovingDate::BeforeLast))
                .chain(moving(of_month.weekday_near_before_last, MovingDate::WorkdayNearBeforeLast))
                .collect(),
            weekdays: match self.days.of_week {
                Weekdays::Every(set) => {
                    let days = [2, 3, 4, 5, 6, 7, 1].into_iter().filter(|day| set >> day & 1 == 1);
                    WeekdayRule::Every(days.map(weekday).collect())
                }
                Weekdays::Last { weekday: day } => WeekdayRule::Last(weekday(day)),
                Weekdays::Nth { weekday: day, nth } => WeekdayRule::Nth(nth.into(), weekday(day)),
            },
            either: self.days.either,
            months: members(self.months),
            years: (!self.years.is_empty()).then_some(years),
        }
    }
}

fn members(set: impl Into<u64>) -> Vec<u32> {
    let set = set.into();
    (0..u64::BITS).filter(|bit| set >> bit & 1 == 1).collect()
}
