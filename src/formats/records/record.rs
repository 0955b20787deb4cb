//! What every reader makes of a game: its players, details and moves, before they are tried.

use std::mem::discriminant;

use super::Fault;
use super::fault::Unreadable;
use crate::domain::game::{Millis, Name, Provenance, Start, Verdict};
use crate::formats::Quoted;
use crate::formats::written_date::{DateColumn, WrittenDate};
use crate::rules::{Move, Seat};

/// More than any game has, even with every pass written out.
const MOST_PLIES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ply {
    /// None for a pass.
    pub played: Option<Move>,
    /// Only some formats say who moved, and how long it took.
    pub seat: Option<Seat>,
    pub think_time: Millis,
}

impl Ply {
    pub fn of(played: Option<Move>) -> Ply {
        Ply { played, seat: None, think_time: 0 }
    }
}

#[derive(Clone, Default)]
pub(super) struct GameRecord {
    pub start: Start,
    pub names: [Option<Name>; 2],
    pub provenance: Provenance,
    pub plies: Vec<Ply>,
    /// The first thing that could not be read. Nothing after it counts.
    pub fault: Option<Fault>,
    pub notes: Vec<Note>,
}

/// Something to tell of a game that is imported all the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Note {
    #[error(
        "the date {} is unclear, so it and any like it are kept only as far as they are certain. \
         Write dates as 2021-03-25",
        Quoted(.0)
    )]
    UnclearDate(String),
    #[error("its result {} cannot be read, and is left out. Write it as 33-31 or 1-0", Quoted(.0))]
    UnreadResult(String),
    #[error("its moves give another result than it states")]
    AtOdds,
}

/// How far a record of Othello gets by the rules alone, which is quick to find out.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    /// The moves before the first that is illegal.
    pub legal: usize,
    /// All of it is readable and legal.
    pub is_sound: bool,
    /// The legal moves end the game.
    pub is_over: bool,
    /// Every square that it names, as bits.
    pub squares: u64,
}

/// None for what records write where they do not know.
pub(super) fn known(text: &str) -> Option<Name> {
    let text = text.trim();
    if text.chars().all(|mark| mark == '?') { None } else { Some(Name::imported(text)) }
}

impl GameRecord {
    pub fn has_moves(&self) -> bool {
        !self.plies.is_empty()
    }

    pub fn plies(&self) -> usize {
        self.plies.len()
    }

    pub fn is_refused(&self) -> bool {
        self.fault.is_some()
    }

    pub fn trial(&self) -> Trial {
        let mut line = self.start.line();
        let mut squares = 0;
        let mut is_legal = true;
        for ply in &self.plies {
            if let Some(Move::Othello(square)) = ply.played {
                squares |= square.bit();
            }
            is_legal = is_legal
                && match ply.played {
                    Some(played) => line.play(played).is_ok(),
                    None => line.must_pass() || line.ending().is_some(),
                };
        }
        Trial {
            legal: line.moves().len(),
            is_sound: is_legal && !self.is_refused(),
            is_over: line.ending().is_some(),
            squares,
        }
    }

    pub fn add_date(&mut self, text: &str) {
        self.add_date_of(text, &DateColumn::default());
    }

    /// Of two dates the fuller is kept. One that says more than could be read is noted.
    pub fn add_date_of(&mut self, text: &str, column: &DateColumn) {
        let written = WrittenDate::parse(text);
        let dates = [written.meaning(column), self.provenance.date].into_iter().flatten();
        self.provenance.date = dates.max_by_key(|date| date.to_string().len());
        if written.says_more_than(self.provenance.date) {
            self.note(Note::UnclearDate(text.to_owned()));
        }
    }

    /// `read` is what was made of `text`. A score is not replaced by a bare win.
    pub fn add_result(&mut self, text: &str, read: Result<Option<Verdict>, Unreadable>) {
        match read {
            Ok(result) => {
                let results = [self.provenance.result, result].into_iter().flatten();
                self.provenance.result = results.max_by_key(|it| it.score.is_some());
            }
            Err(Unreadable) => self.note(Note::UnreadResult(text.to_owned())),
        }
    }

    /// A margin that includes a komi is no count of discs.
    pub fn keep_only_the_winner(&mut self) {
        if let Some(result) = &mut self.provenance.result {
            result.score = None;
        }
    }

    /// Only the first note of each kind is kept.
    fn note(&mut self, note: Note) {
        if self.notes.iter().all(|kept| discriminant(kept) != discriminant(&note)) {
            self.notes.push(note);
        }
    }

    /// The round is kept in the event's name, where it tells two games of the same players apart.
    pub fn add_round(&mut self, round: Option<Name>) {
        if let Some(round) = round.filter(|round| round.as_str() != "-") {
            let event =
                self.provenance.event.take().map(|it| format!("{it}, ")).unwrap_or_default();
            self.provenance.event = known(&format!("{event}round {round}"));
        }
    }

    pub fn push(&mut self, ply: Ply) {
        if self.is_refused() || self.plies.len() >= MOST_PLIES {
            self.refuse_move("the game has more moves than a board has room for");
            return;
        }
        if self.plies.is_empty() {
            // Room for a whole game saves growing four times.
            self.plies.reserve(60);
        }
        self.plies.push(ply);
    }

    pub fn refuse(&mut self, cause: impl std::fmt::Display) {
        self.fault.get_or_insert_with(|| Fault::new(cause));
    }

    /// The fault is in the move that would come next.
    pub fn refuse_move(&mut self, cause: impl std::fmt::Display) {
        let moves = self.plies.iter().filter(|ply| ply.played.is_some()).count();
        self.fault.get_or_insert_with(|| Fault { at_move: Some(moves + 1), ..Fault::new(cause) });
    }

    /// `text` stands where the next move should.
    pub fn refuse_square(&mut self, text: &str) {
        self.refuse_move(format_args!("{} is not a square", Quoted(text)));
    }
}
