//! What a crontab's command says to cron, before a shell sees it.

use super::dialect::Dialect::{self, BusyBox, Cronie, Debian};
use super::dialect::Notes;
use super::shell::{self, Nesting};

/// The command for the shell, and its input.
pub fn read(mut text: &str, notes: &mut Notes) -> (String, Option<String>) {
    while let Some((option, rest)) =
        text.split_once(char::is_whitespace).filter(|(word, _)| is_cron_option(word))
    {
        notes.add_for(
            &[Debian, BusyBox],
            format!("{option} is left out as an option for cron itself, where Debian's cron and BusyBox fail on it"),
        );
        text = rest.trim_start();
    }
    if text.contains('#') && text.find('#') != shell::comment_start(text) {
        notes.add_for(&[BusyBox], "# is part of the command, where BusyBox ends the line at it");
    }
    if notes.dialect == Some(BusyBox) {
        return (text.to_owned(), None);
    }
    let (command, input) = split_input(text, notes.dialect.unwrap_or_else(|| likely_dialect(text)));
    if notes.dialect.is_none() && split_input(text, Debian) != split_input(text, Cronie) {
        notes.add(match likely_dialect(text) {
            Debian => r"\\ became \, as under Debian's cron; cronie and BusyBox keep both. Say which it was with --cron",
            _ => r"\\ is kept, as under cronie and BusyBox; Debian's cron makes one \ of it. Say which it was with --cron",
        });
    }
    if input.is_none() {
        return (command, None);
    }
    // Such as `date +%F`. Nobody means a command to end there.
    if command.ends_with('+') || Nesting::after(&command).innermost().is_some() {
        notes.add("% is kept in the command, as under BusyBox; Debian's cron and cronie cut the command there, so that it failed");
        return (text.replace("\\%", "%"), None);
    }
    notes.add("what follows % is the command's input, as under Debian's cron and cronie; for a plain % write \\%, or give --cron busybox");
    (command, input)
}

/// cronie has `-n`. The BSDs add `-q` and `-s`, and let them be joined, as in `-ns`.
fn is_cron_option(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| {
        !letters.is_empty() && letters.chars().all(|letter| "nqs".contains(letter))
    })
}

/// `find -exec … \\;` works only where the two become one.
fn likely_dialect(text: &str) -> Dialect {
    if text.contains(r" \\;") { Debian } else { Cronie }
}

/// The command ends at the first `%` without a backslash. The rest is its input, in which each
/// further one ends a line.
fn split_input(text: &str, dialect: Dialect) -> (String, Option<String>) {
    let (mut parts, mut part, mut characters) = (Vec::new(), String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '%' => parts.push(std::mem::take(&mut part)),
            '\\' if !parts.is_empty() && !characters.as_str().starts_with('%') => part.push('\\'),
            '\\' => match characters.next() {
                Some('%') => part.push('%'),
                Some('\\') if dialect == Debian => part.push('\\'),
                other => part.extend(['\\'].into_iter().chain(other)),
            },
            _ => part.push(character),
        }
    }
    parts.push(part);
    let command = parts.remove(0).trim_end().to_owned();
    (command, (!parts.is_empty()).then(|| parts.join("\n")))
}
