//! The rules of both games, with diagrams that the rules themselves draw.

use super::lessons::Setting;
use crate::rules::{Kind, Line, othello};

#[derive(Debug)]
pub struct Rules {
    pub kind: Kind,
    /// What comes before the diagrams, and what comes after them.
    pub paragraphs: [&'static str; 2],
    /// Each with its caption.
    pub diagrams: Vec<(&'static str, Line)>,
}

const OTHELLO: [&str; 2] = [
    "Black and White take turns to put down a disc, and Black begins. The disc must trap a straight \
    line of the other colour between itself and another of your own: across, up, down or \
    diagonally. Every trapped disc flips to your colour.",
    "If you have no such move, you pass. When neither side can move, the game is over, and whoever \
    has more discs wins.",
];

const SPOT: [&str; 2] = [
    "Two players take turns. A move puts a spot on an empty cell, or takes any spot off. You lose if \
    you make a pattern that an earlier move made, even if it is turned by a quarter, a half or \
    three quarters.",
    "A mirror image is a different pattern. If nobody has lost after twice as many moves as the board \
    has rows, the game is a draw.",
];

pub fn of(kind: Kind) -> Option<Rules> {
    let (paragraphs, diagrams) = match kind {
        Kind::Othello => {
            let start = Line::othello(othello::Position::START);
            let mut next = start.clone();
            next.play("f5".parse().ok()?).ok()?;
            (
                OTHELLO,
                vec![("Black can play on each mark.", start), ("Black's f5 has flipped e5.", next)],
            )
        }
        Kind::Spot => {
            const MOVES: &[&str] = &["1 1 +", "1 2 +", "2 3 +", "1 2 -", "1 3 +", "1 1 -"];
            let after = |moves| Setting::Spot(3, &MOVES[..moves]).line();
            (
                SPOT,
                vec![("Move 2 made this.", after(2)?), ("The same, turned: it loses.", after(6)?)],
            )
        }
    };
    Some(Rules { kind, paragraphs, diagrams })
}
