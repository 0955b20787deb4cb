//! Game records as they are found in the world, in and out. `docs/records.md` describes each format.

mod export;
mod fen;
mod ggf;
mod jsonl;
mod movetext;
mod pgn;
mod reader;
mod record;
mod sgf;
mod table;
#[cfg(test)]
mod tests;
mod transcript;
mod uva;
pub mod wthor;

pub use export::{Format, export};
pub use reader::{FileFault, RecordReader};
pub use record::{Fault, Found, Imported};
pub use transcript::{line_of, transcript};
