//! The durable part of the log with its index, and every way of reading it.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::checkpoint::{Checkpoint, INDEX, Tip};
use super::frame::{Position, StoredAppend};
use super::heads::{Head, Heads};
use super::scan::Scan;
use super::segments::Segments;
use crate::store::{Changes, Cursor, Records, StoreError, Stream, StreamKind};

/// Most appends are shorter, so one read fetches them.
const FIRST_READ_BYTES: usize = 256;
const CHANGES_BYTES: usize = 64 << 10;

/// The log up to one tip.
#[derive(Clone)]
pub struct Snapshot {
    pub segments: Arc<Segments>,
    pub heads: Heads,
    pub tip: Tip,
}

impl Snapshot {
    pub fn of_nothing(segments: Segments) -> Snapshot {
        Snapshot { segments: Arc::new(segments), heads: Heads::default(), tip: Tip::of_empty_log() }
    }

    /// From the index's checkpoint, or else from nothing.
    pub fn checkpointed(segments: Segments, end: Position) -> Snapshot {
        if let Some(saved) = Checkpoint::load_cache(&segments, INDEX, end)
            && let Some(heads) = Heads::decode(saved.payload)
        {
            return Snapshot { segments: Arc::new(segments), heads, tip: saved.tip };
        }
        Snapshot::of_nothing(segments)
    }

    /// Checks and indexes every batch up to `goal`. Gives the number of bytes that took.
    pub fn advance_to(&mut self, goal: Tip) -> Result<u64, StoreError> {
        let Snapshot { segments, heads, tip } = self;
        let mut scan = Scan::new(segments, tip.end, goal.end);
        let mut scanned = 0;
        while tip.end < goal.end {
            let batch = scan.batch_after(tip)?;
            scanned += batch.header.batch_bytes() as u64;
            batch.for_each_append(|append| {
                let head = Head { seq: append.last_seq(), at: append.at };
                let before = heads.replace(append.stream, head);
                if before.seq == append.after && before.position() == append.previous {
                    return Ok(());
                }
                Err(segments.damaged(append.at, "an append does not follow its stream's last"))
            })?;
        }
        if *tip != goal {
            return Err(segments.damaged(goal.last_start(), "the last batch is not the one marked"));
        }
        Ok(scanned)
    }

    pub fn save_index(&self) {
        let index =
            Checkpoint { log: self.segments.log, tip: self.tip, payload: self.heads.encode() };
        index.save_cache(&*self.segments.folder, INDEX);
    }
}

/// The latest snapshot, shared by the writer and the readers. Nobody holds it during I/O.
pub struct Log {
    latest: Mutex<Snapshot>,
    allotted: Mutex<FxHashMap<StreamKind, u64>>,
}

impl Log {
    pub fn new(snapshot: Snapshot) -> Log {
        Log { latest: Mutex::new(snapshot), allotted: Mutex::default() }
    }

    pub fn latest(&self) -> MutexGuard<'_, Snapshot> {
        self.latest.lock()
    }

    fn extent(&self) -> (Arc<Segments>, Tip) {
        let latest = self.latest();
        (Arc::clone(&latest.segments), latest.tip)
    }

    pub fn allot(&self, kind: StreamKind) -> u64 {
        let stored = self.latest().heads.highest_id(kind);
        let mut allotted = self.allotted.lock();
        let last = allotted.entry(kind).or_default();
        *last = stored.max(*last) + 1;
        *last
    }

    /// Follows the stream's appends back from its head.
    pub fn read(&self, stream: Stream, after: u64) -> Result<Records, StoreError> {
        let mut head = self.latest().heads.get(stream);
        let (segments, _) = self.extent();
        let mut appends = Vec::new();
        let mut bytes = Vec::new();
        while head.seq > after {
            segments.read(head.at, FIRST_READ_BYTES, &mut bytes)?;
            if let Some(length) = StoredAppend::claimed_length(&bytes)
                && length > bytes.len()
            {
                segments.read(head.at, length, &mut bytes)?;
            }
            let append = StoredAppend::decode(segments.log, head.at, &bytes)
                .filter(|append| append.stream == stream && append.last_seq() == head.seq)
                .ok_or_else(|| segments.damaged(head.at, "an append fails its checksum"))?;
            head = Head { seq: append.after, at: append.previous.unwrap_or_default() };
            appends.push(append.to_append());
        }
        let records = appends.iter().rev().flat_map(|append| append.records.iter());
        Ok(records.skip(after.saturating_sub(head.seq) as usize).collect())
    }

    pub fn changes(&self, cursor: &Cursor) -> Result<Changes, StoreError> {
        let (segments, durable) = self.extent();
        let mut tip = Tip::at(cursor, &segments, durable)?;
        let mut next = tip;
        let mut scan = Scan::new(&segments, tip.end, durable.end);
        let mut appends = Vec::new();
        let mut scanned = 0;
        while tip.end < durable.end && (scanned < CHANGES_BYTES || appends.is_empty()) {
            let batch = scan.batch_after(&mut tip)?;
            scanned += batch.header.batch_bytes();
            batch.for_each_append(|append| {
                appends.push(append.to_append());
                Ok(())
            })?;
            // A seal is the same in every history, so it would be no witness.
            if !tip.last.is_seal() {
                next = tip;
            }
        }
        Ok(Changes { appends, next: next.cursor(), has_more: tip.end < durable.end })
    }

    pub fn load_cache(&self, name: &str) -> Option<Vec<u8>> {
        let (segments, tip) = self.extent();
        Checkpoint::load_cache(&segments, name, tip.end).map(|cache| cache.payload)
    }

    pub fn save_cache(&self, name: &str, payload: Vec<u8>) {
        let (segments, tip) = self.extent();
        Checkpoint { log: segments.log, tip, payload }.save_cache(&*segments.folder, name);
    }
}
