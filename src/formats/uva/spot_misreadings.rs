//! The Spot Game as solutions get it wrong. The right answer comes from the judge, never from here.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use super::fingerprints::Fingerprint;
use crate::rules::spot::Cell;

/// A wrong solution.
pub struct Misreading {
    pub cause: &'static str,
    pub slip: Slip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// The symmetries under which patterns count as the same, a bit for each number of `image`.
    Symmetries(u8),
    CountsEmptyStart,
    IgnoresLastMove,
    PlaysOn,
    Keeps(Fingerprint),
    /// Patterns are kept as lists of cells, so those of any earlier game may come again.
    RemembersAllGames,
    /// Patterns are kept as boards, so those of an earlier game of the same size may come again.
    RemembersGamesOfOneSize,
    RepeaterWins,
    CountsFromZero,
}

const TURNS: u8 = 0b1111;

const fn wrong(slip: Slip, cause: &'static str) -> Misreading {
    Misreading { cause, slip }
}

const fn keeps(fingerprint: Fingerprint, cause: &'static str) -> Misreading {
    wrong(Slip::Keeps(fingerprint), cause)
}

const TOO_FEW_BITS: &str =
    "A board has up to 2,500 cells, which do not fit into the bits of one integer.";
const SUMS: &str =
    "Different patterns can have the same sum of cells. Compare the patterns themselves.";
const NOT_FORGOTTEN: &str = "The patterns of a game must be forgotten before the next begins.";

/// Where several give the same output, the first is named.
pub const MISREADINGS: [Misreading; 29] = [
    wrong(Slip::Symmetries(0b1011), "A pattern that is turned by 180 degrees is a repeat too."),
    wrong(Slip::Symmetries(0b1111_1111), "A mirror image is no repeat. Only turns count."),
    wrong(
        Slip::Symmetries(0b1101),
        "A pattern that is turned by 90 degrees clockwise is a repeat too.",
    ),
    wrong(
        Slip::Symmetries(0b0111),
        "A pattern that is turned by 90 degrees anticlockwise is a repeat too.",
    ),
    wrong(
        Slip::Symmetries(0b0001),
        "A pattern that is turned by 90, 180 or 270 degrees is a repeat too.",
    ),
    wrong(Slip::Symmetries(0b1110), "A pattern that comes again just as it was is a repeat too."),
    wrong(
        Slip::Symmetries(0b1010_0101),
        "A quarter turn is no swap of rows and columns: that is a mirror image, and no repeat.",
    ),
    wrong(
        Slip::CountsEmptyStart,
        "The empty board at the start does not count as seen, since no move made it.",
    ),
    wrong(Slip::IgnoresLastMove, "A repeat on the very last move still loses."),
    wrong(Slip::PlaysOn, "The first repeat ends the game. Later moves are read, but not played."),
    keeps(
        Fingerprint::AllCounts,
        "Different patterns can have the same counts in every row, column and diagonal. Compare the patterns themselves.",
    ),
    keeps(
        Fingerprint::Polynomial,
        "Different patterns can have the same hash. Where hashes agree, compare the patterns themselves.",
    ),
    keeps(
        Fingerprint::RowAndColumnCounts,
        "Different patterns can have the same counts in every row and column. Compare the patterns themselves.",
    ),
    keeps(
        Fingerprint::RowCounts,
        "Different patterns can have the same count in every row. Compare the patterns themselves.",
    ),
    keeps(
        Fingerprint::SpotCount,
        "Different patterns can have the same number of spots. Compare the patterns themselves.",
    ),
    keeps(Fingerprint::Sum, SUMS),
    keeps(Fingerprint::CoordinateSums, SUMS),
    keeps(
        Fingerprint::Xor,
        "Different patterns can have the same XOR of cells. Compare the patterns themselves.",
    ),
    keeps(Fingerprint::WrappedMask(64), TOO_FEW_BITS),
    keeps(Fingerprint::WrappedMask(32), TOO_FEW_BITS),
    keeps(Fingerprint::CutMask(64), TOO_FEW_BITS),
    keeps(Fingerprint::CutMask(32), TOO_FEW_BITS),
    keeps(Fingerprint::RowMasks, "A row has up to 50 cells, which do not fit into 32 bits."),
    keeps(
        Fingerprint::Digits,
        "With nothing between row and column, (1,12) and (11,2) are the same text.",
    ),
    keeps(
        Fingerprint::Shape,
        "The same shape in another place is no repeat. The whole board is turned.",
    ),
    wrong(Slip::RemembersAllGames, NOT_FORGOTTEN),
    wrong(Slip::RemembersGamesOfOneSize, NOT_FORGOTTEN),
    wrong(Slip::RepeaterWins, "Whoever makes the repeat loses, so the other player wins."),
    wrong(Slip::CountsFromZero, "Moves count from 1."),
];

/// From 0 to 3 it is so many quarter turns clockwise, and from 4 to 7 the same of a mirror image.
pub fn image(cell: Cell, side: u8, symmetry: u8) -> Cell {
    let opposite = |line: u8| (side + 1).wrapping_sub(line);
    let first = if symmetry < 4 { cell } else { Cell { column: opposite(cell.column), ..cell } };
    (0..symmetry % 4).fold(first, |cell, _| Cell { row: cell.column, column: opposite(cell.row) })
}

/// The largest board, on which the cells of any other have numbers too.
const LARGEST_SIDE: u8 = 50;

impl Slip {
    /// The line that a solution with this slip prints for each game.
    pub fn answers(self, cases: &[Case]) -> impl Iterator<Item = String> {
        let mut seen_by_side = BTreeMap::<u8, BTreeSet<Vec<u32>>>::new();
        cases.iter().map(move |case| {
            let repeat = match self {
                Slip::RemembersAllGames => self.repeat(case, seen_by_side.entry(0).or_default()),
                Slip::RemembersGamesOfOneSize => {
                    self.repeat(case, seen_by_side.entry(case.start.size()).or_default())
                }
                _ => self.repeat(case, &mut BTreeSet::new()),
            };
            let Some(number) = repeat else { return "Draw".to_owned() };
            let winner = 1 + (number + usize::from(self == Slip::RepeaterWins)) % 2;
            let number = number - usize::from(self == Slip::CountsFromZero);
            format!("Player {winner} wins on move {number}")
        })
    }

    /// The number of the move that it takes for the deciding one.
    fn repeat(self, case: &Case, seen: &mut BTreeSet<Vec<u32>>) -> Option<usize> {
        let side = case.start.size();
        let mut pattern = BTreeSet::new();
        let mut repeat = None;
        let kept = |pattern: &BTreeSet<Cell>| match self {
            Slip::Keeps(fingerprint) => fingerprint.of(pattern, side),
            _ => Fingerprint::Whole.of(pattern, LARGEST_SIDE),
        };
        let symmetries = if let Slip::Symmetries(symmetries) = self { symmetries } else { TURNS };
        if self == Slip::CountsEmptyStart {
            seen.insert(kept(&pattern));
        }
        let moves = 2 * usize::from(side) - usize::from(self == Slip::IgnoresLastMove);
        for (cell, number) in case.cells().take(moves).zip(1..) {
            if !pattern.remove(&cell) {
                pattern.insert(cell);
            }
            if seen.contains(&kept(&pattern)) {
                repeat = Some(number);
                if self != Slip::PlaysOn {
                    break;
                }
            }
            for symmetry in (0..8).filter(|symmetry| symmetries >> symmetry & 1 == 1) {
                seen.insert(kept(&pattern.iter().map(|&it| image(it, side, symmetry)).collect()));
            }
        }
        repeat
    }
}
