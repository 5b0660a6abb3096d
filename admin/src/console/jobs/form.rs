//! Between a job and the editor's fields.

use std::str::FromStr;

use belfry_web::{Form, Messages};

use crate::base::Invalid;
use crate::base::input::quote;
use crate::calendars::calendar::{CalendarUse, DaysOff};
use crate::console::conflict;
use crate::console::forms::{self, items, lines, number, word};
use crate::console::present::Label;
use crate::executors::routing::Routing;
use crate::jobs::env;
use crate::jobs::for_each::ForEach;
use crate::jobs::for_each::ItemSource;
use crate::jobs::job::{
    After, Alarm, Blocking, CopyLogs, JobSpec, Language, Misfire, Retry, Task, WaitFor, When,
};
use crate::schedules::schedule::Schedule;
use crate::texts;

pub fn write(spec: &JobSpec) -> Form {
    let optional =
        |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut form = Form::default();
    form.set("group", &spec.group);
    form.set("name", &spec.name);
    form.set("description", &spec.description);
    form.set("owner", &spec.owner);
    form.set("tags", spec.tags.join(", "));
    form.set("enabled", spec.enabled);
    if spec.draft {
        form.set("draft", true);
    }
    match &spec.schedule {
        Some(Schedule::Cron { expression, zone }) => {
            form.set("schedule.type", "cron");
            form.set("schedule.expression", expression);
            form.set("schedule.zone", zone);
        }
        Some(Schedule::FixedRate { seconds }) => {
            form.set("schedule.type", "fixed_rate");
            form.set("schedule.seconds", seconds);
        }
        Some(Schedule::FixedDelay { seconds }) => {
            form.set("schedule.type", "fixed_delay");
            form.set("schedule.seconds", seconds);
        }
        Some(Schedule::Once { at }) => {
            form.set("schedule.type", "once");
            form.set("schedule.at", at);
        }
        None => form.set("schedule.type", "manual"),
    }
    form.set("starts_at", spec.starts_at.as_deref().unwrap_or_default());
    form.set("ends_at", spec.ends_at.as_deref().unwrap_or_default());
    form.set("spread_seconds", optional(spec.spread_seconds));
    form.set("calendar.name", spec.calendar.as_ref().map_or("", |used| &used.name));
    form.set(
        "calendar.days_off",
        spec.calendar.as_ref().map(|used| used.days_off).unwrap_or_default(),
    );
    form.set("after.parents", spec.parents().join("\n"));
    form.set("after.when", spec.after.as_ref().map(|after| after.when).unwrap_or_default());
    match &spec.task {
        Task::Handler { name } => {
            form.set("task.type", "handler");
            form.set("task.name", name);
        }
        Task::Script { language, source } => {
            form.set("task.type", "script");
            form.set("task.language", language);
            form.set("task.source", source);
        }
    }
    form.set("params", &spec.params);
    form.set("env", env::to_lines(&spec.env));
    form.set("routing", spec.routing);
    form.set("requires", spec.requires.join(", "));
    form.set("pools", spec.pools.join(", "));
    form.set(
        "priority",
        Some(spec.priority)
            .filter(|&priority| priority != 0)
            .map_or(String::new(), |priority| priority.to_string()),
    );
    let for_each = spec.for_each.clone().unwrap_or_default();
    form.set(
        "for_each.from",
        spec.for_each.as_ref().map_or("", |own| if own.from.is_some() { "parent" } else { "list" }),
    );
    form.set("for_each.items", for_each.items.join("\n"));
    form.set("for_each.concurrency", optional(for_each.concurrency));
    form.set("wait_for.jobs", spec.awaited().join("\n"));
    form.set(
        "wait_for.timeout_seconds",
        optional(spec.wait_for.as_ref().and_then(|wait_for| wait_for.timeout_seconds)),
    );
    form.set("blocking", spec.blocking);
    form.set("max_concurrent", optional(spec.max_concurrent));
    form.set("misfire", spec.misfire);
    form.set("timeout_seconds", optional(spec.timeout_seconds));
    form.set("retry.count", spec.retry.count);
    form.set("retry.delay_seconds", spec.retry.delay_seconds);
    form.set("retry.max_delay_seconds", optional(spec.retry.max_delay_seconds));
    form.set("children", spec.children.join("\n"));
    form.set("alarm.emails", spec.alarm.emails.join(", "));
    form.set("alarm.after_failures", optional(spec.alarm.after_failures));
    form.set("alarm.remind_seconds", optional(spec.alarm.remind_seconds));
    form.set("alarm.deadline_seconds", optional(spec.alarm.deadline_seconds));
    form.set("alarm.expected_seconds", optional(spec.alarm.expected_seconds));
    form.set("alarm.log_lines", optional(spec.alarm.log_lines));
    form.set("alarm.every_failure", spec.alarm.every_failure);
    form.set("alarm.ignore_missed", spec.alarm.ignore_missed);
    form.set("copy_logs", spec.copy_logs);
    form
}

/// `stored` is the job that is being edited.
pub fn read(form: &Form, stored: Option<&JobSpec>, t: &Messages) -> Result<JobSpec, Invalid> {
    let text = |field| form.value(field).to_owned();
    // A tag that came through the API may hold a comma, and must survive an edit of something else.
    let untouched_tags =
        stored.map(|spec| &spec.tags).filter(|tags| form.holds("tags", &tags.join(", ")));
    let usual = Retry::default();
    Ok(JobSpec {
        description: text("description"),
        owner: text("owner"),
        tags: untouched_tags.cloned().unwrap_or_else(|| items(form, "tags")),
        enabled: form.holds("enabled", "true"),
        draft: form.holds("draft", "true"),
        task: match form.value("task.type") {
            "handler" => Task::Handler { name: text("task.name") },
            "script" => script(form)?,
            other => return Err(unknown("task.type", other)),
        },
        params: text("params"),
        env: env::from_lines(form.value("env"))?,
        routing: word(form, "routing")?.unwrap_or_default(),
        requires: items(form, "requires"),
        pools: items(form, "pools"),
        priority: number(form, "priority", t)?.unwrap_or_default(),
        for_each: for_each(form, t)?,
        wait_for: Some(WaitFor {
            jobs: lines(form, "wait_for.jobs"),
            timeout_seconds: number(form, "wait_for.timeout_seconds", t)?,
        }),
        blocking: word(form, "blocking")?.unwrap_or_default(),
        max_concurrent: number(form, "max_concurrent", t)?,
        misfire: word(form, "misfire")?.unwrap_or_default(),
        timeout_seconds: number(form, "timeout_seconds", t)?,
        retry: Retry {
            count: number(form, "retry.count", t)?.unwrap_or(usual.count),
            delay_seconds: number(form, "retry.delay_seconds", t)?.unwrap_or(usual.delay_seconds),
            max_delay_seconds: number(form, "retry.max_delay_seconds", t)?,
        },
        // By line only, as a name may hold a comma.
        children: lines(form, "children"),
        after: Some(After {
            parents: lines(form, "after.parents"),
            when: word(form, "after.when")?.unwrap_or_default(),
        }),
        alarm: Alarm {
            emails: items(form, "alarm.emails"),
            after_failures: number(form, "alarm.after_failures", t)?,
            every_failure: form.holds("alarm.every_failure", "true"),
            remind_seconds: number(form, "alarm.remind_seconds", t)?,
            deadline_seconds: number(form, "alarm.deadline_seconds", t)?,
            expected_seconds: number(form, "alarm.expected_seconds", t)?,
            ignore_missed: form.holds("alarm.ignore_missed", "true"),
            log_lines: number(form, "alarm.log_lines", t)?,
        },
        copy_logs: word(form, "copy_logs")?.unwrap_or_default(),
        ..timing(form, t)?
    })
}

/// A job with only the fields that say when it is due.
pub fn timing(form: &Form, t: &Messages) -> Result<JobSpec, Invalid> {
    let task = Task::Handler { name: "any".into() };
    let plain = JobSpec::new(form.value("group"), form.value("name"), task);
    // Without a schedule the other fields are hidden.
    let Some(schedule) = schedule(form, t)? else { return Ok(plain) };
    let days_off = word(form, "calendar.days_off")?.unwrap_or_default();
    Ok(JobSpec {
        schedule: Some(schedule),
        starts_at: forms::text(form, "starts_at"),
        ends_at: forms::text(form, "ends_at"),
        spread_seconds: number(form, "spread_seconds", t)?,
        calendar: forms::text(form, "calendar.name").map(|name| CalendarUse { name, days_off }),
        ..plain
    })
}

fn for_each(form: &Form, t: &Messages) -> Result<Option<ForEach>, Invalid> {
    let (items, concurrency) =
        (lines(form, "for_each.items").into(), number(form, "for_each.concurrency", t)?);
    Ok(match form.value("for_each.from") {
        "parent" => {
            Some(ForEach { from: Some(ItemSource::Parent), concurrency, ..ForEach::default() })
        }
        "list" => Some(ForEach { items, from: None, concurrency }),
        "" => None,
        other => return Err(unknown("for_each.from", other)),
    })
}

pub fn script(form: &Form) -> Result<Task, Invalid> {
    Ok(Task::Script {
        language: word(form, "task.language")?.unwrap_or(Language::Shell),
        source: form.value("task.source").to_owned(),
    })
}

fn schedule(form: &Form, t: &Messages) -> Result<Option<Schedule>, Invalid> {
    Ok(Some(match form.value("schedule.type") {
        "cron" => Schedule::Cron {
            expression: form.value("schedule.expression").to_owned(),
            zone: form.value("schedule.zone").to_owned(),
        },
        "fixed_rate" => {
            Schedule::FixedRate { seconds: number(form, "schedule.seconds", t)?.unwrap_or(0) }
        }
        "fixed_delay" => {
            Schedule::FixedDelay { seconds: number(form, "schedule.seconds", t)?.unwrap_or(0) }
        }
        "once" => Schedule::Once { at: form.value("schedule.at").to_owned() },
        "manual" => return Ok(None),
        other => return Err(unknown("schedule.type", other)),
    }))
}

/// The Overwrite button carries the revision that the conflict showed.
pub fn accept_overwrite(form: &mut Form) {
    if let Some(seen) = form.values.remove("overwrite") {
        form.set("revision", seen);
    }
}

pub fn merge(form: &mut Form, base: Option<&JobSpec>, stored: &JobSpec) {
    conflict::merge(form, base.map(write).as_ref(), &write(stored), unit);
}

/// A field's value as the editor's list words it.
pub fn value_label<'a>(field: &str, value: &'a str, t: &Messages) -> &'a str {
    fn label<T: FromStr + Label>(value: &str, t: &Messages) -> Option<&'static str> {
        value.parse().ok().map(|value: T| value.label(t))
    }
    let label = match (field, value) {
        ("routing", _) => label::<Routing>(value, t),
        ("blocking", _) => label::<Blocking>(value, t),
        ("misfire", _) => label::<Misfire>(value, t),
        ("copy_logs", _) => label::<CopyLogs>(value, t),
        ("after.when", _) => label::<When>(value, t),
        ("calendar.days_off", _) => label::<DaysOff>(value, t),
        ("for_each.from", "list") => Some(t.for_each_listed()),
        ("for_each.from", "parent") => Some(t.for_each_parent()),
        ("task.type", "handler") => Some(t.handler()),
        ("task.type", "script") => Some(t.script()),
        ("schedule.type", "fixed_rate") => Some(t.fixed_rate()),
        ("schedule.type", "fixed_delay") => Some(t.fixed_delay()),
        ("schedule.type", "once") => Some(t.once()),
        ("schedule.type", "manual") => Some(t.manual()),
        _ => None,
    };
    label.unwrap_or(value)
}

/// The fields of a schedule, of a task or of a list make sense only together.
fn unit(field: &str) -> &str {
    ["schedule.", "task.", "for_each."]
        .into_iter()
        .find(|unit| field.starts_with(unit))
        .unwrap_or(field)
}

fn unknown(field: &str, value: &str) -> Invalid {
    Invalid::new(field, texts::not_a_choice(quote(value)))
}
