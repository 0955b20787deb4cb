//! The rules of Othello and the Spot Game, as the fliplog server plays them.
//!
//! [`rules::Line`] replays a game of either kind from its moves:
//!
//! ```
//! use fliplog::rules::{Line, Position, Seat, othello};
//!
//! let mut line = Line::othello(othello::Position::START);
//! for played in ["f5", "d6", "c3"] {
//!     line.play(played.parse()?)?;
//! }
//! assert_eq!(line.turn(), Seat::Second);
//!
//! line.keep_first(1);
//! let Position::Othello(position) = line.position() else { unreachable!() };
//! assert_eq!(position.discs(), [4, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod rules;

mod formats;
mod game;
mod protocol;
mod store;

#[cfg(test)]
mod testing;
