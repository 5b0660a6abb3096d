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
    let stat = read(process, "stat")?;
    let (_, after_name) = stat.rsplit_once(')').context("the process has no name")?;
    let user_and_system = after_name.split_whitespace().skip(11).take(2);
    Ok(TICK * user_and_system.map(str::parse::<u32>).sum::<Result<u32, _>>()?)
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
