//! The files of UVa 220 (Othello) and UVa 141 (the Spot Game), and their exact output.

mod judge;
pub mod output;
mod reader;
#[cfg(test)]
mod tests;

pub use judge::{Effect, Judge};
pub use reader::{Cause, is_bare_number};
