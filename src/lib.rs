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

// A module imports only from those above it, and `tests/server/layers.rs` holds them to that.
pub mod rules;

mod engine;

mod domain;

mod formats;

mod protocol;

// Those above have no I/O, clock or entropy.
mod runtime;

mod store;

mod server;

mod screen;

mod transport;

mod cli;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod testing;

/// The `fliplog` program. It is public only so that the binary can call it.
#[doc(hidden)]
pub use cli::main;
