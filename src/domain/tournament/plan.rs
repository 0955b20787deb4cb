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

/// What an organiser changes in a plan. None leaves a part as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub name: Option<Chat>,
    pub starts_at: Option<Millis>,
    pub break_ms: Option<Millis>,
}

impl Plan {
    pub fn edited(&self, edit: Edit) -> Plan {
        Plan {
            name: edit.name.or_else(|| self.name.clone()),
            starts_at: edit.starts_at.or(self.starts_at),
            break_ms: edit.break_ms.unwrap_or(self.break_ms),
            ..*self
        }
    }
}
