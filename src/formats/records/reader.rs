//! Tells the formats apart by content, and reads a file of any length piece by piece.

use super::record::Found;
use super::wthor::{self, Names, Wthor};
use super::{fen, ggf, jsonl, pgn, transcript, uva};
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
    #[error("it holds positions (OBF), not games")]
    Positions,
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
    Text(FileLines, Text),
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
            State::Text(lines, text) => {
                let mut lines = lines.split(piece).into_iter();
                let read = lines
                    .try_for_each(|line| text.line(&line.or(Err(FileFault::LongLine))?, found));
                if piece.is_empty() || read.is_err() {
                    return read.and(text.finish(found));
                }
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
            (State::Text(FileLines::of_records(), Text::default()), start)
        };
        if rest.is_empty() { Ok(()) } else { self.push(rest, found) }
    }
}

/// A text file, whose format is told by the first line that can tell it.
#[derive(Default)]
struct Text {
    reader: Option<Box<dyn LineReader>>,
    /// Lines before that one. They are a title, unless the file turns out to be transcripts.
    preamble: Vec<String>,
}

const MOST_PREAMBLE_LINES: usize = 20;

impl Text {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) -> Result<(), FileFault> {
        let line = crate::formats::lines::content(line);
        let is_comment = line.starts_with(['#', '%'])
            && !line[1..].starts_with(|mark: char| mark.is_ascii_digit());
        if line.contains('\0') {
            return Err(FileFault::Binary);
        } else if line.is_empty() || is_comment {
            return Ok(());
        } else if self.reader.is_none() {
            self.choose(line, found)?;
        }
        match &mut self.reader {
            Some(reader) => reader.line(line, found),
            None if self.preamble.len() < MOST_PREAMBLE_LINES => {
                self.preamble.push(line.to_owned())
            }
            None => return Err(FileFault::NotRecords),
        }
        Ok(())
    }

    fn choose(&mut self, line: &str, found: &mut Vec<Found>) -> Result<(), FileFault> {
        self.reader = Some(match line {
            _ if line.starts_with('{') && line.contains("\":") => {
                Box::<jsonl::JsonLines>::default()
            }
            _ if line.starts_with('[') && line.contains('"') => Box::<pgn::Pgn>::default(),
            _ if line.contains("(;") => Box::<ggf::Ggf>::default(),
            _ if is_bare_number(line) && self.preamble.is_empty() => Box::<uva::Uva>::default(),
            _ if line.len() > 64 && fen::from_cells(line).is_some() => {
                return Err(FileFault::Positions);
            }
            _ if !line.starts_with([';', '{']) && transcript::has_moves(line) => {
                let mut reader = Box::<transcript::Transcripts>::default();
                self.preamble.iter().for_each(|line| reader.line(line, found));
                reader
            }
            _ => return Ok(()),
        });
        Ok(())
    }

    fn finish(&mut self, found: &mut Vec<Found>) -> Result<(), FileFault> {
        let fault = if self.preamble.is_empty() { FileFault::Empty } else { FileFault::NotRecords };
        self.reader.as_mut().map(|reader| reader.finish(found)).ok_or(fault)
    }
}
