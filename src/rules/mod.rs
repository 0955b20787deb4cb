//! What is legal on a board, and when play is over. Nothing here knows of players or logs.

mod illegal;
mod line;
mod moves;
pub mod othello;
mod position;
mod seat;
pub mod spot;
mod square;
mod symmetry;

pub use illegal::IllegalMove;
pub use line::{Ending, Line};
pub use moves::{Move, NotAMove};
pub use position::Position;
pub use seat::{Kind, Seat};
pub use square::{Square, Squares};
pub(crate) use symmetry::Symmetry;

#[cfg(test)]
mod tests;
