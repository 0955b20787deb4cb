//! A shard's games, and which of them stay in memory. The others come back by replay.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::live::LiveGame;
use crate::domain::game::GameId;
use crate::runtime::METRICS;
use crate::server::limits::{Budget, measured};

/// How many sweeps with no request a game stays in memory.
const IDLE_SWEEPS: u64 = 60;
const FINISHED_IDLE_SWEEPS: u64 = 2;
/// About 64 MB for all shards, in the unit of `LiveGame::weight`.
const MOST_WEIGHT: u64 = 2_000_000;
const FEW_GAMES: usize = 500;

pub struct CachedGame {
    pub game: LiveGame,
    /// The sweep before which it was last wanted. 0 for a game that was left, which rarely is again.
    last_used: u64,
    /// The game has had to be read from the store, so it is worth keeping for a while.
    was_loaded: bool,
    /// The budget of whoever last asked for it, which pays for the work on it.
    pub payer: Option<Arc<Budget>>,
}

pub struct Cache {
    entries: FxHashMap<GameId, Box<CachedGame>>,
    most_weight: u64,
    sweeps: u64,
    loaded_weight: u64,
    /// How many games `next_few` has given in this round.
    given: usize,
    /// This shard's part of the gauge.
    counted: i64,
}

impl Cache {
    pub fn new(shards: usize) -> Cache {
        Cache {
            entries: FxHashMap::default(),
            most_weight: MOST_WEIGHT / shards as u64,
            sweeps: 0,
            loaded_weight: 0,
            given: 0,
            counted: 0,
        }
    }

    pub fn get(&mut self, id: GameId) -> Option<&mut LiveGame> {
        self.entries.get_mut(&id).map(|entry| &mut entry.game)
    }

    pub fn payer(&self, id: GameId) -> Option<Arc<Budget>> {
        self.entries.get(&id)?.payer.clone()
    }

    /// The next few games of a round that covers them all. One that comes or goes meanwhile may
    /// make another miss a round.
    pub fn next_few(&mut self) -> impl Iterator<Item = GameId> {
        let first = if self.given < self.entries.len() { self.given } else { 0 };
        self.given = first + FEW_GAMES;
        self.entries.keys().copied().skip(first).take(FEW_GAMES)
    }

    pub fn entry(&mut self, id: GameId) -> &mut CachedGame {
        let new = || {
            Box::new(CachedGame {
                game: LiveGame::new(id),
                last_used: 0,
                was_loaded: false,
                payer: None,
            })
        };
        self.entries.entry(id).or_insert_with(new)
    }

    /// The game, for a request.
    pub fn touch(&mut self, id: GameId, is_leaving: bool) -> &mut CachedGame {
        let sweep = self.sweeps + 1;
        let entry = self.entry(id);
        entry.last_used = if is_leaving && !entry.was_loaded { 0 } else { sweep };
        entry
    }

    pub fn note_loaded(&mut self, id: GameId) {
        let entry = self.entry(id);
        entry.was_loaded = true;
        self.loaded_weight += entry.game.weight();
        if self.loaded_weight > self.most_weight / 4 {
            self.shrink();
        }
    }

    /// Works on a game, and frees it at once if it is of no further use.
    pub fn work_on(&mut self, id: GameId, work: impl FnOnce(&mut LiveGame)) {
        let Some(entry) = self.entries.get_mut(&id) else { return };
        measured(entry.payer.as_deref(), || work(&mut entry.game));
        if entry.game.is_deserted() && (entry.game.weight() == 0 || entry.last_used == 0) {
            self.entries.remove(&id);
        } else if entry.game.is_finished() && !entry.was_loaded {
            // Its memory is still in the processor's cache, and serves the next new game.
            entry.game.unload();
        }
    }

    /// Visits every game, and frees those that are idle.
    pub fn sweep(&mut self, mut visit: impl FnMut(&mut LiveGame)) {
        self.sweeps += 1;
        self.entries.retain(|_, entry| {
            visit(&mut entry.game);
            let patience =
                if entry.game.is_finished() { FINISHED_IDLE_SWEEPS } else { IDLE_SWEEPS };
            if entry.last_used + patience <= self.sweeps {
                entry.game.unload();
            }
            entry.game.weight() > 0 || !entry.game.is_deserted()
        });
        self.shrink();
    }

    /// Frees the longest unused until the rest are within bounds.
    fn shrink(&mut self) {
        let mut loaded: Vec<_> =
            self.entries.values_mut().filter(|it| it.game.weight() > 0).collect();
        let mut weight: u64 = loaded.iter().map(|entry| entry.game.weight()).sum();
        METRICS.games_in_memory.inc_by(loaded.len() as i64 - self.counted);
        self.counted = loaded.len() as i64;
        self.loaded_weight = 0;
        if weight > self.most_weight {
            loaded.sort_unstable_by_key(|entry| (!entry.game.is_finished(), entry.last_used));
            for entry in loaded {
                if weight > self.most_weight {
                    weight -= entry.game.weight();
                    entry.game.unload();
                    weight += entry.game.weight();
                }
            }
        }
    }
}
