//! Lets connections in, and gives each its address's budget.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::budget::{Budget, Held, Spending};
use super::guesses::{AddressGuesses, ConnectionGuesses, Guess, Secret};
use super::settings::Limits;
use crate::protocol::Failure;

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
}

/// What is kept for one address. Each of its connections holds a reference.
struct Address {
    /// None for one that is trusted.
    budget: Option<Arc<Budget>>,
    guesses: AddressGuesses,
}

impl Address {
    fn can_be_forgotten(self: &Arc<Address>, now: Instant) -> bool {
        Arc::strong_count(self) == 1
            && self.guesses.are_forgiven(now)
            && self.budget.as_ref().is_none_or(|budget| budget.is_untouched(now))
    }
}

pub struct Admission {
    limits: Arc<Limits>,
    connections: AtomicUsize,
    /// Loopback may be here twice, since not all that comes from it is trusted.
    addresses: Mutex<HashMap<Peer, Arc<Address>>>,
}

impl Admission {
    pub fn new(limits: Limits) -> Arc<Admission> {
        Arc::new(Admission {
            limits: Arc::new(limits),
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
            addresses.retain(|_, address| !address.can_be_forgotten(Instant::now()));
            let kept = addresses.len();
            addresses.reserve(kept);
        }
        let address =
            addresses.entry(Peer { address: subscriber, is_trusted }).or_insert_with(|| {
                let budget = (!is_trusted).then(|| Arc::new(Budget::new(Arc::clone(&self.limits))));
                Arc::new(Address { budget, guesses: AddressGuesses::default() })
            });
        if self.connections.load(Ordering::Relaxed) >= self.limits.connections {
            return Err(Crowded::Server);
        } else if !is_trusted && Arc::strong_count(address) > self.limits.connections_per_address {
            return Err(Crowded::Address);
        }
        self.connections.fetch_add(1, Ordering::Relaxed);
        Ok(Permit {
            admission: Arc::clone(self),
            address: Arc::clone(address),
            guesses: ConnectionGuesses::default(),
            visitor: peer.address,
            ends: None,
        })
    }

    pub fn budgets(&self) -> Vec<Arc<Budget>> {
        self.addresses.lock().values().filter_map(|address| address.budget.clone()).collect()
    }
}

/// One connection's right to be here.
pub struct Permit {
    admission: Arc<Admission>,
    address: Arc<Address>,
    guesses: ConnectionGuesses,
    /// The client's address, even behind a proxy.
    pub visitor: IpAddr,
    /// Its socket's own address and its peer's, by which the system knows it.
    pub ends: Option<(SocketAddr, SocketAddr)>,
}

impl Permit {
    pub fn limits(&self) -> &Limits {
        &self.admission.limits
    }

    /// None for an address that is trusted.
    pub fn budget(&self) -> Option<&Arc<Budget>> {
        self.address.budget.as_ref()
    }

    pub fn spend(&self, spending: Spending) -> Result<(), Failure> {
        self.budget().map_or(Ok(()), |budget| budget.spend(spending))
    }

    pub fn hold(&self, bytes: usize) -> Option<Held> {
        self.budget().map(|budget| budget.hold(bytes))
    }

    pub fn check_memory(&self) -> Result<(), Failure> {
        self.budget().map_or(Ok(()), |budget| budget.check_memory())
    }

    /// Counts a guess as wrong, unless there have been too many.
    pub fn guess(&self, secret: Secret) -> Result<Guess, Failure> {
        let guess = self.address.guesses.guess(secret, &self.guesses)?;
        if let Secret::Password(_) = secret {
            self.spend(Spending::WrongPassword)?;
        }
        Ok(guess)
    }

    /// Takes back a guess that was not wrong after all.
    pub fn forgive(&self, guess: Guess) {
        self.guesses.forgive();
        self.address.guesses.forgive(&guess);
        if let (Secret::Password(_), Some(budget)) = (guess.secret, self.budget()) {
            budget.refund(Spending::WrongPassword);
        }
    }

    /// Lets the last guess count only at its own game, and not against this connection.
    pub fn forgive_connection(&self) {
        self.guesses.forgive();
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.admission.connections.fetch_sub(1, Ordering::Relaxed);
    }
}
