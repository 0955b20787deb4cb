//! The language of a connection: lines into commands, and replies, events and notices into text or
//! JSON.

mod club;
mod command;
mod failure;
mod filter;
mod findings;
mod former_names;
mod json;
mod page;
mod parse;
mod printer;
mod refusals;
mod reply;
pub mod text;

pub use club::{ClubNotice, ClubReply, Profile, Visitor};
pub use command::{Addressed, Command, Credential, Own, Password, ReplayStep, Seating, Style};
pub use failure::{Code, Failure, Unavailable};
pub use filter::Filter;
pub use findings::{Choice, Findings, Tally};
pub use former_names::FormerNames;
pub use page::Page;
pub use parse::{is_http, parse};
pub use printer::Printer;
pub use reply::{
    Exploration, HistoryForm, HistoryPart, Notice, Opposite, Reply, Update, Viewer, WayBack,
};

/// The first line of every connection. Programs check its first two words.
pub const GREETING: &str =
    "fliplog 1 Hello! Type: new othello vs bot | play othello | join NUMBER | help\n";
