//! Learns the bot's Othello weights from nothing, by playing itself. It is seeded, so the same
//! number of games always gives the same file.
//!
//! `cargo run --release --example train -- GAMES src/engine/othello/weights.bin`

// The engine is no part of the library's public interface, so its source is included here.
#[allow(dead_code, unused_imports, reason = "only the search is used")]
#[path = "../src/engine/mod.rs"]
mod engine;
#[allow(dead_code, unused_imports, reason = "only the bitboards are used")]
#[path = "../src/rules/mod.rs"]
mod rules;

use anyhow::Context;
use engine::othello::board::Board;
use engine::othello::patterns::{self, DISC, PHASES, WEIGHTS_A_PHASE, Weights};
use engine::othello::search::{INFINITY, Search};
use fastrand::Rng;

const GAMES_A_ROUND: u32 = 500;
const EXACT_EMPTIES: u32 = 11;
/// How much of a position's target comes from the rest of the game rather than from its search.
const TRACE: f32 = 0.6;

/// A position of a game, and what is learned from it.
struct Sample {
    board: Board,
    lesson: Lesson,
}

#[derive(Clone, Copy)]
enum Lesson {
    /// The mover passed, so the position is worth what the next one is.
    Pass,
    /// The search's score. Its best move was played, so the rest of the game counts too.
    Followed(f32),
    /// A score that stands alone, because it is exact or another move was played.
    Alone(f32),
}

fn main() -> anyhow::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (games, path) = arguments.next().zip(arguments.next()).context("expected GAMES FILE")?;
    let rounds = games.parse::<u32>()? / GAMES_A_ROUND;
    let mut learned = vec![0.0f32; size_of::<Weights>()];
    let mut random = Rng::with_seed(220);
    let round_off = |learned: &[f32]| learned.iter().map(|it| it.round() as i8 as u8).collect();
    for round in 0..rounds {
        let progress = round as f32 / rounds as f32;
        let weights: Vec<u8> = round_off(&learned);
        let mut search = Search::new(weights.as_slice().try_into()?, 12, &|| false);
        let depth = if progress < 0.6 { 2 } else { 3 };
        let games: Vec<_> =
            (0..GAMES_A_ROUND).map(|_| play(&mut search, depth, &mut random)).collect();
        let rate = 0.004 * (1.0 - progress) + 0.0003;
        for game in &games {
            learn(&mut learned, game, rate);
        }
    }
    Ok(std::fs::write(path, round_off(&learned))?)
}

/// Random openings and a few random moves show the weights positions that good play would not.
fn play(search: &mut Search<'_>, depth: u32, random: &mut Rng) -> Vec<Sample> {
    let mut board = Board::of(&rules::othello::Position::START);
    let mut samples = Vec::new();
    let opening = 60 - random.u32(2..14);
    while board.empties() > 7 {
        let depth = if board.empties() <= EXACT_EMPTIES { EXACT_EMPTIES } else { depth };
        let Some((best, score)) = search.best(board, depth, -INFINITY, INFINITY) else {
            if board.pass().moves().is_empty() {
                let score = (board.final_lead() * DISC) as f32;
                samples.push(Sample { board, lesson: Lesson::Alone(score) });
                break;
            }
            samples.push(Sample { board, lesson: Lesson::Pass });
            board = board.pass();
            continue;
        };
        let is_random = board.empties() > opening || random.u8(..14) == 0;
        let played = random.choice(board.moves()).filter(|_| is_random).unwrap_or(best);
        let lesson = if played == best && depth < EXACT_EMPTIES {
            Lesson::Followed(score as f32)
        } else {
            Lesson::Alone(score as f32)
        };
        samples.push(Sample { board, lesson });
        board = board.play(played);
    }
    samples
}

fn learn(learned: &mut [f32], game: &[Sample], rate: f32) {
    let mut target = 0.0;
    for &Sample { board, lesson } in game.iter().rev() {
        target = match lesson {
            Lesson::Pass => -target,
            Lesson::Followed(score) => TRACE * -target + (1.0 - TRACE) * score,
            Lesson::Alone(score) => score,
        };
        // Phases overlap, so that a score does not jump where one ends.
        let [early, late] =
            [board.empties() + 3, board.empties().saturating_sub(3)].map(patterns::phase);
        for weights in learned.chunks_mut(WEIGHTS_A_PHASE).take(PHASES.min(early + 1)).skip(late) {
            for board in [board, board.transpose()] {
                let mut places = Vec::with_capacity(41);
                patterns::features(board, |place| places.push(place));
                let error = target - places.iter().map(|&place| weights[place]).sum::<f32>();
                for place in places {
                    weights[place] = (weights[place] + rate * error).clamp(-127.0, 127.0);
                }
            }
        }
    }
}
