//! The language of a connection: lines into commands, and replies, events and notices into text or
//! JSON.

mod agenda;
mod analysis;
mod club;
mod command;
mod crosstable;
mod exercise;
mod face;
mod failure;
mod filter;
mod json;
mod page;
mod parse;
mod phrase;
mod position_stats;
mod printer;
mod progress;
mod refusals;
mod reply;
mod spelling;
pub mod text;
mod totals;
mod visitor;

pub use agenda::{Agenda, AgendaItem, AgendaKind, LobbyLists};
pub use analysis::{AnalysisPosition, DeeperValues};
pub use club::{ClubNotice, ClubReply, Profile};
pub use command::{
    Addressed, Command, Credential, Handle, OpeningChoice, Own, Password, Pasted, ReplayStep,
    Search, Seating, Sheet, SshKeyChange, Style,
};
pub use crosstable::Crosstable;
pub use exercise::{Exercise, ExercisePosition, PuzzleChoice, TriedMove};
pub use face::Face;
pub use failure::{Code, Failure, Unavailable};
pub use filter::Filter;
pub use json::{cursor_notice, values as values_notice};
pub use page::Page;
pub use parse::{is_http, parse, secret_start};
pub use position_stats::{Choice, PositionStats, Tally};
pub use printer::Printer;
pub use progress::{Career, Losses, OwnProgress};
pub use reply::{
    Exploration, ExportedPage, HistoryForm, HistoryPart, Involvement, Message, Notice,
    OpponentSeat, Reply, ResumableSeat, Reviewed, ScreenStart, Update, Viewer,
};
pub use spelling::{likeliest_spellings, words_of};
pub use totals::Totals;
pub use visitor::Visitor;
