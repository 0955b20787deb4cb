//! The one task that owns every table. It hands their needs to the store, and bounds their memory.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use rustc_hash::FxHashMap;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::MissedTickBehavior;

use super::serve::Circumstances;
use super::table::{Need, Table};
use super::{Crier, Op, Order, archive};
use crate::game::{Game, GameId, Seq};
use crate::protocol::Unavailable;
use crate::store::{Commit, Store};

const TICK: Duration = Duration::from_secs(1);
/// How many ticks with no order a game stays in memory.
const IDLE_TICKS: u64 = 60;
const FINISHED_IDLE_TICKS: u64 = 2;
/// About 64 MB of games, in the unit of `Table::weight`. Past it, the longest unused are freed.
const MOST_WEIGHT: u64 = 2_000_000;

enum Done {
    Loaded(GameId, Box<Result<Option<Game>, Unavailable>>),
    Committed(Vec<GameId>, Vec<Commit>),
}

pub struct Floor {
    store: Arc<dyn Store>,
    crier: Crier,
    max_events: Seq,
    tables: FxHashMap<GameId, Box<Table>>,
    /// The tables that may be able to advance.
    stirred: Vec<GameId>,
    in_flight: FuturesUnordered<BoxFuture<'static, Done>>,
    tick: u64,
    /// The weight that has been loaded since the last sweep.
    loaded_weight: u64,
}

impl Floor {
    pub fn new(store: Arc<dyn Store>, crier: Crier, max_events: Seq) -> Floor {
        let (tables, stirred, in_flight) = Default::default();
        Floor { store, crier, max_events, tables, stirred, in_flight, tick: 0, loaded_weight: 0 }
    }

    pub async fn run(mut self, mut inbox: UnboundedReceiver<Vec<Order>>) {
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut is_open = true;
        while is_open || !self.in_flight.is_empty() {
            tokio::select! {
                biased;
                Some(done) = self.in_flight.next() => self.settle(done),
                _ = ticks.tick() => {
                    self.tick += 1;
                    self.sweep();
                }
                orders = inbox.recv(), if is_open => match orders {
                    Some(orders) => self.take(orders),
                    None => is_open = false,
                },
            }
            // All that has arrived by now shares one append.
            while let Ok(orders) = inbox.try_recv() {
                self.take(orders);
            }
            self.advance();
        }
    }

    fn take(&mut self, orders: Vec<Order>) {
        for order in orders {
            let (game, is_parting) = (order.game, matches!(order.op, Op::Leave | Op::Vanish));
            let table = self.tables.entry(game).or_default();
            // A game that was left is rarely wanted again, so it is the first to be freed.
            table.last_used = if is_parting && !table.was_loaded { 0 } else { self.tick + 1 };
            if table.enqueue(order) {
                self.stirred.push(game);
            }
        }
    }

    fn settle(&mut self, done: Done) {
        match done {
            Done::Loaded(game, loaded) => {
                let table = self.tables.entry(game).or_default();
                table.loaded(*loaded, &self.crier);
                self.loaded_weight += table.weight();
                self.stirred.push(game);
                if self.loaded_weight > MOST_WEIGHT / 4 {
                    self.sweep();
                }
            }
            Done::Committed(games, commits) => {
                for (&game, commit) in games.iter().zip(commits) {
                    self.tables.entry(game).or_default().committed(commit, &self.crier);
                }
                self.stirred.extend(games);
            }
        }
    }

    fn advance(&mut self) {
        let circumstances = Circumstances {
            now: super::now(),
            max_events: self.max_events,
            outage: None,
            is_in_doubt: false,
        };
        let (mut games, mut transactions) = (Vec::new(), Vec::new());
        for game in self.stirred.drain(..) {
            let Some(table) = self.tables.get_mut(&game) else { continue };
            match table.advance(circumstances) {
                Some(Need::Append(append)) => {
                    games.push(game);
                    transactions.push([append].into());
                }
                Some(Need::Load) => {
                    self.in_flight.push(load(Arc::clone(&self.store), game).boxed())
                }
                None if table.is_deserted() && (table.weight() == 0 || table.last_used == 0) => {
                    self.tables.remove(&game);
                }
                // Its memory is still in the processor's cache, and serves the next new game.
                None if table.is_at_rest() && table.is_finished() && !table.was_loaded => {
                    table.unload()
                }
                None => {}
            }
        }
        if !games.is_empty() {
            let store = Arc::clone(&self.store);
            let commit = async move { Done::Committed(games, store.append(transactions).await) };
            self.in_flight.push(commit.boxed());
        }
    }

    /// Frees the games that are idle, and then more until the rest are within bounds.
    fn sweep(&mut self) {
        self.loaded_weight = 0;
        let mut weight = 0;
        self.tables.retain(|_, table| {
            let patience = if table.is_finished() { FINISHED_IDLE_TICKS } else { IDLE_TICKS };
            if table.is_at_rest() && table.last_used + patience <= self.tick {
                table.unload();
            }
            weight += table.weight();
            table.weight() > 0 || !table.is_deserted()
        });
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

async fn load(store: Arc<dyn Store>, game: GameId) -> Done {
    let loaded = archive::load(&*store, game).await.map_err(|error| {
        tracing::error!("game {game} cannot be served: {error}");
        Unavailable::CannotRead
    });
    Done::Loaded(game, Box::new(loaded))
}
