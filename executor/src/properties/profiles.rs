//! Which documents and files of a Spring application apply, by its active profiles.

use std::path::{Path, PathBuf};

use super::syntax::{self, Document, EXTENSIONS, relaxed};
use super::values::{Environment, Values};

/// From Spring Boot 2.4, and before it.
const CONDITIONS: [&str; 2] = ["spring.config.activate.on-profile", "spring.profiles"];
const ACTIVE: &str = "spring.profiles.active";

/// Reads the file, and then those of its active profiles beside it: `application-prod.yml` for
/// `application.yml`. What comes later overrides.
pub fn load(path: &Path, environment: Environment) -> Result<Values, String> {
    let mut documents = syntax::read(path)?;
    let others = files_by_profile(path);
    let is_plain = |document: &&Document| condition(document).is_none();
    let common = Values::new(documents.iter().filter(is_plain), environment);
    if others.is_empty() && documents.iter().all(|document| is_plain(&document)) {
        return Ok(common);
    }
    let active = active_profiles(&common)?;
    tracing::info!("the active Spring profiles are {active:?}");
    for profile in &active {
        for (_, file) in others.iter().filter(|(name, _)| name == profile) {
            let named = |cause| format!("{}: {cause}", file.display());
            documents.extend(syntax::read(file).map_err(named)?);
        }
    }
    let mut applying = Vec::new();
    for document in &documents {
        if condition(document).map_or(Ok(true), |(key, test)| holds(key, test, &active))? {
            applying.push(document);
        }
    }
    Ok(Values::new(applying, environment))
}

fn files_by_profile(path: &Path) -> Vec<(String, PathBuf)> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let prefix = format!("{}-", path.file_stem().unwrap_or_default().display());
    let mut found = Vec::new();
    for file in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let rank = EXTENSIONS.iter().position(|known| file.extension() == Some(known.as_ref()));
        let profile = file.file_stem().and_then(|stem| stem.to_str()?.strip_prefix(&prefix));
        found.extend(rank.zip(profile.map(|profile| (profile.to_owned(), file.clone()))));
    }
    found.sort();
    found.into_iter().map(|(_, file)| file).collect()
}

fn active_profiles(common: &Values) -> Result<Vec<String>, String> {
    let list = |key: &str| {
        let advice = |cause| format!("{cause}, or set SPRING_PROFILES_ACTIVE");
        let names = common.get(key).map_err(advice)?.unwrap_or_default();
        let names = names.split(',').map(str::trim).filter(|name| !name.is_empty());
        Ok::<Vec<_>, String>(names.map(str::to_owned).collect())
    };
    let mut chosen = [list("spring.profiles.include")?, list(ACTIVE)?].concat();
    if chosen.is_empty() {
        chosen.push(common.get("spring.profiles.default")?.unwrap_or("default".into()));
    }
    // Each is followed by the members of the group of its name.
    let mut active = Vec::new();
    chosen.reverse();
    while let Some(profile) = chosen.pop() {
        if !active.contains(&profile) {
            chosen.extend(list(&format!("spring.profiles.group.{profile}"))?.into_iter().rev());
            active.push(profile);
        }
    }
    Ok(active)
}

fn condition(document: &Document) -> Option<&(String, String)> {
    CONDITIONS
        .iter()
        .find_map(|key| document.get(&relaxed(key)))
        .filter(|(_, test)| !test.is_empty())
}

/// `test` is such as `prod`, `dev | test` or `prod & !eu`.
fn holds(key: &str, test: &str, active: &[String]) -> Result<bool, String> {
    if test.contains(['(', '$', '@']) {
        return Err(format!("{key}: brackets and placeholders in {test:?} are not supported"));
    }
    let is_met = |term: &str| {
        let name = term.trim().trim_start_matches('!').trim();
        active.iter().any(|profile| profile == name) != term.trim().starts_with('!')
    };
    Ok(test.split([',', '|']).any(|all| all.split('&').all(is_met)))
}
