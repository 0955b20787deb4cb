//! The fold of all streams but the games': accounts, tournaments, talk, moderation and outages.

use std::sync::Arc;

use imbl::OrdMap;
use serde::{Deserialize, Serialize};

use crate::domain::account::Account;
use crate::domain::game::{
    self, BrokenHistory, Event, EventKind, Game, GameId, Name, Outages, Seq,
};
use crate::domain::moderation::{Moderation, Room};
use crate::domain::tournament::{Results, Tournament};
use crate::store::repository::{ClubEvent, RepositoryError};
use crate::store::{Stream, StreamKind};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Club {
    pub accounts: OrdMap<u64, Arc<Account>>,
    /// By the name in lower case.
    numbers: OrdMap<String, u64>,
    /// How often any account's logins have been ended, or its ban lifted.
    #[serde(rename = "rulings")]
    pub revocations: u64,
    pub tournaments: OrdMap<u64, Arc<Tournament>>,
    /// Of the games of all tournaments.
    pub results: Results,
    talk_lengths: OrdMap<GameId, Seq>,
    lobby_length: Seq,
    pub moderation: Moderation,
    #[serde(rename = "pulse")]
    pub outages: Outages,
    /// It lacks those that are damaged, but their numbers are taken.
    #[serde(skip)]
    last_damaged_account: u64,
    #[serde(skip)]
    last_damaged_tournament: u64,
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

    /// Of the tournament that a game belongs to.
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
        self.revocations > 0
            && name.is_account()
            && self.account(name).is_some_and(|it| it.is_banned)
    }

    pub fn is_moderator(&self, name: &Name) -> bool {
        name.is_account() && self.account(name).is_some_and(|it| it.is_moderator && !it.is_banned)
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

    pub(super) fn evolve(&mut self, event: &ClubEvent) -> Result<(), RepositoryError> {
        let headless = |kind, id| RepositoryError::Headless(Stream { kind, id });
        match *event {
            ClubEvent::Account(id, ref event) => {
                match self.accounts.get_mut(&id).map(Arc::make_mut) {
                    Some(account) => {
                        let before = (account.epoch, account.is_banned);
                        account.evolve(event);
                        self.revocations += u64::from(before != (account.epoch, account.is_banned));
                    }
                    None => {
                        let account =
                            Account::begin(id, event).ok_or(headless(StreamKind::ACCOUNT, id))?;
                        self.numbers.insert(account.name.folded(), id);
                        self.accounts.insert(id, Arc::new(account));
                    }
                }
            }
            ClubEvent::Tournament(id, ref event) => match self.tournaments.get_mut(&id) {
                Some(tournament) => Arc::make_mut(tournament).evolve(event),
                None => {
                    let opened =
                        Tournament::begin(id, event).ok_or(headless(StreamKind::TOURNAMENT, id))?;
                    self.tournaments.insert(id, Arc::new(opened));
                }
            },
            ClubEvent::Talk(Room::Talk(game)) => *self.talk_lengths.entry(game).or_default() += 1,
            ClubEvent::Talk(_) => self.lobby_length += 1,
            ClubEvent::Moderation(ref event) => self.moderation.evolve(event.as_ref()),
            ClubEvent::Heartbeat(beat) => self.outages.evolve(beat),
            ClubEvent::HostKey => {}
        }
        Ok(())
    }
}
