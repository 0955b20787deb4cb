//! Alpha-beta with null windows. A depth of as many plies as there are empty squares is exact.

use smallvec::SmallVec;

use super::board::Board;
use super::endgame;
use super::patterns::{self, DISC, Weights};
use super::stability;
use super::transpositions::{Bounds, TranspositionTable};
use crate::rules::Square;

pub const INFINITY: i32 = 65 * DISC;
const NODES_A_CHECK: u32 = 256;
/// With this many empty squares, every move is looked up in the table before any is searched.
const LEAST_EMPTIES_TO_LOOK_AHEAD: u32 = 13;

pub struct Search<'a> {
    weights: &'a Weights,
    table: TranspositionTable,
    should_stop: &'a dyn Fn() -> bool,
    nodes: u32,
}

/// A move, with the board after it.
#[derive(Clone, Copy)]
struct Ranked {
    /// The lowest is tried first.
    rank: i32,
    square: Square,
    next: Board,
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
            // The window is widened to whole discs.
            let alpha = alpha.div_euclid(DISC);
            let beta = -(-beta).div_euclid(DISC);
            return Some(endgame::solve(board, alpha, beta) * DISC);
        }
        if depth == 0 {
            return Some(patterns::evaluate(self.weights, board));
        }
        let moves = board.moves();
        if moves.is_empty() {
            if board.pass().moves().is_empty() {
                return Some(board.final_lead() * DISC);
            }
            return Some(-self.score(board.pass(), depth, -beta, -alpha)?);
        }
        if depth > 1 {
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
        let empties = board.empties();
        let mut estimate = 0;
        for depth in 1..=empties.saturating_sub(4) / 2 {
            (_, estimate) = self.best(board, depth, -INFINITY, INFINITY)?;
        }
        let (mut best, mut least) = known.unwrap_or((board.moves().next()?, -64));
        let mut most = 64;
        while least < most {
            // Every lead is even, since the empty squares go to the winner.
            let goal = ((estimate + DISC).div_euclid(2 * DISC) * 2).clamp(least + 2, most);
            let (square, score) = self.best(board, empties, goal * DISC - 1, goal * DISC)?;
            if score >= goal * DISC {
                best = square;
                least = score / DISC;
            } else {
                most = score / DISC;
            }
            estimate = score;
        }
        Some((best, least))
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
        let depth = depth.min(board.empties());
        let entry = self.table.get(board);
        if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let least = i32::from(entry.least);
            let most = i32::from(entry.most);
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
        let favourite = entry.and_then(|entry| entry.best);
        let mut best = None;
        let mut top = -INFINITY;
        for Ranked { square, next, .. } in self.ordered(board, depth, favourite)? {
            let lower = alpha.max(top);
            let mut score = INFINITY;
            if best.is_some() {
                score = -self.score(next, depth - 1, -lower - 1, -lower)?;
            }
            if best.is_none() || (lower < score && score < beta) {
                score = -self.score(next, depth - 1, -beta, -lower)?;
            }
            if score > top {
                best = Some(square);
                top = score;
            }
            if top >= beta {
                break;
            }
        }
        let least = if top > alpha { top } else { -INFINITY } as i16;
        let most = if top < beta { top } else { INFINITY } as i16;
        self.table.insert(Bounds { board, depth: depth as u8, least, most, best });
        Some((best?, top))
    }

    /// For an exact search: the other's stable discs may rule `alpha` out, or a move may lead to a
    /// position that is known to reach `beta`.
    fn shortcut(&self, board: Board, alpha: i32, beta: i32) -> Option<(Square, i32)> {
        let empties = board.empties();
        if let Some(most) = stability::ruled_out(board, empties, alpha.div_euclid(DISC)) {
            return Some((board.moves().next()?, most * DISC));
        }
        if empties < LEAST_EMPTIES_TO_LOOK_AHEAD {
            return None;
        }
        for square in board.moves() {
            let Some(entry) = self.table.get(board.play(square)) else { continue };
            let least = -i32::from(entry.most);
            if u32::from(entry.depth) == empties - 1 && least >= beta {
                return Some((square, least));
            }
        }
        None
    }

    /// The moves, from the likeliest to cut the search short.
    fn ordered(
        &mut self,
        board: Board,
        depth: u32,
        favourite: Option<Square>,
    ) -> Option<SmallVec<[Ranked; 16]>> {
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
            moves.push(Ranked { rank, square, next });
        }
        moves.sort_unstable_by_key(|ranked| ranked.rank);
        Some(moves)
    }
}
