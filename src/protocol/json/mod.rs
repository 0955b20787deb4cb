//! `style json`: one compact object a line.
//!
//! To add a reply or a notice, add a variant to the enum in `replies`, `club`, `notices` or
//! `club_notices`, and build it in that enum's `new`. Fields are written in the order of their
//! declaration. The page's types are generated from these enums: see `page_types`.

mod club;
mod club_notices;
mod lines;
mod moves;
mod notices;
#[cfg(test)]
mod page_types;
mod people;
mod positions;
mod replies;
mod review;
mod searches;
mod tournaments;

pub use lines::{cursor_notice, events, export_part, log_part, notice, reply, update};
