//! The allocator's settings, and how much memory a job adds. Both need glibc.

pub use platform::{added_by, keep_freed_pages};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod platform {
    use std::fs;

    /// Has `malloc` keep freed memory, as an arena on a reused block does. Otherwise a peer that
    /// allocates would pay for page faults on every pass over a large message.
    pub fn keep_freed_pages() {
        // SAFETY: `mallopt` takes any two integers, and no other thread is running yet.
        unsafe {
            libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
            libc::mallopt(libc::M_MMAP_MAX, 0);
        }
    }

    /// The bytes in the pages that `work` is the first to touch, whether of the heap, of an arena
    /// or of the stack. Since freed pages are kept, that is its peak, less any
    /// small blocks that fit between those already allocated.
    pub fn added_by(work: impl FnOnce()) -> Option<usize> {
        // SAFETY: none of these calls takes a pointer.
        let forbid_huge_pages = |forbid: libc::c_ulong| unsafe {
            libc::prctl(libc::PR_SET_THP_DISABLE, forbid, 0_u64, 0_u64, 0_u64)
        };
        forbid_huge_pages(1);
        // SAFETY: as above.
        unsafe { libc::malloc_trim(0) };
        let before = anonymous_bytes();
        work();
        let after = anonymous_bytes();
        forbid_huge_pages(0);
        Some(after?.saturating_sub(before?))
    }

    fn anonymous_bytes() -> Option<usize> {
        let rollup = fs::read_to_string("/proc/self/smaps_rollup").ok()?;
        let line = rollup.lines().find_map(|line| line.strip_prefix("Anonymous:"))?;
        Some(line.strip_suffix("kB")?.trim().parse::<usize>().ok()? * 1024)
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod platform {
    pub fn keep_freed_pages() {}

    pub fn added_by(_: impl FnOnce()) -> Option<usize> {
        None
    }
}
