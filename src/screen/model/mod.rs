//! All that a screen remembers.

pub mod buttons;
mod editor;
mod game;
mod history;
mod landing;
mod lobby;
mod menu;
mod messages;
mod requests;
mod rows;
mod state;

pub use game::{Analysed, Place, ReplayPlace, ShownGame, place_of};
pub use history::HistoryEntry;
pub use lobby::{List, Lobby};
pub use messages::{Messages, Pager, Tone};
pub use requests::Purpose;
pub use rows::{Action, Row};
pub use state::{Model, Page, Theme};
