//! How many bytes an address may add to the log.

use std::time::Duration;

use tokio::time::Instant;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A twenty-fourth of a day's bytes may be logged at once.
const BURST: Duration = Duration::from_secs(60 * 60);

/// An allowance, as the time at which all that was logged will have been earned.
#[derive(Default)]
pub struct LogAllowance {
    earned_at: Option<Instant>,
}

impl LogAllowance {
    pub fn charge(&mut self, bytes: usize, bytes_per_day: u64, now: Instant) {
        let cost = DAY.mul_f64(bytes as f64 / bytes_per_day as f64);
        self.earned_at = now.checked_add(self.owed(now) + cost).or(self.earned_at);
    }

    fn owed(&self, now: Instant) -> Duration {
        self.earned_at.map_or(Duration::ZERO, |at| at.saturating_duration_since(now))
    }

    /// Says how long it is until more may be logged, if the allowance is used up.
    pub fn check(&self, now: Instant) -> Result<(), Duration> {
        self.owed(now).checked_sub(BURST).map_or(Ok(()), Err)
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.owed(now).is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hours_bytes_may_be_logged_at_once_and_a_debt_is_paid_at_the_rate() {
        let (mut allowance, start) = (LogAllowance::default(), Instant::now());
        allowance.charge(999, 24_000, start);
        assert_eq!(allowance.check(start), Ok(()));
        allowance.charge(12, 24_000, start);
        assert_eq!(allowance.check(start).map_err(|wait| wait.as_secs()), Err(39));
        assert_eq!(allowance.check(start + Duration::from_secs(40)), Ok(()));
    }
}
