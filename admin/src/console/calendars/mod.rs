//! The pages of calendars.

mod editor;
mod titles;

use axum::extract::Path;
use axum::routing::{get, post};
use belfry_web::views::calendars::{self as shown, CalendarList, CalendarPage, CalendarRow, Month};
use belfry_web::views::jobs::JobLink;
use jiff::ToSpan;
use jiff::civil::Date;

use super::Route;
use super::present::{self, Label};
use super::problem::Reply;
use super::visit::{User, show};
use crate::base::time::date_of;
use crate::calendars;
use crate::calendars::calendar::{Calendar, Day};

const MONTHS: usize = 12;
const JOBS_NAMED: usize = 50;

pub fn routes() -> Vec<Route> {
    vec![
        ("/calendars", get(list)),
        ("/calendars/_new", get(editor::blank).post(editor::create)),
        ("/calendars/{name}", get(page)),
        ("/calendars/{name}/edit", get(editor::open).post(editor::update)),
        ("/calendars/{name}/delete", post(delete)),
    ]
}

async fn list(user: User) -> Reply {
    let all = calendars::list(user.node()).await?;
    show(CalendarList { f: &user.f, calendars: all.iter().map(|one| row(&user, one)).collect() })
}

async fn page(user: User, Path(name): Path<String>) -> Reply {
    let (node, t) = (user.node(), user.f.t);
    let calendar = calendars::get(node, &name).await?;
    let (named, count) = calendars::jobs(node, &user.actor, &name, JOBS_NAMED).await?;
    let months = date_of(node.now(), &calendar.zone).first_of_month().series(1.month());
    let (spec, row) = (&calendar.spec, row(&user, &calendar));
    show(CalendarPage {
        f: &user.f,
        weekdays: Day::ALL.iter().map(|day| day.label(t)).collect(),
        months: months.take(MONTHS).map(|first| month(&calendar, first)).collect(),
        facts: present::facts([
            (t.working_week(), Some(row.week.clone())),
            (t.zone(), Some(row.zone.clone())),
            (t.known_until(), row.known_until.clone()),
            (t.holidays(), Some(spec.holidays.join("\n"))),
            (t.working_days(), Some(spec.working_days.join("\n"))),
            (t.blackouts(), Some(spec.blackouts.join("\n"))),
        ]),
        calendar: row,
        jobs: (
            named.into_iter().map(|(id, path)| JobLink { id, path }).collect(),
            count.saturating_sub(JOBS_NAMED),
        ),
    })
}

async fn delete(user: User, Path(name): Path<String>) -> Reply {
    calendars::delete(user.node(), &user.actor, &name).await?;
    Ok(user.redirect("/calendars"))
}

fn row(user: &User, calendar: &Calendar) -> CalendarRow {
    let spec = &calendar.spec;
    CalendarRow {
        name: spec.name.clone(),
        description: spec.description.clone(),
        zone: spec.zone.clone(),
        week: spec.working_week.iter().map(|day| day.label(user.f.t)).collect::<Vec<_>>().join(" "),
        known_until: calendar.known_until().map(|date| date.to_string()),
        warning: calendar.warning(user.node().now()).map(|warning| user.say(warning)),
    }
}

fn month(calendar: &Calendar, first: Date) -> Month {
    let day = |date: Date| shown::Day {
        number: date.day(),
        class: match (calendar.is_working(date), calendar.listing(date)) {
            (true, None) => "",
            (true, Some(_)) => "made-up",
            (false, None) => "off",
            (false, Some(_)) => "holiday",
        },
        name: calendar.listing(date).unwrap_or_default().to_owned(),
    };
    Month {
        title: first.strftime("%Y-%m").to_string(),
        lead: Day::from(first.weekday()) as usize,
        days: first
            .series(1.day())
            .take_while(|date| date.month() == first.month())
            .map(day)
            .collect(),
    }
}
