//! What goes into a live game, and what comes out.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bot_turn::Search;
use crate::domain::game::{
    BrokenHistory, Game, GameId, Millis, Name, Outages, Reason, Seq, Variant, View,
};
use crate::domain::tournament::Score;
use crate::protocol::{ClubNotice, Unavailable};
use crate::rules::{Move, Seat};
use crate::server::games::request::Guard;
use crate::server::presence::{Audience, Mail, Mailbox, Push, SeatTakenAt};
use crate::store::{Append, Commit};

/// The limits that concern games rather than connections.
#[derive(Clone, Copy, Debug)]
pub struct GameLimits {
    pub max_events: Seq,
    /// How long a game waits for its second player, and its clocks for its host.
    pub expire_after_ms: Millis,
    /// How long a player who is to move may be gone before the game can be claimed.
    pub abandon_after_ms: Millis,
}

/// The world outside, as it is for one pass of a shard.
pub struct LiveContext<'a> {
    pub now: Millis,
    pub limits: GameLimits,
    /// Other servers may append to the same games.
    pub is_shared: bool,
    /// The outages so far. None if a heartbeat must be stored before they are known.
    pub outages: Option<&'a Outages>,
    pub is_banned: &'a dyn Fn(&Name) -> bool,
    pub is_seated_elsewhere: &'a dyn Fn(GameId, Seat) -> bool,
    /// What the shard is to do, in order.
    pub effects: &'a mut Vec<(GameId, Effect)>,
}

impl LiveContext<'_> {
    pub fn emit(&mut self, game: GameId, effect: Effect) {
        self.effects.push((game, effect));
    }
}

/// Anything but a request.
pub enum GameInput {
    /// The game has been read from the store. None if there is no such game.
    Loaded(Box<Result<Option<Game>, Unavailable>>),
    Committed(Commit),
    Beat {
        is_stored: bool,
    },
    /// The bot's search of the position at that event has ended.
    BotMove {
        seen: Seq,
        played: Option<Move>,
    },
    Timer,
    /// An append from the feed, which has this server's appends too.
    Appended(Append),
    /// The seat was taken back on another server.
    SeatTaken(Seat, SeatTakenAt),
    Notice(Audience, Box<ClubNotice>),
}

pub type Watchers = Arc<BTreeMap<u64, Mailbox>>;

pub enum Effect {
    Mail(Mailbox, Mail),
    FanOut {
        watchers: Watchers,
        but: Option<u64>,
        push: Push,
    },
    /// `Load`, `Append`, `AppendRated`, `Beat` and `Search` are each answered by an input.
    Load,
    Append(Append),
    AppendRated(Append, Box<RatedResult>),
    Beat,
    Search(Seq, Box<Search>),
    SetTimer {
        due: Option<Millis>,
        is_clock: bool,
    },
    /// The seat has this holder now, or none.
    ListSeat(Seat, Option<(u64, SeatTakenAt)>),
    /// The other servers must see this one's seats soon.
    ShowSeats,
    /// The seat was taken back, perhaps from a connection to another server.
    SeatTaken(Seat, SeatTakenAt),
    Unlock(Guard),
    ChallengeEnded(Box<View>),
    /// What an append stored.
    Count {
        moves: u64,
        is_new: bool,
    },
    Fault(BrokenHistory),
}

/// What both ratings change by.
pub struct RatedResult {
    pub game: GameId,
    pub variant: Variant,
    pub at: Millis,
    pub players: [Name; 2],
    pub halves: [u8; 2],
}

impl RatedResult {
    /// The game's result. None unless the game is rated, both players have moved, and they have
    /// ended it.
    pub fn of(game: &Game) -> Option<RatedResult> {
        if !game.setup().conditions.is_rated || game.is_too_short_to_rate() {
            return None;
        }
        let outcome = game
            .played_outcome()
            .filter(|it| !matches!(it.reason, Reason::Ruled { .. } | Reason::Cancelled))?;
        let [first, second] = Seat::BOTH.map(|seat| game.player(seat).map(|it| it.name.clone()));
        Some(RatedResult {
            game: game.id(),
            variant: game.setup().start.variant(),
            at: game.last_at(),
            players: [first?, second?],
            halves: Score::of(&outcome).halves,
        })
    }
}
