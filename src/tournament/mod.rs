//! A tournament is a stream of events and a fold, as a game is. Its games are streams of their own.

mod pairing;
mod score;
mod standings;
mod state;
#[cfg(test)]
mod tests;

pub use pairing::{Pairing, next_round};
pub use score::{Results, Score};
pub use standings::Standings;
pub use state::{Board, Format, Plan, Stage, Tournament, TournamentCommand, TournamentEvent};
