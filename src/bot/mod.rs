//! The computer opponent. Its caller gives a search its random seed, and tells it when to stop.

mod advice;
mod level;
pub mod othello;
mod spot;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use crate::rules::{Line, Position};
pub use advice::Advice;
pub use level::Level;

/// A move for the side that moves next, or None if the line has ended. It answers however soon
/// `should_stop` comes true.
pub fn choose(
    line: &Line,
    level: Level,
    seed: u64,
    should_stop: &dyn Fn() -> bool,
) -> Option<Advice> {
    let mut random = Rng::with_seed(seed);
    match line.position() {
        _ if line.ending().is_some() => None,
        Position::Othello(position) => {
            othello::choose(&position.unblocked(), level, &mut random, should_stop)
        }
        Position::Spot(_) => {
            let played = spot::choose(line, level, &mut random, should_stop)?;
            Some(Advice { played, lead: None, is_exact: false })
        }
    }
}
