//! What every legal move of a position is worth, as far as the engine has looked.

use crate::rules::{Move, Position, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveValue {
    pub played: Move,
    /// The mover's lead in discs at the end. In the Spot Game it is 1 for a win and -1 for a loss.
    pub lead: i8,
    /// The number of the earlier Spot move whose pattern this one would repeat.
    pub repeats: Option<u8>,
    /// The opening that this move makes.
    pub opening_name: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    pub position: Position,
    /// The side that moves next. None where the game has ended.
    pub mover: Option<Seat>,
    /// How many moves ahead it has looked.
    pub depth: u8,
    pub is_exact: bool,
    /// No deeper values will follow.
    pub is_final: bool,
    /// From the best.
    pub moves: Vec<MoveValue>,
}

impl Values {
    pub fn of(&self, played: Move) -> Option<&MoveValue> {
        self.moves.iter().find(|value| value.played == played)
    }

    pub fn is_best(&self, value: &MoveValue) -> bool {
        self.moves.first().is_some_and(|best| best.lead == value.lead)
    }
}
