//! The numbers of games and events, and time.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A game's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameId(pub u64);

impl GameId {
    /// The number of a game that is in no log: one that was pasted, or an analysis board's.
    pub const UNLOGGED: GameId = GameId(0);
}

impl fmt::Display for GameId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// An event's place in its game, from 1.
pub type Seq = u64;

/// Unix time in milliseconds.
pub type Millis = u64;

/// Two readings of the time may differ by this much without either clock having been set.
pub const CLOCK_TOLERANCE_MS: Millis = 2_000;

/// The end of the year 9998. Any time up to it can be stored and shown.
pub const LATEST: Millis = 253_370_764_799_999;
