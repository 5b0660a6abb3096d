//! Replaces secrets in text with `***`.
//!
//! Text is compared without its line breaks, quotes and backslashes, and in any letter case. That
//! finds a secret which is wrapped over lines, or quoted for a shell or for JSON.

mod forms;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;

pub const MASKED: &str = "***";
/// Less of a secret than this cannot be told from other text.
pub const TELLING_BYTES: usize = 4;
/// Only endless line breaks or repeats of a secret keep so much undecided.
const MAX_HELD_BYTES: usize = 1 << 20;

pub struct Mask {
    secrets: Vec<String>,
    /// Built at the first use, as that is not under the locks that accept a trigger.
    index: OnceLock<Index>,
}

struct Index {
    /// Sorted.
    forms: Vec<Vec<u8>>,
    longest: usize,
    searcher: AhoCorasick,
}

/// What was found in some text, by its positions there.
struct Found {
    /// In order, and apart from each other.
    secrets: Vec<Range<usize>>,
    /// Where the text's end begins like a secret, and with how many of its bytes.
    unfinished: Option<(usize, usize)>,
}

impl Mask {
    pub fn new(secrets: Vec<String>) -> Self {
        Self { secrets, index: OnceLock::new() }
    }

    pub fn can_hide(secret: &str) -> bool {
        compared(secret.as_bytes()).count() >= TELLING_BYTES
    }

    pub fn text(&self, text: &str) -> String {
        let found = self.find(text.as_bytes());
        String::from_utf8_lossy(&replaced(text.as_bytes(), 0, &found.secrets)).into_owned()
    }

    /// For text that may have been cut off in the middle of a secret.
    pub fn cut_text(&self, text: &str) -> String {
        let whole = text.strip_suffix('…').unwrap_or(text);
        let Found { mut secrets, unfinished } = self.find(whole.as_bytes());
        secrets.extend(
            unfinished
                .filter(|(_, bytes)| *bytes >= TELLING_BYTES)
                .map(|(start, _)| start..whole.len()),
        );
        String::from_utf8_lossy(&replaced(text.as_bytes(), 0, &merged(secrets))).into_owned()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let all = self.secrets.iter().flat_map(|secret| forms::of(secret));
            let mut forms = Vec::from_iter(
                all.map(|form| Vec::from_iter(compared(form.as_bytes()).map(|(_, byte)| byte))),
            );
            forms.retain(|form| !form.is_empty());
            forms.sort_unstable();
            forms.dedup();
            let searcher = AhoCorasick::new(&forms).expect("its limit is far above a request's");
            Index { longest: forms.iter().map(Vec::len).max().unwrap_or(0), forms, searcher }
        })
    }

    fn find(&self, text: &[u8]) -> Found {
        let Index { forms, longest, searcher } = self.index();
        let (places, bytes): (Vec<usize>, Vec<u8>) = compared(text).unzip();
        let hits = searcher.find_overlapping_iter(&bytes);
        let secrets = hits.map(|hit| places[hit.start()]..places[hit.end() - 1] + 1).collect();
        let begins_a_form = |&start: &usize| {
            let end = &bytes[start..];
            let next = forms.get(forms.partition_point(|form| form.as_slice() <= end));
            next.is_some_and(|form| form.starts_with(end))
        };
        let unfinished = (bytes.len().saturating_sub(*longest)..bytes.len()).find(begins_a_form);
        Found {
            secrets: merged(secrets),
            unfinished: unfinished.map(|start| (places[start], bytes.len() - start)),
        }
    }
}

/// Masks text that comes in pieces, by holding back what may be the start of a secret.
pub struct Stream<'a> {
    mask: &'a Mask,
    held: Vec<u8>,
    /// So much of that has been passed on, and is kept only to recognise what follows it.
    shown: usize,
}

impl<'a> Stream<'a> {
    pub fn new(mask: &'a Mask) -> Self {
        Self { mask, held: Vec::new(), shown: 0 }
    }

    /// Gives what can be passed on by now.
    pub fn push(&mut self, piece: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(piece);
        let Found { secrets, unfinished } = self.mask.find(&self.held);
        let (all, unfinished) =
            (self.held.len(), unfinished.filter(|_| self.held.len() < MAX_HELD_BYTES));
        let (start, bytes) = unfinished.unwrap_or((all, 0));
        let kept = secrets.iter().find(|secret| secret.contains(&start)).map_or(start, |s| s.start);
        // Many lines end in a letter with which a secret begins, and must not wait for the next.
        let is_whole_line = bytes < TELLING_BYTES && self.held.ends_with(b"\n");
        let end = if is_whole_line { all } else { kept.max(self.shown) };
        let passed = replaced(&self.held[..end], self.shown, &secrets);
        let kept = if is_whole_line { start } else { kept };
        self.held.drain(..kept);
        self.shown = end - kept;
        passed
    }

    /// Gives the rest.
    pub fn finish(&mut self) -> Vec<u8> {
        let (held, shown) = (std::mem::take(&mut self.held), std::mem::take(&mut self.shown));
        let Found { mut secrets, unfinished } = self.mask.find(&held);
        // A program that is killed may stop in the middle of one.
        secrets.extend(
            unfinished
                .filter(|(_, bytes)| *bytes >= TELLING_BYTES)
                .map(|(start, _)| start..held.len()),
        );
        replaced(&held, shown, &merged(secrets))
    }
}

/// The bytes that count, each with its position.
fn compared(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    text.iter()
        .map(u8::to_ascii_lowercase)
        .enumerate()
        .filter(|(_, byte)| !b"\r\n\\'\"".contains(byte))
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, before| {
        let touches = next.start <= before.end;
        before.end = if touches { before.end.max(next.end) } else { before.end };
        touches
    });
    ranges
}

/// The text after `from`. Its line breaks stay, so that its lines keep their numbers.
fn replaced(text: &[u8], mut from: usize, secrets: &[Range<usize>]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for secret in secrets {
        let (start, end) = (secret.start.max(from), secret.end.min(text.len()));
        if start < end {
            out.extend_from_slice(&text[from..start]);
            for line in text[start..end].split_inclusive(|&byte| byte == b'\n') {
                out.extend_from_slice(if line == b"\n" { b"" } else { MASKED.as_bytes() });
                out.extend(line.last().filter(|&&byte| byte == b'\n'));
            }
            from = end;
        }
    }
    out.extend_from_slice(&text[from..]);
    out
}
