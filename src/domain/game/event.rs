//! What a game's log can say.

use std::sync::Arc;

use super::{Chat, Conditions, KeyHash, Millis, Origin, Outcome, Player, Seq, Start};
use crate::engine::openings;
use crate::rules::{Move, Seat};

/// One record of a game's log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Millis,
    pub kind: EventKind,
}

/// What happened. The seat is always that of whoever acted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventKind {
    Created(Arc<Setup>),
    Started {
        seat: Seat,
        joiner: Arc<Player>,
    },
    /// The clocks have yet to start, and the player in that seat is away. None runs until `Arrived`.
    Awaited {
        seat: Seat,
    },
    Arrived {
        seat: Seat,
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
    Finished(Outcome, MissedBy),
    /// The tournament's organiser has replaced the result. The score is as in a ruling.
    Corrected {
        score: [u8; 2],
    },
    Said {
        seat: Seat,
        text: Chat,
    },
    /// A moderator has hidden what that event said.
    Hidden {
        said: Seq,
    },
    /// That seat has given the other a further key. An import has none.
    Readmitted {
        seat: Seat,
        key: Option<Arc<KeyHash>>,
    },
    /// The seat's own player is back, so the keys that the other has made for it no longer work.
    Reclaimed {
        seat: Seat,
    },
    /// No server ran for this long since the event before, so it is charged to nobody.
    Outage {
        millis: Millis,
    },
    /// The server's time was set back by this much. An event's time never decreases, so from here on
    /// the game's events are stamped that much later than the server's time.
    SetBack {
        millis: Millis,
    },
    /// The operator has withdrawn an import. The event repeats the import's marks, so that the fold
    /// of marks needs no other event.
    Retracted {
        marks: Arc<Vec<u64>>,
    },
}

/// By seat, the players who were not at the game when it ended. The result waits on their agendas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MissedBy(pub [bool; 2]);

impl EventKind {
    /// A result that nobody has missed, until the server says who was away.
    pub fn finished(outcome: Outcome) -> EventKind {
        EventKind::Finished(outcome, MissedBy::default())
    }

    pub fn changes_position(&self) -> bool {
        matches!(self, EventKind::Moved { .. } | EventKind::Undone { .. })
    }

    /// Whether somebody may now have a new position to move from.
    pub fn sets_position(&self) -> bool {
        self.changes_position() || matches!(self, EventKind::Started { .. })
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

    /// How many moves the game begins with, from its parent or its opening.
    pub fn copied_moves(&self) -> u8 {
        match self.origin {
            Origin::Forked { moves, .. } => moves,
            _ if self.conditions.has_opening => openings::MOVES,
            _ => 0,
        }
    }

    /// Whether the game has the usual start and is no fork.
    pub fn is_standard(&self) -> bool {
        self.start == self.start.variant().start() && !matches!(self.origin, Origin::Forked { .. })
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
