//! What a client is told of its analysis board.

use std::sync::Arc;

use crate::domain::game::{GameId, Start, Variations, View};
use crate::engine::{Values, opening_names};
use crate::rules::{Move, Position, Seat};

/// The position on the board, and its place among the variations.
#[derive(Debug)]
pub struct AnalysisPosition {
    pub view: View,
    pub start: Start,
    /// The line that the position is on, from its start to its end, with the side that makes each move.
    pub moves: Vec<(Seat, Move)>,
    /// The moves that have been tried from here.
    pub tried: Vec<Move>,
    /// After how many moves the line leaves the main one, if it does.
    pub branches_after: Option<usize>,
    pub opening_name: Option<&'static str>,
    /// The first values. Deeper ones follow as notices.
    pub values: Arc<Values>,
    /// The reader's own game in play, whose moves need its number in front while the board is open.
    pub game_in_play: Option<GameId>,
    /// One that has begun for the reader, who has yet to sit down.
    pub game_to_resume: Option<GameId>,
}

impl AnalysisPosition {
    pub fn new(
        variations: &Variations,
        values: Arc<Values>,
        game_in_play: Option<GameId>,
    ) -> Option<AnalysisPosition> {
        Some(AnalysisPosition {
            view: variations.view()?,
            start: variations.start(),
            moves: variations.game()?.line().moves().to_vec(),
            tried: variations.tried(),
            branches_after: variations.branches_after(),
            opening_name: opening_names::of_line(variations.here()),
            values,
            game_in_play,
            game_to_resume: None,
        })
    }

    /// The words after `analyse` that open a board at this one's start.
    pub fn start_words(&self) -> String {
        match self.start {
            Start::Othello(position) if self.start != Start::default() => {
                let cells: String = Position::Othello(position).rows().collect();
                format!("from {cells} {}", if position.turn() == Seat::First { 'B' } else { 'W' })
            }
            start => start.variant().to_string(),
        }
    }
}

/// Further values for a position of the board.
#[derive(Debug)]
pub struct DeeperValues {
    /// The very position that they were started for.
    pub of: Arc<AnalysisPosition>,
    pub values: Arc<Values>,
}
