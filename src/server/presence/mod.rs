//! Who is connected, on this server and on others, and the ways to reach them. None of it is logged,
//! and none of it gives a right to move.

mod mailbox;
mod peer_message;
mod people;
mod seats;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};

use crate::domain::game::{Addressee, GameId, Name};
use crate::protocol::{ClubNotice, Notice, Page, Visitor};
use crate::rules::Seat;
use crate::runtime::now;
use crate::store::Store;

pub use mailbox::{LoginsEnded, MOST_UNREAD, Mail, Mailbox, Push, Response};
pub use peer_message::{Audience, PeerMessage};
use people::Roster;
pub use seats::SeatTakenAt;
use seats::Seats;

/// How long a command waits for another server, before it goes on without.
pub const PEER_PATIENCE: Duration = Duration::from_secs(2);

/// One server's presence, as the others see it.
#[derive(Serialize, Deserialize)]
pub struct PresenceSnapshot {
    connections: usize,
    people: Vec<Visitor>,
    /// The seats that have a connection, each with its index and when it was taken.
    seats: Vec<(GameId, usize, SeatTakenAt)>,
    lead_ms: Option<i64>,
}

/// Who is on, for `fliplog status`.
#[derive(Serialize, Deserialize)]
pub struct Attendance {
    pub connections: usize,
    /// Each person who has a name, once.
    pub names: Vec<Name>,
}

/// By how many milliseconds each server's time is ahead of the database's.
#[derive(Default)]
pub struct Leads {
    /// None until this server has taken the time of the others.
    pub own: Option<i64>,
    pub others: Vec<i64>,
}

pub struct Presence {
    store: Arc<dyn Store>,
    pub people: Mutex<Roster>,
    pub seats: Mutex<Seats>,
    pub leads: Mutex<Leads>,
    /// Those who listen to the lobby's chat, by their ids.
    pub lobby: Mutex<BTreeMap<u64, Mailbox>>,
    /// Somebody waits for an exchange of snapshots.
    pub is_exchange_wanted: Notify,
    /// How many exchanges have begun, and how many have ended.
    pub exchanges: watch::Sender<(u64, u64)>,
}

impl Presence {
    pub fn new(store: Arc<dyn Store>) -> Arc<Presence> {
        Arc::new(Presence {
            store,
            people: Mutex::default(),
            seats: Mutex::default(),
            leads: Mutex::default(),
            lobby: Mutex::default(),
            is_exchange_wanted: Notify::new(),
            exchanges: watch::Sender::default(),
        })
    }

    /// Whether the person is connected to any server.
    pub fn is_here(&self, name: &Name) -> bool {
        name.person().is_some_and(|person| self.people.lock().name_of(person).is_some())
    }

    /// Whether the seat has a connection to any server.
    pub fn is_seated(&self, game: GameId, seat: Seat) -> bool {
        self.seats.lock().is_taken(game, seat)
    }

    /// The games at which a player sits on another server. None unless the store is shared.
    pub fn games_elsewhere(&self) -> Option<FxHashSet<GameId>> {
        self.store.peers().map(|_| self.seats.lock().games_elsewhere())
    }

    /// One page of the people, each once, and the number of connections.
    pub fn who(&self, page: u64) -> (Page<Visitor>, usize) {
        let people = self.people.lock();
        (people.page(page, &self.seats.lock()), people.all_connections())
    }

    pub fn attendance(&self) -> Attendance {
        let people = self.people.lock();
        let named = people.all_names().filter(|name| !name.is_anonymous());
        let sorted: BTreeMap<_, _> =
            named.map(|it| ((it.folded(), it.person()), it.clone())).collect();
        Attendance { connections: people.all_connections(), names: sorted.into_values().collect() }
    }

    /// Tells every connection of that person, on any server.
    pub fn tell(&self, name: &Name, notice: ClubNotice) {
        self.tell_addressee(&name.addressee(), notice);
    }

    pub fn tell_addressee(&self, addressee: &Addressee, notice: ClubNotice) {
        self.tell_peers(|| PeerMessage::ToPerson(addressee.clone(), notice.clone()));
        self.tell_here(addressee, notice);
    }

    pub fn tell_here(&self, addressee: &Addressee, notice: ClubNotice) {
        let notice = Arc::new(Notice::Club(notice));
        for mailbox in self.people.lock().mailboxes(addressee) {
            mailbox.post(Mail::Push(Push::Notice(Arc::clone(&notice))));
        }
    }

    pub fn tell_all_here(&self, notice: ClubNotice) {
        let notice = Arc::new(Notice::Club(notice));
        for mailbox in self.people.lock().connections.values() {
            mailbox.post(Mail::Push(Push::Notice(Arc::clone(&notice))));
        }
    }

    /// Tells those who listen to the lobby, on any server.
    pub fn tell_lobby(&self, notice: ClubNotice, but: Option<u64>) {
        self.tell_peers(|| PeerMessage::ToLobby(notice.clone()));
        self.tell_lobby_here(notice, but);
    }

    pub fn tell_lobby_here(&self, notice: ClubNotice, but: Option<u64>) {
        let notice = Arc::new(Notice::Club(notice));
        for mailbox in self.lobby.lock().values().filter(|it| Some(it.id()) != but) {
            mailbox.post(Mail::Push(Push::Notice(Arc::clone(&notice))));
        }
    }

    pub fn tell_peers(&self, message: impl FnOnce() -> PeerMessage) {
        if let Some(peers) = self.store.peers()
            && let Ok(text) = serde_json::to_string(&message())
        {
            peers.send(text);
        }
    }

    /// Returns when this server's snapshot has been shown to the others, and theirs seen.
    pub async fn exchange(&self) {
        if self.store.peers().is_some() {
            let mut exchanges = self.exchanges.subscribe();
            let (begun, _) = *exchanges.borrow();
            self.is_exchange_wanted.notify_one();
            let ended = exchanges.wait_for(|&(_, ended)| ended > begun);
            let _ = tokio::time::timeout(PEER_PATIENCE, ended).await;
        }
    }

    pub fn snapshot(&self) -> PresenceSnapshot {
        let (people, seats) = (self.people.lock(), self.seats.lock());
        PresenceSnapshot {
            connections: people.connections.len(),
            people: people.visitors(&seats).collect(),
            seats: seats.own().collect(),
            lead_ms: self.leads.lock().own,
        }
    }

    /// Takes in the other servers' snapshots. Gives the seats here that have since been taken there.
    pub fn adopt(&self, snapshots: Vec<PresenceSnapshot>) -> Vec<(GameId, Seat, SeatTakenAt)> {
        let seats = snapshots.iter().flat_map(|snapshot| &snapshot.seats);
        let seats = seats.map(|&(game, seat, taken_at)| (game, Seat::after(seat), taken_at));
        let lost = self.seats.lock().adopt(seats, now());
        self.leads.lock().others = snapshots.iter().filter_map(|it| it.lead_ms).collect();
        let connections = snapshots.iter().map(|snapshot| snapshot.connections).sum();
        self.people.lock().adopt(snapshots.into_iter().flat_map(|it| it.people), connections);
        lost
    }
}
