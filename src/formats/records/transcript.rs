//! Transcripts: one game a line, as squares run together, perhaps after a label.

use super::movetext::{read_word, split_ply};
use super::reader::LineReader;
use super::record::{Fault, Found, Record, known};
use crate::game::{self, GameId};
use crate::rules::Line;

#[derive(Default)]
pub(super) struct Transcripts {
    /// Held back, since a numbered game may go on in the next line.
    last: Option<Record>,
}

/// Whether the word begins with a square, perhaps after a move's number.
fn has_square(word: &str) -> bool {
    let rest = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.');
    split_ply(rest).is_some_and(|(played, _)| played.is_some())
}

/// The label is all before a colon, or else before the first square and its number.
fn split_label(line: &str) -> (&str, &str) {
    if let Some((label, moves)) = line.rsplit_once([':', '=']) {
        return (label, moves);
    }
    let mut rest = line;
    while let Some(word) = rest.split_whitespace().next().filter(|word| !has_square(word)) {
        rest = rest.trim_start().strip_prefix(word).unwrap_or_default();
    }
    let label = line[..line.len() - rest.len()].trim_end();
    (
        label.strip_suffix("1.").filter(|it| it.is_empty() || it.ends_with(' ')).unwrap_or(label),
        rest,
    )
}

pub(super) fn has_moves(line: &str) -> bool {
    split_label(line).1.split_whitespace().any(has_square)
}

/// Whether the line begins with the number of a later move, and has its moves one by one. A
/// numbered list of whole games has them run together.
fn continues(line: &str) -> bool {
    let number = line.split_once('.').and_then(|(number, _)| number.trim().parse::<u8>().ok());
    let is_run = |word: &str| split_ply(word).is_some_and(|(_, rest)| split_ply(rest).is_some());
    number.is_some_and(|number| number > 1) && !line.split([' ', '\t', '.']).any(is_run)
}

impl LineReader for Transcripts {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        let (record, moves) = match &mut self.last {
            Some(record) if continues(line) => (record, line),
            last => {
                found.extend(last.take().map(Record::found));
                let (label, moves) = split_label(line);
                let record = last.insert(Record::default());
                record.provenance.event = known(label);
                (record, moves)
            }
        };
        moves.split_whitespace().for_each(|word| _ = read_word(word, record));
        if !record.has_moves() {
            record.spoil(format_args!("{} has no moves", crate::formats::Quoted(line)));
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        found.extend(self.last.take().map(Record::found));
    }
}

/// The game that some squares give from the standard start.
pub fn transcript(squares: &str) -> Found {
    let mut record = Record::default();
    squares.split_whitespace().for_each(|word| _ = read_word(word, &mut record));
    record.found()
}

/// The same, as a line of play.
pub fn line_of(squares: &str) -> Result<Line, Fault> {
    let game =
        game::replay(GameId(0), transcript(squares).replay(0)?.events).map_err(Fault::new)?;
    Ok(game.line().clone())
}
