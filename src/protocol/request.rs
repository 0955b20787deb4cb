//! What a client can ask for.

use super::help::Topic;
use super::{Code, Errand, Failure};
use crate::formats::records::Format;
use crate::game::{Action, Conditions, Filter, GameId, Key, Seq, Start};
use crate::rules::{Kind, Move, Seat, othello};

/// A request, and the game that the line named for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addressed {
    /// None for the current game.
    pub game: Option<GameId>,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    New {
        start: Start,
        seating: Box<Seating>,
    },
    Join {
        key: Option<Key>,
        seen: Option<Seq>,
    },
    /// An account needs no key.
    Resume {
        key: Option<Key>,
        after: Option<Seq>,
    },
    Watch {
        after: Option<Seq>,
    },
    Choose,
    Act {
        action: Action,
        seen: Option<Seq>,
    },
    /// Several moves on one line.
    Run {
        moves: Vec<Move>,
        seen: Option<Seq>,
    },
    /// A move to a place that no board has.
    OffBoard,
    /// `n`, which is a step in a replay and "no" elsewhere.
    NextOrNo,
    Legal,
    Leave,
    Board {
        moves: Option<u64>,
    },
    Log,
    Study(Box<Study>),
    Errand(Box<Errand>),
    Claim {
        seen: Option<Seq>,
    },

    Style(Style),
    Colour(bool),
    Ping,
    Help(Option<&'static Topic>),
    Quit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Text,
    Json,
}

/// Where the creator of a game sits, and on what terms.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seating {
    /// None for a solo game.
    pub seat: Option<Seat>,
    /// The kind of game whose name for the seat was used.
    pub(super) named_for: Option<Kind>,
    pub key: Option<Key>,
    pub conditions: Conditions,
}

impl Seating {
    pub fn at(seat: Seat, key: Option<Key>, conditions: Conditions) -> Seating {
        Seating { seat: Some(seat), named_for: None, key, conditions }
    }

    /// A fork's kind is known only when its parent has been read.
    pub fn for_kind(self, kind: Kind) -> Result<Seating, Failure> {
        if self.named_for.is_none_or(|named| named == kind) {
            return Ok(self);
        }
        let [first, second] = Seat::BOTH.map(|seat| seat.name(kind));
        Err(Failure::new(
            Code::BadArgument,
            format!("The seats of that game are {first} and {second}. Type: as {second}"),
        ))
    }
}

/// A request about logged games rather than one in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Study {
    Games {
        filter: Filter,
        own: Option<Own>,
        page: u64,
    },
    Replay {
        shows_undone: bool,
    },
    Step(Step),
    Fork {
        moves: Option<u64>,
        seating: Seating,
    },
    Export(Format),
    Hint,
    /// With no `position`, the one in view.
    Explore {
        position: Option<othello::Position>,
        page: u64,
    },
}

/// A way through a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Forward(u64),
    Back(u64),
    To(u64),
    ToEnd,
    /// Plays on at this many times the original pace.
    Auto {
        speed: u32,
    },
    Pause,
}

/// The games that concern the reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    Mine,
    /// Open challenges and rematch offers.
    Invited,
}
