//! Holds the admin's imports to the layers that `lib.rs` lists. Rust's privacy cannot say
//! "only from above", so this does.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;

const FEATURES: usize = 4;
const LAYERS: [&[&str]; 6] = [
    &["base", "texts"],
    &["db"],
    &["calendars", "executors", "holds", "jobs", "schedules", "secrets"],
    &["runs"],
    &[
        "access",
        "alarms",
        "audit",
        "backfills",
        "encryption",
        "error",
        "flows",
        "forecast",
        "history",
        "job_files",
        "logs",
        "monitoring",
        "node",
        "observers",
        "pools",
        "sent_forms",
        "triggers",
        "webhooks",
        "zones",
    ],
    &["api", "cli", "console", "lib", "main", "protocol", "server", "xxl_job"],
];

fn layer(module: &str) -> Result<usize> {
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
    found.with_context(|| format!("give {module} a place in LAYERS"))
}

fn files(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files(&path, found)? } else { found.push(path) }
    }
    Ok(())
}

#[test]
fn no_module_imports_one_from_a_higher_layer() -> Result<()> {
    let (root, mut all) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    files(&root, &mut all)?;
    // A link in a comment is no import.
    let import = Regex::new(r"(?m)^[^/\n]*?\bcrate::(\w+)")?;
    let mut upward = Vec::new();
    for file in &all {
        let path = file.strip_prefix(&root)?.with_extension("");
        let parts = Vec::from_iter(path.iter().filter_map(|part| part.to_str()));
        let own = match parts[..] {
            // The upgrade from format 1 converts jobs and runs, and so must know them.
            [_, "service", ..] | ["db", "upgrade", ..] => FEATURES,
            _ => layer(parts[0])?,
        };
        for found in import.captures_iter(&fs::read_to_string(file)?) {
            if layer(&found[1])? > own {
                upward.push(format!("{} imports {}", path.display(), &found[1]));
            }
        }
    }
    assert!(all.len() > 100, "the sources were not found");
    assert_eq!(upward, [""; 0]);
    Ok(())
}
