//! The host's own time zone, found as its C library finds it, and then checked.

use std::path::Path;
use std::{env, fs};

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use crate::base::{input, zones};

const ZONE_FILES: &str = "/usr/share/zoneinfo";
const LOCAL_TIME: &str = "/etc/localtime";
/// Debian writes the zone's name here, and people mount it into containers.
const NAME_FILE: &str = "/etc/timezone";

/// The zone by which this host's clock goes, or why that cannot be told.
pub fn zone() -> Result<TimeZone, String> {
    let Some(setting) = env::var_os("TZ") else { return of_file(Path::new(LOCAL_TIME)) };
    let setting = setting.to_string_lossy();
    let name = input::trim(&setting).trim_start_matches(':');
    if name.starts_with('/') && Path::new(name).exists() {
        of_file(Path::new(name))
    } else if let Some(zone) =
        zones::find(name.rsplit("zoneinfo/").next().unwrap_or(name).trim_start_matches("posix/"))
    {
        // Without a file for it, the clock cannot follow the name, but the intent is clear.
        zone_file(&zone).map_or(Ok(()), |clock| check(&zone, &clock)).map(|()| zone)
    } else if name.is_empty()
        || TimeZone::posix(name).is_ok_and(|clock| agree(&clock, &TimeZone::UTC))
    {
        Ok(TimeZone::UTC)
    } else {
        Err(format!(
            "TZ={} is not the name of a zone, such as Asia/Shanghai",
            input::shorten(name, 80)
        ))
    }
}

/// The rules that the host's files give to the name of `zone`, which may be another zone's.
pub fn zone_file(zone: &TimeZone) -> Option<TimeZone> {
    read(&Path::new(ZONE_FILES).join(zone.iana_name()?))
}

/// Whether two zones' clocks are the same now, and were in the other season.
pub fn agree(one: &TimeZone, other: &TimeZone) -> bool {
    difference(one, other).is_none()
}

fn difference(one: &TimeZone, other: &TimeZone) -> Option<[Offset; 2]> {
    let now = Timestamp::now();
    let times = [now, now - SignedDuration::from_hours(182 * 24)];
    times.map(|at| [one.to_offset(at), other.to_offset(at)]).into_iter().find(|[a, b]| a != b)
}

fn of_file(file: &Path) -> Result<TimeZone, String> {
    // The C library takes a host without the file to be in UTC.
    let clock = read(file).unwrap_or(TimeZone::UTC);
    let links = std::iter::successors(Some(file.to_owned()), |path| {
        Some(path.parent()?.join(path.read_link().ok()?))
    });
    let linked = links
        .take(10)
        .filter_map(|path| Some(path.to_str()?.rsplit_once("zoneinfo/")?.1.to_owned()));
    let written = fs::read_to_string(NAME_FILE).ok().filter(|_| file == LOCAL_TIME);
    let named: Vec<_> = linked
        .chain(written)
        .filter_map(|name| zones::find(input::trim(&name).trim_start_matches("posix/")))
        .collect();
    if let Some(zone) = named.iter().find(|zone| agree(zone, &clock)) {
        return Ok(zone.clone());
    }
    match named.first() {
        Some(zone) => check(zone, &clock).map(|()| zone.clone()),
        None if agree(&clock, &TimeZone::UTC) => Ok(TimeZone::UTC),
        None => Err(format!(
            "{} has the offset {}, but no name",
            file.display(),
            clock.to_offset(Timestamp::now())
        )),
    }
}

fn check(zone: &TimeZone, clock: &TimeZone) -> Result<(), String> {
    let Some([named, real]) = difference(zone, clock) else { return Ok(()) };
    let name = zone.iana_name().unwrap_or_default();
    Err(format!(
        "it is called {name}, which has the offset {named}, but the host's clock has {real}"
    ))
}

fn read(file: &Path) -> Option<TimeZone> {
    TimeZone::tzif("host", &fs::read(file).ok()?).ok()
}
