//! Othello positions.

pub(crate) mod bitboard;

use std::cmp::Ordering;

use super::{IllegalMove, Seat, Square, Squares};

/// Any arrangement of discs, and the side whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    own: u64,
    other: u64,
    turn: Seat,
}

impl Position {
    /// The standard start: White on d4 and e5, Black on e4 and d5, and Black to move.
    pub const START: Position =
        Position { own: 1 << 28 | 1 << 35, other: 1 << 27 | 1 << 36, turn: Seat::First };

    /// Reads exactly 64 of `-`, `B` and `W`, row by row, in either letter case.
    pub fn from_cells(cells: &str, turn: Seat) -> Option<Position> {
        if cells.len() != 64 {
            return None;
        }
        let mut discs = [0, 0];
        for (index, cell) in cells.bytes().enumerate() {
            match cell.to_ascii_uppercase() {
                b'B' => discs[0] |= 1 << index,
                b'W' => discs[1] |= 1 << index,
                b'-' => {}
                _ => return None,
            }
        }
        Position::from_bits(discs, turn)
    }

    pub(crate) fn from_bits(discs: [u64; 2], turn: Seat) -> Option<Position> {
        let own = discs[turn.index()];
        let other = discs[turn.other().index()];
        (own & other == 0).then_some(Position { own, other, turn })
    }

    /// Black's discs and White's.
    pub(crate) fn bits(&self) -> [u64; 2] {
        match self.turn {
            Seat::First => [self.own, self.other],
            Seat::Second => [self.other, self.own],
        }
    }

    /// The side whose turn it is, even if it has no move.
    pub fn turn(&self) -> Seat {
        self.turn
    }

    /// Whose disc is on `square`.
    pub fn disc(&self, square: Square) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.bits()[seat.index()] & square.bit() != 0)
    }

    /// How many discs Black and White have.
    pub fn discs(&self) -> [u8; 2] {
        self.bits().map(|bits| bits.count_ones() as u8)
    }

    pub(crate) fn empties(&self) -> u32 {
        (self.own | self.other).count_zeros()
    }

    /// The moves of the side whose turn it is.
    #[inline]
    pub fn legal(&self) -> Squares {
        Squares(bitboard::moves(self.own, self.other))
    }

    pub(crate) fn can_move(&self) -> bool {
        bitboard::has_moves(self.own, self.other)
    }

    /// The position after the side whose turn it is plays `square`.
    #[inline]
    pub fn play(&self, square: Square) -> Result<Position, IllegalMove> {
        if (self.own | self.other) & square.bit() != 0 {
            return Err(IllegalMove::Occupied);
        }
        match bitboard::flips(self.own, self.other, square.index()) {
            0 => Err(IllegalMove::FlipsNothing),
            flipped => Ok(Position {
                own: self.other ^ flipped,
                other: self.own | flipped | square.bit(),
                turn: self.turn.other(),
            }),
        }
    }

    /// The same discs with the other side to move.
    #[must_use]
    pub fn pass(&self) -> Position {
        Position { own: self.other, other: self.own, turn: self.turn.other() }
    }

    /// Whether the side whose turn it is has no move while the other has one.
    pub fn must_pass(&self) -> bool {
        !self.can_move() && self.pass().can_move()
    }

    /// The position after the pass if there must be one, and otherwise this position.
    pub(crate) fn unblocked(&self) -> Position {
        if self.must_pass() { self.pass() } else { *self }
    }

    /// Whether neither side can move.
    pub fn is_over(&self) -> bool {
        !self.can_move() && !self.pass().can_move()
    }

    /// Counts the lines of play `depth` plies long. A pass is a ply, and a game that ends sooner
    /// is one line.
    ///
    /// ```
    /// assert_eq!(fliplog::rules::othello::Position::START.perft(3), 56);
    /// ```
    pub fn perft(&self, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        let legal = self.legal();
        if legal.is_empty() {
            return if self.is_over() { 1 } else { self.pass().perft(depth - 1) };
        }
        if depth == 1 {
            return legal.len() as u64;
        }
        legal.filter_map(|square| self.play(square).ok()).map(|next| next.perft(depth - 1)).sum()
    }
}

/// The tournament score of a final disc count: empty squares go to the winner, and are split in a
/// draw.
///
/// ```
/// assert_eq!(fliplog::rules::othello::score([13, 0]), [64, 0]);
/// assert_eq!(fliplog::rules::othello::score([31, 31]), [32, 32]);
/// ```
pub fn score([black, white]: [u8; 2]) -> [u8; 2] {
    match leader([black, white]) {
        Some(Seat::First) => [64u8.saturating_sub(white), white],
        Some(Seat::Second) => [black, 64u8.saturating_sub(black)],
        None => [32, 32],
    }
}

/// The side with more discs.
pub(crate) fn leader([black, white]: [u8; 2]) -> Option<Seat> {
    match black.cmp(&white) {
        Ordering::Greater => Some(Seat::First),
        Ordering::Less => Some(Seat::Second),
        Ordering::Equal => None,
    }
}
