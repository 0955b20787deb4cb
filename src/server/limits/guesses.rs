//! Limits on guessing keys, passwords and tokens. They hold for trusted addresses too.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::bucket::{Bucket, Rate};
use crate::domain::game::GameId;
use crate::protocol::Failure;

/// The rate holds for each connection, and for each address at each secret. A whole address is not shut
/// out, since a club or a class may share one.
const WRONG_GUESSES: Rate = Rate { interval: Duration::from_secs(2), burst: 10 };

/// What can be guessed at. The numbers are those of accounts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Secret {
    Key(GameId),
    Password(u64),
    Token(u64),
}

impl Secret {
    fn refusal(self, wait: Duration) -> Failure {
        let what = if matches!(self, Secret::Key(_)) { "wrong keys" } else { "wrong passwords" };
        Failure::rate_limited(what, wait)
    }
}

/// A guess that has been counted as wrong before it is tried, so that guesses in parallel count too.
pub struct Guess {
    pub(super) secret: Secret,
    /// It was let through although its address had to wait this long.
    debt: Option<Duration>,
}

impl Guess {
    /// The reply if it was wrong.
    pub fn wrong(self, failure: Failure) -> Failure {
        self.debt.map_or(failure, |wait| self.secret.refusal(wait))
    }
}

/// One connection's wrong guesses, at whatever secret.
#[derive(Default)]
pub struct ConnectionGuesses(Mutex<Bucket>);

impl ConnectionGuesses {
    pub fn forgive(&self) {
        self.0.lock().refund(WRONG_GUESSES);
    }
}

/// One address's wrong guesses at each secret.
#[derive(Default)]
pub struct AddressGuesses(Mutex<HashMap<Secret, Bucket>>);

impl AddressGuesses {
    /// Others at the same address must not keep a player from a seat. So a key or a token, which is
    /// too long to be guessed, is always tried on a connection that has made no wrong guess.
    pub fn guess(&self, secret: Secret, connection: &ConnectionGuesses) -> Result<Guess, Failure> {
        let now = Instant::now();
        let mut own = connection.0.lock();
        let is_let_through = own.is_full(now) && !matches!(secret, Secret::Password(_));
        own.take(WRONG_GUESSES, now).map_err(|wait| secret.refusal(wait))?;
        let mut shared = self.0.lock();
        if shared.len() == shared.capacity() {
            shared.retain(|_, bucket| !bucket.is_full(now));
        }
        match shared.entry(secret).or_default().take(WRONG_GUESSES, now).err() {
            Some(wait) if !is_let_through => {
                own.refund(WRONG_GUESSES);
                Err(secret.refusal(wait))
            }
            debt => Ok(Guess { secret, debt }),
        }
    }

    pub fn forgive(&self, guess: &Guess) {
        if let (None, Some(bucket)) = (guess.debt, self.0.lock().get_mut(&guess.secret)) {
            bucket.refund(WRONG_GUESSES);
        }
    }

    pub fn are_forgiven(&self, now: Instant) -> bool {
        self.0.lock().values().all(|bucket| bucket.is_full(now))
    }
}
