//! The days, months and years of an expression.

use belfry_web::Messages;
use jiff::civil::Weekday;

use super::{listed, ranges, step};
use crate::console::present::Label;
use crate::schedules::cron::{MovingDate, Outline, WeekdayRule};

pub struct Days {
    /// `None` for every day.
    pub which: Option<String>,
    /// The months, unless `which` names them, and the years.
    pub limits: Vec<String>,
}

pub fn describe(outline: &Outline, t: &Messages) -> Option<Days> {
    let mut months = match outline.months.len() {
        12 => None,
        _ => Some(listed(ranges(&outline.months, |month| t.cron_month(month), t), t)?),
    };
    let any_date = outline.dates.len() == 31;
    let any_weekday = matches!(&outline.weekdays, WeekdayRule::Every(days) if days.len() == 7);
    let is_weekly = matches!(outline.weekdays, WeekdayRule::Every(_));
    let each_month = || t.cron_each_month().to_owned();
    let which = match (any_date, any_weekday) {
        (true, true) => None,
        (true, _) | (_, true) if outline.either => None,
        (true, false) if is_weekly => Some(weekdays(&outline.weekdays, &each_month(), t)?),
        (true, false) => {
            Some(weekdays(&outline.weekdays, &months.take().unwrap_or_else(each_month), t)?)
        }
        (false, true) => Some(dates(outline, &months.take().unwrap_or_else(each_month), t)?),
        (false, false) => {
            let dates = dates(outline, &each_month(), t)?;
            let weekdays = weekdays(&outline.weekdays, &each_month(), t)?;
            Some(match outline.either {
                true => t.cron_either(dates, weekdays),
                false => t.cron_both(dates, weekdays),
            })
        }
    };
    let years = match &outline.years {
        Some(years) => Some(listed(ranges(years, |year| t.cron_year(year), t), t)?),
        None => None,
    };
    Some(Days { which, limits: months.into_iter().chain(years).collect() })
}

fn dates(outline: &Outline, months: &str, t: &Messages) -> Option<String> {
    let days = &outline.dates;
    let mut items = ranges(days, |day| t.cron_date(day), t);
    if let Some(step) = step(days).filter(|&step| step > 1 && days.len() > 4) {
        items = vec![t.cron_date_steps(step, t.cron_date(days[0]), t.cron_date(*days.last()?))];
    }
    let before_last = |days| match days {
        0 => t.cron_last_day().to_owned(),
        _ => t.cron_from_last(t.cron_ordinal(days + 1)),
    };
    items.extend(outline.moving_dates.iter().map(|&date| match date {
        MovingDate::WorkdayNear(day) => t.cron_workday_near(t.cron_date(day)),
        MovingDate::BeforeLast(days) => before_last(days),
        MovingDate::WorkdayNearBeforeLast(0) => t.cron_last_workday().to_owned(),
        MovingDate::WorkdayNearBeforeLast(days) => t.cron_workday_near(before_last(days)),
    }));
    Some(t.cron_of_months(listed(items, t)?, months))
}

fn weekdays(rule: &WeekdayRule, months: &str, t: &Messages) -> Option<String> {
    Some(match rule {
        WeekdayRule::Every(days) => {
            let numbers: Vec<u32> =
                days.iter().map(|day| day.to_monday_zero_offset().unsigned_abs().into()).collect();
            let name = |number| Weekday::Monday.wrapping_add(i64::from(number)).label(t).to_owned();
            t.cron_weekly(listed(ranges(&numbers, name, t), t)?)
        }
        WeekdayRule::Last(day) => t.cron_of_months(t.cron_last_weekday(day.label(t)), months),
        WeekdayRule::Nth(nth, day) => {
            t.cron_of_months(t.cron_nth_weekday(t.cron_ordinal(*nth), day.label(t)), months)
        }
    })
}
