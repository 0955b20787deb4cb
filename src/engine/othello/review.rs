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

/// The judgements, from the first move. None if it was told to stop.
pub fn judge(line: &Line, progress: &Progress) -> Option<Vec<Judgement>> {
    let checks = Cell::new(0);
    let is_solving = Cell::new(false);
    let is_too_hard = || checks.get() > MOST_CHECKS;
    let should_stop = || {
        if is_solving.get() {
            checks.set(checks.get() + 1);
        }
        progress.is_stopped() || (is_solving.get() && is_too_hard())
    };
    let mut search = Search::new(LEARNED, TABLE_BITS, &should_stop);
    let mut earlier = line.clone();
    let mut judgements: Vec<Judgement> = Vec::new();
    for (before, &(seat, played)) in line.moves().iter().enumerate().rev() {
        earlier.keep_first(before);
        let (Position::Othello(position), Move::Othello(square)) = (earlier.position(), played)
        else {
            return None;
        };
        let board = Board::of(&position.unblocked());
        is_solving.set(board.empties() <= EXACT_FROM && !is_too_hard());
        let next = judgements.last().map(|next| i32::from(next.lead) * next.sign_for(seat));
        let solved = if is_solving.get() { solve(&mut search, board, square, next) } else { None };
        is_solving.set(false);
        let is_exact = solved.is_some();
        let Compared { best, lead, kept } =
            solved.or_else(|| estimate(&mut search, board, square))?;
        let best = Move::Othello(if lead > kept { best } else { square });
        let lead = lead.max(kept);
        let loss = lead.abs_diff(kept);
        judgements.push(Judgement { seat, played, best, lead, loss, is_exact, is_given: false });
        progress.count_move();
        if progress.is_stopped() {
            return None;
        }
    }
    judgements.reverse();
    Some(judgements)
}

/// A best move beside the move that was played.
struct Compared {
    best: Square,
    /// The mover's lead after `best`.
    lead: i8,
    /// The mover's lead after the move that was played.
    kept: i8,
}

/// The lead after `played` may be `known` from the next move's judgement.
fn solve(
    search: &mut Search<'_>,
    board: Board,
    played: Square,
    known: Option<i32>,
) -> Option<Compared> {
    let next = board.play(played);
    let kept = if let Some(lead) = known {
        lead
    } else if !next.moves().is_empty() {
        let (_, opponents_lead) = search.solve(next, None)?;
        -opponents_lead
    } else if !next.pass().moves().is_empty() {
        let (_, lead) = search.solve(next.pass(), None)?;
        lead
    } else {
        -next.final_lead()
    };
    let (best, lead) = search.solve(board, Some((played, kept)))?;
    Some(Compared { best, lead: lead as i8, kept: kept as i8 })
}

fn estimate(search: &mut Search<'_>, board: Board, played: Square) -> Option<Compared> {
    let mut kept = 0;
    for depth in 0..DEPTH {
        kept = -search.score(board.play(played), depth, -INFINITY, INFINITY)?;
    }
    // Less than a disc is within the error.
    let (best, lead) = search.best(board, DEPTH, kept + DISC - 1, INFINITY)?;
    let lead = if lead >= kept + DISC { lead } else { kept };
    Some(Compared { best, lead: discs(lead), kept: discs(kept) })
}
