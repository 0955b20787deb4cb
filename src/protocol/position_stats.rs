//! What `explore` finds.

use super::page::Page;
use crate::domain::game::GameId;
use crate::engine::opening_names;
use crate::rules::othello::Position;
use crate::rules::{Seat, Square};

/// How some games ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: u64,
    /// Black's wins and White's.
    pub wins: [u64; 2],
    pub draws: u64,
}

impl Tally {
    /// The seat's percentage of the points in the games that have a result.
    pub fn score(&self, seat: Seat) -> Option<f64> {
        let finished = self.wins[0] + self.wins[1] + self.draws;
        let points = self.wins[seat.index()] as f64 + self.draws as f64 / 2.0;
        (finished > 0).then(|| (1_000.0 * points / finished as f64).round() / 10.0)
    }
}

/// A move that was played from the position.
#[derive(Clone, Debug)]
pub struct Choice {
    /// More than one where the position's own symmetry makes them the same move.
    pub squares: Vec<Square>,
    pub tally: Tally,
}

/// What the games say of one position, all turned to match it.
#[derive(Clone, Debug)]
pub struct PositionStats {
    /// The position, after the pass of a side that has no move.
    pub position: Position,
    pub tally: Tally,
    /// The moves that followed, from the most played.
    pub choices: Vec<Choice>,
    /// The games, from the newest.
    pub games: Page<GameId>,
}

impl PositionStats {
    /// The name of the opening that the choice leads to.
    pub fn opening_name(&self, choice: &Choice) -> Option<&'static str> {
        opening_names::of_position(&self.position.play(*choice.squares.first()?).ok()?)
    }
}
