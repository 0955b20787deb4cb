//! Somebody who is connected.

use serde::{Deserialize, Serialize};

use crate::domain::account::Rating;
use crate::domain::game::{GameId, Millis, Name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visitor {
    pub name: Name,
    /// When they took that name.
    pub since: Millis,
    /// The latest two-player game that they sit at, unless it has finished.
    pub game: Option<GameId>,
    /// Their rating in Othello.
    pub rating: Option<Rating>,
}
