//! A game or a replay as it is on the screen.

use std::sync::Arc;

use super::history::History;
use super::landing::Landing;
use crate::domain::game::{Millis, Sides, View};
use crate::engine::{Review, Values};
use crate::protocol::text::sentences;
use crate::protocol::{AnalysisPosition, ExercisePosition, PositionStats, Viewer};
use crate::rules::{Move, Position, Seat};
use crate::screen::keys::Direction;

/// Below this, a clock shows tenths of a second.
const TENTHS_BELOW_MS: u32 = 10_000;

/// A row and a column, from 1.
pub type Place = (u8, u8);

#[derive(Clone, Copy)]
pub struct ReplayPlace {
    pub step: usize,
    pub steps: usize,
    pub is_playing: bool,
}

/// What an analysis board shows besides its position.
pub struct Analysed {
    pub position: Arc<AnalysisPosition>,
    pub values: Arc<Values>,
    /// What the explorer has found. It comes a moment later.
    pub stats: Option<PositionStats>,
}

pub struct ShownGame {
    pub view: View,
    /// When the clocks stood as `view` has them.
    pub read_at: Millis,
    /// The sides that the user plays. None for a watcher, and in a replay.
    pub sides: Option<Sides>,
    pub replay: Option<ReplayPlace>,
    /// The review of a replay, unless the position is one that was taken back.
    pub review: Option<Arc<Review>>,
    pub analysed: Option<Analysed>,
    pub exercise: Option<Box<ExercisePosition>>,
    /// The positions that are to follow `view`.
    pub landing: Landing,
    /// The move that is to be played when the user's turn comes.
    pub ahead: Option<Move>,
    pub history: History,
    pub is_opponent_away: bool,
    pub cursor: Place,
    /// The cursor hides when a command is typed, so that one Enter too many plays no move.
    pub shows_cursor: bool,
    /// The last frame had no room for the whole board.
    pub is_scrolled: bool,
    /// How many rows and columns are scrolled out of sight, at the top and at the left.
    pub scroll: [usize; 2],
    /// The next frame scrolls so that this can be seen.
    pub to_reveal: Option<Place>,
}

pub fn place_of(played: Move) -> Place {
    match played {
        Move::Othello(square) => (square.row(), square.column()),
        Move::Spot(played) => (played.cell.row, played.cell.column),
    }
}

impl ShownGame {
    pub fn new(view: View, read_at: Millis) -> ShownGame {
        let last = view.last.map(|(_, played)| place_of(played));
        ShownGame {
            view,
            read_at,
            sides: None,
            replay: None,
            review: None,
            analysed: None,
            exercise: None,
            landing: Landing::default(),
            ahead: None,
            history: History::default(),
            is_opponent_away: false,
            cursor: last.unwrap_or((1, 1)),
            shows_cursor: false,
            is_scrolled: false,
            scroll: [0, 0],
            to_reveal: last,
        }
    }

    pub fn update(&mut self, view: View, read_at: Millis) {
        let has_moved = view.moves != self.view.moves || view.last != self.view.last;
        self.view = view;
        self.read_at = read_at;
        if has_moved {
            self.to_reveal = self.last();
        }
    }

    /// Like `update`, but an opponent's move waits until the move before it has been seen.
    pub fn land(&mut self, view: View, read_at: Millis, now: Millis) {
        let own_seat = self.sides.and_then(Sides::seat);
        let is_reply = view.moves > self.view.moves
            && view.last.is_some_and(|(seat, _)| own_seat == Some(seat.other()));
        if self.landing.is_holding() || (is_reply && self.landing.is_pausing(now)) {
            self.landing.hold(view, read_at);
        } else {
            self.show_now(view, read_at, now);
        }
    }

    pub fn show_now(&mut self, view: View, read_at: Millis, now: Millis) {
        if view.moves > self.view.moves {
            self.landing.pause(&view, now);
        } else if view.moves < self.view.moves {
            self.ahead = None;
        }
        self.update(view, read_at);
    }

    /// Shows the held positions whose time has come. Gives true if there was one.
    pub fn advance(&mut self, now: Millis) -> bool {
        let mut has_changed = false;
        while self.landing.due().is_some_and(|due| due <= now)
            && let Some((view, read_at)) = self.landing.take()
        {
            self.show_now(view, read_at, now);
            has_changed = true;
        }
        has_changed
    }

    /// Shows the latest position at once.
    pub fn catch_up(&mut self) {
        while let Some((view, read_at)) = self.landing.take() {
            self.update(view, read_at);
        }
    }

    /// Whether a move that is made now is one for the user's next turn.
    pub fn takes_move_ahead(&self) -> bool {
        matches!(self.sides, Some(Sides::One(_))) && self.view.turn.is_some() && !self.is_own_move()
    }

    /// Whether there is no move left to make on this board.
    pub fn is_over(&self) -> bool {
        self.exercise.as_ref().map_or(self.view.outcome.is_some(), |it| it.is_solved)
    }

    /// The discs that the last move turned over.
    pub fn flips(&self) -> Vec<Place> {
        self.view.flips.clone().map(|square| (square.row(), square.column())).collect()
    }

    pub fn viewer(&self) -> Viewer {
        Viewer { sides: self.sides, is_elsewhere: false }
    }

    pub fn last(&self) -> Option<Place> {
        self.view.last.map(|(_, played)| place_of(played))
    }

    pub fn is_own_move(&self) -> bool {
        match (self.sides, self.view.mover()) {
            (Some(sides), Some(mover)) => sides.include(mover),
            _ => false,
        }
    }

    /// The legal moves in Othello. A player is not shown the opponent's.
    pub fn legal(&self) -> Vec<Place> {
        let is_solved = self.exercise.as_ref().is_some_and(|it| it.is_solved);
        if (self.sides.is_some() && !self.is_own_move()) || is_solved || self.landing.is_holding() {
            return Vec::new();
        }
        sentences::playable(&self.view).map(|square| (square.row(), square.column())).collect()
    }

    pub fn is_clock_running(&self, seat: Seat) -> bool {
        self.replay.is_none() && self.view.awaited.is_none() && self.view.mover() == Some(seat)
    }

    pub fn time_left(&self, seat: Seat, now: Millis) -> Option<u32> {
        let spent = if self.is_clock_running(seat) { now.saturating_sub(self.read_at) } else { 0 };
        Some(self.view.clocks?[seat.index()].saturating_sub(spent.try_into().unwrap_or(u32::MAX)))
    }

    pub fn clock_face(&self, seat: Seat, now: Millis) -> Option<String> {
        let left = self.time_left(seat, now)?;
        let mut face = sentences::time_left(left);
        if left >= TENTHS_BELOW_MS
            && let Some(point) = face.find('.')
        {
            face.truncate(point);
        }
        Some(face)
    }

    /// When a clock's face next changes.
    pub fn next_tick(&self, now: Millis) -> Option<Millis> {
        let seat = self.view.mover().filter(|&seat| self.is_clock_running(seat))?;
        let left = self.time_left(seat, now).filter(|&left| left > 0)?;
        Some(now + Millis::from(left % if left < TENTHS_BELOW_MS { 100 } else { 1_000 }) + 1)
    }

    pub fn point_at(&mut self, place: Place) {
        self.cursor = place;
        self.shows_cursor = true;
        self.to_reveal = Some(place);
    }

    pub fn point_at_move(&mut self, played: Move) {
        self.point_at(place_of(played));
    }

    /// The cursor comes back on a legal move, if it was not on one.
    pub fn show_cursor(&mut self) {
        let legal = self.legal();
        match legal.first() {
            Some(&first) if !legal.contains(&self.cursor) => self.point_at(first),
            _ => self.point_at(self.cursor),
        }
    }

    pub fn move_cursor(&mut self, direction: Direction, by: u8) {
        let (row, column) = self.cursor;
        let side = self.view.position.size();
        self.point_at(match direction {
            Direction::Up => (row.saturating_sub(by).max(1), column),
            Direction::Down => (row.saturating_add(by).min(side), column),
            Direction::Left => (row, column.saturating_sub(by).max(1)),
            Direction::Right => (row, column.saturating_add(by).min(side)),
        });
    }

    /// Goes round an analysis board's moves, from the best.
    pub fn jump_by_value(&mut self, is_forward: bool) {
        let Some(analysed) = &self.analysed else { return };
        let mut places: Vec<Place> =
            analysed.values.moves.iter().map(|it| place_of(it.played)).collect();
        if !is_forward {
            places.reverse();
        }
        let here = places.iter().position(|&place| self.shows_cursor && place == self.cursor);
        if let Some(&next) = here.and_then(|index| places.get(index + 1)).or(places.first()) {
            self.point_at(next);
        }
    }

    /// The step of a replay, or else how many moves lead to the position.
    pub fn step(&self) -> usize {
        self.replay.map_or(self.view.moves, |at| at.step)
    }

    /// Goes round the legal moves, or in the Spot Game the spots.
    pub fn jump(&mut self, is_forward: bool) {
        let places = match &self.view.position {
            Position::Othello(_) => self.legal(),
            Position::Spot(pattern) => {
                pattern.spots().iter().map(|it| (it.row, it.column)).collect()
            }
        };
        let next = if is_forward {
            places.iter().find(|&&it| self.shows_cursor && it > self.cursor).or(places.first())
        } else {
            places.iter().rfind(|&&it| self.shows_cursor && it < self.cursor).or(places.last())
        };
        self.point_at(next.copied().unwrap_or(self.cursor));
    }

    /// The line that plays there. In a game it is stale if the position has changed when it arrives.
    pub fn move_line(&self, (row, column): Place) -> Option<String> {
        let played = self.view.move_at(row, column)?;
        let is_in_play =
            self.analysed.is_none() && self.replay.is_none() && self.exercise.is_none();
        if is_in_play && !self.takes_move_ahead() {
            Some(format!("{}: {played} @{}", self.view.game, self.view.seq))
        } else {
            Some(played.to_string())
        }
    }
}
