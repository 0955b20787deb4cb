//! Transcripts: one game a line, as squares run together, perhaps with a label or a position.
//! Mail and web pages wrap long lines, so the rules tell whether a line goes on from the one before.

mod draft;
pub(super) mod shape;

use super::Fault;
use super::found::Found;
use super::line_reader::LineReader;
use super::movetext::read_words;
use super::record::GameRecord;
use super::sensei::{Field, Fields};
use crate::domain::game::{self, GameId};
use crate::formats::Quoted;
use crate::rules::Line;
use draft::Draft;
use shape::{is_like_square, is_readable, is_unlabelled};

const MOST_HELD_LINES: usize = 1_000;

#[derive(Default)]
pub(super) struct Transcripts {
    /// The latest game is held back, since it may go on in a later line.
    last: Option<Draft>,
    /// The refused lines since then, such as a blog's remarks between the moves.
    refused: Vec<Found>,
    /// The first refused line that names a square. It may hold moves, so a game that goes on past it
    /// is refused.
    remark: Option<String>,
    /// The fields of the game that is held, or of the next game.
    fields: Fields,
    /// Whether fields stand above their game. The file's first field shows it.
    are_fields_above: Option<bool>,
    /// A line of moves in a game's notes, which is the next game if fields follow it.
    moves_in_notes: Option<String>,
}

impl LineReader for Transcripts {
    fn line(&mut self, line: &str, found: &mut Vec<Found>) {
        // `Black: f5` is a move, and `Round: f5d6` a game with a label.
        let field = Field::of_line(line).filter(|&(field, value)| {
            field == Field::Notes || !(is_unlabelled(value) && is_readable(value))
        });
        let has_fields_below = self.are_fields_above == Some(false) && !self.fields.is_empty();
        if let Some((field, value)) = field {
            self.field(field, value, found);
        } else if has_fields_below && self.fields.has(Field::Notes) {
            if is_unlabelled(line) && is_readable(line) {
                self.refuse_moves_in_notes();
                self.moves_in_notes = Some(line.to_owned());
            }
        } else {
            if has_fields_below {
                self.end_game(found);
            }
            self.moves(line, found);
        }
    }

    fn finish(&mut self, found: &mut Vec<Found>) {
        self.refuse_moves_in_notes();
        self.end_game(found);
        if !self.fields.is_empty() {
            found.push(Found::refused("it has players or other details, but no moves"));
        }
    }
}

impl Transcripts {
    fn field(&mut self, field: Field, value: &str, found: &mut Vec<Found>) {
        if let Some(moves) = self.moves_in_notes.take() {
            self.end_game(found);
            self.moves(&moves, found);
        }
        if *self.are_fields_above.get_or_insert(self.last.is_none()) {
            self.end_game(found);
        } else if let (Field::Player(_), Some(last)) = (field, &mut self.last)
            && self.fields.has(field)
        {
            last.record.refuse("its players are named twice");
        }
        self.fields.add(field, value);
    }

    fn refuse_moves_in_notes(&mut self) {
        if let Some(moves) = self.moves_in_notes.take()
            && self.refused.len() < MOST_HELD_LINES
        {
            let cause = "may be a game or a part of the notes. Put a game in a file of its own";
            self.refused.push(Found::refused(format_args!("{} {cause}", Quoted(&moves))));
        }
    }

    fn moves(&mut self, line: &str, found: &mut Vec<Found>) {
        // Mail in quoted-printable marks its breaks so.
        let line = line.strip_suffix('=').unwrap_or(line);
        if line == "1." {
            self.end_game(found);
            return;
        }
        let mut own = Draft::of_line(line);
        if let Some(joined) = self.last.as_ref().and_then(|last| last.continued(line, &own)) {
            self.last = Some(match self.remark.take() {
                Some(remark) if joined.apart.is_empty() => joined.doubted(&remark),
                _ => joined,
            });
            return;
        }
        if !own.record.has_moves() {
            own.record.refuse(format_args!("{} has no moves", Quoted(line)));
        }
        let is_remark = !own.record.has_moves()
            || (!own.trial.is_sound && own.trial.legal < 2 && !is_unlabelled(line));
        if is_remark && self.last.is_some() && self.refused.len() < MOST_HELD_LINES {
            if line.split_whitespace().any(is_like_square) {
                self.remark.get_or_insert_with(|| line.to_owned());
            }
            self.refused.push(own.record.found());
            return;
        }
        self.end_game(found);
        if own.record.has_moves() {
            self.last = Some(own);
        } else {
            found.push(own.record.found());
        }
    }

    fn end_game(&mut self, found: &mut Vec<Found>) {
        if let Some(last) = self.last.take() {
            last.finish(&std::mem::take(&mut self.fields), found);
        }
        found.append(&mut self.refused);
        self.remark = None;
    }
}

/// The game that some squares give from the standard start.
pub fn transcript(squares: &str) -> Found {
    let mut record = GameRecord::default();
    read_words(squares, &mut record);
    record.found()
}

/// The line of play that some squares give from the standard start.
pub fn line_of(squares: &str) -> Result<Line, Fault> {
    let game =
        game::replay(GameId(0), transcript(squares).replay(0)?.events).map_err(Fault::new)?;
    Ok(game.line().clone())
}
