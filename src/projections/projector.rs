//! One task follows the feed for a projection, and publishes snapshots that are read with no lock.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use tokio::sync::{Mutex, mpsc, oneshot};

use super::follower::Follower;
use super::projection::Projection;
use crate::protocol::Unavailable;
use crate::runtime::Supervisor;
use crate::store::Store;

type Snapshot<P> = Arc<Follower<P>>;
type Reader<P> = oneshot::Sender<Result<Snapshot<P>, Unavailable>>;

/// The projection is loaded when it is first read.
pub struct Projector<P> {
    store: Arc<dyn Store>,
    /// Unbounded, because a connection has one handler running at most.
    readers: mpsc::UnboundedSender<Reader<P>>,
    published: Arc<ArcSwapOption<Follower<P>>>,
    /// How many events had been folded at the last checkpoint.
    saved: Mutex<u64>,
}

impl<P: Projection> Projector<P> {
    pub fn start(store: Arc<dyn Store>, supervisor: &mut Supervisor) -> Arc<Projector<P>> {
        let ((readers, waiting), published) = (mpsc::unbounded_channel(), Arc::default());
        supervisor.spawn("projector", follow(Arc::clone(&store), waiting, Arc::clone(&published)));
        Arc::new(Projector { store, readers, published, saved: Mutex::new(0) })
    }

    /// All that is durable now, the reader's own last write included. It waits for the feed alone,
    /// and never for another reader.
    pub async fn latest(&self) -> Result<Snapshot<P>, Unavailable> {
        let (reader, snapshot) = oneshot::channel();
        let _ = self.readers.send(reader);
        snapshot.await.unwrap_or(Err(Unavailable::CannotRead))
    }

    /// What `latest` last gave anyone.
    pub fn published(&self) -> Option<Snapshot<P>> {
        self.published.load_full()
    }

    pub async fn checkpoint_if_due(&self) {
        self.save(self.published(), Follower::is_checkpoint_due).await;
    }

    /// So that the next start has nothing to catch up on.
    pub async fn checkpoint(&self) {
        self.save(self.latest().await.ok(), |snapshot, saved| snapshot.folded() > saved).await;
    }

    async fn save(&self, snapshot: Option<Snapshot<P>>, is_due: fn(&Follower<P>, u64) -> bool) {
        let mut saved = self.saved.lock().await;
        if let Some(snapshot) = snapshot.filter(|snapshot| is_due(snapshot, *saved)) {
            snapshot.save(&*self.store).await;
            *saved = snapshot.folded();
        }
    }
}

async fn follow<P: Projection>(
    store: Arc<dyn Store>,
    mut waiting: mpsc::UnboundedReceiver<Reader<P>>,
    published: Arc<ArcSwapOption<Follower<P>>>,
) {
    let (mut follower, mut readers, mut was_failing) = (None, Vec::new(), false);
    while waiting.recv_many(&mut readers, usize::MAX).await > 0 {
        let follower = match &mut follower {
            Some(follower) => follower,
            None => follower.insert(Follower::<P>::from_checkpoint(&*store).await),
        };
        let caught_up = follower.catch_up(&*store).await;
        if let (Err(error), false) = (&caught_up, was_failing) {
            tracing::error!("the index {} cannot catch up: {error}", P::CHECKPOINT);
        }
        was_failing = caught_up.is_err();
        let snapshot = caught_up.or(Err(Unavailable::CannotRead)).map(|()| {
            let unchanged = published.load_full().filter(|last| last.folded() == follower.folded());
            let snapshot = unchanged.unwrap_or_else(|| Arc::new(follower.clone()));
            published.store(Some(Arc::clone(&snapshot)));
            snapshot
        });
        readers.drain(..).for_each(|reader| drop(reader.send(snapshot.clone())));
    }
    // Nobody can read it any more, which is no failure.
    std::future::pending().await
}
