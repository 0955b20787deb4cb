//! Who may connect, and how fast they may go.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ipnet::IpNet;
use tokio::time::Instant;

use super::bucket::{Bucket, Rate};
use crate::game::GameId;

/// Holds for each connection, and for each address at each secret, trusted or not. A whole address
/// is not shut out, since a club or a class may share one.
const WRONG_KEYS: Rate = Rate { interval: Duration::from_secs(2), burst: 10 };

/// These hold for each address that is not trusted. A class that shares one fits in their bursts.
const CHAT: Rate = Rate { interval: Duration::from_millis(200), burst: 50 };
const NEW_PASSWORDS: Rate = Rate { interval: Duration::from_secs(10), burst: 50 };
const WRONG_PASSWORDS: Rate = Rate { interval: Duration::from_secs(1), burst: 100 };

/// What can be guessed at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Secret {
    Key(GameId),
    /// Of the account with this number.
    Password(u64),
    Token(u64),
}

/// The limits that concern connections.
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

/// Why a connection is turned away.
#[derive(Debug, thiserror::Error)]
pub enum Crowded {
    #[error("the server has too many connections. Try again later")]
    Server,
    #[error("your address has too many connections. Close one first")]
    Address,
}

pub struct Gate {
    limits: Limits,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    connections: usize,
    addresses: HashMap<IpAddr, Address>,
    guesses: HashMap<(IpAddr, Secret), Bucket>,
    /// The number of entries at which those that no longer matter are dropped.
    prune_at: usize,
}

#[derive(Default)]
struct Address {
    connections: usize,
    commands: Bucket,
    new_games: Bucket,
    chat: Bucket,
    new_passwords: Bucket,
    wrong_passwords: Bucket,
}

impl Ledger {
    fn prune(&mut self, now: Instant) {
        if self.addresses.len() + self.guesses.len() > self.prune_at {
            self.guesses.retain(|_, bucket| !bucket.is_full(now));
            self.addresses.retain(|_, address| {
                let Address {
                    connections,
                    commands,
                    new_games,
                    chat,
                    new_passwords,
                    wrong_passwords,
                } = address;
                let buckets = [commands, new_games, chat, new_passwords, wrong_passwords];
                *connections > 0 || !buckets.iter().all(|bucket| bucket.is_full(now))
            });
            self.prune_at = 1_000 + 2 * (self.addresses.len() + self.guesses.len());
        }
    }
}

impl Gate {
    pub fn new(limits: Limits) -> Arc<Gate> {
        Arc::new(Gate { limits, ledger: Mutex::default() })
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn admit(self: &Arc<Gate>, peer: IpAddr) -> Result<Pass, Crowded> {
        let peer = peer.to_canonical();
        let is_trusted = self.limits.trusted.iter().any(|network| network.contains(&peer));
        let address = match peer {
            // One subscriber has a whole /64.
            IpAddr::V6(peer) => Ipv6Addr::from_bits(peer.to_bits() >> 64 << 64).into(),
            IpAddr::V4(_) => peer,
        };
        let ledger = &mut *self.ledger();
        ledger.prune(Instant::now());
        let known = ledger.addresses.entry(address).or_default();
        if ledger.connections >= self.limits.connections {
            return Err(Crowded::Server);
        } else if !is_trusted && known.connections >= self.limits.connections_per_address {
            return Err(Crowded::Address);
        }
        ledger.connections += 1;
        known.connections += 1;
        Ok(Pass {
            gate: Arc::clone(self),
            address,
            is_trusted,
            guesses: Bucket::default(),
            guess_debt: None,
        })
    }
}

/// One connection's place inside the gate. Each refusal says how long to wait.
pub struct Pass {
    gate: Arc<Gate>,
    address: IpAddr,
    is_trusted: bool,
    guesses: Bucket,
    /// The last guess was let through although its address had to wait this long.
    guess_debt: Option<Duration>,
}

impl Pass {
    pub fn limits(&self) -> &Limits {
        &self.gate.limits
    }

    /// None for a trusted address.
    fn spend<T>(&self, spend: impl FnOnce(&mut Address, Rate, Rate) -> T) -> Option<T> {
        (!self.is_trusted).then(|| {
            let commands = Rate::per_second(self.limits().commands_per_second);
            let new_games = Rate::per_second(self.limits().new_games_per_second);
            spend(
                self.gate.ledger().addresses.entry(self.address).or_default(),
                commands,
                new_games,
            )
        })
    }

    pub fn allow_command(&self, now: Instant) -> Result<(), Duration> {
        self.spend(|address, rate, _| address.commands.take(rate, now)).unwrap_or(Ok(()))
    }

    pub fn allow_new_game(&self, now: Instant) -> Result<(), Duration> {
        self.spend(|address, _, rate| address.new_games.take(rate, now)).unwrap_or(Ok(()))
    }

    pub fn allow_chat(&self, now: Instant) -> Result<(), Duration> {
        self.spend(|address, _, _| address.chat.take(CHAT, now)).unwrap_or(Ok(()))
    }

    pub fn allow_new_password(&self, now: Instant) -> Result<(), Duration> {
        self.spend(|address, _, _| address.new_passwords.take(NEW_PASSWORDS, now)).unwrap_or(Ok(()))
    }

    /// For a piped file, which is slowed and never refused.
    pub fn delay_for(&self, commands: u32, new_games: u32, now: Instant) -> Duration {
        let delay = self.spend(|address, command_rate, game_rate| {
            let for_commands = address.commands.overdraw(commands, command_rate, now);
            for_commands.max(address.new_games.overdraw(new_games, game_rate, now))
        });
        delay.unwrap_or_default()
    }

    /// Counts a guess as wrong before it is tried, so that guesses in parallel count too.
    ///
    /// Others at the same address must not keep a player from a seat. So a key or a token, which is
    /// too long to be guessed, is always tried on a connection that has made no wrong guess.
    pub fn allow_guess(&mut self, secret: Secret, now: Instant) -> Result<(), Duration> {
        let is_let_through = self.guesses.is_full(now) && !matches!(secret, Secret::Password(_));
        self.guesses.take(WRONG_KEYS, now)?;
        let mut ledger = self.gate.ledger();
        ledger.prune(now);
        let taken = ledger.guesses.entry((self.address, secret)).or_default().take(WRONG_KEYS, now);
        drop(ledger);
        self.guess_debt = taken.err().filter(|_| is_let_through);
        if !is_let_through {
            taken.inspect_err(|_| self.guesses.refund(WRONG_KEYS))?;
        }
        let take = |address: &mut Address, _, _| address.wrong_passwords.take(WRONG_PASSWORDS, now);
        match secret {
            Secret::Password(_) => self.spend(take).unwrap_or(Ok(())),
            Secret::Key(_) | Secret::Token(_) => Ok(()),
        }
    }

    /// How long to wait, if the last guess turns out to be one wrong guess too many.
    pub fn guess_debt(&self) -> Option<Duration> {
        self.guess_debt
    }

    /// The guess that `allow_guess` counted was not wrong after all.
    pub fn forgive_guess(&mut self, secret: Secret) {
        self.forgive_connection();
        if self.guess_debt.is_none()
            && let Some(bucket) = self.gate.ledger().guesses.get_mut(&(self.address, secret))
        {
            bucket.refund(WRONG_KEYS);
        }
        if let Secret::Password(_) = secret {
            self.spend(|address, _, _| address.wrong_passwords.refund(WRONG_PASSWORDS));
        }
    }

    /// The guess counts only at its own game.
    pub fn forgive_connection(&mut self) {
        self.guesses.refund(WRONG_KEYS);
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut ledger = self.gate.ledger();
        ledger.connections -= 1;
        if let Some(address) = ledger.addresses.get_mut(&self.address) {
            address.connections -= 1;
        }
    }
}
