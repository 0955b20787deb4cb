//! One game as a log: `decide` turns a command into events, and `evolve` folds them into state.

mod command;
mod decide;
mod event;
mod evolve;
pub mod json;
pub mod object;
mod outcome;
mod player;
pub mod record;
mod retry;
mod state;
mod summary;
mod view;

pub use command::{Action, Command, Refusal, Sides};
pub use decide::{Decision, create, decide};
pub use event::{Event, Events, Fact, GameId, Millis, Offer, Seq, Setup, Source, Start, Terms};
pub use evolve::{BrokenHistory, begin, evolve, replay};
pub use outcome::{Outcome, Reason};
pub use player::{Key, Name, Player};
pub use state::{Game, Status};
pub use summary::Summary;
pub use view::View;

#[cfg(test)]
mod tests;
