//! What a lesson or a puzzle asks for, and the check of a move against that.

use crate::engine::othello::board::CORNERS;
use crate::engine::{Table, othello};
use crate::rules::{Ending, Line, Move, Position, Square, Squares};

/// Exercises have few empty squares, so a small table is enough to solve them.
const TABLE_BITS: u32 = 12;

/// Each is checked by the rules or by the solver, so no exercise has a list of answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    AnyMove,
    MostFlips,
    ForcePass,
    TakeCorner,
    GiveNoCorner,
    FewestReplies,
    /// Play to the end against the best defence, and win.
    Win,
    /// Take a spot off, and repeat no pattern.
    TakeOffSafely,
    /// Leave the opponent the most moves that would repeat.
    MostTraps,
}

/// What became of one legal move.
#[derive(Debug)]
pub struct Verdict {
    /// Why the move misses the goal. None if it is right.
    pub fault: Option<String>,
    /// The opponent's moves after a right one, until it is the learner's turn again.
    pub defence: Vec<Move>,
    pub is_solved: bool,
}

impl Goal {
    /// None if the move is illegal.
    pub fn check(self, line: &Line, played: Move) -> Option<Verdict> {
        let mut next = after(line, played)?;
        let fault = self.fault(line, &next);
        let mut defence = Vec::new();
        if fault.is_some() || self != Goal::Win {
            return Some(Verdict { is_solved: fault.is_none(), fault, defence });
        }
        while next.mover() != line.mover()
            && let Some((square, _)) = solve(&next)
        {
            defence.push(Move::Othello(square));
            next.play(Move::Othello(square)).ok()?;
        }
        Some(Verdict { fault, defence, is_solved: next.ending().is_some() })
    }

    /// The moves that are right.
    pub fn answers(self, line: &Line) -> Vec<Move> {
        let is_right = |next: Line| self.fault(line, &next).is_none();
        legal(line).into_iter().filter(|&it| after(line, it).is_some_and(is_right)).collect()
    }

    /// What is wrong with the move that leads from `line` to `next`.
    fn fault(self, line: &Line, next: &Line) -> Option<String> {
        let &(mover, played) = next.moves().last()?;
        let rival = mover.other().title(line.position().kind());
        if let Some(Ending::Repeat(repeat)) = next.ending() {
            let turned = if repeat.rotation.degrees() == 0 { "" } else { ", turned" };
            return Some(format!("That repeats the pattern of move {}{turned}.", repeat.earlier));
        }
        match self {
            Goal::AnyMove => None,
            Goal::MostFlips => {
                let flips = |it: &Line| it.flips().len();
                let (own, most) = (flips(next), choices(line).map(|it| flips(&it)).max()?);
                (own < most).then(|| format!("{played} flips {own}. Another move flips {most}."))
            }
            Goal::ForcePass => {
                let reply = replies(next).next()?;
                Some(format!("After {played}, {rival} can still play {reply}."))
            }
            Goal::TakeCorner => {
                let is_corner = matches!(played, Move::Othello(it) if it.bit() & CORNERS != 0);
                (!is_corner).then(|| format!("{played} is no corner."))
            }
            Goal::GiveNoCorner => {
                let corner = Squares(replies(next).0 & CORNERS).next()?;
                Some(format!("After {played}, {rival} takes the corner {corner}."))
            }
            Goal::FewestReplies => {
                let own = replies(next).len();
                let fewest = choices(line).map(|it| replies(&it).len()).min()?;
                (own > fewest).then(|| {
                    format!("{played} leaves {rival} {own} moves. Another leaves {fewest}.")
                })
            }
            Goal::Win => match lead_of_last_mover(next)? {
                1.. => None,
                0 => Some(format!("After {played}, {rival} can draw.")),
                lead => Some(format!("After {played}, {rival} can win by {}.", -lead)),
            },
            Goal::TakeOffSafely => matches!(played, Move::Spot(it) if it.put)
                .then(|| "That puts a spot on. Choose a cell that has one.".to_owned()),
            Goal::MostTraps => {
                let (own, most) = (traps(next), choices(line).map(|it| traps(&it)).max()?);
                (own < most).then(|| {
                    format!(
                        "Then {own} of the replies would repeat. After another move, {most} would."
                    )
                })
            }
        }
    }
}

fn legal(line: &Line) -> Vec<Move> {
    match line.position() {
        _ if line.ending().is_some() => Vec::new(),
        Position::Othello(position) => position.unblocked().legal().map(Move::Othello).collect(),
        Position::Spot(pattern) => pattern.legal().map(Move::Spot).collect(),
    }
}

fn after(line: &Line, played: Move) -> Option<Line> {
    let mut next = line.clone();
    next.play(played).ok()?;
    Some(next)
}

/// The line after each legal move.
fn choices(line: &Line) -> impl Iterator<Item = Line> {
    legal(line).into_iter().filter_map(|played| after(line, played))
}

/// The moves of the side that did not make the last one. There are none if it must pass.
fn replies(line: &Line) -> Squares {
    match line.position() {
        Position::Othello(position) => position.legal(),
        Position::Spot(_) => Squares::default(),
    }
}

fn traps(line: &Line) -> usize {
    choices(line).filter(|it| matches!(it.ending(), Some(Ending::Repeat(_)))).count()
}

/// A best move and its lead, for the side that moves next. None at the end.
fn solve(line: &Line) -> Option<(Square, i32)> {
    let Position::Othello(position) = line.position() else { return None };
    let (square, lead) = othello::solve(&position.unblocked(), &Table::new(TABLE_BITS), &|| false)?;
    Some((square?, lead))
}

fn lead_of_last_mover(line: &Line) -> Option<i32> {
    let Position::Othello(position) = line.position() else { return None };
    let (_, lead) = othello::solve(&position, &Table::new(TABLE_BITS), &|| false)?;
    Some(-lead)
}
