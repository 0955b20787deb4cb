//! A row for each of millions of games, by number. Clones share all but the pages that change.
//!
//! A persistent map would do the same, but its half-empty nodes would double the memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::game::GameId;

pub const GAMES_A_PAGE: u64 = 512;

pub trait Row: Clone {
    fn game(&self) -> GameId;
}

#[derive(Clone)]
pub struct GameTable<R>(BTreeMap<u64, Arc<Vec<R>>>);

impl<R> Default for GameTable<R> {
    fn default() -> GameTable<R> {
        GameTable(BTreeMap::new())
    }
}

impl<R: Row> GameTable<R> {
    pub fn len(&self) -> usize {
        self.0.values().map(|page| page.len()).sum()
    }

    pub fn get(&self, game: GameId) -> Option<&R> {
        let page = self.0.get(&(game.0 / GAMES_A_PAGE))?;
        page.get(page.binary_search_by_key(&game, R::game).ok()?)
    }

    pub fn get_mut(&mut self, game: GameId) -> Option<&mut R> {
        let page = self.0.get_mut(&(game.0 / GAMES_A_PAGE))?;
        let place = page.binary_search_by_key(&game, R::game).ok()?;
        Arc::make_mut(page).get_mut(place)
    }

    /// It takes the place of any row of the same game.
    pub fn insert(&mut self, row: R) {
        let page = Arc::make_mut(self.0.entry(row.game().0 / GAMES_A_PAGE).or_default());
        if page.len() == page.capacity() {
            page.reserve_exact(page.len().max(4).min(GAMES_A_PAGE as usize - page.len()));
        }
        match page.last() {
            Some(last) if last.game() < row.game() => page.push(row),
            _ => match page.binary_search_by_key(&row.game(), R::game) {
                Ok(place) => page[place] = row,
                Err(place) => page.insert(place, row),
            },
        }
    }

    pub fn remove(&mut self, game: GameId) {
        if let Some(page) = self.0.get_mut(&(game.0 / GAMES_A_PAGE)) {
            Arc::make_mut(page).retain(|row| row.game() != game);
        }
    }

    /// From the oldest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &R> {
        self.0.values().flat_map(|page| page.iter())
    }
}
