//! What the players agree to before a game: who may take the free seat, the clock, and the stakes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{GameId, Name, Player, Start, TimeControl};
use crate::bot::Level;
use crate::rules::{Kind, othello, spot};

/// The default is a friendly game with no clock, open to anyone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    pub opponent: Opponent,
    pub clock: Option<TimeControl>,
    pub is_rated: bool,
    pub series: Option<Series>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Opponent {
    #[default]
    Anyone,
    Named(Name),
    Bot(Level),
}

/// What a game is one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Series {
    /// Only the other player of that game may join.
    Rematch(GameId),
    Round {
        tournament: u64,
        round: u8,
    },
}

impl Conditions {
    pub const PLAIN: &Conditions =
        &Conditions { opponent: Opponent::Anyone, clock: None, is_rated: false, series: None };

    /// The opponent who is seated as the game is created, with no `join`.
    pub(super) fn appointed(&self) -> Option<Player> {
        let name = match (&self.opponent, self.series) {
            (Opponent::Bot(_), _) => Name::bot(),
            (Opponent::Named(name), Some(Series::Round { .. })) => name.clone(),
            _ => return None,
        };
        Some(Player { name, key: None })
    }

    pub fn challenged(&self) -> Option<&Name> {
        match &self.opponent {
            Opponent::Named(name) => Some(name),
            _ => None,
        }
    }

    pub fn bot_level(&self) -> Option<Level> {
        match self.opponent {
            Opponent::Bot(level) => Some(level),
            _ => None,
        }
    }

    pub fn rematch_of(&self) -> Option<GameId> {
        match self.series {
            Some(Series::Rematch(game)) => Some(game),
            _ => None,
        }
    }
}

/// A game from its standard start. It prints as it is typed after `new`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    Othello,
    Spot(u8),
}

impl Variant {
    pub fn of(kind: Kind, size: u8) -> Variant {
        match kind {
            Kind::Othello => Variant::Othello,
            Kind::Spot => Variant::Spot(size),
        }
    }

    pub fn start(self) -> Start {
        let size = match self {
            Variant::Othello => None,
            Variant::Spot(size) => spot::Size::new(size.into()),
        };
        size.map_or(Start::Othello(othello::Position::START), Start::Spot)
    }

    pub fn kind(self) -> Kind {
        self.start().kind()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Variant::Othello => out.write_str("othello"),
            Variant::Spot(size) => write!(out, "spot {size}"),
        }
    }
}
