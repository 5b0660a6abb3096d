//! Telling which failures have the same cause.

use sha2::{Digest, Sha256};

use super::run::{Run, State};
use crate::base::input::shorten;
use crate::texts::Text;

/// Stands for an id or a number.
const FOLDED: char = '#';
/// Well short of a reason's own limit, so that where that was cut makes no difference.
const MAX_PATTERN_CHARS: usize = 240;
/// A word of letters and digits that is this long is taken for an id.
const LONG_ID_CHARS: usize = 16;
const UUID_PARTS: [usize; 5] = [8, 4, 4, 4, 12];

/// The same for failures with the same state and [`pattern`].
pub fn fingerprint(run: &Run) -> i64 {
    fingerprint_of(run.state, run.reason.as_ref().unwrap_or(&Text::default()))
}

pub fn fingerprint_of(state: State, reason: &Text) -> i64 {
    let digest = Sha256::digest(format!("{state} {}", pattern(reason).to_column()));
    digest.iter().take(7).fold(0, |number, &byte| number << 8 | i64::from(byte))
}

/// A reason with what differs from run to run left out. It keeps its code, so no change to a
/// sentence splits a group of errors.
pub fn pattern(reason: &Text) -> Text {
    match reason.code() {
        Some("not_retried") => reason.argument("reason").map(pattern).unwrap_or_default(),
        Some("executor_message") => reason.argument("text").map(pattern).unwrap_or_default(),
        _ => reason.map_plain(&folded),
    }
}

/// On one line, with its ids, numbers, times and addresses folded.
fn folded(reason: &str) -> String {
    let mut folded = String::new();
    let mut rest = reason;
    while let Some(first) = rest.chars().next() {
        let word_length = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let length = uuid_length(rest).unwrap_or(word_length).max(first.len_utf8());
        let (piece, after) = rest.split_at(length);
        let is_id = piece.contains(|c: char| c.is_ascii_digit())
            && (piece.len() >= LONG_ID_CHARS && !is_name(piece) || is_hexadecimal(piece));
        if is_id {
            fold(&mut folded);
        } else if first.is_whitespace() {
            folded.extend((!folded.ends_with(' ')).then_some(' '));
        } else {
            piece
                .chars()
                .for_each(|c| if c.is_ascii_digit() { fold(&mut folded) } else { folded.push(c) });
        }
        rest = after;
    }
    shorten(folded.trim(), MAX_PATTERN_CHARS)
}

/// Numbers that only punctuation separates, as in `1,200.5` or `10.0.0.7:80`, are one.
fn fold(folded: &mut String) {
    let joined = folded.strip_suffix(['-', '.', ':', ',', '/', '_']).unwrap_or(folded);
    if joined.ends_with(FOLDED) {
        folded.truncate(joined.len());
    } else {
        folded.push(FOLDED);
    }
}

/// A long word such as `AmazonS3Exception`, whose digits stand in one short group.
fn is_name(word: &str) -> bool {
    let digits = word.trim_matches(|c: char| !c.is_ascii_digit());
    digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hexadecimal(word: &str) -> bool {
    word.strip_prefix("0x").unwrap_or(word).bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A part of a UUID may have no digit, so one is not recognised word by word.
fn uuid_length(text: &str) -> Option<usize> {
    let length = UUID_PARTS.iter().sum::<usize>() + UUID_PARTS.len() - 1;
    let parts = text.get(..length)?.split('-');
    parts
        .map(|part| if is_hexadecimal(part) { part.len() } else { 0 })
        .eq(UUID_PARTS)
        .then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::texts;

    #[test]
    fn ids_numbers_times_and_addresses_are_folded() {
        for (reason, folded) in [
            ("order 1,204 of 88.5 took 30s", "order # of # took #s"),
            ("connect to 10.0.0.7:5432 refused", "connect to # refused"),
            ("no row abcdefab-beef-4abc-9def-0123456789ab.", "no row #."),
            ("at 2027-01-01T02:00:00.25Z in Job@6d06d69c, 0x7f3a", "at #T#Z in Job@#, #"),
            ("charge ch_3MtwBwLkdIwHu7ix28a3tqPa", "charge ch_#"),
            ("订单20270101对账失败：差额 3.50 元", "订单#对账失败：差额 # 元"),
            (" two\r\n\tlines ", "two lines"),
        ] {
            assert_eq!(pattern(&Text::plain(reason)).english(), folded);
        }
    }

    #[test]
    fn words_and_class_names_are_kept() {
        assert_eq!(folded("bad facade: AmazonS3Exception"), "bad facade: AmazonS#Exception");
        assert_eq!(folded(&"长".repeat(500)).chars().count(), 241);
    }

    #[test]
    fn our_own_reasons_are_grouped_by_their_codes() {
        let print = |reason| fingerprint_of(State::Failed, &reason);
        let said = |text| texts::executor_message(text);
        assert_eq!(print(said("order 7 is locked")), print(Text::plain("order 8 is locked")));
        assert_eq!(
            print(texts::not_retried(said("locked"), texts::paused_by("ann"))),
            print(said("locked"))
        );
        assert_eq!(print(texts::covered(7)), print(texts::covered(8)));
        assert_ne!(print(texts::covered(7)), print(texts::killed_along(7)));
    }
}
