//! The values of a Spring application's settings, with its variables and placeholders.

use super::syntax::{Document, relaxed};

/// For one setting. It also ends a cycle.
const MAX_PLACEHOLDERS: u32 = 32;

/// Gives an environment variable's value.
pub type Environment = fn(&str) -> Option<String>;

pub struct Values {
    entries: Document,
    environment: Environment,
}

impl Values {
    /// Later documents override earlier ones.
    pub fn new<'a>(
        documents: impl IntoIterator<Item = &'a Document>,
        environment: Environment,
    ) -> Self {
        Self { entries: documents.into_iter().flat_map(Document::clone).collect(), environment }
    }

    /// As they are written.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.values().map(|(key, _)| key.as_str())
    }

    /// The key's value with its placeholders resolved, unless that is blank.
    pub fn get(&self, key: &str) -> Result<Option<String>, String> {
        let Some(raw) = self.raw(key) else { return Ok(None) };
        let value = self.expand(&raw, &mut 0).map_err(|cause| self.blame(key, cause))?;
        let value = value.trim();
        if value.contains(char::REPLACEMENT_CHARACTER) {
            return Err(self.blame(key, "its value is not UTF-8"));
        }
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c))
        };
        let marked = value.strip_prefix('@').and_then(|rest| rest.strip_suffix('@'));
        if marked.is_some_and(is_name) && self.variable(key).is_none() {
            return Err(
                self.blame(key, "Maven has yet to fill in its @…@; use the file in target/classes")
            );
        }
        Ok(Some(value.to_owned()).filter(|value| !value.is_empty()))
    }

    /// An error that names where the key's value comes from.
    pub fn blame(&self, key: &str, cause: impl std::fmt::Display) -> String {
        match self.variable(key) {
            Some((name, _)) => format!("{key}, as overridden by the variable {name}: {cause}"),
            None => format!("{key}: {cause}"),
        }
    }

    /// The environment overrides the file, as it does for the Java application.
    fn raw(&self, key: &str) -> Option<String> {
        let in_file = || self.entries.get(&relaxed(key)).map(|(_, value)| value.clone());
        self.variable(key).map(|(_, value)| value).or_else(in_file)
    }

    /// The name and value of the variable that stands for a key.
    fn variable(&self, key: &str) -> Option<(String, String)> {
        let upper = key.replace('.', "_").to_uppercase();
        let names = [key.to_owned(), upper.replace('-', ""), upper.replace('-', "_")];
        names.into_iter().find_map(|name| {
            let value = (self.environment)(&name)?;
            // Kubernetes sets NAME_PORT to the address of each Service.
            let is_service = name.ends_with("_PORT")
                && ["tcp://", "udp://", "sctp://"].iter().any(|scheme| value.starts_with(scheme));
            (!is_service).then_some((name, value))
        })
    }

    /// Errors never quote a value, which may be a token.
    fn expand(&self, mut text: &str, placeholders: &mut u32) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, opened)) = text.split_once("${") {
            *placeholders += 1;
            if *placeholders > MAX_PLACEHOLDERS {
                return Err(format!("it has a cycle, or over {MAX_PLACEHOLDERS} placeholders"));
            }
            let (inside, after) = split_at_closing_brace(opened).ok_or("a ${ is not closed")?;
            let (name, default) = match inside.split_once(':') {
                Some((name, default)) => (name, Some(default)),
                None => (inside, None),
            };
            if name.contains("${") {
                return Err("a placeholder's name cannot hold another placeholder".into());
            }
            let value = self.raw(name).or(default.map(str::to_owned)).ok_or_else(|| {
                format!(
                    "${{{name}}} is in neither the environment nor the file, and has no default"
                )
            })?;
            expanded += before;
            expanded += &self.expand(&value, placeholders)?;
            text = after;
        }
        Ok(expanded + text)
    }
}

fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let end = text.find(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}
