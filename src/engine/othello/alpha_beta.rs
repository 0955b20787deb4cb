//! The walk of the tree: alpha-beta with null windows, which skips what a shallow search finds hopeless.
//!
//! Threads that share a table all walk the same tree. After a position's first move, each puts off the
//! moves that another is searching, and later finds their scores in the table.

use smallvec::SmallVec;

use super::board::Board;
use super::endgame::{self, Endgame};
use super::network::{DISC, Weights};
use super::processor::Processor;
use super::reach::Reach;
use super::stability;
use super::transpositions::{Bounds, Table};
use crate::rules::{Square, Squares};

pub const INFINITY: i32 = 65 * DISC;
const NODES_A_CHECK: u64 = 128;

/// What a search is asked: the mover's lead if it is between `alpha` and `beta`, and otherwise a bound.
#[derive(Clone, Copy)]
pub struct Question {
    pub board: Board,
    pub reach: Reach,
    pub alpha: i32,
    pub beta: i32,
}

impl Question {
    pub fn open(board: Board, reach: Reach) -> Question {
        Question { board, reach, alpha: -INFINITY, beta: INFINITY }
    }

    /// Asks only whether the mover has that score or more.
    #[inline]
    pub fn at_least(board: Board, reach: Reach, score: i32) -> Question {
        Question { board, reach, alpha: score - 1, beta: score }
    }

    /// The same question, put to the opponent on the board that follows.
    #[inline]
    fn turned(self, board: Board, reach: Reach) -> Question {
        Question { board, reach, alpha: -self.beta, beta: -self.alpha }
    }

    #[inline]
    fn is_yes_or_no(self) -> bool {
        self.alpha + 1 == self.beta
    }

    #[inline]
    fn answer_from(self, known: Bounds) -> Option<Choice> {
        let (least, most) = (i32::from(known.least), i32::from(known.most));
        if !known.reach.covers(self.reach) {
            None
        } else if least >= self.beta || least == most {
            Some(Choice { square: known.best, score: least })
        } else if most <= self.alpha {
            Some(Choice { square: known.best, score: most })
        } else {
            None
        }
    }

    /// Whether it takes long enough for threads to share.
    #[inline]
    fn is_large(self) -> bool {
        self.reach.depth >= if self.reach.sees_end(self.board.empties()) { 14 } else { 10 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub square: Square,
    pub score: i32,
}

/// A move, with the board after it.
#[derive(Clone, Copy)]
struct Ranked {
    /// The lowest is tried first.
    rank: i32,
    square: Square,
    next: Board,
}

type Moves = SmallVec<[Ranked; 16]>;

/// Its methods give None when the search is told to stop, or another thread has made it needless.
pub struct AlphaBeta<'a, P> {
    processor: P,
    weights: &'a Weights,
    table: &'a Table,
    should_stop: &'a dyn Fn() -> bool,
    endgame: Endgame<P>,
    /// The large questions that are open, from the root's on.
    path: Vec<Question>,
    nodes: u64,
}

impl<'a, P: Processor> AlphaBeta<'a, P> {
    pub fn new(
        processor: P,
        weights: &'a Weights,
        table: &'a Table,
        should_stop: &'a dyn Fn() -> bool,
    ) -> AlphaBeta<'a, P> {
        let endgame = Endgame::new(processor);
        AlphaBeta { processor, weights, table, should_stop, endgame, path: Vec::new(), nodes: 0 }
    }

    fn evaluate(&self, board: Board) -> i32 {
        let (processor, weights) = (self.processor, self.weights);
        processor.run(
            #[inline(always)]
            move || processor.evaluate(weights, board),
        )
    }

    pub fn score(&mut self, question: Question) -> Option<i32> {
        self.processor.run(
            #[inline(always)]
            move || self.score_of_any(question),
        )
    }

    #[inline(always)]
    fn score_of_any(&mut self, question: Question) -> Option<i32> {
        let Question { board, reach, alpha, beta } = question;
        let empties = board.empties();
        if reach.sees_end(empties) && empties <= endgame::MOST_EMPTIES {
            // The window is widened to whole discs.
            let alpha = alpha.div_euclid(DISC);
            let beta = -(-beta).div_euclid(DISC);
            return Some(self.endgame.solve(board, alpha, beta) * DISC);
        }
        if reach.depth == 0 {
            return Some(self.evaluate(board));
        }
        let moves = self.processor.moves(board);
        if moves.is_empty() {
            if self.processor.moves(board.pass()).is_empty() {
                return Some(board.final_lead() * DISC);
            }
            return Some(-self.score(question.turned(board.pass(), reach))?);
        }
        if reach.depth > 1 {
            return Some(self.choose_among(question, moves, true)?.score);
        }
        let mut best = -INFINITY;
        for square in moves {
            best = best.max(-self.evaluate(self.processor.play(board, square)));
            if best >= beta {
                break;
            }
        }
        Some(best)
    }

    /// The same as `score`, with the move that scores so. The mover must have a move.
    pub fn choose(&mut self, question: Question) -> Option<Choice> {
        self.choose_among(question, question.board.moves(), false)
    }

    fn choose_among(
        &mut self,
        question: Question,
        moves: Squares,
        may_skip: bool,
    ) -> Option<Choice> {
        self.processor.run(
            #[inline(always)]
            move || self.recall_or_search(question, moves, may_skip),
        )
    }

    #[inline(always)]
    fn recall_or_search(
        &mut self,
        mut question: Question,
        moves: Squares,
        may_skip: bool,
    ) -> Option<Choice> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_A_CHECK) && self.is_needless() {
            return None;
        }
        let board = question.board;
        question.reach = question.reach.within(board.empties());
        let known = self.table.get(board);
        if let Some(choice) = known.and_then(|known| question.answer_from(known)) {
            return Some(choice);
        }
        if may_skip && let Some(score) = self.shortcut(question) {
            return Some(Choice { square: moves.clone().next()?, score });
        }
        let favourite = known.map(|known| known.best).filter(|&best| moves.contains(best));
        let is_shared = self.table.is_shared() && question.is_large();
        if is_shared {
            self.path.push(question);
        }
        let nodes_before = self.nodes;
        let choice = self.search(question, moves, favourite, is_shared);
        if is_shared {
            self.path.pop();
        }
        let Some(choice) = choice else { return self.answered_elsewhere(question) };
        let least = if choice.score > question.alpha { choice.score } else { -INFINITY } as i16;
        let most = if choice.score < question.beta { choice.score } else { INFINITY } as i16;
        let cost = (self.nodes - nodes_before + 1).ilog2() as u8 + 1;
        // When every move falls short, the search says little of which is best.
        let best = if choice.score <= question.alpha {
            favourite.unwrap_or(choice.square)
        } else {
            choice.square
        };
        self.table.insert(board, Bounds { reach: question.reach, least, most, best, cost });
        Some(choice)
    }

    fn answered_elsewhere(&self, question: Question) -> Option<Choice> {
        question.answer_from(self.table.get(question.board)?)
    }

    fn is_needless(&self) -> bool {
        (self.should_stop)()
            || self.path.iter().any(|&open| self.answered_elsewhere(open).is_some())
    }

    /// A bound that answers the question with no search, or with only a shallow one.
    #[inline(always)]
    fn shortcut(&mut self, question: Question) -> Option<i32> {
        let Question { board, reach, alpha, beta } = question;
        let empties = board.empties();
        if reach.sees_end(empties)
            && let Some(most) = stability::ruled_out(board, empties, alpha.div_euclid(DISC))
        {
            return Some(most * DISC);
        }
        let probe = reach.probe(empties).filter(|_| question.is_yes_or_no())?;
        let margin = reach.margin(probe.depth, empties);
        // Only the side on which the position is at sight is worth a search.
        let at_sight = self.evaluate(board);
        let goal = if at_sight >= beta { beta + margin } else { beta - margin };
        if goal.abs() >= 64 * DISC {
            return None;
        }
        let mut shallow = at_sight;
        if probe.depth > 0 {
            shallow = self.score(Question::at_least(board, probe, goal))?;
        }
        match (at_sight >= beta, shallow >= goal) {
            (true, true) => Some(beta),
            (false, false) => Some(alpha),
            _ => None,
        }
    }

    /// Tries the moves. The favourite often ends the search, so the others are ranked only after it.
    #[inline(always)]
    fn search(
        &mut self,
        question: Question,
        mut moves: Squares,
        favourite: Option<Square>,
        is_shared: bool,
    ) -> Option<Choice> {
        let mut best = None;
        if let Some(square) = favourite {
            let next = self.processor.play(question.board, square);
            let score = self.try_move(question, next, None)?;
            best = Some(Choice { square, score });
            moves.0 &= !square.bit();
            if score >= question.beta {
                return best;
            }
        }
        let mut untried = Moves::new();
        for square in moves {
            untried.push(Ranked {
                rank: 0,
                square,
                next: self.processor.play(question.board, square),
            });
        }
        if let Some(choice) = self.look_ahead(question, &untried) {
            return Some(choice);
        }
        if untried.len() > 1 {
            for ranked in &mut untried {
                ranked.rank = self.rank(question, ranked.square, ranked.next)?;
            }
            untried.sort_unstable_by_key(|ranked| ranked.rank);
        }
        let count = untried.len();
        let mut index = 0;
        while let Some(&ranked) = untried.get(index) {
            index += 1;
            let mut claim = None;
            if is_shared && best.is_some() && index <= count {
                claim = self.table.claim(ranked.next);
                if claim.is_none() {
                    untried.push(ranked);
                    continue;
                }
            }
            let score = self.try_move(question, ranked.next, best)?;
            drop(claim);
            if best.is_none_or(|best| score > best.score) {
                best = Some(Choice { square: ranked.square, score });
            }
            if score >= question.beta {
                break;
            }
        }
        best
    }

    /// A later move is first only asked whether it beats the best so far, which it seldom does.
    #[inline(always)]
    fn try_move(&mut self, question: Question, next: Board, best: Option<Choice>) -> Option<i32> {
        let reach = question.reach.after_move();
        let Some(best) = best else { return Some(-self.score(question.turned(next, reach))?) };
        let alpha = question.alpha.max(best.score);
        let score = -self.score(Question::at_least(next, reach, -alpha))?;
        if score <= alpha || score >= question.beta {
            return Some(score);
        }
        Some(-self.score(Question { alpha, ..question }.turned(next, reach))?)
    }

    /// A move to a position that is already known to be good enough.
    #[inline(always)]
    fn look_ahead(&self, question: Question, moves: &[Ranked]) -> Option<Choice> {
        let least = if question.reach.sees_end(question.board.empties()) { 13 } else { 6 };
        if question.reach.depth < least {
            return None;
        }
        for &Ranked { square, next, .. } in moves {
            if let Some(known) = self.table.get(next)
                && known.reach.covers(question.reach.after_move())
                && -i32::from(known.most) >= question.beta
            {
                return Some(Choice { square, score: -i32::from(known.most) });
            }
        }
        None
    }

    /// A low rank is for a move that is likely to cut the search short. The larger the tree, the more
    /// work is spent on that. Few replies make a small tree, which near the end counts most.
    #[inline(always)]
    fn rank(&mut self, question: Question, square: Square, next: Board) -> Option<i32> {
        let Question { board, reach, alpha, .. } = question;
        let replies = self.processor.moves(next);
        let freedom = endgame::freedom(&replies) * DISC;
        // A move that loses far more than `alpha` is tried last, however much it loses.
        let beta = (12 * DISC - alpha).min(INFINITY);
        let look = |depth| Question { beta, ..Question::open(next, Reach::selective(depth)) };
        Some(match (reach.sees_end(board.empties()), reach.depth) {
            (false, ..3) => freedom,
            (false, ..9) => freedom + self.evaluate(next),
            (false, depth) => freedom + self.score(look((depth - 6) / 3))?,
            (true, ..12) => {
                let odd = endgame::odd_quadrants(board.vacant());
                endgame::rank_at_sight(square, next, &replies, odd)
            }
            (true, ..17) => 5 * freedom / 2 + self.evaluate(next),
            (true, depth) => 2 * freedom + self.score(look((depth - 13) / 4))?,
        })
    }
}
