//! When each slow game's flag falls, so that the game itself need not be in memory.

use crate::domain::game::{EventKind, GameId, Millis};

#[derive(Clone, Default)]
pub struct SlowFlags {
    by_game: imbl::OrdMap<GameId, Millis>,
    by_time: imbl::OrdSet<(Millis, GameId)>,
}

impl SlowFlags {
    pub fn is_empty(&self) -> bool {
        self.by_game.is_empty()
    }

    pub fn get(&self, game: GameId) -> Option<Millis> {
        self.by_game.get(&game).copied()
    }

    pub fn fallen(&self, now: Millis) -> impl Iterator<Item = GameId> {
        self.by_time.iter().take_while(move |&&(at, _)| at <= now).map(|&(_, game)| game)
    }

    pub(super) fn set(&mut self, game: GameId, flag: Option<Millis>) {
        if let Some(before) = self.get(game) {
            self.by_game.remove(&game);
            self.by_time.remove(&(before, game));
        }
        self.by_game.extend(flag.map(|at| (game, at)));
        self.by_time.extend(flag.map(|at| (at, game)));
    }

    /// For a game that is in play, with so long for each move. `at` is the server's time.
    pub(super) fn evolve(&mut self, game: GameId, kind: &EventKind, at: Millis, move_ms: Millis) {
        let flag = match *kind {
            EventKind::Outage { millis } => self.get(game).map(|flag| flag + millis),
            EventKind::SetBack { millis } => self.get(game).map(|flag| flag.saturating_sub(millis)),
            EventKind::Created(_) | EventKind::Arrived { .. } => Some(at + move_ms),
            _ if kind.sets_position() => Some(at + move_ms),
            _ => return,
        };
        self.set(game, flag);
    }
}
