//! Creating and editing a calendar. A file's events are shown in the fields before they are saved.

use std::future::ready;
use std::sync::Arc;

use axum::extract::Path;
use axum::http::StatusCode;
use belfry_web::Form;
use belfry_web::views::calendars::{CalendarEditor, ChangedJob, RunChanges};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::titles;
use crate::base::input::shorten;
use crate::base::version::{Version, digest};
use crate::calendars::calendar::ical::{Kind, Reading};
use crate::calendars::calendar::{Calendar, CalendarSpec, Day};
use crate::calendars::calendar_changes::{self, Change, JobChanges};
use crate::calendars::{self};
use crate::console::conflict;
use crate::console::forms::{self, Typed};
use crate::console::present::{self, Label};
use crate::console::problem::Reply;
use crate::console::visit::{User, show_as};
use crate::error;
use crate::texts;

const JOBS_SHOWN: usize = 2_000;
const LEFT_OUT_CHARS: usize = 1_000;

pub async fn blank(user: User) -> Reply {
    let spec = CalendarSpec {
        zone: user.node().settings.default_zone.iana_name().unwrap_or_default().to_owned(),
        ..CalendarSpec::default()
    };
    editor(&user, None, write(&spec), Vec::new(), StatusCode::OK)
}

pub async fn open(user: User, Path(name): Path<String>) -> Reply {
    let stored = calendars::get(user.node(), &name).await?;
    editor(
        &user,
        Some(name),
        conflict::opened(write(&stored.spec), &stored.spec.version()),
        Vec::new(),
        StatusCode::OK,
    )
}

pub async fn create(user: User, Typed(form): Typed) -> Reply {
    submit(&user, None, form).await
}

pub async fn update(user: User, Path(name): Path<String>, Typed(mut form): Typed) -> Reply {
    user.actor.require_administrator()?;
    let stored = &calendars::get(user.node(), &name).await?.spec;
    form.set("name", &stored.name);
    if conflict::arose(&mut form, write(stored), &stored.version(), user.f.t) {
        return editor(&user, Some(name), form, Vec::new(), StatusCode::CONFLICT);
    }
    submit(&user.expecting(stored.version()), Some(name), form).await
}

/// A file that has not been read yet is read first, whichever button was pressed.
async fn submit(user: &User, name: Option<String>, mut form: Form) -> Reply {
    user.actor.require_administrator()?;
    let (node, actor) = (user.node(), &user.actor);
    titles::apply(&mut form);
    let outcome = match (forms::text(&form, "file"), &name) {
        (Some(file), _) => match with_file(user, &form, file).await {
            Ok((merged, report)) => return editor(user, name, merged, report, StatusCode::OK),
            Err(error) => Err(error),
        },
        (None, None) => calendars::create(node, actor, read(&form)).await,
        (None, Some(stored)) => match unseen_changes(user, stored, &form).await {
            Ok(Some(changes)) => {
                return show_editor(user, name, form, Vec::new(), Some(changes), StatusCode::OK);
            }
            Ok(None) => calendars::update(node, actor, stored, read(&form)).await,
            Err(error) => Err(error),
        },
    };
    match outcome {
        Ok(saved) => Ok(user.redirect(&format!(
            "/calendars/{}",
            utf8_percent_encode(&saved.spec.name, NON_ALPHANUMERIC)
        ))),
        Err(error) => {
            let zone = &node.settings.default_zone;
            let check =
                |form| ready(Calendar::new(read(&form), zone).map(drop).map_err(Into::into));
            let status = forms::refuse_all(
                &mut form,
                user.f.t,
                error,
                &forms::sound([("name", "any")]),
                check,
            )
            .await?;
            editor(user, name, form, Vec::new(), status)
        }
    }
}

/// What saving would do to coming runs, unless that is nothing or the form has just shown it.
async fn unseen_changes(user: &User, name: &str, form: &Form) -> error::Result<Option<RunChanges>> {
    let (node, t) = (user.node(), user.f.t);
    // Not of the changes themselves, which move on while the person reads them.
    let seen = digest(&(read(form), &calendars::get(node, name).await?.spec));
    if form.value("seen") == seen {
        return Ok(None);
    }
    let jobs = calendar_changes::preview(node, &user.actor, name, read(form)).await?;
    let row = |JobChanges { job, count, changes }: &JobChanges| {
        let zone = job.zone().unwrap_or(&node.settings.default_zone);
        let time = |at| user.time_in(at, zone).text;
        let line = |change: &Change| {
            let effect = match (change.before, change.after) {
                (_, None) => t.change_skipped().to_owned(),
                (_, Some(after)) if after < node.now() => {
                    t.change_past(time(after), job.spec.misfire.label(t))
                }
                (None, Some(after)) => t.change_runs(time(after)),
                (Some(before), Some(after)) => t.change_moves(time(before), time(after)),
            };
            let more = (change.count > 1).then(|| t.change_same_day(change.count - 1));
            (time(change.scheduled_for), effect + &more.unwrap_or_default())
        };
        let named: u64 = changes.iter().map(|change| change.count).sum();
        ChangedJob {
            job: present::job_link(job),
            lines: changes.iter().map(line).collect(),
            more: count - named,
        }
    };
    Ok((!jobs.is_empty()).then(|| RunChanges {
        heading: t.change_heading(jobs.len(), calendar_changes::DAYS_AHEAD),
        jobs: jobs.iter().take(JOBS_SHOWN).map(row).collect(),
        more_jobs: jobs.len().saturating_sub(JOBS_SHOWN),
        seen,
    }))
}

async fn with_file(user: &User, form: &Form, file: String) -> error::Result<(Form, Vec<String>)> {
    let (node, t) = (user.node(), user.f.t);
    let typed = Arc::new(Calendar::new(read(form), &node.settings.default_zone)?);
    let reading = forms::word(form, "reading")?.unwrap_or_default();
    let (spec, tally) = calendars::read_file(node, typed, file.into_bytes(), reading).await?;
    let mut report = vec![t.calendar_read(tally.holidays, tally.working_days, tally.blackouts)];
    if !tally.left_out.is_empty() {
        report.push(t.calendar_left_out(shorten(&tally.left_out.join(", "), LEFT_OUT_CHARS)));
    }
    if !tally.unreadable.is_empty() {
        let each = tally
            .unreadable
            .iter()
            .map(|event| user.say(texts::with_detail(&event.title, &event.cause)));
        report
            .push(t.calendar_unreadable(shorten(&Vec::from_iter(each).join("; "), LEFT_OUT_CHARS)));
    }
    if !tally.doubtful.is_empty() {
        report.push(t.calendar_doubtful(tally.doubtful.len()));
    }
    if tally.titles.len() > titles::MAX_SHOWN {
        report.push(t.calendar_more_titles(titles::MAX_SHOWN));
    }
    let mut merged = write(&spec);
    titles::write(&tally.titles, &mut merged);
    conflict::carry(form, &mut merged);
    Ok((merged, report))
}

fn editor(
    user: &User,
    name: Option<String>,
    form: Form,
    report: Vec<String>,
    status: StatusCode,
) -> Reply {
    show_editor(user, name, form, report, None, status)
}

fn show_editor(
    user: &User,
    name: Option<String>,
    form: Form,
    report: Vec<String>,
    changes: Option<RunChanges>,
    status: StatusCode,
) -> Reply {
    user.actor.require_administrator()?;
    let (weekdays, readings) =
        (present::choices(Day::ALL, user.f.t), present::choices(Reading::ALL, user.f.t));
    let (titles, kinds) = (titles::rows(&form, user.f.t), present::choices(Kind::ALL, user.f.t));
    show_as(
        status,
        CalendarEditor {
            f: &user.f,
            name,
            form,
            titles,
            kinds,
            weekdays,
            readings,
            report,
            changes,
        },
    )
}

fn write(spec: &CalendarSpec) -> Form {
    let mut form = Form::default();
    form.set("name", &spec.name);
    form.set("description", &spec.description);
    form.set("zone", &spec.zone);
    spec.working_week.iter().for_each(|day| form.set(day.as_str(), true));
    form.set("holidays", spec.holidays.join("\n"));
    form.set("working_days", spec.working_days.join("\n"));
    form.set("blackouts", spec.blackouts.join("\n"));
    form.set("known_until", spec.known_until.as_deref().unwrap_or_default());
    form
}

fn read(form: &Form) -> CalendarSpec {
    CalendarSpec {
        name: form.value("name").to_owned(),
        description: form.value("description").to_owned(),
        zone: form.value("zone").to_owned(),
        working_week: Day::ALL
            .iter()
            .copied()
            .filter(|day| form.holds(day.as_str(), "true"))
            .collect(),
        holidays: forms::lines(form, "holidays"),
        working_days: forms::lines(form, "working_days"),
        blackouts: forms::lines(form, "blackouts"),
        known_until: forms::text(form, "known_until"),
    }
}
