//! The Spot Game: patterns, their rotations, and the search for a repeat.

use std::fmt;

use super::IllegalMove;

/// The side of a Spot board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(u8);

impl Size {
    /// The size, if `side` is from 2 to 50.
    pub fn new(side: u64) -> Option<Size> {
        (2..=50).contains(&side).then_some(Size(side as u8))
    }

    /// The number of rows, and of columns.
    pub fn get(self) -> u8 {
        self.0
    }

    /// The number of moves after which a game with no repeat is drawn.
    pub fn move_limit(self) -> usize {
        2 * usize::from(self.0)
    }

    fn holds(self, cell: Cell) -> bool {
        (1..=self.0).contains(&cell.row) && (1..=self.0).contains(&cell.column)
    }

    fn turn(self, cell: Cell, rotation: Rotation) -> Cell {
        (0..rotation.0)
            .fold(cell, |cell, _| Cell { row: cell.column, column: self.0 + 1 - cell.row })
    }
}

/// A place on the board. Cells sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// From 1 at the top.
    pub row: u8,
    /// From 1 at the left.
    pub column: u8,
}

impl Cell {
    /// Well-mixed bits, so that the XOR over a pattern's cells tells patterns apart.
    fn fingerprint(self) -> u64 {
        let seed = u64::from(self.row) << 8 | u64::from(self.column);
        (0..3).fold(seed, |bits, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

/// Puts a spot on a cell or takes one off. It prints as `2 3 +` or `2 3 -`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where.
    pub cell: Cell,
    /// True to put a spot on, false to take it off.
    pub put: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {} {}", self.cell.row, self.cell.column, if self.put { '+' } else { '-' })
    }
}

/// A clockwise turn by a multiple of 90 degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rotation(u8);

impl Rotation {
    pub(crate) const ALL: [Rotation; 4] = [Rotation(0), Rotation(1), Rotation(2), Rotation(3)];

    /// 0, 90, 180 or 270.
    pub fn degrees(self) -> u16 {
        90 * u16::from(self.0)
    }

    pub(crate) fn quarters(self) -> u8 {
        self.0
    }
}

/// How a pattern repeats an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Repeat {
    /// The number of the move that made the earlier pattern, from 1.
    pub earlier: u8,
    /// The smallest turn that takes the earlier pattern to the later.
    pub rotation: Rotation,
}

/// The spots on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    size: Size,
    /// Sorted. A game is too short to cover much of a large board, so a list beats a grid.
    spots: Vec<Cell>,
}

impl Pattern {
    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The cells with a spot, row by row.
    pub fn spots(&self) -> &[Cell] {
        &self.spots
    }

    /// Whether `cell` has a spot.
    pub fn has_spot(&self, cell: Cell) -> bool {
        self.spots.binary_search(&cell).is_ok()
    }

    /// The one legal move on each cell, row by row.
    pub fn legal(&self) -> impl Iterator<Item = Move> {
        let side = 1..=self.size.0;
        side.clone()
            .flat_map(move |row| side.clone().map(move |column| Cell { row, column }))
            .map(|cell| Move { cell, put: !self.has_spot(cell) })
    }

    pub(crate) fn empty(size: Size) -> Pattern {
        Pattern { size, spots: Vec::new() }
    }

    fn toggle(&mut self, cell: Cell) {
        match self.spots.binary_search(&cell) {
            Ok(place) => {
                self.spots.remove(place);
            }
            Err(place) => self.spots.insert(place, cell),
        }
    }

    fn turns_onto(&self, rotation: Rotation, later: &Pattern) -> bool {
        self.spots.len() == later.spots.len()
            && self.spots.iter().all(|&cell| later.has_spot(self.size.turn(cell, rotation)))
    }
}

/// The patterns that the standing moves produced. The empty board at the start is not among them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct History {
    pattern: Pattern,
    changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Change {
    cell: Cell,
    /// The fingerprint of the pattern after the move, at each rotation.
    fingerprints: [u64; 4],
}

impl History {
    pub fn new(size: Size) -> History {
        History { pattern: Pattern::empty(size), changes: Vec::new() }
    }

    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    pub fn pattern_after(&self, moves: usize) -> Pattern {
        let mut pattern = Pattern::empty(self.pattern.size);
        for change in self.changes.iter().take(moves) {
            pattern.toggle(change.cell);
        }
        pattern
    }

    /// Says whether `played` is legal, and if so what it would repeat.
    pub fn preview(&self, played: Move) -> Result<Option<Repeat>, IllegalMove> {
        if !self.pattern.size.holds(played.cell) {
            return Err(IllegalMove::OffBoard);
        }
        match (played.put, self.pattern.has_spot(played.cell)) {
            (true, true) => Err(IllegalMove::Occupied),
            (false, false) => Err(IllegalMove::NoSpot),
            _ => Ok(self.find_repeat(played.cell)),
        }
    }

    /// Makes a move that `preview` allowed.
    pub fn push(&mut self, cell: Cell) {
        self.changes.push(self.change(cell));
        self.pattern.toggle(cell);
    }

    pub fn keep_first(&mut self, moves: usize) {
        self.pattern = self.pattern_after(moves);
        self.changes.truncate(moves);
    }

    fn change(&self, cell: Cell) -> Change {
        let before = self.changes.last().map_or([0; 4], |change| change.fingerprints);
        let fingerprints = Rotation::ALL.map(|rotation| {
            before[usize::from(rotation.0)] ^ self.pattern.size.turn(cell, rotation).fingerprint()
        });
        Change { cell, fingerprints }
    }

    fn find_repeat(&self, cell: Cell) -> Option<Repeat> {
        let wanted = self.change(cell).fingerprints[0];
        for (change, earlier) in self.changes.iter().zip(1..) {
            if !change.fingerprints.contains(&wanted) {
                continue;
            }
            // A fingerprint only nominates a pattern. The patterns themselves decide.
            let before = self.pattern_after(usize::from(earlier));
            let mut after = self.pattern.clone();
            after.toggle(cell);
            for rotation in Rotation::ALL {
                if before.turns_onto(rotation, &after) {
                    return Some(Repeat { earlier, rotation });
                }
            }
        }
        None
    }
}
