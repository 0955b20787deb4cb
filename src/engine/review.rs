//! A finished game with each move judged, and what follows from that: totals and turning points.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::othello::flaws::{Flaw, flaw};
use crate::rules::{Kind, Line, Move, Position, Seat};

/// An estimate that changes sides by less is no turning point.
const LEAST_ESTIMATED_TURN: u8 = 4;
/// The losses in discs from which a move is a slip, and a blunder.
const LEAST_SLIP: u8 = 4;
const LEAST_BLUNDER: u8 = 10;
/// A side that is further behind than this has little to learn from trying its move again.
const HOPELESS_LEAD: i8 = -12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Slip,
    Blunder,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Grade::Slip => "slip",
            Grade::Blunder => "blunder",
        }
    }

    /// What follows the move in a list.
    pub fn mark(self) -> &'static str {
        match self {
            Grade::Slip => "?",
            Grade::Blunder => "??",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub seat: Seat,
    pub played: Move,
    /// It is the move that was played, unless another is better.
    pub best: Move,
    /// The mover's lead after `best`, in discs. In the Spot Game it is 1 for a win and -1 for a loss.
    pub lead: i8,
    /// How much of that the move gave up.
    pub loss: u8,
    pub is_exact: bool,
    /// The game began with this move, from its opening or its parent, so no player chose it.
    pub is_given: bool,
    /// What a costly move can be seen to have done wrong.
    pub flaw: Option<Flaw>,
}

impl Judgement {
    /// What turns the mover's lead into that side's.
    pub fn sign_for(&self, seat: Seat) -> i32 {
        if seat == self.seat { 1 } else { -1 }
    }

    /// The mover's lead after the move that was played.
    pub fn kept(&self) -> i32 {
        i32::from(self.lead) - i32::from(self.loss)
    }

    /// What the mover is blamed for.
    pub fn own_loss(&self) -> u8 {
        if self.is_given { 0 } else { self.loss }
    }

    /// None for a move that cost little. One that turned the game is a slip at least.
    pub fn grade(&self) -> Option<Grade> {
        let is_spot = matches!(self.played, Move::Spot(_));
        if self.own_loss() >= LEAST_BLUNDER || (is_spot && self.is_turning_point()) {
            Some(Grade::Blunder)
        } else if self.own_loss() >= LEAST_SLIP || self.is_turning_point() {
            Some(Grade::Slip)
        } else {
            None
        }
    }

    /// The mover gave up a win or a draw.
    pub fn is_turning_point(&self) -> bool {
        let is_sure = self.is_exact || matches!(self.played, Move::Spot(_));
        !self.is_given
            && self.kept().signum() < self.lead.signum().into()
            && (is_sure || self.loss >= LEAST_ESTIMATED_TURN)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Review {
    pub kind: Kind,
    /// For each move that stands.
    pub judgements: Vec<Judgement>,
}

impl Review {
    /// Takes a judgement for each move of the line, and looks for the flaws of the costly ones.
    pub fn new(line: &Line, mut judgements: Vec<Judgement>) -> Review {
        let mut earlier = line.clone();
        for (before, judgement) in judgements.iter_mut().enumerate().rev() {
            if let (Move::Othello(played), Move::Othello(best)) = (judgement.played, judgement.best)
                && judgement.grade().is_some()
            {
                earlier.keep_first(before);
                if let Position::Othello(position) = earlier.position() {
                    judgement.flaw = flaw(&position, played, best);
                }
            }
        }
        Review { kind: line.position().kind(), judgements }
    }

    /// The review of a game that was given the first `moves` of them.
    pub fn with_given(mut self, moves: usize) -> Review {
        for judgement in self.judgements.iter_mut().take(moves) {
            judgement.is_given = true;
        }
        self
    }

    /// That side's moves, each with its number in the game, from 1.
    pub fn moves_of(&self, seat: Seat) -> impl Iterator<Item = (usize, &Judgement)> + Clone {
        (1..).zip(&self.judgements).filter(move |(_, judgement)| judgement.seat == seat)
    }

    pub fn total_loss(&self, seat: Seat) -> u32 {
        self.moves_of(seat).map(|(_, judgement)| u32::from(judgement.own_loss())).sum()
    }

    pub fn turning_points(&self, seat: Seat) -> impl Iterator<Item = usize> + Clone {
        self.moves_of(seat).filter(|(_, it)| it.is_turning_point()).map(|(number, _)| number)
    }

    /// The number of that side's costliest turning point, or else of its costliest slip or blunder while
    /// it still had a chance, or else of its costliest move.
    pub fn mistake(&self, seat: Seat) -> Option<usize> {
        let costly = self.moves_of(seat).filter(|(_, it)| it.own_loss() > 0);
        let mattered = |it: &Judgement| it.grade().is_some() && it.lead >= HOPELESS_LEAD;
        let worst = costly.max_by_key(|(_, it)| (it.is_turning_point(), mattered(it), it.loss));
        worst.map(|(number, _)| number)
    }

    /// The move that is worth showing on the board after so many moves: the one that would have been better
    /// than the last, or else the best next one.
    pub fn advised(&self, moves: usize) -> Option<Move> {
        let last = self.judgements.get(moves.wrapping_sub(1)).filter(|last| last.own_loss() > 0);
        last.or(self.judgements.get(moves)).map(|judgement| judgement.best)
    }

    /// The first seat's lead at the start, and after each move.
    pub fn leads(&self) -> Vec<i32> {
        let before = self.judgements.iter().map(|it| i32::from(it.lead) * it.sign_for(Seat::First));
        let at_end = self.judgements.last().map_or(0, |it| it.kept() * it.sign_for(Seat::First));
        before.chain([at_end]).collect()
    }
}

/// What a review or an analysis shares with whoever waits for it.
#[derive(Default)]
pub struct Progress {
    moves: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Progress {
    /// How many moves are judged.
    pub fn moves(&self) -> usize {
        self.moves.load(Ordering::Relaxed)
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    pub(super) fn count_move(&self) {
        self.moves.fetch_add(1, Ordering::Relaxed);
    }
}
