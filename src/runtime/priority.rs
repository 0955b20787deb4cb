//! Lowers the calling thread's priority. Only Linux is asked, since elsewhere `nice` means the whole process.

fn nice(steps: i32) {
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(steps);
    }
}

pub fn lower() {
    nice(12);
}

/// For one of many threads, whose shares of a core add up.
pub fn lowest() {
    nice(19);
}

/// Any other thread that wakes takes the processor at once. With the lowest `nice` it would have to wait
/// for the end of a time slice, which is longer than a move takes.
pub fn only_when_idle() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::{NormalThreadSchedulePolicy, ThreadPriority, ThreadSchedulePolicy};

        let idle = ThreadSchedulePolicy::Normal(NormalThreadSchedulePolicy::Idle);
        let own = thread_priority::thread_native_id();
        let _ = thread_priority::set_thread_priority_and_policy(own, ThreadPriority::Min, idle);
    }
}
