//! One task follows the feed for a projection, and publishes snapshots that are read with no lock.

use std::sync::Arc;

use arc_swap::ArcSwapOption;
use tokio::sync::{Mutex, mpsc, oneshot};

use super::follower::{Follower, MOST_LOST_VOLUMES};
use super::projection::Projection;
use super::volumes::Read;
use crate::protocol::Unavailable;
use crate::runtime::Supervisor;
use crate::store::Store;
use crate::store::repository::RepositoryError;

type Snapshot<P> = Arc<Follower<P>>;

struct WaitingReader<P> {
    /// The volume that it found missing or damaged in its last snapshot.
    lost: Option<u64>,
    answer: oneshot::Sender<Result<Snapshot<P>, Unavailable>>,
}

struct ProjectorState<P> {
    store: Arc<dyn Store>,
    published: ArcSwapOption<Follower<P>>,
    /// Whoever makes a checkpoint holds this. It is made from a snapshot, beside the readers, and
    /// is left here for the task to go on from.
    checkpointed: Mutex<Option<Follower<P>>>,
}

/// The projection is loaded when it is first read.
pub struct Projector<P> {
    /// Unbounded, because a connection has one handler running at most.
    readers: mpsc::UnboundedSender<WaitingReader<P>>,
    shared: Arc<ProjectorState<P>>,
}

impl<P: Projection> Projector<P> {
    pub fn start(store: Arc<dyn Store>, supervisor: &mut Supervisor) -> Arc<Projector<P>> {
        let (readers, waiting) = mpsc::unbounded_channel();
        let shared = Arc::new(ProjectorState {
            store,
            published: ArcSwapOption::empty(),
            checkpointed: Mutex::new(None),
        });
        supervisor.spawn("projector", follow(Arc::clone(&shared), waiting));
        Arc::new(Projector { readers, shared })
    }

    /// All that is durable now, the reader's own last write included. It waits for the feed, with the
    /// checkpoints of a long catch-up, and never for another reader.
    pub async fn latest(&self) -> Result<Snapshot<P>, Unavailable> {
        self.latest_without(None).await
    }

    async fn latest_without(&self, lost: Option<u64>) -> Result<Snapshot<P>, Unavailable> {
        let (answer, snapshot) = oneshot::channel();
        let _ = self.readers.send(WaitingReader { lost, answer });
        snapshot.await.unwrap_or(Err(Unavailable::CannotRead))
    }

    /// Runs a query that may read volumes. If one is lost, `query` is run again on a projection
    /// without it.
    pub async fn query<T, F>(&self, query: impl Fn(Snapshot<P>) -> F) -> Result<T, Unavailable>
    where
        F: Future<Output = Result<Read<T>, Unavailable>>,
    {
        let mut lost = None;
        let mut losses = 0;
        loop {
            match query(self.latest_without(lost).await?).await? {
                Ok(answer) => return Ok(answer),
                Err(RepositoryError::Volume(id)) if losses < MOST_LOST_VOLUMES => {
                    losses += 1;
                    lost = Some(id);
                }
                Err(error) => {
                    tracing::error!("the index {} cannot be read: {error}", P::CHECKPOINT);
                    return Err(Unavailable::CannotRead);
                }
            }
        }
    }

    /// What `latest` last gave anyone.
    pub fn published(&self) -> Option<Snapshot<P>> {
        self.shared.published.load_full()
    }

    pub async fn checkpoint_if_due(&self) {
        self.save(self.published(), Follower::is_checkpoint_due).await;
    }

    /// Makes a checkpoint, so that the next start has nothing to catch up on.
    pub async fn checkpoint(&self) {
        self.save(self.latest().await.ok(), Follower::has_unsaved).await;
    }

    async fn save(
        &self,
        seen: Option<Snapshot<P>>,
        is_due: fn(&Follower<P>) -> bool,
    ) -> Option<()> {
        if !seen.is_some_and(|seen| is_due(&seen)) {
            return None;
        }
        let store = &*self.shared.store;
        let mut checkpointed = self.shared.checkpointed.lock().await;
        let mut follower = match checkpointed.take() {
            Some(follower) => follower,
            None => Follower::clone(&*self.published()?),
        };
        follower.catch_up(store).await.ok()?;
        follower.checkpoint(store, is_due).await.ok()?;
        *checkpointed = Some(follower);
        drop(checkpointed);
        self.latest().await.ok().map(drop)
    }
}

async fn follow<P: Projection>(
    shared: Arc<ProjectorState<P>>,
    mut waiting: mpsc::UnboundedReceiver<WaitingReader<P>>,
) {
    let store = &*shared.store;
    let mut follower = None;
    let mut readers = Vec::new();
    let mut was_failing = false;
    while waiting.recv_many(&mut readers, usize::MAX).await > 0 {
        let mut checkpointed = shared.checkpointed.try_lock().ok();
        let follower = match checkpointed.as_mut().and_then(|it| it.take()).or(follower.take()) {
            Some(latest) => follower.insert(latest),
            None => follower.insert(Follower::<P>::from_checkpoint(store).await),
        };
        for lost in readers.iter().filter_map(|reader| reader.lost).collect::<Vec<_>>() {
            follower.do_without(store, lost).await;
        }
        let caught_up = match checkpointed {
            Some(_turn) => follower.catch_up_saving(store).await,
            None => follower.catch_up(store).await,
        };
        if !was_failing && let Err(error) = &caught_up {
            tracing::error!("the index {} cannot catch up: {error}", P::CHECKPOINT);
        }
        was_failing = caught_up.is_err();
        let snapshot =
            caught_up.map(|()| Arc::new(follower.clone())).or(Err(Unavailable::CannotRead));
        if let Ok(snapshot) = &snapshot {
            shared.published.store(Some(Arc::clone(snapshot)));
        }
        for reader in readers.drain(..) {
            let _ = reader.answer.send(snapshot.clone());
        }
    }
    // Nobody can read it any more, which is no failure.
    std::future::pending::<()>().await;
}
