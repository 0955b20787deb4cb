//! What lasts beyond one game, with a service for each part. None of them knows a connection.

mod accounts;
mod housekeeping;
mod matchmaking;
mod moderators;
mod talk;
mod timekeeping;
mod tournaments;
mod writer;

pub use accounts::{Accounts, hash_password};
pub use housekeeping::Housekeeping;
pub use matchmaking::{Matchmaking, Wanted};
pub use moderators::Moderators;
pub use talk::Talk;
pub use timekeeping::Timekeeping;
pub use tournaments::Tournaments;
pub use writer::ClubWriter;
