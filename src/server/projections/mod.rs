//! What is folded from the whole log. Each can be deleted, and is then built again.

mod club;
mod damage;
mod follower;
mod game_index;
mod game_list;
mod game_table;
mod imports;
mod open_games;
mod overview;
mod positions;
mod projection;
mod projector;
mod slow_flags;
#[cfg(test)]
mod tests;
mod verify;
mod volumes;

pub use club::Club;
pub use follower::Follower;
pub use game_list::Owner;
pub use imports::{Imports, Marks};
pub use open_games::Label;
pub use overview::Overview;
pub use positions::Positions;
#[cfg(test)]
pub use projection::Projection;
pub use projector::Projector;
pub use verify::{Totals, replay_all};
pub use volumes::Read;
