//! The computer opponent and reviewer. Its caller gives a search its random seed, and tells it when
//! to stop.

mod advice;
mod level;
pub mod openings;
pub mod othello;
mod review;
mod spot;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use crate::rules::{Kind, Line, Position};
pub use advice::Advice;
pub use level::Level;
pub use review::{Judgement, Progress, Review};

/// A move for the side that moves next, or None if the line has ended. It answers however soon
/// `should_stop` comes true.
pub fn choose(
    line: &Line,
    level: Level,
    seed: u64,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    if line.ending().is_some() {
        return None;
    }
    let mut random = Rng::with_seed(seed);
    match line.position() {
        Position::Othello(position) => {
            othello::choose(&position.unblocked(), level, &mut random, should_stop)
        }
        Position::Spot(_) => {
            let played = spot::choose(line, level, &mut random, should_stop)?;
            Some(Advice { played, lead: None, is_exact: false })
        }
    }
}

/// The same line always gets the same review. None if it was told to stop.
pub fn review(line: &Line, progress: &Progress) -> Option<Review> {
    let kind = line.position().kind();
    let judgements = match kind {
        Kind::Othello => othello::review::judge(line, progress),
        Kind::Spot => spot::judge(line, progress),
    };
    Some(Review { kind, judgements: judgements? })
}
