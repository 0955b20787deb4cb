//! A snapshot of a game: all that is needed to show it, without its history.

use std::sync::Arc;

use super::event::MissedBy;
use super::{
    Conditions, Game, GameId, Key, Millis, Name, Offer, Origin, Outcome, Player, Refusal, Seq,
    Setup, Start, Status, Variant,
};
use crate::rules::{Ending, Kind, Line, Move, Position, Seat, Square, Squares, spot};

/// A position of a game, and the game's standing at one event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub game: GameId,
    pub seq: Seq,
    pub position: Position,
    /// How many moves lead to the position.
    pub moves: usize,
    pub last: Option<(Seat, Move)>,
    /// The discs that the last move turned over.
    pub flips: Squares,
    /// None where nobody can move from this position: before the start, and at the end.
    pub turn: Option<Seat>,
    pub status: Status,
    pub offer: Option<Offer>,
    pub outcome: Option<Outcome>,
    /// The milliseconds that each side has left.
    pub clocks: Option<[u32; 2]>,
    /// The host's seat, while no clock runs because the host has yet to come back.
    pub awaited: Option<Seat>,
    /// The earlier pattern, if the last move repeated one.
    pub repeated: Option<Box<Position>>,
    /// The game was to be rated, but ended before both sides had moved.
    pub is_too_short_to_rate: bool,
    pub missed_by: MissedBy,
    setup: Arc<Setup>,
    joiner: Option<Arc<Player>>,
}

impl View {
    pub fn kind(&self) -> Kind {
        self.position.kind()
    }

    pub fn is_solo(&self) -> bool {
        self.setup.seat.is_none()
    }

    pub fn conditions(&self) -> &Conditions {
        &self.setup.conditions
    }

    pub fn variant(&self) -> Variant {
        self.setup.start.variant()
    }

    /// Who makes the next move, which in a solo game need not be whose turn it is.
    pub fn mover(&self) -> Option<Seat> {
        let is_blocked = matches!(self.position, Position::Othello(it) if it.must_pass());
        self.turn.map(|turn| if is_blocked { turn.other() } else { turn })
    }

    /// Whether that player is to move.
    pub fn awaits(&self, player: &Name) -> bool {
        self.turn.and_then(|turn| self.name(turn)).is_some_and(|name| player.owns(name))
    }

    /// Whether the game is rated and in play. Nobody may get help with such a game.
    pub fn is_rated_in_play(&self) -> bool {
        self.conditions().is_rated && self.status == Status::Playing
    }

    /// Whether that seat has moved. This is right only for a game from the usual start or an
    /// opening, whose first two moves cannot be passes.
    pub fn has_moved(&self, seat: Seat) -> bool {
        self.moves > usize::from(self.setup.copied_moves()) + seat.index()
    }

    /// The one move that could be made at that place.
    pub fn move_at(&self, row: u8, column: u8) -> Option<Move> {
        let cell = spot::Cell { row, column };
        match &self.position {
            Position::Othello(_) => Square::new(row, column).map(Move::Othello),
            Position::Spot(pattern) => {
                Some(Move::Spot(spot::Move { cell, put: !pattern.spots().contains(&cell) }))
            }
        }
    }

    /// The invitation to a private game that waits. `key` must be its creator's.
    pub fn invitation(&self, key: &Key) -> Option<Key> {
        let is_wanted = self.status == Status::Waiting && self.conditions().is_private();
        is_wanted.then(|| key.invitation(self.game))
    }

    /// The creator's seat in a two-player game.
    pub fn host(&self) -> Option<Seat> {
        self.setup.seat
    }

    pub fn start(&self) -> Start {
        self.setup.start
    }

    pub fn origin(&self) -> &Origin {
        &self.setup.origin
    }

    /// Takes the names in a later view of the same game, since a player may have been renamed.
    pub fn take_names_from(&mut self, later: &View) {
        self.setup = Arc::clone(&later.setup);
        if self.joiner.is_some() {
            self.joiner.clone_from(&later.joiner);
        }
    }

    pub fn name(&self, seat: Seat) -> Option<&Name> {
        match self.setup.seat {
            Some(creator) if creator != seat => self.joiner.as_ref().map(|joiner| &joiner.name),
            _ => Some(&self.setup.creator.name),
        }
    }
}

impl Game {
    /// The game as it stood at its last event.
    pub fn view(&self) -> View {
        self.view_at(0)
    }

    /// The game at its last event, with the mover's clock run on until `now`.
    pub fn view_at(&self, now: Millis) -> View {
        let mut view = self.view_of(&self.line, self.has_passed, self.status() == Status::Playing);
        if let Some(clocks) = &self.clocks
            && (self.is_solo() || self.joiner.is_some())
        {
            view.clocks = Some(clocks.read(self.mover(), now.max(self.last_at())));
        }
        view
    }

    /// The game now, but with the position after the first `moves` of those that stand.
    pub fn view_after(&self, moves: u64) -> Result<View, Refusal> {
        let line = self.line_after(Some(moves))?;
        Ok(if line.moves().len() == self.line.moves().len() {
            self.view()
        } else {
            self.view_of_past(&line)
        })
    }

    /// The game now, but with the position of a line that has since been continued or taken back.
    pub(super) fn view_of_past(&self, line: &Line) -> View {
        self.view_of(line, !self.is_solo() && line.must_pass(), line.ending().is_none())
    }

    pub(super) fn view_of(&self, line: &Line, has_passed: bool, has_turn: bool) -> View {
        let (position, turn) = match line.position() {
            Position::Othello(blocked) if has_passed => {
                (Position::Othello(blocked.pass()), line.turn().other())
            }
            position => (position, line.turn()),
        };
        View {
            game: self.id,
            seq: self.seq(),
            position,
            moves: line.moves().len(),
            last: line.moves().last().copied(),
            flips: line.flips(),
            turn: has_turn.then_some(turn),
            status: self.status(),
            offer: self.offer,
            outcome: self.outcome,
            clocks: self.clocks.as_ref().map(|clocks| clocks.after(line.moves().len())),
            awaited: self.awaited(),
            repeated: repeated(line),
            is_too_short_to_rate: self.is_too_short_to_rate(),
            missed_by: self.missed_by,
            setup: Arc::clone(&self.setup),
            joiner: self.joiner.clone(),
        }
    }
}

fn repeated(line: &Line) -> Option<Box<Position>> {
    let Some(Ending::Repeat(repeat)) = line.ending() else { return None };
    let mut earlier = line.clone();
    earlier.keep_first(repeat.earlier.into());
    Some(Box::new(earlier.position()))
}
