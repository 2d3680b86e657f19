//! Tunes the allocator for the command that runs.

use mimalloc::option_set;
use mimalloc::sys::{mi_option_allow_thp, mi_option_destroy_on_exit, mi_option_purge_delay};

/// Call this before anything is allocated, since even the command line would fill a huge page.
pub fn start() {
    // The system takes the memory back sooner than the allocator would tidy it.
    const LEAVE_EVERYTHING: std::ffi::c_long = 2;
    option_set(mi_option_destroy_on_exit, LEAVE_EVERYTHING);
    allow_huge_pages(false);
}

/// For a command that builds up many objects and then ends.
pub fn favour_speed() {
    allow_huge_pages(true);
}

/// For a process that runs for long, under a memory limit.
pub fn favour_little_memory() {
    // What one large review has freed must not stay with the process while the next one grows.
    option_set(mi_option_purge_delay, 0);
    option_set(mi_option_allow_thp, 0);
}

#[cfg(target_os = "linux")]
fn allow_huge_pages(is_allowed: bool) {
    // A sandbox may refuse this, which changes no result.
    let _ = rustix::thread::disable_transparent_huge_pages(!is_allowed);
}

#[cfg(not(target_os = "linux"))]
fn allow_huge_pages(_: bool) {}
