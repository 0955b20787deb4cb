//! The language of a connection: lines into requests, and typed output into text or JSON.

mod errand;
mod failure;
mod former_names;
mod help;
mod json;
mod output;
mod parse;
mod refusals;
mod request;
#[cfg(test)]
mod tests;
pub mod text;
mod topics;

pub use errand::{Credential, Errand, Password, Profile, Report, Seek, Visitor, Word};
pub use failure::{Code, Denial, Failure, Unavailable};
pub use former_names::FormerNames;
pub use output::{Exploration, Notice, Opposite, Page, Printer, Reply, Update, Viewer, WayBack};
pub use parse::{is_http, parse};
pub use request::{Addressed, Own, Request, Seating, Step, Study, Style};

/// The first line of every connection. Programs check its first two words.
pub const GREETING: &str =
    "fliplog 1 Hello! Type: new othello vs bot | play othello | join NUMBER | help\n";
