//! The games that one connection sits at or watches, as far as it has been told.

use std::collections::BTreeMap;

use crate::game::{GameId, Key, Sides, Status, View};
use crate::protocol::Viewer;

struct Visit {
    /// None for a watcher. The key is kept to remind the player how to come back.
    seat: Option<(Sides, Key)>,
    is_finished: bool,
}

#[derive(Default)]
pub struct Visits {
    /// Boxed, since a B-tree makes room for eleven and most connections have one.
    visits: BTreeMap<GameId, Box<Visit>>,
    /// Where commands go that name no game.
    pub current: Option<GameId>,
}

impl Visits {
    pub fn count(&self) -> usize {
        self.visits.len()
    }

    pub fn games(&self) -> impl Iterator<Item = GameId> {
        self.visits.keys().copied()
    }

    pub fn includes(&self, game: GameId) -> bool {
        self.visits.contains_key(&game)
    }

    pub fn unfinished(&self) -> usize {
        self.visits.values().filter(|visit| !visit.is_finished).count()
    }

    /// Without a `seat` it is to watch, which gives up no seat.
    pub fn arrive(&mut self, view: &View, seat: Option<(Sides, Key)>) {
        let seat = seat.or(self.leave(view.game));
        self.visits.insert(
            view.game,
            Box::new(Visit { seat, is_finished: view.status == Status::Finished }),
        );
    }

    /// Gives the seat that was held.
    pub fn leave(&mut self, game: GameId) -> Option<(Sides, Key)> {
        self.visits.remove(&game)?.seat
    }

    /// Leaves the oldest finished game that is not wanted, to make room.
    pub fn leave_a_finished_game(&mut self, is_wanted: impl Fn(GameId) -> bool) -> Option<GameId> {
        let mut visits = self.visits.iter();
        let (&game, _) = visits.find(|&(&game, visit)| visit.is_finished && !is_wanted(game))?;
        self.visits.remove(&game).map(|_| game)
    }

    /// Takes note of the game's status, and says where the client stands to it.
    pub fn observe(&mut self, view: &View) -> Viewer {
        let sides = self.visits.get_mut(&view.game).and_then(|visit| {
            visit.is_finished = view.status == Status::Finished;
            visit.seat.as_ref().map(|&(sides, _)| sides)
        });
        Viewer { sides, is_elsewhere: self.current != Some(view.game) }
    }

    /// The seats in unfinished games.
    pub fn ways_back(&self) -> Vec<(GameId, Key)> {
        let unfinished = self.visits.iter().filter(|(_, visit)| !visit.is_finished);
        unfinished.filter_map(|(&game, visit)| Some((game, visit.seat.clone()?.1))).collect()
    }
}
