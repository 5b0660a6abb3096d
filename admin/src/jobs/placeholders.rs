//! `${belfry.…}` in a job's params, through which any executor learns of its run.

use std::collections::BTreeMap;

use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{Span, ZonedDateTime};

use super::job::{Task, limits};
use crate::base::input::quote;
use crate::base::time::timestamp;
use crate::base::{Invalid, Millis};
use crate::texts::{self, Text};

const OPENING: &str = "${belfry.";
const RFC_3339: &str = "%Y-%m-%dT%H:%M:%S%:z";
/// Splits its params into a program's arguments.
const COMMAND_HANDLER: &str = "command";

/// The result message of each parent, by `group/name`.
pub type Messages = BTreeMap<String, String>;

pub fn occur_in(params: &str) -> bool {
    params.contains(OPENING)
}

pub fn read_parents(params: &str) -> bool {
    params.split(OPENING).skip(1).any(|body| body.starts_with("parent"))
}

/// Such a time, unlike one in RFC 3339, does not say which zone it is in.
pub fn format_a_time(params: &str) -> bool {
    let mut bodies = params.split(OPENING).skip(1).filter_map(|rest| rest.split_once('}'));
    bodies.any(|(body, _)| body.starts_with("due_at") && body.contains(':'))
}

/// Refuses what [`fill`] would not understand.
pub fn check(params: &str, task: &Task) -> Result<(), Invalid> {
    let is_command = matches!(task, Task::Handler { name } if name == COMMAND_HANDLER);
    let mut placeholders = params.split(OPENING).skip(1).filter_map(|rest| rest.split_once('}'));
    if is_command
        && placeholders.any(|(body, _)| body.starts_with("parent") && !body.ends_with(":shell"))
    {
        let cause = texts::placeholder_needs_shell();
        return Err(Invalid::new("params", cause));
    }
    fill(params, 0, &TimeZone::UTC, &Messages::new()).map(drop)
}

/// What is put in is not searched for placeholders itself.
pub fn fill(
    params: &str,
    due_at: Millis,
    zone: &TimeZone,
    parents: &Messages,
) -> Result<String, Invalid> {
    let due = timestamp(due_at).to_zoned_datetime(zone.clone());
    let mut pieces = params.split(OPENING);
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (body, rest) = piece
            .split_once('}')
            .ok_or_else(|| Invalid::new("params", texts::placeholder_not_closed(OPENING)))?;
        let refuse = |cause| {
            Invalid::new("params", texts::about(quote(&format!("{OPENING}{body}}}")), &cause))
        };
        filled += &value(body, &due, parents).map_err(refuse)?;
        filled += rest;
        if filled.len() > limits::PARAMS_BYTES {
            let limit = limits::PARAMS_BYTES >> 10;
            return Err(Invalid::new("params", texts::filled_params_too_large(limit)));
        }
    }
    Ok(filled)
}

fn value(body: &str, due: &ZonedDateTime, parents: &Messages) -> Result<String, Text> {
    let (name, format) =
        body.split_once(':').map_or((body, None), |(name, format)| (name, Some(format)));
    if let Some(shift) = name.strip_prefix("due_at") {
        let span = match shift.replace(' ', "").as_str() {
            "" => Span::new(),
            shift => shift.parse().map_err(|_| texts::bad_time_shift())?,
        };
        let time = due.checked_add(span).map_err(|_| texts::time_shift_too_far())?;
        return strtime::format(format.unwrap_or(RFC_3339), &time)
            .map_err(|_| texts::bad_time_format());
    }
    let text = match name {
        "parent_message" => parents.values().map(String::as_str).collect::<Vec<_>>().join("\n"),
        "parent_messages" => serde_json::json!(parents).to_string(),
        _ => return Err(texts::unknown_placeholder()),
    };
    match format {
        None => Ok(text),
        Some("json") => Ok(serde_json::json!(text).to_string()),
        Some("shell") => shlex::try_quote(&text).map(Into::into).map_err(|_| texts::contains_nul()),
        Some(_) => Err(texts::unknown_message_format()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(params: &str, message: &str) -> Result<String, Invalid> {
        let due = "2027-02-28T16:30:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let parents = Messages::from([("g/a".into(), message.into())]);
        fill(params, due, &TimeZone::get("Asia/Shanghai").unwrap(), &parents)
    }

    #[test]
    fn times_are_in_the_zone_and_messages_stay_text() {
        for (params, expected) in [
            ("${belfry.due_at} ${HOME}", "2027-03-01T00:30:00+08:00 ${HOME}"),
            ("${belfry.due_at-1d:%Y%m%d}/${belfry.due_at:%H:%M}", "20270228/00:30"),
            ("${belfry.due_at - 1mo:%Y年%m月}", "2027年02月"),
            ("${belfry.parent_message}", "\"${belfry.due_at}\" 行"),
            ("[${belfry.parent_message:json}]", r#"["\"${belfry.due_at}\" 行"]"#),
            ("${belfry.parent_messages}", r#"{"g/a":"\"${belfry.due_at}\" 行"}"#),
        ] {
            assert_eq!(filled(params, "\"${belfry.due_at}\" 行").unwrap(), expected);
        }
        let command = filled("cp ${belfry.parent_message:shell}", "a' -r \"b").unwrap();
        assert_eq!(shlex::split(&command).unwrap(), ["cp", "a' -r \"b"]);
    }

    #[test]
    fn what_cannot_be_filled_in_says_why() {
        for (params, cause) in [
            ("${belfry.due_at", "no closing"),
            ("${belfry.due_at-1x}", "-1d"),
            ("${belfry.parent_message:xml}", "json and shell"),
            (&"${belfry.parent_message}".repeat(7), "64 KiB"),
        ] {
            assert!(
                filled(params, &"x".repeat(10_000)).unwrap_err().cause.english().contains(cause),
                "{params}"
            );
        }
        let command = Task::Handler { name: COMMAND_HANDLER.into() };
        assert!(
            check("rm ${belfry.parent_message}", &command)
                .unwrap_err()
                .cause
                .english()
                .contains(":shell")
        );
    }
}
