//! Who is at one game. Presence is not logged: only a key gives a seat.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Client, Crier, Mail, Tidings};
use crate::game::{Millis, Sides, View};
use crate::protocol::{Notice, Update, Word};
use crate::rules::Seat;

/// Which client has each seat. A solo game uses only the first.
#[derive(Clone, Copy, Default)]
pub struct Holders([Option<(u64, Sides)>; 2]);

fn slot(sides: Sides) -> usize {
    sides.seat().map_or(0, Seat::index)
}

impl Holders {
    pub fn sides_of(&self, client: &Client) -> Option<Sides> {
        self.0.iter().flatten().find(|(id, _)| *id == client.id()).map(|&(_, sides)| sides)
    }

    pub fn seat(&mut self, client: &Client, sides: Sides) {
        self.0[slot(sides)] = Some((client.id(), sides));
    }

    pub fn unseat(&mut self, client: &Client) {
        if let Some(sides) = self.sides_of(client) {
            self.0[slot(sides)] = None;
        }
    }
}

/// Those at a game whom a word is for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Hearers {
    /// By its index.
    Seat(usize),
    Watchers {
        with_players: bool,
        /// A client's id means nothing to another server.
        #[serde(skip)]
        but: Option<u64>,
    },
}

#[derive(Default)]
pub struct Attendance {
    players: [Option<(Client, Sides)>; 2],
    seated_at: [Millis; 2],
    watchers: BTreeMap<u64, Client>,
}

impl Attendance {
    pub fn holders(&self) -> Holders {
        Holders(
            self.players.each_ref().map(|it| it.as_ref().map(|(who, sides)| (who.id(), *sides))),
        )
    }

    pub fn holder(&self, seat: Seat) -> Option<&Client> {
        self.players[seat.index()].as_ref().map(|(client, _)| client)
    }

    /// When the first seat was last taken.
    pub fn seated_at(&self) -> Millis {
        self.seated_at[0]
    }

    pub fn tell(&self, hearers: Hearers, word: Word, crier: &Crier) {
        let (seats, watchers, but) = match hearers {
            Hearers::Seat(index) => (self.players.get(index..=index), None, None),
            Hearers::Watchers { with_players, but } => {
                (with_players.then_some(&self.players[..]), Some(self.watchers.values()), but)
            }
        };
        let notice = Arc::new(Notice::Word(word));
        let players = seats.into_iter().flatten().flatten().map(|(client, _)| client);
        for client in
            players.chain(watchers.into_iter().flatten()).filter(|it| Some(it.id()) != but)
        {
            crier.post(client, Mail::Tidings(Tidings::Notice(Arc::clone(&notice))));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.watchers.is_empty() && self.players.iter().all(Option::is_none)
    }

    pub fn seat(&mut self, client: &Client, sides: Sides, view: &View) {
        self.watchers.remove(&client.id());
        self.seated_at[slot(sides)] = super::now();
        let before = self.players[slot(sides)].replace((client.clone(), sides));
        if let Some((replaced, _)) = before.filter(|(holder, _)| holder.id() != client.id()) {
            replaced.post(Mail::Tidings(Tidings::Replaced(view.game, view.seq)));
        }
    }

    pub fn unseat_if_before(&mut self, seat: Seat, at: Millis) -> Option<Client> {
        let is_earlier = self.seated_at[seat.index()] <= at;
        self.players[seat.index()].take_if(|_| is_earlier).map(|(client, _)| client)
    }

    /// A player who asks to watch keeps the seat.
    pub fn watch(&mut self, client: &Client) {
        if self.holders().sides_of(client).is_none() {
            self.watchers.insert(client.id(), client.clone());
        }
    }

    pub fn leave(&mut self, client: &Client) {
        self.watchers.remove(&client.id());
        for player in &mut self.players {
            player.take_if(|(holder, _)| holder.id() == client.id());
        }
    }

    /// Tells everyone but the `sender`, who gets the same update as an answer.
    pub fn announce(&self, update: &Arc<Update>, sender: Option<&Client>, crier: &Crier) {
        let is_other = |client: &&Client| sender.is_none_or(|sender| sender.id() != client.id());
        let news = || Mail::Tidings(Tidings::News(Arc::clone(update)));
        let players = self.players.iter().flatten().map(|(client, _)| client);
        players.filter(is_other).for_each(|player| player.post(news()));
        self.watchers.values().filter(is_other).for_each(|watcher| crier.post(watcher, news()));
    }
}
