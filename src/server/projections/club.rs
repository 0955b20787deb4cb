//! The fold of all streams but the games': accounts, tournaments, talk, moderation and outages.

use std::sync::Arc;

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

use crate::domain::account::{Account, AccountEvent};
use crate::domain::game::{
    self, Addressee, BrokenHistory, Event, EventKind, Game, GameId, Millis, Name, Outages, Person,
    Seq,
};
use crate::domain::moderation::{Moderation, Room, SHORT_BAN_MS};
use crate::domain::people::{People, PersonChange};
use crate::domain::revision::Revisions;
use crate::domain::tournament::{Results, Tournament};
use crate::store::repository::{ClubEvent, RepositoryError};
use crate::store::{Stream, StreamKind};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Club {
    pub accounts: OrdMap<u64, Arc<Account>>,
    /// Each account's number, by its name in lower case.
    numbers: OrdMap<String, u64>,
    numbers_by_person: OrdMap<Person, u64>,
    /// How often any account's logins have been ended, or its ban lifted.
    pub revocations: u64,
    pub tournaments: OrdMap<u64, Arc<Tournament>>,
    /// The results of the games of all tournaments.
    pub results: Results,
    talk_lengths: OrdMap<GameId, Seq>,
    lobby_length: Seq,
    pub moderation: Moderation,
    pub people: People,
    pub outages: Outages,
    pub revisions: Revisions,
    /// A damaged account or tournament is left out, but its number stays taken.
    last_damaged_account: u64,
    last_damaged_tournament: u64,
}

/// Until when somebody may not speak, and until when they may do nothing but log in.
#[derive(Clone, Copy, Default)]
pub struct Restraint {
    pub silenced_until: Millis,
    pub banned_until: Millis,
}

impl Restraint {
    pub fn or(self, other: Restraint) -> Restraint {
        Restraint {
            silenced_until: self.silenced_until.max(other.silenced_until),
            banned_until: self.banned_until.max(other.banned_until),
        }
    }

    pub fn holds(self, now: Millis) -> bool {
        self.silenced_until.max(self.banned_until) > now
    }
}

impl Club {
    pub fn next_account(&self) -> u64 {
        self.accounts.get_max().map_or(0, |(id, _)| *id).max(self.last_damaged_account) + 1
    }

    pub fn next_tournament(&self) -> u64 {
        self.tournaments.get_max().map_or(0, |(id, _)| *id).max(self.last_damaged_tournament) + 1
    }

    /// The account that has this name's letters, whoever uses the name.
    pub fn account(&self, name: &Name) -> Option<&Account> {
        self.accounts.get(self.numbers.get(&name.folded())?).map(Arc::as_ref)
    }

    /// The account that this person has, if they have registered.
    pub fn account_of(&self, person: Person) -> Option<&Account> {
        self.accounts.get(self.numbers_by_person.get(&person)?).map(Arc::as_ref)
    }

    /// The account that is logged in or seated under this name, even if it has just been renamed.
    pub fn own_account(&self, name: &Name) -> Option<&Account> {
        self.account_of(name.person().filter(|_| name.is_account())?)
    }

    /// The account that has these letters, or has lately given them up.
    pub fn holder(&self, name: &Name, now: Millis) -> Option<&Account> {
        self.account(name).or_else(|| self.account_of(self.revisions.holder(name, now)?))
    }

    /// What the measures against this person mean for the guests at the addresses that they have used.
    pub fn restraint_by(&self, person: Person) -> Restraint {
        let banned = self.account_of(person).filter(|it| it.is_banned && !it.is_closed);
        let silenced_until = self.moderation.silenced_until(&Addressee::Person(person));
        Restraint {
            silenced_until: silenced_until.max(banned.map_or(0, |it| it.banned_at + SHORT_BAN_MS)),
            banned_until: self.moderation.banned_until(person),
        }
    }

    /// The name of the tournament that a game belongs to.
    pub fn event_of(&self, game: &Game) -> Option<String> {
        Some(self.tournaments.get(&game.setup().conditions.tournament()?)?.title())
    }

    /// The game with its tournament's correction, if no server has yet added that to its log.
    pub fn as_corrected(&self, mut game: Game) -> Result<Game, BrokenHistory> {
        let tournament =
            game.setup().conditions.tournament().and_then(|id| self.tournaments.get(&id));
        let unlogged = tournament.and_then(|it| it.unlogged_correction(game.id(), &self.results));
        if let (Some((score, at)), Some(_)) = (unlogged, game.outcome()) {
            let kind = EventKind::Corrected { score: score.discs };
            let event = Event { at: game.log().last().map_or(at, |last| last.at.max(at)), kind };
            game::evolve(&mut game, event)?;
        }
        Ok(game)
    }

    pub fn is_banned(&self, name: &Name) -> bool {
        self.revocations > 0 && self.own_account(name).is_some_and(|it| it.is_banned)
    }

    /// Whether it is a banned or closed account, or a guest whose ban has yet to end.
    pub fn is_shut_out(&self, name: &Name, now: Millis) -> bool {
        let is_banned_guest = |guest| self.moderation.banned_until(guest) > now;
        self.is_banned(name) || name.guest_person().is_some_and(is_banned_guest)
    }

    pub fn is_moderator(&self, name: &Name) -> bool {
        self.own_account(name).is_some_and(|it| it.is_moderator && !it.is_banned)
    }

    pub fn talk_length(&self, room: Room) -> Seq {
        match room {
            Room::Lobby => self.lobby_length,
            Room::Talk(game) => self.talk_lengths.get(&game).copied().unwrap_or(0),
            Room::Log(_) => 0,
        }
    }

    pub(super) fn leave_out(&mut self, Stream { kind, id }: Stream) {
        match kind {
            StreamKind::ACCOUNT => self.last_damaged_account = id,
            StreamKind::TOURNAMENT => self.last_damaged_tournament = id,
            _ => {}
        }
    }

    pub(super) fn revise(&mut self, revisions: &Revisions, applied: Seq) {
        for person in revisions.keys_changed_after(applied) {
            self.rename_account(person, revisions);
        }
        for (id, tournament) in self.tournaments.clone() {
            let mut revised = Tournament::clone(&tournament);
            revised.revise(revisions);
            if revised != *tournament {
                self.tournaments.insert(id, Arc::new(revised));
            }
        }
        self.moderation.revise(revisions);
        self.people.revise(revisions, revisions.time_after(applied).unwrap_or(0));
        self.revisions = revisions.clone();
    }

    fn rename_account(&mut self, person: Person, revisions: &Revisions) -> Option<()> {
        let id = *self.numbers_by_person.get(&person)?;
        let account = Arc::make_mut(self.accounts.get_mut(&id)?);
        // Another account may have been given the former name already.
        if self.numbers.get(&account.name.folded()) == Some(&id) {
            self.numbers.remove(&account.name.folded());
        }
        revisions.revise(&mut account.name, account.since);
        self.numbers.insert(account.name.folded(), id);
        Some(())
    }

    /// Folds an account's event. Gives None if the account's first event is missing.
    fn evolve_account(&mut self, id: u64, event: &AccountEvent) -> Option<()> {
        let Some(account) = self.accounts.get_mut(&id).map(Arc::make_mut) else {
            let account = Account::begin(id, event)?;
            self.numbers.insert(account.name.folded(), id);
            self.numbers_by_person.insert(account.name.person()?, id);
            self.accounts.insert(id, Arc::new(account));
            return Some(());
        };
        let before = (account.epoch, account.is_banned);
        account.evolve(event);
        if before != (account.epoch, account.is_banned) {
            self.revocations += 1;
        }
        let person = account.name.person()?;
        match event.clone() {
            AccountEvent::Muted { name, .. } => {
                self.people.evolve(person, &PersonChange::Muted { name, whom: None });
            }
            AccountEvent::Unmuted { name, .. } => {
                self.people.evolve(person, &PersonChange::Unmuted { name });
            }
            AccountEvent::Closed { .. } => {
                self.people.mutes.remove(&person);
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn evolve(&mut self, event: &ClubEvent) -> Result<(), RepositoryError> {
        let headless = |kind, id| RepositoryError::Headless(Stream { kind, id });
        match *event {
            ClubEvent::Account(id, ref event) => {
                self.evolve_account(id, event).ok_or(headless(StreamKind::ACCOUNT, id))?;
            }
            ClubEvent::Tournament(id, ref event) => {
                if let Some(tournament) = self.tournaments.get_mut(&id) {
                    Arc::make_mut(tournament).evolve(event);
                } else {
                    let opened =
                        Tournament::begin(id, event).ok_or(headless(StreamKind::TOURNAMENT, id))?;
                    self.tournaments.insert(id, Arc::new(opened));
                }
            }
            ClubEvent::Talk(Room::Talk(game)) => *self.talk_lengths.entry(game).or_default() += 1,
            ClubEvent::Talk(_) => self.lobby_length += 1,
            ClubEvent::Moderation(ref event) => self.moderation.evolve(event.as_ref()),
            ClubEvent::People(ref event) => {
                self.people.seq += 1;
                if let Some(event) = event {
                    self.people.evolve(event.person, &event.change);
                }
            }
            ClubEvent::Heartbeat(beat) => self.outages.evolve(beat),
            ClubEvent::HostKey | ClubEvent::Revision => {}
        }
        Ok(())
    }
}
