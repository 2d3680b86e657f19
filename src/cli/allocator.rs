//! Tunes the allocator. Its defaults suit a command, which is quicker with huge pages and frees little before it ends.

use mimalloc::option_set;
use mimalloc::sys::{mi_option_allow_thp, mi_option_destroy_on_exit, mi_option_purge_delay};

/// The system takes the memory back sooner than the allocator would tidy it.
pub fn skip_cleanup_at_exit() {
    const LEAVE_EVERYTHING: std::ffi::c_long = 2;
    option_set(mi_option_destroy_on_exit, LEAVE_EVERYTHING);
}

/// For a process that runs for long, under a memory limit.
pub fn hold_little_memory() {
    // What one large review has freed must not stay with the process while the next one grows.
    option_set(mi_option_purge_delay, 0);
    option_set(mi_option_allow_thp, 0);
    // A sandbox may refuse this, which only costs memory.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
