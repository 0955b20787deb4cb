//! Othello: how far each level looks, and how much it misjudges what it sees.

pub mod board;
mod endgame;
pub mod patterns;
pub mod review;
pub mod search;
mod stability;
mod transpositions;

use fastrand::Rng;

use super::{Advice, Level};
use crate::rules::othello::Position;
use crate::rules::{Move, Square};
use board::Board;
use patterns::{DISC, LEARNED, discs};
use search::{INFINITY, Search};

#[derive(Clone, Copy)]
struct Skill {
    depth: u32,
    /// With this many empty squares it tries to see to the end.
    exact_from: u32,
    /// Each move's score is raised by up to this many discs, at random.
    error: i32,
    table_bits: u32,
}

const SKILLS: [Skill; 5] = [
    Skill { depth: 1, exact_from: 0, error: 90, table_bits: 0 },
    Skill { depth: 1, exact_from: 4, error: 24, table_bits: 0 },
    Skill { depth: 2, exact_from: 8, error: 9, table_bits: 8 },
    Skill { depth: 4, exact_from: 12, error: 2, table_bits: 12 },
    Skill { depth: 60, exact_from: 22, error: 0, table_bits: 18 },
];

/// Before an exact search that may not finish, a search this deep gives a move to fall back on.
const FALLBACK_DEPTH: u32 = 10;
/// So that games differ, the first moves are judged with some error even at the top level.
const OPENING_EMPTIES: u32 = 57;

pub(super) fn choose(
    position: &Position,
    level: Level,
    random: &mut Rng,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    let board = Board::of(position);
    let empties = board.empties();
    let mut skill = level.pick(SKILLS);
    if empties >= OPENING_EMPTIES {
        skill.depth = skill.depth.min(6);
        skill.error = skill.error.max(1);
    }
    let mut search = Search::new(LEARNED, skill.table_bits, should_stop);
    let is_near_end = empties <= skill.exact_from;
    let deepest = if is_near_end { FALLBACK_DEPTH.min(empties / 2) } else { empties };
    let mut depths: Vec<u32> = (1..=skill.depth.min(deepest)).collect();
    if is_near_end {
        depths.push(empties);
    }

    let mut advice =
        Advice { played: Move::Othello(board.moves().next()?), lead: None, is_exact: false };
    for depth in depths {
        let is_exact = depth == empties;
        let found = if is_exact {
            search.solve(board, None).map(|(square, lead)| (square, lead * DISC))
        } else if skill.error > 0 {
            misjudge(&mut search, board, depth, skill.error, random)
        } else {
            search.best(board, depth, -INFINITY, INFINITY)
        };
        let Some((square, score)) = found else { break };
        let lead = Some(discs(score));
        advice = Advice { played: Move::Othello(square), lead, is_exact };
        if board.moves().len() == 1 && !is_near_end && depth >= 4 {
            break;
        }
    }
    Some(advice)
}

/// A best move of the side whose turn it is, unless it has none, and its exact lead.
pub fn solve(position: &Position) -> (Option<Square>, i32) {
    let board = Board::of(&position.unblocked());
    let mut search = Search::new(LEARNED, board.empties().saturating_sub(3).min(23), &|| false);
    match search.solve(board, None) {
        Some((_, lead)) if position.must_pass() => (None, -lead),
        Some((square, lead)) => (Some(square), lead),
        None => (None, board.final_lead()),
    }
}

/// The move that seems best when each score is raised by up to `error` discs, and its true score.
fn misjudge(
    search: &mut Search<'_>,
    board: Board,
    depth: u32,
    error: i32,
    random: &mut Rng,
) -> Option<(Square, i32)> {
    let mut best = None;
    let mut best_seeming = i32::MIN;
    for square in board.moves() {
        let score = -search.score(board.play(square), depth - 1, -INFINITY, INFINITY)?;
        let seeming = score + random.i32(0..=error * DISC);
        if seeming >= best_seeming {
            best_seeming = seeming;
            best = Some((square, score));
        }
    }
    best
}
