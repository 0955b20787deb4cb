//! The real log on a fake disk, with no threads, so that a seed decides a whole run.

mod disk;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio_util::sync::CancellationToken;

pub use disk::{FakeDisk, Faults};

use super::frame::LogId;
use super::snapshot::Log;
use super::volumes::FolderVolumes;
use super::writer::{Sizes, Writer};
use crate::store::{
    Changes, Commit, Cursor, Records, Store, StoreError, Stream, StreamKind, Transaction,
    VolumeFiles, WriteFailure,
};

/// So small that a short run crosses every boundary many times.
pub(super) const TINY: Sizes =
    Sizes { segment_bytes: 900, batch_bytes: 400, write_ahead_bytes: 256, checkpoint_bytes: 500 };

pub struct FakeStore {
    disk: FakeDisk,
    log: Arc<Log>,
    writer: Mutex<Option<Writer>>,
    random: Mutex<fastrand::Rng>,
    /// Cancelled when the disk says that the process has died.
    pub death: CancellationToken,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FakeStore {
    pub fn open(disk: &FakeDisk, seed: u64) -> Result<FakeStore, StoreError> {
        let writer = Writer::open(disk.folder(), LogId(seed), TINY)?;
        let random = Mutex::new(fastrand::Rng::with_seed(seed));
        Ok(FakeStore {
            disk: disk.clone(),
            log: writer.log(),
            writer: Mutex::new(Some(writer)),
            random,
            death: CancellationToken::new(),
        })
    }

    pub fn close(&self) -> Result<(), StoreError> {
        lock(&self.writer).take().map_or(Ok(()), Writer::seal)
    }

    /// Lets other tasks run, as they would during real I/O.
    async fn take_time(&self) {
        let turns = lock(&self.random).u64(..32);
        // The fuzz targets poll it with no runtime, and so with no timer.
        if turns < 4 && tokio::runtime::Handle::try_current().is_ok() {
            tokio::time::sleep(Duration::from_millis(1 + turns)).await;
        }
        for _ in 0..turns % 4 {
            tokio::task::yield_now().await;
        }
    }

    /// A dead process answers nobody.
    async fn stop_if_dead(&self) {
        if self.disk.is_dead() {
            self.death.cancel();
            std::future::pending::<()>().await;
        }
    }
}

#[async_trait::async_trait]
impl Store for FakeStore {
    async fn allot(&self, kind: StreamKind) -> Result<u64, StoreError> {
        Ok(self.log.allot(kind))
    }

    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        self.take_time().await;
        let commits = match &mut *lock(&self.writer) {
            Some(writer) => {
                if let Some(snapshot) = writer.due_checkpoint() {
                    snapshot.save_index();
                }
                writer.commit(&transactions)
            }
            None => vec![Commit::Refused(WriteFailure::Stopped); transactions.len()],
        };
        self.stop_if_dead().await;
        self.take_time().await;
        commits
    }

    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError> {
        self.take_time().await;
        self.log.read(stream, after)
    }

    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        self.log.changes(cursor)
    }

    fn salvage(&self) -> Option<super::Salvage> {
        Some(super::Salvage::of_snapshot(self.log.latest().clone()))
    }

    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>> {
        self.log.load_cache(name)
    }

    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>) {
        self.log.save_cache(name, bytes);
        self.stop_if_dead().await;
    }

    fn volume_files(&self) -> Arc<dyn VolumeFiles> {
        let folder = Arc::clone(&self.log.latest().segments.folder);
        Arc::new(FolderVolumes { folder, may_delete: true })
    }
}
