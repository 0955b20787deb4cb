//! The summaries of all games.

use super::game_table::{GameTable, Row};
use crate::game::{GameId, Name, Summary};
use crate::protocol::Filter;

impl Row for Summary {
    fn game(&self) -> GameId {
        self.game
    }
}

#[derive(Clone, Default)]
pub struct GameList {
    games: GameTable<Summary>,
    /// So that each name is in memory once.
    names: imbl::HashMap<Name, ()>,
}

impl GameList {
    /// `names` are those that the summaries share.
    pub(super) fn new(games: GameTable<Summary>, names: impl Iterator<Item = Name>) -> GameList {
        GameList { games, names: names.map(|name| (name, ())).collect() }
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub(super) fn put(&mut self, mut summary: Summary) {
        for name in summary.names.iter_mut().flatten() {
            match self.names.get_key_value(name) {
                Some((known, ())) => *name = known.clone(),
                None => _ = self.names.insert(name.clone(), ()),
            }
        }
        self.games.insert(summary);
    }

    pub(super) fn remove(&mut self, game: GameId) {
        self.games.remove(game);
    }

    pub fn get(&self, game: GameId) -> Option<&Summary> {
        self.games.get(game)
    }

    /// From the oldest.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = &Summary> {
        self.games.iter()
    }

    /// The test for one game.
    pub fn matcher(&self, filter: &Filter) -> impl Fn(&Summary) -> bool {
        filter.compile(self.names.keys())
    }
}
