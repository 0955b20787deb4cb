//! Finds the built-in puzzles in the bot's games against itself. It always finds the same ones.

use super::puzzles;
use crate::engine::{self, Level};
use crate::rules::{Line, Move, Position, Square, othello};

/// Below this level, a choice of two moves is enough.
const THREE_MOVES_FROM: u8 = 2;
/// From this level, the move that flips the most is never the answer.
const UNOBVIOUS_FROM: u8 = 3;

/// The puzzles of a level, each with its answer. There is no end to them.
pub fn of_level(level: u8) -> impl Iterator<Item = (othello::Position, Move)> {
    (0..).filter_map(move |game: u64| {
        let position = play_until(level, u64::from(level) << 32 | game)?;
        let answer = puzzles::answer(&position)?;
        is_worth_asking(&position, answer, level).then_some((position, answer))
    })
}

/// Plays one game until it has the empty squares of that level.
fn play_until(level: u8, seed: u64) -> Option<othello::Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut line = Line::othello(othello::Position::START);
    loop {
        let Position::Othello(position) = line.position() else { return None };
        if puzzles::level(&position) == Some(level) {
            return Some(position.unblocked());
        }
        let advice = engine::choose(&line, Level::QUICK, random.u64(..), &|| false)?;
        line.play(advice.played).ok()?;
    }
}

fn is_worth_asking(position: &othello::Position, answer: Move, level: u8) -> bool {
    let own_discs =
        |square: Square| position.play(square).map_or(0, |it| it.discs()[position.turn().index()]);
    let greediest = position.legal().max_by_key(|&square| own_discs(square)).map(Move::Othello);
    (level < THREE_MOVES_FROM || position.legal().len() >= 3)
        && (level < UNOBVIOUS_FROM || greediest != Some(answer))
}
