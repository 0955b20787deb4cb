//! Who is at one game. Presence is not logged: only a key gives a seat.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Client, Crier, Mail, Tidings};
use crate::game::{Sides, View};
use crate::protocol::Update;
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

#[derive(Default)]
pub struct Attendance {
    players: [Option<(Client, Sides)>; 2],
    watchers: BTreeMap<u64, Client>,
}

impl Attendance {
    pub fn holders(&self) -> Holders {
        Holders(
            self.players.each_ref().map(|it| it.as_ref().map(|(who, sides)| (who.id(), *sides))),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.watchers.is_empty() && self.players.iter().all(Option::is_none)
    }

    pub fn seat(&mut self, client: &Client, sides: Sides, view: &View) {
        self.watchers.remove(&client.id());
        let before = self.players[slot(sides)].replace((client.clone(), sides));
        if let Some((replaced, _)) = before.filter(|(holder, _)| holder.id() != client.id()) {
            replaced.post(Mail::Tidings(Tidings::Replaced(view.game, view.seq)));
        }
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
