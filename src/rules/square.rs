//! Squares of the Othello board, and sets of them.

use std::fmt;

/// A square of the Othello board. It prints as `f5`: column f, row 5, with a1 top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square in `row` and `column`, if both are from 1 to 8.
    pub fn new(row: u8, column: u8) -> Option<Square> {
        let on_board = (1..=8).contains(&row) && (1..=8).contains(&column);
        on_board.then(|| Square((row - 1) * 8 + column - 1))
    }

    /// The row, from 1 at the top.
    pub fn row(self) -> u8 {
        self.0 / 8 + 1
    }

    /// The column, from 1 at the left.
    pub fn column(self) -> u8 {
        self.0 % 8 + 1
    }

    pub(crate) fn from_index(index: u8) -> Option<Square> {
        (index < 64).then_some(Square(index))
    }

    /// From 0 to 63, row by row.
    pub(crate) fn index(self) -> u8 {
        self.0
    }

    pub(crate) fn name(self) -> [u8; 2] {
        [b'a' + self.0 % 8, b'1' + self.0 / 8]
    }

    /// Reads exactly what `name` gives.
    pub(crate) fn named(text: &str) -> Option<Square> {
        let &[column @ b'a'..=b'h', row @ b'1'..=b'8'] = text.as_bytes() else { return None };
        Some(Square((row - b'1') * 8 + (column - b'a')))
    }

    pub(crate) fn bit(self) -> u64 {
        1 << self.0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(str::from_utf8(&self.name()).map_err(|_| fmt::Error)?)
    }
}

/// A set of squares, which iterates row by row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Squares(pub(crate) u64);

impl Squares {
    /// Whether `square` is in the set.
    pub fn contains(&self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// Whether the set has no square.
    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let square = Square::from_index(self.0.trailing_zeros() as u8)?;
        self.0 &= self.0 - 1;
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Squares {}
