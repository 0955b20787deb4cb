//! The full screen: one more client of the protocol. It sends lines as any client does, is handed the
//! replies, events and notices as values, and draws what they say. It has no I/O and no clock.
//!
//! `keys` and then `controls` take what is typed, `news` takes what the server says, both change the
//! `model`, `draw` makes a frame of it, and `output` sends the cells that differ from the last.

mod client;
mod controls;
mod draw;
mod keys;
mod model;
mod news;
mod output;
#[cfg(test)]
mod tests;

pub use client::{ESCAPE_MS, Screen};
pub use keys::{Decoder, Direction, Key};
pub use ratatui_core::layout::Size;
