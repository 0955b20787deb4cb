//! A position as a search sees it: the mover's discs and the other's, with no colours.

use crate::rules::othello::{Position, bitboard};
use crate::rules::{Square, Squares};

pub const CORNERS: u64 = 0x8100_0000_0000_0081;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Board {
    pub own: u64,
    pub other: u64,
}

impl Board {
    pub fn of(position: &Position) -> Board {
        let discs = position.bits();
        let turn = position.turn();
        Board { own: discs[turn.index()], other: discs[turn.other().index()] }
    }

    #[inline]
    pub fn moves(self) -> Squares {
        Squares(bitboard::moves(self.own, self.other))
    }

    #[inline]
    pub fn flips(self, square: Square) -> u64 {
        bitboard::flips(self.own, self.other, square.index())
    }

    #[inline]
    pub fn flip(self, square: Square, flipped: u64) -> Board {
        Board { own: self.other ^ flipped, other: self.own | flipped | square.bit() }
    }

    /// The move must be legal.
    #[inline]
    pub fn play(self, square: Square) -> Board {
        self.flip(square, self.flips(square))
    }

    pub fn pass(self) -> Board {
        Board { own: self.other, other: self.own }
    }

    pub fn vacant(self) -> u64 {
        !(self.own | self.other)
    }

    pub fn empties(self) -> u32 {
        self.vacant().count_ones()
    }

    /// The mover's lead if the game ends here. Empty squares go to the winner.
    pub fn final_lead(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    pub fn flip_rows(self) -> Board {
        self.map(u64::swap_bytes)
    }

    /// Mirrors it in the diagonal from a1 to h8, by swapping ever smaller blocks.
    pub fn transpose(self) -> Board {
        const SWAPS: [(u32, u64); 3] =
            [(28, 0x0000_0000_f0f0_f0f0), (14, 0x0000_cccc_0000_cccc), (7, 0x00aa_00aa_00aa_00aa)];
        self.map(|bits| {
            SWAPS.into_iter().fold(bits, |bits, (distance, mask)| {
                let differing = (bits ^ bits >> distance) & mask;
                bits ^ differing ^ differing << distance
            })
        })
    }

    fn map(self, change: impl Fn(u64) -> u64) -> Board {
        Board { own: change(self.own), other: change(self.other) }
    }
}
