//! Alpha-beta with null windows. A depth of as many plies as there are empty squares is exact.

use smallvec::SmallVec;

use super::board::Board;
use super::endgame;
use super::patterns::{self, DISC, Weights};
use super::stability;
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
            let (alpha, beta) = (alpha.div_euclid(DISC), -(-beta).div_euclid(DISC));
            return Some(endgame::solve(board, alpha, beta) * DISC);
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

    /// A best move and its exact lead in discs. The mover must have a move, and one may be `known`
    /// with its own. Asking only whether some lead can be had is far quicker than asking for the lead,
    /// so this closes in from an estimate.
    pub fn solve(&mut self, board: Board, known: Option<(Square, i32)>) -> Option<(Square, i32)> {
        let (empties, mut estimate) = (board.empties(), 0);
        for depth in 1..=empties.saturating_sub(4) / 2 {
            estimate = self.best(board, depth, -INFINITY, INFINITY)?.1;
        }
        // Every lead is even, since the empty squares go to the winner.
        let (mut found, mut most) = (known.unwrap_or((board.moves().next()?, -64)), 64);
        while found.1 < most {
            let goal = ((estimate + DISC).div_euclid(2 * DISC) * 2).clamp(found.1 + 2, most);
            let square;
            (square, estimate) = self.best(board, empties, goal * DISC - 1, goal * DISC)?;
            if estimate >= goal * DISC {
                found = (square, estimate / DISC);
            } else {
                most = estimate / DISC;
            }
        }
        Some(found)
    }

    /// The same as `score`, with the move that scores so. The mover must have a move.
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
        if depth == board.empties()
            && let Some(known) = self.shortcut(board, alpha, beta)
        {
            return Some(known);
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

    /// For an exact search: the other's stable discs may rule `alpha` out, or a move may lead to a
    /// position that is known to reach `beta`.
    fn shortcut(&self, board: Board, alpha: i32, beta: i32) -> Option<(Square, i32)> {
        let empties = board.empties();
        if let Some(most) = stability::ruled_out(board, empties, alpha.div_euclid(DISC)) {
            return Some((board.moves().next()?, most * DISC));
        }
        board.moves().take_while(|_| empties >= 13).find_map(|square| {
            let entry = self.table.get(board.play(square))?;
            let least = -i32::from(entry.most);
            (u32::from(entry.depth) == empties - 1 && least >= beta).then_some((square, least))
        })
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
            let freedom = || endgame::freedom(&next.moves()) * DISC;
            let rank = match (is_exact, depth) {
                _ if favourite == Some(square) => i32::MIN,
                (true, ..12) => freedom(),
                (true, ..15) => 3 * freedom() + patterns::evaluate(self.weights, next),
                (true, _) => {
                    2 * freedom() + self.score(next, (depth - 13) / 2, -INFINITY, INFINITY)?
                }
                (false, ..7) => freedom() / 2 + patterns::evaluate(self.weights, next),
                (false, _) => freedom() / 2 + self.score(next, 2, -INFINITY, INFINITY)?,
            };
            moves.push((rank, square, next));
        }
        moves.sort_unstable_by_key(|&(rank, ..)| rank);
        Some(moves)
    }
}
