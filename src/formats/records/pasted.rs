//! One game that was pasted into a line of text, where its line breaks have become blanks.

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use super::{Fault, FileFault, Found, RecordReader, transcript};
use crate::domain::game::Event;

/// The events of a transcript, or of the first game of a record in any text format.
pub fn pasted(text: &str) -> Result<Vec<Event>, Fault> {
    let as_transcript = transcript(&plain(text)).replay(0);
    let is_record = text.starts_with(['(', '[', '{']);
    let read = match as_transcript {
        Ok(read) => read,
        Err(_) if is_record => first_game(text)?.replay(0)?,
        // It may have a label in front. If it is wrong that way too, the plainer fault is told.
        Err(fault) => first_game(text).and_then(|found| found.replay(0)).or(Err(fault))?,
    };
    Ok(read.events)
}

/// Without what copying from a message adds: wide letters, unseen marks, and quotes or a full stop.
fn plain(text: &str) -> String {
    let seen: String = text.nfkc().filter(|mark| mark.width() != Some(0)).collect();
    seen.trim_matches(['"', '\'', '`', '“', '”', '‘', '’', '.']).to_owned()
}

fn first_game(text: &str) -> Result<Found, Fault> {
    // Each tag of PGN had a line of its own.
    let lines = if text.starts_with('[') { text.replace("\"]", "\"]\n") } else { text.to_owned() };
    let mut reader = RecordReader::default();
    let mut found = Vec::new();
    let read =
        reader.push(lines.as_bytes(), &mut found).and_then(|()| reader.push(&[], &mut found));
    match found.into_iter().next() {
        Some(first) => Ok(first),
        None => Err(Fault::new(read.err().unwrap_or(FileFault::Empty))),
    }
}
