//! A position as a search sees it: the mover's discs and the other's, with no colours.

use crate::rules::othello::{Position, bitboard};
use crate::rules::{Square, Squares, Symmetry};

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
    pub fn flip(self, square: Square, flipped: u64) -> Board {
        Board { own: self.other ^ flipped, other: self.own | flipped | square.bit() }
    }

    /// The move must be legal.
    pub fn play(self, square: Square) -> Board {
        self.flip(square, bitboard::flips(self.own, self.other, square.index()))
    }

    #[inline]
    pub fn pass(self) -> Board {
        Board { own: self.other, other: self.own }
    }

    #[inline]
    pub fn vacant(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline]
    pub fn empties(self) -> u32 {
        self.vacant().count_ones()
    }

    /// The mover's lead if the game ends here. Empty squares go to the winner.
    #[inline]
    pub fn final_lead(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties() as i32
    }

    pub fn image(self, symmetry: Symmetry) -> Board {
        Board { own: symmetry.bits(self.own), other: symmetry.bits(self.other) }
    }

    /// Two hashes that do not depend on each other.
    #[inline]
    pub fn hashes(self) -> [u64; 2] {
        let mix = |bits: u64, factor: u64| {
            let product = u128::from(bits) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        let own = mix(self.own, 0x9e37_79b9_7f4a_7c15);
        let other = mix(self.other, 0xd6e8_feb8_6659_fd93);
        [own ^ other, mix(own ^ self.other, 0xa076_1d64_78bd_642f)]
    }
}

/// The squares beside the discs, with the discs themselves.
#[inline]
pub fn around(discs: u64) -> u64 {
    let row = discs | (discs << 1 & 0xfefe_fefe_fefe_fefe) | (discs >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
    row | row << 8 | row >> 8
}
