//! What one server tells the others. It can be lost.

use serde::{Deserialize, Serialize};

use super::seats::SeatTakenAt;
use crate::domain::game::{Addressee, GameId};
use crate::protocol::ClubNotice;

#[derive(Serialize, Deserialize)]
pub enum PeerMessage {
    ToPerson(Addressee, ClubNotice),
    ToLobby(ClubNotice),
    AtGame(GameId, Audience, ClubNotice),
    /// The seat with this index was taken back.
    Seated(GameId, usize, SeatTakenAt),
}

/// Those at a game whom a notice is for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Audience {
    /// The player of the seat with this index.
    Seat(usize),
    Watchers {
        with_players: bool,
        /// A mailbox's id means nothing to another server.
        #[serde(skip)]
        but: Option<u64>,
    },
}
