//! Which days of a month the two day fields select. In a set of days, bit `n` is day `n`.

use jiff::civil::Date;

const SUNDAY: u8 = 1;
const SATURDAY: u8 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Days {
    pub of_month: MonthDays,
    pub of_week: Weekdays,
    /// A day need match only one of the fields, as in a crontab that restricts both.
    pub either: bool,
}

/// The day-of-month field: the union of four sets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct MonthDays {
    pub plain: u32,
    /// Bit `n` is `nW`.
    pub weekday_near: u32,
    /// Bit `n` is `L-n`.
    pub before_last: u32,
    /// Bit `n` is `L-nW`.
    pub weekday_near_before_last: u32,
}

/// The weekday field. Weekdays are 1 (Sunday) to 7, whichever form was written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Weekdays {
    /// Bit `n` is weekday `n`.
    Every(u8),
    Last {
        weekday: u8,
    },
    Nth {
        weekday: u8,
        nth: u8,
    },
}

/// All that the day fields need to know about a month.
#[derive(Clone, Copy)]
struct Shape {
    length: u8,
    first_weekday: u8,
}

impl Days {
    pub(super) const ALL: Self = Self {
        of_month: MonthDays {
            plain: !1,
            weekday_near: 0,
            before_last: 0,
            weekday_near_before_last: 0,
        },
        of_week: Weekdays::Every(!1),
        either: false,
    };

    pub(super) fn in_month_of(&self, date: Date) -> u32 {
        self.select(Shape {
            length: date.days_in_month() as u8,
            first_weekday: date.first_of_month().weekday().to_sunday_one_offset() as u8,
        })
    }

    /// The months (bit 1 is January) that have a selected day in at least some years.
    pub(super) fn possible_months(&self) -> u16 {
        const LONGEST: [u8; 12] = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        let possible = |length| {
            (SUNDAY..=SATURDAY)
                .any(|first_weekday| self.select(Shape { length, first_weekday }) != 0)
        };
        (1..)
            .zip(LONGEST)
            .filter(|&(month, length)| possible(length) || month == 2 && possible(28))
            .fold(0, |months, (month, _)| months | 1 << month)
    }

    fn select(&self, month: Shape) -> u32 {
        let (by_date, by_weekday) = (self.of_month.select(month), self.of_week.select(month));
        month.all_days() & if self.either { by_date | by_weekday } else { by_date & by_weekday }
    }
}

impl MonthDays {
    fn select(&self, month: Shape) -> u32 {
        let from_end = |offsets: u32| offsets.reverse_bits() >> (31 - month.length);
        let mut days = self.plain | from_end(self.before_last);
        let mut near =
            (self.weekday_near | from_end(self.weekday_near_before_last)) & month.all_days();
        while near != 0 {
            days |= 1 << month.working_day_nearest(near.trailing_zeros() as u8);
            near &= near - 1;
        }
        days
    }
}

impl Weekdays {
    fn select(self, month: Shape) -> u32 {
        const WEEK: u64 = 0x7f;
        const FIVE_WEEKS: u64 = 1 | 1 << 7 | 1 << 14 | 1 << 21 | 1 << 28;
        let (weekdays, window) = match self {
            Self::Every(weekdays) => (weekdays, u64::MAX),
            Self::Last { weekday } => (1 << weekday, WEEK << (month.length - 6)),
            Self::Nth { weekday, nth } => (1 << weekday, WEEK << (7 * nth - 6)),
        };
        // Turn the week so that it starts on the 1st, then repeat it through the month.
        let week = u64::from(weekdays >> 1);
        let first_week = (week | week << 7) >> (month.first_weekday - 1) & WEEK;
        ((first_week * FIVE_WEEKS) << 1 & window) as u32
    }
}

impl Shape {
    fn all_days(self) -> u32 {
        u32::MAX >> (31 - self.length) & !1
    }

    fn working_day_nearest(self, day: u8) -> u8 {
        match (self.first_weekday + day - 2) % 7 + 1 {
            SATURDAY if day == 1 => 3,
            SATURDAY => day - 1,
            SUNDAY if day == self.length => day - 2,
            SUNDAY => day + 1,
            _ => day,
        }
    }
}
