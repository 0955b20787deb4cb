//! The last few moves, where searching again is quicker than remembering. Scores are in whole discs.

use super::board::{Board, CORNERS};
use super::stability;
use crate::rules::{Square, Squares};

pub const MOST_EMPTIES: u32 = 9;
/// With so few, trying each empty square is quicker than finding and ordering the moves.
const MOST_UNORDERED: u32 = 5;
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

/// Few replies make a small tree, so the moves that leave fewest are tried first. `odd` is the
/// quadrants with an odd number of empty squares, where a move tends to be the last in its region.
fn ordered(board: Board, moves: Squares, empties: u32, odd: u64, alpha: i32, beta: i32) -> i32 {
    if moves.is_empty() {
        return match board.pass().moves() {
            replies if replies.is_empty() => board.final_lead(),
            replies => -ordered(board.pass(), replies, empties, odd, -beta, -alpha),
        };
    } else if let Some(most) = stability::ruled_out(board, empties, alpha) {
        return most;
    }
    let (mut tries, mut count) = ([(0, 0, board, 0); MOST_EMPTIES as usize], 0);
    for (square, slot) in moves.zip(&mut tries) {
        let next = board.play(square);
        let replies = next.moves();
        let rank = 2 * freedom(&replies) + i32::from(odd & square.bit() == 0);
        (*slot, count) = ((rank, odd ^ quadrant(square), next, replies.0), count + 1);
    }
    let mut best = -64;
    while let Some(first) = (0..count).min_by_key(|&index| tries[index].0) {
        let (_, odd, next, replies) = tries[first];
        count -= 1;
        tries[first] = tries[count];
        best = best.max(-match empties - 1 {
            ..=MOST_UNORDERED => unordered(next, empties - 1, odd, -beta, -alpha.max(best)),
            _ => ordered(next, Squares(replies), empties - 1, odd, -beta, -alpha.max(best)),
        });
        if best >= beta {
            break;
        }
    }
    best
}

/// How many they are, and one more if a corner is among them.
#[inline]
pub fn freedom(moves: &Squares) -> i32 {
    moves.len() as i32 + i32::from(moves.0 & CORNERS != 0)
}

#[inline]
fn unordered(board: Board, empties: u32, odd: u64, alpha: i32, beta: i32) -> i32 {
    if let (1, Some(square)) = (empties, Squares(board.vacant()).next()) {
        return last_move(board, square);
    }
    best_move(board, empties, odd, alpha, beta)
        .or_else(|| best_move(board.pass(), empties, odd, -beta, -alpha).map(|score| -score))
        .unwrap_or_else(|| board.final_lead())
}

fn best_move(board: Board, empties: u32, odd: u64, alpha: i32, beta: i32) -> Option<i32> {
    let (open, mut best) = (board.vacant() & beside(board.other), -65);
    for squares in [open & odd, open & !odd] {
        for square in Squares(squares) {
            let flipped = board.flips(square);
            if flipped != 0 {
                let (next, odd) = (board.flip(square, flipped), odd ^ quadrant(square));
                best = best.max(-unordered(next, empties - 1, odd, -beta, -alpha.max(best)));
                if best >= beta {
                    return Some(best);
                }
            }
        }
    }
    (best > -65).then_some(best)
}

/// It may hold more squares, where a shift wraps.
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
