//! What a client asks of one game, and what it gets back.

use std::sync::Arc;

use super::Client;
use crate::game::{Action, Chat, Game, GameId, Key, Millis, Name, Seq, Setup, Sides, View};
use crate::protocol::{Denial, FormerNames, Update};
use crate::rules::Move;

pub struct Order {
    pub game: GameId,
    pub op: Op,
    pub from: Client,
    /// Comes back with the answer.
    pub ticket: u64,
    /// When it reached the server. A move is timed by this, however long it then waits.
    pub at: Millis,
}

pub enum Op {
    /// The game's number is one that the store has just allotted.
    Create(Box<Opening>),
    Run {
        moves: Vec<Move>,
        seen: Option<Seq>,
    },
    Join(Box<Joining>),
    Resume {
        proof: Proof,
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
    /// The answer has a copy of the game.
    Copy,
    Leave,
    /// Leaves with no answer, for a client that has gone.
    Vanish,
    Expire,
    Rule([u8; 2]),
    Retract,
    Say(Chat, FormerNames),
    Claim {
        seen: Option<Seq>,
    },
    TurnDown(Name),
    Tend {
        downtime: Millis,
    },
    Bot {
        action: Action,
        seen: Seq,
    },
}

impl Op {
    /// Whether a table gives it to itself, so that nobody awaits the answer.
    pub(super) fn is_duty(&self) -> bool {
        matches!(self, Op::Tend { .. } | Op::Bot { .. })
    }

    /// Whether it can neither log an event nor take a seat.
    pub(super) fn only_reads(&self) -> bool {
        use Op::*;
        matches!(self, Watch { .. } | Look { .. } | Recall { .. } | Copy | Leave | Vanish)
    }
}

/// A lock, which is held until the order that carries it has been answered.
pub type Turn = Box<dyn Send + Sync>;

pub struct Opening {
    pub setup: Setup,
    /// Those that a fork begins with.
    pub moves: Vec<Move>,
    pub _turn: Option<Turn>,
}

pub struct Joining {
    pub name: Name,
    pub key: Key,
    pub seen: Option<Seq>,
    /// The joiner has shown a seat in the game that this one is a rematch of.
    pub is_rematch: bool,
    pub _turn: Option<Turn>,
}

impl Joining {
    pub fn new(name: Name, key: Key) -> Joining {
        Joining { name, key, seen: None, is_rematch: false, _turn: None }
    }
}

/// What gives a right to a seat.
pub enum Proof {
    Key(Key),
    /// The connection is logged in as this.
    Account(Name),
}

pub type Answer = Result<Served, Denied>;

pub struct Served {
    pub update: Arc<Update>,
    /// The seat that the order took.
    pub seated: Option<Sides>,
    /// The event that the order had made before, if it was a retry.
    pub original: Option<Seq>,
    pub copy: Option<Box<Game>>,
}

pub struct Denied {
    pub why: Denial,
    pub view: Option<Box<View>>,
}
