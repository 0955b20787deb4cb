//! Gives every legal move a value, in rounds that each look further than the last.

use super::board::Board;
use super::network::{DISC, discs};
use super::reach::Reach;
use super::search::Search;
use crate::engine::values::{MoveValue, Values};
use crate::rules::Move;
use crate::rules::othello::Position;

/// With no more empty squares than this, the last round is always exact.
pub const EXACT_FROM: u32 = 22;
/// The first round takes well under a millisecond.
const FIRST_DEPTH: u8 = 4;
/// A move is searched two moves less deep for each so many discs that it is behind the best.
const DISCS_A_REDUCTION: i32 = 4;
const MOST_REDUCTIONS: i32 = 3;

/// The reach of the round that follows these values. They must not be exact.
pub fn next_reach(position: &Position, last: &Values) -> Reach {
    let empties = Board::of(position).empties();
    let depth = FIRST_DEPTH.max(last.depth + 2);
    // Nearer to the end than this, going all the way is quicker.
    let deepest = if empties <= EXACT_FROM { empties / 2 } else { empties - 10 };
    if u32::from(depth) <= deepest {
        Reach::selective(depth)
    } else if empties > EXACT_FROM && u32::from(last.depth) < empties {
        Reach::selective(empties as u8)
    } else {
        Reach::EXACT.within(empties)
    }
}

/// The next round's values, in the order of the last round's. The mover must have a move.
pub fn deepen(
    position: &Position,
    last: &Values,
    search: &mut Search<'_>,
) -> Option<Vec<MoveValue>> {
    let board = Board::of(position);
    let reach = next_reach(position, last);
    let mut values = Vec::new();
    let mut top = None;
    for known in &last.moves {
        let Move::Othello(square) = known.played else { return None };
        let next = board.play(square);
        let guess = i32::from(known.lead) * DISC;
        let score = if reach.is_exact(board.empties()) {
            -search.exact_lead(next)?
        } else {
            estimate(search, next, reach, guess, top)?
        };
        top = top.max(Some(score));
        values.push(MoveValue { lead: discs(score), ..*known });
    }
    Some(values)
}

/// The score of the move that leads to `next`. A poor move gets less time, unless it turns out better.
fn estimate(
    search: &mut Search<'_>,
    next: Board,
    reach: Reach,
    mut score: i32,
    top: Option<i32>,
) -> Option<i32> {
    let reach_for = |score: i32| {
        let behind = top.map_or(0, |top| (top - score) / (DISCS_A_REDUCTION * DISC));
        let reductions = behind.clamp(0, MOST_REDUCTIONS) as u8;
        let depth = if reductions > 0 && reach.sees_end(next.empties() + 1) {
            // A search that stops just short of the end would take longer than one that gets there.
            reach.depth.saturating_sub(8 + 2 * reductions)
        } else {
            reach.depth.saturating_sub(2 * reductions)
        };
        Reach { depth: depth.max(FIRST_DEPTH), ..reach }.after_move()
    };
    let mut searched = 0;
    while reach_for(score).depth > searched {
        let reach = reach_for(score);
        searched = reach.depth;
        score = -search.lead(next, reach, -score)?;
    }
    Some(score)
}
