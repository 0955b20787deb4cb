//! The fold of all the club's streams together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Account, Entry, Pulse, Results, Tournament};
use crate::game::{GameId, Name, Seq};

/// A stream that does not begin as its kind must.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{0} {1} lacks its first event")]
pub struct BrokenEntry(&'static str, u64);

#[derive(Default, Serialize, Deserialize)]
pub struct Register {
    pub accounts: BTreeMap<u64, Account>,
    /// By the name in lower case.
    numbers: BTreeMap<String, u64>,
    /// How often any account's logins have been ended, or its ban lifted.
    pub rulings: u64,
    pub tournaments: BTreeMap<u64, Tournament>,
    /// Of the games of all tournaments.
    pub results: Results,
    pub talk_lengths: BTreeMap<GameId, Seq>,
    pub pulse: Pulse,
    /// It lacks those that are damaged, but their numbers are taken.
    #[serde(skip)]
    pub last_damaged_account: u64,
    #[serde(skip)]
    pub last_damaged_tournament: u64,
}

impl Register {
    pub fn next_account(&self) -> u64 {
        self.accounts.last_key_value().map_or(0, |(&id, _)| id).max(self.last_damaged_account) + 1
    }

    pub fn next_tournament(&self) -> u64 {
        let last = self.tournaments.last_key_value().map_or(0, |(&id, _)| id);
        last.max(self.last_damaged_tournament) + 1
    }

    /// The account that has this name's letters, whoever uses the name.
    pub fn account(&self, name: &Name) -> Option<&Account> {
        self.accounts.get(self.numbers.get(&name.folded())?)
    }

    pub fn evolve(&mut self, entry: &Entry) -> Result<(), BrokenEntry> {
        match *entry {
            Entry::Account(id, ref event) => match self.accounts.get_mut(&id) {
                Some(account) => {
                    let before = (account.epoch, account.is_banned);
                    account.evolve(event);
                    self.rulings += u64::from(before != (account.epoch, account.is_banned));
                }
                None => {
                    let account = Account::begin(id, event).ok_or(BrokenEntry("account", id))?;
                    self.numbers.insert(account.name.folded(), id);
                    self.accounts.insert(id, account);
                }
            },
            Entry::Tournament(id, ref event) => match self.tournaments.get_mut(&id) {
                Some(tournament) => tournament.evolve(event),
                None => {
                    let opened =
                        Tournament::begin(id, event).ok_or(BrokenEntry("tournament", id))?;
                    self.tournaments.insert(id, opened);
                }
            },
            Entry::Talk(game) => *self.talk_lengths.entry(game).or_default() += 1,
            Entry::Beat(beat) => self.pulse.evolve(beat),
        }
        Ok(())
    }
}
