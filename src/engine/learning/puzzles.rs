//! Puzzles: endgames in which exactly one move wins. Some are built in, and the others come from games.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Goal;
use crate::rules::{Line, Move, Position, Seat, othello};

/// As `fliplog puzzles` prints them, from the easiest. Logs and users name them by their line's number.
const BUILT_IN: &str = include_str!("puzzles.txt");
pub const LEVELS: u8 = 10;
pub const PER_LEVEL: u64 = 100;
pub const COUNT: u64 = LEVELS as u64 * PER_LEVEL;
/// A puzzle has this many more empty squares than its level.
const EMPTIES_OVER_LEVEL: u32 = 2;
const DAILY_LEVELS: RangeInclusive<u8> = 3..=6;
/// The daily puzzles go round in steps of this, which shares no factor with their number.
const DAILY_STRIDE: u64 = 137;

/// Up to 1,000 it is built in. Above, 7048 is the position before move 48 of game 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PuzzleId(pub u64);

impl PuzzleId {
    pub fn of_game(game: u64, move_number: usize) -> PuzzleId {
        PuzzleId(game.saturating_mul(COUNT).saturating_add(move_number as u64))
    }

    /// The game and the number of the move, unless it is built in.
    pub fn source(self) -> Option<(u64, usize)> {
        (self.0 > COUNT).then_some((self.0 / COUNT, (self.0 % COUNT) as usize))
    }

    /// The puzzle for the day that has this number.
    pub fn daily(day: u64) -> PuzzleId {
        let first = *of_level(*DAILY_LEVELS.start()).start();
        let count = DAILY_LEVELS.count() as u64 * PER_LEVEL;
        PuzzleId(first + day % count * DAILY_STRIDE % count)
    }
}

impl fmt::Display for PuzzleId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The numbers of the built-in puzzles of a level, which is from 1.
pub fn of_level(level: u8) -> RangeInclusive<u64> {
    let last = u64::from(level) * PER_LEVEL;
    last + 1 - PER_LEVEL..=last
}

pub fn built_in(PuzzleId(number): PuzzleId) -> Option<othello::Position> {
    let text = BUILT_IN.lines().nth(usize::try_from(number).ok()?.checked_sub(1)?)?;
    let (cells, rest) = text.split_once(' ')?;
    let turn = if rest.starts_with('B') { Seat::First } else { Seat::Second };
    othello::Position::from_cells(cells, turn)
}

/// The level that a puzzle with this position would have. None if it has too many empty squares, or too few.
pub fn level(position: &othello::Position) -> Option<u8> {
    let level = position.empties().checked_sub(EMPTIES_OVER_LEVEL)? as u8;
    (1..=LEVELS).contains(&level).then_some(level)
}

/// The one move that wins, if the position is a puzzle.
pub fn answer(position: &othello::Position) -> Option<Move> {
    if level(position).is_none() || position.legal().len() < 2 {
        return None;
    }
    match Goal::Win.answers(&Line::othello(*position))[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The position in which the game's move of that number was made.
pub fn before_move(game: &Line, number: usize) -> Option<othello::Position> {
    let mut earlier = game.clone();
    earlier.keep_first(number.checked_sub(1).filter(|&moves| moves < game.moves().len())?);
    match earlier.position() {
        Position::Othello(position) => Some(position.unblocked()),
        Position::Spot(_) => None,
    }
}

/// The number of a move of the game that missed the one winning move. `is_wanted` is given each
/// move's number, side and level.
pub fn missed_win(game: &Line, is_wanted: impl Fn(usize, Seat, u8) -> bool) -> Option<usize> {
    // The last moves come first, since they are the easiest.
    for (index, &(seat, played)) in game.moves().iter().enumerate().rev() {
        let number = index + 1;
        let position = before_move(game, number)?;
        if position.empties() > u32::from(LEVELS) + EMPTIES_OVER_LEVEL {
            break;
        }
        if level(&position).is_some_and(|level| is_wanted(number, seat, level))
            && answer(&position).is_some_and(|winning| winning != played)
        {
            return Some(number);
        }
    }
    None
}
