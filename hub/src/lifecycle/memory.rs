//! Keeps glibc's allocator from hoarding. The allocators of other systems need no such help.

/// Blocking threads come and go, and each would leave freed memory behind in an arena of its own.
/// Call it before any thread starts.
pub fn share_arenas() {
    // SAFETY: `mallopt` only sets a limit.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Gives back what a burst of saves has freed.
pub fn release_free_memory() {
    // SAFETY: `malloc_trim` touches only memory that is free.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
