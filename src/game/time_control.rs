//! How much time the players have.

use std::fmt;

use serde::{Deserialize, Serialize};

const MOST_INITIAL_MS: u32 = 24 * 60 * 60_000;
const MOST_INCREMENT_MS: u32 = 60 * 60_000;

/// Each side's time at the start, and what it gains with each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimeControl {
    pub initial_ms: u32,
    pub increment_ms: u32,
}

impl TimeControl {
    /// Up to a day, and up to an hour a move.
    pub fn new(initial_ms: u32, increment_ms: u32) -> Option<TimeControl> {
        let is_in_range =
            (1..=MOST_INITIAL_MS).contains(&initial_ms) && increment_ms <= MOST_INCREMENT_MS;
        is_in_range.then_some(TimeControl { initial_ms, increment_ms })
    }

    /// Reads minutes and added seconds, as in `5+3`, `0.5+0` or `10`.
    pub fn parse(text: &str) -> Option<TimeControl> {
        let in_ms = |number: &str, unit: f64| {
            let is_plain = number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            Some((number.parse::<f64>().ok().filter(|_| is_plain)? * unit).round() as u32)
        };
        let (minutes, seconds) = text.split_once('+').unwrap_or((text, "0"));
        TimeControl::new(in_ms(minutes, 60_000.0)?, in_ms(seconds, 1_000.0)?)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (f64::from(self.initial_ms) / 0.6).round() / 100_000.0;
        write!(out, "{minutes}+{}", f64::from(self.increment_ms) / 1_000.0)
    }
}
