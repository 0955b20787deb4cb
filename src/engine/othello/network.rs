//! Judges a position with a small neural network, which `examples/train` learns from its own games.
//!
//! The board is looked at from each of its four sides. From one side, each way in which a line or a
//! corner can be filled has a row of weights. Those rows are added up, and the sums that are above zero
//! are weighed by how far the game has got. So unlike in a plain sum, one pattern can change what
//! another is worth.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i16x16, u8x16};

use super::board::Board;
use crate::rules::Symmetry;

/// Scores are in these parts of a disc.
pub const DISC: i32 = 32;
/// The number of weights in a row.
pub const WIDTH: usize = 16;
/// An output weight of this much stands for one.
pub const OUTPUT_UNIT: i32 = 64;

/// The squares of each pattern, as seen from the top. The lowest byte is the top row.
const PATTERNS: [u64; 12] = [
    0x0000_0000_0000_42ff, // the edge, with the squares diagonal to its corners
    0x0000_0000_0000_ff00,
    0x0000_0000_00ff_0000,
    0x0000_0000_ff00_0000,
    0x0000_0000_0007_0707, // a corner
    0x0000_0000_0000_1f1f, // two rows of five from each corner
    0x0000_0000_0000_f8f8,
    0x8040_2010_0804_0201, // the diagonals
    0x0080_4020_1008_0402,
    0x0000_8040_2010_0804,
    0x0000_0080_4020_1008,
    0x0000_0000_8040_2010,
];
pub const SIDES: usize = 4;
const PLACINGS: usize = SIDES * PATTERNS.len();
const MOST_MOBILITY: usize = 19;

/// Where each pattern's rows begin, and where the last one's end.
const STARTS: [usize; PATTERNS.len() + 1] = {
    let mut starts = [0; PATTERNS.len() + 1];
    let mut index = 0;
    while index < PATTERNS.len() {
        starts[index + 1] = starts[index] + 3usize.pow(PATTERNS[index].count_ones());
        index += 1;
    }
    starts
};
/// A row for each pair of the two sides' numbers of moves.
pub const MOBILITY_ROWS: usize = STARTS[PATTERNS.len()];
/// A row for each number of empty squares.
const EMPTIES_ROWS: usize = MOBILITY_ROWS + (MOST_MOBILITY + 1) * (MOST_MOBILITY + 1);
/// The output weights, for each number of empty squares.
pub const OUTPUT_ROWS: usize = EMPTIES_ROWS + 65;
pub const ROWS: usize = OUTPUT_ROWS + 65;

/// One signed byte for each weight.
pub type Weights = [u8; ROWS * WIDTH];

pub static LEARNED: &Weights = include_bytes!("weights.bin");

/// For each row of the board and its discs, what they add to each placing's number in base three.
static DIGITS: LazyLock<Vec<[[u16; PLACINGS]; 256]>> = LazyLock::new(|| {
    let digits = |discs: u64| {
        let turned = Symmetry::TURNS.map(|turn| turn.bits(discs));
        std::array::from_fn(|placing| {
            in_base_three(turned[placing / PATTERNS.len()], PATTERNS[placing % PATTERNS.len()])
        })
    };
    (0..8).map(|row| std::array::from_fn(|discs| digits((discs as u64) << (8 * row)))).collect()
});

/// The number that has a digit for each square of the pattern, which is 1 where there is a disc.
fn in_base_three(discs: u64, pattern: u64) -> u16 {
    let squares = crate::rules::Squares(discs & pattern);
    squares.map(|square| 3u16.pow((pattern & (square.bit() - 1)).count_ones())).sum()
}

/// The rows that apply to a position.
pub struct Features {
    numbers: [u16; PLACINGS],
    /// These are added from every side.
    pub common: [usize; 2],
    pub output: usize,
}

impl Features {
    /// `mobility` is how many moves the mover has, and how many the other would have.
    #[inline(always)]
    pub fn of(board: Board, mobility: [usize; 2]) -> Features {
        let mut numbers = [0; PLACINGS];
        for (row, digits) in DIGITS[..8].iter().enumerate() {
            let own = &digits[usize::from((board.own >> (8 * row)) as u8)];
            let other = &digits[usize::from((board.other >> (8 * row)) as u8)];
            for placing in 0..PLACINGS {
                numbers[placing] += own[placing] + 2 * other[placing];
            }
        }
        let own = mobility[0].min(MOST_MOBILITY);
        let other = mobility[1].min(MOST_MOBILITY);
        let empties = board.empties() as usize;
        let common = [MOBILITY_ROWS + own * (MOST_MOBILITY + 1) + other, EMPTIES_ROWS + empties];
        Features { numbers, common, output: OUTPUT_ROWS + empties }
    }

    #[inline(always)]
    pub fn of_side(&self, side: usize) -> [usize; PATTERNS.len()] {
        let mut rows = [0; PATTERNS.len()];
        for (pattern, row) in rows.iter_mut().enumerate() {
            *row = STARTS[pattern] + usize::from(self.numbers[side * PATTERNS.len() + pattern]);
        }
        rows
    }
}

#[inline(always)]
fn widened<S: Simd>(simd: S, row: [u8; WIDTH]) -> i16x16<S> {
    let (low, high) = u8x16::simd_from(simd, row).bitcast::<i8x16<S>>().widen();
    low.combine(high)
}

/// The mover's expected lead. It stays short of what a finished game can score.
#[inline(always)]
pub fn evaluate<S: Simd>(simd: S, weights: &Weights, features: &Features) -> i32 {
    let (rows, _) = weights.as_chunks::<WIDTH>();
    let zero = i16x16::splat(simd, 0);
    let common = widened(simd, rows[features.common[0]]) + widened(simd, rows[features.common[1]]);
    let mut hidden = zero;
    for side in 0..SIDES {
        let mut sums = common;
        for row in features.of_side(side) {
            sums += widened(simd, rows[row]);
        }
        hidden += sums.max(zero);
    }
    let score = hidden.pairwise_dot_product(widened(simd, rows[features.output])).reduce_sum();
    (score / OUTPUT_UNIT).clamp(-63 * DISC, 63 * DISC)
}

/// A score in whole discs, to the nearest.
pub fn discs(score: i32) -> i8 {
    ((score + score.signum() * DISC / 2) / DISC) as i8
}
