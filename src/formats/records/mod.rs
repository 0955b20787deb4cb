//! Game records as they are found in the world, in and out. `docs/records.md` describes each format.

mod escape;
mod export;
mod fault;
mod fen;
mod ggf;
mod jsonl;
mod line_reader;
mod movetext;
mod pgn;
mod reader;
mod record;
mod sgf;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod transcript;
mod uva;
pub mod wthor;

pub use export::{Format, export};
pub use fault::{Fault, FileFault};
pub use reader::RecordReader;
pub use record::{Found, Imported};
pub use transcript::{line_of, transcript};
