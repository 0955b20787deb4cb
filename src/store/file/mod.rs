//! The embedded store: a checksummed log of segment files in one folder.

mod checkpoint;
mod committer;
pub mod disk;
mod durable_log;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code, unused_imports, reason = "the fuzzers inject no faults"))]
pub mod fake;
mod frame;
mod heads;
mod recovery;
mod salvage;
mod scan;
mod segments;
mod snapshot;
#[cfg(test)]
mod tests;
mod volumes;
mod writer;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use checkpoint::{BACKUP_MARK, Checkpoint, INDEX, Tip};
use disk::{Folder, RealFolder};
use durable_log::DurableLog;
use frame::LogId;
pub use salvage::Salvage;
use segments::{END_MARK, Segments, UNFINISHED};
use snapshot::{Log, Snapshot};
use volumes::FolderVolumes;
use writer::{Sizes, Writer};

use super::committer::Committer;
use super::{
    Changes, Commit, Cursor, Records, Store, StoreError, Stream, StreamKind, Transaction,
    VolumeFiles, WriteFailure,
};
use crate::runtime::METRICS;

/// A data folder, open for reading and perhaps for writing.
pub struct FileStore {
    log: Arc<Log>,
    committer: Option<Committer<committer::WriterJob>>,
    is_new: bool,
    /// The streams whose damage a server has reported.
    reported: Mutex<BTreeSet<Stream>>,
}

/// What a check of every byte found, besides that the log is sound.
pub struct Checked {
    pub store: FileStore,
    /// The size of a torn last batch, which the next server will cut.
    pub torn_bytes: usize,
    /// Files that are damaged, but are rebuilt from the log.
    pub spoiled: Vec<String>,
}

fn is_own_file(name: &str) -> bool {
    [END_MARK, BACKUP_MARK].contains(&name)
        || [".log", ".cache", ".volume"].iter().any(|suffix| name.ends_with(suffix))
}

impl FileStore {
    /// Takes the writer's lock, and recovers or starts the folder's log.
    pub fn open(path: &Path) -> Result<FileStore, StoreError> {
        let folder = Arc::new(RealFolder::for_writing(path)?);
        let store = FileStore::writing(folder.clone())?;
        if let Err(cause) = folder.close_to_others(is_own_file) {
            tracing::warn!("other users may be able to read {}: {cause}", path.display());
        }
        Ok(store)
    }

    /// Starts a log in an empty folder, which nothing will open until `finish_copy`.
    pub fn begin_copy(path: &Path) -> Result<FileStore, StoreError> {
        let folder: Arc<dyn Folder> = Arc::new(RealFolder::for_writing(path)?);
        let names = folder.list().map_err(|cause| folder.error("", cause))?;
        if !names.iter().all(|name| segments::is_clutter(name)) {
            return Err(StoreError::NotEmpty(path.to_owned()));
        }
        let store = FileStore::writing(Arc::clone(&folder))?;
        let failed = |cause| folder.error(UNFINISHED, cause);
        folder.write_whole(UNFINISHED, &[]).map_err(failed)?;
        folder.sync().map_err(failed)?;
        Ok(store)
    }

    pub async fn finish_copy(&self) -> Result<(), StoreError> {
        self.close().await?;
        self.declare_whole()
    }

    /// Like `finish_copy`, and notes where the log ends, so that `as_backed_up` can go back there.
    pub async fn finish_backup(&self) -> Result<(), StoreError> {
        self.close().await?;
        let Snapshot { segments, tip, .. } = self.log.latest().clone();
        let mark = Checkpoint { log: segments.log, tip, payload: Vec::new() };
        let marked = segments.folder.write_whole(BACKUP_MARK, &mark.encode());
        marked.map_err(|cause| segments.folder.error(BACKUP_MARK, cause))?;
        self.declare_whole()
    }

    fn declare_whole(&self) -> Result<(), StoreError> {
        let folder = Arc::clone(&self.log.latest().segments.folder);
        let finished = folder.remove(UNFINISHED).and_then(|()| folder.sync());
        finished.map_err(|cause| folder.error(UNFINISHED, cause))
    }

    fn writing(folder: Arc<dyn Folder>) -> Result<FileStore, StoreError> {
        let fresh =
            getrandom::u64().map_err(|_| StoreError::Failed("the system gives no entropy"))?;
        let writer = Writer::open(folder, LogId(fresh), Sizes::USUAL)?;
        let log = writer.log();
        let is_new = log.latest().segments.log == LogId(fresh);
        let committer = Some(Committer::start(|queue| committer::run(writer, queue))?);
        Ok(FileStore { log, committer, is_new, reported: Mutex::default() })
    }

    fn reading(snapshot: Snapshot) -> FileStore {
        let log = Arc::new(Log::new(snapshot));
        FileStore { log, committer: None, is_new: false, reported: Mutex::default() }
    }

    /// Opens what is durable at this moment, with or without a server at work. Repairs nothing.
    pub fn read_only(path: &Path) -> Result<FileStore, StoreError> {
        let DurableLog { segments, tip, .. } = DurableLog::find(path)?;
        FileStore::reading_to(segments, tip)
    }

    /// A backup as it was taken, and whether a server has added to it since. A folder with no
    /// such mark is taken whole.
    pub fn as_backed_up(path: &Path) -> Result<(FileStore, bool), StoreError> {
        let DurableLog { segments, tip, .. } = DurableLog::find(path)?;
        let taken = backup_tip(&segments, tip).unwrap_or(tip);
        Ok((FileStore::reading_to(segments, taken)?, taken != tip))
    }

    fn reading_to(segments: Segments, tip: Tip) -> Result<FileStore, StoreError> {
        let mut snapshot = Snapshot::checkpointed(segments, tip.end);
        snapshot.advance_to(tip)?;
        Ok(FileStore::reading(snapshot))
    }

    /// As `read_only`, but it checks every batch and append, and trusts no index.
    pub fn check(path: &Path) -> Result<Checked, StoreError> {
        let DurableLog { segments, tip, torn_bytes } = DurableLog::find(path)?;
        let folder = Arc::clone(&segments.folder);
        let indexed = Snapshot::checkpointed(segments.clone(), tip.end);
        let mut snapshot = Snapshot::of_nothing(segments);
        snapshot.advance_to(indexed.tip)?;
        if snapshot.heads != indexed.heads {
            let file = path.join(checkpoint::cache_file(INDEX));
            let cause = std::io::Error::other("it disagrees with the log. Delete it");
            return Err(StoreError::Io { path: file, cause });
        }
        snapshot.advance_to(tip)?;
        let mut spoiled = folder.list().map_err(|cause| folder.error("", cause))?;
        spoiled
            .retain(|name| name.ends_with(".cache") && Checkpoint::load(&*folder, name).is_none());
        Ok(Checked { store: FileStore::reading(snapshot), torn_bytes, spoiled })
    }

    /// Whether the folder had no log before it was opened.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Whether the folder is a backup to which nothing has been added.
    pub fn is_unused_backup(&self) -> bool {
        let Snapshot { segments, tip, .. } = self.log.latest().clone();
        backup_tip(&segments, tip) == Some(tip)
    }

    /// How many streams of a kind the log has.
    pub fn count(&self, kind: StreamKind) -> usize {
        self.log.latest().heads.iter().filter(|(stream, _)| stream.kind == kind).count()
    }

    /// How many records a stream has.
    pub fn length(&self, stream: Stream) -> u64 {
        self.log.latest().heads.get(stream).seq
    }

    async fn with_log<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Log) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let log = Arc::clone(&self.log);
        if self.committer.is_none() {
            // A subcommand has nobody else to serve meanwhile.
            return work(&log);
        }
        let done = crate::runtime::blocking(move || work(&log)).await;
        done.unwrap_or(Err(StoreError::Failed("the server is stopping")))
    }
}

fn backup_tip(segments: &Segments, tip: Tip) -> Option<Tip> {
    let mark = Checkpoint::load(&*segments.folder, BACKUP_MARK)?;
    mark.describes(segments, tip.end).then_some(mark.tip)
}

#[async_trait::async_trait]
impl Store for FileStore {
    async fn allot(&self, kind: StreamKind) -> Result<u64, StoreError> {
        Ok(self.log.allot(kind))
    }

    async fn append(&self, transactions: Vec<Transaction>) -> Vec<Commit> {
        match &self.committer {
            Some(committer) => committer.append(transactions).await,
            None => vec![Commit::Refused(WriteFailure::Stopped); transactions.len()],
        }
    }

    async fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError> {
        let records = self.with_log(move |log| log.read(stream, after)).await;
        // A server reports each damaged stream only once, since clients and clocks ask again and again.
        if let Err(error @ StoreError::Damaged { .. }) = &records
            && self.committer.is_some()
            && self.reported.lock().insert(stream)
        {
            METRICS.log_damaged.set(1);
            tracing::error!("{stream} cannot be served: {error}");
        }
        records
    }

    async fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        let cursor = cursor.clone();
        self.with_log(move |log| log.changes(&cursor)).await
    }

    fn id(&self) -> u64 {
        self.log.latest().segments.log.0
    }

    fn refresh(&self) -> Result<(), StoreError> {
        let mut snapshot = self.log.latest().clone();
        let DurableLog { segments, tip, .. } = DurableLog::find(snapshot.segments.folder.path())?;
        if segments.log != snapshot.segments.log {
            return Err(StoreError::Rewound);
        }
        if self.committer.is_none() && tip.end > snapshot.tip.end {
            snapshot.segments = Arc::new(segments);
            snapshot.advance_to(tip)?;
            *self.log.latest() = snapshot;
        }
        Ok(())
    }

    fn salvage(&self) -> Option<Salvage> {
        Some(Salvage::of_snapshot(self.log.latest().clone()))
    }

    async fn writer_ended(&self) {
        if let Some(committer) = &self.committer {
            committer.ended().await;
        }
    }

    /// Seals the log.
    async fn close(&self) -> Result<(), StoreError> {
        match &self.committer {
            Some(committer) => committer::seal(committer).await,
            None => Ok(()),
        }
    }

    async fn load_cache(&self, name: &'static str) -> Option<Vec<u8>> {
        self.with_log(move |log| Ok(log.load_cache(name))).await.ok()?
    }

    async fn save_cache(&self, name: &'static str, bytes: Vec<u8>) {
        let log = Arc::clone(&self.log);
        let _ = tokio::task::spawn_blocking(move || log.save_cache(name, bytes)).await;
    }

    fn volume_files(&self) -> Arc<dyn VolumeFiles> {
        let folder = Arc::clone(&self.log.latest().segments.folder);
        Arc::new(FolderVolumes { folder, may_delete: self.committer.is_some() })
    }
}
