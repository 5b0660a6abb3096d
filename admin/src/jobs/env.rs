//! The variables that a job gives its script, command or handler.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::placeholders;
use crate::base::Invalid;
use crate::base::input::{self, quote};
use crate::texts;

pub const MAX_VARIABLES: usize = 200;
/// Of all the values together, also once their placeholders are filled in.
pub const MAX_BYTES: usize = 128 << 10;
const MAX_VALUE_BYTES: usize = 64 << 10;
const MAX_NAME_CHARS: usize = 255;

pub type Env = BTreeMap<String, String>;

/// For serde. People write `PORT: 5432` without quotes. A fraction is refused, as `1.10` would
/// lose its zero.
pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Env, D::Error> {
    let text = |(name, value): (String, Value)| match value {
        Value::String(text) => Ok((name, text)),
        Value::Null => Ok((name, String::new())),
        Value::Bool(_) | Value::Number(_) if !value.is_f64() => Ok((name, value.to_string())),
        _ => Err(serde::de::Error::custom(format!("put the value of {} in quotes", quote(&name)))),
    };
    let typed = Option::<BTreeMap<String, Value>>::deserialize(deserializer)?;
    typed.into_iter().flatten().map(text).collect()
}

pub fn cleaned(typed: &Env) -> Result<Env, Invalid> {
    let refuse = |cause| Err(Invalid::new("env", cause));
    if typed.len() > MAX_VARIABLES {
        return refuse(texts::too_many_entries(MAX_VARIABLES));
    }
    let mut env = Env::new();
    for (name, value) in typed {
        let name = input::trim(name);
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let begins_well = name.starts_with(|c: char| !c.is_ascii_digit());
        if !is_word || !begins_well || name.len() > MAX_NAME_CHARS {
            return refuse(texts::bad_variable_name(quote(name)));
        }
        if name.to_uppercase().starts_with("BELFRY_") {
            return refuse(texts::variable_is_reserved(name));
        }
        let value = input::block("env", value, MAX_VALUE_BYTES)?;
        placeholders::check_variable(&value)
            .map_err(|cause| Invalid::new("env", texts::about(name, cause)))?;
        if env.insert(name.to_owned(), value).is_some() {
            return refuse(texts::variable_given_twice(name));
        }
    }
    if env.values().map(String::len).sum::<usize>() > MAX_BYTES {
        return refuse(texts::too_many_kib(MAX_BYTES >> 10));
    }
    Ok(env)
}

/// As the editor shows it: `NAME=value` on each line. A value that would not come back the same is
/// in quotes, as in JSON.
pub fn to_lines(env: &Env) -> String {
    let line = |(name, value): (&String, &String)| {
        let is_plain = input::trim(without_comment(value)) == value
            && !value.contains(char::is_control)
            && !value.starts_with(['"', '\'']);
        if is_plain {
            format!("{name}={value}")
        } else {
            let quoted = Value::from(value.as_str()).to_string();
            let colon = if is_windows_path(&quoted) { "\\u003a" } else { ":" };
            format!("{name}={}", quoted.replacen(':', colon, 1))
        }
    };
    Vec::from_iter(env.iter().map(line)).join("\n")
}

/// Also takes the lines of a `.env` file or a shell profile.
pub fn from_lines(text: &str) -> Result<Env, Invalid> {
    let mut env = Env::new();
    for (number, line) in (1_usize..).zip(text.lines().map(input::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let refuse = || Invalid::new("env", texts::bad_variable_line(number));
        let (name, value) = line
            .strip_prefix("export ")
            .unwrap_or(line)
            .split_once(['=', '＝'])
            .ok_or_else(refuse)?;
        let (name, quoted) = (input::trim(name), input::trim(value));
        let (value, rest) = match quoted.strip_prefix('\'') {
            Some(rest) => rest
                .split_once('\'')
                .map(|(value, rest)| (value.to_owned(), rest))
                .ok_or_else(refuse)?,
            None if is_windows_path(quoted) => {
                return Err(Invalid::new("env", texts::path_needs_single_quotes(number)));
            }
            None if quoted.starts_with('"') => {
                let mut strings = serde_json::Deserializer::from_str(quoted).into_iter();
                match strings.next().ok_or_else(refuse)? {
                    Ok(value) => (value, &quoted[strings.byte_offset()..]),
                    Err(error) if error.is_eof() => return Err(refuse()),
                    Err(_) => return Err(Invalid::new("env", texts::bad_escape_in_line(number))),
                }
            }
            None => (input::trim(without_comment(value)).to_owned(), ""),
        };
        if !input::trim(without_comment(rest)).is_empty() {
            return Err(refuse());
        }
        if env.insert(name.to_owned(), value).is_some() {
            return Err(Invalid::new("env", texts::variable_given_twice(quote(name))));
        }
    }
    Ok(env)
}

/// In `"C:\temp"`, JSON would read a tab.
fn is_windows_path(quoted: &str) -> bool {
    matches!(
        quoted.as_bytes(),
        [b'"', b'A'..=b'Z' | b'a'..=b'z', b':', b'\\', b'b' | b'f' | b'n' | b'r' | b't', ..]
    )
}

/// As in a shell, a `#` begins a comment only after a space.
fn without_comment(text: &str) -> &str {
    let is_comment = |&at: &usize| text[..at].ends_with([' ', '\t']);
    &text[..text.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_survives_the_editor() {
        for value in [
            "",
            "a=b",
            " padded ",
            "two\nlines",
            "\"quoted\"",
            "'x",
            "#",
            "a #b",
            "C:\temp",
            "C:\\temp ",
            "中文\\n",
        ] {
            let env = Env::from([("NAME".into(), value.into())]);
            assert_eq!(from_lines(&to_lines(&env)).unwrap(), env);
        }
    }

    #[test]
    fn lines_as_people_paste_them_equal_clean_ones() {
        let pasted = from_lines("\u{feff}# note\r\nexport A = 'x y'\r\n\r\n B＝\"1\" \r\n");
        assert_eq!(pasted.unwrap(), from_lines("A=x y\nB=1").unwrap());
        let commented = from_lines("A=x#y # note\nB=\"1 #\" # note\nC='C:\\new' # it's\nD= # none");
        assert_eq!(Vec::from_iter(commented.unwrap().into_values()), ["x#y", "1 #", "C:\\new", ""]);
    }

    #[test]
    fn a_refusal_says_why() {
        for (lines, code) in [
            ("A", "bad_variable_line"),
            ("A=\"open", "bad_variable_line"),
            ("A=\"C:\\Users\"", "bad_escape_in_line"),
            ("A=\"C:\\temp\"", "path_needs_single_quotes"),
            ("A=1\nA=2", "variable_given_twice"),
            ("1A=1", "bad_variable_name"),
            ("=1", "bad_variable_name"),
            ("belfry_run_id=1", "variable_is_reserved"),
            ("A=${belfry.parent_message}", "parents_only_in_params"),
            ("A=${belfry.secret.a b}", "bad_secret_name"),
        ] {
            let refusal = from_lines(lines).and_then(|env| cleaned(&env)).unwrap_err();
            assert_eq!(refusal.cause.main_code(), Some(code), "{lines}");
        }
    }
}
