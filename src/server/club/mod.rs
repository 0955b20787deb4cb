//! What lasts beyond one game, with a service for each part. None of them knows a connection.

mod accounts;
mod connections;
mod herald;
mod housekeeping;
mod matchmaking;
mod moderators;
mod operator;
mod people;
mod revisor;
mod talk;
mod timekeeping;
mod tournaments;
mod writer;

pub use accounts::{Accounts, hash_password};
pub use herald::{Herald, Topic};
pub use housekeeping::Housekeeping;
pub use matchmaking::{Matchmaking, Wanted};
pub use moderators::{Moderators, check_is_moderator};
pub use operator::{Operator, Order};
pub use people::People;
pub use revisor::Revisor;
pub use talk::Talk;
pub use timekeeping::Timekeeping;
pub use tournaments::Tournaments;
pub use writer::ClubWriter;

#[cfg(test)]
mod tests;
