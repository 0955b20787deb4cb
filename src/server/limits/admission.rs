//! The limits for the server, for each address and for each connection.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ipnet::IpNet;
use parking_lot::Mutex;
use tokio::time::Instant;

use super::bucket::{Bucket, Rate};
use crate::domain::game::{GameId, Millis, Name};
use crate::protocol::Failure;
use crate::runtime;

/// Holds for each connection, and for each address at each secret, trusted or not. A whole address
/// is not shut out, since a club or a class may share one.
const WRONG_GUESSES: Rate = Rate { interval: Duration::from_secs(2), burst: 10 };

#[derive(Clone, Debug)]
pub struct Limits {
    pub connections: usize,
    pub connections_per_address: usize,
    pub commands_per_second: u32,
    pub new_games_per_second: u32,
    pub games_per_connection: usize,
    pub file_bytes: u64,
    pub idle_after: Duration,
    /// Exempt from the limits for each address and each second.
    pub trusted: Vec<IpNet>,
}

/// What an address that is not trusted may do only so often.
#[derive(Clone, Copy)]
pub enum Spending {
    Command,
    NewGame,
    Message,
    NewPassword,
    WrongPassword,
    Review,
}

impl Spending {
    /// A class that shares an address fits in the bursts.
    fn rate(self, limits: &Limits) -> (Rate, &'static str) {
        let every = |millis, burst| Rate { interval: Duration::from_millis(millis), burst };
        match self {
            Spending::Command => (Rate::per_second(limits.commands_per_second), "commands"),
            Spending::NewGame => (Rate::per_second(limits.new_games_per_second), "new games"),
            Spending::Message => (every(200, 50), "messages"),
            Spending::NewPassword => (every(10_000, 50), "new passwords"),
            Spending::WrongPassword => (every(1_000, 100), "wrong passwords"),
            Spending::Review => (every(30_000, 30), "reviews"),
        }
    }
}

/// What can be guessed at. The numbers are those of accounts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Secret {
    Key(GameId),
    Password(u64),
    Token(u64),
}

impl Secret {
    fn refusal(self, wait: Duration) -> Failure {
        Failure::rate_limited(
            if matches!(self, Secret::Key(_)) { "wrong keys" } else { "wrong passwords" },
            wait,
        )
    }
}

/// Whom a connection is charged to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Peer {
    pub address: IpAddr,
    pub is_trusted: bool,
}

/// Why a connection is turned away.
#[derive(Debug, thiserror::Error)]
pub enum Crowded {
    #[error("the server has too many connections. Try again later")]
    Server,
    #[error("your address has too many connections. Close one first")]
    Address,
    #[error("a moderator has banned your address for now")]
    Banned,
}

/// Each has locks of its own, so a command never waits for another address's. Its connections each
/// hold a reference.
#[derive(Default)]
struct Address {
    /// By `Spending`.
    buckets: Mutex<[Bucket; 6]>,
    guesses: Mutex<HashMap<Secret, Bucket>>,
    searching: tokio::sync::Mutex<()>,
    reviewing: tokio::sync::Mutex<()>,
    /// A guest has no name that lasts, so a moderator's word holds for the address.
    sanctions: Mutex<Sanctions>,
}

/// Each lasts until that time at most.
#[derive(Default)]
pub struct Sanctions {
    /// With the name under which it can be lifted.
    pub silence: Option<(Name, Millis)>,
    pub ban: Millis,
}

impl Address {
    fn is_forgotten(self: &Arc<Address>, now: Instant) -> bool {
        let Sanctions { silence, ban } = &*self.sanctions.lock();
        Arc::strong_count(self) == 1
            && silence.as_ref().map_or(0, |it| it.1).max(*ban) <= runtime::now()
            && self
                .buckets
                .lock()
                .iter()
                .chain(self.guesses.lock().values())
                .all(|it| it.is_full(now))
    }
}

pub struct Admission {
    limits: Limits,
    connections: AtomicUsize,
    /// Loopback may be here twice, since not all that comes from it is trusted.
    addresses: Mutex<HashMap<Peer, Arc<Address>>>,
}

impl Admission {
    pub fn new(limits: Limits) -> Arc<Admission> {
        Arc::new(Admission {
            limits,
            connections: AtomicUsize::new(0),
            addresses: Mutex::default(),
        })
    }

    pub fn peer(&self, address: IpAddr) -> Peer {
        let address = address.to_canonical();
        let is_trusted = self.limits.trusted.iter().any(|network| network.contains(&address));
        Peer { address, is_trusted }
    }

    pub fn admit(self: &Arc<Admission>, peer: Peer) -> Result<Permit, Crowded> {
        let Peer { address, is_trusted } = peer;
        let subscriber = match address {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => address,
        };
        let mut addresses = self.addresses.lock();
        if addresses.len() == addresses.capacity() {
            addresses.retain(|_, address| !address.is_forgotten(Instant::now()));
            let kept = addresses.len();
            addresses.reserve(kept);
        }
        let address = addresses.entry(Peer { address: subscriber, is_trusted }).or_default();
        if self.connections.load(Ordering::Relaxed) >= self.limits.connections {
            return Err(Crowded::Server);
        } else if !is_trusted && Arc::strong_count(address) > self.limits.connections_per_address {
            return Err(Crowded::Address);
        } else if address.sanctions.lock().ban > runtime::now() {
            return Err(Crowded::Banned);
        }
        self.connections.fetch_add(1, Ordering::Relaxed);
        let (admission, address) = (Arc::clone(self), Arc::clone(address));
        Ok(Permit { admission, address, is_trusted, guesses: Mutex::default(), ends: None })
    }
}

/// One connection's right to be here.
pub struct Permit {
    admission: Arc<Admission>,
    address: Arc<Address>,
    is_trusted: bool,
    guesses: Mutex<Bucket>,
    /// Its socket's own address and its peer's, by which the system knows it.
    pub ends: Option<(SocketAddr, SocketAddr)>,
}

/// A guess that has been counted as wrong before it is tried, so that guesses in parallel count too.
pub struct Guess {
    secret: Secret,
    /// It was let through although its address had to wait this long.
    debt: Option<Duration>,
}

impl Guess {
    /// The reply if it was wrong.
    pub fn wrong(self, failure: Failure) -> Failure {
        self.debt.map_or(failure, |wait| self.secret.refusal(wait))
    }
}

impl Permit {
    pub fn limits(&self) -> &Limits {
        &self.admission.limits
    }

    fn with_bucket<T>(
        &self,
        spending: Spending,
        work: impl FnOnce(&mut Bucket, Rate) -> T,
    ) -> Option<T> {
        let rate = || spending.rate(self.limits()).0;
        (!self.is_trusted)
            .then(|| work(&mut self.address.buckets.lock()[spending as usize], rate()))
    }

    pub fn spend(&self, spending: Spending) -> Result<(), Failure> {
        let taken = self.with_bucket(spending, |bucket, rate| bucket.take(rate, Instant::now()));
        taken
            .unwrap_or(Ok(()))
            .map_err(|wait| Failure::rate_limited(spending.rate(self.limits()).1, wait))
    }

    /// For a piped file, which is slowed and never refused. Gives the time to wait.
    pub fn overdraw(&self, spending: Spending, count: u32) -> Duration {
        self.with_bucket(spending, |bucket, rate| bucket.overdraw(count, rate, Instant::now()))
            .unwrap_or_default()
    }

    /// None for an address that is trusted, since many may share it.
    pub fn sanctions(&self) -> Option<parking_lot::MutexGuard<'_, Sanctions>> {
        (!self.is_trusted).then(|| self.address.sanctions.lock())
    }

    /// An address has one search running at a time, so that others' come in between.
    pub async fn wait_to_search(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        if self.is_trusted { None } else { Some(self.address.searching.lock().await) }
    }

    /// The same for reviews, which take far longer.
    pub async fn wait_to_review(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        if self.is_trusted { None } else { Some(self.address.reviewing.lock().await) }
    }

    /// Others at the same address must not keep a player from a seat. So a key or a token, which is
    /// too long to be guessed, is always tried on a connection that has made no wrong guess.
    pub fn guess(&self, secret: Secret) -> Result<Guess, Failure> {
        let (now, is_password) = (Instant::now(), matches!(secret, Secret::Password(_)));
        let (mut own, mut shared) = (self.guesses.lock(), self.address.guesses.lock());
        let is_let_through = own.is_full(now) && !is_password;
        own.take(WRONG_GUESSES, now).map_err(|wait| secret.refusal(wait))?;
        if shared.len() == shared.capacity() {
            shared.retain(|_, bucket| !bucket.is_full(now));
        }
        let debt = shared.entry(secret).or_default().take(WRONG_GUESSES, now).err();
        drop(shared);
        if let (Some(wait), false) = (debt, is_let_through) {
            own.refund(WRONG_GUESSES);
            return Err(secret.refusal(wait));
        } else if is_password {
            self.spend(Spending::WrongPassword)?;
        }
        Ok(Guess { secret, debt })
    }

    /// The guess was not wrong after all.
    pub fn forgive(&self, Guess { secret, debt }: Guess) {
        self.forgive_connection();
        if let (None, Some(bucket)) = (debt, self.address.guesses.lock().get_mut(&secret)) {
            bucket.refund(WRONG_GUESSES);
        }
        if let Secret::Password(_) = secret {
            self.with_bucket(Spending::WrongPassword, |bucket, rate| bucket.refund(rate));
        }
    }

    /// The last guess counts only at its own game.
    pub fn forgive_connection(&self) {
        self.guesses.lock().refund(WRONG_GUESSES);
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.admission.connections.fetch_sub(1, Ordering::Relaxed);
    }
}
