//! A crontab's command as a bash script.

use super::shell;

pub enum Value {
    Given(String),
    /// The executor has it, in the variable of this name.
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

    /// `secrets` are further variables that the executor must provide.
    pub fn script(&self, command: &str, input: Option<&str>, secrets: &[String]) -> String {
        let mut start = String::new();
        let is_used = |name: &str| {
            [format!("${name}"), format!("${{{name}")].iter().any(|form| command.contains(form))
        };
        let required =
            |name: &str| format!(": \"${{{name}:?is not in the environment of the executor}}\"\n");
        start.extend(secrets.iter().map(|name| required(name)));
        for (name, value) in &self.0 {
            if let Value::Secret(source) = value
                && is_used(name)
            {
                start += &required(source);
            }
            match value {
                // Cron expands nothing in a value.
                Value::Given(value) => start += &format!("export {name}={}\n", quoted(value)),
                Value::Secret(source) if source != name => {
                    start += &format!("export {name}=\"${source}\"\n")
                }
                Value::Secret(_) => {}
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
