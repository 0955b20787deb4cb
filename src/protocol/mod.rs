//! The language of a connection: lines into requests, and typed output into text or JSON.

mod failure;
mod help;
mod json;
mod output;
mod parse;
mod parse_study;
mod request;
#[cfg(test)]
mod tests;
pub mod text;
mod words;

pub use failure::{Code, Denial, Failure, Unavailable};
pub use output::{Exploration, Notice, Page, Printer, Reply, Update, Viewer};
pub use parse::{is_http, parse};
pub use request::{Addressed, Request, Seating, Step, Study, Style};

/// The first line of every connection. Programs check its first two words.
pub const GREETING: &str =
    "fliplog 1 Hello! Type: new othello | new othello vs anyone | join NUMBER | help\n";
