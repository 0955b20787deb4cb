//! Judges the moves of an Othello game, from the last, so that each search builds on the one before.

use std::cell::Cell;

use super::board::Board;
use super::patterns::{DISC, LEARNED, discs};
use super::search::{INFINITY, Search};
use crate::engine::{Judgement, Progress};
use crate::rules::{Line, Move, Position, Square};

const EXACT_FROM: u32 = 22;
const DEPTH: u32 = 10;
const TABLE_BITS: u32 = 20;
/// A set-up board can be far harder than any game's. After this many of the search's checks, which
/// is about a minute, the moves that are left are estimated.
const MOST_CHECKS: u32 = 200_000;

/// From the first move. None if it was told to stop.
pub fn judge(line: &Line, progress: &Progress) -> Option<Vec<Judgement>> {
    let (checks, is_solving) = (Cell::new(0), Cell::new(false));
    let is_too_hard = || checks.get() > MOST_CHECKS;
    let should_stop = || {
        checks.set(checks.get() + u32::from(is_solving.get()));
        progress.is_stopped() || (is_solving.get() && is_too_hard())
    };
    let mut search = Search::new(LEARNED, TABLE_BITS, &should_stop);
    let (mut earlier, mut judgements) = (line.clone(), Vec::<Judgement>::new());
    for (before, &(seat, played)) in line.moves().iter().enumerate().rev() {
        earlier.keep_first(before);
        let (Position::Othello(position), Move::Othello(square)) = (earlier.position(), played)
        else {
            return None;
        };
        let board = Board::of(&position.unblocked());
        is_solving.set(board.empties() <= EXACT_FROM && !is_too_hard());
        let next = judgements.last().map(|next| i32::from(next.lead) * next.sign_for(seat));
        let solved = is_solving.get().then(|| solve(&mut search, board, square, next)).flatten();
        is_solving.set(false);
        let (best, lead, kept) = solved.or_else(|| estimate(&mut search, board, square))?;
        let (best, loss) = if lead > kept { (best, lead.abs_diff(kept)) } else { (square, 0) };
        let (best, lead, is_exact) = (Move::Othello(best), lead.max(kept), solved.is_some());
        judgements.push(Judgement { seat, played, best, lead, loss, is_exact, is_given: false });
        progress.count_move()?;
    }
    judgements.reverse();
    Some(judgements)
}

/// A best move, the lead after it, and the lead after the move that was played.
type Compared = (Square, i8, i8);

/// That last lead may be `known` from the next move.
fn solve(
    search: &mut Search<'_>,
    board: Board,
    played: Square,
    known: Option<i32>,
) -> Option<Compared> {
    let next = board.play(played);
    let kept = match known {
        Some(lead) => lead,
        None if !next.moves().is_empty() => -search.solve(next, None)?.1,
        None if !next.pass().moves().is_empty() => search.solve(next.pass(), None)?.1,
        None => -next.final_lead(),
    };
    let (best, lead) = search.solve(board, Some((played, kept)))?;
    Some((best, lead as i8, kept as i8))
}

fn estimate(search: &mut Search<'_>, board: Board, played: Square) -> Option<Compared> {
    let mut kept = 0;
    for depth in 0..DEPTH {
        kept = -search.score(board.play(played), depth, -INFINITY, INFINITY)?;
    }
    // Less than a disc is within the error.
    let (best, lead) = search.best(board, DEPTH, kept + DISC - 1, INFINITY)?;
    Some((best, discs(if lead >= kept + DISC { lead } else { kept }), discs(kept)))
}
