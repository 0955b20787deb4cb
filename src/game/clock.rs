//! Chess clocks, as a fold over a game's events.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Event, Fact, Millis};
use crate::rules::Seat;

const MOST_INITIAL_MS: u32 = 24 * 60 * 60_000;
const MOST_INCREMENT_MS: u32 = 60 * 60_000;

/// Each side's time at the start, and what it gains with each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clocks {
    control: TimeControl,
    /// Both sides' times after each move that stands, which is what an undo goes back to.
    after_moves: Vec<[u32; 2]>,
    /// When the turn began, put later by any outage since.
    since: Millis,
    stopped_at: Option<Millis>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl, now: Millis) -> Clocks {
        Clocks { control, after_moves: Vec::new(), since: now, stopped_at: None }
    }

    pub(super) fn evolve(&mut self, event: &Event) {
        match event.fact {
            Fact::Started { .. } => self.since = event.at,
            Fact::Moved { seat, spent, .. } => {
                let mut left = self.at_turn();
                if let Some(spent) = spent {
                    let own = &mut left[seat.index()];
                    *own = own.saturating_sub(spent).saturating_add(self.control.increment_ms);
                }
                self.after_moves.push(left);
                self.since = event.at;
            }
            Fact::Undone { to } => {
                self.after_moves.truncate(to.into());
                (self.since, self.stopped_at) = (event.at, None);
            }
            Fact::Outage { millis } => self.since += millis,
            Fact::Finished(_) => self.stopped_at = Some(event.at),
            _ => {}
        }
    }

    /// Both sides' times after that many moves.
    pub(super) fn after(&self, moves: usize) -> [u32; 2] {
        let after = moves.checked_sub(1).and_then(|last| self.after_moves.get(last));
        after.copied().unwrap_or([self.control.initial_ms; 2])
    }

    /// Both sides' times as the turn began.
    pub(super) fn at_turn(&self) -> [u32; 2] {
        self.after(self.after_moves.len())
    }

    /// What a move made `now` is charged.
    pub(super) fn spent(&self, now: Millis) -> u32 {
        self.stopped_at.unwrap_or(now).saturating_sub(self.since).try_into().unwrap_or(u32::MAX)
    }

    pub(super) fn read(&self, mover: Seat, now: Millis) -> [u32; 2] {
        let mut left = self.at_turn();
        left[mover.index()] = left[mover.index()].saturating_sub(self.spent(now));
        left
    }

    pub(super) fn deadline(&self, mover: Seat) -> Millis {
        self.since + Millis::from(self.at_turn()[mover.index()])
    }
}
