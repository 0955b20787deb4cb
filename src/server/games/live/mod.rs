//! One game as a state machine: input and the time go in, and effects come out. It has no I/O or
//! clock. It has one append in flight at most, and tells nobody of an event until that is durable.

mod bot_turn;
mod clock_checks;
mod disconnects;
mod host;
mod machine;
mod queue;
mod serve;
mod stages;
mod store_results;
mod subscribers;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use bot_turn::Search;
pub use stages::LiveGame;
pub use vocabulary::{Effect, GameInput, GameLimits, LiveContext, RatedResult};
