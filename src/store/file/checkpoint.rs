//! The small files beside the log. Each names the point of the log that it describes, and any of
//! them can be deleted.

use std::time::Duration;

use bytes::{Buf, BufMut};

use super::disk::Folder;
use super::frame::{BATCH_HEADER_BYTES, BatchHeader, LogId, Position};
use super::segments::{self, Segments};
use crate::store::{Cursor, StoreError};

/// Says where the log ended when `fliplog backup` had written it.
pub const BACKUP_MARK: &str = "backup-mark";
/// The cache that holds the streams' heads.
pub const INDEX: &str = "index";
/// A reader waits for a whole end mark in this many steps of this length.
pub const MARK_POLL: Duration = Duration::from_millis(10);
pub const MARK_POLLS: u32 = 1_000;

/// The end of a batch, with enough of that batch to know it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tip {
    pub end: Position,
    /// All zeros before the first batch.
    pub last: BatchHeader,
}

impl Tip {
    pub fn of_empty_log() -> Tip {
        Tip { end: segments::start(1), last: BatchHeader::default() }
    }

    pub fn last_start(&self) -> Position {
        Position(self.end.0.saturating_sub(self.last.batch_bytes() as u64))
    }

    /// The cursor has the batch's number too, so that no missing batch is stepped over.
    pub fn cursor(&self) -> Cursor {
        let place = u128::from(self.end.0) << 32 | u128::from(self.last.number);
        let witness = u64::from(self.last.body_bytes) << 32 | u64::from(self.last.body_checksum);
        Cursor { place, open: Vec::new(), witness }
    }

    /// The tip at which a cursor was made, if the log up to `durable` has it.
    pub fn at(cursor: &Cursor, segments: &Segments, durable: Tip) -> Result<Tip, StoreError> {
        let last = BatchHeader {
            number: cursor.place as u32,
            body_bytes: (cursor.witness >> 32) as u32,
            body_checksum: cursor.witness as u32,
        };
        let end = Position((cursor.place >> 32) as u64).max(Tip::of_empty_log().end);
        let tip = Tip { end, last };
        let is_in_log = if tip.end > durable.end {
            false
        } else if cursor.witness == 0 {
            // The beginning has no witness, nor has a cursor that was stored without one.
            tip.end < durable.end || last.number == durable.last.number
        } else {
            tip == durable || tip.stored_header(segments)? == Some(last)
        };
        if is_in_log { Ok(tip) } else { Err(StoreError::Rewound) }
    }

    fn stored_header(&self, segments: &Segments) -> Result<Option<BatchHeader>, StoreError> {
        let start = self.last_start();
        let mut bytes = Vec::new();
        segments.read(start, BATCH_HEADER_BYTES, &mut bytes)?;
        Ok(BatchHeader::decode(segments.log, start, &bytes))
    }

    /// False if the log was replaced by another copy that has gone its own way.
    pub fn is_in(&self, segments: &Segments) -> bool {
        self.stored_header(segments).is_ok_and(|header| header == Some(self.last))
    }
}

/// A payload that was true of one log at one tip.
pub struct Checkpoint {
    pub log: LogId,
    pub tip: Tip,
    pub payload: Vec<u8>,
}

const FIELD_BYTES: usize = 32;

impl Checkpoint {
    pub fn end_mark(log: LogId, tip: Tip, is_sealed: bool) -> Checkpoint {
        Checkpoint { log, tip, payload: vec![is_sealed.into()] }
    }

    pub fn says_sealed(&self) -> bool {
        self.payload == [1]
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(FIELD_BYTES + self.payload.len());
        out.put_u32_le(0);
        out.put_u64_le(self.log.0);
        out.put_u64_le(self.tip.end.0);
        self.tip.last.put_fields(&mut out);
        out.put_slice(&self.payload);
        let (mut checksum, rest) = out.split_at_mut(4);
        checksum.put_u32_le(crc32fast::hash(rest));
        out
    }

    /// None if the file is missing, unreadable or damaged.
    pub fn load(folder: &(dyn Folder + 'static), name: &str) -> Option<Checkpoint> {
        let mut bytes = folder.read_whole(name).ok().filter(|bytes| bytes.len() >= FIELD_BYTES)?;
        let mut input = bytes.as_slice();
        if input.get_u32_le() != crc32fast::hash(input) {
            return None;
        }
        let log = LogId(input.get_u64_le());
        let end = Position(input.get_u64_le());
        let tip = Tip { end, last: BatchHeader::take_fields(&mut input) };
        bytes.drain(..FIELD_BYTES);
        Some(Checkpoint { log, tip, payload: bytes })
    }

    /// The cache called `name`, if it describes these segments at or before `end`.
    pub fn load_cache(segments: &Segments, name: &str, end: Position) -> Option<Checkpoint> {
        Checkpoint::load(&*segments.folder, &cache_file(name))
            .filter(|cache| cache.describes(segments, end))
    }

    pub fn describes(&self, segments: &Segments, end: Position) -> bool {
        self.log == segments.log && self.tip.end <= end && self.tip.is_in(segments)
    }

    pub fn save_cache(&self, folder: &(dyn Folder + 'static), name: &str) {
        if let Err(cause) = folder.write_whole(&cache_file(name), &self.encode()) {
            let error = folder.error(&cache_file(name), cause);
            tracing::warn!("a checkpoint was not saved, so the next start is slower: {error}");
        }
    }
}

pub fn cache_file(name: &str) -> String {
    format!("{name}.cache")
}
