//! Reads a record file of any length piece by piece, as WTHOR or as text.

use super::FileFault;
use super::charset::Charset;
use super::found::Found;
use super::text_reader::TextReader;
use super::wthor::{self, Names, Wthor};
use crate::formats::lines::FileLines;

#[derive(Default)]
enum State {
    /// Too few bytes have come to tell.
    #[default]
    Start,
    Wthor(Wthor),
    Text(TextFile),
}

#[derive(Default)]
pub struct RecordReader {
    state: State,
    /// The first bytes, until they tell the format.
    start: Vec<u8>,
    /// For WTHOR.
    pub names: Names,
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
            State::Start => {
                self.start.extend_from_slice(piece);
                if self.start.len() >= wthor::HEADER_BYTES || piece.is_empty() {
                    self.begin(found)?;
                }
                if piece.is_empty() {
                    self.push(piece, found)?;
                }
            }
            State::Wthor(file) if piece.is_empty() => file.finish()?,
            State::Wthor(file) => file.push(piece, &self.names, found),
            State::Text(file) => file.push(piece, found)?,
        }
        Ok(())
    }

    fn begin(&mut self, found: &mut Vec<Found>) -> Result<(), FileFault> {
        let start = std::mem::take(&mut self.start);
        let mut rest = start.as_slice();
        if wthor::is_header(&start) {
            self.state = State::Wthor(Wthor::new(&start)?);
            rest = &start[wthor::HEADER_BYTES..];
        } else if COMPRESSED.iter().any(|magic| start.starts_with(magic)) {
            return Err(FileFault::Compressed);
        } else {
            self.state = State::Text(TextFile::new());
        }
        if rest.is_empty() { Ok(()) } else { self.push(rest, found) }
    }
}

/// The stages that a text file's bytes go through.
struct TextFile {
    lines: FileLines,
    charset: Charset,
    reader: TextReader,
}

impl TextFile {
    fn new() -> TextFile {
        TextFile {
            lines: FileLines::of_records(),
            charset: Charset::default(),
            reader: TextReader::default(),
        }
    }

    fn push(&mut self, piece: &[u8], found: &mut Vec<Found>) -> Result<(), FileFault> {
        if let Err(fault) = self.read_lines(piece, found) {
            let mut held = Vec::new();
            // The first fault is the one to report.
            let _ = self.reader.finish(&mut held);
            found.extend(held.into_iter().map(Found::cut_off));
            return Err(fault);
        }
        if piece.is_empty() { self.reader.finish(found) } else { Ok(()) }
    }

    fn read_lines(&mut self, piece: &[u8], found: &mut Vec<Found>) -> Result<(), FileFault> {
        let mut decoded = Vec::new();
        let mut has_long_line = false;
        for line in self.lines.split_bytes(piece) {
            let Ok(line) = line else {
                has_long_line = true;
                break;
            };
            self.charset.push(line, &mut decoded);
        }
        if has_long_line || piece.is_empty() {
            self.charset.flush(&mut decoded);
        }
        for line in &decoded {
            self.reader.line(line, found)?;
        }
        if has_long_line { Err(FileFault::LongLine) } else { Ok(()) }
    }
}
