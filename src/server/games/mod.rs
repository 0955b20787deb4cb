//! The games in memory. The router takes a request to the shard that owns its game, and the shard
//! drives that game's state machine and does the I/O that it asks for.

mod bot_runner;
mod cache;
mod fan_out;
pub mod heartbeat;
pub mod import;
mod live;
mod ratings;
mod request;
pub mod retract;
mod router;
mod shard;
mod timers;

pub use bot_runner::BotRunner;
pub use heartbeat::Heartbeater;
pub use live::{GameLimits, Search};
pub use request::{Guard, Joining, Opening, Operation, Proof, Request};
pub use router::{Router, WhichGames};
pub use shard::{Shard, ShardParts};
