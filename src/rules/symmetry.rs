//! The eight ways to turn and mirror the Othello board.

use super::{Square, Squares, othello};

/// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub fn all() -> [Symmetry; 8] {
        std::array::from_fn(|index| Symmetry(index as u8))
    }

    pub fn square(self, square: Square) -> Square {
        let mirrored = square.index() ^ [0, 0o07, 0o70, 0o77][usize::from(self.0 % 4)];
        let index = if self.0 < 4 { mirrored } else { mirrored % 8 * 8 + mirrored / 8 };
        Square::from_index(index).unwrap_or(square)
    }

    /// The square that this takes to `square`.
    pub fn undo(self, square: Square) -> Square {
        // Each symmetry is back where it began after four steps.
        (0..3).fold(square, |square, _| self.square(square))
    }

    pub fn position(self, position: &othello::Position) -> othello::Position {
        let turn =
            |bits| Squares(bits).fold(0, |turned, square| turned | self.square(square).bit());
        othello::Position::from_bits(position.bits().map(turn), position.turn())
            .unwrap_or(*position)
    }
}
