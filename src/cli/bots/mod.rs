//! Seats a GTP engine at a server, or two players for a match. Each is a client like any other.

mod bridge;
mod connection;
mod elo;
mod engine;
mod matches;
mod player;
mod score;
mod turn;

pub use bridge::{Bridge, Options};
pub use engine::Engine;
pub use matches::{Match, Side};
pub use player::{HouseBot, Player};
