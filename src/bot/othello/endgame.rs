//! The last few moves, where trying each empty square is quicker than ordering or remembering.

use super::board::Board;
use super::patterns::DISC;
use crate::rules::Squares;

pub const MOST_EMPTIES: u32 = 6;
const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// The mover's exact lead if it is between `alpha` and `beta`, and otherwise a bound on it.
pub fn solve(board: Board, alpha: i32, beta: i32) -> i32 {
    let is_odd = |quadrant: &u64| (board.vacant() & quadrant).count_ones() % 2 == 1;
    let odd = QUADRANTS.into_iter().filter(is_odd).fold(0, |odd, quadrant| odd | quadrant);
    finish(board, odd, alpha, beta)
}

fn finish(board: Board, odd: u64, alpha: i32, beta: i32) -> i32 {
    best_move(board, odd, alpha, beta)
        .or_else(|| best_move(board.pass(), odd, -beta, -alpha).map(|score| -score))
        .unwrap_or_else(|| board.final_lead() * DISC)
}

/// `odd` is the quadrants with an odd number of empty squares. A move there tends to be the last
/// in its region, so those are tried first.
#[inline]
fn best_move(board: Board, odd: u64, alpha: i32, beta: i32) -> Option<i32> {
    let (vacant, mut best) = (board.vacant(), None);
    for square in Squares(vacant & odd).chain(Squares(vacant & !odd)) {
        let flipped = board.flips(square);
        if flipped == 0 {
            continue;
        }
        let next = board.flip(square, flipped);
        if next.vacant() == 0 {
            return Some((2 * next.other.count_ones() as i32 - 64) * DISC);
        }
        let quadrant = QUADRANTS[usize::from(square.index() / 32 * 2 + square.index() / 4 % 2) % 4];
        let lower = best.map_or(alpha, |best| alpha.max(best));
        let score = -finish(next, odd ^ quadrant, -beta, -lower);
        best = best.max(Some(score));
        if score >= beta {
            break;
        }
    }
    best
}
