//! The server's time. It starts from the wall clock and then runs on a monotonic one, so that the
//! difference between two readings is the time that passed, whatever is done to the wall clock.

use std::sync::LazyLock;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use rustix::time::{ClockId, clock_gettime};

use super::corrections::Corrections;

#[cfg(test)]
use super::simulated;
use crate::domain::game::{CLOCK_TOLERANCE_MS, Millis};

/// A monotonic clock that goes on while the machine sleeps, which that of `Instant` does not.
#[cfg(target_os = "linux")]
const MONOTONIC: ClockId = ClockId::Boottime;
#[cfg(not(target_os = "linux"))]
const MONOTONIC: ClockId = ClockId::Monotonic;

static FIRST: LazyLock<FirstReading> =
    LazyLock::new(|| FirstReading { wall_us: wall_us(), monotonic_us: monotonic_us() });
static CORRECTIONS: Corrections = Corrections::none();

struct FirstReading {
    wall_us: i64,
    monotonic_us: i64,
}

fn with_corrections<T>(work: impl Fn(&Corrections) -> T) -> T {
    #[cfg(test)]
    if let Some(done) = simulated::with_corrections(&work) {
        return done;
    }
    work(&CORRECTIONS)
}

fn monotonic_us() -> i64 {
    let time = clock_gettime(MONOTONIC);
    time.tv_sec * 1_000_000 + time.tv_nsec / 1_000
}

fn wall_us() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as i64)
}

fn unshifted() -> Millis {
    #[cfg(test)]
    if let Some(now) = simulated::steady() {
        return now;
    }
    ((FIRST.wall_us - FIRST.monotonic_us + monotonic_us()) / 1_000) as Millis
}

fn uptime() -> Millis {
    #[cfg(test)]
    if let Some(uptime) = simulated::uptime() {
        return uptime;
    }
    ((monotonic_us() - FIRST.monotonic_us) / 1_000) as Millis
}

/// How long ago a stored time was. A time in the future was stamped by an earlier process, before
/// the wall clock was set back, so it was at least as long ago as this process has run.
pub fn since(at: Millis) -> Millis {
    let now = now();
    if at > now + CLOCK_TOLERANCE_MS { uptime() } else { now.saturating_sub(at) }
}

/// The time by which everything is stamped and measured. Only `shift` can make it jump.
pub fn now() -> Millis {
    let steady = unshifted();
    let shift_ms = with_corrections(|it| it.shift_ms.load(Ordering::Relaxed));
    steady.saturating_add_signed(shift_ms)
}

/// The time for an appointment, such as a tournament's start. It follows a change of the wall clock
/// that has lasted, even while `now` cannot. It must measure no interval.
pub fn calendar() -> Millis {
    let now = now();
    let error_ms = with_corrections(|it| it.error_ms.load(Ordering::Relaxed));
    now.saturating_add_signed(-error_ms)
}

/// The wall clock as it stands, which may jump either way.
pub fn wall() -> Millis {
    #[cfg(test)]
    if let Some(wall) = simulated::wall() {
        return wall;
    }
    (wall_us() / 1_000) as Millis
}

/// Moves `now` forward, or back.
pub fn shift(millis: i64) {
    with_corrections(|it| it.shift_ms.fetch_add(millis, Ordering::Relaxed));
}

/// Says by how much `now` is ahead of the calendar.
pub fn set_error(millis: i64) {
    with_corrections(|it| it.error_ms.store(millis, Ordering::Relaxed));
}

/// The processor time that this thread has used, which leaves out its waits for a processor.
pub fn thread_time() -> std::time::Duration {
    #[cfg(test)]
    if simulated::is_on() {
        return std::time::Duration::ZERO;
    }
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
