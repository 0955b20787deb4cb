//! All that one address has been charged: commands, processor time, memory, logged bytes and games.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::Instant;

use super::bucket::{Bucket, Rate};
use super::log_allowance::LogAllowance;
use super::open_games::{GamePlace, MOST_CHALLENGES_TO_ONE, NoPlace, OpenedGames};
use super::processor::ProcessorShare;
use super::settings::Limits;
use super::visitors::Visitors;
use crate::domain::game::Addressee;
use crate::protocol::Failure;
use crate::runtime::METRICS;

/// Past this, an address gets nothing large until it has read what waits for it.
const MOST_HELD_BYTES: usize = 32 << 20;
/// What a store adds to the events of one command.
const APPEND_OVERHEAD_BYTES: usize = 16;

/// What an address may do only so often, however little it costs.
#[derive(Clone, Copy)]
pub enum Spending {
    Command,
    NewGame,
    Message,
    NewPassword,
    WrongPassword,
    Review,
    Puzzle,
    /// Somebody's first lesson or puzzle, from which on the server keeps their progress.
    NewLearner,
    /// A diagnostic line about a failed login. Past the rate the line is left out, and nothing is refused.
    Diagnostic,
}

impl Spending {
    /// A class that shares an address fits in the bursts.
    fn rate(self, limits: &Limits) -> Rate {
        let every = |millis, burst| Rate { interval: Duration::from_millis(millis), burst };
        match self {
            Spending::Command => Rate::per_second(limits.commands_per_second),
            Spending::NewGame => Rate::per_second(limits.new_games_per_second),
            Spending::Message => every(200, 50),
            Spending::NewPassword => every(10_000, 50),
            Spending::WrongPassword | Spending::Diagnostic => every(1_000, 100),
            Spending::Review => every(30_000, 30),
            Spending::Puzzle => every(200, 200),
            Spending::NewLearner => every(10_000, 200),
        }
    }

    fn plural(self) -> &'static str {
        match self {
            Spending::Command => "commands",
            Spending::NewGame => "new games",
            Spending::Message => "messages",
            Spending::NewPassword => "new passwords",
            Spending::WrongPassword => "wrong passwords",
            Spending::Review => "reviews",
            Spending::Puzzle => "puzzles",
            Spending::NewLearner => "new learners",
            Spending::Diagnostic => "failed logins",
        }
    }
}

/// A kind of long work. An address has one job of each kind running, so addresses take turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Search,
    Review,
    Analysis,
    Bot,
    Password,
    Feed,
    Copy,
}

/// Each address has locks of its own, so a command never waits for another address's.
pub struct Budget {
    limits: Arc<Limits>,
    /// By `Spending`.
    buckets: Mutex<[Bucket; 9]>,
    processor: ProcessorShare,
    held_bytes: AtomicUsize,
    log: Mutex<LogAllowance>,
    /// By `Lane`. Each job that waits or runs holds a reference.
    lanes: [Arc<Semaphore>; 7],
    pub games: OpenedGames,
    pub visitors: Visitors,
}

/// Memory that is held for an address, until this is dropped.
pub struct Held {
    budget: Arc<Budget>,
    bytes: usize,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.budget.held_bytes.fetch_sub(self.bytes, Ordering::Relaxed);
        METRICS.held_bytes.dec_by(self.bytes as i64);
    }
}

impl Budget {
    pub(super) fn new(limits: Arc<Limits>) -> Budget {
        Budget {
            limits,
            buckets: Mutex::default(),
            processor: ProcessorShare::default(),
            held_bytes: AtomicUsize::new(0),
            log: Mutex::default(),
            lanes: std::array::from_fn(|_| Arc::new(Semaphore::new(1))),
            games: OpenedGames::default(),
            visitors: Visitors::default(),
        }
    }

    pub fn spend(&self, spending: Spending) -> Result<(), Failure> {
        let rate = spending.rate(&self.limits);
        let taken = self.buckets.lock()[spending as usize].take(rate, Instant::now());
        taken.map_err(|wait| Failure::rate_limited(spending.plural(), wait))
    }

    pub(super) fn refund(&self, spending: Spending) {
        self.buckets.lock()[spending as usize].refund(spending.rate(&self.limits));
    }

    /// Spends what may not be there, and gives the time to wait. A piped file is slowed so, and not refused.
    pub fn overdraw(&self, spending: Spending, count: u32) -> Duration {
        let rate = spending.rate(&self.limits);
        self.buckets.lock()[spending as usize].overdraw(count, rate, Instant::now())
    }

    /// Charges time that games could have had: on a thread that serves them, or at the store.
    pub fn charge_processor(&self, time: Duration) {
        self.processor.charge(time);
        METRICS.charged_microseconds.inc_by(time.as_micros() as u64);
    }

    /// None if the address is not in debt for processor time. Otherwise the turn to wait for.
    pub fn ask_for_turn(&self) -> Option<oneshot::Receiver<()>> {
        self.processor.ask_for_turn()
    }

    pub async fn wait_for_turn(&self) {
        if let Some(turn) = self.ask_for_turn() {
            let _ = turn.await;
        }
    }

    /// The address's next job of that kind waits until what this gives is dropped.
    pub async fn enter_lane(&self, lane: Lane) -> Option<OwnedSemaphorePermit> {
        Arc::clone(&self.lanes[lane as usize]).acquire_owned().await.ok()
    }

    /// How many jobs wait or run there.
    pub fn jobs_in(&self, lane: Lane) -> usize {
        Arc::strong_count(&self.lanes[lane as usize]) - 1
    }

    /// Charges memory. This never fails, since the memory is taken by then. `check_memory` comes before.
    pub fn hold(self: &Arc<Budget>, bytes: usize) -> Held {
        self.held_bytes.fetch_add(bytes, Ordering::Relaxed);
        METRICS.held_bytes.inc_by(bytes as i64);
        Held { budget: Arc::clone(self), bytes }
    }

    pub fn check_memory(&self) -> Result<(), Failure> {
        if self.held_bytes.load(Ordering::Relaxed) < MOST_HELD_BYTES {
            Ok(())
        } else {
            Err(Failure::rate_limited("unread replies and open replays", Duration::from_secs(1)))
        }
    }

    pub fn check_log(&self) -> Result<(), Failure> {
        let checked = self.log.lock().check(Instant::now());
        checked.map_err(|wait| Failure::rate_limited("bytes logged from your address", wait))
    }

    /// Charges the events of one command, which take that many bytes.
    pub fn charge_log(&self, bytes: usize) {
        let bytes = bytes + APPEND_OVERHEAD_BYTES;
        self.log.lock().charge(bytes, self.limits.logged_bytes_per_day, Instant::now());
        METRICS.charged_log_bytes.inc_by(bytes as u64);
    }

    pub fn take_game_place(&self, challenged: Option<Addressee>) -> Result<GamePlace, Failure> {
        let most = self.limits.open_games_per_address;
        self.games.take_place(most, challenged).map_err(|no_place| match no_place {
            NoPlace::TooManyGames => Failure::too_many_open_games(most),
            NoPlace::TooManyChallenges => Failure::too_many_challenges(MOST_CHALLENGES_TO_ONE),
        })
    }

    /// Whether a new budget would be the same.
    pub(super) fn is_untouched(&self, now: Instant) -> bool {
        self.buckets.lock().iter().all(|bucket| bucket.is_full(now))
            && self.processor.is_settled()
            && self.log.lock().is_full(now)
            && self.games.is_empty()
            && self.visitors.is_empty()
    }
}
