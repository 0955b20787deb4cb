//! A board of either game, as it is shown.

use super::{Kind, Square, othello, spot};

/// A board of either game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// The discs, and whose turn it is.
    Othello(othello::Position),
    /// The spots.
    Spot(spot::Pattern),
}

impl Position {
    /// The game that it belongs to.
    pub fn kind(&self) -> Kind {
        match self {
            Position::Othello(_) => Kind::Othello,
            Position::Spot(_) => Kind::Spot,
        }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> u8 {
        match self {
            Position::Othello(_) => 8,
            Position::Spot(pattern) => pattern.size().get(),
        }
    }

    /// The rows from the top, of `-BW` in Othello and of `-*` in the Spot Game.
    pub fn rows(&self) -> impl Iterator<Item = String> {
        let side = 1..=self.size();
        side.clone().map(move |row| side.clone().map(|column| self.mark(row, column)).collect())
    }

    /// It has no branch on a disc, since every turn notice holds a whole board.
    #[inline]
    pub(crate) fn mark(&self, row: u8, column: u8) -> char {
        match self {
            Position::Othello(position) => {
                let bit = Square::new(row, column).map_or(0, Square::bit);
                let [black, white] = position.bits().map(|discs| usize::from(discs & bit != 0));
                ['-', 'B', 'W', '-'][black + 2 * white]
            }
            Position::Spot(pattern) if pattern.has_spot(spot::Cell { row, column }) => '*',
            Position::Spot(_) => '-',
        }
    }

    pub(crate) fn discs(&self) -> Option<[u8; 2]> {
        match self {
            Position::Othello(position) => Some(position.discs()),
            Position::Spot(_) => None,
        }
    }
}
