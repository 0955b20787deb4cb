//! What wrong solutions of the Spot Game keep of a pattern in place of the pattern.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::rules::spot::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fingerprint {
    /// The pattern itself, as in a right solution.
    Whole,
    /// The counts of every row, column and diagonal.
    AllCounts,
    /// `hash * 31 + cell` in 32 bits, as Java's `hashCode` has it.
    Polynomial,
    RowAndColumnCounts,
    RowCounts,
    SpotCount,
    /// The sum of the cells' numbers, which go row by row from 0.
    Sum,
    /// The XOR of the cells' numbers.
    Xor,
    /// The sum of the rows, and that of the columns.
    CoordinateSums,
    /// A bit for each cell in a word of that many bits, where a shift that is too far goes round.
    WrappedMask(u32),
    /// A bit for each cell in a word of that many bits, where the bits beyond the word are lost.
    CutMask(u32),
    /// A word of 32 bits for each row.
    RowMasks,
    /// The rows and columns as text, with nothing between them.
    Digits,
    /// The pattern moved to the top left.
    Shape,
}

/// Two patterns that a fingerprint takes for one. From any cell, an even number of these steps leads
/// to a spot of the one, and an odd number to a spot of the other. So two steps give the opposite
/// corners of a parallelogram, and each further step cancels one more kind of sum.
pub struct NearMiss {
    pub side: u8,
    /// Differences of cells' numbers.
    pub steps: Vec<u32>,
}

impl Fingerprint {
    pub fn of(self, pattern: &BTreeSet<Cell>, side: u8) -> Vec<u32> {
        let side = u32::from(side);
        let places = || pattern.iter().map(|it| (u32::from(it.row) - 1, u32::from(it.column) - 1));
        let numbers = || places().map(|(row, column)| row * side + column);
        let lines = |line: &dyn Fn(u32, u32) -> u32| {
            let mut lines = Vec::from_iter(places().map(|(row, column)| line(row, column)));
            lines.sort_unstable();
            lines
        };
        let rows = || lines(&|row, _| row);
        let columns = || lines(&|_, column| column);
        match self {
            Fingerprint::Whole => numbers().collect(),
            Fingerprint::AllCounts => {
                let rising = lines(&|row, column| row + column);
                [rows(), columns(), rising, lines(&|row, column| side + row - column)].concat()
            }
            Fingerprint::Polynomial => {
                let weight = |number| 31_u32.wrapping_pow(side * side - 1 - number);
                vec![numbers().map(weight).fold(0, u32::wrapping_add)]
            }
            Fingerprint::RowAndColumnCounts => [rows(), columns()].concat(),
            Fingerprint::RowCounts => rows(),
            Fingerprint::SpotCount => vec![pattern.len() as u32],
            Fingerprint::Sum => vec![numbers().sum()],
            Fingerprint::Xor => vec![numbers().fold(0, |bits, number| bits ^ number)],
            Fingerprint::CoordinateSums => {
                [rows(), columns()].map(|lines| lines.iter().map(|line| line + 1).sum()).to_vec()
            }
            Fingerprint::WrappedMask(bits) => distinct(numbers().map(|number| number % bits)),
            Fingerprint::CutMask(bits) => numbers().filter(|&number| number < bits).collect(),
            Fingerprint::RowMasks => distinct(places().map(|(row, column)| row * 32 + column % 32)),
            Fingerprint::Digits => {
                let text =
                    String::from_iter(pattern.iter().map(|it| format!("{}{}", it.row, it.column)));
                text.chars().map(u32::from).collect()
            }
            Fingerprint::Shape => {
                let [top, left] =
                    [rows(), columns()].map(|lines| lines.first().copied().unwrap_or(0));
                lines(&|row, column| (row - top) * side + column - left)
            }
        }
    }

    /// It may leave the board or miss its aim, so it has to be tried.
    pub fn near_miss(self, random: &mut Rng) -> NearMiss {
        let side = match self {
            Fingerprint::Polynomial | Fingerprint::RowMasks => 50,
            Fingerprint::Digits => 20,
            _ => random.u8(9..=16),
        };
        let row = u32::from(side);
        let right = random.u32(1..=3);
        let down = random.u32(1..=3) * row;
        let steps = match self {
            Fingerprint::AllCounts => vec![1, row, row + 1, row - 1],
            // For any odd base b, 2^32 divides (b^1024 - 1)(b^512 - 1)(b^256 - 1).
            Fingerprint::Polynomial => vec![1_024, 512, 256],
            Fingerprint::RowAndColumnCounts | Fingerprint::Xor => vec![right, down],
            Fingerprint::Sum | Fingerprint::CoordinateSums => vec![right + down, 2 * right + down],
            Fingerprint::RowCounts => vec![right],
            Fingerprint::WrappedMask(bits) | Fingerprint::CutMask(bits) => vec![bits],
            Fingerprint::RowMasks => vec![32],
            // From (1,12) to (11,2).
            Fingerprint::Digits => vec![10 * row - 10],
            Fingerprint::Whole | Fingerprint::SpotCount | Fingerprint::Shape => vec![right + down],
        };
        NearMiss { side, steps }
    }
}

fn distinct(numbers: impl Iterator<Item = u32>) -> Vec<u32> {
    BTreeSet::from_iter(numbers).into_iter().collect()
}
