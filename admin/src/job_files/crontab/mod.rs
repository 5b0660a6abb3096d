//! Turns a crontab into jobs.

mod command;
mod dialect;
mod names;
mod script;
mod secrets;
mod shell;
#[cfg(test)]
mod tests;
mod times;

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::tz::TimeZone;

pub use self::dialect::Dialect;
use self::dialect::Dialect::{BusyBox, Cronie, Debian};
use self::dialect::Notes;
use self::script::{Value, Variables};
use crate::base::Secret;
use crate::base::input::{self, name_key, quote};
use crate::base::time;
use crate::jobs::alarm::{Alarm, clean_emails};
use crate::jobs::job::{JobSpec, Language, Misfire, Task};
use crate::schedules::schedule::Schedule;

const MAX_DESCRIPTION_CHARS: usize = 1_000;
const MAX_LINE_BYTES: usize = 16 << 10;
const MAX_VARIABLES_BYTES: usize = 64 << 10;
const SYSTEM_USERS: &[&str] = &["root", "www-data", "nobody", "apache", "ubuntu", "ec2-user"];

pub struct Settings<'a> {
    pub group: &'a str,
    /// In which cron read it, but for `CRON_TZ`.
    pub zone: &'a TimeZone,
    /// Its lines name a user before the command.
    pub is_system: bool,
    /// Without one, each line that the crons read differently gets a note.
    pub dialect: Option<Dialect>,
    /// Begins the name of each job, and of each secret, so that two hosts' do not collide.
    pub name_prefix: &'a str,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Converted {
    pub jobs: Vec<JobSpec>,
    /// Those that the jobs name, each with its value if that is certain.
    pub secrets: BTreeMap<String, Option<Secret>>,
    /// The lines that became no job.
    pub left_out: Vec<Remark>,
    /// What will not be as it was under cron.
    pub notes: Vec<Remark>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Remark {
    /// From 1.
    pub line: usize,
    pub text: String,
}

pub fn convert(text: &str, settings: &Settings) -> Converted {
    let mut reader = Reader {
        settings,
        zone: Ok(settings.zone.clone()),
        emails: Vec::new(),
        spread_seconds: None,
        variables: Variables::default(),
        comments: Vec::new(),
        names: HashMap::new(),
        secret_count: 0,
        withheld: Vec::new(),
        users: HashSet::new(),
        names_users: text.lines().map(input::trim).any(names_a_user),
        notes: Notes { dialect: settings.dialect, texts: Vec::new() },
        converted: Converted::default(),
    };
    let mut lines = (1..).zip(text.lines().map(input::trim)).peekable();
    while let Some((number, line)) = lines.next() {
        let mut line = line.to_owned();
        while line.ends_with('\\')
            && !line.starts_with('#')
            && line.len() <= MAX_LINE_BYTES
            && let Some((_, next)) = lines.next_if(|(_, next)| !is_entry(next))
        {
            line = format!("{}{next}", &line[..line.len() - 1]);
            reader.notes.add_for(
                &[Debian, Cronie],
                "the next line is joined to this one, as only BusyBox does",
            );
        }
        let is_entry = !line.is_empty() && !line.starts_with('#');
        if is_entry && lines.peek().is_none() && !text.ends_with('\n') {
            let note = "the last line has no line end, so cronie ignored it, and Debian's cron the whole file";
            reader.notes.add_for(&[Debian, Cronie], note);
        }
        reader.read(number, &line);
    }
    reader.converted
}

/// A line as it may be shown.
pub fn without_secrets(line: &str) -> String {
    secrets::masked(&input::shorten(input::trim(line), MAX_DESCRIPTION_CHARS))
}

struct Reader<'a> {
    settings: &'a Settings<'a>,
    /// An error keeps the lines below from running at the wrong time.
    zone: Result<TimeZone, String>,
    emails: Vec<String>,
    spread_seconds: Option<u32>,
    variables: Variables,
    /// Those just above this line.
    comments: Vec<String>,
    /// Those that are taken, each with the last number that was added to it.
    names: HashMap<String, usize>,
    secret_count: usize,
    /// The variables that hold secrets, each with its value.
    withheld: Vec<(String, String)>,
    users: HashSet<String>,
    names_users: bool,
    notes: Notes,
    converted: Converted,
}

impl Reader<'_> {
    fn read(&mut self, number: usize, line: &str) {
        if let Some(comment) = line.strip_prefix('#') {
            let comment = comment.trim_start_matches('#').trim();
            match is_prose(comment) {
                true => self.comments.push(without_secrets(comment)),
                false => self.comments.clear(),
            }
            return;
        }
        let outcome = match assignment(line) {
            _ if line.is_empty() => Ok(()),
            _ if line.len() > MAX_LINE_BYTES => {
                Err(format!("it is longer than {} KiB", MAX_LINE_BYTES >> 10))
            }
            Some((name, value)) => self.assign(name, value),
            None => self.job(line).map(|job| self.converted.jobs.push(job)),
        };
        let remark = |text| Remark { line: number, text };
        let mut notes = std::mem::take(&mut self.notes.texts);
        notes.dedup();
        match outcome {
            Ok(()) => self.converted.notes.extend(notes.into_iter().map(remark)),
            Err(cause) => self.converted.left_out.push(remark(secrets::masked(&cause))),
        }
        self.comments.clear();
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        let is_cronie = self.settings.dialect.is_none_or(|dialect| dialect == Cronie);
        if value.contains(" #") {
            self.notes.add(format!(
                "{name}: what follows # is part of the value, as under Debian's cron and cronie"
            ));
        }
        match name {
            "CRON_TZ" | "RANDOM_DELAY" if !is_cronie => {
                self.notes.add(format!("{name} has no effect, as only cronie knows it"));
            }
            "CRON_TZ" if value.is_empty() => self.zone = Ok(self.settings.zone.clone()),
            "CRON_TZ" => {
                self.zone =
                    time::zone(value).map_err(|cause| format!("CRON_TZ: {}", cause.english()));
                self.notes.add_for(&[], format!("the times below are in {value}, as under cronie; Debian's cron and BusyBox ignore CRON_TZ. Say which it was with --cron"));
            }
            "MAILTO" => self.mail_to(value),
            "MAILFROM" => self.notes.add("MAILFROM: the sender is the admin's --mail-from"),
            "RANDOM_DELAY" => match value.parse::<u16>() {
                Ok(minutes) => {
                    self.spread_seconds = Some(u32::from(minutes) * 60);
                    self.notes.add_for(&[], "the jobs below are spread, as under cronie; Debian's cron and BusyBox ignore RANDOM_DELAY");
                }
                Err(_) => self
                    .notes
                    .add(format!("RANDOM_DELAY: {} is not a number of minutes", quote(value))),
            },
            _ if self.variables.bytes() + self.known_secrets().concat().len()
                > MAX_VARIABLES_BYTES =>
            {
                return Err(format!(
                    "the variables take more than {} KiB",
                    MAX_VARIABLES_BYTES >> 10
                ));
            }
            _ if secrets::is_secret(name, value)
                || secrets::has_secret(value, &self.known_secrets()) =>
            {
                self.withhold(name, value)
            }
            _ => {
                if name == "TZ" {
                    self.notes.add(
                        "TZ reaches the commands, but as under cron it moves no job; --zone does",
                    );
                } else if self.settings.dialect == Some(BusyBox)
                    && !["SHELL", "PATH"].contains(&name)
                {
                    self.notes.add(format!("{name} reaches the commands, where BusyBox drops it"));
                }
                self.variables.set(name, Value::Given(value.to_owned()));
            }
        }
        Ok(())
    }

    /// Each value of a variable needs a secret of its own.
    fn withhold(&mut self, name: &str, value: &str) {
        let entry = (name.to_owned(), value.to_owned());
        if !self.withheld.contains(&entry) {
            self.withheld.push(entry);
        }
        let earlier = self
            .withheld
            .iter()
            .filter(|other| other.0 == name)
            .take_while(|other| other.1 != value)
            .count();
        let number = if earlier == 0 { String::new() } else { format!("_{}", earlier + 1) };
        let source = variable_name(&format!("{}{name}{number}", self.settings.name_prefix));
        let source = if source.eq_ignore_ascii_case(name) { name.to_owned() } else { source };
        self.notes.add(format!(
            "{name} looks like a password, so the jobs get it from the secret {}/{source}",
            self.settings.group
        ));
        self.converted.secrets.insert(source.clone(), Some(Secret(value.to_owned())));
        self.variables.set(name, Value::Secret(source));
    }

    fn known_secrets(&self) -> Vec<String> {
        self.withheld.iter().map(|(_, value)| value.clone()).collect()
    }

    fn mail_to(&mut self, addresses: &str) {
        self.emails.clear();
        for address in addresses.split(',').map(input::trim) {
            match clean_emails("MAILTO", &[address.to_owned()]) {
                Ok(clean) => self.emails.extend(clean),
                Err(_) => self.notes.add(format!(
                    "MAILTO: {} is not a mail address, and gets no alarms",
                    quote(address)
                )),
            }
        }
    }

    fn job(&mut self, line: &str) -> Result<JobSpec, String> {
        let unlogged = line.strip_prefix('-').filter(|rest| !rest.starts_with(char::is_whitespace));
        if unlogged.is_some() {
            self.notes.add("the leading - kept this line out of cronie's log, but each run of the job is recorded");
        }
        let (time_fields, rest) = split_time(unlogged.unwrap_or(line));
        if time_fields.concat().eq_ignore_ascii_case("@reboot") {
            return Err("@reboot is not a time; start it from a systemd unit".into());
        }
        let (user, command) = self.split_user(rest)?;
        let zone = self.zone.clone()?;
        let (mut command, input) = command::read(command, &mut self.notes);
        let name = names::name_for(&secrets::masked(&command));
        let expression =
            times::expression(&time_fields, &secrets::masked(&command), &mut self.notes);
        let secrets = self.withhold_secrets(&mut command, &name);
        let source = self.variables.script(&command, input.as_deref());
        let has_condition = shell::with_conditions_apart(&command).is_some();
        if has_condition && self.variables.other_shell().is_none() {
            self.notes.add("the job succeeds, with the message \"nothing to do\", when its condition does not hold");
        } else if has_condition || shell::has_inner_condition(&command) {
            self.notes
                .add("the job fails whenever its condition does not hold; use if instead of &&");
        }
        let task = Task::Script { language: Language::Shell, source };
        let job = JobSpec {
            description: input::shorten(&self.comments.join("\n"), MAX_DESCRIPTION_CHARS),
            owner: user.to_owned(),
            schedule: Some(Schedule::Cron { expression, zone: time::zone_name(&zone) }),
            spread_seconds: self.spread_seconds,
            env: self.variables.env(&secrets),
            // Cron does not catch up.
            misfire: Misfire::Skip,
            alarm: Alarm { emails: self.emails.clone(), ..Alarm::default() },
            ..JobSpec::new(self.settings.group, name, task)
        };
        let mut job = job.cleaned(&zone).map_err(|invalid| invalid.cause.english())?;
        job.name = self.settings.name_prefix.to_owned() + &self.unused(job.name);
        if !user.is_empty() && self.users.insert(user.to_owned()) {
            self.notes.add(format!("jobs of {user} will run as the executor's user"));
        }
        Ok(job)
    }

    /// The user, who is empty in a user's own crontab, and the command.
    fn split_user<'a>(&self, text: &'a str) -> Result<(&'a str, &'a str), String> {
        let (words, command) = split_words(text, usize::from(self.settings.is_system));
        let first = text.split_whitespace().next().unwrap_or_default();
        if command.is_empty() {
            let user = if self.settings.is_system { ", a user" } else { "" };
            Err(format!("a line has five time fields{user} and a command"))
        } else if first.chars().all(|c| c.is_ascii_digit() || "*?/,-".contains(c)) {
            Err(format!("{} looks like a sixth time field, and cron has five", quote(first)))
        } else if words.is_empty() && self.names_users {
            Err("this file names users, as a system crontab does; add --system".into())
        } else if !words.is_empty() && !is_user_name(first) {
            Err(format!(
                "{} is not a user, which a system crontab names before the command",
                quote(first)
            ))
        } else {
            Ok((words.first().unwrap_or(&""), command))
        }
    }

    /// Returns the variables that now stand in the command for its secrets.
    fn withhold_secrets(&mut self, command: &mut String, job: &str) -> Vec<String> {
        let job = variable_name(&format!("{}{job}", self.settings.name_prefix));
        let found = secrets::replace(command, &self.known_secrets(), || {
            self.secret_count += 1;
            format!("SECRET_{}_{job}", self.secret_count)
        });
        let names = Vec::from_iter(found.iter().map(|(name, _)| name.clone()));
        for name in &names {
            self.notes.add(format!("the command seems to hold a password, which the job gets from the secret {}/{name} instead", self.settings.group));
        }
        self.converted.secrets.extend(found);
        names
    }

    fn unused(&mut self, name: String) -> String {
        let mut candidate = name.clone();
        while self.names.contains_key(&name_key(&candidate)) {
            let number = self.names.entry(name_key(&name)).or_default();
            *number += 1;
            candidate = format!("{name}-{number}");
        }
        self.names.insert(name_key(&candidate), 1);
        candidate
    }
}

fn variable_name(text: &str) -> String {
    let name = text.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// Whether the line can stand by itself, and so continues no other.
fn is_entry(line: &str) -> bool {
    line.is_empty() || line.starts_with('#') || is_schedule(&split_time(line).0)
}

fn is_schedule(fields: &[&str]) -> bool {
    fields.join(" ").parse::<crate::schedules::cron::Cron>().is_ok()
        || fields.first().is_some_and(|first| first.starts_with('@'))
}

fn is_user_name(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || "-_.@".contains(c))
}

fn split_time(line: &str) -> (Vec<&str>, &str) {
    split_words(line, if line.starts_with('@') { 1 } else { 5 })
}

fn names_a_user(line: &str) -> bool {
    let (fields, rest) = split_time(line);
    let (words, _) = split_words(rest, 2);
    is_schedule(&fields)
        && matches!(words[..], [user, next] if SYSTEM_USERS.contains(&user)
            || is_user_name(user) && ["cd", "test", "["].contains(&next) && !["if", "while", "make", "npm", "yarn", "cargo", "go"].contains(&user))
}

/// The first `count` words, and what follows them.
fn split_words(mut text: &str, count: usize) -> (Vec<&str>, &str) {
    let mut words = Vec::new();
    while words.len() < count && !text.is_empty() {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        words.push(word);
        text = rest.trim_start();
    }
    (words, text)
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=').map(|(name, value)| (name.trim(), value.trim()))?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let unquoted =
        ['"', '\''].iter().find_map(|&mark| value.strip_prefix(mark)?.strip_suffix(mark));
    is_name.then_some((name, unquoted.unwrap_or(value)))
}

/// False for a job or a variable that is commented out, and for the usual legend of the columns.
fn is_prose(comment: &str) -> bool {
    let (words, _) = split_words(comment, 5);
    !(words.starts_with(&["m", "h", "dom"]) || assignment(comment).is_some() || is_schedule(&words))
}
