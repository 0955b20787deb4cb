//! What is legal on a board, and when play is over. Nothing here knows of players or logs.

mod line;
mod moves;
pub mod othello;
mod position;
mod seat;
pub mod spot;
mod square;
mod symmetry;

pub use line::{Ending, Line};
pub use moves::{IllegalMove, Move, NotAMove};
pub use position::Position;
pub use seat::{Kind, Seat};
pub use square::{Square, Squares};
pub(crate) use symmetry::Symmetry;

#[cfg(test)]
mod tests;
