//! The Spot Game as solutions get it wrong. The right answer comes from the judge, never from here.

use std::collections::BTreeSet;

use super::case::Case;
use crate::rules::spot::Cell;

/// A wrong set of rules.
pub struct Misreading {
    pub cause: &'static str,
    /// The symmetries under which patterns count as the same, a bit for each number of `image`.
    symmetries: u8,
    counts_empty_start: bool,
    ignores_last_move: bool,
    plays_on: bool,
}

const fn with_symmetries(symmetries: u8, cause: &'static str) -> Misreading {
    Misreading {
        cause,
        symmetries,
        counts_empty_start: false,
        ignores_last_move: false,
        plays_on: false,
    }
}

const TURNS: u8 = 0b1111;

pub const MISREADINGS: [Misreading; 10] = [
    with_symmetries(0b1011, "A pattern that is turned by 180 degrees is a repeat too."),
    with_symmetries(0b1111_1111, "A mirror image is no repeat. Only turns count."),
    with_symmetries(0b1101, "A pattern that is turned by 90 degrees clockwise is a repeat too."),
    with_symmetries(
        0b0111,
        "A pattern that is turned by 90 degrees anticlockwise is a repeat too.",
    ),
    with_symmetries(0b0001, "A pattern that is turned by 90, 180 or 270 degrees is a repeat too."),
    with_symmetries(0b1110, "A pattern that comes again just as it was is a repeat too."),
    with_symmetries(
        0b1010_0101,
        "A quarter turn is no swap of rows and columns: that is a mirror image, and no repeat.",
    ),
    Misreading {
        counts_empty_start: true,
        ..with_symmetries(
            TURNS,
            "The empty board at the start does not count as seen, since no move made it.",
        )
    },
    Misreading {
        ignores_last_move: true,
        ..with_symmetries(TURNS, "A repeat on the very last move still loses.")
    },
    Misreading {
        plays_on: true,
        ..with_symmetries(
            TURNS,
            "The first repeat ends the game. Later moves are read, but not played.",
        )
    },
];

/// From 0 to 3 it is so many quarter turns clockwise, and from 4 to 7 the same of a mirror image.
pub fn image(cell: Cell, side: u8, symmetry: u8) -> Cell {
    let opposite = |line: u8| (side + 1).wrapping_sub(line);
    let first = if symmetry < 4 { cell } else { Cell { column: opposite(cell.column), ..cell } };
    (0..symmetry % 4).fold(first, |cell, _| Cell { row: cell.column, column: opposite(cell.row) })
}

impl Misreading {
    /// The line that a solution with these rules prints.
    pub fn answer(&self, case: &Case) -> String {
        let (side, mut pattern, mut repeat) = (case.start.size(), BTreeSet::new(), None);
        let mut seen = BTreeSet::from_iter(self.counts_empty_start.then(BTreeSet::new));
        let played = case.cells().take(2 * usize::from(side) - usize::from(self.ignores_last_move));
        for (cell, number) in played.zip(1..) {
            if !pattern.remove(&cell) {
                pattern.insert(cell);
            }
            if seen.contains(&pattern) && (self.plays_on || repeat.is_none()) {
                repeat = Some(number);
            }
            let symmetries = (0..8).filter(|symmetry| self.symmetries >> symmetry & 1 == 1);
            seen.extend(
                symmetries.map(|it| pattern.iter().map(|&cell| image(cell, side, it)).collect()),
            );
        }
        repeat.map_or("Draw".to_owned(), |number| {
            format!("Player {} wins on move {number}", 1 + number % 2)
        })
    }
}
