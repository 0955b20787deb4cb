//! Judges the moves of an Othello game, from the last, so that each search builds on the one before.

use std::cell::Cell;

use super::alpha_beta::{Choice, INFINITY, Question};
use super::board::Board;
use super::network::{DISC, discs};
use super::reach::Reach;
use super::search::Search;
use super::transpositions::Table;
use super::values::EXACT_FROM;
use crate::engine::{Judgement, Progress};
use crate::rules::{Line, Move, Position, Square};

const ESTIMATE: Reach = Reach { depth: 14, caution: 1 };
const TABLE_BITS: u32 = 17;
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
    let table = Table::new(TABLE_BITS);
    let mut search = Search::new(&table, &should_stop);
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
            solved.or_else(|| estimate(&mut search, board, square, next))?;
        let best = Move::Othello(if lead > kept { best } else { square });
        let lead = lead.max(kept);
        let loss = lead.abs_diff(kept);
        judgements.push(Judgement {
            seat,
            played,
            best,
            lead,
            loss,
            is_exact,
            is_given: false,
            flaw: None,
        });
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
    let kept = match known {
        Some(lead) => lead * DISC,
        None => -search.exact_lead(board.play(played))?,
    };
    let known = Choice { square: played, score: kept };
    let best = search.solve(board, Some(known))?;
    Some(Compared { best: best.square, lead: discs(best.score), kept: discs(kept) })
}

/// The next move's judgement gives a `guess` at the lead after `played`.
fn estimate(
    search: &mut Search<'_>,
    board: Board,
    played: Square,
    guess: Option<i32>,
) -> Option<Compared> {
    let mut kept = guess.unwrap_or(0) * DISC;
    let mut best = Choice { square: played, score: kept };
    for depth in (2..=ESTIMATE.depth).step_by(2) {
        let reach = Reach { depth, ..ESTIMATE };
        kept = -search.lead(board.play(played), reach.after_move(), -kept)?;
        // Less than a disc is within the error.
        best = search.choose(Question { board, reach, alpha: kept + DISC - 1, beta: INFINITY })?;
    }
    let lead = if best.score >= kept + DISC { best.score } else { kept };
    Some(Compared { best: best.square, lead: discs(lead), kept: discs(kept) })
}
