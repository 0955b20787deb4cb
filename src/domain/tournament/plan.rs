//! What an organiser chooses.

use serde::{Deserialize, Serialize};

use crate::domain::game::{Chat, Millis, TimeControl, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Format {
    RoundRobin,
    Swiss,
}

/// What decides between players with equal points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum TieBreak {
    /// Discs, and then Buchholz.
    #[default]
    Discs,
    /// The Brightwell quotient, and then discs.
    Brightwell,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub format: Format,
    /// The rounds of a Swiss. None for as many as suit the field.
    pub rounds: Option<u8>,
    pub variant: Variant,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,
    /// The time from a round's last result to the next round.
    pub break_ms: Millis,
    #[serde(default)]
    pub name: Option<Chat>,
    /// When the tournament starts by itself.
    #[serde(default)]
    pub starts_at: Option<Millis>,
    #[serde(default)]
    pub tie_break: TieBreak,
    /// All games of a round begin with one balanced opening.
    #[serde(default)]
    pub has_opening: bool,
}
