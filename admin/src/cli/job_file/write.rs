//! Writing job files as a person would: defaults left out, and scripts as blocks.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::calendars::calendar::CalendarSpec;
use crate::cli::output::printable;
use crate::job_files::document::Document;
use crate::jobs::job::{JobSpec, Task};

/// The order of fields, wherever they occur. Others follow by name.
const ORDER: &str = "type app title group name slots groups calendars jobs description owner tags enabled draft \
    schedule expression zone starts_at ends_at spread_seconds calendar task language source params \
    env for_each items from concurrency wait_for requires pools priority routing blocking max_concurrent misfire timeout_seconds retry children after parents alarm emails \
    working_week holidays working_days blackouts";

pub fn text(Document { groups, calendars, pools, jobs, .. }: &Document) -> anyhow::Result<String> {
    let document = json!({
        "groups": groups,
        "pools": pools,
        "calendars": calendars.iter().map(calendar).collect::<Value>(),
        "jobs": jobs.as_ref().map(|jobs| jobs.iter().map(job).collect::<Value>()),
    });
    yaml(&without(document, &json!({"groups": [], "calendars": [], "pools": [], "jobs": null})))
}

pub fn jobs_text(jobs: &[JobSpec]) -> anyhow::Result<String> {
    yaml(&jobs.iter().map(job).collect())
}

pub fn job_text(spec: &JobSpec) -> anyhow::Result<String> {
    yaml(&job(spec))
}

pub fn calendar_text(spec: &CalendarSpec) -> anyhow::Result<String> {
    yaml(&calendar(spec))
}

pub fn entry_text(entry: &impl Serialize) -> anyhow::Result<String> {
    let mut fields = json!(entry);
    fields
        .as_object_mut()
        .into_iter()
        .for_each(|fields| fields.retain(|_, value| !value.is_null()));
    yaml(&fields)
}

pub fn comments(texts: &[String]) -> String {
    texts
        .iter()
        .flat_map(|text| text.lines())
        .map(|line| format!("# {}\n", printable(line)))
        .collect()
}

/// Adds no line end, which would become part of a script at the end.
pub fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())
}

fn job(spec: &JobSpec) -> Value {
    let mut defaults = json!(JobSpec::new("", "", Task::Handler { name: String::new() }));
    defaults["task"].take();
    without(json!(spec), &defaults)
}

fn calendar(spec: &CalendarSpec) -> Value {
    let mut defaults = json!(CalendarSpec::default());
    defaults["working_week"].take();
    without(json!(spec), &defaults)
}

fn without(value: Value, defaults: &Value) -> Value {
    let Value::Object(fields) = value else { return value };
    let kept = fields.into_iter().filter(|(name, value)| defaults.get(name) != Some(value));
    kept.map(|(name, value)| (name.clone(), without(value, &defaults[name]))).collect()
}

fn yaml(value: &Value) -> anyhow::Result<String> {
    // A folded line would show as changed wherever its words move.
    let options =
        serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX, compact_list_indent: false };
    let order: Vec<_> = ORDER.split_whitespace().collect();
    Ok(serde_saphyr::to_string_with_options(&Ordered(value, &order), options)?)
}

struct Ordered<'a>(&'a Value, &'a [&'a str]);

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(value, order) = self;
        match value {
            Value::Array(items) => {
                serializer.collect_seq(items.iter().map(|item| Ordered(item, order)))
            }
            Value::Object(fields) => {
                let mut fields: Vec<_> =
                    fields.iter().map(|(name, value)| (name, Ordered(value, order))).collect();
                // A document's pools come before its jobs, and a job's after its task.
                let is_document =
                    fields.iter().all(|(name, _)| super::LISTS.contains(&name.as_str()));
                let order = if is_document { &super::LISTS[..] } else { order };
                fields.sort_by_cached_key(|(name, _)| {
                    order.iter().position(|known| known == name).unwrap_or(order.len())
                });
                serializer.collect_map(fields)
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
