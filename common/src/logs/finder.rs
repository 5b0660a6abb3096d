//! Finding the lines that hold a text, in any letter case.

use std::borrow::Cow;

use memchr::{memchr, memmem};

/// Of a long line, a match keeps this much on either side.
const BYTES_AROUND: usize = 400;

pub struct Finder {
    lowered: memmem::Finder<'static>,
    /// It has a letter with two cases outside ASCII, such as `é`, and that takes far longer.
    needs_unicode: bool,
}

/// A line that holds the text.
#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    /// From 0.
    pub index: u32,
    pub text: String,
}

impl Finder {
    pub fn new(sought: &str) -> Self {
        let has_case = |letter: char| letter.is_lowercase() || letter.is_uppercase();
        let needs_unicode = sought.chars().any(|letter| !letter.is_ascii() && has_case(letter));
        let lowered = memmem::Finder::new(&lower(sought.as_bytes(), needs_unicode)).into_owned();
        Self { lowered, needs_unicode }
    }

    /// Much quicker than [`Self::lines`], for passing over what has no match.
    pub fn occurs_in(&self, text: &[u8]) -> bool {
        self.place_in(&without_colours(text)).is_some()
    }

    pub fn lines<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Found> + 'a {
        (0..).zip(text.lines()).filter_map(|(index, line)| {
            let plain = without_colours(line.as_bytes());
            let place = self.place_in(&plain)?;
            let line = String::from_utf8_lossy(&plain);
            let start = line.floor_char_boundary(place.saturating_sub(BYTES_AROUND));
            let end = line.ceil_char_boundary(place + self.lowered.needle().len() + BYTES_AROUND);
            let mark = |is_cut| if is_cut { "…" } else { "" };
            let text = [mark(start > 0), &line[start..end], mark(end < line.len())].concat();
            Some(Found { index, text })
        })
    }

    fn place_in(&self, text: &[u8]) -> Option<usize> {
        self.lowered.find(&lower(text, self.needs_unicode))
    }
}

/// A text is sought as it reads on a terminal, where colours may change in the middle of it.
fn without_colours(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr(0x1b, text).is_none() {
        return text.into();
    }
    // Line by line, so that a sequence that is left open hides no later line.
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.flat_map(|line| anstream::adapter::strip_bytes(line).flatten().copied()).collect()
}

fn lower(text: &[u8], needs_unicode: bool) -> Vec<u8> {
    if !needs_unicode {
        return text.to_ascii_lowercase();
    }
    // Greek has two lower cases of sigma.
    let text = String::from_utf8_lossy(text);
    text.chars().flat_map(char::to_lowercase).collect::<String>().replace('ς', "σ").into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(sought: &str, text: &str) -> Vec<(u32, String)> {
        let finder = Finder::new(sought);
        let lines = Vec::from_iter(finder.lines(text).map(|found| (found.index, found.text)));
        assert_eq!(finder.occurs_in(text.as_bytes()), !lines.is_empty());
        lines
    }

    #[test]
    fn letter_case_does_not_matter_and_nothing_is_a_pattern() {
        let text = "Order 4711\n订单 4711 已取消\nCAFÉ ΟΔΟΣ\na.c\n";
        assert_eq!(found("ORDER 47", text), [(0, "Order 4711".into())]);
        assert_eq!(found("订单", text), [(1, "订单 4711 已取消".into())]);
        assert_eq!(found("café οδοσ", text), [(2, "CAFÉ ΟΔΟΣ".into())]);
        assert_eq!(found("οδος", text), [(2, "CAFÉ ΟΔΟΣ".into())]);
        assert_eq!(
            found("order 47", "\x1b]open\norder \x1b[31m47\x1b[0m"),
            [(1, "order 47".into())]
        );
        assert_eq!(found(".", text), [(3, "a.c".into())]);
        assert_eq!(found("4712", text), []);
    }

    #[test]
    fn a_long_line_is_cut_around_its_match() {
        let line = format!("{0}needle{0}", "字".repeat(5_000));
        let text = &found("needle", &line)[0].1;
        assert!(text.starts_with("…字") && text.contains("needle") && text.ends_with("字…"));
        assert!(text.len() < 1_000);
    }
}
