//! What a client asks of one game, and what it gets back.

use std::sync::Arc;

use super::Client;
use crate::game::{Action, GameId, Key, Name, Seq, Setup, Sides, View};
use crate::protocol::{Denial, Update};
use crate::rules::Move;

pub struct Order {
    pub game: GameId,
    pub op: Op,
    pub from: Client,
    /// Comes back with the answer.
    pub ticket: u64,
}

pub enum Op {
    /// The game's number is one that the store has just allotted. A fork has moves.
    Create(Box<Setup>, Vec<Move>),
    Run {
        moves: Vec<Move>,
        seen: Option<Seq>,
    },
    Join {
        name: Name,
        key: Key,
        seen: Option<Seq>,
    },
    Resume {
        key: Key,
        after: Option<Seq>,
    },
    Watch {
        after: Option<Seq>,
    },
    Act {
        action: Action,
        seen: Option<Seq>,
    },
    Look {
        moves: Option<u64>,
    },
    /// The answer's events are those after `after` up to `last`.
    Recall {
        after: Seq,
        last: Seq,
    },
    Leave,
    /// Leaves with no answer, for a client that has gone.
    Vanish,
    Expire,
}

pub type Answer = Result<Served, Denied>;

pub struct Served {
    pub update: Arc<Update>,
    /// The seat that the order took.
    pub seated: Option<Sides>,
    /// The event that the order had made before, if it was a retry.
    pub original: Option<Seq>,
}

pub struct Denied {
    pub why: Denial,
    pub view: Option<Box<View>>,
}
