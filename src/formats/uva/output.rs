//! The lines that UVa judges compare. The text style begins its replies with them too.

use crate::domain::game::View;
use crate::rules::{Position, Seat, othello};

/// The answer to `L`.
pub fn legal_moves(position: &othello::Position) -> String {
    let moves = position.legal().map(|square| format!("({},{})", square.row(), square.column()));
    match moves.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() => "No legal move.\n".to_owned(),
        moves => moves + "\n",
    }
}

/// The answer to `Q`.
pub fn rows(position: &Position) -> String {
    position.rows().map(|row| row + "\n").collect()
}

/// The answer to the move that led to `view`. In the Spot Game only the last move has one.
pub fn after_move(view: &View) -> String {
    match (view.position.discs(), view.outcome.map(|outcome| outcome.winner)) {
        (Some([black, white]), _) => format!("Black - {black:2} White - {white:2}\n"),
        (None, Some(Some(winner))) => {
            let player = if winner == Seat::First { 1 } else { 2 };
            format!("Player {player} wins on move {}\n", view.moves)
        }
        (None, Some(None)) => "Draw\n".to_owned(),
        (None, None) => String::new(),
    }
}
