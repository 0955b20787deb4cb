//! Plain facts about a move and a better one, which may show a learner what was wrong.

use super::board::{Board, CORNERS, around};
use crate::rules::othello::Position;
use crate::rules::{Square, Squares};

/// A difference of fewer moves explains little.
const LEAST_MOVES: usize = 3;
/// The squares diagonal to a corner.
const INNER_CORNERS: u64 = 0x0042_0000_0000_4200;
/// Regions matter only when few squares are left.
const REGIONS_FROM: u32 = 20;

/// Each is true of the move that was played, and not of the better one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The opponent can now take that corner.
    GivesCorner(Square),
    /// The better move takes a corner.
    MissesCorner,
    /// It is diagonal to that corner, which is empty.
    NextToCorner(Square),
    /// The opponent can now fill that square, the last of its region.
    GivesLastMove(Square),
    /// The better move fills the last square of a region.
    MissesLastMove,
    /// The number of the opponent's replies to it, and to the better move.
    GivesMoves { replies: u8, instead_of: u8 },
    /// The number of the mover's own moves on the board after it, and after the better move.
    LosesMoves { left: u8, instead_of: u8 },
}

/// The most telling flaw of `played` beside `better`. Both must be legal.
pub fn flaw(position: &Position, played: Square, better: Square) -> Option<Flaw> {
    let board = Board::of(&position.unblocked());
    let [after, ideal] = [played, better].map(|square| board.play(square));
    let [replies, ideal_replies] = [after, ideal].map(Board::moves);
    let [own, ideal_own] = [after, ideal].map(|next| next.pass().moves().len());
    let is_corner = |square: Square| square.bit() & CORNERS != 0;
    let has_regions = board.empties() <= REGIONS_FROM;
    let is_last = |square: Square| around(square.bit()) & board.vacant() == square.bit();

    if let Some(corner) = Squares(replies.0 & !ideal_replies.0 & CORNERS).next() {
        Some(Flaw::GivesCorner(corner))
    } else if is_corner(better) && !is_corner(played) {
        Some(Flaw::MissesCorner)
    } else if let Some(corner) = empty_corner_beside(board, played)
        && empty_corner_beside(board, better).is_none()
    {
        Some(Flaw::NextToCorner(corner))
    } else if has_regions
        && let Some(last) = last_left_by(board, played)
        && last_left_by(board, better).is_none()
    {
        Some(Flaw::GivesLastMove(last))
    } else if replies.len() >= ideal_replies.len() + LEAST_MOVES {
        Some(Flaw::GivesMoves {
            replies: replies.len() as u8,
            instead_of: ideal_replies.len() as u8,
        })
    } else if has_regions && is_last(better) && !is_last(played) {
        Some(Flaw::MissesLastMove)
    } else if own + LEAST_MOVES <= ideal_own {
        Some(Flaw::LosesMoves { left: own as u8, instead_of: ideal_own as u8 })
    } else {
        None
    }
}

fn empty_corner_beside(board: Board, square: Square) -> Option<Square> {
    Squares(around(square.bit() & INNER_CORNERS) & CORNERS & board.vacant()).next()
}

/// If the move is in a region of two squares, the other one, provided that the opponent can take it.
fn last_left_by(board: Board, square: Square) -> Option<Square> {
    let next = board.play(square);
    let beside = around(square.bit()) & next.vacant();
    let is_alone = beside.count_ones() == 1 && around(beside) & next.vacant() == beside;
    Squares(beside & next.moves().0).next().filter(|_| is_alone)
}
