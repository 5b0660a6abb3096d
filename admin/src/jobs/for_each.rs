//! `for_each`: the list of items that a job's run works through.

use std::collections::HashSet;
use std::sync::Arc;

use belfry_common::wire::MAX_MESSAGE_CHARS;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use crate::base::words::word_enum;
use crate::base::{Invalid, input, is_default};
use crate::texts::{self, Text};

pub const MAX_ITEMS: usize = 20_000;
pub const MAX_ITEM_CHARS: usize = 2_000;
pub const MAX_LIST_BYTES: usize = 1 << 20;
pub const MAX_CONCURRENCY: u32 = 1_000;

/// Shared, so that a run of 10,000 items does not copy them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ItemList(Arc<Vec<String>>);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default, expecting = "an object with items or from")]
pub struct ForEach {
    #[serde(skip_serializing_if = "is_default")]
    #[schema(value_type = Vec<String>, required = false)]
    pub items: ItemList,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<ItemSource>,
    /// How many items are under way at once. Without it, one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<u32>,
}

word_enum!(ItemSource {
    Parent = "parent",
});

impl ForEach {
    pub fn cleaned(self) -> Result<Self, Invalid> {
        let items = self.items.cleaned("for_each.items")?;
        match (items.is_empty(), self.from) {
            (true, None) => return Err(Invalid::new("for_each.items", texts::required())),
            (false, Some(_)) => {
                return Err(Invalid::new("for_each.items", texts::items_and_source()));
            }
            _ => {}
        }
        input::within("for_each.concurrency", self.concurrency.unwrap_or(1), 1..=MAX_CONCURRENCY)?;
        Ok(Self { items, ..self })
    }
}

impl ItemList {
    /// Without blank and repeated ones, as an item that is listed twice must not be done twice.
    pub fn cleaned(&self, field: &str) -> Result<Self, Invalid> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for item in self.iter().map(|item| input::trim(item)) {
            if !item.is_empty() && seen.insert(item) {
                items.push(input::line(field, item, MAX_ITEM_CHARS)?);
            }
        }
        if items.len() > MAX_ITEMS {
            return Err(Invalid::new(field, texts::too_many_entries(MAX_ITEMS)));
        }
        let items = Self::from(items);
        if items.bytes() > MAX_LIST_BYTES {
            return Err(Invalid::new(field, texts::too_many_kib(MAX_LIST_BYTES >> 10)));
        }
        Ok(items)
    }

    pub fn bytes(&self) -> usize {
        self.iter().map(String::len).sum()
    }

    /// What results list. Each is a JSON array, has an item on each line, or is one line with commas.
    pub fn of_messages(messages: impl IntoIterator<Item = String>) -> Result<Self, Text> {
        let mut items = Vec::new();
        for message in messages {
            if message.chars().count() >= MAX_MESSAGE_CHARS {
                return Err(texts::list_was_cut(MAX_MESSAGE_CHARS));
            }
            match input::trim(&message) {
                json if json.starts_with(['[', '{']) => {
                    let values: Vec<&RawValue> = serde_json::from_str(json)
                        .map_err(|error| texts::malformed(error.to_string()))?;
                    // As they are written, since a long number would lose digits on the way.
                    let text = |raw: &RawValue| {
                        serde_json::from_str::<Option<String>>(raw.get())
                            .map_or_else(|_| raw.get().to_owned(), Option::unwrap_or_default)
                    };
                    items.extend(values.into_iter().map(text));
                }
                lines if lines.contains('\n') => items.extend(lines.lines().map(str::to_owned)),
                line => items.extend(line.split([',', '，']).map(str::to_owned)),
            }
        }
        Self::from(items).cleaned("items").map_err(|invalid| invalid.cause)
    }
}

/// An object or a number stays JSON, for the task to read.
fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

impl From<Vec<String>> for ItemList {
    fn from(items: Vec<String>) -> Self {
        Self(Arc::new(items))
    }
}

impl std::ops::Deref for ItemList {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Serialize for ItemList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for ItemList {
    /// A fraction is refused, as `1.10` would lose its zero.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = Option::<Vec<Value>>::deserialize(deserializer)?.unwrap_or_default();
        if values.iter().any(Value::is_f64) {
            return Err(serde::de::Error::custom("put items such as 1.10 or 007 in quotes"));
        }
        Ok(Vec::from_iter(values.into_iter().map(text_of)).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(message: &str) -> Result<Vec<String>, Text> {
        ItemList::of_messages([message.to_owned()]).map(|list| list.to_vec())
    }

    #[test]
    fn a_result_lists_its_items_in_any_of_three_ways() {
        for message in ["a, 7，甲,a,", "\u{feff}a\r\n7\n\n 甲 \n", r#" ["a", 7, null, "甲"]"#] {
            assert_eq!(listed(message).unwrap(), ["a", "7", "甲"], "{message}");
        }
        assert_eq!(listed("a,b\nc").unwrap(), ["a,b", "c"]);
        assert_eq!(listed(r#"[{"id": 1}]"#).unwrap(), [r#"{"id": 1}"#]);
        assert_eq!(
            listed("[12345678901234567890123, 1.10]").unwrap(),
            ["12345678901234567890123", "1.10"]
        );
        assert!(listed(" ").unwrap().is_empty());
    }

    #[test]
    fn a_list_that_is_broken_or_was_cut_gives_no_items() {
        assert_eq!(listed(r#"["a", "b"#).unwrap_err().code(), Some("malformed"));
        assert_eq!(listed(r#"{"a": 1, "b": 2}"#).unwrap_err().code(), Some("malformed"));
        assert_eq!(listed(&"ab,".repeat(5_000)).unwrap_err().code(), Some("list_was_cut"));
    }
}
