//! Tells the text formats apart by content, and hands each line to that format's reader.

use super::FileFault;
use super::found::Found;
use super::line_reader::LineReader;
use super::table::Table;
use super::transcript::{Transcripts, shape};
use super::{ggf, jsonl, logistello, pgn, quest, sgf, uva};
use crate::formats::lines::content;
use crate::formats::uva::is_bare_number;

/// A text file, whose format is told by the first line that can tell it.
#[derive(Default)]
pub(super) struct TextReader {
    reader: Option<Box<dyn LineReader>>,
    /// The lines before that one, as they are: a title, comments, a table's header, or the start of
    /// a game in GGF or SGF.
    preamble: Vec<String>,
    /// How many lines of the preamble are no comments.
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
    if reader.takes_raw_lines() {
        reader.line(raw, found);
    } else if let Some(line) = text_of(raw) {
        reader.line(line, found);
    }
}

/// The reader for a file's format.
struct Choice {
    reader: Box<dyn LineReader>,
    /// How many lines of the preamble the reader is not given.
    skipped: usize,
}

impl Choice {
    fn new(reader: impl LineReader + 'static, skipped: usize) -> Choice {
        Choice { reader: Box::new(reader), skipped }
    }
}

impl TextReader {
    pub fn line(&mut self, raw: &str, found: &mut Vec<Found>) -> Result<(), FileFault> {
        if raw.contains('\0') {
            return Err(FileFault::Binary);
        }
        if content(raw).is_empty() || content(raw).starts_with("```") {
            // Text that is copied from a chat or a forum keeps the fence around it.
            return Ok(());
        }
        if self.reader.is_none()
            && let Some(line) = text_of(raw)
            && let Some(choice) = self.choose(line, raw)?
        {
            self.begin(choice, found);
        }
        match &mut self.reader {
            Some(reader) => feed(&mut **reader, raw, found),
            None if self.titles == MOST_PREAMBLE_LINES => return Err(FileFault::NotRecords),
            None => {
                // A header may begin with "#", so the last comment is kept.
                self.preamble.pop_if(|last| text_of(last).is_none());
                if text_of(raw).is_some() {
                    self.titles += 1;
                }
                self.preamble.push(raw.to_owned());
            }
        }
        Ok(())
    }

    /// None if `line` does not tell the format yet.
    fn choose(&mut self, line: &str, raw: &str) -> Result<Option<Choice>, FileFault> {
        let all = self.preamble.len();
        self.is_in_game |= line.contains("(;") || line == "(";
        let choice = if line.starts_with('{') && is_of_the_wire(line) {
            Choice::new(jsonl::JsonLines::default(), all)
        } else if let Some(start) = self.start_of_json(line) {
            if !quest::has_key(line) {
                return Ok(None);
            }
            Choice::new(quest::Quest::default(), start)
        } else if line.starts_with('[') && line.contains('"') {
            Choice::new(pgn::Pgn::default(), all)
        } else if self.is_in_game {
            match sgf::is_sgf(line) {
                Some(true) => Choice::new(sgf::Sgf::default(), 0),
                None if self.titles < MOST_PREAMBLE_LINES => return Ok(None),
                _ => Choice::new(ggf::Ggf::default(), 0),
            }
        } else if logistello::is_game(line) {
            Choice::new(logistello::Logistello, all)
        } else if is_bare_number(line) && self.titles == 0 {
            Choice::new(uva::Uva::default(), all)
        } else if let Some((_, moves)) = shape::split_set_up(line) {
            if moves.is_none() {
                return Err(FileFault::Positions);
            }
            Choice::new(Transcripts::default(), 0)
        } else if let Some((table, skipped)) = Table::of_row(raw, &self.preamble) {
            Choice::new(table, skipped)
        } else if !line.starts_with([';', '{']) && shape::has_moves(line) {
            self.preamble.pop_if(|last| Table::is_moves_heading(last));
            Choice::new(Transcripts::default(), 0)
        } else {
            return Ok(None);
        };
        Ok(Some(choice))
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

    fn begin(&mut self, Choice { mut reader, skipped }: Choice, found: &mut Vec<Found>) {
        for raw in self.preamble.drain(..).skip(skipped) {
            feed(&mut *reader, &raw, found);
        }
        self.reader = Some(reader);
    }

    pub fn finish(&mut self, found: &mut Vec<Found>) -> Result<(), FileFault> {
        if self.reader.is_none() && self.preamble.iter().any(|line| line.contains("(;")) {
            self.begin(Choice::new(ggf::Ggf::default(), 0), found);
        }
        match &mut self.reader {
            Some(reader) => reader.finish(found),
            None if self.titles == 0 => return Err(FileFault::Empty),
            None => return Err(FileFault::NotRecords),
        }
        Ok(())
    }
}
