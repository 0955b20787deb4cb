//! The last few moves, where searching again is quicker than remembering. Scores are in whole discs.

use super::board::{Board, CORNERS};
use super::stability;
use crate::rules::{Square, Squares};

pub const MOST_EMPTIES: u32 = 9;
/// With so few, trying each empty square is quicker than finding and ordering the moves.
const MOST_UNORDERED: u32 = 5;
/// Lower than any score.
const NO_MOVE: i32 = -65;
const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The mover's exact lead if it is between `alpha` and `beta`, and otherwise a bound on it.
pub fn solve(board: Board, alpha: i32, beta: i32) -> i32 {
    let is_odd = |quadrant: &u64| (board.vacant() & quadrant).count_ones() % 2 == 1;
    let odd = QUADRANTS.into_iter().filter(is_odd).fold(0, |odd, quadrant| odd | quadrant);
    match board.empties() {
        empties @ ..=MOST_UNORDERED => unordered(board, empties, odd, alpha, beta),
        empties => ordered(board, board.moves(), empties, odd, alpha, beta),
    }
}

fn quadrant(square: Square) -> u64 {
    QUADRANTS[usize::from(square.index() / 32 * 2 + square.index() / 4 % 2) % 4]
}

/// A move that `ordered` has yet to try.
#[derive(Clone, Copy)]
struct Untried {
    /// The lowest is tried first.
    rank: i32,
    /// The quadrants with an odd number of empty squares after the move.
    odd: u64,
    next: Board,
    replies: u64,
}

/// Few replies make a small tree, so the moves that leave fewest are tried first. `odd` is the
/// quadrants with an odd number of empty squares, where a move tends to be the last in its region.
fn ordered(board: Board, moves: Squares, empties: u32, odd: u64, alpha: i32, beta: i32) -> i32 {
    if moves.is_empty() {
        let replies = board.pass().moves();
        if replies.is_empty() {
            return board.final_lead();
        }
        return -ordered(board.pass(), replies, empties, odd, -beta, -alpha);
    }
    if let Some(most) = stability::ruled_out(board, empties, alpha) {
        return most;
    }
    let mut untried = [Untried { rank: 0, odd: 0, next: board, replies: 0 }; MOST_EMPTIES as usize];
    let mut count = 0;
    for (square, slot) in moves.zip(&mut untried) {
        let next = board.play(square);
        let replies = next.moves();
        let rank = 2 * freedom(&replies) + i32::from(odd & square.bit() == 0);
        *slot = Untried { rank, odd: odd ^ quadrant(square), next, replies: replies.0 };
        count += 1;
    }
    let mut best = -64;
    while let Some(first) = (0..count).min_by_key(|&index| untried[index].rank) {
        let Untried { odd, next, replies, .. } = untried[first];
        count -= 1;
        untried[first] = untried[count];
        let left = empties - 1;
        let score = if left <= MOST_UNORDERED {
            -unordered(next, left, odd, -beta, -alpha.max(best))
        } else {
            -ordered(next, Squares(replies), left, odd, -beta, -alpha.max(best))
        };
        best = best.max(score);
        if best >= beta {
            break;
        }
    }
    best
}

/// The number of moves, and one more if a corner is among them.
#[inline]
pub fn freedom(moves: &Squares) -> i32 {
    moves.len() as i32 + i32::from(moves.0 & CORNERS != 0)
}

#[inline]
fn unordered(board: Board, empties: u32, odd: u64, alpha: i32, beta: i32) -> i32 {
    if empties == 1
        && let Some(square) = Squares(board.vacant()).next()
    {
        return last_move(board, square);
    }
    best_move(board, empties, odd, alpha, beta)
        .or_else(|| best_move(board.pass(), empties, odd, -beta, -alpha).map(|score| -score))
        .unwrap_or_else(|| board.final_lead())
}

fn best_move(board: Board, empties: u32, odd: u64, alpha: i32, beta: i32) -> Option<i32> {
    let open = board.vacant() & beside(board.other);
    let mut best = NO_MOVE;
    for squares in [open & odd, open & !odd] {
        for square in Squares(squares) {
            let flipped = board.flips(square);
            if flipped != 0 {
                let next = board.flip(square, flipped);
                let odd = odd ^ quadrant(square);
                best = best.max(-unordered(next, empties - 1, odd, -beta, -alpha.max(best)));
                if best >= beta {
                    return Some(best);
                }
            }
        }
    }
    if best == NO_MOVE { None } else { Some(best) }
}

/// The squares beside the discs, and a few more where a shift wraps.
fn beside(discs: u64) -> u64 {
    let row = discs | discs << 1 | discs >> 1;
    row | row << 8 | row >> 8
}

#[inline]
fn last_move(board: Board, square: Square) -> i32 {
    let lead = |discs: u64| 2 * discs.count_ones() as i32 - 64;
    match board.flips(square) {
        0 => match board.pass().flips(square) {
            0 => board.final_lead(),
            flipped => lead(board.own ^ flipped),
        },
        flipped => -lead(board.other ^ flipped),
    }
}
