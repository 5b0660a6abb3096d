//! Finding all of a file's faults of form. The parser stops at the first, so each entry is read
//! again by itself, without the fields that were found wrong.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::parse::typed;
use crate::base::Invalid;

/// For one entry, and for a file.
const MAX_OF_ENTRY: usize = 20;
pub const MAX_OF_FILE: usize = 100;

/// Of each entry of a list, whose own path is `list`.
pub fn of_list<T: DeserializeOwned>(list: &str, entries: Value) -> Vec<Invalid> {
    let Value::Array(entries) = entries else { return Vec::new() };
    let faults = entries.into_iter().enumerate().flat_map(|(index, entry)| {
        of_entry::<T>(entry).into_iter().map(move |Invalid { field, cause }| {
            Invalid::new(format!("{list}[{index}].{field}").trim_end_matches('.'), cause)
        })
    });
    faults.take(MAX_OF_FILE).collect()
}

pub fn of_entry<T: DeserializeOwned>(mut entry: Value) -> Vec<Invalid> {
    let mut faults = Vec::<Invalid>::new();
    for _ in 0..MAX_OF_ENTRY {
        // JSON is YAML too, and so gets the same words and the same leniency.
        let Err(fault) = typed::<T>(&entry.to_string()) else { break };
        // For a field that the entry lacks, any value lets the reading go on to the next.
        let is_new = !faults.iter().any(|known| is_within(&known.field, &fault.field));
        let is_changed = remove(&mut entry, &fault.field)
            || entry
                .as_object_mut()
                .filter(|_| is_new)
                .is_some_and(|fields| fields.insert(fault.field.clone(), "any".into()).is_none());
        // Otherwise it is only missing because it was removed.
        if is_new {
            faults.push(fault);
        }
        if !is_changed {
            break;
        }
    }
    faults
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The field, or the nearest around it that is there. A list goes as a whole.
fn remove(entry: &mut Value, path: &str) -> bool {
    let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    let inner = rest.strip_prefix('.').zip(entry.get_mut(name));
    inner.is_some_and(|(rest, field)| remove(field, rest))
        || entry.as_object_mut().and_then(|fields| fields.remove(name)).is_some()
}
