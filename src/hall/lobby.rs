//! Who is connected, and at which seats. None of it is logged, and none of it gives a right to move.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Client, Mail, Tidings};
use crate::club::Register;
use crate::game::{GameId, Millis, Name};
use crate::protocol::{Notice, Page, Visitor, Word};
use crate::rules::Seat;

/// A seat that another server says it has taken counts for this long, by when its roll shows it.
const ROLL_DELAY_MS: Millis = 2_500;

/// One server's lobby, as the others see it.
#[derive(Serialize, Deserialize)]
pub struct Roll {
    connections: usize,
    people: Vec<Visitor>,
    /// Each with its index, and the time at which it was taken.
    seats: Vec<(GameId, usize, Millis)>,
}

/// The other servers' rolls together.
#[derive(Default)]
struct Elsewhere {
    connections: usize,
    /// By the name in lower case.
    people: Vec<(String, Visitor)>,
    /// Each counts until that time, or else until the next roll.
    seats: FxHashMap<(GameId, Seat), Millis>,
}

#[derive(Default)]
pub struct Lobby(Mutex<Room>);

#[derive(Default)]
struct Room {
    connections: usize,
    /// By the name in lower case, and the client.
    people: BTreeMap<(String, u64), (Name, Client)>,
    /// The client at each seat of an unfinished two-player game, and since when.
    seats: FxHashMap<(GameId, Seat), (u64, Millis)>,
    games: BTreeSet<(u64, GameId)>,
    /// The names of banned accounts, in lower case.
    barred: Arc<HashSet<String>>,
    /// The club's count of rulings when they were last enforced.
    rulings: u64,
    elsewhere: Elsewhere,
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
        if let Some((before, _)) = room.seats.remove(&(game, seat)) {
            room.games.remove(&(before, game));
        }
        if let Some(client) = client {
            room.seats.insert((game, seat), (client, super::now()));
            room.games.insert((client, game));
        }
    }

    /// On any server.
    pub fn is_seated(&self, game: GameId, seat: Seat) -> bool {
        let room = self.room();
        room.seats.contains_key(&(game, seat)) || room.elsewhere.seats.contains_key(&(game, seat))
    }

    /// On any server.
    pub fn is_here(&self, name: &Name) -> bool {
        let (room, folded) = (self.room(), name.folded());
        let others = &room.elsewhere.people;
        let from = others[others.partition_point(|(other, _)| *other < folded)..].iter();
        let mut alike = from.take_while(|(other, _)| *other == folded);
        room.called(name).next().is_some() || alike.any(|(_, visitor)| visitor.name.is_same(name))
    }

    pub(super) fn roll(&self) -> Roll {
        let room = self.room();
        let seats =
            room.seats.iter().map(|(&(game, seat), &(_, at))| (game, seat.index(), at)).collect();
        Roll { connections: room.connections, people: room.visitors().collect(), seats }
    }

    /// Gives the seats here that have since been taken elsewhere.
    pub(super) fn adopt(&self, rolls: Vec<Roll>, now: Millis) -> Vec<(GameId, Seat, Millis)> {
        let (Room { elsewhere, seats: own, .. }, mut taken) = (&mut *self.room(), Vec::new());
        elsewhere.seats.retain(|_, until| *until > now);
        elsewhere.connections = rolls.iter().map(|roll| roll.connections).sum();
        elsewhere.people.clear();
        for Roll { people, seats, .. } in rolls {
            elsewhere
                .people
                .extend(people.into_iter().map(|visitor| (visitor.name.folded(), visitor)));
            for (game, seat, at) in
                seats.into_iter().map(|(game, seat, at)| (game, Seat::after(seat), at))
            {
                elsewhere.seats.insert((game, seat), 0);
                taken.extend(
                    own.get(&(game, seat))
                        .filter(|&&(_, since)| since < at)
                        .map(|_| (game, seat, at)),
                );
            }
        }
        elsewhere.people.sort_by(|(one, _), (other, _)| one.cmp(other));
        taken
    }

    pub(super) fn expect_elsewhere(&self, game: GameId, seat: Seat, now: Millis) {
        self.room().elsewhere.seats.insert((game, seat), now + ROLL_DELAY_MS);
    }

    /// One page of the people, each once, and the number of connections.
    pub fn who(&self, page: u64) -> (Page<Visitor>, usize) {
        let room = self.room();
        let (mut own, mut others) =
            (room.visitors().peekable(), room.elsewhere.people.iter().peekable());
        let in_order = std::iter::from_fn(|| {
            let next_own = own.peek().map(|visitor| visitor.name.folded());
            let other = others.next_if(|(name, _)| next_own.as_ref().is_none_or(|own| name < own));
            other.map(|(_, visitor)| visitor.clone()).or_else(|| own.next())
        });
        let mut all = in_order.peekable();
        let merged = std::iter::from_fn(|| {
            let mut visitor = all.next()?;
            while let Some(same) = all.next_if(|next| next.name.is_same(&visitor.name)) {
                visitor.game = visitor.game.max(same.game);
            }
            Some(visitor)
        });
        (Page::cut(merged, page), room.connections + room.elsewhere.connections)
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
        if std::mem::replace(&mut self.room().rulings, club.rulings) == club.rulings {
            return;
        }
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
