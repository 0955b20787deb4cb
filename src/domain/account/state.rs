//! One account: its commands, its events and their fold.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::rating::RatedGame;
use super::{Rating, SshKey};
use crate::domain::game::{GameId, Millis, Name, Seq, Variant};
use crate::domain::revision::Revisions;
use crate::rules::Kind;

/// An account keeps this many tokens. A further one ends the oldest.
const MOST_TOKENS: usize = 10;
const MOST_SSH_KEYS: usize = 10;

/// The hash of a password or a token. It is stored, and never shown.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(pub String);

impl Digest {
    /// Stands for a digest that damage to the log has made unknown.
    pub const LOST: Digest = Digest(String::new());
}

impl fmt::Debug for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Digest(hidden)")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum AccountCommand {
    SetPassword(Digest),
    IssueToken(Digest),
    EndToken(Digest),
    AddSshKey(SshKey),
    /// Removes the key with that fingerprint.
    RemoveSshKey(String),
    Ban,
    Unban,
    SetModerator(bool),
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AccountRefusal {
    #[error("You can have {MOST_SSH_KEYS} SSH keys at most. Remove one first.")]
    TooManySshKeys,
    #[error("That account is closed.")]
    Closed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum AccountEvent {
    Registered {
        at: Millis,
        name: Name,
        password: Digest,
    },
    PasswordSet {
        at: Millis,
        password: Digest,
    },
    TokenIssued {
        at: Millis,
        token: Digest,
    },
    TokenEnded {
        at: Millis,
        token: Digest,
    },
    SshKeyAdded {
        at: Millis,
        key: SshKey,
    },
    SshKeyRemoved {
        at: Millis,
        fingerprint: String,
    },
    Banned {
        at: Millis,
    },
    Unbanned {
        at: Millis,
    },
    Appointed {
        at: Millis,
    },
    Dismissed {
        at: Millis,
    },
    Closed {
        at: Millis,
    },
    /// Only logs of format 1 have `Muted` and `Unmuted`. The club folds them with `PeopleEvent`.
    Muted {
        at: Millis,
        name: String,
    },
    Unmuted {
        at: Millis,
        name: String,
    },
    /// A rated game has ended. The event holds the opponent's rating as it was, so the fold needs
    /// no other account.
    Rated {
        at: Millis,
        game: GameId,
        variant: Variant,
        against: f64,
        deviation: f64,
        halves: u8,
    },
}

impl AccountEvent {
    /// Makes an event of that account what it reads as now. An erased account keeps only its times
    /// and its rated results.
    pub fn revise(&mut self, account: u64, revisions: &Revisions) {
        match self {
            AccountEvent::Registered { at, name, .. } => revisions.revise(name, *at),
            AccountEvent::Muted { at, name } | AccountEvent::Unmuted { at, name } => {
                revisions.revise_muted(name, *at);
            }
            _ => {}
        }
        if !revisions.is_account_erased(account) {
            return;
        }
        match self {
            AccountEvent::Registered { password: secret, .. }
            | AccountEvent::PasswordSet { password: secret, .. }
            | AccountEvent::TokenIssued { token: secret, .. }
            | AccountEvent::TokenEnded { token: secret, .. } => *secret = Digest::LOST,
            AccountEvent::SshKeyAdded { key, .. } => *key = SshKey::default(),
            AccountEvent::SshKeyRemoved { fingerprint: text, .. }
            | AccountEvent::Muted { name: text, .. }
            | AccountEvent::Unmuted { name: text, .. } => text.clear(),
            AccountEvent::Banned { .. }
            | AccountEvent::Unbanned { .. }
            | AccountEvent::Appointed { .. }
            | AccountEvent::Dismissed { .. }
            | AccountEvent::Closed { .. }
            | AccountEvent::Rated { .. } => {}
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub id: u64,
    pub seq: Seq,
    pub name: Name,
    pub since: Millis,
    pub password: Digest,
    pub tokens: Vec<Digest>,
    pub ssh_keys: Vec<SshKey>,
    /// A closed account counts as banned too.
    pub is_banned: bool,
    /// When it was last banned.
    pub banned_at: Millis,
    pub is_closed: bool,
    pub is_moderator: bool,
    /// Rises with each ban and each new password. A login from an earlier epoch is void.
    pub epoch: u64,

    ratings: [Rating; 2],
}

impl Account {
    /// The account that `first` registers, or None if it is another event.
    pub fn begin(id: u64, first: &AccountEvent) -> Option<Account> {
        let AccountEvent::Registered { at: since, name, password } = first.clone() else {
            return None;
        };
        Some(Account {
            id,
            seq: 1,
            name,
            since,
            password,
            tokens: Vec::new(),
            ssh_keys: Vec::new(),
            is_banned: false,
            banned_at: 0,
            is_closed: false,
            is_moderator: false,
            epoch: 0,
            ratings: [Rating::default(); 2],
        })
    }

    pub fn rating(&self, kind: Kind, now: Millis) -> Rating {
        self.ratings[kind as usize].at(now)
    }

    pub fn has_ssh_key(&self, fingerprint: &str) -> bool {
        self.ssh_keys.iter().any(|key| key.fingerprint == fingerprint)
    }

    /// The event that a command causes, or None if it would change nothing.
    pub fn decide(
        &self,
        command: AccountCommand,
        at: Millis,
    ) -> Result<Option<AccountEvent>, AccountRefusal> {
        Ok(match command {
            AccountCommand::Close => (!self.is_closed).then_some(AccountEvent::Closed { at }),
            _ if self.is_closed => return Err(AccountRefusal::Closed),
            AccountCommand::SetModerator(is) if is == self.is_moderator => None,
            AccountCommand::SetModerator(true) => Some(AccountEvent::Appointed { at }),
            AccountCommand::SetModerator(false) => Some(AccountEvent::Dismissed { at }),
            AccountCommand::SetPassword(password) => {
                Some(AccountEvent::PasswordSet { at, password })
            }
            AccountCommand::IssueToken(token) => Some(AccountEvent::TokenIssued { at, token }),
            AccountCommand::EndToken(token) => {
                self.tokens.contains(&token).then_some(AccountEvent::TokenEnded { at, token })
            }
            AccountCommand::AddSshKey(key) if self.has_ssh_key(&key.fingerprint) => None,
            AccountCommand::AddSshKey(_) if self.ssh_keys.len() >= MOST_SSH_KEYS => {
                return Err(AccountRefusal::TooManySshKeys);
            }
            AccountCommand::AddSshKey(key) => Some(AccountEvent::SshKeyAdded { at, key }),
            AccountCommand::RemoveSshKey(fingerprint) => self
                .has_ssh_key(&fingerprint)
                .then_some(AccountEvent::SshKeyRemoved { at, fingerprint }),
            AccountCommand::Ban => (!self.is_banned).then_some(AccountEvent::Banned { at }),
            AccountCommand::Unban => self.is_banned.then_some(AccountEvent::Unbanned { at }),
        })
    }

    /// The event for a rated game in which it won that many half points.
    pub fn result(
        game: GameId,
        variant: Variant,
        opponent: &Account,
        halves: u8,
        at: Millis,
    ) -> AccountEvent {
        let Rating { value: against, deviation, .. } = opponent.rating(variant.kind(), at);
        AccountEvent::Rated { at, game, variant, against, deviation, halves }
    }

    pub fn evolve(&mut self, event: &AccountEvent) {
        self.seq += 1;
        match event.clone() {
            AccountEvent::Registered { .. } => {}
            AccountEvent::PasswordSet { password, .. } => {
                self.password = password;
                // Whoever stole the old password may have added one.
                self.ssh_keys.clear();
                self.end_logins();
            }
            AccountEvent::TokenIssued { token, .. } => {
                self.tokens.insert(0, token);
                self.tokens.truncate(MOST_TOKENS);
            }
            AccountEvent::TokenEnded { token, .. } => self.tokens.retain(|kept| *kept != token),
            AccountEvent::SshKeyAdded { key, .. } => self.ssh_keys.push(key),
            AccountEvent::SshKeyRemoved { fingerprint, .. } => {
                self.ssh_keys.retain(|key| key.fingerprint != fingerprint);
            }
            AccountEvent::Banned { at } => {
                self.banned_at = at;
                self.is_banned = true;
                self.end_logins();
            }
            AccountEvent::Unbanned { .. } => self.is_banned = false,
            AccountEvent::Appointed { .. } => self.is_moderator = true,
            AccountEvent::Dismissed { .. } => self.is_moderator = false,
            AccountEvent::Closed { .. } => {
                self.is_closed = true;
                self.is_banned = true;
                self.is_moderator = false;
                self.password = Digest::LOST;
                self.ssh_keys.clear();
                self.end_logins();
            }
            AccountEvent::Muted { .. } | AccountEvent::Unmuted { .. } => {}
            AccountEvent::Rated { at, variant, against, deviation, halves, .. } => {
                let game =
                    RatedGame { opponent_rating: against, opponent_deviation: deviation, halves };
                let after = self.rating(variant.kind(), at).after(&[game]);
                self.ratings[variant.kind() as usize] = Rating { last_played: at, ..after };
            }
        }
    }

    fn end_logins(&mut self) {
        self.epoch += 1;
        self.tokens.clear();
    }
}
