//! What can be asked of a game, and why it may say no.

use super::{Chat, KeyHash, Millis, Name, Offer, Player, Seq};
use crate::rules::{IllegalMove, Move, Seat};

/// A request to change a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Join(Player),
    /// `seen` is the last event that the sender had seen, which makes a retry safe.
    Act {
        by: Sides,
        action: Action,
        seen: Option<Seq>,
    },
    /// Ends the further keys of a seat whose own player is back.
    Reclaim(Seat),
    /// Refuses a challenge.
    TurnDown(Name),
    /// Logs how long no server ran since the last event, and then calls the flag if it is due.
    CheckClock {
        downtime: Millis,
    },
    /// Lets a game go on whose last event lies in the future, since the server's time was set back
    /// while it was down for that long. No clock is charged for anything since that event.
    SetBack {
        downtime: Millis,
    },
    /// Ends an imported game where its record stops.
    Close,
    /// Ends a game that nobody has joined.
    Expire,
    /// Starts the clocks, which have waited for a player.
    Greet,
    /// The host is back and the other player has gone, so the clocks wait for that one instead.
    AwaitJoiner,
    /// Ends a game whose clocks have waited too long for the host.
    StopWaiting,
    /// Ends a tournament's game with the score that it is to count as.
    Rule {
        score: [u8; 2],
        organiser: Name,
    },
    /// Replaces the result of a tournament's game with what the tournament's log says.
    Correct([u8; 2]),
    /// Ends a game of a tournament that is cancelled, with no result.
    Abort {
        organiser: Name,
    },
    /// Hides what that event said.
    Hide(Seq),
    /// Withdraws an imported game.
    Retract,
}

/// The circumstances in which a command is decided.
#[derive(Clone, Copy, Debug)]
pub struct Context {
    pub now: Millis,
    /// Once the log has this many, only what brings the game nearer its end is still allowed.
    pub max_events: Seq,
    /// Each seat's absence, or None for a player who is there.
    pub absences: [Option<Absence>; 2],
    /// The round trip to whoever is to move, which their clock is not charged.
    pub lag: u32,
}

impl Context {
    /// A context with no limit on events, and nobody away.
    pub fn at(now: Millis) -> Context {
        Context { now, max_events: Seq::MAX, absences: [None; 2], lag: 0 }
    }
}

/// How long a player has had no connection to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    pub since: Millis,
    /// How long the opponent must wait before the game can be claimed.
    pub patience: Millis,
    /// The player has been seen at the game since it started.
    pub was_here: bool,
}

/// What a seated player can do. It is the same value from the parser to `decide`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    /// Several moves of a solo game, of which all are played or none.
    Run(Vec<Move>),
    /// Keeps the first `to` moves, or else takes back the sender's last.
    Undo {
        to: Option<u64>,
    },
    Draw,
    Accept,
    Decline,
    Withdraw,
    Resign,
    /// Ends a game that still waits for its second player, or for its host to come back.
    Cancel,
    /// Wins a game that the opponent has left.
    Claim,
    /// Gives a new key to a guest who has lost theirs. The hash is boxed to keep a move's request
    /// small.
    Readmit(Box<KeyHash>),
    Say(Chat),
}

/// The sides that a key gives command of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Both,
    One(Seat),
}

impl Sides {
    pub fn include(self, seat: Seat) -> bool {
        self == Sides::Both || self == Sides::One(seat)
    }

    /// The seat in a two-player game.
    pub fn seat(self) -> Option<Seat> {
        match self {
            Sides::Both => None,
            Sides::One(seat) => Some(seat),
        }
    }
}

/// Why a command changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    BadKey,
    NotSeated,
    /// One connection cannot have both seats of a two-player game.
    AlreadySeated,
    /// The seat is a banned account's.
    Banned,
    SeqBeyondLog,
    MovesBeyondLine {
        moves: usize,
    },
    Stale,
    GameFull,
    NotStarted,
    /// A game that can still be cancelled must not be played on.
    ClocksWait,
    Started,
    NotImported,
    GameOver,
    NotYourTurn,
    Illegal(Move, IllegalMove),
    /// The move at this index of a run.
    IllegalInRun(usize, Move, IllegalMove),
    SoloOnly,
    NothingToUndo,
    NoOffer,
    /// Only the opponent can accept or decline.
    OwnOffer,
    /// Only the maker can withdraw.
    OpponentsOffer,
    OfferOpen(Offer),
    /// The player has made the most offers allowed in this position.
    TooManyOffers,
    TooManyEvents,
    /// The free seat is for another player.
    Reserved,
    Private,
    AccountsOnly,
    /// One account cannot have both seats.
    OwnGame,
    /// An organiser has no say over a rated game of their own in which both have moved.
    OrganisersRatedGame,
    NotChallenged,
    NoGuestToReadmit,
    ReadmitsStranger,
    /// The player who made a further key cannot use it.
    OwnFurtherKey,
    NotChat,
    ClaimInSlowGame,
    ClaimOnOwnTurn,
    OpponentIsHere,
    ClaimTooSoon {
        wait: Millis,
    },
}
