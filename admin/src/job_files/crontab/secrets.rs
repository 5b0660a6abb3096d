//! Keeps passwords out of the jobs, which many people can read.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::shell::Nesting;
use crate::base::Secret;

const SECRET_ENDINGS: &[&str] = &[
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "PASS",
    "PWD",
    "SECRET",
    "TOKEN",
    "KEY",
    "CREDENTIAL",
    "CREDENTIALS",
    "AUTH",
    "WEBHOOK",
];
/// With one of these, a name is of something that belongs to a secret.
const HARMLESS_WORDS: &[&str] = &[
    "FILE", "PATH", "DIR", "SOCK", "ID", "USER", "USERNAME", "NO", "ASK", "BYPASS", "PUBLIC",
    "TTL", "TIMEOUT", "EXPIRY", "SECONDS", "DAYS", "LENGTH", "SIZE", "COUNT", "NAME", "TYPE",
];

/// Each matches what stands just before a secret. One with a `name` needs that to be a secret's.
static SIGNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    [
        r"(?<name>[A-Za-z][A-Za-z0-9_.-]*)=",
        r"\s--(?<name>[A-Za-z][A-Za-z-]*) +",
        r#"\\?"(?<name>[A-Za-z_]+)\\?" *: *"#,
        r"(?<user>://[^\s/:@]*:)",
        r"\b(?:mysql[a-z]*|mariadb[a-z-]*|innobackupex|xtrabackup|7za?)\s(?:[^|;&]*?\s)??-p",
        r"\b(?:sshpass|mongo[a-z]*)\s(?:[^|;&]*?\s)??-p *",
        r"\bredis-cli\s(?:[^|;&]*?\s)??-a +",
        r#"\bcurl\s(?:[^|;&]*?\s)??(?:-[a-zA-Z]*u|--user)[ =]*['"]?[^\s:'"]*:"#,
        r"(?i)\bauthorization: *(?:(?:bearer|basic|token) +)?",
        r#"['"](?<name>[A-Za-z]+(?:-[A-Za-z]+)+): *"#,
        r"\bpass:",
        r"(?i)(?:\bpassword|\bpasswd|密码) *[:：] *",
        r"hooks\.slack\.com/services/|/bot/v2/hook/|api\.telegram\.org/bot|/api/webhooks/",
    ]
    .into_iter()
    .map(|pattern| Regex::new(pattern).expect("the patterns are fixed, and tested"))
    .collect()
});

/// Without a colon, only a digit tells a password from the next word of a sentence.
static IN_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?<sign>\b(?:password|passwd|pwd) +(?:is +)?|密码[是为 ] *)[!-~]*[0-9][!-~]*")
        .expect("the pattern is fixed, and tested")
});

/// Whether a variable, or an option, holds a secret.
pub fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let mut words = name.split(['_', '-', '.']);
    let is_secret_word = |word: &str| SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending));
    let is_file = value.starts_with(['/', '~', '.']) && value.contains('.');
    let is_switch =
        ["", "0", "1", "true", "false", "yes", "no"].contains(&value.to_lowercase().as_str());
    name != "PWD"
        && words.clone().any(is_secret_word)
        && !words.any(|word| HARMLESS_WORDS.contains(&word))
        && !is_file
        && !is_switch
}

pub fn has_secret(text: &str, known: &[String]) -> bool {
    !find(text, known).is_empty()
}

/// For a line that is only shown.
pub fn masked(text: &str) -> String {
    let mut text = text.to_owned();
    find(&text, &[]).into_iter().rev().for_each(|secret| text.replace_range(secret, "***"));
    IN_PROSE.replace_all(&text, "${sign}***").into_owned()
}

/// Puts a variable in the place of each secret, and returns their names, which `new_name` gives.
/// Each has its value, unless the shell would have changed that.
pub fn replace(
    command: &mut String,
    known: &[String],
    mut new_name: impl FnMut() -> String,
) -> Vec<(String, Option<Secret>)> {
    let found: Vec<_> =
        find(command, known).into_iter().map(|secret| (secret, new_name())).collect();
    let value = |(secret, name): &(Range<usize>, String)| {
        let is_quoted = Nesting::after(&command[..secret.start]).innermost() == Some('\'');
        let text = Some(&command[secret.clone()])
            .filter(|text| is_quoted || !text.contains(['\\', '$', '`']));
        (name.clone(), text.map(|text| Secret(text.to_owned())))
    };
    let values = found.iter().map(value).collect();
    for (secret, name) in found.iter().rev() {
        let reference = match Nesting::after(&command[..secret.start]).innermost() {
            Some('"') => format!("${{{name}}}"),
            Some('\'') => format!("'\"${{{name}}}\"'"),
            _ => format!("\"${{{name}}}\""),
        };
        command.replace_range(secret.clone(), &reference);
    }
    values
}

/// In order, and without overlaps. `known` are values that have been found to be secrets before.
fn find(text: &str, known: &[String]) -> Vec<Range<usize>> {
    // A short or plain one, such as `postgres`, is more likely there for another reason.
    let telling =
        known.iter().filter(|value| value.len() >= 8 && !value.chars().all(char::is_lowercase));
    let repeated = telling.flat_map(|value| text.match_indices(value.as_str()));
    let mut found = Vec::from_iter(repeated.map(|(at, value)| at..at + value.len()));
    for sign in SIGNS.iter().flat_map(|sign| sign.captures_iter(text)) {
        let start = sign.get_match().end();
        let value = match sign.name("user") {
            Some(_) => {
                let authority = text[start..].split([' ', '/']).next().unwrap_or_default();
                authority.rfind('@').map(|length| start..start + length)
            }
            None => value_at(text, start),
        };
        found.extend(value.filter(|value| {
            let is_quoted = Nesting::after(&text[..value.start]).innermost() == Some('\'');
            let value = &text[value.clone()];
            // In single quotes, `$NAME` is most likely for a shell that is yet to be started.
            let is_looked_up = value.starts_with(['$', '`'])
                && (!is_quoted || !value.contains(char::is_lowercase) || value.starts_with("$("));
            !value.is_empty()
                && !is_looked_up
                && sign.name("name").is_none_or(|name| is_secret(name.as_str(), value))
        }));
    }
    found.sort_by_key(|secret| secret.start);
    found.dedup_by(|next, before| next.start < before.end);
    found
}

/// What stands in quotes at `start`, or else up to the end of the word.
fn value_at(text: &str, start: usize) -> Option<Range<usize>> {
    let (rest, enclosing) = (&text[start..], Nesting::after(&text[..start]).innermost());
    let opens = |quote: &&str| {
        rest.starts_with(quote) && !enclosing.is_some_and(|open| quote.starts_with(open))
    };
    if let Some(quote) = ["'", "\"", "\\\""].into_iter().find(opens) {
        let start = start + quote.len();
        return Some(start..start + text[start..].find(quote)?);
    }
    let mut previous = ' ';
    let is_end = |c: char| {
        std::mem::replace(&mut previous, c) != '\\'
            && (c.is_whitespace() || "'\"&;|<>)`".contains(c))
    };
    let length = rest.find(is_end).unwrap_or(rest.len());
    (!rest.starts_with('-')).then_some(start..start + length)
}
