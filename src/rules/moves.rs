//! Moves of either game, and how they are written.

use std::fmt;
use std::str::FromStr;

use super::{Square, spot};

/// A move in either game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// A disc put on a square.
    Othello(Square),
    /// A spot put on or taken off.
    Spot(spot::Move),
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Othello(square) => square.fmt(out),
            Move::Spot(played) => played.fmt(out),
        }
    }
}

/// Why a text is not a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotAMove {
    /// It does not have the shape of one.
    #[error("a move looks like f5, M56 or 2 3 +")]
    Malformed,
    /// It has the shape of one, but no board has that place.
    #[error("it is off the board")]
    OffBoard,
}

impl FromStr for Move {
    type Err = NotAMove;

    /// Reads `f5`, `M56` or `2 3 +`, in any letter case and with any blanks.
    fn from_str(text: &str) -> Result<Move, NotAMove> {
        let text = text.trim();
        match text.strip_suffix(['+', '-']) {
            Some(place) => spot_cell(place)
                .map(|cell| Move::Spot(spot::Move { cell, put: text.ends_with('+') })),
            None => square(text).map(Move::Othello),
        }
    }
}

fn square(text: &str) -> Result<Square, NotAMove> {
    let mut marks = text.chars().filter(|mark| !mark.is_whitespace());
    let mut next = || marks.next().map(|mark| mark.to_ascii_lowercase());
    let (row, column) = match (next(), next(), next(), next()) {
        (Some('m'), Some(row @ '0'..='9'), Some(column @ '0'..='9'), None) => {
            (row as u8 - b'0', column as u8 - b'0')
        }
        (Some(column @ 'a'..='k'), Some(row @ '0'..='9'), None, _) => {
            (row as u8 - b'0', column as u8 - b'a' + 1)
        }
        _ => return Err(NotAMove::Malformed),
    };
    Square::new(row, column).ok_or(NotAMove::OffBoard)
}

fn spot_cell(text: &str) -> Result<spot::Cell, NotAMove> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = text.split_whitespace();
    match (words.next(), words.next(), words.next()) {
        (Some(row), Some(column), None) if is_number(row) && is_number(column) => {
            let row = row.parse().or(Err(NotAMove::OffBoard))?;
            let column = column.parse().or(Err(NotAMove::OffBoard))?;
            Ok(spot::Cell { row, column })
        }
        _ => Err(NotAMove::Malformed),
    }
}
