//! A token bucket that can be overdrawn and refunded, which piped files and key checks need.

use std::time::Duration;

use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// The time in which one token comes back.
    pub interval: Duration,
    pub burst: u32,
}

impl Rate {
    /// Ten seconds' worth may be spent at once.
    pub fn per_second(count: u32) -> Rate {
        Rate { interval: Duration::from_secs(1) / count.max(1), burst: count.saturating_mul(10) }
    }
}

/// A bucket, as the time at which it will be full again.
#[derive(Clone, Copy, Default)]
pub struct Bucket(Option<Instant>);

impl Bucket {
    /// Takes a token, or says how long it is until there is one.
    pub fn take(&mut self, rate: Rate, now: Instant) -> Result<(), Duration> {
        let mut after = *self;
        match after.overdraw(1, rate, now) {
            Duration::ZERO => *self = after,
            wait => return Err(wait),
        }
        Ok(())
    }

    /// Takes tokens that it may not have, and says how long it is until the debt is paid.
    pub fn overdraw(&mut self, count: u32, rate: Rate, now: Instant) -> Duration {
        let full_at = self.0.map_or(now, |full_at| full_at.max(now)) + rate.interval * count;
        self.0 = Some(full_at);
        (full_at - now).saturating_sub(rate.interval * rate.burst)
    }

    pub fn refund(&mut self, rate: Rate) {
        self.0 = self.0.and_then(|full_at| full_at.checked_sub(rate.interval));
    }

    pub fn is_full(&self, now: Instant) -> bool {
        self.0.is_none_or(|full_at| full_at <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_rate() {
        let (mut bucket, rate, start) = (Bucket::default(), Rate::per_second(2), Instant::now());
        assert_eq!((0..99).filter(|_| bucket.take(rate, start).is_ok()).count(), 20);
        assert_eq!(bucket.take(rate, start), Err(rate.interval));
        bucket.refund(rate);
        assert_eq!(bucket.take(rate, start), Ok(()));
        assert_eq!(bucket.take(rate, start + rate.interval), Ok(()));
        assert_eq!(bucket.overdraw(4, rate, start + rate.interval), Duration::from_secs(2));
    }
}
