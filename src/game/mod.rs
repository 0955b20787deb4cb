//! One game as a log: `decide` turns a command into events, and `evolve` folds them into state.

mod chat;
mod clock;
mod command;
mod conditions;
mod date;
mod decide;
mod event;
mod evolve;
mod filter;
pub mod json;
mod key;
pub mod object;
mod openings;
mod origin;
mod outcome;
mod player;
pub mod record;
mod retry;
mod state;
mod summary;
mod tour;
mod umpire;
mod view;

pub use chat::Chat;
pub use clock::TimeControl;
pub use command::{Action, Command, Refusal, Sides};
pub use conditions::{Conditions, Opponent, Series, Variant};
pub use date::Date;
pub use decide::{Decision, create, decide};
pub use event::{Event, Events, Fact, GameId, LATEST, Millis, Offer, Seq, Setup, Start, Terms};
pub use evolve::{BrokenHistory, begin, evolve, replay};
pub use filter::Filter;
pub use key::Key;
pub use openings::{Findings, Openings, Tally};
pub use origin::{Manner, Origin, Provenance, Source, Verdict};
pub use outcome::{Outcome, Reason};
pub use player::{Name, Player};
pub use state::{Game, Status};
pub use summary::Summary;
pub use tour::{Scene, Tour};
pub use umpire::Absence;
pub use view::View;

#[cfg(test)]
mod tests;
