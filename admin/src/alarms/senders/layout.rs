//! A message as text: cleaned of what a reader's program would act on, and cut to size.

use super::message::Message;
use crate::base::input;

/// Below this a value says nothing, and it is better to drop the last facts whole.
const MIN_VALUE_CHARS: usize = 40;

/// One line, without control characters or the marks that reorder text.
pub fn line(text: &str) -> String {
    log_line(text).replace('\t', " ").trim().to_owned()
}

/// Keeps the indentation.
fn log_line(text: &str) -> String {
    let clean = |c| match c {
        '\t' => Some(c),
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => None,
        _ => (!c.is_control()).then_some(c),
    };
    text.chars().filter_map(clean).collect()
}

/// Leaves line breaks only in the log, so that no value can pose as another fact or as the link.
pub fn tidy(message: &Message) -> Message {
    rewrite(message, str::to_owned)
}

/// [`tidy`] for chat. The plain-text forms still act on tags and links, and have no escapes,
/// so the characters that begin those give way to their full-width twins.
pub fn defuse(message: &Message) -> Message {
    rewrite(message, |text| {
        text.replace('<', "＜").replace('@', "＠").replace("](", "]（").replace("**", "＊＊")
    })
}

/// `change` comes last: dropping a control character could put a tag together again.
fn rewrite(message: &Message, change: impl Fn(&str) -> String) -> Message {
    let one = |text: &str| change(&line(text));
    let many =
        |text: &str| change(&text.trim_end().lines().map(log_line).collect::<Vec<_>>().join("\n"));
    let list = message.list.as_ref().filter(|(_, items)| !items.is_empty());
    let log = message.log.as_ref().filter(|(_, log)| !log.trim().is_empty());
    Message {
        is_good_news: message.is_good_news,
        title: one(&message.title),
        facts: message.facts.iter().map(|(label, value)| (one(label), one(value))).collect(),
        list: list.map(|(label, items)| (one(label), items.iter().map(|item| one(item)).collect())),
        log: log.map(|(label, log)| (one(label), many(log))),
        link: (one(&message.link.0), address(&message.link.1)),
        ..Message::default()
    }
}

/// Unlike a look-alike, an escape leaves the address working.
fn address(url: &str) -> String {
    line(url).replace(' ', "%20").replace('<', "%3C").replace('>', "%3E").replace('|', "%7C")
}

/// Whether an address may be offered as a link.
pub fn is_web_address(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

/// The whole of a tidy message.
pub fn plain(message: &Message) -> String {
    let (label, url) = &message.link;
    let link = if url.is_empty() { String::new() } else { format!("{label}: {url}") };
    paragraphs([message.title.clone(), details(message), link])
}

/// What stands between the title and the link.
pub fn details(message: &Message) -> String {
    let facts: Vec<_> =
        message.facts.iter().map(|(label, value)| format!("{label}: {value}")).collect();
    let list =
        message.list.as_ref().map(|(label, all)| format!("{label}:\n- {}", all.join("\n- ")));
    // The bar tells the job's words from ours.
    let log = message
        .log
        .as_ref()
        .map(|(label, log)| format!("{label}:\n| {}", log.replace('\n', "\n| ")));
    paragraphs([facts.join("\n"), list.unwrap_or_default(), log.unwrap_or_default()])
}

fn paragraphs(parts: [String; 3]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Cuts a message down to `keep` units of one of its parts.
type Cut = fn(&mut Message, usize);

/// Cuts as little as makes the message fit: the log's beginning, then the list's end, then long
/// values, then the last facts. The title and the link stay whole.
pub fn fit(mut message: Message, fits: impl Fn(&Message) -> bool) -> Message {
    let longest_value = message.facts.iter().map(|(_, value)| value.chars().count()).max();
    let cuts: [(Cut, usize); 4] = [
        (cut_log, message.log.as_ref().map_or(0, |(_, log)| log.chars().count())),
        (cut_list, message.list.as_ref().map_or(0, |(_, items)| items.len())),
        (cut_values, longest_value.unwrap_or(0)),
        (|message, keep| message.facts.truncate(keep), message.facts.len()),
    ];
    for (cut, whole) in cuts {
        if fits(&message) {
            break;
        }
        // By trial, because only the caller knows what its escapes and wrapping cost.
        let (mut keep, mut too_much) = (0, whole);
        while too_much - keep > 1 {
            let (middle, mut trial) = (keep.midpoint(too_much), message.clone());
            cut(&mut trial, middle);
            if fits(&trial) { keep = middle } else { too_much = middle }
        }
        cut(&mut message, keep);
    }
    message
}

fn cut_log(message: &mut Message, keep: usize) {
    message.log = message.log.take().and_then(|(label, log)| {
        let (start, _) = log.char_indices().nth_back(keep.checked_sub(1)?)?;
        Some((label, format!("…{}", &log[start..])))
    });
}

fn cut_list(message: &mut Message, keep: usize) {
    if let Some((_, items)) = &mut message.list {
        let left_out = items.drain(keep..).count();
        items.push(format!("… (+{left_out})"));
    }
}

fn cut_values(message: &mut Message, keep: usize) {
    for (_, value) in &mut message.facts {
        *value = input::shorten(value, keep.max(MIN_VALUE_CHARS));
    }
}
