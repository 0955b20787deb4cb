//! Othello: the search, and what the bot, the analysis board and the review ask of it.

pub mod alpha_beta;
pub mod board;
mod bot;
mod endgame;
pub mod flaws;
pub mod network;
pub mod processor;
pub mod reach;
pub mod review;
pub mod search;
mod stability;
pub mod transpositions;
pub mod values;

pub(super) use bot::choose;
pub use search::solve;
