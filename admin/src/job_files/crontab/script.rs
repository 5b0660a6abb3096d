//! A crontab's command as a bash script.

use super::shell;
use crate::jobs::env::Env;

pub enum Value {
    Given(String),
    /// The group's secret of this name has it.
    Secret(String),
}

/// In the order in which they were first set.
#[derive(Default)]
pub struct Variables(Vec<(String, Value)>);

impl Variables {
    pub fn set(&mut self, name: &str, value: Value) {
        match self.0.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.1 = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|(name, Value::Given(value) | Value::Secret(value))| name.len() + value.len())
            .sum()
    }

    /// A shell that does not speak bash's language, if one is set.
    pub fn other_shell(&self) -> Option<&str> {
        let Value::Given(shell) = &self.0.iter().find(|known| known.0 == "SHELL")?.1 else {
            return None;
        };
        Some(shell.as_str()).filter(|shell| {
            !matches!(shell.rsplit('/').next(), Some("sh" | "bash" | "ash" | "dash"))
        })
    }

    /// The job's variables that stand for secrets. `others` have their secrets' own names.
    pub fn env(&self, others: &[String]) -> Env {
        let own = self.0.iter().filter_map(|(name, value)| match value {
            Value::Secret(secret) => Some((name, secret)),
            Value::Given(_) => None,
        });
        let all = own.chain(others.iter().zip(others));
        all.map(|(name, secret)| (name.clone(), format!("${{belfry.secret.{secret}}}"))).collect()
    }

    pub fn script(&self, command: &str, input: Option<&str>) -> String {
        let mut start = String::new();
        for (name, value) in &self.0 {
            // Cron expands nothing in a value.
            if let Value::Given(value) = value {
                start += &format!("export {name}={}\n", quoted(value));
            }
        }
        // Cron starts a command in the home folder.
        start += "cd ~ || exit\n";
        let command = match self.other_shell() {
            Some(shell) => format!("{} -c {}", quoted(shell), quoted(command)),
            None => shell::with_conditions_apart(command).unwrap_or_else(|| command.to_owned()),
        };
        let Some(input) = input else { return format!("{start}{command}\n") };
        let mut end = "INPUT".to_owned();
        while input.lines().any(|line| line == end) {
            end.push('_');
        }
        let input = input.strip_suffix('\n').unwrap_or(input);
        format!("{start}{{\n{command}\n}} <<'{end}'\n{input}\n{end}\n")
    }
}

fn quoted(text: &str) -> String {
    // It refuses only a NUL, and so does the check of the job.
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}
