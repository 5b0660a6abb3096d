//! Reads the newer rules of `--zone-rules`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::tz::{TimeZone, TimeZoneDatabase};
use sha2::{Digest, Sha256};

use super::{Supplied, host};

/// `folder` is as `zic` writes one. It is read once, so a later change of its files cannot move a
/// running admin's jobs.
pub fn read(folder: &Path) -> Result<Supplied, String> {
    let files = TimeZoneDatabase::from_dir(folder)
        .map_err(|error| format!("it holds no zones that zic has compiled: {error}"))?;
    let mut names: Vec<_> = files.available().map(|name| name.to_string()).collect();
    names.retain(|name| {
        !["posix", "right/", "localtime"].iter().any(|other| name.starts_with(other))
    });
    names.sort_unstable();
    let (mut zones, mut hash) = (BTreeMap::new(), Sha256::new());
    for name in names {
        let Ok(bytes) = fs::read(folder.join(&name)) else { continue };
        if !bytes.starts_with(b"TZif") {
            continue;
        }
        let zone = TimeZone::tzif(&name, &bytes).map_err(|error| format!("{name}: {error}"))?;
        if ["UTC", "Etc/UTC"].contains(&name.as_str()) && !host::agree(&zone, &TimeZone::UTC) {
            return Err(format!(
                "its {name} is not UTC; is another file mounted on /etc/localtime?"
            ));
        }
        hash.update(&name);
        hash.update(&bytes);
        zones.insert(name.to_lowercase(), zone);
    }
    if zones.is_empty() {
        return Err("it holds no zones that zic has compiled".into());
    }
    let release = release(folder).unwrap_or("supplied".into());
    Ok(Supplied { version: format!("{release}+{}", hex::encode(&hash.finalize()[..4])), zones })
}

/// From the line `# version 2026a`.
fn release(folder: &Path) -> Option<String> {
    let line =
        BufReader::new(File::open(folder.join("tzdata.zi")).ok()?.take(40)).lines().next()?.ok()?;
    Some(line.strip_prefix("# version ")?.trim().to_owned())
}
