//! `${belfry.var.NAME}`: what differs between installations, filled in before the files are sent.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Faults;

const OPENING: &str = "${belfry.var.";

#[derive(Default)]
pub struct Variables {
    values: HashMap<String, String>,
    used: RefCell<HashSet<String>>,
}

/// Reads `NAME=VALUE`.
pub fn assignment(typed: &str) -> Result<(String, String), &'static str> {
    let (name, value) = typed
        .split_once('=')
        .filter(|pair| !pair.0.trim().is_empty())
        .ok_or("must be NAME=VALUE")?;
    Ok((name.trim().to_lowercase(), value.to_owned()))
}

/// `value` is given each name in lower case. A placeholder for which it gives none stays.
fn replace<'a>(text: &str, mut value: impl FnMut(&str) -> Option<&'a str>) -> String {
    let mut pieces = text.split(OPENING);
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(&name.trim().to_lowercase())?, rest)))
        {
            Some((value, rest)) => filled.extend([value, rest]),
            None => filled.extend([OPENING, piece]),
        }
    }
    filled
}

impl Variables {
    pub fn new(assignments: &[(String, String)]) -> Self {
        Self { values: assignments.iter().cloned().collect(), ..Self::default() }
    }

    /// In the files that were read so far.
    pub fn unused(&self) -> impl Iterator<Item = &String> {
        self.values.keys().filter(|name| !self.used.borrow().contains(*name))
    }

    /// Fills in the values that are single words, so that they can also be numbers and keywords.
    /// Any other could change the YAML's structure, and waits for [`Self::fill_texts`].
    /// One without a value is a fault, and gets a stand-in so that the rest can be checked.
    pub fn fill_words(&self, file: &str, text: &str) -> (String, Faults) {
        let is_word = |value: &&str| {
            value.starts_with(char::is_alphanumeric)
                && value.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
                && !value.eq_ignore_ascii_case("null")
        };
        let (mut filled, mut faults) = (String::new(), Vec::new());
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            filled += &replace(line, |name| {
                let value = self.values.get(name);
                self.used.borrow_mut().insert(name.to_owned());
                if value.is_none() && !line.trim_start().starts_with('#') {
                    faults.push(format!(
                        "{file}:{number}: the variable {name} has no value; give --var {name}=…"
                    ));
                }
                value.map_or(Some("0"), |value| Some(value.as_str()).filter(is_word))
            });
        }
        (filled, Faults(faults))
    }

    pub fn fill_texts(&self, value: &mut Value) {
        match value {
            Value::String(text) if text.contains(OPENING) => {
                *text = replace(text, |name| self.values.get(name).map(String::as_str))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.fill_texts(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.fill_texts(field)),
            _ => {}
        }
    }
}
