//! What can be asked of one game.

use crate::domain::game::{Action, Command, GameId, Key, Millis, Name, Seq, Setup};
use crate::rules::Move;
use crate::server::presence::{Mailbox, SeatTakenAt};

pub struct Request {
    pub game: GameId,
    pub operation: Operation,
    /// None for what a game asks of itself.
    pub from: Option<Mailbox>,
    /// Comes back with the response.
    pub ticket: u64,
    /// A move is timed by this, however long it then waits.
    pub arrived_at: Millis,
}

pub enum Operation {
    /// The game's number is one that the store has just allotted.
    Create(Box<Opening>),
    Join(Box<Joining>),
    Resume {
        proof: Box<Proof>,
        taken_at: SeatTakenAt,
        after: Option<Seq>,
    },
    Watch {
        after: Option<Seq>,
    },
    /// What a player does, from the seat that the sender holds.
    Act {
        action: Action,
        seen: Option<Seq>,
    },
    /// What the server does, with no need of a seat.
    Apply(Box<Command>),
    Look {
        moves: Option<u64>,
    },
    /// The response has the next few of the events after `after` up to `last`.
    Recall {
        after: Seq,
        last: Seq,
    },
    /// The response has a copy of the game.
    Copy,
    Leave,
    /// Leaves with no response, for a connection that has gone.
    Disconnect,
}

impl Operation {
    pub const LOOK: Operation = Operation::Look { moves: None };

    pub fn act(action: Action, seen: Option<Seq>) -> Operation {
        Operation::Act { action, seen }
    }

    pub fn apply(command: Command) -> Operation {
        Operation::Apply(Box::new(command))
    }

    /// Whether it can neither log an event nor take a seat.
    pub(super) fn only_reads(&self) -> bool {
        match self {
            Self::Watch { .. }
            | Self::Look { .. }
            | Self::Recall { .. }
            | Self::Copy
            | Self::Leave
            | Self::Disconnect => true,
            Self::Create(_)
            | Self::Join(_)
            | Self::Resume { .. }
            | Self::Act { .. }
            | Self::Apply(_) => false,
        }
    }
}

/// A lock, which is held until the seat that its request took can be seen by others.
pub type Guard = Box<dyn Send + Sync>;

pub struct Opening {
    pub setup: Setup,
    /// The moves that a fork or an opening begins with.
    pub moves: Vec<Move>,
    pub guard: Option<Guard>,
}

pub struct Joining {
    pub name: Name,
    pub key: Key,
    /// When the seat is taken back, if the key has one already.
    pub taken_at: SeatTakenAt,
    pub seen: Option<Seq>,
    /// The games in which the joiner has shown a seat. This one may be a rematch of one of them.
    pub played: Vec<GameId>,
    pub invitation: Option<Key>,
    pub guard: Option<Guard>,
}

impl Joining {
    pub fn new(name: Name, key: Key) -> Joining {
        Joining {
            name,
            key,
            taken_at: SeatTakenAt::default(),
            seen: None,
            played: Vec::new(),
            invitation: None,
            guard: None,
        }
    }
}

/// What gives a right to a seat: the key if there is one, and otherwise who the sender is.
pub struct Proof {
    pub name: Name,
    pub key: Option<Key>,
}
