//! Tells the formats apart by content, and reads a file of any length piece by piece.

use super::FileFault;
use super::charset::Charset;
use super::line_reader::LineReader;
use super::record::Found;
use super::table::Table;
use super::wthor::{self, Names, Wthor};
use super::{ggf, jsonl, logistello, pgn, quest, sgf, transcript, uva};
use crate::formats::lines::{FileLines, content};
use crate::formats::uva::is_bare_number;

#[derive(Default)]
enum State {
    /// Too few bytes have come to tell.
    #[default]
    Start,
    Wthor(Wthor),
    Text(FileLines, Charset, Text),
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
                    let start = std::mem::take(&mut self.start);
                    self.begin(&start, found)?;
                    return if piece.is_empty() { self.push(piece, found) } else { Ok(()) };
                }
            }
            State::Wthor(file) if piece.is_empty() => file.finish()?,
            State::Wthor(file) => file.push(piece, &self.names, found),
            State::Text(lines, charset, text) => {
                let mut decoded = Vec::new();
                let split = lines.split_bytes(piece).into_iter().try_for_each(|line| {
                    line.map(|line| charset.push(line, &mut decoded)).or(Err(FileFault::LongLine))
                });
                if split.is_err() || piece.is_empty() {
                    charset.flush(&mut decoded);
                }
                let read = decoded.iter().try_for_each(|line| text.line(line, found)).and(split);
                if read.is_err() {
                    let mut held = Vec::new();
                    let _ = text.finish(&mut held);
                    found.extend(held.into_iter().map(Found::cut_off));
                    return read;
                } else if piece.is_empty() {
                    return text.finish(found);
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
            (State::Text(FileLines::of_records(), Charset::default(), Text::default()), start)
        };
        if rest.is_empty() { Ok(()) } else { self.push(rest, found) }
    }
}

/// A text file, whose format is told by the first line that can tell it.
#[derive(Default)]
struct Text {
    reader: Option<Box<dyn LineReader>>,
    /// The lines before that one, as they are: a title, comments, a table's header, or the start of
    /// a game in GGF or SGF.
    preamble: Vec<String>,
    titles: usize,
    /// The preamble has the `(;` that both GGF and SGF begin with.
    is_in_game: bool,
}

const MOST_PREAMBLE_LINES: usize = 20;

/// The line without blanks and a mail's quote marks around it. None for a comment or a blank line.
fn text_of(raw: &str) -> Option<&str> {
    let line = content(content(raw).trim_start_matches(['>', ' ']));
    let is_comment =
        line.starts_with(['#', '%']) && !line[1..].starts_with(|mark: char| mark.is_ascii_digit());
    (!line.is_empty() && !is_comment).then_some(line)
}

/// Whether a line of JSON is one of our own events, replies or notices.
fn is_of_the_wire(line: &str) -> bool {
    ["\"seq\":", "\"event\":", "\"ok\":", "\"notice\":"].iter().any(|key| line.contains(key))
}

fn feed(reader: &mut dyn LineReader, raw: &str, found: &mut Vec<Found>) {
    if let Some(line) = if reader.takes_raw_lines() { Some(raw) } else { text_of(raw) } {
        reader.line(line, found);
    }
}

impl Text {
    fn line(&mut self, raw: &str, found: &mut Vec<Found>) -> Result<(), FileFault> {
        if raw.contains('\0') {
            return Err(FileFault::Binary);
        } else if content(raw).is_empty() || content(raw).starts_with("```") {
            // Text that is copied from a chat or a forum keeps the fence around it.
            return Ok(());
        } else if let (None, Some(line)) = (&self.reader, text_of(raw)) {
            self.choose(line, raw, found)?;
        }
        match &mut self.reader {
            Some(reader) => feed(&mut **reader, raw, found),
            None if self.titles == MOST_PREAMBLE_LINES => return Err(FileFault::NotRecords),
            None => {
                // A header may begin with "#", so the last comment is kept.
                self.preamble.pop_if(|last| text_of(last).is_none());
                self.titles += usize::from(text_of(raw).is_some());
                self.preamble.push(raw.to_owned());
            }
        }
        Ok(())
    }

    fn choose(&mut self, line: &str, raw: &str, found: &mut Vec<Found>) -> Result<(), FileFault> {
        let all = self.preamble.len();
        self.is_in_game |= line.contains("(;") || line == "(";
        // With each reader goes the first line of the preamble that it is given.
        let (reader, first): (Box<dyn LineReader>, _) = match line {
            _ if line.starts_with('{') && is_of_the_wire(line) => {
                (Box::<jsonl::JsonLines>::default(), all)
            }
            _ if let Some(first) = self.start_of_json(line) => {
                if !quest::has_key(line) {
                    return Ok(());
                }
                (Box::<quest::Quest>::default(), first)
            }
            _ if line.starts_with('[') && line.contains('"') => (Box::<pgn::Pgn>::default(), all),
            _ if self.is_in_game => match sgf::is_sgf(line) {
                Some(true) => (Box::<sgf::Sgf>::default(), 0),
                None if self.titles < MOST_PREAMBLE_LINES => return Ok(()),
                _ => (Box::<ggf::Ggf>::default(), 0),
            },
            _ if logistello::is_game(line) => (Box::new(logistello::Logistello), all),
            _ if is_bare_number(line) && self.titles == 0 => (Box::<uva::Uva>::default(), all),
            _ if let Some((_, moves)) = transcript::split_set_up(line) => {
                moves.ok_or(FileFault::Positions)?;
                (Box::<transcript::Transcripts>::default(), 0)
            }
            _ if let Some((table, first)) = Table::of_row(raw, &self.preamble) => {
                (Box::new(table), first)
            }
            _ if !line.starts_with([';', '{']) && transcript::has_moves(line) => {
                self.preamble.pop_if(|last| Table::is_moves_heading(last));
                (Box::<transcript::Transcripts>::default(), 0)
            }
            _ => return Ok(()),
        };
        self.begin(reader, first, found);
        Ok(())
    }

    /// The index in the preamble at which a JSON document begins, if `line` is a part of one.
    fn start_of_json(&self, line: &str) -> Option<usize> {
        let begins = |line: &str| {
            let line = content(line).replace(' ', "");
            ["{", "[", "[{"].contains(&line.as_str())
                || line.trim_start_matches('[').starts_with("{\"")
        };
        let earlier = self.preamble.iter().position(|earlier| begins(earlier));
        // In PGN a lone brace begins a comment, and tags follow it.
        let earlier = earlier.filter(|_| !line.starts_with('[') && line.contains('"'));
        earlier.or(begins(line).then_some(self.preamble.len()))
    }

    fn begin(&mut self, reader: Box<dyn LineReader>, first: usize, found: &mut Vec<Found>) {
        let reader = self.reader.insert(reader);
        self.preamble.drain(..).skip(first).for_each(|raw| feed(&mut **reader, &raw, found));
    }

    fn finish(&mut self, found: &mut Vec<Found>) -> Result<(), FileFault> {
        if self.reader.is_none() && self.preamble.iter().any(|line| line.contains("(;")) {
            self.begin(Box::<ggf::Ggf>::default(), 0, found);
        }
        let fault = if self.titles == 0 { FileFault::Empty } else { FileFault::NotRecords };
        self.reader.as_mut().map(|reader| reader.finish(found)).ok_or(fault)
    }
}
