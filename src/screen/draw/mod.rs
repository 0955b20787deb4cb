//! Makes a frame from the model. Drawing changes nothing but how far things are scrolled.

mod analysis;
mod board;
mod canvas;
mod exercise;
mod footer;
mod frame;
mod game;
mod lobby;
mod panel;
mod review;
mod styles;

pub use canvas::{Layout, Target};
pub use frame::{clocks, frame};
