//! A game in memory, and the questions that it answers. Only `evolve` changes it.

use std::sync::Arc;

use super::clock::Clocks;
use super::event::MissedBy;
use super::key::KeyHash;
use super::{
    Action, Command, Event, EventKind, GameId, Key, Millis, Name, Offer, Outcome, Player, Reason,
    Refusal, Seq, Setup, Sides, Terms, Verdict,
};
use crate::engine::Level;
use crate::rules::{Kind, Line, Seat};

/// The fold of a game's events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(super) id: GameId,
    pub(super) log: Vec<Event>,
    pub(super) setup: Arc<Setup>,
    pub(super) joiner: Option<Arc<Player>>,
    pub(super) line: Line,
    /// The blocked side's pass is in the log.
    pub(super) has_passed: bool,
    pub(super) offer: Option<Offer>,
    pub(super) outcome: Option<Outcome>,
    pub(super) missed_by: MissedBy,
    pub(super) chat_bytes: u64,
    pub(super) clocks: Option<Box<Clocks>>,
    /// How far its events' times are ahead of the server's. All other times are the server's.
    pub(super) ahead: Millis,
    /// The undos and undo offers that a bare `undo` would have made, in order. A retry of that
    /// command names no target, so this is how it is recognised.
    pub(super) bare_undos: Vec<Seq>,
}

/// Where a game is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Waiting,
    Playing,
    Finished,
}

impl Status {
    pub const ALL: [Status; 3] = [Status::Waiting, Status::Playing, Status::Finished];

    pub fn name(self) -> &'static str {
        match self {
            Status::Waiting => "waiting",
            Status::Playing => "playing",
            Status::Finished => "finished",
        }
    }

    pub(super) fn of(has_started: bool, outcome: Option<Outcome>) -> Status {
        match (has_started, outcome) {
            (_, Some(_)) => Status::Finished,
            (true, None) => Status::Playing,
            (false, None) => Status::Waiting,
        }
    }
}

impl Game {
    pub fn id(&self) -> GameId {
        self.id
    }

    pub fn kind(&self) -> Kind {
        self.setup.start.kind()
    }

    pub fn log(&self) -> &[Event] {
        &self.log
    }

    /// The events of a copy that is about to be shown. Only their words may be changed.
    pub fn log_to_filter(&mut self) -> &mut [Event] {
        &mut self.log
    }

    pub fn into_log(self) -> Vec<Event> {
        self.log
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The moves that stand.
    pub fn line(&self) -> &Line {
        &self.line
    }

    /// The first `moves` of the moves that stand, or all of them.
    pub fn line_after(&self, moves: Option<u64>) -> Result<Line, Refusal> {
        let mut line = self.line.clone();
        let standing = line.moves().len();
        match moves {
            Some(moves) if moves > standing as u64 => {
                return Err(Refusal::MovesBeyondLine { moves: standing });
            }
            Some(moves) => line.keep_first(moves as usize),
            None => {}
        }
        Ok(line)
    }

    /// The number of the last event.
    pub fn seq(&self) -> Seq {
        self.log.len() as Seq
    }

    /// The events after `seq`.
    pub fn since(&self, seq: Seq) -> &[Event] {
        usize::try_from(seq).ok().and_then(|seq| self.log.get(seq..)).unwrap_or_default()
    }

    pub fn is_solo(&self) -> bool {
        self.setup.seat.is_none()
    }

    pub fn is_retracted(&self) -> bool {
        matches!(self.log.last(), Some(Event { kind: EventKind::Retracted { .. }, .. }))
    }

    pub fn status(&self) -> Status {
        Status::of(self.is_solo() || self.joiner.is_some(), self.outcome)
    }

    /// The sides that `key` gives command of, if a player sat down with it.
    pub fn sides_of_own_key(&self, key: &Key) -> Option<Sides> {
        let hash = Some(key.hash(self.id));
        let has_key = |&seat: &Seat| self.player(seat).is_some_and(|player| player.key == hash);
        Seat::BOTH.into_iter().find(has_key).map(|seat| self.sides_at(seat))
    }

    /// The seat for which the other player has made `key`, unless its own player has come back since.
    pub fn seat_of_further_key(&self, key: &Key) -> Option<Seat> {
        let hash = key.hash(self.id);
        Seat::BOTH.into_iter().find(|&seat| self.further_keys(seat).any(|it| it == Some(&hash)))
    }

    /// The sides that a key of either kind gives command of.
    pub fn sides_of(&self, key: &Key) -> Option<Sides> {
        self.sides_of_own_key(key).or_else(|| self.seat_of_further_key(key).map(Sides::One))
    }

    /// The hashes of the further keys that work for that seat. An import has lost them.
    fn further_keys(&self, seat: Seat) -> impl Iterator<Item = Option<&KeyHash>> {
        let kinds = self.log.iter().rev().map(|event| &event.kind);
        let since_return = kinds.take_while(move |kind| **kind != EventKind::Reclaimed { seat });
        since_return.filter_map(move |kind| match kind {
            EventKind::Readmitted { seat: maker, key } if *maker != seat => Some(key.as_deref()),
            _ => None,
        })
    }

    pub fn has_further_key(&self, seat: Seat) -> bool {
        self.further_keys(seat).next().is_some()
    }

    fn sides_at(&self, seat: Seat) -> Sides {
        if self.is_solo() { Sides::Both } else { Sides::One(seat) }
    }

    /// The sides that this person holds, with no need of a key.
    pub fn sides_of_person(&self, name: &Name) -> Option<Sides> {
        let is_held = |&seat: &Seat| self.player(seat).is_some_and(|it| name.owns(&it.name));
        Seat::BOTH.into_iter().find(is_held).map(|seat| self.sides_at(seat))
    }

    pub fn player(&self, seat: Seat) -> Option<&Player> {
        match self.setup.seat {
            Some(creator) if creator != seat => self.joiner.as_deref(),
            _ => Some(&self.setup.creator),
        }
    }

    /// The size of the game's chat, which is the one thing that makes events large.
    pub fn chat_bytes(&self) -> u64 {
        self.chat_bytes
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The result that the game ended with, before any correction. Ratings follow this one.
    pub fn played_outcome(&self) -> Option<Outcome> {
        self.outcome?;
        self.log.iter().rev().find_map(|event| match event.kind {
            EventKind::Finished(outcome, _) => Some(outcome),
            _ => None,
        })
    }

    /// The side that makes the next move, even where the other has yet to pass.
    pub fn mover(&self) -> Seat {
        if self.line.must_pass() { self.line.turn().other() } else { self.line.turn() }
    }

    /// When the mover's flag falls, if a clock is running.
    pub fn deadline(&self) -> Option<Millis> {
        let clocks = self.clocks.as_ref().filter(|_| self.status() == Status::Playing)?;
        clocks.awaited.is_none().then(|| clocks.deadline(self.mover()))
    }

    /// The seat for whose player the clocks wait. That is the host's, unless the host has come back
    /// and found the other gone.
    pub fn awaited(&self) -> Option<Seat> {
        self.clocks.as_ref()?.awaited.filter(|_| self.status() == Status::Playing)
    }

    /// When the wait for an absent player ends the game: after `patience`, or in a slow game after
    /// the time for a move.
    pub fn awaited_until(&self, patience: Millis) -> Option<Millis> {
        self.awaited()?;
        let wait = match self.setup.conditions.clock {
            Some(clock) if clock.per_move => clock.initial_ms.into(),
            _ => patience,
        };
        Some(self.clocks.as_ref()?.turn_began() + wait)
    }

    /// The seat of a host who may not know that the game has started: one who has not moved, in a game
    /// that somebody else joined when it suited them.
    pub(super) fn unproven_host(&self) -> Option<Seat> {
        let conditions = &self.setup.conditions;
        let is_appointed = conditions.tournament().is_some() || conditions.bot_level().is_some();
        self.setup.seat.filter(|&host| !is_appointed && !self.has_moved(host))
    }

    /// Whether that seat has made a move since the game started, even one that was taken back.
    pub fn has_moved(&self, seat: Seat) -> bool {
        let mut own =
            self.log.iter().skip_while(|it| !matches!(it.kind, EventKind::Started { .. }));
        own.any(|event| matches!(event.kind, EventKind::Moved { seat: mover, .. } if mover == seat))
    }

    /// A game in play cannot be, since a review would help its players.
    pub fn can_be_reviewed(&self) -> bool {
        self.outcome.is_some() || self.id == GameId::UNLOGGED
    }

    /// How many of the moves that stand came with the game, from its opening or its parent.
    pub fn given_moves(&self) -> usize {
        let mut given = usize::from(self.setup.copied_moves());
        let mut moves = 0;
        for event in &self.log {
            match event.kind {
                EventKind::Moved { .. } => moves += 1,
                // An import has no parent or opening, but has such moves before its start.
                EventKind::Started { .. } => given = moves,
                EventKind::Undone { to } => given = given.min(to.into()),
                _ => {}
            }
        }
        given
    }

    pub fn is_too_short_to_rate(&self) -> bool {
        self.setup.conditions.is_rated
            && self.outcome().is_some()
            && !Seat::BOTH.into_iter().all(|seat| self.has_moved(seat))
    }

    /// The bot's seat and level, while it is playing here.
    pub fn bot(&self) -> Option<(Seat, Level)> {
        let level = self.setup.conditions.bot_level().filter(|_| self.outcome.is_none())?;
        Some((self.setup.seat?.other(), level))
    }

    /// What the bot says to the open offer. It grants every undo, and plays every game out.
    pub fn bot_answer(&self) -> Option<Command> {
        let offer = self.offer?;
        let (seat, _) = self.bot()?;
        let action = if offer.terms == Terms::Draw { Action::Decline } else { Action::Accept };
        Some(Command::Act { by: Sides::One(seat), action, seen: None })
    }

    /// The seat that `join` would take.
    pub fn free_seat(&self) -> Option<Seat> {
        self.setup.seat.filter(|_| self.status() == Status::Waiting).map(Seat::other)
    }

    pub fn last_at(&self) -> Millis {
        self.log.last().map_or(0, |event| self.time_of(event))
    }

    /// When one of its events happened, by the server's time.
    pub(super) fn time_of(&self, event: &Event) -> Millis {
        event.at.saturating_sub(self.ahead)
    }

    pub fn turn(&self) -> Seat {
        if self.has_passed { self.line.turn().other() } else { self.line.turn() }
    }

    /// How many moves a bare `undo` keeps.
    pub(super) fn bare_undo_target(&self, by: Sides) -> Option<u8> {
        let last_own = self.line.moves().iter().rposition(|&(seat, _)| by.include(seat));
        match last_own {
            Some(index) => Some(index as u8),
            None if self.was_stopped_early() => Some(0),
            None => None,
        }
    }

    /// A solo game that was resigned or drawn can be reopened without taking a move back.
    pub(super) fn was_stopped_early(&self) -> bool {
        self.outcome.is_some() && self.line.ending().is_none()
    }

    /// Whether the moves that it begins with are still to come.
    pub(super) fn is_copying(&self) -> bool {
        self.line.moves().len() < self.setup.copied_moves().into()
            && self.log[1..].iter().all(|event| {
                matches!(event.kind, EventKind::Moved { .. } | EventKind::Passed { .. })
            })
    }

    /// How an imported game ends where its record stops early.
    pub(super) fn closing_outcome(&self) -> Option<Outcome> {
        let provenance = self.setup.origin.provenance().filter(|_| self.outcome.is_none())?;
        Some(match provenance.result {
            Some(Verdict { winner, score, .. }) => {
                Outcome::early(&self.line, Reason::Recorded { score }, winner)
            }
            None => Outcome::early(&self.line, Reason::Unfinished, None),
        })
    }

    /// The event that the rules call for next, with no command from anyone.
    pub(super) fn owed(&self) -> Option<EventKind> {
        if self.status() != Status::Playing {
            None
        } else if self.line.ending().is_some() {
            Outcome::of(&self.line).map(EventKind::finished)
        } else if !self.is_solo() && !self.has_passed && self.line.must_pass() {
            Some(EventKind::Passed { seat: self.line.turn() })
        } else {
            None
        }
    }
}
