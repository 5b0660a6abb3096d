//! Whether the kernel has killed a process for lack of memory, as the executor's cgroup counts it.

use std::fs;
use std::path::{Path, PathBuf};

const CGROUPS: &str = "/sys/fs/cgroup";

/// The file that holds the count, if there is one.
pub struct OomKills(Option<PathBuf>);

impl OomKills {
    pub fn find() -> Self {
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        Self(counter_files(&memberships).find(|file| file.is_file()))
    }

    pub fn count(&self) -> Option<u64> {
        let text = fs::read_to_string(self.0.as_ref()?).ok()?;
        text.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
    }
}

/// Of cgroups version 1 or 2, the likeliest first.
fn counter_files(memberships: &str) -> impl Iterator<Item = PathBuf> {
    let files = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        let (root, name) = match controllers {
            "" => (PathBuf::from(CGROUPS), "memory.events"),
            "memory" => (Path::new(CGROUPS).join("memory"), "memory.oom_control"),
            _ => return None,
        };
        // A container may be told the host's path, and yet have its own cgroup at the root.
        Some([root.join(path).join(name), root.join(name)])
    };
    memberships.lines().filter_map(files).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_versions_of_cgroups_are_looked_in() {
        let files = counter_files("8:pids:/docker/a\n4:memory:/docker/a\n0::/system.slice/b\n");
        let expected = [
            "memory/docker/a/memory.oom_control",
            "memory/memory.oom_control",
            "system.slice/b/memory.events",
            "memory.events",
        ];
        assert!(files.eq(expected.map(|file| Path::new(CGROUPS).join(file))));
    }
}
