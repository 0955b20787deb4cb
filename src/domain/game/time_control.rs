//! How much time the players have.

use std::fmt;

use serde::{Deserialize, Serialize};

const MOST_INITIAL_MS: u32 = 24 * 60 * 60_000;
const MOST_INCREMENT_MS: u32 = 60 * 60_000;
const DAY_MS: u32 = 24 * 60 * 60_000;
const MOST_DAYS: u32 = 30;

/// Each side's time at the start, and what it gains with each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimeControl {
    pub initial_ms: u32,
    pub increment_ms: u32,
    /// A slow game: each move has the whole of `initial_ms`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub per_move: bool,
}

impl TimeControl {
    /// A clock of up to a day, which gains up to an hour a move.
    pub fn new(initial_ms: u32, increment_ms: u32) -> Option<TimeControl> {
        let is_in_range =
            (1..=MOST_INITIAL_MS).contains(&initial_ms) && increment_ms <= MOST_INCREMENT_MS;
        is_in_range.then_some(TimeControl { initial_ms, increment_ms, per_move: false })
    }

    pub fn slow(move_ms: u32) -> Option<TimeControl> {
        let control = TimeControl { initial_ms: move_ms, increment_ms: 0, per_move: true };
        (1..=MOST_DAYS * DAY_MS).contains(&move_ms).then_some(control)
    }

    /// Reads days a move, as in `3`, `0.5` or `1/24`.
    pub fn parse_days(text: &str) -> Option<TimeControl> {
        let (days, parts) = text.split_once('/').unwrap_or((text, "1"));
        let days = days.parse::<f64>().ok()? / parts.parse::<f64>().ok()?;
        if days.is_nan() || days <= 0.0 {
            return None;
        }
        TimeControl::slow(((days * f64::from(DAY_MS)).round() as u32).max(1))
    }

    /// The days for each move of a slow game.
    pub fn days(self) -> Option<f64> {
        self.per_move.then(|| f64::from(self.initial_ms) / f64::from(DAY_MS))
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
        if self.per_move {
            let units = [(DAY_MS, "day"), (3_600_000, "hour"), (60_000, "minute")];
            let (length, unit) = units
                .into_iter()
                .find(|&(length, _)| length <= self.initial_ms)
                .unwrap_or((1_000, "second"));
            let count =
                (1_000.0 * f64::from(self.initial_ms) / f64::from(length)).round() / 1_000.0;
            return write!(out, "{count} {unit}{} a move", if count == 1.0 { "" } else { "s" });
        }
        let minutes = (f64::from(self.initial_ms) / 0.6).round() / 100_000.0;
        write!(out, "{minutes}+{}", f64::from(self.increment_ms) / 1_000.0)
    }
}
