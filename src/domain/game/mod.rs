//! One game as a log: `decide` turns a command into events, and `evolve` folds them into state.

mod adjudication;
mod chat;
mod clock;
pub mod codec;
mod command;
mod conditions;
mod decide;
mod event;
mod evolve;
mod key;
mod origin;
mod outages;
mod outcome;
mod player;
mod replay;
mod retry;
mod start;
mod state;
mod summary;
#[cfg(test)]
mod tests;
mod time_control;
mod units;
mod view;

pub use chat::{Chat, Remark};
pub use clock::MOST_LAG_MS;
pub use command::{Absence, Action, Command, Context, Refusal, Sides};
pub use conditions::{Conditions, Opponent, Seek, Series};
pub use decide::{Decision, MOST_OFFERS, create, decide};
pub use event::{Event, EventKind, Events, Offer, Setup, Terms};
pub use evolve::{BrokenHistory, begin, evolve, replay};
pub use key::{Key, KeyHash};
pub use origin::{Date, Manner, Origin, Provenance, Source, Verdict};
pub use outages::{Heartbeat, Outages};
pub use outcome::{Outcome, Reason};
pub use player::{Name, Player, steers_text};
pub use replay::{Replay, Scene};
pub use start::{Start, Variant};
pub use state::{Game, Status};
pub use summary::Summary;
pub use time_control::TimeControl;
pub use units::{CLOCK_TOLERANCE_MS, GameId, LATEST, Millis, Seq};
pub use view::View;
