//! What a client can ask for.

use super::help::Topic;
use crate::game::{Action, GameId, Key, Name, Seq, Start};
use crate::rules::Seat;

/// A request, and the game that the line named for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addressed {
    /// None for the current game.
    pub game: Option<GameId>,
    pub request: Request,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// A solo game has no `seat`.
    New {
        start: Start,
        seat: Option<Seat>,
        key: Option<Key>,
    },
    Join {
        key: Option<Key>,
        seen: Option<Seq>,
    },
    Resume {
        key: Key,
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
    /// A move to a place that no board has.
    OffBoard,
    Legal,
    Leave,
    Board {
        moves: Option<u64>,
    },
    Log,
    Games {
        page: u64,
    },
    Name(Name),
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
