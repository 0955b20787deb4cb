//! The last few moves, which are too cheap for the shared table or the network. Scores are in whole
//! discs. Each function asks only whether the mover can reach a `goal`: a result of at least that is a
//! lower bound on the lead, and any other is an upper bound.

use super::board::{Board, CORNERS, around};
use super::processor::Processor;
use super::stability;
use crate::rules::{Square, Squares};

pub const MOST_EMPTIES: u32 = 10;
/// With so few, trying each empty square is quicker than finding and ordering the moves.
const MOST_UNORDERED: u32 = 5;
/// With so many, a position is worth remembering.
const LEAST_REMEMBERED: u32 = 7;
const MEMORY: usize = 1 << 12;
/// Lower than any score.
const NO_MOVE: i32 = -65;
const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

#[derive(Clone, Copy, Default)]
struct Remembered {
    board: Board,
    least: i8,
    most: i8,
}

pub struct Endgame<P> {
    processor: P,
    /// It is small enough to stay in the processor's nearest caches.
    memory: Vec<Remembered>,
}

/// A move that has yet to be tried.
#[derive(Clone, Copy, Default)]
struct Untried {
    next: Board,
    replies: u64,
}

impl<P: Processor> Endgame<P> {
    pub fn new(processor: P) -> Endgame<P> {
        Endgame { processor, memory: vec![Remembered::default(); MEMORY] }
    }

    /// The mover's exact lead if it is between `alpha` and `beta`, and otherwise a bound on it.
    #[inline(always)]
    pub fn solve(&mut self, board: Board, alpha: i32, beta: i32) -> i32 {
        let moves = self.processor.moves(board);
        let mut least = -64;
        let mut most = 64;
        let mut goal = (alpha + beta + 1).div_euclid(2);
        loop {
            let bound = self.ordered(board, moves.0, goal);
            if bound >= goal {
                least = bound;
                goal = bound + 1;
            } else {
                most = bound;
                goal = bound;
            }
            if least >= beta || most <= alpha || least >= most {
                return bound;
            }
        }
    }

    fn ordered(&mut self, board: Board, moves: u64, goal: i32) -> i32 {
        self.processor.run(
            #[inline(always)]
            move || self.recall_or_search(board, Squares(moves), goal),
        )
    }

    #[inline(always)]
    fn recall_or_search(&mut self, board: Board, moves: Squares, goal: i32) -> i32 {
        if moves.is_empty() {
            let replies = self.processor.moves(board.pass());
            if replies.is_empty() {
                return board.final_lead();
            }
            return -self.ordered(board.pass(), replies.0, 1 - goal);
        }
        let empties = board.empties();
        if let Some(most) = stability::ruled_out(board, empties, goal - 1) {
            return most;
        }
        let place = board.hashes()[0] as usize % MEMORY;
        if empties >= LEAST_REMEMBERED && self.memory[place].board == board {
            let Remembered { least, most, .. } = self.memory[place];
            if i32::from(least) >= goal {
                return least.into();
            } else if i32::from(most) < goal {
                return most.into();
            }
        }
        let bound = self.try_in_order(board, moves, goal);
        if empties >= LEAST_REMEMBERED {
            let (least, most) = if bound >= goal { (bound as i8, 64) } else { (-64, bound as i8) };
            self.memory[place] = Remembered { board, least, most };
        }
        bound
    }

    #[inline(always)]
    fn try_in_order(&mut self, board: Board, moves: Squares, goal: i32) -> i32 {
        const PLACES: usize = 16;
        let processor = self.processor;
        let left = board.empties() - 1;
        let odd = odd_quadrants(board.vacant());
        let mut untried = [Untried::default(); MOST_EMPTIES as usize];
        // Each has its move's place in its lowest bits, so that finding the best takes no branch.
        let mut ranks = [u16::MAX; PLACES];
        let count = moves.len();
        for (place, square) in moves.enumerate() {
            let next = processor.play(board, square);
            let replies = processor.moves(next);
            let rank = rank_at_sight(square, next, &replies, odd);
            ranks[place] = (rank as usize * PLACES + place) as u16;
            untried[place] = Untried { next, replies: replies.0 };
        }
        let mut best = NO_MOVE;
        for _ in 0..count {
            let first = ranks[..count].iter().copied().fold(u16::MAX, u16::min);
            let place = usize::from(first) % PLACES;
            ranks[place] = u16::MAX;
            let Untried { next, replies } = untried[place];
            let score = if left == MOST_UNORDERED {
                -five_left(processor, next, replies, 1 - goal)
            } else if left == 0 {
                -next.final_lead()
            } else {
                -self.ordered(next, replies, 1 - goal)
            };
            if score >= goal {
                return score;
            }
            best = best.max(score);
        }
        best
    }
}

/// A low rank is for a move that is likely to cut the search short: one that leaves few replies, has
/// few discs beside an empty square, is in one of the `odd` quadrants, or takes a corner.
#[inline(always)]
pub fn rank_at_sight(square: Square, next: Board, replies: &Squares, odd: u64) -> i32 {
    let frontier = (around(next.other) & next.vacant()).count_ones() as i32;
    let is_outside = |squares: u64| i32::from(squares & square.bit() == 0);
    8 * freedom(replies) + frontier + 2 * is_outside(odd) + 2 * is_outside(CORNERS)
}

/// The number of moves, and one more if a corner is among them.
#[inline(always)]
pub fn freedom(moves: &Squares) -> i32 {
    moves.len() as i32 + i32::from(moves.0 & CORNERS != 0)
}

/// The quadrants with an odd number of empty squares, where a move tends to be the last in its region.
#[inline(always)]
pub fn odd_quadrants(vacant: u64) -> u64 {
    let mut odd = 0;
    for quadrant in QUADRANTS {
        odd |= quadrant * u64::from((vacant & quadrant).count_ones() % 2);
    }
    odd
}

fn five_left<P: Processor>(processor: P, board: Board, moves: u64, goal: i32) -> i32 {
    processor.run(
        #[inline(always)]
        move || {
            if moves == 0 {
                let replies = processor.moves(board.pass());
                if replies.is_empty() {
                    return board.final_lead();
                }
                return -five_left(processor, board.pass(), replies.0, 1 - goal);
            }
            if let Some(most) = stability::ruled_out(board, 5, goal - 1) {
                return most;
            }
            let odd = odd_quadrants(board.vacant());
            let mut best = NO_MOVE;
            for squares in [moves & odd, moves & !odd] {
                for square in Squares(squares) {
                    let next = processor.play(board, square);
                    best = best.max(-few_left::<4>(processor, next, 1 - goal));
                    if best >= goal {
                        return best;
                    }
                }
            }
            best
        },
    )
}

/// With `EMPTIES` known, the compiler makes one function of the last moves, with no calls.
#[inline(always)]
fn few_left<const EMPTIES: u32>(processor: impl Processor, board: Board, goal: i32) -> i32 {
    let mut mover = board;
    let mut goal = goal;
    for sign in [1, -1] {
        let best = best_of_few::<EMPTIES>(processor, mover, goal);
        if best != NO_MOVE {
            return sign * best;
        }
        mover = mover.pass();
        goal = 1 - goal;
    }
    board.final_lead()
}

#[inline(always)]
fn best_of_few<const EMPTIES: u32>(processor: impl Processor, board: Board, goal: i32) -> i32 {
    let open = board.vacant() & around(board.other);
    let mut first = if EMPTIES > 3 { open & odd_quadrants(board.vacant()) } else { open };
    let mut untried = open;
    let mut best = NO_MOVE;
    while let Some(square) = Squares(if first == 0 { untried } else { first }).next() {
        first &= !square.bit();
        untried &= !square.bit();
        let flipped = processor.flips(board, square);
        if flipped == 0 {
            continue;
        }
        let next = board.flip(square, flipped);
        let reply = match EMPTIES {
            4 => few_left::<3>(processor, next, 1 - goal),
            3 => few_left::<2>(processor, next, 1 - goal),
            _ => last_move(processor, next, 1 - goal),
        };
        best = best.max(-reply);
        if best >= goal {
            break;
        }
    }
    best
}

#[inline(always)]
fn last_move(processor: impl Processor, board: Board, goal: i32) -> i32 {
    let Some(square) = Squares(board.vacant()).next() else { return board.final_lead() };
    let lead = |discs: u64| 2 * discs.count_ones() as i32 - 64;
    let flipped = processor.flips(board, square);
    if flipped != 0 {
        return -lead(board.other ^ flipped);
    }
    // A move of the other's could only lower the lead.
    let if_nobody_moves = board.final_lead();
    if if_nobody_moves < goal {
        return if_nobody_moves;
    }
    match processor.flips(board.pass(), square) {
        0 => if_nobody_moves,
        flipped => lead(board.own ^ flipped),
    }
}
