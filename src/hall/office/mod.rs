//! The club's office: all that is stored outside a game's own table.

pub mod clerk;
pub mod heart;
pub mod passwords;
pub(super) mod ratings;
mod tournaments;
