//! All that a screen remembers.

mod editor;
mod game;
mod history;
mod lobby;
mod messages;
mod requests;
mod state;

pub use game::{Place, ReplayPlace, ShownGame};
pub use history::Entry;
pub use lobby::{Action, List, Lobby, Row};
pub use messages::{Pager, Tone};
pub use requests::Purpose;
pub use state::{Model, Page, Theme};
