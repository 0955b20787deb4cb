//! Alpha-beta with null windows. A depth of as many plies as there are empty squares is exact.

use smallvec::SmallVec;

use super::board::{Board, CORNERS};
use super::endgame;
use super::patterns::{self, DISC, Weights};
use super::transpositions::{Entry, TranspositionTable};
use crate::rules::Square;

pub const INFINITY: i32 = 65 * DISC;
const NODES_A_CHECK: u32 = 256;

pub struct Search<'a> {
    weights: &'a Weights,
    table: TranspositionTable,
    should_stop: &'a dyn Fn() -> bool,
    nodes: u32,
}

/// Every method gives None once the search has been told to stop.
impl<'a> Search<'a> {
    /// It remembers two to the power of `table_bits` positions.
    pub fn new(
        weights: &'a Weights,
        table_bits: u32,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Search<'a> {
        Search { weights, table: TranspositionTable::new(table_bits), should_stop, nodes: 0 }
    }

    /// The mover's lead if it is between `alpha` and `beta`, and otherwise a bound on it.
    pub fn score(&mut self, board: Board, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        let empties = board.empties();
        if depth >= empties && empties <= endgame::MOST_EMPTIES {
            return Some(endgame::solve(board, alpha, beta));
        } else if depth == 0 {
            return Some(patterns::evaluate(self.weights, board));
        }
        let moves = board.moves();
        if moves.is_empty() {
            return match board.pass().moves().is_empty() {
                true => Some(board.final_lead() * DISC),
                false => Some(-self.score(board.pass(), depth, -beta, -alpha)?),
            };
        } else if depth > 1 {
            return self.best(board, depth, alpha, beta).map(|(_, score)| score);
        }
        let mut best = -INFINITY;
        for square in moves {
            best = best.max(-patterns::evaluate(self.weights, board.play(square)));
            if best >= beta {
                break;
            }
        }
        Some(best)
    }

    /// The same with the move that scores so. The mover must have a move.
    pub fn best(
        &mut self,
        board: Board,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<(Square, i32)> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(NODES_A_CHECK) && (self.should_stop)() {
            return None;
        }
        let (depth, entry) = (depth.min(board.empties()), self.table.get(board));
        if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let (least, most) = (i32::from(entry.least), i32::from(entry.most));
            if least >= beta || least == most {
                return Some((entry.best?, least));
            } else if most <= alpha {
                return Some((entry.best?, most));
            }
        }
        let (mut best, mut top) = (None, -INFINITY);
        for (_, square, next) in self.ordered(board, depth, entry.and_then(|entry| entry.best))? {
            let lower = alpha.max(top);
            let mut score = INFINITY;
            if best.is_some() {
                score = -self.score(next, depth - 1, -lower - 1, -lower)?;
            }
            if best.is_none() || (lower < score && score < beta) {
                score = -self.score(next, depth - 1, -beta, -lower)?;
            }
            if score > top {
                (best, top) = (Some(square), score);
            }
            if top >= beta {
                break;
            }
        }
        let least = if top > alpha { top } else { -INFINITY } as i16;
        let most = if top < beta { top } else { INFINITY } as i16;
        self.table.insert(Entry { board, depth: depth as u8, least, most, best });
        Some((best?, top))
    }

    /// The moves, from the likeliest to cut the search short.
    fn ordered(
        &mut self,
        board: Board,
        depth: u32,
        favourite: Option<Square>,
    ) -> Option<SmallVec<[(i32, Square, Board); 16]>> {
        let is_exact = depth == board.empties();
        let mut moves = SmallVec::<[_; 16]>::new();
        for square in board.moves() {
            let next = board.play(square);
            // Few replies make a small tree, which near the end matters more than a good move.
            let freedom = || {
                let replies = next.moves();
                (replies.len() as i32 + (replies.0 & CORNERS).count_ones() as i32) * DISC
            };
            let rank = match (is_exact, depth) {
                _ if favourite == Some(square) => i32::MIN,
                (true, ..11) => freedom(),
                (true, ..16) => 3 * freedom() + patterns::evaluate(self.weights, next),
                (true, _) => 2 * freedom() + self.score(next, 2, -INFINITY, INFINITY)?,
                (false, ..7) => freedom() / 2 + patterns::evaluate(self.weights, next),
                (false, _) => freedom() / 2 + self.score(next, 2, -INFINITY, INFINITY)?,
            };
            moves.push((rank, square, next));
        }
        moves.sort_unstable_by_key(|&(rank, ..)| rank);
        Some(moves)
    }
}
