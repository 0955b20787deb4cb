//! Turns transactions into durable batches, one batch at a time.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::checkpoint::{Checkpoint, Tip};
use super::disk::{Access, DiskFile, Folder};
use super::frame::{self, BATCH_HEADER_BYTES, BatchHeader, LogId, MAX_BATCH_BYTES, Position};
use super::heads::Head;
use super::recovery;
use super::segments::{self, END_MARK, Segments};
use super::snapshot::{Log, Snapshot};
use crate::runtime::METRICS;
use crate::store::{Commit, StoreError, Stream, Transaction, WriteFailure};

/// Sizes that the format leaves to the writer. Tests make them small.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub segment_bytes: u64,
    /// Transactions are gathered into a batch until it has about this size.
    pub batch_bytes: usize,
    pub write_ahead_bytes: u64,
    /// The least that the log grows between checkpoints of its index.
    pub checkpoint_bytes: u64,
}

impl Sizes {
    pub const USUAL: Sizes = Sizes {
        segment_bytes: 256 << 20,
        batch_bytes: 1 << 20,
        write_ahead_bytes: 1 << 20,
        checkpoint_bytes: 8 << 20,
    };
}

/// The one writer of a log.
pub struct Writer {
    log: Arc<Log>,
    segments: Arc<Segments>,
    sizes: Sizes,
    end_mark: Arc<dyn DiskFile>,
    tip: Tip,
    next: Position,
    /// The size of the last segment. From `next` up to here it holds zeros.
    allocated: u64,
    bytes_since_checkpoint: u64,
    failure: Option<WriteFailure>,
    batch: Vec<u8>,
    /// The heads as they will be once the batch is durable.
    staged: FxHashMap<Stream, Head>,
}

impl Writer {
    /// Recovers the folder's log, or starts one with the id `fresh`. The caller holds the lock.
    pub fn open(folder: Arc<dyn Folder>, fresh: LogId, sizes: Sizes) -> Result<Writer, StoreError> {
        let segments = match Segments::open(Arc::clone(&folder), Access::Write)? {
            Some(segments) => segments,
            None => Segments::create(Arc::clone(&folder), fresh)?,
        };
        let end = recovery::find_end(&segments)?;
        let mut snapshot = Snapshot::checkpointed(segments, end.tip.end);
        let bytes_since_checkpoint = snapshot.advance_to(end.tip)?;
        let segments = Arc::clone(&snapshot.segments);
        recovery::repair(&segments, &end)?;

        let end_mark = open_unsealed_mark(&segments, end.tip);
        Ok(Writer {
            end_mark: end_mark.map_err(|cause| folder.error(END_MARK, cause))?,
            allocated: segments.size(end.next)?,
            log: Arc::new(Log::new(snapshot)),
            segments,
            sizes,
            tip: end.tip,
            next: end.next,
            bytes_since_checkpoint,
            failure: None,
            batch: Vec::new(),
            staged: FxHashMap::default(),
        })
    }

    pub fn log(&self) -> Arc<Log> {
        Arc::clone(&self.log)
    }

    /// Gives one answer for each transaction, and returns only when those stored are durable.
    pub fn commit(&mut self, mut transactions: &[Transaction]) -> Vec<Commit> {
        let mut commits = Vec::with_capacity(transactions.len());
        while !transactions.is_empty() {
            let mut count = 0;
            let mut bytes = BATCH_HEADER_BYTES;
            for size in transactions.iter().map(most_bytes) {
                if count > 0 && bytes + size > self.sizes.batch_bytes {
                    break;
                }
                count += 1;
                bytes += size;
            }
            let (batch, rest) = transactions.split_at(count);
            self.commit_batch(batch, bytes, &mut commits);
            transactions = rest;
        }
        commits
    }

    fn commit_batch(&mut self, batch: &[Transaction], bytes: usize, commits: &mut Vec<Commit>) {
        // Room for the seal is kept back, so that a full disk still allows a clean stop.
        if let Err(failure) = self.make_room(bytes + BATCH_HEADER_BYTES) {
            commits.extend(std::iter::repeat_n(Commit::Refused(failure), batch.len()));
            return;
        }
        let first = commits.len();
        self.begin_batch();
        let log = self.log();
        let latest = log.latest();
        commits.extend(batch.iter().map(|transaction| self.stage(&latest, transaction)));
        drop(latest);
        if !self.staged.is_empty() {
            let began = Instant::now();
            let outcome = self.write_batch();
            METRICS.note_commit(began, batch.len());
            for commit in &mut commits[first..] {
                if *commit == Commit::Durable {
                    *commit = outcome;
                }
            }
        }
    }

    fn begin_batch(&mut self) {
        self.staged.clear();
        self.batch.clear();
        self.batch.resize(BATCH_HEADER_BYTES, 0);
    }

    /// Adds a transaction to the batch. `Durable` here means only that it fits.
    fn stage(&mut self, latest: &Snapshot, transaction: &Transaction) -> Commit {
        let mut heads = SmallVec::<[Head; 1]>::new();
        for (index, append) in transaction.iter().enumerate() {
            let staged = self.staged.get(&append.stream).copied();
            let head = staged.unwrap_or_else(|| latest.heads.get(append.stream));
            let is_repeated = transaction[..index].iter().any(|it| it.stream == append.stream);
            let is_nameable = append.stream.is_nameable() || append.records.count() == 0;
            if is_repeated || !is_nameable || head.seq != append.after {
                return Commit::Conflict;
            }
            heads.push(head);
        }
        for (append, head) in transaction.iter().zip(&heads) {
            if append.records.count() == 0 {
                continue;
            }
            let at = self.next.plus(self.batch.len());
            frame::put_append(&mut self.batch, self.segments.log, at, head.position(), append);
            self.staged.insert(append.stream, Head { seq: append.last_seq(), at });
        }
        Commit::Durable
    }

    fn write_batch(&mut self) -> Commit {
        let log = self.segments.log;
        let number = self.tip.last.number.wrapping_add(1);
        let header = BatchHeader::new(log, self.next, number, &self.batch[BATCH_HEADER_BYTES..]);
        self.batch[..BATCH_HEADER_BYTES].copy_from_slice(&header.encode(log, self.next));
        if let Err(cause) = self.segments.last().write(&self.batch, self.next.offset()) {
            // Part of the batch may be in the file. It counts as refused only once that is durably gone.
            return match self.trim() {
                Ok(()) => Commit::Refused(self.refuse(cause)),
                Err(_) => Commit::Unknown,
            };
        }
        if let Err(cause) = self.segments.last().sync() {
            self.stop(cause);
            return Commit::Unknown;
        }

        self.next = self.next.plus(self.batch.len());
        self.tip = Tip { end: self.next, last: header };
        self.bytes_since_checkpoint += self.batch.len() as u64;
        // The mark needs no sync: any version of it that reaches the disk is true.
        if let Err(cause) = self.write_end_mark(false) {
            tracing::warn!("readers will lag: {}", self.segments.folder.error(END_MARK, cause));
        }
        let mut latest = self.log.latest();
        latest.tip = self.tip;
        for (&stream, &head) in &self.staged {
            latest.heads.replace(stream, head);
        }
        if self.failure.take().is_some() {
            tracing::info!("writes go on");
        }
        Commit::Durable
    }

    fn write_end_mark(&self, is_sealed: bool) -> io::Result<()> {
        self.end_mark
            .write(&Checkpoint::end_mark(self.segments.log, self.tip, is_sealed).encode(), 0)
    }

    /// Writes zeros ahead, so that a full disk shows before any byte of a batch is written, and so
    /// that a batch's sync has no change of size to write.
    fn make_room(&mut self, bytes: usize) -> Result<(), WriteFailure> {
        if self.failure == Some(WriteFailure::Stopped) {
            return Err(WriteFailure::Stopped);
        }
        if bytes > MAX_BATCH_BYTES {
            return Err(WriteFailure::Fault);
        }
        let has_batches = self.next != segments::start(self.next.segment());
        if has_batches && self.next.plus(bytes).offset() > self.sizes.segment_bytes {
            self.start_segment()?;
        }
        let needed = self.next.plus(bytes).offset();
        if needed <= self.allocated {
            return Ok(());
        }
        let generous = needed.next_multiple_of(self.sizes.write_ahead_bytes);
        if self.zero_up_to(generous).is_err() {
            self.zero_up_to(needed).map_err(|cause| self.refuse(cause))?;
        }
        self.segments.last().sync().map_err(|cause| self.stop(cause))
    }

    fn zero_up_to(&mut self, size: u64) -> io::Result<()> {
        // Linux caches one large write as one large unit, which every later sync would write whole.
        const PAGE: [u8; 4096] = [0; 4096];
        while self.allocated < size {
            let length = (size - self.allocated).min(4096 - self.allocated % 4096);
            self.segments.last().write(&PAGE[..length as usize], self.allocated)?;
            self.allocated += length;
        }
        Ok(())
    }

    fn start_segment(&mut self) -> Result<(), WriteFailure> {
        self.trim()?;
        let segments = Arc::new(self.segments.extended().map_err(|cause| self.refuse(cause))?);
        segments.folder.sync().map_err(|cause| self.stop(cause))?;
        self.next = segments::start(segments.last_number());
        self.allocated = self.next.offset();
        self.log.latest().segments = Arc::clone(&segments);
        self.segments = segments;
        Ok(())
    }

    /// Durably drops all that follows the last batch.
    fn trim(&mut self) -> Result<(), WriteFailure> {
        self.allocated = self.next.offset();
        let file = self.segments.last();
        file.truncate(self.allocated).and_then(|()| file.sync()).map_err(|cause| self.stop(cause))
    }

    fn refuse(&mut self, cause: io::Error) -> WriteFailure {
        let failure = match cause.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => WriteFailure::Full,
            _ => WriteFailure::Fault,
        };
        if self.failure.replace(failure) != Some(failure) {
            let error = self.segments.failed(self.next, cause);
            tracing::error!("writes are refused until this passes, and nothing is lost: {error}");
        }
        failure
    }

    /// A failed sync is never retried: Linux may have dropped the pages, and would report success.
    fn stop(&mut self, cause: io::Error) -> WriteFailure {
        tracing::error!(
            "a sync failed, so writes have stopped. Every acknowledged move is on disk. Check the \
             disk, then start the server again: {}",
            self.segments.failed(self.next, cause)
        );
        self.failure = Some(WriteFailure::Stopped);
        WriteFailure::Stopped
    }

    /// A snapshot whose index should now be saved. The gap grows with the index, so that
    /// checkpoints never cost more than the log itself.
    pub fn due_checkpoint(&mut self) -> Option<Snapshot> {
        if self.bytes_since_checkpoint < self.sizes.checkpoint_bytes {
            return None;
        }
        let latest = self.log.latest();
        if self.bytes_since_checkpoint < latest.heads.encoded_bytes() {
            return None;
        }
        self.bytes_since_checkpoint = 0;
        Some(latest.clone())
    }

    /// Marks a clean stop twice, in the log and in the mark, so that no one flipped bit can make
    /// it look like a crash.
    pub fn seal(mut self) -> Result<(), StoreError> {
        let unsealed =
            || StoreError::Failed("the log could not be sealed, so the next start recovers it");
        if self.failure == Some(WriteFailure::Stopped) {
            return Err(unsealed());
        }
        if !self.tip.last.is_seal() {
            self.begin_batch();
            if self.write_batch() != Commit::Durable {
                return Err(unsealed());
            }
        }
        self.trim().map_err(|_| unsealed())?;
        let marked = self.write_end_mark(true).and_then(|()| self.end_mark.sync());
        marked.map_err(|cause| self.segments.folder.error(END_MARK, cause))?;
        let snapshot = self.log.latest().clone();
        snapshot.save_index();
        Ok(())
    }
}

/// Were the mark to say "sealed" after a crash, a torn batch would look like damage.
fn open_unsealed_mark(segments: &Segments, tip: Tip) -> io::Result<Arc<dyn DiskFile>> {
    let unsealed = Checkpoint::end_mark(segments.log, tip, false).encode();
    let mark = segments.folder.open(END_MARK, Access::Write)?;
    mark.write(&unsealed, 0)?;
    mark.truncate(unsealed.len() as u64)?;
    mark.sync()?;
    segments.folder.sync()?;
    Ok(mark)
}

/// The most room that a transaction can take in a batch.
fn most_bytes(transaction: &Transaction) -> usize {
    transaction
        .iter()
        .map(|append| frame::MAX_APPEND_OVERHEAD + append.records.packed().len())
        .sum()
}
