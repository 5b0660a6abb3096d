//! Settings of the C library's allocator for a server that runs for long.

/// Makes freed memory go back to the system, or be used again by other threads.
///
/// By default glibc keeps eight pools for each core, and after one large block, such as that of a
/// password check, lets each pool keep twice that much unused.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "std has no settings for the allocator")]
pub fn keep_little_unused() {
    const LARGE_BYTES: i32 = 4 << 20;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (setting, value) in [
        (libc::M_ARENA_MAX, cores.try_into().unwrap_or(i32::MAX)),
        (libc::M_MMAP_THRESHOLD, LARGE_BYTES),
        (libc::M_TRIM_THRESHOLD, LARGE_BYTES),
    ] {
        // SAFETY: `mallopt` takes only numbers, and leaves a setting alone if it refuses one.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// Only glibc has these settings.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_little_unused() {}
