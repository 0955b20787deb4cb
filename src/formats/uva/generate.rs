//! Valid inputs in which each game sets a trap for some wrong solution.

use fastrand::Rng;

use super::case::Case;
use super::{othello_inputs, spot_inputs};
use crate::rules::Kind;

pub fn generate(kind: Kind, games: usize, seed: u64) -> Vec<Case> {
    let mut random = Rng::with_seed(seed);
    let mut cases = Vec::new();
    for index in 0..games {
        cases.push(match kind {
            Kind::Othello => othello_inputs::game(index, &mut random),
            Kind::Spot => spot_inputs::next_game(&cases, &mut random),
        });
    }
    cases
}
