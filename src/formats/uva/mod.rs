//! The files of UVa 220 (Othello) and UVa 141 (the Spot Game), their exact output, and what a
//! teacher needs around them.

mod case;
mod check;
mod fingerprints;
mod generate;
mod judge;
mod othello_inputs;
mod othello_misreadings;
mod othello_solution;
pub mod output;
mod reader;
mod shrink;
mod slips;
mod spot_inputs;
mod spot_misreadings;
#[cfg(test)]
mod tests;

pub use case::{Problem, write};
pub use check::{Mistake, check};
pub use generate::generate;
pub use judge::{Effect, Judge};
pub use reader::{Cause, is_bare_number};
pub use shrink::smaller;
