//! Tells the three forms of expression apart, and reads what is special to the day fields.

use jiff::civil::Weekday;

use super::calendar::Calendar;
use super::days::{Days, MonthDays, Weekdays};
use super::error::CronError;
use super::expand;
use super::field::{Field, Run, Source, starts_with_digit};
use crate::base::input::quote;
use crate::texts::{self, Text, ToText};

const SHORTHANDS: [(&str, [&str; 5]); 7] = [
    ("@hourly", ["0", "*", "*", "*", "*"]),
    ("@daily", ["0", "0", "*", "*", "*"]),
    ("@midnight", ["0", "0", "*", "*", "*"]),
    ("@weekly", ["0", "0", "*", "*", "0"]),
    ("@monthly", ["0", "0", "1", "*", "*"]),
    ("@yearly", ["0", "0", "1", "1", "*"]),
    ("@annually", ["0", "0", "1", "1", "*"]),
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Quartz,
    Spring,
    Crontab,
}

pub(super) fn expression(fields: &[&str]) -> Result<Calendar, CronError> {
    match *fields {
        [word, ..] if word.starts_with('@') => shorthand(&fields.join(" ")),
        [minute, hour, day, month, weekday] => {
            if fields.contains(&"?") {
                return Err(CronError::whole(texts::cron_question_mark_in_crontab()));
            }
            calendar(["0", minute, hour, day, month, weekday, "*"], Form::Crontab)
        }
        [_, _, _, _, _, sixth, ..] if is_command(sixth) => {
            Err(CronError::whole(texts::cron_has_command(quote(sixth))))
        }
        [second, minute, hour, day, month, weekday, ref year @ ..] if year.len() <= 1 => {
            let form = if day == "?" || weekday == "?" { Form::Quartz } else { Form::Spring };
            let year = year.first().unwrap_or(&"*");
            calendar([second, minute, hour, day, month, weekday, year], form)
        }
        _ => Err(wrong_field_count(fields)),
    }
}

fn is_command(field: &str) -> bool {
    let path = field.trim_start_matches(['.', '~']).strip_prefix('/');
    path.is_some_and(|path| path.starts_with(char::is_alphabetic))
}

fn wrong_field_count(fields: &[&str]) -> CronError {
    let found = match fields {
        [] => texts::cron_empty(),
        [only] => texts::cron_one_field(quote(only)),
        [_, _, _, _, _, _, _, eighth, ..] => texts::cron_eighth_field(quote(eighth)),
        _ => texts::cron_has_fields(quote(&fields.join(" ")), fields.len()),
    };
    CronError::whole(texts::cron_field_count(&found))
}

fn shorthand(text: &str) -> Result<Calendar, CronError> {
    match SHORTHANDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        Some((_, fields)) => expression(fields),
        None => {
            let names = SHORTHANDS.map(|(name, _)| name).join(", ");
            Err(CronError::whole(texts::cron_unknown_shorthand(quote(text), &names)))
        }
    }
}

fn calendar(texts: [&str; 7], form: Form) -> Result<Calendar, CronError> {
    let [second, minute, hour, day, month, weekday, year] = texts;
    let source = |field, text| Source { field, text, crontab: form == Form::Crontab };
    let (day, weekday) = (source(Field::Day, day), source(Field::Weekday, weekday));

    let second_runs = source(Field::Second, second).runs()?;
    let minute_runs = source(Field::Minute, minute).runs()?;
    let hour_runs = source(Field::Hour, hour).runs()?;
    let (day_runs, month_days) = month_days(day)?;
    let month_runs = source(Field::Month, month).runs()?;
    if form == Form::Spring {
        refuse_weekday_numbers(weekday)?;
    }
    let (weekday_runs, one_weekday) = weekdays(weekday, form)?;
    let years = if year == "*" { Vec::new() } else { source(Field::Year, year).runs()? };
    let either = either_day_field_suffices(day, weekday, form)?;

    let [seconds, minutes, hours, plain_days, months, plain_weekdays] = expand::bit_sets([
        &second_runs,
        &minute_runs,
        &hour_runs,
        &day_runs,
        &month_runs,
        &weekday_runs,
    ])?;
    let days = Days {
        of_month: MonthDays { plain: plain_days as u32, ..month_days },
        of_week: one_weekday.unwrap_or(Weekdays::Every(plain_weekdays as u8)),
        either,
    };
    Ok(Calendar {
        seconds,
        minutes,
        hours: hours as u32,
        months: months as u16,
        months_with_a_day: months as u16 & days.possible_months(),
        days,
        years: years.into(),
        follows_clock: is_wildcard(Field::Minute, &minute_runs, minutes)
            || is_wildcard(Field::Hour, &hour_runs, hours),
    })
}

/// `0/5` is how Quartz users write `*/5`, and `0-23` is `*`, so they count as wildcards too.
fn is_wildcard(field: Field, runs: &[Run], values: u64) -> bool {
    values.count_ones() == field.cycle()
        || runs.iter().any(|run| run.open && run.step <= run.last - run.first)
}

fn either_day_field_suffices(day: Source, weekday: Source, form: Form) -> Result<bool, CronError> {
    match (form, day.text, weekday.text) {
        // Debian's cron looks at the first character only, so `*/2` is not a restriction.
        (Form::Crontab, day, weekday) => Ok(!day.starts_with('*') && !weekday.starts_with('*')),
        (_, "?", "?") => Err(weekday.refuse(texts::cron_no_day_field())),
        (_, "?" | "*", _) | (_, _, "?" | "*") => Ok(false),
        (_, day, _) => Err(weekday.refuse(texts::cron_both_day_fields(quote(day)))),
    }
}

/// The plain items of the day-of-month field, and those with `L` or `W`.
fn month_days(source: Source) -> Result<(Vec<Run>, MonthDays), CronError> {
    let (mut runs, mut days) = (Vec::new(), MonthDays::default());
    if source.text == "?" {
        return Ok((vec![source.run("*")?], days));
    }
    for item in source.items()? {
        let before_w = item.strip_suffix(['W', 'w']);
        let day = before_w.unwrap_or(item);
        if let Some(offset) = day.strip_prefix(['L', 'l']) {
            let set = match before_w {
                Some(_) => &mut days.weekday_near_before_last,
                None => &mut days.before_last,
            };
            *set |= 1 << days_before_last(source, offset)?;
        } else if before_w.is_none() {
            runs.push(source.run(item)?);
        } else if day.is_empty() || day.contains(['-', '/', '*']) {
            return Err(source.refuse(texts::cron_misplaced_w()));
        } else {
            days.weekday_near |= 1 << source.value(day)?;
        }
    }
    Ok((runs, days))
}

fn days_before_last(source: Source, after_l: &str) -> Result<u32, CronError> {
    match after_l.strip_prefix('-') {
        Some(digits) => match source.number(digits, '-')? {
            offset @ 0..=30 => Ok(offset),
            _ => Err(source.refuse(texts::cron_bad_last_offset(digits))),
        },
        None if after_l.is_empty() => Ok(0),
        None => Err(source.refuse(texts::cron_text_after_l(quote(after_l)))),
    }
}

/// The plain items of the weekday field, or else its one item with `L` or `#`.
fn weekdays(source: Source, form: Form) -> Result<(Vec<Run>, Option<Weekdays>), CronError> {
    let text = source.text;
    let is_special = |item: &str| item.contains('#') || item.ends_with(['L', 'l']);
    if !source.items()?.any(is_special) {
        let source = if text == "?" { Source { text: "*", ..source } } else { source };
        return Ok((source.runs()?, None));
    }
    let (day, nth) = match text.split_once('#') {
        Some((day, nth)) => (day, Some(nth)),
        None => (text.trim_end_matches(['L', 'l']), None),
    };
    if form == Form::Quartz && text.eq_ignore_ascii_case("L") {
        return Ok((vec![source.run("SAT")?], None));
    }
    if day.is_empty()
        || text.contains([',', '-', '/'])
        || nth.is_none() && day.len() + 1 < text.len()
    {
        let mark = if nth.is_some() { '#' } else { 'L' };
        return Err(source.refuse(texts::cron_needs_one_weekday(format!("{mark:?}"))));
    }
    let weekday = source.value(day)? as u8;
    let rule = match nth.map(|nth| source.number(nth, '#')).transpose()? {
        None => Weekdays::Last { weekday },
        Some(nth @ 1..=5) => Weekdays::Nth { weekday, nth: nth as u8 },
        Some(_) => return Err(source.refuse(texts::cron_bad_week_number())),
    };
    Ok((Vec::new(), Some(rule)))
}

/// Without `?` nothing says whose numbering is meant, and a guess would fire on the wrong days.
fn refuse_weekday_numbers(source: Source) -> Result<(), CronError> {
    for item in source.items()? {
        if starts_with_digit(item) {
            let meanings = match (weekday_names(item, 1), weekday_names(item, 0)) {
                (Some(quartz), Some(spring)) => texts::cron_two_meanings(&quartz, &spring),
                _ => texts::cron_different_days(),
            };
            return Err(source.refuse(texts::cron_ambiguous_weekday(
                &meanings,
                texts::cron_use_weekday_names(),
            )));
        }
        if item.split_once('/').is_some_and(|(range, step)| !range.contains('-') && step != "1") {
            return Err(source.refuse(texts::cron_ambiguous_step(texts::cron_use_weekday_names())));
        }
    }
    Ok(())
}

/// Puts `3` or `1-5` into words, given the number of Sunday.
fn weekday_names(item: &str, sunday: usize) -> Option<Text> {
    let name = |digits: &str| {
        let number = digits.parse::<usize>().ok().filter(|number| (sunday..=7).contains(number))?;
        Some(Weekday::Sunday.wrapping_add((number - sunday) as i64).to_text())
    };
    item.split('-').map(name).collect::<Option<Vec<_>>>()?.into_iter().reduce(texts::from_to)
}
