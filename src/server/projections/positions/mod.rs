//! The standing moves of every Othello game, and the search for a position in them.

mod index;
mod search;
mod transcript;

pub use search::Positions;
