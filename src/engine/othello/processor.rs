//! The search's inner steps, in portable code and with AVX2. The search is compiled once for each,
//! since a program that is built for any x86-64 cannot even count bits with one instruction.

use fearless_simd::{Level, dispatch};

use super::board::Board;
use super::network::{self, Features, Weights};
use crate::rules::othello::bitboard;
use crate::rules::{Square, Squares};

/// Code gets a processor's instructions only where it is inlined into `run`. So the functions that a
/// search spends its time in are `#[inline(always)]`, and one that recurses calls `run` again.
pub trait Processor: Copy {
    fn run<T>(self, work: impl FnOnce() -> T) -> T;

    fn moves(self, board: Board) -> Squares;

    /// The discs that a move on that empty square would flip.
    fn flips(self, board: Board, square: Square) -> u64;

    fn evaluate(self, weights: &Weights, board: Board) -> i32;

    #[inline(always)]
    fn features(self, board: Board) -> Features {
        Features::of(board, [self.moves(board).len(), self.moves(board.pass()).len()])
    }

    /// The move must be legal.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.flip(square, self.flips(board, square))
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Processor for Portable {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn moves(self, board: Board) -> Squares {
        board.moves()
    }

    #[inline(always)]
    fn flips(self, board: Board, square: Square) -> u64 {
        bitboard::flips(board.own, board.other, square.index())
    }

    /// It has the vectors that every processor of this architecture has.
    fn evaluate(self, weights: &Weights, board: Board) -> i32 {
        let features = self.features(board);
        dispatch!(Level::baseline(), simd => network::evaluate(simd, weights, &features))
    }
}

/// The processor that a search is to use.
#[derive(Clone, Copy)]
pub enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Instructions {
    pub fn quickest() -> Instructions {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Level::new().as_avx2() {
            return Instructions::Avx2(avx2);
        }
        Instructions::Portable
    }
}

/// Each of a vector's four lanes follows one axis of the board.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use fearless_simd::prelude::*;
    use fearless_simd::u64x4;
    pub use fearless_simd::x86::Avx2;

    use super::{Board, Processor, Square, Squares, Weights, network};
    use crate::rules::othello::bitboard::{INNER_COLUMNS, RAYS};

    /// The distance in bits between neighbours, in the order of `RAYS`.
    const STEPS: [u64; 4] = [1, 7, 8, 9];

    #[inline(always)]
    fn union(lanes: u64x4<Avx2>) -> u64 {
        let (low, high) = lanes.split();
        let halves = low | high;
        halves[0] | halves[1]
    }

    impl Processor for Avx2 {
        #[inline(always)]
        fn run<T>(self, work: impl FnOnce() -> T) -> T {
            self.vectorize(work)
        }

        /// The same steps as in `bitboard::moves`.
        #[inline(always)]
        fn moves(self, board: Board) -> Squares {
            let step = u64x4::simd_from(self, STEPS);
            let two_steps = step + step;
            let inner = u64x4::simd_from(self, [INNER_COLUMNS, INNER_COLUMNS, !0, INNER_COLUMNS]);
            let own = u64x4::splat(self, board.own);
            let other = inner & board.other;
            let mut up = other & (own << step);
            let mut down = other & (own >> step);
            up |= other & (up << step);
            down |= other & (down >> step);
            let pairs_up = other & (other << step);
            let pairs_down = pairs_up >> step;
            for _ in 0..2 {
                up |= pairs_up & (up << two_steps);
                down |= pairs_down & (down >> two_steps);
            }
            Squares(union((up << step) | (down >> step)) & board.vacant())
        }

        #[inline(always)]
        fn flips(self, board: Board, square: Square) -> u64 {
            let [rising, falling] = RAYS[usize::from(square.index() % 64)];
            let rising = u64x4::simd_from(self, rising);
            let falling = u64x4::simd_from(self, falling);
            let step = u64x4::simd_from(self, STEPS);
            let own = u64x4::splat(self, board.own);
            let not_other = u64x4::splat(self, !board.other);
            let none = u64x4::splat(self, 0);

            // A run is what lies before the first square that is not the other's.
            let stops = rising & not_other;
            let up_to_stop = rising & (stops ^ (stops - 1));
            let up = (up_to_stop & own).simd_eq(none).select(none, up_to_stop & !own);

            // No instruction finds a lane's highest bit, so the stops are smeared along the ray.
            let mut beyond = falling & not_other;
            beyond |= beyond >> step;
            beyond |= beyond >> (step << 1);
            beyond |= beyond >> (step << 2);
            let run = falling & !beyond;
            let down = ((run >> step) & falling & own).simd_eq(none).select(none, run);

            union(up | down)
        }

        #[inline(always)]
        fn evaluate(self, weights: &Weights, board: Board) -> i32 {
            network::evaluate(self, weights, &self.features(board))
        }
    }
}
