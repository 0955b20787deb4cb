//! Tells the formats apart by content, and reads a file of any length piece by piece.

use super::record::Found;
use super::wthor::{self, Names, Wthor};
use super::{ggf, jsonl, pgn, transcript, uva};
use crate::formats::lines::{FileLines, MAX_RECORD_LINE_BYTES};
use crate::formats::uva::is_bare_number;

/// Why a file is not read further. The games before that point still count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileFault {
    #[error("it is not a transcript, WTHOR, GGF, PGN, UVa or JSON lines file")]
    NotRecords,
    #[error("it is compressed. Unpack it first")]
    Compressed,
    #[error("it has zero bytes, as a binary or UTF-32 file does. Save it as UTF-8 text")]
    Binary,
    #[error("it has a line of more than {MAX_RECORD_LINE_BYTES} bytes")]
    LongLine,
    #[error("it holds no game")]
    Empty,
    #[error("its boards are {0}x{0}, and only 8x8 is played here")]
    BoardSize(u8),
    #[error("it holds WTHOR solitaires, not games")]
    Solitaires,
    #[error("it is cut off: its header counts {claimed} games, and {read} are whole")]
    CutOff { claimed: u32, read: u32 },
}

/// The reader of one text format. It gets no blank lines, and no blanks around a line.
pub(super) trait LineReader {
    fn line(&mut self, line: &str, found: &mut Vec<Found>);
    /// Gives up the game that it holds, if any.
    fn finish(&mut self, found: &mut Vec<Found>);
}

enum State {
    /// Too few bytes have come to tell.
    Start(Vec<u8>),
    Wthor(Wthor),
    Text(FileLines, Option<Box<dyn LineReader>>),
}

pub struct RecordReader {
    state: State,
    /// For WTHOR.
    pub names: Names,
}

impl Default for RecordReader {
    fn default() -> RecordReader {
        RecordReader { state: State::Start(Vec::new()), names: Names::default() }
    }
}

const COMPRESSED: [&[u8]; 5] = [b"PK\x03\x04", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf"];

impl RecordReader {
    /// Whether a file that begins so holds WTHOR games, and so needs `names`.
    pub fn needs_names(start: &[u8]) -> bool {
        wthor::is_header(start) && Wthor::new(start).is_ok_and(|file| !file.is_name_file())
    }

    /// Adds to `found` the games that `piece` completes. An empty piece is the end of the file.
    pub fn push(&mut self, piece: &[u8], found: &mut Vec<Found>) -> Result<(), FileFault> {
        match &mut self.state {
            State::Start(start) => {
                start.extend_from_slice(piece);
                if start.len() >= wthor::HEADER_BYTES || piece.is_empty() {
                    let start = std::mem::take(start);
                    self.begin(&start, found)?;
                    return if piece.is_empty() { self.push(piece, found) } else { Ok(()) };
                }
            }
            State::Wthor(file) if piece.is_empty() => file.finish()?,
            State::Wthor(file) => file.push(piece, &self.names, found),
            State::Text(lines, reader) => {
                let read = lines.split(piece).into_iter().try_for_each(|line| {
                    read_line(reader, &line.or(Err(FileFault::LongLine))?, found)
                });
                if piece.is_empty() || read.is_err() {
                    reader
                        .as_mut()
                        .ok_or(read.clone().err().unwrap_or(FileFault::Empty))?
                        .finish(found);
                }
                read?;
            }
        }
        Ok(())
    }

    fn begin(&mut self, start: &[u8], found: &mut Vec<Found>) -> Result<(), FileFault> {
        let rest;
        (self.state, rest) = if wthor::is_header(start) {
            (State::Wthor(Wthor::new(start)?), &start[wthor::HEADER_BYTES..])
        } else if COMPRESSED.iter().any(|magic| start.starts_with(magic)) {
            return Err(FileFault::Compressed);
        } else {
            (State::Text(FileLines::of_records(), None), start)
        };
        if rest.is_empty() { Ok(()) } else { self.push(rest, found) }
    }
}

fn read_line(
    reader: &mut Option<Box<dyn LineReader>>,
    line: &str,
    found: &mut Vec<Found>,
) -> Result<(), FileFault> {
    let line = crate::formats::lines::content(line);
    if line.contains('\0') {
        return Err(FileFault::Binary);
    } else if line.is_empty()
        || line.starts_with(['#', '%'])
        || (reader.is_none() && line.starts_with(';'))
    {
        return Ok(());
    }
    let reader = reader.get_or_insert_with(|| match line {
        _ if line.starts_with('{') && line.contains("\":") => Box::<jsonl::JsonLines>::default(),
        _ if line.starts_with(['[', '{']) => Box::<pgn::Pgn>::default(),
        _ if line.contains("(;") => Box::<ggf::Ggf>::default(),
        _ if is_bare_number(line) => Box::<uva::Uva>::default(),
        _ => Box::<transcript::Transcripts>::default(),
    });
    reader.line(line, found);
    Ok(())
}
