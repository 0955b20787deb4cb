//! Files that people bring: how their bytes become lines, and what the lines mean.

pub mod encoding;
pub mod lines;
mod quote;
pub mod records;
pub mod uva;

pub use quote::Quoted;
