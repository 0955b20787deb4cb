//! The house opponent. A search is told when to stop by its caller, and its dice are seeded.

pub mod othello;
mod spot;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use crate::rules::{Line, Move, Position};

/// How well the bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    pub const USUAL: Level = Level(2);
    pub const STRONGEST: Level = Level(5);

    /// From 1 to 5.
    pub fn new(number: u64) -> Option<Level> {
        (1..=5).contains(&number).then_some(Level(number as u8))
    }

    pub fn get(self) -> u8 {
        self.0
    }

    fn pick<T: Copy>(self, for_each_level: [T; 5]) -> T {
        for_each_level[usize::from(self.0 - 1)]
    }
}

/// A move, and what the search thinks of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advice {
    pub played: Move,
    /// In Othello, the mover's lead in discs at the end.
    pub lead: Option<i8>,
    /// The lead is what best play gives, and no estimate.
    pub is_exact: bool,
}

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
            let position = if position.must_pass() { position.pass() } else { position };
            othello::choose(&position, level, &mut random, should_stop)
        }
        Position::Spot(_) => {
            let played = spot::choose(line, level, &mut random, should_stop)?;
            Some(Advice { played, lead: None, is_exact: false })
        }
    }
}
