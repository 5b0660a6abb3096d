//! How a [`Text`] is stored.
//!
//! In JSON, somebody else's words are a string, and ours are `{"code": …, "with": {…}}`. In a
//! column, somebody else's words stand as they are, and ours are that JSON after a [`MARK`].
//! Either way, a sentence that format 1 stored reads as somebody else's words.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text::Parts;
use super::{Entry, Text};

/// ASCII's record separator.
const MARK: char = '\u{1e}';

static BY_CODE: LazyLock<HashMap<&str, &Entry>> =
    LazyLock::new(|| super::entries().map(|entry| (entry.code, entry)).collect());

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Json<S: Ord, T> {
    Plain(S),
    Lines(Vec<T>),
    Coded {
        code: S,
        #[serde(default = "BTreeMap::new", skip_serializing_if = "BTreeMap::is_empty")]
        with: BTreeMap<S, T>,
    },
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = match &self.0 {
            Parts::Plain(text) => Json::Plain(text.as_str()),
            Parts::Lines(lines) => Json::Lines(lines.iter().collect()),
            Parts::Coded(coded) => Json::Coded {
                code: coded.0.code,
                with: coded.0.arguments.iter().copied().zip(&coded.1).collect(),
            },
        };
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Json::<String, Self>::deserialize(deserializer)? {
            Json::Plain(text) => Self::plain(text),
            Json::Lines(lines) => Self::lines(lines),
            Json::Coded { code, mut with } => match BY_CODE.get(code.as_str()) {
                Some(entry) => {
                    let take = |name: &&str| with.remove(*name).unwrap_or_default();
                    Self::coded(entry, entry.arguments.iter().map(take).collect())
                }
                // A later release wrote it, during an upgrade. All that it says is still shown.
                None => Self::lines([Self::plain(code)].into_iter().chain(with.into_values())),
            },
        })
    }
}

impl Text {
    pub fn to_column(&self) -> Cow<'_, str> {
        match self.as_plain() {
            Some(text) if !text.starts_with(MARK) => text.into(),
            _ => format!("{MARK}{}", serde_json::json!(self)).into(),
        }
    }

    pub fn from_column(column: &str) -> Self {
        let ours = column.strip_prefix(MARK).and_then(|json| serde_json::from_str(json).ok());
        ours.unwrap_or_else(|| Self::plain(column))
    }
}
