//! Registers and changes accounts. Passwords are Argon2id with its recommended costs.

use std::sync::Arc;
use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use super::writer::{ClubWriter, Subject};
use crate::domain::account::{Account, AccountCommand, AccountEvent, Digest};
use crate::domain::game::Name;
use crate::protocol::{Code, Failure, Password, Unavailable};
use crate::runtime::{WorkerPool, entropy, now};
use crate::server::jobs::Workers;
use crate::server::limits::Lane;
use crate::server::projections::Club;
use crate::store::repository::{REVISIONS, club_append};
use crate::store::{Append, StreamKind, Transaction};

/// Each hash in progress takes 19 MiB.
const MOST_HASHES_AT_ONCE: usize = 4;
const MOST_BACKLOG: usize = 100;

pub fn hash_password(Password(password): &Password) -> Result<Digest, Unavailable> {
    let hash = Argon2::default().hash_password_with_salt(password.as_bytes(), &entropy::<16>()?);
    hash.map(|hash| Digest(hash.to_string())).or(Err(Unavailable::HashFailed))
}

pub(super) fn check_is_free(club: &Club, name: &Name) -> Result<(), Failure> {
    if name.is_anonymous() || club.account(name).is_some() {
        Err(Failure::name_taken(name))
    } else if name.is_given() || club.holder(name, now()).is_some() {
        Err(Failure::new(Code::NameTaken, "That name is not free. Choose another."))
    } else {
        Ok(())
    }
}

pub struct Accounts {
    writer: Arc<ClubWriter>,
    hashers: Workers,
}

impl Accounts {
    pub fn new(writer: Arc<ClubWriter>) -> Accounts {
        Accounts {
            writer,
            hashers: Workers::new(
                Lane::Password,
                WorkerPool::new("passwords", MOST_HASHES_AT_ONCE),
            ),
        }
    }

    /// The account that has this name's letters. A name that it has lately given up finds it too, so
    /// that whoever was renamed can still log in.
    pub async fn find(&self, name: &Name) -> Result<Option<Account>, Unavailable> {
        Ok(self.writer.overview.latest().await?.club.holder(name, now()).cloned())
    }

    /// Fails unless a guest or a new account may take these letters.
    pub async fn check_is_free(&self, name: &Name) -> Result<(), Failure> {
        check_is_free(&self.writer.overview.latest().await?.club, name)
    }

    /// Accounts are numbered in turn, so two who register one name race for one stream. A renaming
    /// to that name is ruled out by the length of the revisions.
    pub async fn register(&self, name: &Name, password: Digest) -> Result<(), Failure> {
        let registered = self.writer.change_together(Subject::NewAccount, |club| {
            check_is_free(club, name)?;
            if name.person().is_some_and(|person| club.account_of(person).is_some()) {
                return Err(Failure::not_allowed(
                    "You have registered on another connection. Log in instead.",
                ));
            }
            let event = AccountEvent::Registered {
                at: now(),
                name: name.registered(),
                password: password.clone(),
            };
            let append = club_append(StreamKind::ACCOUNT, club.next_account(), 0, &event);
            let no_renaming = Append::check(REVISIONS, club.revisions.seq());
            Ok((Transaction::from_iter([append, no_renaming]), ()))
        });
        registered.await
    }

    /// Gives the account as it then is. With an `epoch`, it is asked by a login from that epoch.
    pub async fn change(
        &self,
        name: &Name,
        epoch: Option<u64>,
        command: AccountCommand,
    ) -> Result<Account, Failure> {
        let changed = self.writer.change(Subject::Account(name.folded()), |club| {
            let mut account =
                club.account(name).ok_or_else(|| Failure::unknown_player(name))?.clone();
            if epoch.is_some_and(|epoch| epoch != account.epoch) {
                return Err(Failure::new(Code::NotLoggedIn, "Your login has ended."));
            }
            let event = account.decide(command.clone(), now()).map_err(Failure::not_allowed)?;
            let append = event
                .as_ref()
                .map(|it| club_append(StreamKind::ACCOUNT, account.id, account.seq, it));
            if let Some(event) = &event {
                account.evolve(event);
            }
            Ok((append, account))
        });
        let account = changed.await?;
        // The games see a ban as soon as it is published.
        let _ = self.writer.overview.latest().await;
        Ok(account)
    }

    pub async fn hash(&self, password: Password) -> Result<Digest, Failure> {
        self.on_hasher(move || hash_password(&password)).await
    }

    pub async fn is_password(&self, password: Password, stored: Digest) -> Result<bool, Failure> {
        if stored == Digest::LOST {
            return Err(Unavailable::Damaged.into());
        }
        let verify = move || {
            let stored = PasswordHash::new(&stored.0).or(Err(Unavailable::HashFailed))?;
            Ok(Argon2::default().verify_password(password.0.as_bytes(), &stored).is_ok())
        };
        self.on_hasher(verify).await
    }

    async fn on_hasher<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Unavailable> + Send + 'static,
    ) -> Result<T, Failure> {
        if self.hashers.backlog() >= MOST_BACKLOG {
            return Err(Failure::rate_limited("logins at once", Duration::from_secs(2)));
        }
        Ok(self.hashers.run(|_| job()).await??)
    }
}
