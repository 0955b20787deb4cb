//! What is played, and from which position.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::rules::{Kind, Line, Position, othello, spot};

/// The board before the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Othello(othello::Position),
    Spot(spot::Size),
}

impl Default for Start {
    fn default() -> Start {
        Start::Othello(othello::Position::START)
    }
}

impl Start {
    pub fn of(line: &Line) -> Start {
        let mut emptied = line.clone();
        emptied.keep_first(0);
        match emptied.position() {
            Position::Othello(position) => Start::Othello(position),
            Position::Spot(pattern) => Start::Spot(pattern.size()),
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Start::Othello(_) => Kind::Othello,
            Start::Spot(_) => Kind::Spot,
        }
    }

    pub fn size(self) -> u8 {
        match self {
            Start::Othello(_) => 8,
            Start::Spot(size) => size.get(),
        }
    }

    pub fn variant(self) -> Variant {
        Variant::of(self.kind(), self.size())
    }

    pub fn line(self) -> Line {
        match self {
            Start::Othello(position) => Line::othello(position),
            Start::Spot(size) => Line::spot(size),
        }
    }
}

/// A game from its standard start. It prints as it is typed after `new`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
        size.map_or(Start::default(), Start::Spot)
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
