//! Which program runs a script: the one on its `#!` line, or else its language's.

use std::env;
use std::path::Path;

use belfry_common::wire::GlueType;
use tokio::process::Command;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language {
    interpreter: &'static str,
    /// Programs that understand its options, by their names without a version.
    relatives: &'static [&'static str],
    options: &'static [&'static str],
    pub suffix: &'static str,
}

const SHELL: Language = Language {
    interpreter: "bash",
    relatives: &["bash", "sh", "dash", "ash", "ksh", "zsh"],
    options: &[],
    suffix: "sh",
};
const PYTHON: Language =
    Language { interpreter: "python3", relatives: &["python"], options: &[], suffix: "py" };
const PHP: Language = Language {
    interpreter: "php",
    relatives: &["php"],
    // Without a php.ini, it would report its errors on stdout.
    options: &["-d", "display_errors=stderr"],
    suffix: "php",
};
const NODE: Language =
    Language { interpreter: "node", relatives: &["node", "nodejs"], options: &[], suffix: "js" };
const POWERSHELL: Language = Language {
    interpreter: "pwsh",
    relatives: &["pwsh", "powershell"],
    options: &["-NonInteractive"],
    suffix: "ps1",
};

impl Language {
    /// `None` for what no interpreter runs.
    pub fn of(glue_type: GlueType) -> Option<Self> {
        match glue_type {
            GlueType::GlueShell => Some(SHELL),
            GlueType::GluePython => Some(PYTHON),
            GlueType::GluePython2 => Some(Self { interpreter: "python", ..PYTHON }),
            GlueType::GluePhp => Some(PHP),
            GlueType::GlueNodejs => Some(NODE),
            GlueType::GluePowershell => Some(POWERSHELL),
            GlueType::Bean | GlueType::GlueGroovy => None,
        }
    }

    /// The command to which the script's path is to be added, and a note for the log if that is
    /// not what the script asks for.
    pub fn command(self, source: &str) -> (Command, Option<String>) {
        let words = first_line(source);
        let Some((program, options)) = words.split_first() else {
            return (self.run_by(self.interpreter, &[]), None);
        };
        // XXL-JOB runs every shell script with bash, so many that say sh need bash. Its template
        // for Python says /usr/bin/python whichever version the job has.
        match program.strip_prefix("/usr/bin/").or(program.strip_prefix("/bin/")).unwrap_or(program)
        {
            "sh" => return (SHELL.run_by(SHELL.interpreter, options), None),
            "python" if self.has_relative("python") => {
                return (self.run_by(self.interpreter, options), None);
            }
            _ if is_on_host(program) => return (self.run_by(program, options), None),
            _ => {}
        }
        let options = if self.has_relative(program) { options } else { &[] };
        let instead = [&[self.interpreter.to_owned()], options].concat().join(" ");
        let note = format!(
            "the first line names {program}, which is not on this host; running {instead} instead"
        );
        (self.run_by(self.interpreter, options), Some(note))
    }

    fn run_by(self, program: &str, options: &[String]) -> Command {
        let (mut command, is_relative) = (Command::new(program), self.has_relative(program));
        if is_relative {
            command.args(self.options);
        }
        command.args(options);
        let names_the_file = options.last().is_some_and(|last| last.eq_ignore_ascii_case("-File"));
        if is_relative && self == POWERSHELL && !names_the_file {
            command.arg("-File");
        }
        command
    }

    fn has_relative(self, program: &str) -> bool {
        let name = program.rsplit('/').next().unwrap_or(program);
        self.relatives.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
    }
}

/// The program and its options. Linux would pass all the options as one argument, but whoever
/// writes `#!/bin/bash -eu -o pipefail` means three.
fn first_line(source: &str) -> Vec<String> {
    let line = source.trim_start().lines().next().and_then(|line| line.strip_prefix("#!"));
    let line = line.unwrap_or_default().trim();
    let mut words =
        shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(Into::into).collect());
    if words.first().is_some_and(|first| Path::new(first).ends_with("env")) {
        // An env that does more than find the program is itself the program.
        let named = 1 + usize::from(words.get(1).is_some_and(|option| option == "-S"));
        if words.get(named).is_none_or(|word| !word.starts_with('-') && !word.contains('=')) {
            words.drain(..named);
        }
    }
    words
}

fn is_on_host(program: &str) -> bool {
    let is_in = |folder: std::path::PathBuf| folder.join(program).is_file();
    match program.contains('/') {
        true => Path::new(program).is_file(),
        false => env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(is_in),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_chooses_the_program_and_its_options() {
        for (language, source, expected, is_noted) in [
            (SHELL, "echo\n#!/bin/cat", "bash", false),
            (SHELL, "#!", "bash", false),
            (SHELL, "#!/bin/sh -e", "bash -e", false),
            (SHELL, "#!/usr/bin/env sh", "bash", false),
            (
                SHELL,
                "\n #! /bin/bash -eu -o pipefail # strict\r",
                "/bin/bash -eu -o pipefail",
                false,
            ),
            (SHELL, "#!/usr/bin/env -S bash -e", "bash -e", false),
            (SHELL, "#!/usr/bin/env -S A=1 bash", "/usr/bin/env -S A=1 bash", false),
            (SHELL, "#!/opt/none/bash5 -e", "bash -e", true),
            (SHELL, "#!/usr/bin/env nonesuch -f", "bash", true),
            (PYTHON, "#!/usr/bin/python -u", "python3 -u", false),
            (PYTHON, "#!/opt/none/venv/bin/python3.12 -O", "python3 -O", true),
            (PHP, "#!/opt/none/php -f", "php -d display_errors=stderr -f", true),
            (PHP, "#!/bin/cat", "/bin/cat", false),
            (
                POWERSHELL,
                "#!/opt/none/pwsh -NoProfile",
                "pwsh -NonInteractive -NoProfile -File",
                true,
            ),
        ] {
            let (command, note) = language.command(source);
            let command = command.as_std();
            let words: Vec<_> =
                [command.get_program()].into_iter().chain(command.get_args()).collect();
            assert_eq!(words, Vec::from_iter(expected.split(' ')), "{source}");
            assert_eq!(note.is_some(), is_noted, "{source}");
        }
    }
}
