//! Brings together two who want the same game. Each kind of game has a queue of its own, without
//! which two who look at once would each open a game.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::OwnedMutexGuard;
use tokio::time::{Instant, sleep};

use crate::domain::game::{GameId, Name, Seek};
use crate::protocol::Unavailable;
use crate::rules::Seat;
use crate::runtime::{KeyedLock, blocking};
use crate::server::games::Guard;
use crate::server::presence::{PEER_PATIENCE, Presence};
use crate::server::projections::{Label, Overview, Projector};
use crate::store::{Lock, Store};

/// A search gives no more games than this, which is more than one connection can have opened
/// itself.
const MOST_CANDIDATES: usize = 1_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wanted {
    Like(Seek),
    RematchOf(GameId),
}

/// A game that waits, with its player's seat and name.
pub type Candidate = (GameId, Seat, Name);

pub struct Matchmaking {
    store: Arc<dyn Store>,
    overview: Arc<Projector<Overview>>,
    presence: Arc<Presence>,
    queues: KeyedLock<Wanted>,
}

/// The head of a queue on all servers. It lets go only when the others can see the seat that was
/// taken meanwhile.
struct SharedTurn {
    store: Arc<dyn Store>,
    presence: Arc<Presence>,
    lock: Lock,
    own: Option<OwnedMutexGuard<()>>,
}

impl Drop for SharedTurn {
    fn drop(&mut self) {
        let (store, presence) = (Arc::clone(&self.store), Arc::clone(&self.presence));
        let (lock, own) = (self.lock, self.own.take());
        crate::runtime::spawn(async move {
            presence.exchange().await;
            if let Some(peers) = store.peers() {
                peers.unlock(lock).await;
            }
            drop(own);
        });
    }
}

impl Matchmaking {
    pub fn new(
        store: Arc<dyn Store>,
        overview: Arc<Projector<Overview>>,
        presence: Arc<Presence>,
    ) -> Matchmaking {
        Matchmaking { store, overview, presence, queues: KeyedLock::default() }
    }

    /// Waits for the head of the queue, and gives the games to choose from, from the oldest. The guard
    /// goes with the request that then joins or opens one. Nobody is offered the game of somebody whom
    /// they have muted, or who has muted them.
    pub async fn search(
        &self,
        wanted: Wanted,
        seeker: Name,
    ) -> Result<(Guard, Vec<Candidate>), Unavailable> {
        let guard = self.wait_for_turn(wanted).await;
        let (overview, presence) = (self.overview.latest().await?, Arc::clone(&self.presence));
        let find = move || {
            let (label, may_be_away) = match wanted {
                Wanted::Like(seek) => (Label::Seeking(seek), seek.conditions().is_slow()),
                Wanted::RematchOf(old) => (Label::RematchOf(old), true),
            };
            let hosts = overview
                .open
                .with(label)
                .filter_map(|it| Some((it.summary.game, it.summary.host()?)));
            let people = &overview.club.people;
            let is_shunned = |host: &Name| {
                matches!(wanted, Wanted::Like(_))
                    && (people.has_muted(&seeker, host) || people.has_muted(host, &seeker))
            };
            let present = hosts.filter(|&(game, (seat, name))| {
                (may_be_away || presence.is_seated(game, seat))
                    && !overview.club.is_banned(name)
                    && !is_shunned(name)
            });
            present
                .map(|(game, (seat, name))| (game, seat, name.clone()))
                .take(MOST_CANDIDATES)
                .collect()
        };
        Ok((guard, blocking(find).await?))
    }

    async fn wait_for_turn(&self, wanted: Wanted) -> Guard {
        let own = self.queues.lock(wanted).await;
        let Some(peers) = self.store.peers() else { return Box::new(own) };
        let lock = Lock::Matchmaking(rustc_hash::FxBuildHasher.hash_one(wanted) as u16);
        let (store, presence) = (Arc::clone(&self.store), Arc::clone(&self.presence));
        // Made first, so that a command which is dropped while it asks leaves nothing locked.
        let turn = Box::new(SharedTurn { store, presence, lock, own: Some(own) });
        let deadline = Instant::now() + PEER_PATIENCE;
        while Instant::now() < deadline && matches!(peers.try_lock(lock).await, Ok(false)) {
            sleep(Duration::from_millis(3)).await;
        }
        self.presence.exchange().await;
        turn
    }
}
