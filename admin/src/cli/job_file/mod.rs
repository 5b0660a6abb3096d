//! Job files: YAML that holds a job, a list of jobs, or a document.

mod environment;
mod faults;
mod outline;
mod parse;
mod schema;
#[cfg(test)]
mod tests;
pub mod variables;
mod write;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use self::outline::Outline;
pub use self::schema::schema;
use self::variables::Variables;

pub use self::write::{calendar_text, comments, entry_text, job_text, jobs_text, print, text};
use crate::api::FieldProblem;
use crate::job_files::document::{Document, MAX_BYTES};

/// What is wrong in files, each as `file:line: field: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\nerror: "))]
pub struct Faults(Vec<String>);

impl Faults {
    fn one(name: &str, line: u64, fault: impl std::fmt::Display) -> Self {
        Self(vec![format!("{name}:{line}: {fault}")])
    }
}

/// Several files as one document, which remembers where each entry came from.
#[derive(Default)]
pub struct Files {
    pub document: Document,
    names: Vec<String>,
    /// For each of [`LISTS`], each entry's file and outline.
    origins: [Vec<(usize, Outline)>; LISTS.len()],
}

const LISTS: [&str; 6] = ["channels", "groups", "role_mappings", "calendars", "pools", "jobs"];

impl Files {
    pub fn read(paths: &[PathBuf], variables: &Variables) -> Result<Self, Faults> {
        let (mut files, mut faults) = (Self::default(), Vec::new());
        let mut all =
            paths.iter().map(|path| files_in(path)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut seen = HashSet::new();
        all.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        for path in all {
            let added = read_text(&path, MAX_BYTES).and_then(|(name, text)| {
                // In a folder, a file's jobs may all be commented out.
                let is_empty = text
                    .lines()
                    .map(str::trim)
                    .all(|line| line.is_empty() || line.starts_with('#'));
                if is_empty && !paths.contains(&path) {
                    return Ok(());
                }
                let (text, Faults(mut faults)) = variables.fill_words(&name, &text);
                // A line that has a stand-in is not blamed for that.
                let place = |fault: &String| fault.split(": ").next().map(str::to_owned);
                let unfilled = Vec::from_iter(faults.iter().map(place));
                let others =
                    files.add(name, &text).err().into_iter().flat_map(|Faults(faults)| faults);
                faults.extend(others.filter(|fault| !unfilled.contains(&place(fault))));
                if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
            });
            faults.extend(added.err().into_iter().flat_map(|Faults(faults)| faults));
        }
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        let filled = serde_json::to_value(&files.document).and_then(|mut document| {
            variables.fill_texts(&mut document);
            serde_json::from_value(document)
        });
        files.document = filled.map_err(|error| Faults(vec![format!("--var: {error}")]))?;
        let faults =
            environment::fill(&mut files.document.channels, |name| std::env::var(name).ok());
        if faults.is_empty() {
            Ok(files)
        } else {
            Err(files.locate(&Vec::from_iter(faults.into_iter().map(Into::into))))
        }
    }

    fn add(&mut self, name: String, text: &str) -> Result<(), Faults> {
        let (Document { groups, calendars, pools, channels, role_mappings, jobs }, entries) =
            parse::parse(&name, text)?;
        self.document.groups.extend(groups);
        self.document.calendars.extend(calendars);
        self.document.pools.extend(pools);
        self.document.channels.extend(channels);
        self.document.role_mappings.extend(role_mappings);
        if let Some(jobs) = jobs {
            self.document.jobs.get_or_insert_default().extend(jobs);
        }
        for (origins, entries) in self.origins.iter_mut().zip(entries) {
            origins.extend(entries.into_iter().map(|entry| (self.names.len(), entry)));
        }
        self.names.push(name);
        Ok(())
    }

    /// All there is is one job.
    pub fn is_one_job(&self) -> bool {
        self.origins.iter().map(Vec::len).eq([0, 0, 0, 0, 0, 1])
    }

    /// Turns the admin's `jobs[12].schedule.zone` into a file and a line.
    pub fn locate(&self, problems: &[FieldProblem]) -> Faults {
        let located = |problem: &FieldProblem| {
            let (list, rest) = problem.field.split_once('[')?;
            let (index, field) = rest.split_once(']')?;
            let field = field.trim_start_matches('.');
            let origins = &self.origins[LISTS.iter().position(|known| *known == list)?];
            let (file, entry) = origins.get(index.parse::<usize>().ok()?)?;
            let fault = if field.is_empty() {
                problem.cause.clone()
            } else {
                format!("{field}: {}", problem.cause)
            };
            Some(format!("{}:{}: {fault}", self.names[*file], entry.line_of(field)))
        };
        Faults(
            problems
                .iter()
                .map(|problem| {
                    located(problem)
                        .unwrap_or_else(|| format!("{}: {}", problem.field, problem.cause))
                })
                .collect(),
        )
    }
}

/// The path itself, or the YAML files in a folder and below it, by name and without hidden ones.
fn files_in(path: &Path) -> Result<Vec<PathBuf>, Faults> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (refuse, mut files) =
        (|cause| Faults(vec![format!("{}: {cause}", path.display())]), Vec::new());
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    }) {
        let file = entry.map_err(|error| refuse(format!("cannot be read: {error}")))?.into_path();
        let is_yaml = file
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"));
        files.extend((is_yaml && file.is_file()).then_some(file));
    }
    if files.is_empty() { Err(refuse("has no .yaml or .yml file".into())) } else { Ok(files) }
}

/// The file's name for messages, and its text. `-` is stdin.
pub fn read_text(path: &Path, max_bytes: usize) -> Result<(String, String), Faults> {
    let (name, source): (_, io::Result<Box<dyn Read>>) = match path == "-" {
        true => ("stdin".to_owned(), Ok(Box::new(io::stdin()))),
        false => (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _)),
    };
    let refuse = |cause: String| Faults(vec![format!("{name}: {cause}")]);
    let mut bytes = Vec::new();
    (source.and_then(|source| source.take(max_bytes as u64 + 1).read_to_end(&mut bytes)))
        .map_err(|error| refuse(format!("cannot be read: {error}")))?;
    if bytes.len() > max_bytes {
        return Err(refuse(format!("is larger than {} MiB", max_bytes >> 20)));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line =
            text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        return Err(Faults::one(&name, line as u64 + 1, "is not UTF-8; save the file as that"));
    }
    Ok((name, text.into_owned()))
}
