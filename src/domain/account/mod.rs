//! An account is a stream of events and a fold, as a game is. Its ratings are part of the fold.

mod history;
mod rating;
mod ssh_key;
mod state;

pub use history::rating_history;
pub use rating::Rating;
pub use ssh_key::SshKey;
pub use state::{Account, AccountCommand, AccountEvent, Digest};
