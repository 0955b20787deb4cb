//! A tournament is a stream of events and a fold, as a game is. Its games are streams of their own.

mod decide;
mod event;
mod lookahead;
mod pairing;
mod plan;
mod revise;
mod score;
mod standings;
mod state;
mod swiss;
#[cfg(test)]
mod tests;

pub use decide::TournamentCommand;
pub use event::{Board, TournamentEvent};
pub use lookahead::Pairing;
pub use pairing::next_round;
pub use plan::{Edit, Format, Plan, TieBreak};
pub use score::{Results, Score};
pub use standings::{BYE_DISCS, Row, Standings};
pub use state::{Pace, Stage, Tournament};
