//! Game records as they are found in the world, in and out. `docs/records.md` describes each format.

mod charset;
mod escape;
mod export;
mod fault;
mod fen;
mod fingerprint;
mod found;
mod ggf;
mod ggf_writer;
mod jsonl;
mod likeness;
mod line_reader;
mod logistello;
mod movetext;
mod pasted;
mod pgn;
mod pgn_writer;
mod quest;
mod reader;
mod record;
mod results;
mod sensei;
mod sgf;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod text_reader;
mod transcript;
mod uva;
pub mod wthor;

pub use export::{Format, export};
pub use fault::{Fault, FileFault};
pub use found::{Found, Imported};
pub use likeness::Likeness;
pub use pasted::pasted;
pub use reader::RecordReader;
pub use record::Note;
pub use transcript::{line_of, transcript};
