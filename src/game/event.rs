//! What a game's log can say.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Chat, Conditions, Origin, Outcome, Player, Variant};
use crate::rules::{Kind, Line, Move, Seat, othello, spot};

/// A game's number, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GameId(pub u64);

impl fmt::Display for GameId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// An event's place in its game, from 1.
pub type Seq = u64;

/// Unix time in milliseconds.
pub type Millis = u64;

/// The end of the year 9998. Any time up to it can be stored and shown.
pub const LATEST: Millis = 253_370_764_799_999;

/// One record of a game's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Millis,
    pub fact: Fact,
}

/// What happened. The seat is always that of whoever acted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Created(Arc<Setup>),
    Started {
        seat: Seat,
        joiner: Arc<Player>,
    },
    Moved {
        seat: Seat,
        played: Move,
        /// The milliseconds charged to the mover, if a clock ran.
        spent: Option<u32>,
    },
    Passed {
        seat: Seat,
    },
    Offered(Offer),
    Declined {
        seat: Seat,
        terms: Terms,
    },
    /// An offer has `lapsed` when its maker's next move ends it.
    Withdrawn {
        offer: Offer,
        lapsed: bool,
    },
    Undone {
        to: u8,
    },
    Finished(Outcome),
    Said {
        seat: Seat,
        text: Chat,
    },
    /// No server ran for this long since the event before, so it is charged to nobody.
    Outage {
        millis: Millis,
    },
    /// The operator has withdrawn an import. It repeats the import's marks, so that the fold of
    /// marks needs no other event.
    Retracted {
        marks: Arc<Vec<u64>>,
    },
}

impl Fact {
    pub fn changes_position(&self) -> bool {
        matches!(self, Fact::Moved { .. } | Fact::Undone { .. })
    }

    /// Whether somebody may now have a new position to move from.
    pub fn sets_position(&self) -> bool {
        self.changes_position() || matches!(self, Fact::Started { .. })
    }
}

/// All that is fixed when a game is created.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub start: Start,
    pub creator: Player,
    /// The creator's seat. None in a solo game, where the creator has both.
    pub seat: Option<Seat>,
    pub origin: Origin,
    pub conditions: Conditions,
}

impl Setup {
    pub fn plain(start: Start, creator: Player, seat: Option<Seat>, origin: Origin) -> Setup {
        Setup { start, creator, seat, origin, conditions: Conditions::default() }
    }

    /// Whether play begins at the usual start, with no moves copied.
    pub fn is_standard(&self) -> bool {
        self.start == self.start.variant().start() && !matches!(self.origin, Origin::Forked { .. })
    }
}

/// The board before the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Othello(othello::Position),
    Spot(spot::Size),
}

impl Start {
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

/// What one player has put to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub seat: Seat,
    pub terms: Terms,
}

/// What an offer asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// Keep only the first `to` moves.
    Undo {
        to: u8,
    },
    Draw,
}

/// The events of one command. There is nearly always one.
pub type Events = smallvec::SmallVec<[Event; 1]>;
