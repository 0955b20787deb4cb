//! A game as a reader found it, and how that becomes a log of events.

use std::fmt::Display;
use std::sync::Arc;

use super::fingerprint::fingerprint;
use super::record::{GameRecord, Note, Ply};
use super::{Fault, Likeness};
use crate::domain::game::{
    self, Command, Date, Decision, Event, EventKind, Game, GameId, Millis, Name, Origin, Player,
    Setup, Status,
};
use crate::rules::Seat;

/// A game as a reader found it, before its moves are tried.
pub struct Found(pub(super) Result<Content, Fault>);

pub(super) enum Content {
    Moves(GameRecord),
    /// A whole history, from `created` on.
    Events(Vec<Event>),
}

/// A game that is ready for the log. It is finished, and nobody has a key to it.
pub struct Imported {
    pub events: Vec<Event>,
    /// The marks that its provenance holds.
    pub marks: Vec<u64>,
    pub likeness: Likeness,
    pub notes: Vec<Note>,
}

impl GameRecord {
    pub fn found(mut self) -> Found {
        match self.fault.take() {
            Some(fault) => Found(Err(fault)),
            None => Found(Ok(Content::Moves(self))),
        }
    }
}

impl Found {
    pub(super) fn refused(cause: impl Display) -> Found {
        Found(Err(Fault::new(cause)))
    }

    /// Adds a remark to its fault, if it has one.
    pub(super) fn with_remark(self, remark: impl Display) -> Found {
        let fault = match &self.0 {
            Err(fault) => Some(fault.clone()),
            Ok(Content::Moves(record)) => play(record.clone(), 0).err(),
            Ok(Content::Events(_)) => None,
        };
        let Some(fault) = fault else { return self };
        Found(Err(Fault { cause: format!("{} ({remark})", fault.cause), ..fault }))
    }

    /// Refuses it unless it is plainly whole, because what came after it could not be read.
    pub(super) fn cut_off(self) -> Found {
        let is_whole = match &self.0 {
            Err(_) => true,
            Ok(Content::Moves(record)) => record.trial().is_over,
            Ok(Content::Events(events)) => {
                events.last().is_some_and(|last| matches!(last.kind, EventKind::Finished(..)))
            }
        };
        let cause = "it may go on in the part of the file that cannot be read";
        if is_whole { self } else { Found::refused(cause) }
    }

    /// Replays the game. One with no date is dated `now`.
    pub fn replay(self, now: Millis) -> Result<Imported, Fault> {
        let mut notes = Vec::new();
        let mut game = match self.0? {
            Content::Moves(mut record) => {
                notes = std::mem::take(&mut record.notes);
                play(record, now)?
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
        let mark = fingerprint(&game);
        let likeness = Likeness::of(&game);
        let mut events = game.into_log();
        let mut marks = Vec::new();
        if let Some(EventKind::Created(setup)) = events.first_mut().map(|event| &mut event.kind)
            && let Origin::Imported(provenance) = &mut Arc::make_mut(setup).origin
        {
            provenance.marks.push(mark);
            marks.clone_from(&provenance.marks);
        }
        Ok(Imported { events, marks, likeness, notes })
    }
}

/// Plays the record's moves through the same `decide` and `evolve` as a live game's.
fn play(record: GameRecord, now: Millis) -> Result<Game, Fault> {
    let mut at = record.provenance.date.map_or(now, Date::start);
    let [creator, joiner] = record
        .names
        .map(|name| Player { name: name.unwrap_or_else(|| Name::imported("?")), key: None });
    let origin = Origin::Imported(Box::new(record.provenance));
    let setup = Setup::plain(record.start, creator, Some(Seat::First), origin);
    let mut game = game::replay(GameId(0), game::create(setup, &[], at)).map_err(Fault::new)?;
    run(&mut game, &Command::Join(joiner), at).map_err(Fault::new)?;
    for ply in record.plies {
        let number = game.line().moves().len() + 1;
        at = at.saturating_add(ply.think_time).min(game::LATEST);
        take(&mut game, ply, at).map_err(|cause| Fault { at_move: Some(number), cause })?;
    }
    Ok(game)
}

fn run(game: &mut Game, command: &Command, at: Millis) -> Result<(), String> {
    match game::decide(game, command, &game::Context::at(at)) {
        Ok(Decision::Log(events)) => {
            for event in events {
                game::evolve(game, event).map_err(|broken| broken.why.to_owned())?;
            }
            Ok(())
        }
        Err(game::Refusal::Illegal(played, why)) => Err(format!("{played} is illegal: {why}")),
        _ => Err("the game is over before it".to_owned()),
    }
}

fn take(game: &mut Game, ply: Ply, at: Millis) -> Result<(), String> {
    let turn = game.turn();
    let kind = game.kind();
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

/// Whether the moves give another result than the record states.
fn is_at_odds(game: &Game) -> bool {
    let stated = game.setup().origin.provenance().and_then(|provenance| provenance.result);
    let (Some(stated), Some(outcome)) = (stated, game.view().outcome) else { return false };
    let is_other = |score| ![outcome.score(), outcome.discs].contains(&Some(score));
    stated.manner.is_none()
        && (stated.winner != outcome.winner || stated.score.is_some_and(is_other))
}
