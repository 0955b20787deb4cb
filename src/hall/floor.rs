//! The one task that owns every table. It hands their needs to the store, wakes them at their
//! deadlines, and bounds their memory.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use rustc_hash::FxHashMap;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, MissedTickBehavior};

use super::archive::ArchiveError;
use super::table::{Need, Round, Table};
use super::{Hearers, House, Op, Order, archive, now};
use crate::game::{Game, GameId, Millis, Name, Seq};
use crate::metrics::METRICS;
use crate::protocol::{Unavailable, Word};
use crate::rules::{Move, Seat};
use crate::store::{Append, Commit, StoreError};

const TICK: Duration = Duration::from_secs(1);
/// How many ticks with no order a game stays in memory.
const IDLE_TICKS: u64 = 60;
const FINISHED_IDLE_TICKS: u64 = 2;
/// About 64 MB of games, in the unit of `Table::weight`. Past it, the longest unused are freed.
const MOST_WEIGHT: u64 = 2_000_000;

pub enum Post {
    Orders(Vec<Order>),
    Word(GameId, Hearers, Box<Word>),
    /// These games have a clock or the bot, so they need a table.
    Wake(Vec<GameId>),
    /// What has been appended to games, by any server.
    Heard(Vec<Append>),
    /// The seat was taken on another server at that time.
    Displaced(GameId, Seat, Millis),
}

enum Done {
    Loaded(GameId, Box<Result<Option<Game>, Unavailable>>),
    Committed(Vec<GameId>, Vec<Commit>),
    Rated(GameId, Commit, Vec<(Name, Word)>),
    /// With whether the heartbeat was stored.
    Beat(GameId, bool),
    Thought(GameId, Seq, Option<Move>),
}

pub struct Floor {
    house: Arc<House>,
    tables: FxHashMap<GameId, Box<Table>>,
    /// The tables that may be able to advance.
    stirred: Vec<GameId>,
    in_flight: FuturesUnordered<BoxFuture<'static, Done>>,
    alarms: BTreeSet<(Millis, GameId)>,
    tick: u64,
    /// The weight that has been loaded since the last sweep.
    loaded_weight: u64,
}

impl Floor {
    pub fn new(house: Arc<House>) -> Floor {
        let (tables, stirred, in_flight, alarms) = Default::default();
        Floor { house, tables, stirred, in_flight, alarms, tick: 0, loaded_weight: 0 }
    }

    pub async fn run(mut self, mut inbox: UnboundedReceiver<Post>) {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let (mut bell, mut set_for) = (std::pin::pin!(tokio::time::sleep(TICK)), None);
        let mut is_open = true;
        while is_open || !self.in_flight.is_empty() {
            tokio::select! {
                biased;
                Some(done) = self.in_flight.next() => self.settle(done),
                _ = ticks.tick() => {
                    self.tick += 1;
                    self.sweep();
                    // The wall clock may have jumped.
                    set_for = None;
                }
                () = &mut bell, if set_for.is_some() && is_open => {
                    set_for = None;
                    self.ring_alarms();
                }
                post = inbox.recv(), if is_open => match post {
                    Some(post) => self.take(post),
                    None => is_open = false,
                },
            }
            // All that has arrived by now shares one append.
            while let Ok(post) = inbox.try_recv() {
                self.take(post);
            }
            self.advance();
            if let Some(&(first, _)) = self.alarms.first().filter(|it| Some(it.0) != set_for) {
                bell.as_mut()
                    .reset(Instant::now() + Duration::from_millis(first.saturating_sub(now())));
                set_for = Some(first);
            }
        }
    }

    fn table(&mut self, game: GameId) -> &mut Table {
        self.stirred.push(game);
        self.tables.entry(game).or_default()
    }

    fn ring_alarms(&mut self) {
        let later = self.alarms.split_off(&(now() + 1, GameId(0)));
        for (_, game) in std::mem::replace(&mut self.alarms, later) {
            let table = self.table(game);
            table.alarm = None;
            table.wake();
        }
    }

    fn take(&mut self, post: Post) {
        match post {
            Post::Orders(orders) => orders.into_iter().for_each(|order| self.take_order(order)),
            Post::Wake(games) => games.into_iter().for_each(|game| self.table(game).wake()),
            Post::Heard(appends) => {
                for append in appends {
                    let game = GameId(append.stream.id);
                    if self.tables.get_mut(&game).is_some_and(|table| table.hear(append)) {
                        self.stirred.push(game);
                    }
                }
            }
            Post::Displaced(game, seat, at) => {
                if self.tables.contains_key(&game) {
                    self.house.lobby.expect_elsewhere(game, seat, now());
                    self.table(game).displace(game, seat, at);
                }
            }
            Post::Word(game, hearers, word) => {
                if let Some(table) = self.tables.get(&game) {
                    table.attendance.tell(hearers, *word, &self.house.crier);
                }
            }
        }
    }

    fn take_order(&mut self, order: Order) {
        let (game, is_parting) = (order.game, matches!(order.op, Op::Leave | Op::Vanish));
        let table = self.tables.entry(game).or_default();
        // A game that was left is rarely wanted again, so it is the first to be freed.
        table.last_used = if is_parting && !table.was_loaded { 0 } else { self.tick + 1 };
        if table.enqueue(order) {
            self.stirred.push(game);
        }
    }

    fn settle(&mut self, done: Done) {
        let house = Arc::clone(&self.house);
        match done {
            Done::Loaded(game, loaded) => {
                let table = self.table(game);
                table.loaded(*loaded, &house.crier, now());
                self.loaded_weight += table.weight();
                if self.loaded_weight > MOST_WEIGHT / 4 {
                    self.sweep();
                }
            }
            Done::Committed(games, commits) => {
                for (game, commit) in games.into_iter().zip(commits) {
                    let table = self.table(game);
                    let ended = table.ending_challenge().filter(|_| commit == Commit::Durable);
                    table.committed(commit, &house.crier);
                    if let Some(view) = ended {
                        let post = house.tell_challenged(&view, Word::ChallengeEnded { game });
                        post.into_iter().for_each(|post| self.take(post));
                    }
                }
            }
            Done::Rated(game, commit, news) => {
                self.table(game).committed(commit, &house.crier);
                news.into_iter().for_each(|(name, word)| house.tell(&name, word));
            }
            Done::Beat(game, is_stored) => self.table(game).heard_heart(is_stored),
            Done::Thought(game, seq, played) => self.table(game).thought(game, seq, played),
        }
    }

    fn advance(&mut self) {
        let barred = self.house.lobby.barred();
        let round = Round {
            house: &self.house,
            now: now(),
            barred: &barred,
            is_shared: self.house.peers().is_some(),
        };
        let (mut games, mut transactions) = (Vec::new(), Vec::new());
        for game in self.stirred.drain(..) {
            let Some(table) = self.tables.get_mut(&game) else { continue };
            match table.advance(round) {
                Some(Need::Append(append)) => {
                    games.push(game);
                    transactions.push([append].into());
                }
                Some(need) => {
                    self.in_flight.push(meet(need, game, Arc::clone(&self.house)).boxed())
                }
                None => {}
            }
            if let Some((seq, problem)) = table.search.take() {
                let house = Arc::clone(&self.house);
                let search = async move {
                    Done::Thought(
                        game,
                        seq,
                        house.thinker.solve(*problem).await.map(|it| it.played),
                    )
                };
                self.in_flight.push(search.boxed());
            }
            if table.alarm != table.due {
                table.alarm.inspect(|&alarm| _ = self.alarms.remove(&(alarm, game)));
                self.alarms.extend(table.due.map(|due| (due, game)));
                table.alarm = table.due;
            }
            if table.is_deserted() && (table.weight() == 0 || table.last_used == 0) {
                self.tables.remove(&game);
            } else if table.is_at_rest() && table.is_finished() && !table.was_loaded {
                // Its memory is still in the processor's cache, and serves the next new game.
                table.unload();
            }
        }
        if !games.is_empty() {
            let store = Arc::clone(&self.house.clerk.store);
            let commit = async move { Done::Committed(games, store.append(transactions).await) };
            self.in_flight.push(commit.boxed());
        }
    }

    /// Frees the games that are idle, and then more until the rest are within bounds.
    fn sweep(&mut self) {
        self.loaded_weight = 0;
        let (mut weight, now) = (0, now());
        self.tables.retain(|_, table| {
            table.keep_vigil(&self.house, now);
            let patience = if table.is_finished() { FINISHED_IDLE_TICKS } else { IDLE_TICKS };
            if table.is_at_rest() && table.last_used + patience <= self.tick {
                table.unload();
            }
            weight += table.weight();
            table.weight() > 0 || !table.is_deserted()
        });
        METRICS
            .games_in_memory
            .set(self.tables.values().filter(|it| it.weight() > 0).count() as i64);
        if weight > MOST_WEIGHT {
            let mut resting: Vec<_> =
                self.tables.values_mut().filter(|it| it.is_at_rest()).collect();
            resting.sort_unstable_by_key(|table| (!table.is_finished(), table.last_used));
            for table in resting {
                if weight > MOST_WEIGHT {
                    weight -= table.weight();
                    table.unload();
                }
            }
        }
    }
}

/// Meets a need that no other game shares.
async fn meet(need: Need, game: GameId, house: Arc<House>) -> Done {
    match need {
        Need::Load => {
            let loaded = archive::load(&*house.clerk.store, game).await.map_err(|error| {
                // A database that is away is reported once, as is damage, by the store.
                match error {
                    ArchiveError::Store(
                        StoreError::Database { .. } | StoreError::Damaged { .. },
                    ) => {
                        tracing::debug!("game {game}: {error}")
                    }
                    _ => tracing::error!("game {game} cannot be served: {error}"),
                }
                Unavailable::from(&error)
            });
            Done::Loaded(game, Box::new(loaded))
        }
        Need::Append(append) => {
            Done::Committed(vec![game], vec![house.clerk.commit([append].into()).await])
        }
        Need::Rate(append, result) => {
            let (commit, news) = result.commit(append, &house.clerk).await;
            Done::Rated(game, commit, news)
        }
        Need::Beat => Done::Beat(game, house.heart.beat(&house.clerk).await.is_some()),
    }
}
