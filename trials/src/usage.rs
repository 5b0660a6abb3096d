//! What a process has used, from Linux's `/proc`.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

/// The unit of the times in `/proc`, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

pub struct Usage {
    pub cpu: Duration,
    pub peak_memory: u64,
}

fn read(process: u32, file: &str) -> Result<String> {
    let path = format!("/proc/{process}/{file}");
    fs::read_to_string(&path).with_context(|| format!("cannot read {path}, which needs Linux"))
}

/// User and system time of all its threads.
pub fn cpu_time(process: u32) -> Result<Duration> {
    times(process, 2)
}

/// Of all processes of that name, and of their children that have ended.
pub fn cpu_time_of_all(name: &str) -> Result<Duration> {
    let ids =
        fs::read_dir("/proc")?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let named = ids.filter(|&id| read(id, "comm").is_ok_and(|own| own.trim_end() == name));
    Ok(named.filter_map(|id| times(id, 4).ok()).sum())
}

/// The first `count` of its user and system time, and those of its ended children.
fn times(process: u32, count: usize) -> Result<Duration> {
    let stat = read(process, "stat")?;
    let (_, after_name) = stat.rsplit_once(')').context("the process has no name")?;
    let ticks = after_name.split_whitespace().skip(11).take(count);
    Ok(TICK * ticks.map(str::parse::<u32>).sum::<Result<u32, _>>()?)
}

/// The most bytes that it has had resident.
pub fn peak_memory(process: u32) -> Result<u64> {
    size(process, "VmHWM:")
}

/// The bytes that it has resident.
pub fn memory(process: u32) -> Result<u64> {
    size(process, "VmRSS:")
}

fn size(process: u32, label: &str) -> Result<u64> {
    let status = read(process, "status")?;
    let line = status.lines().find_map(|line| line.strip_prefix(label));
    let kib: u64 = line.context("the process has ended")?.trim_end_matches("kB").trim().parse()?;
    Ok(kib << 10)
}
