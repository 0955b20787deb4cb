//! Games of the engine against itself, as positions with the score that each should get.

use fastrand::Rng;

use crate::engine::othello::board::Board;
use crate::engine::othello::network::{DISC, Weights};
use crate::engine::othello::processor::Instructions;
use crate::engine::othello::reach::Reach;
use crate::engine::othello::search::Search;
use crate::engine::othello::transpositions::Table;
use crate::rules::othello::Position;

#[derive(Clone, Copy)]
pub struct Sample {
    pub board: Board,
    pub target: f32,
}

/// How well a batch of games is played.
#[derive(Clone, Copy)]
pub struct Care {
    pub depth: u8,
    pub exact_from: u32,
    /// How much of a position's target comes from the rest of the game rather than from its own search.
    pub trace: f32,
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

pub fn play(weights: &Weights, care: Care, games: usize, seed: u64) -> Vec<Sample> {
    let mut random = Rng::with_seed(seed);
    let mut samples = Vec::new();
    for _ in 0..games {
        let table = Table::new(care.exact_from.saturating_sub(4).max(10));
        let mut search = Search::with(Instructions::quickest(), weights, &table, &|| false);
        let mut target = 0.0;
        for (board, lesson) in game(&mut search, care, &mut random).into_iter().rev() {
            target = match lesson {
                Lesson::Pass => -target,
                Lesson::Followed(score) => care.trace * -target + (1.0 - care.trace) * score,
                Lesson::Alone(score) => score,
            };
            samples.push(Sample { board, target });
        }
    }
    samples
}

/// Random openings and a few random moves show the network positions that good play would not, but that
/// a search comes through.
fn game(search: &mut Search<'_>, care: Care, random: &mut Rng) -> Vec<(Board, Lesson)> {
    let mut board = Board::of(&Position::START);
    let mut lessons = Vec::new();
    let opening = 60 - random.u32(2..14);
    let moves_a_slip = random.u8(5..30);
    let mut guess = 0;
    loop {
        let is_exact = board.empties() <= care.exact_from;
        let reach = if is_exact { Reach::EXACT } else { Reach { depth: care.depth, caution: 1 } };
        if !is_exact || board.empties() == care.exact_from {
            let first_look = Reach::selective(care.depth.saturating_sub(2).max(1));
            guess = search.best(board, first_look, guess).map_or(0, |choice| choice.score);
        }
        let Some(best) = search.best(board, reach, guess) else {
            if board.pass().moves().is_empty() {
                lessons.push((board, Lesson::Alone((board.final_lead() * DISC) as f32)));
                break;
            }
            lessons.push((board, Lesson::Pass));
            board = board.pass();
            guess = -guess;
            continue;
        };
        let is_random = board.empties() > opening || random.u8(..moves_a_slip) == 0;
        let played = random.choice(board.moves()).filter(|_| is_random).unwrap_or(best.square);
        // With a whole trace, the network knows nothing yet, and its search would teach nothing.
        let is_followed = played == best.square || care.trace == 1.0;
        let lesson = if is_followed && !is_exact {
            Lesson::Followed(best.score as f32)
        } else {
            Lesson::Alone(best.score as f32)
        };
        lessons.push((board, lesson));
        board = board.play(played);
        guess = -best.score;
    }
    lessons
}
