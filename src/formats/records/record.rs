//! What every reader makes of a game, and how that becomes a log of events.

use std::mem::discriminant;

use sha2::{Digest, Sha256};

use super::fault::Unreadable;
use super::{Fault, Likeness};
use crate::domain::game::{
    self, Command, Date, Decision, Event, EventKind, Game, GameId, Millis, Name, Origin, Player,
    Provenance, Setup, Start, Status, Verdict,
};
use crate::formats::Quoted;
use crate::formats::written_date::{DateColumn, WrittenDate};
use crate::rules::{Move, Seat};

/// A game as a reader found it, before its moves are tried.
pub struct Found(pub(super) Result<Content, Fault>);

pub(super) enum Content {
    Moves(GameRecord),
    /// A whole history, from `created` on.
    Events(Vec<Event>),
}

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
    plies: Vec<Ply>,
    /// The first thing that could not be read. Nothing after it counts.
    fault: Option<Fault>,
    notes: Vec<Note>,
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
    Some(text.trim()).filter(|text| !text.chars().all(|mark| mark == '?')).map(Name::imported)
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
        let (mut line, mut squares, mut is_legal) = (self.start.line(), 0, true);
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
        let (legal, is_over) = (line.moves().len(), line.ending().is_some());
        Trial { legal, is_sound: is_legal && !self.is_refused(), is_over, squares }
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

    /// Only the first of each kind is kept.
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
        match self.fault {
            None if self.plies.len() < MOST_PLIES => {
                // Room for a whole game saves growing four times.
                self.plies.reserve(if self.plies.is_empty() { 60 } else { 0 });
                self.plies.push(ply)
            }
            _ => self.refuse_move("the game has more moves than a board has room for"),
        }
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

    pub fn found(mut self) -> Found {
        Found(self.fault.take().map_or(Ok(Content::Moves(self)), Err))
    }

    fn play(self, now: Millis) -> Result<Game, Fault> {
        let mut at = self.provenance.date.map_or(now, Date::start);
        let [creator, joiner] = self
            .names
            .map(|name| Player { name: name.unwrap_or_else(|| Name::imported("?")), key: None });
        let origin = Origin::Imported(Box::new(self.provenance));
        let setup = Setup::plain(self.start, creator, Some(Seat::First), origin);
        let mut game = game::replay(GameId(0), game::create(setup, &[], at)).map_err(Fault::new)?;
        run(&mut game, &Command::Join(joiner), at).map_err(Fault::new)?;
        for ply in self.plies {
            let number = game.line().moves().len() + 1;
            at = at.saturating_add(ply.think_time).min(game::LATEST);
            take(&mut game, ply, at).map_err(|cause| Fault { at_move: Some(number), cause })?;
        }
        Ok(game)
    }
}

fn run(game: &mut Game, command: &Command, at: Millis) -> Result<(), String> {
    match game::decide(game, command, &game::Context::at(at)) {
        Ok(Decision::Log(events)) => events
            .into_iter()
            .try_for_each(|event| game::evolve(game, event))
            .map_err(|it| it.why.to_owned()),
        Err(game::Refusal::Illegal(played, why)) => Err(format!("{played} is illegal: {why}")),
        _ => Err("the game is over before it".to_owned()),
    }
}

fn take(game: &mut Game, ply: Ply, at: Millis) -> Result<(), String> {
    let (turn, kind) = (game.turn(), game.kind());
    match (ply.played, ply.seat) {
        (None, _) if game.line().must_pass() || game.status() == Status::Finished => Ok(()),
        (None, _) => Err(format!("{} passes, but has a move", turn.title(kind))),
        (Some(played), Some(seat)) if seat != turn && game.status() == Status::Playing => Err(
            format!("{} plays {played}, but it is {}'s turn", seat.title(kind), turn.title(kind)),
        ),
        (Some(played), _) => {
            let act = Command::Act {
                by: game::Sides::One(turn),
                action: game::Action::Move(played),
                seen: None,
            };
            run(game, &act, at)
        }
    }
}

/// A game that is ready for the log. It is finished, and nobody has a key to it.
pub struct Imported {
    pub events: Vec<Event>,
    /// As in its provenance.
    pub marks: Vec<u64>,
    pub likeness: Likeness,
    pub notes: Vec<Note>,
}

impl Found {
    /// Adds a remark to its fault, if it has one.
    pub(super) fn with_remark(self, remark: impl std::fmt::Display) -> Found {
        let fault = match &self.0 {
            Err(fault) => Some(fault.clone()),
            Ok(Content::Moves(record)) => record.clone().play(0).err(),
            Ok(Content::Events(_)) => None,
        };
        let add = |fault: Fault| Fault { cause: format!("{} ({remark})", fault.cause), ..fault };
        fault.map_or(self, |fault| Found(Err(add(fault))))
    }

    /// Refuses it unless it is plainly whole, because what came after it could not be read.
    pub(super) fn cut_off(self) -> Found {
        let is_whole = match &self.0 {
            Err(_) => true,
            Ok(Content::Moves(record)) => record.trial().is_over,
            Ok(Content::Events(events)) => {
                events.last().is_some_and(|last| matches!(last.kind, EventKind::Finished(_)))
            }
        };
        let cause = "it may go on in the part of the file that cannot be read";
        if is_whole { self } else { Found(Err(Fault::new(cause))) }
    }

    /// Replays the game. One with no date is dated `now`.
    pub fn replay(self, now: Millis) -> Result<Imported, Fault> {
        let mut notes = Vec::new();
        let mut game = match self.0? {
            Content::Moves(mut record) => {
                notes = std::mem::take(&mut record.notes);
                record.play(now)?
            }
            Content::Events(events) => game::replay(GameId(0), events).map_err(|broken| {
                Fault::new(format_args!("event {}: {}", broken.seq, broken.why))
            })?,
        };
        if game.status() != Status::Finished {
            run(&mut game, &Command::Close, 0).map_err(Fault::new)?;
        }
        if is_at_odds(&game) {
            notes.push(Note::AtOdds);
        }
        let (mark, likeness) = (fingerprint(&game), Likeness::of(&game));
        let mut events = game.into_log();
        let mut marks = Vec::new();
        if let Some(EventKind::Created(setup)) = events.first_mut().map(|event| &mut event.kind)
            && let Origin::Imported(provenance) = &mut std::sync::Arc::make_mut(setup).origin
        {
            provenance.marks.push(mark);
            marks.clone_from(&provenance.marks);
        }
        Ok(Imported { events, marks, likeness, notes })
    }
}

fn is_at_odds(game: &Game) -> bool {
    let stated =
        game.setup().origin.provenance().and_then(|it| it.result).filter(|it| it.manner.is_none());
    stated.zip(game.view().outcome).is_some_and(|(stated, outcome)| {
        let is_other = |score| ![outcome.score(), outcome.discs].contains(&Some(score));
        stated.winner != outcome.winner || stated.score.is_some_and(is_other)
    })
}

pub(super) fn mark(bytes: &[u8]) -> u64 {
    let digest = Sha256::digest(bytes);
    u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}

/// The same for one game in any format and letter case. Stores keep it, so it must never change.
fn fingerprint(game: &Game) -> u64 {
    let (view, provenance) =
        (game.view(), game.setup().origin.provenance().cloned().unwrap_or_default());
    let date = provenance.date.map(|date| date.to_string()).unwrap_or_default();
    let event = provenance.event.as_ref().map_or("", Name::as_str);
    // Conversions of WTHOR add the year to the tournament's name.
    let event = event.strip_suffix(&format!(" - {date:.4}")).unwrap_or(event);
    let [black, white] = Seat::BOTH.map(|seat| view.name(seat).map_or("?", Name::as_str));
    let mut bytes = format!("{black}\n{white}\n{event}\n{date}\n").to_lowercase().into_bytes();
    game::codec::put_play(&mut bytes, game.setup().start, game.line().moves());
    // A game that was played out is known by its moves, whatever a correction made of its result.
    let outcome = if game.line().ending().is_some() { game.played_outcome() } else { view.outcome };
    if let Some(Verdict { winner, score, .. }) = outcome.and_then(|outcome| outcome.verdict()) {
        bytes.push(winner.map_or(0, |seat| seat.index() as u8 + 1));
        // GGF holds only the margin.
        bytes.extend(score.map(|[black, white]| black.wrapping_sub(white)));
    }
    mark(&bytes)
}
