//! A finished game with each move judged, and what follows from that: totals and turning points.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::rules::{Kind, Move, Seat};

/// An estimate that changes sides by less is no turning point.
const LEAST_ESTIMATED_TURN: u8 = 4;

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

    /// The number of that side's costliest turning point, or else of its costliest move.
    pub fn mistake(&self, seat: Seat) -> Option<usize> {
        let costly = self.moves_of(seat).filter(|(_, it)| it.own_loss() > 0);
        costly.max_by_key(|(_, it)| (it.is_turning_point(), it.loss)).map(|(number, _)| number)
    }

    /// The first seat's lead at the start, and after each move.
    pub fn leads(&self) -> Vec<i32> {
        let before = self.judgements.iter().map(|it| i32::from(it.lead) * it.sign_for(Seat::First));
        let at_end = self.judgements.last().map_or(0, |it| it.kept() * it.sign_for(Seat::First));
        before.chain([at_end]).collect()
    }
}

/// What a review shares with whoever waits for it.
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

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    pub(super) fn count_move(&self) {
        self.moves.fetch_add(1, Ordering::Relaxed);
    }
}
