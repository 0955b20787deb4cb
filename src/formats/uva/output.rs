//! The lines that UVa judges compare. The text style begins its replies with them too.

use crate::domain::game::View;
use crate::rules::{Position, Seat, othello};

/// The answer to `L`.
pub fn legal_moves(position: &othello::Position) -> String {
    let moves = position.legal().map(|square| format!("({},{})", square.row(), square.column()));
    let moves: Vec<String> = moves.collect();
    if moves.is_empty() { "No legal move.\n".to_owned() } else { moves.join(" ") + "\n" }
}

/// The answer to `Q`.
pub fn rows(position: &Position) -> String {
    position.rows().map(|row| row + "\n").collect()
}

/// The answer to the move that led to `view`. In the Spot Game only the last move has one.
pub fn after_move(view: &View) -> String {
    if let Some([black, white]) = view.position.discs() {
        return format!("Black - {black:2} White - {white:2}\n");
    }
    let Some(outcome) = view.outcome else { return String::new() };
    match outcome.winner {
        Some(Seat::First) => format!("Player 1 wins on move {}\n", view.moves),
        Some(Seat::Second) => format!("Player 2 wins on move {}\n", view.moves),
        None => "Draw\n".to_owned(),
    }
}
