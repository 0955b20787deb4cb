//! `style json`: one compact object a line.
//!
//! To add a reply or a notice, add a variant to the enum in `replies`, `club`, `notices` or
//! `club_notices`, and build it in that enum's `new`. Fields are written in the order of their
//! declaration. `tests` generates the page's types from these enums.

mod agenda;
mod analysis;
mod club;
mod club_notices;
mod learning;
mod lines;
mod moves;
mod notices;
mod people;
mod positions;
mod progress;
mod replies;
mod review;
mod searches;
#[cfg(test)]
mod tests;
mod tournaments;

pub use lines::{cursor_notice, events, export_part, log_part, notice, reply, update, values};
