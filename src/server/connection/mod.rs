//! Serves one client: lines in, replies out, in order. It knows no socket, only a [`Link`].

mod conversation;
mod idle;
mod lag;
mod link;
mod piped;
mod pipeline;
mod pushes;
mod round_trip;

pub use conversation::serve;
pub use link::{Dropped, Input, Link, NoScreen};
