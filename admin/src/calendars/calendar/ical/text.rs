//! From a file's bytes to its components, and their plain properties.

use calcard::icalendar::{
    ICalendar, ICalendarComponent, ICalendarEntry, ICalendarParameterName, ICalendarParameterValue,
    ICalendarProperty as Property,
};
use calcard::{Entry, Parser};

use crate::base::{input, time};
use crate::calendars::calendar::lines::holds_further_entry;
use crate::texts::{self, Text};

pub const MAX_BYTES: usize = 2 << 20;
const NAME_CHARS: usize = 100;

/// A file may hold several calendars.
pub fn parse(bytes: &[u8]) -> Result<Vec<ICalendar>, Text> {
    if bytes.len() > MAX_BYTES {
        return Err(texts::too_many_mib(MAX_BYTES >> 20));
    }
    let bytes = join_split_characters(bytes);
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(texts::file_not_utf8());
    }
    // Unfolded first, as only there can a space at a line's end be meant.
    let unfolded = input::trim(&text)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace("\n ", "")
        .replace("\n\t", "");
    let mut lines: Vec<_> = unfolded.lines().map(str::trim_end).collect();
    let last_of = |wanted: &str| lines.iter().rposition(|line| line.eq_ignore_ascii_case(wanted));
    // The parser would take what there is of a file that was cut short.
    match last_of("END:VCALENDAR") {
        Some(end) if Some(end) > last_of("BEGIN:VEVENT") => lines.truncate(end + 1),
        _ => return Err(texts::ical_cut_short()),
    }
    let text = pair_events(lines.into_iter().map(void_odd_rule)).join("\n") + "\n";
    let (mut parser, mut files) = (Parser::new(&text), Vec::new());
    loop {
        match parser.entry() {
            Entry::ICalendar(file) => files.push(respell_zones(file)),
            Entry::Eof => return Ok(files),
            Entry::InvalidLine(line) => {
                return Err(texts::bad_ical_line(input::quote(&line)));
            }
            _ => return Err(texts::ical_unpaired()),
        }
    }
}

/// The expander knows `Europe/Lisbon`, but not `Europe/lisbon`.
fn respell_zones(mut file: ICalendar) -> ICalendar {
    let entries = file.components.iter_mut().flat_map(|component| &mut component.entries);
    for param in entries.flat_map(|entry| &mut entry.params) {
        if let (ICalendarParameterName::Tzid, ICalendarParameterValue::Text(name)) =
            (&param.name, &mut param.value)
            && let Ok(zone) = time::zone(name)
        {
            *name = time::zone_name(&zone);
        }
    }
    file
}

/// The parser passes over a part of a rule that it does not know, such as a misspelt end, and drops
/// the sign of a count. Such a rule is replaced by one that is plainly unreadable.
fn void_odd_rule(line: &str) -> &str {
    const PARTS: &str = "FREQ UNTIL COUNT INTERVAL BYSECOND BYMINUTE BYHOUR BYDAY BYMONTHDAY \
        BYYEARDAY BYWEEKNO BYMONTH BYSETPOS WKST RSCALE SKIP";
    let is_sound = |part: &str| {
        let (name, value) = part.trim().split_once('=').unwrap_or((part.trim(), ""));
        let name = name.to_ascii_uppercase();
        match name.as_str() {
            "COUNT" => value.parse::<u32>().is_ok_and(|count| count > 0),
            _ => {
                name.is_empty()
                    || name.starts_with("X-")
                    || PARTS.split(' ').any(|known| known == name)
            }
        }
    };
    match line.split_once(':') {
        Some((name, rule))
            if name.eq_ignore_ascii_case("RRULE") && !rule.split(';').all(is_sound) =>
        {
            "RRULE:?"
        }
        _ => line,
    }
}

/// In a file that was edited by hand, an event between two others may lack its first or last line.
fn pair_events<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    const BEGIN: &str = "BEGIN:VEVENT";
    const END: &str = "END:VEVENT";
    let (mut paired, mut is_inside, mut after_last) = (Vec::new(), false, None);
    for line in lines {
        if line.eq_ignore_ascii_case(BEGIN) {
            paired.extend(is_inside.then_some(END));
            is_inside = true;
        } else if line.eq_ignore_ascii_case(END) {
            if let Some(place) = after_last.filter(|_| !is_inside) {
                paired.insert(place, BEGIN);
            }
            (is_inside, after_last) = (false, Some(paired.len() + 1));
        }
        paired.push(line);
    }
    paired
}

/// Many programs fold a line after 75 bytes, even in the middle of a character.
fn join_split_characters(mut bytes: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(bytes.len());
    loop {
        bytes = match bytes {
            [b'\r', b'\n', b' ' | b'\t', 0x80..=0xbf, ..] => &bytes[3..],
            [b'\n', b' ' | b'\t', 0x80..=0xbf, ..] => &bytes[2..],
            [byte, rest @ ..] => {
                joined.push(*byte);
                rest
            }
            [] => return joined,
        };
    }
}

pub fn entry<'a>(
    component: &'a ICalendarComponent,
    property: &Property,
) -> Option<&'a ICalendarEntry> {
    component.entries.iter().find(|entry| entry.name == *property)
}

/// All the values of a property, one a line.
pub fn text_of(component: &ICalendarComponent, property: &str) -> String {
    let entries =
        component.entries.iter().filter(|entry| entry.name.as_str().eq_ignore_ascii_case(property));
    let texts = entries.flat_map(|entry| &entry.values).filter_map(|value| value.as_text());
    Vec::from_iter(texts.map(str::trim)).join("\n")
}

/// As it can stand in a calendar's line.
pub fn title(event: &ICalendarComponent) -> String {
    let summary = text_of(event, "SUMMARY").replace(char::is_control, " ");
    let name = input::shorten(&Vec::from_iter(summary.split_whitespace()).join(" "), NAME_CHARS);
    let name =
        name.trim_start_matches(|c: char| !c.is_alphanumeric() && " ,，;:：-–—~～.…".contains(c));
    // A line would read its figures as a second date.
    let has_figures = name.starts_with(|c: char| c.is_ascii_digit()) || holds_further_entry(name);
    match has_figures {
        true => format!("({})", name.replace(['(', '（'], "[").replace([')', '）'], "]")),
        false => name.to_owned(),
    }
}
