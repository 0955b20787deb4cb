//! Learns the engine's Othello weights from nothing, by playing itself. It is seeded.
//!
//! `cargo run --release --example train -- src/engine/othello/weights.bin`

// The engine is no part of the library's public interface, so its source is included here.
#[allow(dead_code, unused_imports, reason = "only the search is used")]
#[path = "../../src/engine/mod.rs"]
mod engine;
mod fit;
mod games;
#[allow(dead_code, unused_imports, reason = "only the bitboards are used")]
#[path = "../../src/rules/mod.rs"]
mod rules;

use anyhow::{Context, anyhow};
use engine::othello::network::Weights;
use fastrand::Rng;
use fit::Network;
use games::{Care, Sample};

/// Each round's games are played in so many parts at once.
const PARTS: u64 = 8;
const PASSES: usize = 8;

/// Each round plays with the last one's weights, and new ones are then fitted to its games.
struct Round {
    games: usize,
    care: Care,
    /// The games of the round before are good enough to learn from again.
    keeps_earlier: bool,
}

const fn round(games: usize, depth: u8, exact_from: u32, trace: f32, keeps_earlier: bool) -> Round {
    Round { games, care: Care { depth, exact_from, trace }, keeps_earlier }
}

const ROUNDS: [Round; 9] = [
    round(16_000, 1, 6, 1.0, false),
    round(16_000, 2, 8, 0.9, false),
    round(16_000, 2, 10, 0.9, false),
    round(16_000, 2, 10, 0.9, false),
    round(16_000, 2, 10, 0.9, false),
    round(48_000, 2, 10, 0.8, false),
    round(80_000, 3, 12, 0.8, false),
    round(280_000, 4, 14, 0.8, false),
    round(160_000, 6, 16, 0.75, true),
];

fn play(weights: &Weights, round: &Round, seed: u64) -> anyhow::Result<Vec<Sample>> {
    let games = round.games / PARTS as usize;
    std::thread::scope(|scope| {
        let play_part =
            |part| scope.spawn(move || games::play(weights, round.care, games, seed + part));
        let parts: Vec<_> = (0..PARTS).map(play_part).collect();
        let mut samples = Vec::new();
        for part in parts {
            samples.extend(part.join().map_err(|_| anyhow!("a game failed"))?);
        }
        Ok(samples)
    })
}

fn main() -> anyhow::Result<()> {
    let path = std::env::args().nth(1).context("expected the file to write")?;
    let mut random = Rng::with_seed(220);
    let mut weights = Network::untrained(&mut random).bytes();
    let mut samples = Vec::new();
    for (number, round) in (1..).zip(&ROUNDS) {
        if !round.keeps_earlier {
            samples.clear();
        }
        samples.extend(play(weights.as_slice().try_into()?, round, number * PARTS)?);
        let mut network = Network::untrained(&mut random);
        network.fit(&mut samples, PASSES, &mut random);
        weights = network.bytes();
        std::fs::write(&path, &weights)?;
        eprintln!("round {number} of {}: {} positions", ROUNDS.len(), samples.len());
    }
    Ok(())
}
