//! Fits the network to samples, by gradient descent on one sample at a time.

use fastrand::Rng;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::engine::othello::board::Board;
use crate::engine::othello::network::{
    DISC, MOBILITY_ROWS, OUTPUT_ROWS, OUTPUT_UNIT, ROWS, SIDES, WIDTH,
};
use crate::engine::othello::processor::{Portable, Processor};
use crate::games::Sample;
use crate::rules::Symmetry;

type Row = [f32; WIDTH];

const FIRST_RATE: f32 = 0.0012;
/// Output weights learn this much more slowly, since they are multiplied by large sums.
const OUTPUT_RATE: f32 = 0.005;
/// A larger error teaches no more than this one, since a few targets are far off.
const LARGEST_ERROR: f32 = 12.0 * DISC as f32;

/// The weights before they are rounded to bytes.
pub struct Network(Vec<Row>);

impl Network {
    /// Half of the sums count for the mover, and half against.
    pub fn untrained(random: &mut Rng) -> Network {
        let mut rows = vec![[0.0; WIDTH]; ROWS];
        for row in &mut rows[..MOBILITY_ROWS] {
            row.fill_with(|| (random.f32() - 0.5) * 2.0);
        }
        let sign = |lane: usize| if lane.is_multiple_of(2) { 1.0 } else { -1.0 };
        rows[OUTPUT_ROWS..].fill(std::array::from_fn(|lane| sign(lane) * OUTPUT_UNIT as f32));
        Network(rows)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.as_flattened().iter().map(|weight| weight.round() as i8 as u8).collect()
    }

    /// Goes through the samples so many times, with ever smaller steps.
    pub fn fit(&mut self, samples: &mut [Sample], passes: usize, random: &mut Rng) {
        let steps = (passes * samples.len()) as f32;
        let symmetries = Symmetry::all();
        for pass in 0..passes {
            random.shuffle(samples);
            for (index, sample) in samples.iter().enumerate() {
                let rate = FIRST_RATE * (1.0 - (pass * samples.len() + index) as f32 / steps);
                let board = sample.board.image(symmetries[random.usize(..8)]);
                dispatch!(Level::new(), simd => self.learn(simd, board, sample.target, rate));
            }
        }
    }

    #[inline(always)]
    fn learn<S: Simd>(&mut self, simd: S, board: Board, target: f32, rate: f32) {
        let features = Portable.features(board);
        let zero = f32x16::splat(simd, 0.0);
        let output = self.row(simd, features.output) / OUTPUT_UNIT as f32;
        let common = self.row(simd, features.common[0]) + self.row(simd, features.common[1]);
        let mut sums = [common; SIDES];
        let mut hidden = zero;
        for (side, sums) in sums.iter_mut().enumerate() {
            for row in features.of_side(side) {
                *sums += self.row(simd, row);
            }
            hidden += sums.max(zero);
        }
        let score: f32 = (hidden * output).iter().sum();
        let step = rate * (target - score).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let mut all_changes = zero;
        for (side, sums) in sums.iter().enumerate() {
            let change = sums.simd_gt(zero).select(output * step, zero);
            for row in features.of_side(side) {
                self.nudge(simd, row, change);
            }
            all_changes += change;
        }
        for row in features.common {
            self.nudge(simd, row, all_changes);
        }
        self.nudge(simd, features.output, hidden * (step * OUTPUT_RATE));
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> f32x16<S> {
        f32x16::simd_from(simd, self.0[row])
    }

    #[inline(always)]
    fn nudge<S: Simd>(&mut self, simd: S, row: usize, change: f32x16<S>) {
        let most = f32x16::splat(simd, f32::from(i8::MAX));
        self.0[row] = *(self.row(simd, row) + change).min(most).max(-most);
    }
}
