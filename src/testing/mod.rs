//! What only tests and fuzzers are built with.

pub mod fuzz;
#[cfg(test)]
mod helpers;
#[cfg(test)]
mod simulation;

#[cfg(test)]
pub(crate) use helpers::{client, seeded};
