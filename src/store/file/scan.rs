//! Reads batches in order, checking each.

use super::checkpoint::Tip;
use super::frame::{BATCH_HEADER_BYTES, BatchHeader, Position, StoredAppend};
use super::segments::{self, Segments};
use crate::store::StoreError;

const WINDOW_BYTES: u64 = 96 << 10;

/// A walk through the log.
pub struct Scan<'a> {
    segments: &'a Segments,
    /// Where the next batch should be.
    pub at: Position,
    /// Nothing beyond this is wanted, so reading ahead stops there.
    horizon: Position,
    window: Vec<u8>,
    window_start: Position,
}

/// A batch that has passed its checksums.
pub struct StoredBatch<'a> {
    segments: &'a Segments,
    pub start: Position,
    pub header: BatchHeader,
    body: &'a [u8],
}

impl<'a> Scan<'a> {
    pub fn new(segments: &'a Segments, from: Position, horizon: Position) -> Scan<'a> {
        Scan { segments, at: from, horizon, window: Vec::new(), window_start: from }
    }

    /// The next batch. Where there is none, the error is `Damaged` and `at` is the place.
    fn next_batch(&mut self) -> Result<StoredBatch<'_>, StoreError> {
        while self.bytes(BATCH_HEADER_BYTES)?.is_empty()
            && self.at.segment() < self.segments.last_number()
        {
            self.at = segments::start(self.at.segment() + 1);
        }
        let segments = self.segments;
        let start = self.at;
        let bytes = self.bytes(BATCH_HEADER_BYTES)?;
        let fault = match bytes.len() {
            BATCH_HEADER_BYTES => "a batch's header fails its checksum",
            _ => "the file ends too soon",
        };
        let header = BatchHeader::decode(segments.log, start, bytes);
        let header = header.ok_or_else(|| segments.damaged(start, fault))?;
        let body = self.bytes(header.batch_bytes())?.get(BATCH_HEADER_BYTES..).unwrap_or_default();
        if body.len() < header.body_bytes as usize {
            return Err(segments.damaged(start, "the file ends inside a batch"));
        }
        if !header.matches(segments.log, start, body) {
            // A batch can be a megabyte long, and its appends' own checksums say where the damage is.
            StoredBatch { segments, start, header, body }.for_each_append(|_| Ok(()))?;
            return Err(segments.damaged(start, "a batch fails its checksum"));
        }
        self.at = start.plus(header.batch_bytes());
        let body_start = (start.0 - self.window_start.0) as usize + BATCH_HEADER_BYTES;
        let body = &self.window[body_start..][..header.body_bytes as usize];
        Ok(StoredBatch { segments, start, header, body })
    }

    /// The next batch, which must be the one that follows `tip`. Moves `tip` to its end.
    pub fn batch_after(&mut self, tip: &mut Tip) -> Result<StoredBatch<'_>, StoreError> {
        let batch = self.next_batch()?;
        if batch.header.number != tip.last.number.wrapping_add(1) {
            return Err(batch.segments.damaged(tip.end, "a batch is missing"));
        }
        *tip = Tip { end: batch.start.plus(batch.header.batch_bytes()), last: batch.header };
        Ok(batch)
    }

    /// The `length` bytes at `at`, or as many as the segment has.
    fn bytes(&mut self, length: usize) -> Result<&[u8], StoreError> {
        if self.at.plus(length) > self.window_start.plus(self.window.len()) {
            let ahead = self.horizon.0.saturating_sub(self.at.0).min(WINDOW_BYTES) as usize;
            self.segments.read(self.at, length.max(ahead), &mut self.window)?;
            self.window_start = self.at;
        }
        let rest = &self.window[(self.at.0 - self.window_start.0) as usize..];
        Ok(&rest[..length.min(rest.len())])
    }
}

impl StoredBatch<'_> {
    pub fn for_each_append(
        &self,
        mut visit: impl FnMut(&StoredAppend<'_>) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let mut done = 0;
        while done < self.body.len() {
            let at = self.start.plus(BATCH_HEADER_BYTES + done);
            let append = StoredAppend::decode(self.segments.log, at, &self.body[done..]);
            let append =
                append.ok_or_else(|| self.segments.damaged(at, "an append fails its checksum"))?;
            visit(&append)?;
            done += append.length;
        }
        Ok(())
    }
}
