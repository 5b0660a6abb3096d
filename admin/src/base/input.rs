//! Cleaning and checking text that people type and executors send.

use std::ops::RangeInclusive;

use crate::texts::{self, Text, ToText};

/// A value that cannot be accepted: which one, and why.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.to_text().english())]
pub struct Invalid {
    /// A path such as `schedule.zone`.
    pub field: String,
    pub cause: Text,
}

impl ToText for Invalid {
    fn to_text(&self) -> Text {
        texts::invalid(&self.field, &self.cause)
    }
}

impl Invalid {
    pub fn new(field: impl Into<String>, cause: Text) -> Self {
        Self { field: field.into(), cause }
    }

    /// For what only the command line or a program for XXL-JOB is told, which is always in English.
    pub fn untranslated(field: impl Into<String>, cause: impl ToString) -> Self {
        Self::new(field, Text::plain(cause.to_string()))
    }

    /// From what serde says, and the path at which it says it.
    pub fn from_serde(path: &str, cause: &str) -> Self {
        let cause =
            (cause.replace("invalid u32", "expected u32").replace("invalid i32", "expected i32"))
                .replace("expected u32", "expected a whole number, 0 or more")
                .replace("expected i32", "expected a whole number");
        // It reports a missing field at its parent.
        match cause.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
            Some(name) if path == "." => Self::new(name, texts::required()),
            Some(name) => Self::new(format!("{path}.{name}"), texts::required()),
            None => Self::new(shorten(path, 80), texts::malformed(shorten(&cause, 500))),
        }
    }
}

/// Removes the spaces, line ends and byte order marks around a value.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// Turns the full-width forms that a Chinese keyboard types into ASCII.
pub fn half_width(text: &str) -> String {
    const SHIFT: u32 = '！' as u32 - '!' as u32;
    let plain = |typed| match typed {
        '！'..='～' => char::from_u32(u32::from(typed) - SHIFT).unwrap_or(typed),
        '\u{3000}' => ' ',
        '、' => ',',
        '‐'..='―' | '−' => '-',
        _ => typed,
    };
    text.chars().map(plain).collect()
}

/// Quotes a value for a message, cut to a readable length.
pub fn quote(text: &str) -> String {
    format!("{:?}", shorten(text, 80))
}

/// Cuts to `max_chars`, marking the cut.
pub fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The form in which names are compared, so that letter case never tells two apart.
pub fn name_key(name: &str) -> String {
    trim(name).to_lowercase()
}

/// One trimmed line, which may be empty.
pub fn line(field: &str, text: &str, max_chars: usize) -> Result<String, Invalid> {
    let text = trim(text);
    if text.chars().count() > max_chars {
        return Err(Invalid::new(field, texts::too_long(max_chars)));
    }
    if text.contains(char::is_control) {
        return Err(Invalid::new(field, texts::not_one_line()));
    }
    Ok(text.to_owned())
}

/// One trimmed line that must say something.
pub fn required_line(field: &str, text: &str, max_chars: usize) -> Result<String, Invalid> {
    Some(line(field, text, max_chars)?)
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Invalid::new(field, texts::required()))
}

/// Text of several lines, with Unix line ends: browsers and Windows editors
/// send CRLF, which breaks shell scripts.
pub fn block(field: &str, text: &str, max_bytes: usize) -> Result<String, Invalid> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if text.len() > max_bytes {
        return Err(Invalid::new(field, texts::too_many_kib(max_bytes >> 10)));
    }
    if text.contains('\0') {
        return Err(Invalid::new(field, texts::contains_nul()));
    }
    Ok(text)
}

pub fn within(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<(), Invalid> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Invalid::new(field, texts::out_of_range(range.start(), range.end())))
}

/// Cleans each item of a list, and drops blank and repeated ones.
pub fn list(
    field: &str,
    items: &[String],
    max_items: usize,
    clean: impl Fn(&str) -> Result<String, Invalid>,
) -> Result<Vec<String>, Invalid> {
    if items.len() > max_items {
        return Err(Invalid::new(field, texts::too_many_entries(max_items)));
    }
    let mut cleaned = Vec::new();
    for item in items.iter().map(|item| trim(item)).filter(|item| !item.is_empty()) {
        let item = clean(item)?;
        if !cleaned.contains(&item) {
            cleaned.push(item);
        }
    }
    Ok(cleaned)
}

/// Makes an executor's message storable: PostgreSQL refuses NUL, and the length is capped.
pub fn message(text: &str) -> String {
    shorten(trim(text), belfry_common::wire::MAX_MESSAGE_CHARS).replace('\0', "\u{fffd}")
}
