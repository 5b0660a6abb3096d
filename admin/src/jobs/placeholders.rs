//! `${belfry.…}` in a job's params and variables, through which any executor learns of its run.

use std::collections::BTreeMap;

use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{Span, ZonedDateTime};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::job::{Task, limits};
use crate::base::Millis;
use crate::base::RunId;
use crate::base::input::{self, quote};
use crate::base::time::timestamp;
use crate::secrets::secret;
use crate::texts::{self, Text};

const OPENING: &str = "${belfry.";
const RFC_3339: &str = "%Y-%m-%dT%H:%M:%S%:z";
const SECRET: &str = "secret.";
const RUN_ID: &str = "run_id";
const ATTEMPT: &str = "attempt";
const ITEM: &str = "item";
const EVENT: &str = "event";

/// What a run is told by whatever started it.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// The result message of each parent, by `group/name`.
    pub messages: BTreeMap<String, String>,
    /// The result of each of the parents' items.
    pub items: Vec<serde_json::Value>,
    /// The body of a webhook's delivery.
    pub event: String,
}

/// What differs between the attempts of a run.
#[derive(Clone, Copy)]
pub struct AttemptFacts<'a> {
    pub run_id: RunId,
    pub number: u32,
    pub item: &'a str,
}

pub fn occur_in(params: &str) -> bool {
    params.contains(OPENING)
}

pub fn read_parents(params: &str) -> bool {
    params.split(OPENING).skip(1).any(|body| body.starts_with("parent"))
}

pub fn read_item(text: &str) -> bool {
    bodies(text).any(|body| split(body).0 == ITEM)
}

pub fn read_event(text: &str) -> bool {
    bodies(text).any(|body| split(body).0 == EVENT)
}

/// Such a time, unlike one in RFC 3339, does not say which zone it is in.
pub fn format_a_time(params: &str) -> bool {
    bodies(params).any(|body| body.starts_with("due_at") && body.contains(':'))
}

/// The secrets that `text` asks for.
pub fn secret_names(text: &str) -> impl Iterator<Item = &str> {
    bodies(text).filter_map(|body| split(body).0.strip_prefix(SECRET))
}

/// What stands between the opening and the closing brace of each.
fn bodies(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPENING).skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The name and the format.
fn split(body: &str) -> (&str, Option<&str>) {
    body.split_once(':').map_or((body, None), |(name, format)| (name, Some(format)))
}

/// Refuses what [`fill`] would not understand.
pub fn check(params: &str, task: &Task) -> Result<(), Text> {
    let is_list = input::trim(params).starts_with('[');
    for (name, format) in bodies(params).map(split).filter(|_| task.is_command()) {
        if name.starts_with("parent") && format != Some("shell") {
            return Err(texts::placeholder_needs_shell());
        }
        let quoting = if is_list { "json" } else { "shell" };
        if [ITEM, EVENT].contains(&name) && ![Some(quoting), Some("url")].contains(&format) {
            return Err(texts::input_needs_quoting(name, quoting));
        }
        if name.starts_with(SECRET) && ![Some(quoting), Some("url")].contains(&format) {
            return Err(texts::secret_needs_quoting());
        }
    }
    fill(params, 0, &TimeZone::UTC, &Inputs::default()).map(drop)
}

/// The same for a variable's value.
pub fn check_variable(value: &str) -> Result<(), Text> {
    if read_parents(value) {
        return Err(texts::parents_only_in_params());
    }
    fill(value, 0, &TimeZone::UTC, &Inputs::default()).map(drop)
}

#[derive(Debug)]
pub struct Filled {
    pub text: String,
    /// Where each placeholder begins that is left for [`fill_late`]: a secret, the run's id or the
    /// attempt's number. Text that was put in may look like one, and is not listed.
    pub late_places: Vec<usize>,
}

/// What is put in is not searched for placeholders itself.
pub fn fill(text: &str, due_at: Millis, zone: &TimeZone, inputs: &Inputs) -> Result<Filled, Text> {
    let due = timestamp(due_at).to_zoned_datetime(zone.clone());
    let (mut pieces, mut late_places) = (text.split(OPENING), Vec::new());
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (body, rest) =
            piece.split_once('}').ok_or_else(|| texts::placeholder_not_closed(OPENING))?;
        let whole = format!("{OPENING}{body}}}");
        let refuse = |cause| texts::about(quote(&whole), &cause);
        let secret = body.strip_prefix(SECRET);
        let (name, format) = split(body);
        if secret.is_some() || name == ITEM || [RUN_ID, ATTEMPT].contains(&body) {
            if name == ITEM {
                formatted(String::new(), format).map_err(refuse)?;
            }
            secret.map_or(Ok(()), check_secret).map_err(refuse)?;
            late_places.push(filled.len());
            filled += &whole;
        } else {
            filled += &value(body, &due, inputs).map_err(refuse)?;
        }
        filled += rest;
        if filled.len() > limits::PARAMS_BYTES {
            return Err(texts::filled_params_too_large(limits::PARAMS_BYTES >> 10));
        }
    }
    Ok(Filled { text: filled, late_places })
}

fn check_secret(body: &str) -> Result<(), Text> {
    match split(body) {
        (name, None | Some("json" | "shell" | "url")) => secret::check_name(name),
        _ => Err(texts::unknown_secret_format()),
    }
}

impl Filled {
    /// The places of all but secrets.
    pub fn places_without_secrets(&self) -> Vec<usize> {
        let is_secret = |place: usize| self.text[place + OPENING.len()..].starts_with(SECRET);
        self.late_places.iter().copied().filter(|&place| !is_secret(place)).collect()
    }
}

/// Puts in what [`fill`] has left at those places, for one attempt of a run. It stops early once
/// the text is too large for any use.
pub fn fill_late<E>(
    text: &str,
    places: &[usize],
    attempt: AttemptFacts,
    look_up: &mut impl FnMut(&str) -> Result<String, E>,
) -> Result<String, E> {
    let (mut filled, mut from) = (String::new(), 0);
    for &place in places {
        let body = text.get(place..).and_then(|rest| bodies(rest).next());
        let (Some(body), Some(before)) = (body, text.get(from..place)) else { continue };
        filled += before;
        let (name, format) = split(body);
        let value = match name.strip_prefix(SECRET) {
            Some(secret) => look_up(secret)?,
            None if name == RUN_ID => attempt.run_id.to_string(),
            None if name == ITEM => attempt.item.to_owned(),
            None => attempt.number.to_string(),
        };
        filled += &match format {
            // Always in quotes, so that a secret's mask need not know of another form.
            Some("shell") => format!("'{}'", value.replace('\'', "'\\''")),
            _ => formatted(value, format).unwrap_or_default(),
        };
        from = place + OPENING.len() + body.len() + 1;
        if filled.len() > super::env::MAX_BYTES {
            break;
        }
    }
    Ok(filled + text.get(from..).unwrap_or_default())
}

fn value(body: &str, due: &ZonedDateTime, inputs: &Inputs) -> Result<String, Text> {
    let (name, format) = split(body);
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
        EVENT => inputs.event.clone(),
        "parent_items" => serde_json::json!(inputs.items).to_string(),
        "parent_message" => {
            inputs.messages.values().map(String::as_str).collect::<Vec<_>>().join("\n")
        }
        "parent_messages" => serde_json::json!(inputs.messages).to_string(),
        _ => return Err(texts::unknown_placeholder()),
    };
    formatted(text, format)
}

fn formatted(text: String, format: Option<&str>) -> Result<String, Text> {
    match format {
        None => Ok(text),
        Some("url") => Ok(utf8_percent_encode(&text, NON_ALPHANUMERIC).to_string()),
        Some("json") => Ok(serde_json::json!(text).to_string()),
        Some("shell") => shlex::try_quote(&text).map(Into::into).map_err(|_| texts::contains_nul()),
        Some(_) => Err(texts::unknown_message_format()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(params: &str, message: &str) -> Result<String, Text> {
        let due = "2027-02-28T16:30:00Z".parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let parents =
            Inputs { messages: [("g/a".into(), message.into())].into(), ..Inputs::default() };
        fill(params, due, &TimeZone::get("Asia/Shanghai").unwrap(), &parents)
            .map(|filled| filled.text)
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
            ("${belfry.parent_message:xml}", "json, shell and url"),
            (&"${belfry.parent_message}".repeat(7), "64 KiB"),
        ] {
            assert!(
                filled(params, &"x".repeat(10_000)).unwrap_err().english().contains(cause),
                "{params}"
            );
        }
        let command = Task::Handler { name: "command".into() };
        assert!(
            check("rm ${belfry.parent_message}", &command)
                .unwrap_err()
                .english()
                .contains(":shell")
        );
        assert_eq!(check("psql ${belfry.secret.db}", &command), Err(texts::secret_needs_quoting()));
    }

    #[test]
    fn only_the_text_itself_can_ask_for_a_secret() {
        let parents = Inputs {
            messages: [("g/a".into(), "${belfry.secret.other} $".into())].into(),
            ..Inputs::default()
        };
        let params = "${belfry.parent_message}{belfry.secret.db} ${belfry.secret.db:url} ${belfry.secret.db:shell} ${belfry.secret.db:json}";
        let Filled { text, late_places } = fill(params, 0, &TimeZone::UTC, &parents).unwrap();
        let mut look_up = |name: &str| if name == "db" { Ok("a'\"/".to_owned()) } else { Err(()) };
        assert_eq!(
            fill_late(
                &text,
                &late_places,
                AttemptFacts { run_id: 7, number: 1, item: "" },
                &mut look_up
            )
            .unwrap(),
            r#"${belfry.secret.other} ${belfry.secret.db} a%27%22%2F 'a'\''"/' "a'\"/""#
        );
    }
}
