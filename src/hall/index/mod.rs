//! Indexes: folds over every game's events, which follow the store's changes and can be deleted.

mod catalog;
mod damage;
mod directory;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::{Buf, BufMut};
use tokio::runtime::Handle;
use tokio::sync::Mutex;

use super::archive::{self, ArchiveError};
use crate::club::Entry;
use crate::game::{Event, GameId, Openings};
use crate::metrics::METRICS;
use crate::protocol::Unavailable;
use crate::store::{Append, Cursor, Store, StoreError, Stream};
pub use directory::Directory;

/// The least number of events between checkpoints.
const CHECKPOINT_EVENTS: u64 = 400_000;

pub trait Fold: Default + Send + 'static {
    /// A change to the checkpoint's layout takes a new name, and the index is then rebuilt.
    const CACHE: &'static str;

    fn evolve(&mut self, game: GameId, event: &Event);
    fn evolve_club(&mut self, _: &Entry) {}
    /// It is shown none of this stream, which is damaged. These come in order.
    fn leave_out(&mut self, _: Stream) {}
    /// About how many games it holds.
    fn size(&self) -> usize;
    fn encode(&self, out: &mut Vec<u8>);
    fn decode(bytes: &[u8]) -> Option<Self>;
}

/// A fold, and how far it has got.
#[derive(Default)]
pub struct Index<F> {
    pub fold: F,
    cursor: Cursor,
    unsaved_events: u64,
    /// Then it is never checkpointed, so that a log that is mended shows whole again.
    is_around_damage: bool,
    /// Where it met damage and could not be built around it. That is not tried again.
    stuck_at: Option<Cursor>,
}

impl<F: Fold> Index<F> {
    /// From its checkpoint if there is one, and up to all that is durable now.
    pub async fn open(store: &dyn Store) -> Result<Index<F>, ArchiveError> {
        let mut index = Index::saved(store).await;
        index.catch_up(store).await.map(|()| index)
    }

    async fn saved(store: &dyn Store) -> Index<F> {
        let decode = |bytes: Vec<u8>| {
            let mut rest = bytes.as_slice();
            let (place, count) = (rest.try_get_u128_le().ok()?, rest.try_get_u32_le().ok()?);
            let open = (0..count).map(|_| rest.try_get_u64_le().ok()).collect::<Option<_>>()?;
            let cursor = Cursor { place, open };
            Some(Index { fold: F::decode(rest)?, cursor, ..Index::default() })
        };
        store.load_cache(F::CACHE).await.and_then(decode).unwrap_or_default()
    }

    pub async fn catch_up(&mut self, store: &dyn Store) -> Result<(), ArchiveError> {
        loop {
            let changes = match store.changes(&self.cursor).await {
                Err(StoreError::Rewound) => {
                    *self = Index::default();
                    continue;
                }
                Err(error @ StoreError::Damaged { .. }) => {
                    METRICS.log_damaged.set(1);
                    let last_try = self.stuck_at.replace(self.cursor.clone());
                    let salvage = store.salvage().filter(|_| last_try != self.stuck_at);
                    *self = Index::around_damage(salvage.ok_or(error)?)?;
                    continue;
                }
                changes => changes?,
            };
            self.apply(&changes.appends)?;
            self.cursor = changes.next;
            if !changes.has_more {
                return Ok(());
            }
        }
    }

    /// Nothing is folded until all is decoded, so that a retry folds nothing twice.
    fn apply(&mut self, appends: &[Append]) -> Result<(), ArchiveError> {
        let (mut events, mut entries) = (Vec::with_capacity(appends.len()), Vec::new());
        for append in appends {
            let Some(game) = archive::game_of(append.stream) else {
                entries.extend(archive::entries(append).collect::<Result<Vec<_>, _>>()?);
                continue;
            };
            for event in archive::decode(game, append.after, &append.records) {
                events.push((game, event?));
            }
        }
        events.iter().for_each(|(game, event)| self.fold.evolve(*game, event));
        entries.iter().for_each(|entry| self.fold.evolve_club(entry));
        self.unsaved_events += (events.len() + entries.len()) as u64;
        Ok(())
    }

    /// For a subcommand to end with, once it has shown what there is.
    pub fn check_whole(&self) -> Result<(), ArchiveError> {
        if self.is_around_damage { Err(ArchiveError::Partial) } else { Ok(()) }
    }

    /// The gap grows with the index, so that checkpoints never cost more than the log itself.
    pub async fn save_if_due(&mut self, store: &dyn Store) {
        if self.unsaved_events >= CHECKPOINT_EVENTS.max(3 * self.fold.size() as u64) {
            self.save(store).await;
        }
    }

    pub async fn save(&mut self, store: &dyn Store) {
        if std::mem::take(&mut self.unsaved_events) > 0 && !self.is_around_damage {
            let mut bytes = Vec::new();
            bytes.put_u128_le(self.cursor.place);
            bytes.put_u32_le(self.cursor.open.len() as u32);
            self.cursor.open.iter().for_each(|&place| bytes.put_u64_le(place));
            self.fold.encode(&mut bytes);
            store.save_cache(F::CACHE, bytes).await;
        }
    }
}

/// Runs work that takes a while on a thread of its own, where it delays no move.
pub async fn aside<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> Option<T> {
    let runtime = Handle::current();
    tokio::task::spawn_blocking(move || runtime.block_on(work)).await.ok()
}

/// A server's index. It is loaded when it is first consulted.
pub struct Kept<F> {
    store: Arc<dyn Store>,
    index: Arc<Mutex<Option<Index<F>>>>,
    is_failing: AtomicBool,
    has_answered: AtomicBool,
}

impl<F: Fold> Kept<F> {
    pub fn new(store: Arc<dyn Store>) -> Kept<F> {
        let (index, is_failing, has_answered) = Default::default();
        Kept { store, index, is_failing, has_answered }
    }

    /// Whether it can answer. While all is well, this does not queue behind other questions.
    pub async fn is_ready(&self) -> bool {
        (self.has_answered.load(Ordering::Relaxed) && !self.is_failing.load(Ordering::Relaxed))
            || self.consult(|_| ()).await.is_ok()
    }

    /// Puts a question to the index once it has caught up.
    pub async fn consult<T: Send + 'static>(
        &self,
        question: impl FnOnce(&F) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        let (mut kept, store) =
            (Arc::clone(&self.index).lock_owned().await, Arc::clone(&self.store));
        let answer = aside(async move {
            let index = match &mut *kept {
                Some(index) => index,
                None => kept.insert(Index::saved(&*store).await),
            };
            index.catch_up(&*store).await?;
            index.save_if_due(&*store).await;
            Ok::<T, ArchiveError>(question(&index.fold))
        });
        let answer = answer.await.ok_or(Unavailable::CannotRead)?;
        let was_failing = self.is_failing.swap(answer.is_err(), Ordering::Relaxed);
        self.has_answered.store(true, Ordering::Relaxed);
        answer.map_err(|error| {
            if !was_failing {
                tracing::error!("the index {} cannot catch up: {error}", F::CACHE);
            }
            Unavailable::CannotRead
        })
    }

    /// Loads the index if need be, and checkpoints it.
    pub async fn checkpoint(&self) {
        if self.consult(|_| ()).await.is_ok() {
            self.save().await;
        }
    }

    /// Checkpoints the index if it is loaded, so that the next start has nothing to catch up on.
    pub async fn save(&self) {
        let (mut kept, store) =
            (Arc::clone(&self.index).lock_owned().await, Arc::clone(&self.store));
        aside(async move {
            if let Some(index) = &mut *kept
                && index.catch_up(&*store).await.is_ok()
            {
                index.save(&*store).await;
            }
        })
        .await;
    }
}

impl Fold for Openings {
    const CACHE: &'static str = "openings-2";

    fn evolve(&mut self, game: GameId, event: &Event) {
        Openings::evolve(self, game, event);
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn encode(&self, out: &mut Vec<u8>) {
        Openings::encode(self, out);
    }

    fn decode(bytes: &[u8]) -> Option<Openings> {
        Openings::decode(bytes)
    }
}
