//! A search from its root: the ever longer looks that lead up to an exact score, and the windows that
//! make each of them quick.

use super::alpha_beta::{AlphaBeta, Choice, INFINITY, Question};
use super::board::Board;
use super::network::{DISC, LEARNED, Weights};
use super::processor::{Instructions, Portable, Processor};
use super::reach::Reach;
use super::transpositions::Table;
use crate::rules::Square;
use crate::rules::othello::Position;

/// Lets `Search` be one type, whichever processor it runs on.
trait Walk {
    fn score(&mut self, question: Question) -> Option<i32>;
    fn choose(&mut self, question: Question) -> Option<Choice>;
}

impl<P: Processor> Walk for AlphaBeta<'_, P> {
    fn score(&mut self, question: Question) -> Option<i32> {
        AlphaBeta::score(self, question)
    }

    fn choose(&mut self, question: Question) -> Option<Choice> {
        AlphaBeta::choose(self, question)
    }
}

/// Every method gives None once `should_stop` has come true, which it must then stay.
pub struct Search<'a> {
    walk: Box<dyn Walk + 'a>,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> Search<'a> {
    pub fn new(table: &'a Table, should_stop: &'a dyn Fn() -> bool) -> Search<'a> {
        Search::with(Instructions::quickest(), LEARNED, table, should_stop)
    }

    pub fn with(
        instructions: Instructions,
        weights: &'a Weights,
        table: &'a Table,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Search<'a> {
        let walk: Box<dyn Walk> = match instructions {
            Instructions::Portable => {
                Box::new(AlphaBeta::new(Portable, weights, table, should_stop))
            }
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(avx2) => Box::new(AlphaBeta::new(avx2, weights, table, should_stop)),
        };
        Search { walk, should_stop }
    }

    /// A walk also breaks off for an answer of another thread's, which may then be gone from the table.
    fn persist<T>(&mut self, ask: impl Fn(&mut dyn Walk) -> Option<T>) -> Option<T> {
        loop {
            let answer = ask(&mut *self.walk);
            if answer.is_some() || (self.should_stop)() {
                return answer;
            }
        }
    }

    pub fn score(&mut self, question: Question) -> Option<i32> {
        self.persist(|walk| walk.score(question))
    }

    /// None too if the mover has no move.
    pub fn choose(&mut self, question: Question) -> Option<Choice> {
        question.board.moves().next()?;
        self.persist(|walk| walk.choose(question))
    }

    /// A best move at that reach. A narrow window around a good `guess` at its score is far quicker
    /// than an open one.
    pub fn best(&mut self, board: Board, reach: Reach, guess: i32) -> Option<Choice> {
        if reach.sees_end(board.empties()) {
            return self.close_in(board, reach, guess, None);
        }
        let mut width = if reach.depth < 4 { 2 * INFINITY } else { DISC };
        let mut alpha = (guess - width).max(-INFINITY);
        let mut beta = (guess + width).min(INFINITY);
        loop {
            let choice = self.choose(Question { board, reach, alpha, beta })?;
            width *= 2;
            if choice.score <= alpha {
                alpha = (choice.score - width).max(-INFINITY);
            } else if choice.score >= beta {
                beta = (choice.score + width).min(INFINITY);
            } else {
                return Some(choice);
            }
        }
    }

    /// Finds the lead at the end by asking only whether some lead can be had. One move may be `known`
    /// with its own.
    pub fn close_in(
        &mut self,
        board: Board,
        reach: Reach,
        mut guess: i32,
        known: Option<Choice>,
    ) -> Option<Choice> {
        // Every lead is even, since the empty squares go to the winner.
        const STEP: i32 = 2 * DISC;
        let mut best = known.unwrap_or(Choice { square: board.moves().next()?, score: -64 * DISC });
        let mut most = 64 * DISC;
        while best.score < most {
            let goal = ((guess + DISC).div_euclid(STEP) * STEP).clamp(best.score + STEP, most);
            let choice = self.choose(Question::at_least(board, reach, goal - DISC + 1))?;
            if choice.score > goal - DISC {
                guess = (choice.score.div_euclid(STEP) * STEP).max(goal);
                best = Choice { score: guess.min(most), ..choice };
            } else {
                guess = (-(-choice.score).div_euclid(STEP) * STEP).min(goal - STEP);
                most = guess;
            }
        }
        Some(best)
    }

    /// The mover's lead at that reach, even if the mover must pass or the game is over.
    pub fn lead(&mut self, board: Board, reach: Reach, guess: i32) -> Option<i32> {
        if reach.depth == 0 || (board.moves().is_empty() && board.pass().moves().is_empty()) {
            self.score(Question::open(board, reach))
        } else if board.moves().is_empty() {
            Some(-self.best(board.pass(), reach, -guess)?.score)
        } else {
            Some(self.best(board, reach, guess)?.score)
        }
    }

    /// The mover's exact lead, even if the mover must pass or the game is over.
    pub fn exact_lead(&mut self, board: Board) -> Option<i32> {
        if !board.moves().is_empty() {
            Some(self.solve(board, None)?.score)
        } else if !board.pass().moves().is_empty() {
            Some(-self.solve(board.pass(), None)?.score)
        } else {
            Some(board.final_lead() * DISC)
        }
    }

    /// A best move and its exact score. The mover must have a move, and one may be `known` with its own.
    pub fn solve(&mut self, board: Board, known: Option<Choice>) -> Option<Choice> {
        let mut guess = 0;
        for reach in stages(board.empties()) {
            if reach.is_exact(board.empties()) {
                break;
            }
            guess = self.best(board, reach, guess)?.score;
        }
        self.close_in(board, Reach::EXACT, guess, known)
    }
}

/// The searches to make of a position, each longer than the last and helped by what that left in the
/// table. The last is exact.
pub fn stages(empties: u32) -> impl Iterator<Item = Reach> {
    let empties = empties as u8;
    // Nearer to the end than this, going all the way is quicker.
    let deepest = empties.saturating_sub(13).max(empties / 4);
    let cautions = (0..Reach::FULL_CAUTION).filter(move |&caution| match caution {
        0 => empties >= 19,
        2 => empties >= 23,
        _ => empties >= 27,
    });
    let to_the_end =
        cautions.chain([Reach::FULL_CAUTION]).map(move |caution| Reach { depth: empties, caution });
    (1..=deepest).map(Reach::selective).chain(to_the_end)
}

/// A best move of the side whose turn it is, unless it has none, and its exact lead. None if it was told
/// to stop.
pub fn solve(
    position: &Position,
    table: &Table,
    should_stop: &dyn Fn() -> bool,
) -> Option<(Option<Square>, i32)> {
    let board = Board::of(&position.unblocked());
    if position.is_over() {
        return Some((None, board.final_lead()));
    }
    let best = Search::new(table, should_stop).solve(board, None)?;
    let lead = best.score / DISC;
    Some(if position.must_pass() { (None, -lead) } else { (Some(best.square), lead) })
}
