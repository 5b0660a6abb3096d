//! The two syntaxes of Spring's configuration. Either gives one or more documents.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use java_properties::PropertiesIter;
use serde_json::Value;
use serde_saphyr::NonFiniteFloatPolicy;

/// In the order in which they override each other.
pub const EXTENSIONS: [&str; 3] = ["yaml", "yml", "properties"];
const MAX_FILE_BYTES: u64 = 1 << 20;
/// A character of private use, which lets a YAML value begin with `@`.
const SHIELD: char = '\u{e000}';

/// By [`relaxed`] key: the key as written, and its value.
pub type Document = BTreeMap<String, (String, String)>;

/// Spring takes `accessToken`, `access-token` and `access_token` for one name.
pub fn relaxed(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}

pub fn read(path: &Path) -> Result<Vec<Document>, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("yml" | "yaml") => yaml(&text),
        _ => {
            let lines: Vec<_> = text.split_inclusive('\n').collect();
            lines.split(|line| matches!(line.trim_end(), "#---" | "!---")).map(properties).collect()
        }
    }
}

fn yaml(text: &str) -> Result<Vec<Document>, String> {
    // Maven replaces `@project.version@` in its build. Until then the file is not YAML.
    let text = text.replace(" @", &format!(" {SHIELD}@"));
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
    };
    let roots: Vec<Value> = serde_saphyr::from_str_multiple_with_options(&text, options)
        .map_err(|error| format!("it is not valid YAML: {error}"))?;
    let document = |root| {
        let mut document = Document::new();
        flatten("", root, &mut document);
        document
    };
    Ok(roots.iter().map(document).collect())
}

fn flatten(key: &str, value: &Value, document: &mut Document) {
    let Value::Object(fields) = value else {
        document.insert(relaxed(key), (key.to_owned(), text_of(value)));
        return;
    };
    for (name, value) in fields {
        flatten(format!("{key}.{name}").trim_start_matches('.'), value, document);
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.replace(SHIELD, ""),
        Value::Array(items) => Vec::from_iter(items.iter().map(text_of)).join(","),
        other => other.to_string(),
    }
}

fn properties(lines: &[&str]) -> Result<Document, String> {
    // Unlike Java, the parser reads escapes in comments, and would refuse `# C:\users`.
    let without_escapes_in_comments = |&line: &&str| match line.trim_start().chars().next() {
        Some('#' | '!') => line.replace("\\u", "u"),
        _ => line.to_owned(),
    };
    let text =
        without_surrogates(&lines.iter().map(without_escapes_in_comments).collect::<String>());
    let mut document = Document::new();
    PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8)
        .read_into(|key, value| drop(document.insert(relaxed(&key), (key, value))))
        .map_err(|error| error.to_string())?;
    Ok(document)
}

/// Java escapes an emoji as two halves. The parser refuses those, even in a key that is not ours.
fn without_surrogates(text: &str) -> String {
    let mut pieces: Vec<_> = text.split("\\u").map(str::to_owned).collect();
    for piece in pieces.iter_mut().skip(1) {
        let unit = piece.get(..4).and_then(|hex| u32::from_str_radix(hex, 16).ok());
        if unit.is_some_and(|unit| char::from_u32(unit).is_none()) {
            piece.replace_range(..4, "FFFD");
        }
    }
    pieces.join("\\u")
}
