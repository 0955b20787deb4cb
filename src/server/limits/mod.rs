//! Who may connect, and the budget to which all that they cause is charged.

mod admission;
mod bucket;
mod budget;
mod guesses;
mod log_allowance;
mod meter;
mod open_games;
mod processor;
mod settings;
mod visitors;

pub use admission::{Admission, Peer, Permit};
pub use budget::{Budget, Held, Lane, Spending};
pub use guesses::{Guess, Secret};
pub use meter::{charged_to, measured, payer};
pub use open_games::GamePlace;
pub use settings::Limits;
