//! What the editor shows of a schedule as it is typed.

use belfry_web::views::jobs::{Fire, SchedulePreview};
use belfry_web::{Form, Messages};
use jiff::tz::TimeZone;

use super::{form as job_form, words};
use crate::base::time::timestamp;
use crate::base::{Invalid, Millis};
use crate::calendars;
use crate::calendars::calendar::Calendars;
use crate::console::forms::{self, Typed};
use crate::console::present::Label;
use crate::console::problem::Reply;
use crate::console::visit::{User, show};
use crate::schedules::agenda::Agenda;
use crate::schedules::schedule::Timetable;
use crate::schedules::{self, Coming};

const PREVIEWED_TIMES: usize = 5;
/// With a calendar, enough to get past a weekend.
const PREVIEWED_WITH_CALENDAR: usize = 10;

/// A half-typed schedule is the usual case here, so its error is an ordinary answer.
pub async fn show_preview(user: User, Typed(mut form): Typed) -> Reply {
    // They matter only to the spread, and may not be typed yet.
    for field in ["group", "name"] {
        form.set(field, forms::text(&form, field).unwrap_or_else(|| "?".into()));
    }
    let mut preview = SchedulePreview {
        f: &user.f,
        words: None,
        fires: Vec::new(),
        notes: Vec::new(),
        clock_note: None,
        problem: None,
    };
    let calendars = calendars::all(user.node()).await?;
    if let Err(invalid) = fill(&mut preview, &user, &form, &calendars) {
        preview.problem = forms::text(&form, &invalid.field).map(|_| user.say(invalid.cause));
    }
    show(preview)
}

fn fill(
    preview: &mut SchedulePreview,
    user: &User,
    form: &Form,
    calendars: &Calendars,
) -> Result<(), Invalid> {
    let (t, now) = (user.f.t, user.node().now());
    let spec = job_form::timing(form, t)?.cleaned(&user.node().settings.default_zone)?;
    let Some(schedule) = &spec.schedule else { return Ok(()) };
    let timetable = schedule.timetable()?;
    let agenda = Agenda::new(&timetable, &spec, calendars)?;
    let count = if spec.calendar.is_some() { PREVIEWED_WITH_CALENDAR } else { PREVIEWED_TIMES };
    preview.words = words::describe(&timetable, t);
    preview.fires = next_fires(user, agenda, count);
    preview.notes.extend(spec.spread_seconds.map(|_| t.spread_offset(t.duration(agenda.offset))));
    preview.notes.extend(
        user.say_all(
            spec.calendar.as_ref().and_then(|used| calendars.get(&used.name)?.warning(now)),
        ),
    );
    preview.clock_note = clock_note(&timetable, now, t);
    preview.problem = preview.fires.is_empty().then(|| t.no_next_fire().to_owned());
    Ok(())
}

/// In the schedule's own zone. The first after a clock change is marked.
fn next_fires(user: &User, agenda: Agenda, count: usize) -> Vec<Fire> {
    let (t, now) = (user.f.t, user.node().now());
    let zone = agenda.zone().unwrap_or(&user.node().settings.default_zone);
    let mut before = now;
    let fire = |Coming { first, last, count, reason }| Fire {
        weekday: timestamp(first.due_at).to_zoned_datetime(zone.clone()).weekday().label(t),
        time: user.time_in(first.due_at, zone),
        clock_change: shift(zone, std::mem::replace(&mut before, first.due_at), first.due_at, t),
        is_moved: first.is_moved(),
        skipped: reason.map(|reason| user.say(reason)),
        stretch: (count > 1).then(|| (count, user.time_in(last.due_at, zone))),
    };
    schedules::coming(agenda, agenda.first_after(now)).take(count).map(fire).collect()
}

/// The next five times seldom reach the next change, and that is when a schedule surprises.
fn clock_note(timetable: &Timetable, now: Millis, t: &Messages) -> Option<(String, &'static str)> {
    let Timetable::Cron(cron, zone) = timetable else { return None };
    let change = zone.following(timestamp(now)).next()?.timestamp();
    let shift = shift(zone, now, change.as_millisecond(), t)?;
    let date = change.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d");
    let rule = if cron.follows_clock() { t.clock_rule_following() } else { t.clock_rule_fixed() };
    Some((t.next_clock_change(date, shift), rule))
}

fn shift(zone: &TimeZone, from: Millis, to: Millis, t: &Messages) -> Option<String> {
    let offset = |at| zone.to_offset(timestamp(at)).seconds();
    let seconds = offset(to) - offset(from);
    let length = t.period(seconds.unsigned_abs());
    match seconds {
        0 => None,
        1.. => Some(t.clocks_forward(length)),
        _ => Some(t.clocks_back(length)),
    }
}
