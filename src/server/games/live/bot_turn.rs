//! When the bot is to search, and for how long.

use crate::domain::game::{Game, Millis, Name};
use crate::engine::Level;
use crate::rules::Line;

/// The server that stored the last event searches. The others wait this long for its move.
const STAND_BY_MS: Millis = 2_000;

/// A position to think about.
pub struct Search {
    pub line: Line,
    pub level: Level,
    /// The bot's opponent. None for a hint, whose asker has been checked.
    pub opponent: Option<Name>,
    pub allowance_ms: Millis,
}

impl Search {
    /// The longest search. With the log and the network, a move still comes within a second.
    pub const LONGEST_MS: Millis = 900;

    pub fn hint(line: Line) -> Search {
        Search { line, level: Level::STRONGEST, opponent: None, allowance_ms: Search::LONGEST_MS }
    }

    /// The bot's next move, within what its clock can spare.
    pub(super) fn of(game: &Game, level: Level, now: Millis) -> Search {
        let increment = game.setup().conditions.clock.map_or(0, |clock| clock.increment_ms.into());
        let spare = |left: Millis| (left / 25 + increment / 2).min(left / 4);
        let allowance = game.deadline().map_or(Millis::MAX, |it| spare(it.saturating_sub(now)));
        Search {
            line: game.line().clone(),
            level,
            opponent: Some(game.setup().creator.name.clone()),
            allowance_ms: allowance.min(Search::LONGEST_MS),
        }
    }
}

/// The bot's level, if it is to move.
pub fn level_to_move(game: &Game) -> Option<Level> {
    game.bot().filter(|&(seat, _)| seat == game.mover()).map(|(_, level)| level)
}

/// Until when a server that did not store the last event leaves the move to the one that did.
pub fn stand_by_until(game: &Game) -> Millis {
    let left = game.deadline().map_or(Millis::MAX, |it| it.saturating_sub(game.last_at()));
    game.last_at() + STAND_BY_MS.min(left / 3)
}
