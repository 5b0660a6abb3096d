//! A crontab's command as a bash script.

use super::shell;

/// In the order in which they were first set. A secret one has no value here.
#[derive(Default)]
pub struct Variables(Vec<(String, Option<String>)>);

impl Variables {
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        let value = value.map(str::to_owned);
        match self.0.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.1 = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(name, value)| name.len() + value.as_ref().map_or(0, String::len)).sum()
    }

    /// A shell that does not speak bash's language, if one is set.
    pub fn other_shell(&self) -> Option<&str> {
        let shell = self.0.iter().find(|known| known.0 == "SHELL")?.1.as_deref()?;
        Some(shell).filter(|shell| {
            !matches!(shell.rsplit('/').next(), Some("sh" | "bash" | "ash" | "dash"))
        })
    }

    /// `secrets` are further variables that the executor must provide.
    pub fn script(&self, command: &str, input: Option<&str>, secrets: &[String]) -> String {
        let mut start = String::new();
        let is_used = |name: &str| {
            [format!("${name}"), format!("${{{name}")].iter().any(|form| command.contains(form))
        };
        let withheld = self.0.iter().filter(|known| known.1.is_none()).map(|known| &known.0);
        for name in withheld.chain(secrets).filter(|name| is_used(name)) {
            start += &format!(": \"${{{name}:?is not in the environment of the executor}}\"\n");
        }
        // Cron expands nothing in a value, and starts a command in the home folder.
        for (name, value) in self.0.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)))
        {
            start += &format!("export {name}={}\n", quoted(value));
        }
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
