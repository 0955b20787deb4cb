//! Other programs as players: seated at a server by the bridge, or set against each other in a match.

mod bridge;
mod connection;
mod elo;
mod entrant;
mod gtp;
pub mod matches;
mod nboard;
mod player;
mod process;
mod referee;
mod results;
mod score;
mod turn;
mod venue;

pub use bridge::{Bridge, Options};
pub use entrant::Entrant;
pub use gtp::GtpEngine;
pub use nboard::NboardEngine;
pub use player::{HouseBot, Player};
pub use process::Launch;
pub use referee::Terms;
pub use results::Results;
