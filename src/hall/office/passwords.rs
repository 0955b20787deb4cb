//! Argon2id with its recommended costs, on threads of its own.

use std::time::Duration;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};

use crate::club::Digest;
use crate::hall::workshop::Workshop;
use crate::protocol::{Failure, Password, Unavailable};

/// Each hash in progress takes 19 MiB.
const MOST_AT_ONCE: usize = 4;
const MOST_BACKLOG: usize = 100;

pub struct Passwords(Workshop);

pub fn hash(Password(password): &Password) -> Option<Digest> {
    Argon2::default().hash_password(password.as_bytes()).ok().map(|hash| Digest(hash.to_string()))
}

impl Passwords {
    pub fn new() -> Passwords {
        Passwords(Workshop::new("passwords", MOST_AT_ONCE))
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Option<T> + Send + 'static,
    ) -> Result<T, Failure> {
        if self.0.backlog() >= MOST_BACKLOG {
            return Err(Failure::rate_limited("logins at once", Duration::from_secs(2)));
        }
        Ok(self.0.run(|_| work()).await.flatten().ok_or(Unavailable::CannotWrite)?)
    }

    pub async fn hash(&self, password: Password) -> Result<Digest, Failure> {
        self.run(move || hash(&password)).await
    }

    pub async fn matches(&self, password: Password, stored: Digest) -> Result<bool, Failure> {
        if stored == Digest::LOST {
            return Err(Unavailable::Damaged.into());
        }
        self.run(move || {
            let stored = PasswordHash::new(&stored.0).ok()?;
            Some(Argon2::default().verify_password(password.0.as_bytes(), &stored).is_ok())
        })
        .await
    }
}
