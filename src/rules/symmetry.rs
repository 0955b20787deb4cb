//! The eight ways to turn and mirror the Othello board.

use super::{Square, othello};

/// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then swaps rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    /// The four that only turn the board.
    pub const TURNS: [Symmetry; 4] = [Symmetry(0), Symmetry(5), Symmetry(3), Symmetry(6)];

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

    /// The same as `square`, for each square of a bitboard.
    #[inline]
    pub fn bits(self, mut bits: u64) -> u64 {
        // Exchanges the bits of `mask` with those that are `by` places higher.
        let swap = |bits: u64, (mask, by): (u64, u32)| {
            let differing = (bits ^ bits >> by) & mask;
            bits ^ differing ^ differing << by
        };
        if self.0 & 1 != 0 {
            bits = bits.reverse_bits().swap_bytes();
        }
        if self.0 & 2 != 0 {
            bits = bits.swap_bytes();
        }
        let across_the_diagonal =
            [(0x00aa_00aa_00aa_00aa, 7), (0x0000_cccc_0000_cccc, 14), (0x0000_0000_f0f0_f0f0, 28)];
        if self.0 < 4 { bits } else { across_the_diagonal.into_iter().fold(bits, swap) }
    }

    pub fn position(self, position: &othello::Position) -> othello::Position {
        othello::Position::from_bits(position.bits().map(|bits| self.bits(bits)), position.turn())
            .unwrap_or(*position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bitboard_turns_as_its_squares_do() {
        for symmetry in Symmetry::all() {
            for square in (0..64).filter_map(Square::from_index) {
                assert_eq!(symmetry.bits(square.bit()), symmetry.square(square).bit());
            }
        }
    }
}
