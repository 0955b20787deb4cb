//! What lasts beyond one game: accounts, ratings, tournaments, watchers' talk and the heartbeat.
//! Each is a stream of events and a fold, as a game is.

mod account;
mod pairing;
mod pulse;
mod rating;
mod register;
mod standings;
#[cfg(test)]
mod tests;
mod tournament;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::game::record::BadRecord;
use crate::game::{Chat, GameId, Millis, Name};
pub use account::{Account, AccountCommand, AccountEvent, Digest};
pub use pairing::Pairing;
pub use pulse::{Beat, Pulse};
pub use rating::Rating;
pub use register::{BrokenEntry, Register};
pub use standings::{Results, Score, Standings};
pub use tournament::{
    Board, Due, Format, Plan, Stage, Tournament, TournamentCommand, TournamentEvent,
};

/// One line of the watchers' talk at a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub at: Millis,
    pub name: Name,
    pub text: Chat,
}

/// An event of any stream but a game's, with the stream's number.
#[derive(Clone, Debug)]
pub enum Entry {
    Account(u64, AccountEvent),
    Tournament(u64, TournamentEvent),
    Talk(GameId),
    Beat(Beat),
}

/// These events are rare beside moves, so they are stored as JSON, which describes itself.
pub fn encode(event: &impl Serialize, out: &mut Vec<u8>) {
    // Our types have only string keys, and a Vec takes every write.
    let _ = serde_json::to_writer(out, event);
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, BadRecord> {
    let blame = |error: serde_json::Error| match error.is_data() {
        true => BadRecord::Newer,
        false => BadRecord::Malformed,
    };
    serde_json::from_slice(bytes).map_err(blame)
}
