//! `style text`: boards and short sentences, for people.

mod board;
mod club;
pub mod listing;
mod replies;
pub mod sentences;
mod standings;
pub mod study;
mod wrap;

pub(super) use replies::{history, news, notice, reply};
pub(super) use wrap::wrap;
