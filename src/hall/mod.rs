//! The games in memory and who is at them. Clients send orders here, and get mail back.

pub mod archive;
mod attendance;
pub mod catalog;
mod crier;
mod floor;
pub mod import;
pub mod index;
mod mailbox;
mod order;
mod serve;
mod table;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::game::{self, Filter, Game, GameId, Millis, Openings, Seq};
use crate::protocol::{Denial, Exploration, Page, Unavailable};
use crate::rules::othello;
use crate::store::{Store, StreamKind};
use catalog::Catalog;
use crier::Crier;
use floor::Floor;
use index::Kept;
pub use mailbox::{Client, Mail, Tidings};
pub use order::{Answer, Denied, Op, Order, Served};

/// The limits that concern games rather than connections.
#[derive(Clone, Copy, Debug)]
pub struct HouseRules {
    pub max_events: Seq,
    /// How long a game waits for its second player.
    pub expire_after: Duration,
}

/// The way into the hall.
#[derive(Clone)]
pub struct Hall {
    /// Unbounded, because each connection bounds what it has in flight.
    orders: mpsc::UnboundedSender<Vec<Order>>,
    store: Arc<dyn Store>,
    catalog: Arc<Kept<Catalog>>,
    openings: Arc<Kept<Openings>>,
    rules: HouseRules,
}

impl Hall {
    /// Gives the hall and the work that serves it, which ends when every handle is dropped.
    pub fn open(store: Arc<dyn Store>, rules: HouseRules) -> (Hall, impl Future<Output = ()>) {
        let (orders, inbox) = mpsc::unbounded_channel();
        let (crier, crying) = Crier::new();
        let floor = Floor::new(Arc::clone(&store), crier, rules.max_events);
        let (catalog, openings) =
            (Kept::new(Arc::clone(&store)).into(), Kept::new(Arc::clone(&store)).into());
        let work = async {
            tokio::spawn(crying);
            floor.run(inbox).await;
        };
        (Hall { orders, store, catalog, openings, rules }, work)
    }

    /// Each game takes its orders in the order given.
    pub fn submit(&self, orders: Vec<Order>) {
        // The floor outlives every handle.
        let _ = self.orders.send(orders);
    }

    /// One order from nobody in particular.
    pub async fn ask(&self, game: GameId, op: Op) -> Answer {
        let from = Client::new();
        self.submit(vec![Order { game, op, from: from.clone(), ticket: 0 }]);
        let mut mail = Vec::new();
        while mail.is_empty() {
            from.wait().await;
            from.collect(&mut mail);
        }
        match mail.pop() {
            Some(Mail::Answer { answer, .. }) => answer,
            _ => Err(Denied { why: Denial::Unavailable(Unavailable::CannotWrite), view: None }),
        }
    }

    pub async fn allot(&self) -> Result<GameId, Unavailable> {
        self.store.allot(StreamKind::GAME).await.map(GameId).map_err(|_| Unavailable::CannotWrite)
    }

    /// A page of the list of games, as of everything that is durable now.
    pub async fn games(&self, filter: Filter, page: u64) -> Result<Page, Unavailable> {
        self.catalog.consult(move |catalog| catalog.page(&filter, page)).await
    }

    /// A copy of a game as it stands.
    pub async fn game(&self, game: GameId) -> Result<Game, Denied> {
        let whole = self.ask(game, Op::Recall { after: 0, last: Seq::MAX }).await?;
        let unreadable = Denied { why: Denial::Unavailable(Unavailable::CannotRead), view: None };
        game::replay(game, whole.update.events.iter().cloned()).or(Err(unreadable))
    }

    pub async fn explore(
        &self,
        position: othello::Position,
        page: u64,
    ) -> Result<Exploration, Unavailable> {
        let findings = self.openings.consult(move |openings| openings.explore(position)).await?;
        archive::describe(&*self.store, findings, page).await.or(Err(Unavailable::CannotRead))
    }

    /// After an import, so that the first search and the next start are quick.
    pub async fn checkpoint_indexes(&self) {
        tokio::join!(self.catalog.checkpoint(), self.openings.checkpoint());
    }

    /// Keeps the catalog near the log's end, and ends the games that nobody joins.
    pub async fn keep_house(self, stop: CancellationToken) {
        let mut is_stopping = false;
        while !is_stopping {
            let cutoff = now().saturating_sub(self.rules.expire_after.as_millis() as Millis);
            let overdue = self.catalog.consult(move |catalog| catalog.waiting_since(cutoff)).await;
            let expire = |game| self.ask(game, Op::Expire);
            futures_util::future::join_all(overdue.into_iter().flatten().map(expire)).await;
            let pause = tokio::time::sleep(Duration::from_secs(1));
            is_stopping = stop.run_until_cancelled(pause).await.is_none();
        }
        self.catalog.save().await;
        self.openings.save().await;
    }
}

pub fn now() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as Millis)
}
