//! The rules, lessons and puzzles. A lesson and a puzzle are each a position and a goal.

pub mod finder;
mod goal;
pub mod lessons;
pub mod puzzles;
pub mod rules;
#[cfg(test)]
mod tests;

pub use goal::Goal;
