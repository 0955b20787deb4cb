//! How far each level of the bot looks, and how much it misjudges what it sees.

use fastrand::Rng;

use super::alpha_beta::{Choice, Question};
use super::board::Board;
use super::network::{DISC, discs};
use super::reach::Reach;
use super::search::{Search, stages};
use super::transpositions::Table;
use crate::engine::{Advice, Level, Strength};
use crate::rules::Move;
use crate::rules::othello::Position;

#[derive(Clone, Copy)]
struct Skill {
    depth: u8,
    /// With this many empty squares it sees to the end.
    exact_from: u32,
    /// Each move's score is raised by up to this many discs, at random.
    error: i32,
    table_bits: u32,
}

const SKILLS: [Skill; 5] = [
    Skill { depth: 1, exact_from: 0, error: 100, table_bits: 0 },
    Skill { depth: 1, exact_from: 4, error: 29, table_bits: 0 },
    Skill { depth: 2, exact_from: 8, error: 14, table_bits: 8 },
    Skill { depth: 4, exact_from: 12, error: 8, table_bits: 12 },
    Skill { depth: 64, exact_from: 0, error: 0, table_bits: 18 },
];

/// So that games differ, the first moves are judged with some error even at the top level.
const OPENING_EMPTIES: u32 = 57;
/// The only move is searched this deep, for its lead. Near the end it is solved.
const DEPTH_OF_ONLY_MOVE: u8 = 8;
const ONLY_MOVE_EXACT_FROM: u32 = 22;

pub fn choose(
    position: &Position,
    strength: Strength,
    random: &mut Rng,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    let board = Board::of(position);
    let empties = board.empties();
    let mut skill = strength.level.pick(SKILLS);
    skill.depth = skill.depth.min(strength.most_depth);
    if empties >= OPENING_EMPTIES {
        skill.depth = skill.depth.min(6);
        skill.error = skill.error.max(1);
    } else if board.moves().len() == 1 && empties > ONLY_MOVE_EXACT_FROM {
        skill.depth = skill.depth.min(DEPTH_OF_ONLY_MOVE);
    }
    let table = Table::new(skill.table_bits.min(empties));
    let mut search = Search::new(&table, should_stop);
    let mut advice =
        Advice { played: Move::Othello(board.moves().next()?), lead: None, is_exact: false };
    let mut guess = 0;
    for reach in reaches(strength.level, skill, empties) {
        let is_exact = reach.is_exact(empties);
        let found = if skill.error > 0 && !is_exact {
            misjudge(&mut search, board, reach, skill.error, random)
        } else {
            search.best(board, reach, guess)
        };
        let Some(Choice { square, score }) = found else { break };
        guess = score;
        advice = Advice { played: Move::Othello(square), lead: Some(discs(score)), is_exact };
    }
    Some(advice)
}

/// The searches to make, until it is told to stop.
fn reaches(level: Level, skill: Skill, empties: u32) -> Vec<Reach> {
    if level == Level::STRONGEST {
        return stages(empties).take_while(|reach| reach.depth <= skill.depth).collect();
    }
    if empties <= skill.exact_from {
        return vec![Reach::full(1), Reach::EXACT];
    }
    (1..=skill.depth).map(Reach::full).collect()
}

/// The move that seems best when each score is raised by up to `error` discs, with its true score.
fn misjudge(
    search: &mut Search<'_>,
    board: Board,
    reach: Reach,
    error: i32,
    random: &mut Rng,
) -> Option<Choice> {
    let mut best = None;
    let mut best_seeming = i32::MIN;
    for square in board.moves() {
        let score = -search.score(Question::open(board.play(square), reach.after_move()))?;
        let seeming = score + random.i32(0..=error * DISC);
        if seeming >= best_seeming {
            best_seeming = seeming;
            best = Some(Choice { square, score });
        }
    }
    best
}
