//! Showing a reply's fields as the API names them, for commands that only pass it on.

use std::io;

use serde_json::Value;

use super::output;

/// A heading, and the field below it. `latest/job` is a field of a field.
pub type Column = (&'static str, &'static str);

/// Times are in this host's zone.
pub fn text(reply: &Value, field: &str) -> String {
    fn shown(value: &Value, is_time: bool) -> String {
        match value {
            Value::Null => String::new(),
            Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
            Value::String(text) => {
                text.parse().ok().filter(|_| is_time).map_or_else(|| text.clone(), output::time)
            }
            Value::Array(items) => {
                Vec::from_iter(items.iter().map(|item| shown(item, is_time))).join(", ")
            }
            other => other.to_string(),
        }
    }
    let is_time =
        ["_at", "_for", "until", "since", "from", "to"].iter().any(|end| field.ends_with(end));
    reply.pointer(&format!("/{field}")).map(|value| shown(value, is_time)).unwrap_or_default()
}

pub fn rows<'a>(reply: &'a Value, field: &str) -> &'a [Value] {
    reply[field].as_array().map_or(&[], Vec::as_slice)
}

pub fn table<const N: usize>(columns: [Column; N], rows: &[Value]) -> io::Result<()> {
    let cells = |row| columns.map(|(_, field)| output::brief(&text(row, field)));
    output::table(columns.map(|(heading, _)| heading), rows.iter().map(cells))
}

pub fn facts(labels: &[Column], reply: &Value) -> io::Result<()> {
    output::facts(labels.iter().map(|&(label, field)| (label, Some(text(reply, field)))))
}

pub fn list<const N: usize>(
    columns: [Column; N],
    rows: &[Value],
    json: bool,
) -> anyhow::Result<()> {
    Ok(if json { output::json(&rows) } else { table(columns, rows) }?)
}

pub fn one(labels: &[Column], reply: &Value, json: bool) -> anyhow::Result<()> {
    Ok(if json { output::json(reply) } else { facts(labels, reply) }?)
}
