//! What timekeeping has told a process's clock. A simulated process has its own.

use std::sync::atomic::AtomicI64;

pub struct Corrections {
    pub shift_ms: AtomicI64,
    /// By how much the server's time is known to be ahead of the calendar.
    pub error_ms: AtomicI64,
}

impl Corrections {
    pub const fn none() -> Corrections {
        Corrections { shift_ms: AtomicI64::new(0), error_ms: AtomicI64::new(0) }
    }
}
