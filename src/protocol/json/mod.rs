//! `style json`: one compact object a line.

mod club;
mod fields;
mod replies;

pub use replies::{events, export_part, log_part, notice, reply, update};
