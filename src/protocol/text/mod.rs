//! `style text`: boards and short sentences, for people.

pub mod agenda;
pub mod analysis;
mod board;
mod club;
mod explorer;
pub mod learning;
pub mod listing;
mod progress;
mod repeat;
mod replay;
mod replies;
pub mod review;
pub mod sentences;
pub(super) mod standings;
mod wrap;

pub use club::measure;
pub use explorer::exploration;
pub use repeat::Comparison;
pub use replay::{origin, scene};
pub(super) use replies::{history, news, notice, reply};
pub(super) use wrap::wrap;
