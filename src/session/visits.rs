//! The games that one connection sits at or watches, as far as it has been told.

use std::collections::{BTreeMap, VecDeque};

use crate::game::{GameId, Key, Sides, Status, View};
use crate::protocol::{Viewer, WayBack};

/// A watcher has no seat. The key is kept to remind the player how to come back.
type Seating = Option<(Sides, Option<Key>)>;

const MOST_KEPT_KEYS: usize = 16;

#[derive(Default)]
pub struct Visits {
    unfinished: BTreeMap<GameId, Seating>,
    finished: BTreeMap<GameId, Seating>,
    /// Where commands go that name no game.
    pub current: Option<GameId>,
    /// A game in play that waits for this account, so that a move with no other game is for it.
    pub expected: Option<GameId>,
    /// The keys of the seats that were left last, from the oldest.
    kept_keys: VecDeque<(GameId, Key)>,
}

impl Visits {
    pub fn count(&self) -> usize {
        self.unfinished.len() + self.finished.len()
    }

    pub fn unfinished(&self) -> usize {
        self.unfinished.len()
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        self.unfinished.keys().chain(self.finished.keys()).copied()
    }

    pub fn is_unfinished(&self, game: GameId) -> bool {
        self.unfinished.contains_key(&game)
    }

    pub fn includes(&self, game: GameId) -> bool {
        self.unfinished.contains_key(&game) || self.finished.contains_key(&game)
    }

    fn seat(&self, game: GameId) -> Option<&(Sides, Option<Key>)> {
        self.unfinished.get(&game).or_else(|| self.finished.get(&game))?.as_ref()
    }

    pub fn sides(&self, game: GameId) -> Option<Sides> {
        self.seat(game).map(|&(sides, _)| sides)
    }

    pub fn key(&self, game: GameId) -> Option<&Key> {
        self.seat(game)?.1.as_ref()
    }

    /// Without a `seat` it is to watch, which gives up no seat.
    pub fn arrive(&mut self, view: &View, seat: Seating) {
        self.expected.take_if(|game| *game == view.game && seat.is_some());
        let seat = seat.or(self.leave(view.game));
        self.unfinished.insert(view.game, seat);
        self.observe(view);
    }

    /// Gives the seat that was held.
    pub fn leave(&mut self, game: GameId) -> Seating {
        self.unfinished.remove(&game).or_else(|| self.finished.remove(&game))?
    }

    /// The same, but `resume` will need no key.
    pub fn leave_for_now(&mut self, game: GameId) -> Seating {
        let seat = self.leave(game);
        if let Some((_, Some(key))) = &seat {
            self.kept_keys.drain(..self.kept_keys.len().saturating_sub(MOST_KEPT_KEYS - 1));
            self.kept_keys.push_back((game, key.clone()));
        }
        seat
    }

    /// The key of a seat that this connection has, or has had.
    pub fn known_key(&self, game: GameId) -> Option<&Key> {
        self.key(game).or_else(|| Some(&self.kept_keys.iter().rfind(|(it, _)| *it == game)?.1))
    }

    /// The games in which it has a seat, or has had one.
    pub fn seats(&self) -> impl Iterator<Item = GameId> {
        let held = self.games().filter(|&game| self.seat(game).is_some());
        held.chain(self.kept_keys.iter().map(|&(game, _)| game))
    }

    /// Leaves the oldest finished game that is not wanted, to make room.
    pub fn leave_a_finished_game(&mut self, is_wanted: impl Fn(GameId) -> bool) -> Option<GameId> {
        let game = self.finished.keys().copied().find(|&game| !is_wanted(game))?;
        self.finished.remove(&game).map(|_| game)
    }

    /// Takes note of the game's status, and says where the client stands to it.
    pub fn observe(&mut self, view: &View) -> Viewer {
        let (home, other) = match view.status {
            Status::Finished => (&mut self.finished, &mut self.unfinished),
            _ => (&mut self.unfinished, &mut self.finished),
        };
        let seat = match home.get(&view.game) {
            Some(seat) => seat,
            None => {
                other.remove(&view.game).map_or(&None, |seat| home.entry(view.game).or_insert(seat))
            }
        };
        let sides = seat.as_ref().map(|&(sides, _)| sides);
        Viewer { sides, is_elsewhere: self.current != Some(view.game) }
    }

    /// The seats in unfinished games.
    pub fn ways_back(&self) -> Vec<WayBack> {
        self.unfinished.iter().filter_map(|(&game, seat)| Some((game, seat.clone()?.1))).collect()
    }
}
