//! The computer opponent, analyst and reviewer. Its caller gives a search its random seed, and tells it when
//! to stop.

mod advice;
pub mod analysis;
pub mod learning;
mod level;
pub mod opening_names;
pub mod openings;
pub mod othello;
mod review;
mod spot;
#[cfg(test)]
mod tests;
mod values;

use fastrand::Rng;

use crate::rules::{Kind, Line, Position};
pub use advice::Advice;
pub use level::{Level, Strength};
pub use othello::flaws::Flaw;
pub use othello::transpositions::Table;
pub use review::{Grade, Judgement, Progress, Review};
pub use values::{MoveValue, Values};

/// A move for the side that moves next, or None if the line has ended. It answers however soon
/// `should_stop` comes true.
pub fn choose(
    line: &Line,
    strength: impl Into<Strength>,
    seed: u64,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    if line.ending().is_some() {
        return None;
    }
    let strength = strength.into();
    let mut random = Rng::with_seed(seed);
    match line.position() {
        Position::Othello(position) => {
            othello::choose(&position.unblocked(), strength, &mut random, should_stop)
        }
        Position::Spot(_) => {
            let played = spot::choose(line, strength.level, &mut random, should_stop)?;
            Some(Advice { played, lead: None, is_exact: false })
        }
    }
}

/// The same line always gets the same review. None if it was told to stop.
pub fn review(line: &Line, progress: &Progress) -> Option<Review> {
    let judgements = match line.position().kind() {
        Kind::Othello => othello::review::judge(line, progress),
        Kind::Spot => spot::judge(line, progress),
    };
    Some(Review::new(line, judgements?))
}
