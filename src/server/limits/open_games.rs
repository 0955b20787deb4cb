//! The two-player games that an address has opened, and that may still be open.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::domain::game::GameId;

#[derive(Default)]
pub struct OpenedGames(Arc<Mutex<Opened>>);

#[derive(Default)]
struct Opened {
    stored: BTreeSet<GameId>,
    /// How many are on their way to the log, where no projection can know of them yet.
    on_the_way: usize,
}

/// Room for one game, which counts from now on.
pub struct GamePlace {
    opened: Arc<Mutex<Opened>>,
    game: Option<GameId>,
}

impl GamePlace {
    pub fn fill(&mut self, game: GameId) {
        self.game = Some(game);
    }
}

/// The game counts even if its connection went before the answer came, since it may be stored.
impl Drop for GamePlace {
    fn drop(&mut self) {
        let mut opened = self.opened.lock();
        opened.on_the_way -= 1;
        if let Some(game) = self.game {
            opened.stored.insert(game);
        }
    }
}

impl OpenedGames {
    /// None if there are `most` already, though some may have ended.
    pub fn take_place(&self, most: usize) -> Option<GamePlace> {
        let mut opened = self.0.lock();
        if opened.stored.len() + opened.on_the_way >= most {
            return None;
        }
        opened.on_the_way += 1;
        Some(GamePlace { opened: Arc::clone(&self.0), game: None })
    }

    /// The games that may be open. Ask for them before reading the projection that says which have ended.
    pub fn stored(&self) -> Vec<GameId> {
        self.0.lock().stored.iter().copied().collect()
    }

    pub fn forget(&self, ended: impl Iterator<Item = GameId>) {
        let stored = &mut self.0.lock().stored;
        for game in ended {
            stored.remove(&game);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().stored.is_empty()
    }
}
