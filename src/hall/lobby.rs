//! Who is connected, and at which seats. None of it is logged, and none of it gives a right to move.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Client, Mail, Tidings};
use crate::club::Register;
use crate::game::{GameId, Name};
use crate::protocol::{Notice, Page, Visitor, Word};
use crate::rules::Seat;

#[derive(Default)]
pub struct Lobby(Mutex<Room>);

#[derive(Default)]
struct Room {
    connections: usize,
    /// By the name in lower case, and the client.
    people: BTreeMap<(String, u64), (Name, Client)>,
    /// The client at each seat of an unfinished two-player game.
    seats: FxHashMap<(GameId, Seat), u64>,
    games: BTreeSet<(u64, GameId)>,
    /// The names of banned accounts, in lower case.
    barred: Arc<HashSet<String>>,
}

impl Room {
    fn called(&self, name: &Name) -> impl Iterator<Item = &Client> {
        let all = self.people.range((name.folded(), 0)..=(name.folded(), u64::MAX));
        all.filter(|(_, (own, _))| own.is_same(name)).map(|(_, (_, client))| client)
    }

    fn visitors(&self) -> impl Iterator<Item = Visitor> {
        self.people.values().map(|(name, client)| {
            let own = (client.id(), GameId(0))..=(client.id(), GameId(u64::MAX));
            let game = self.games.range(own).next_back().map(|&(_, game)| game);
            Visitor { name: name.clone(), game, rating: None }
        })
    }
}

impl Lobby {
    fn room(&self) -> MutexGuard<'_, Room> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enter(&self) {
        self.room().connections += 1;
    }

    pub fn exit(&self, client: &Client, name: &Name) {
        let mut room = self.room();
        room.connections -= 1;
        room.people.remove(&(name.folded(), client.id()));
    }

    pub fn rename(&self, client: &Client, from: &Name, to: &Name) {
        let mut room = self.room();
        room.people.remove(&(from.folded(), client.id()));
        if !to.is_anonymous() {
            room.people.insert((to.folded(), client.id()), (to.clone(), client.clone()));
        }
    }

    pub(super) fn seat(&self, game: GameId, seat: Seat, client: Option<u64>) {
        let mut room = self.room();
        if let Some(before) = room.seats.remove(&(game, seat)) {
            room.games.remove(&(before, game));
        }
        if let Some(client) = client {
            room.seats.insert((game, seat), client);
            room.games.insert((client, game));
        }
    }

    pub fn is_seated(&self, game: GameId, seat: Seat) -> bool {
        self.room().seats.contains_key(&(game, seat))
    }

    pub fn is_here(&self, name: &Name) -> bool {
        self.room().called(name).next().is_some()
    }

    /// One page of the people, each once, and the number of connections.
    pub fn who(&self, page: u64) -> (Page<Visitor>, usize) {
        let room = self.room();
        let mut all = room.visitors().peekable();
        let merged = std::iter::from_fn(|| {
            let mut visitor = all.next()?;
            while let Some(same) = all.next_if(|next| next.name.is_same(&visitor.name)) {
                visitor.game = visitor.game.max(same.game);
            }
            Some(visitor)
        });
        (Page::cut(merged, page), room.connections)
    }

    pub(super) fn tell(&self, name: &Name, word: Word) {
        let notice = Arc::new(Notice::Word(word));
        for client in self.room().called(name) {
            client.post(Mail::Tidings(Tidings::Notice(Arc::clone(&notice))));
        }
    }

    pub(super) fn barred(&self) -> Arc<HashSet<String>> {
        Arc::clone(&self.room().barred)
    }

    /// Tells each connection of an account how the account now stands, so that void logins end.
    pub(super) fn enforce(&self, club: &Register) {
        let banned = club.accounts.values().filter(|account| account.is_banned);
        let barred = banned.map(|account| account.name.folded()).collect();
        let mut room = self.room();
        room.barred = Arc::new(barred);
        for (name, client) in room.people.values().filter(|(name, _)| name.is_account()) {
            if let Some(account) = club.account(name).filter(|account| account.epoch > 0) {
                let (epoch, is_banned) = (account.epoch, account.is_banned);
                client.post(Mail::Tidings(Tidings::Ruling {
                    name: name.clone(),
                    epoch,
                    is_banned,
                }));
            }
        }
    }
}
