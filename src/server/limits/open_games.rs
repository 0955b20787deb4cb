//! The two-player games that an address has opened, and that may still be open.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::domain::game::{Addressee, GameId, Status};

/// An agenda has room for several times as many, so one address cannot fill it.
pub const MOST_CHALLENGES_TO_ONE: usize = 50;

#[derive(Default)]
pub struct OpenedGames(Arc<Mutex<Opened>>);

/// Each game has the person whom it challenges, for as long as it may be waiting for them.
#[derive(Default)]
struct Opened {
    stored: BTreeMap<GameId, Option<Addressee>>,
    /// These are on their way to the log, where no projection can know of them yet.
    on_the_way: Vec<Option<Addressee>>,
}

/// Which limit a further game would pass.
#[derive(Clone, Copy)]
pub enum NoPlace {
    TooManyGames,
    TooManyChallenges,
}

/// Room for one game, which counts from now on.
pub struct GamePlace {
    opened: Arc<Mutex<Opened>>,
    challenged: Option<Addressee>,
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
        if let Some(index) = opened.on_the_way.iter().position(|it| *it == self.challenged) {
            opened.on_the_way.swap_remove(index);
        }
        if let Some(game) = self.game {
            opened.stored.insert(game, self.challenged.take());
        }
    }
}

impl OpenedGames {
    /// A refusal may count games that have started or ended since the last `update`.
    pub fn take_place(
        &self,
        most: usize,
        challenged: Option<Addressee>,
    ) -> Result<GamePlace, NoPlace> {
        let mut opened = self.0.lock();
        if opened.stored.len() + opened.on_the_way.len() >= most {
            return Err(NoPlace::TooManyGames);
        }
        if challenged.is_some() {
            let all = opened.stored.values().chain(&opened.on_the_way);
            if all.filter(|it| **it == challenged).count() >= MOST_CHALLENGES_TO_ONE {
                return Err(NoPlace::TooManyChallenges);
            }
        }
        opened.on_the_way.push(challenged.clone());
        Ok(GamePlace { opened: Arc::clone(&self.0), challenged, game: None })
    }

    /// The games that may be open. Ask for them before reading the projection that `update` is to use.
    pub fn stored(&self) -> Vec<GameId> {
        self.0.lock().stored.keys().copied().collect()
    }

    /// Takes note of how those games stand now. `status` gives None for one that is no longer open.
    pub fn update(&self, games: Vec<GameId>, status: impl Fn(GameId) -> Option<Status>) {
        let stored = &mut self.0.lock().stored;
        for game in games {
            match status(game) {
                Some(Status::Waiting) => {}
                Some(Status::Playing) => {
                    stored.entry(game).and_modify(|challenged| *challenged = None);
                }
                Some(Status::Finished) | None => {
                    stored.remove(&game);
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().stored.is_empty()
    }
}
