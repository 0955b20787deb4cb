//! Openings after which neither side is ahead. The list is fixed, since logs and users name them by number.

use crate::rules::{Move, Square};

pub const MOVES: u8 = 8;
const BOOK: &str = include_str!("openings.txt");
const LINE_BYTES: usize = 2 * MOVES as usize + 1;
pub const COUNT: u16 = (BOOK.len() / LINE_BYTES) as u16;

/// Openings are numbered from 1. None if there is no such opening.
pub fn moves(number: u16) -> Option<Vec<Move>> {
    let line = BOOK.lines().nth(usize::from(number).checked_sub(1)?)?;
    let square = |at: usize| Square::named(line.get(2 * at..2 * at + 2)?).map(Move::Othello);
    (0..usize::from(MOVES)).map(square).collect()
}

/// The number of the opening that a random value picks.
pub fn pick(random: u32) -> u16 {
    (random % u32::from(COUNT)) as u16 + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Line, Seat, othello};

    #[test]
    fn each_is_legal_and_leaves_both_sides_a_move() {
        assert_eq!((COUNT, moves(0), moves(COUNT + 1)), (1_000, None, None));
        for number in 1..=COUNT {
            let mut line = Line::othello(othello::Position::START);
            for played in moves(number).unwrap() {
                line.play(played).unwrap();
            }
            assert!(line.turn() == Seat::First && !line.must_pass() && line.ending().is_none());
        }
    }
}
