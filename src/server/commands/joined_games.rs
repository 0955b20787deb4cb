//! The games that one connection sits at or watches, as far as it has been told.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::domain::game::{GameId, Key, Sides, Status, View};
use crate::protocol::{Failure, ResumableSeat, Viewer};
use crate::rules::Seat;

const MOST_KEPT_KEYS: usize = 16;

/// A player's place at a game. A watcher has none.
#[derive(Clone)]
pub struct HeldSeat {
    pub sides: Sides,
    /// It is kept to remind the player how to come back.
    pub key: Option<Key>,
}

/// In the order of their numbers. A single game, which is usual, lies in the connection's own memory.
#[derive(Default)]
struct SeatsByGame(SmallVec<[(GameId, Option<HeldSeat>); 1]>);

impl SeatsByGame {
    fn find(&self, game: GameId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&game, |&(game, _)| game)
    }

    fn get(&self, game: GameId) -> Option<&Option<HeldSeat>> {
        self.find(game).ok().map(|index| &self.0[index].1)
    }

    fn insert(&mut self, game: GameId, seat: Option<HeldSeat>) {
        match self.find(game) {
            Ok(index) => self.0[index].1 = seat,
            Err(index) => self.0.insert(index, (game, seat)),
        }
    }

    fn remove(&mut self, game: GameId) -> Option<Option<HeldSeat>> {
        self.find(game).ok().map(|index| self.0.remove(index).1)
    }

    fn games(&self) -> impl ExactSizeIterator<Item = GameId> {
        self.0.iter().map(|&(game, _)| game)
    }
}

#[derive(Default)]
pub struct JoinedGames {
    unfinished: SeatsByGame,
    finished: SeatsByGame,
    /// Where commands go that name no game.
    pub current: Option<GameId>,
    /// A game in play that waits for this account, so that a move with no other game is for it.
    pub expected: Option<GameId>,
    /// The keys of the seats that were left last, from the oldest.
    kept_keys: VecDeque<(GameId, Key)>,
    /// How many new games have been asked for, and not yet answered.
    pub creating: usize,
    /// The games that it has asked to leave, and has had no answer from.
    pub leaving: Vec<GameId>,
    /// Whether any of them has ever had a clock.
    pub has_clock: bool,
}

impl JoinedGames {
    pub fn all(&self) -> impl Iterator<Item = GameId> {
        self.unfinished.games().chain(self.finished.games())
    }

    pub fn has_unfinished(&self) -> bool {
        self.unfinished.games().len() > 0
    }

    pub fn is_unfinished(&self, game: GameId) -> bool {
        self.unfinished.get(game).is_some()
    }

    pub fn includes(&self, game: GameId) -> bool {
        self.is_unfinished(game) || self.finished.get(game).is_some()
    }

    /// The current game, if it is unfinished and this connection has a seat at it.
    pub fn current_in_play(&self) -> Option<GameId> {
        self.current.filter(|&game| self.is_unfinished(game) && self.seat(game).is_some())
    }

    pub fn is_watching(&self, game: GameId) -> bool {
        self.includes(game) && self.seat(game).is_none()
    }

    fn seat(&self, game: GameId) -> Option<&HeldSeat> {
        self.unfinished.get(game).or_else(|| self.finished.get(game))?.as_ref()
    }

    pub fn sides(&self, game: GameId) -> Option<Sides> {
        self.seat(game).map(|seat| seat.sides)
    }

    pub fn key(&self, game: GameId) -> Option<&Key> {
        self.seat(game)?.key.as_ref()
    }

    /// The key of a seat that this connection has, or has had.
    pub fn known_key(&self, game: GameId) -> Option<&Key> {
        self.key(game).or_else(|| Some(&self.kept_keys.iter().rfind(|(it, _)| *it == game)?.1))
    }

    /// The games in which it has a seat, or has had one.
    pub fn seats(&self) -> impl Iterator<Item = GameId> {
        let held = self.all().filter(|&game| self.seat(game).is_some());
        held.chain(self.kept_keys.iter().map(|&(game, _)| game))
    }

    /// Its seats in unfinished two-player games.
    pub fn open_seats(&self) -> impl Iterator<Item = (GameId, Seat)> {
        self.unfinished.games().filter_map(|game| Some((game, self.sides(game)?.seat()?)))
    }

    /// The seats in unfinished games.
    pub fn ways_back(&self) -> Vec<ResumableSeat> {
        let seats = self.unfinished.0.iter();
        seats.filter_map(|(game, seat)| Some((*game, seat.clone()?.key))).collect()
    }

    /// The expected game, if a command that names this game or none can be for no other.
    pub fn expected_for(&self, named: Option<GameId>) -> Option<GameId> {
        let is_idle = self.current.is_none_or(|game| !self.is_unfinished(game));
        self.expected.filter(|&game| named.map_or(is_idle, |named| named == game))
    }

    /// Checks that it can be at one more game, which is `game` or a new one.
    pub fn check_room(&self, game: Option<GameId>, most: usize) -> Result<(), Failure> {
        let at_games = self.unfinished.games().len() + self.creating;
        let leaves_one = || self.leaving.iter().any(|&left| self.is_unfinished(left));
        let has_room = at_games < most || (at_games == most && leaves_one());
        if has_room || game.is_some_and(|game| self.includes(game)) {
            Ok(())
        } else {
            Err(Failure::too_many_games(most))
        }
    }

    /// Takes note of coming to a game. Without a `seat` that is to watch, which gives up no seat.
    pub fn arrive(&mut self, view: &View, seat: Option<HeldSeat>) -> Viewer {
        self.expected.take_if(|game| *game == view.game && seat.is_some());
        let seat = seat.or(self.remove(view.game));
        self.unfinished.insert(view.game, seat);
        Viewer { is_elsewhere: false, ..self.observe(view) }
    }

    fn remove(&mut self, game: GameId) -> Option<HeldSeat> {
        self.unfinished.remove(game).or_else(|| self.finished.remove(game))?
    }

    /// Leaves the game, and gives the seat that was held. `resume` will need no key for it.
    pub fn leave(&mut self, game: GameId) -> Option<HeldSeat> {
        let seat = self.remove(game);
        if let Some(HeldSeat { key: Some(key), .. }) = &seat {
            if self.kept_keys.len() == MOST_KEPT_KEYS {
                self.kept_keys.pop_front();
            }
            self.kept_keys.push_back((game, key.clone()));
        }
        seat
    }

    /// Past `most` games, it leaves the oldest finished one that is not wanted, and gives that.
    pub fn make_room(&mut self, most: usize, is_wanted: impl Fn(GameId) -> bool) -> Option<GameId> {
        if self.unfinished.games().len() + self.finished.games().len() <= most {
            return None;
        }
        let game = self.finished.games().find(|&it| !is_wanted(it) && self.current != Some(it))?;
        self.finished.remove(game);
        Some(game)
    }

    /// Takes note of the game's status, and says where the client stands to it.
    pub fn observe(&mut self, view: &View) -> Viewer {
        self.has_clock |= view.conditions().clock.is_some();
        let (home, other) = if view.status == Status::Finished {
            (&mut self.finished, &mut self.unfinished)
        } else {
            (&mut self.unfinished, &mut self.finished)
        };
        if home.get(view.game).is_none()
            && let Some(seat) = other.remove(view.game)
        {
            home.insert(view.game, seat);
        }
        Viewer { sides: self.sides(view.game), is_elsewhere: self.current != Some(view.game) }
    }
}
