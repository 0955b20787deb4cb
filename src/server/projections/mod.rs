//! What is folded from the whole log. Each can be deleted, and is then built again.

mod agenda;
mod archive;
mod club;
mod damage;
mod follower;
mod game_index;
mod game_list;
mod game_table;
mod imports;
mod missed_results;
mod open_games;
mod overview;
mod positions;
mod projection;
mod projector;
#[cfg(test)]
mod tests;
mod verify;
mod volumes;

pub use agenda::Asker;
pub use archive::Archive;
pub use club::{Club, Restraint};
pub use follower::Follower;
pub use game_list::Owner;
pub use imports::{Imports, Marks};
pub use open_games::{Label, OpenGame};
pub use overview::Overview;
pub use positions::Positions;
pub use projection::Projection;
pub use projector::Projector;
pub use verify::{ReplayTotals, replay_all};
pub use volumes::Read;
