//! `style json`: one compact object a line.

mod club;
mod fields;
mod replies;
mod review;

pub use replies::{events, export_part, log_part, notice, reply, update};
